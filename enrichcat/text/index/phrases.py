"""What a text category asks of a state: the weight of a phrase, and the rows that it selects."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ...errors import InvalidInput
from ...markers import Phrase
from ...operators import Part
from ...scalars import Scalar
from ...theory.accelerators.homs import Branches
from .catalogue import Catalogue


class Audit(NamedTuple):
    """What a pass over all of an index's phrases and one-word extensions found."""

    phrases: int
    arrows: int
    miscounted: Sequence[Phrase] = ()  # their weight is not their operator's trace
    unnested: Sequence[tuple[Phrase, Phrase]] = ()  # the longer has a row that the shorter lacks
    flaw: str = ""  # what is wrong with the arrays themselves


class PhraseIndex(ABC):
    """A state's phrases, for one containment and one choice of open sites.

    The phrases passed in are tuples, no longer than a context.
    """

    total: Scalar  # π(s) is the weight of s over this
    breadth = 1  # about how many extensions every phrase has, where that is large

    @abstractmethod
    def weight(self, s: Phrase) -> Scalar:
        """The weight of the contexts in E(s): 0 if the phrase is unseen."""

    @abstractmethod
    def rows(self, s: Phrase) -> Part | None:
        """Rows whose squares add up to `total` · ρ̂_s. None if the phrase is unseen."""

    @abstractmethod
    def extensions(self, s: Phrase) -> list[Phrase]:
        """The seen phrases that contain a seen phrase and are one word longer, sorted."""

    @abstractmethod
    def contexts(self, s: Phrase) -> list[Phrase]:
        """E(s), the contexts that a seen phrase selects."""

    @abstractmethod
    def random_context(self, random: Random) -> Phrase: ...

    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        return list(map(self.weight, phrases))

    def light_extension(self, random: Random) -> tuple[Phrase, Phrase] | None:
        """A phrase with few contexts, and a one-word extension that has only some of them."""
        return None

    def objects(self) -> Sequence[Phrase] | None:
        """The seen phrases, where they can be listed."""
        return None

    def catalogue(self) -> Catalogue:
        """All the phrases, arranged for a search."""
        raise InvalidInput("a search needs a corpus: this state cannot list its phrases")

    def branches(self) -> Branches | None:
        """Where the one-word extensions form a forest: its size, and its edges' weights."""
        return None

    def audit(self) -> Audit | None:
        """Compare every weight with a trace, and every extension's rows with its parent's."""
        return None
