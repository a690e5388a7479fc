"""An embedded state's phrases. They are the corpus's own, and only their operators differ."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from ...errors import InvalidInput
from ...markers import Phrase
from ...operators import Part
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ...theory.accelerators.homs import Branches
from ..index.catalogue import Catalogue
from ..index.phrases import PhraseIndex
from .directions import Directions
from .windows import Selector, sample

KEPT = 2**23  # numbers in the operators that are kept
SAMPLES = 512  # that are kept
HEAVY = 1 / 8  # of the arrows in a sample, the share that may be between common phrases


class Sample(NamedTuple):
    """Some of a phrase's windows, or all."""

    numbers: Array
    shares: Array
    excess: float  # each window meets itself in tr ρρ, and a sample makes this much more of that


class EmbeddedIndex(PhraseIndex):
    """The corpus's index is built only for questions about many phrases, such as a check."""

    def __init__(
        self,
        directions: Directions,
        select: Selector,
        plain: Callable[[], PhraseIndex],
        total: Scalar,
    ) -> None:
        self.directions, self.select, self._make_plain = directions, select, plain
        self.total = total
        self._squares = lru_cache(1 + KEPT // directions.vectors.dimension**2)(self._add_up)
        self.sample = lru_cache(SAMPLES)(self._sample)

    @cached_property
    def _plain(self) -> PhraseIndex:
        return self._make_plain()

    def weight(self, s: Phrase) -> Scalar:
        return arrays.total(self.directions.windows.weights[self.select(s)])

    def rows(self, s: Phrase) -> Part | None:
        return self._squares(s)

    def _add_up(self, s: Phrase) -> Part | None:
        numbers = self.select(s)
        return self.directions.squares(numbers) if len(numbers) else None

    def _sample(self, s: Phrase, most: int) -> Sample:
        numbers = self.select(s)
        counts = self.directions.windows.counts.take(numbers).astype(float)
        places, shares = sample(counts, most)
        return Sample(
            numbers[places], shares, shares @ shares - counts @ counts / counts.sum() ** 2
        )

    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        return self._plain.weights(phrases)

    def extensions(self, s: Phrase) -> list[Phrase]:
        return self._plain.extensions(s)

    def contexts(self, s: Phrase) -> list[Phrase]:
        return self._plain.contexts(s)

    def random_context(self, random: Random) -> Phrase:
        return self._plain.random_context(random)

    def light_extension(self, random: Random) -> tuple[Phrase, Phrase] | None:
        return None if random.random() < HEAVY else self._plain.light_extension(random)

    def objects(self) -> Sequence[Phrase] | None:
        return self._plain.objects()

    def branches(self) -> Branches | None:
        return self._plain.branches()

    def catalogue(self) -> Catalogue:
        raise InvalidInput(
            "a search of the Loewner order needs a plain corpus: on an embedded one, ask similar()"
        )
