"""A corpus's phrases under a user's containment, found by asking it about every context."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from ...errors import TooLarge
from ...markers import Phrase
from ...operators import PositiveOperator
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ...theory import Preorder
from ..containment import ANYWHERE
from ..state import PhraseIndex
from .catalogue import ABSENT, Catalogue
from .trie import TrieIndex

MAX_SCANNED = 20_000  # contexts, past which the phrases are not listed


class ScanIndex(PhraseIndex):
    def __init__(self, whole: TrieIndex, containment: Preorder) -> None:
        """``whole`` has all the contexts in one shard."""
        self._whole, self._containment, self.total = whole, containment, whole.total
        self._contexts = whole.row_contexts(0)
        self._rows = lru_cache(maxsize=2**16)(self._select)

    def _select(self, s: Phrase) -> Array:
        return np.flatnonzero([bool(self._containment.leq(s, c)) for c in self._contexts])

    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        row_weights = self._whole.forest.shards[0].levels[-1].weights
        return [arrays.total(row_weights[self._rows(s)]) for s in phrases]

    def operator(self, s: Phrase, normalized: bool) -> PositiveOperator | None:
        if not len(rows := self._rows(s)):
            return None
        return self._whole.over(0, rows, self.weights([s])[0] if normalized else self.total)

    def extensions(self, s: Phrase) -> list[Phrase]:
        return [t for t in self.objects() if len(t) == len(s) + 1 and self._containment.leq(s, t)]

    def contexts(self, s: Phrase) -> list[Phrase]:
        return [self._contexts[row] for row in self._rows(s)]

    def random_context(self, random: Random) -> Phrase:
        return random.choice(self._contexts)

    def objects(self) -> Sequence[Phrase]:
        return self._objects

    def catalogue(self) -> Catalogue:
        return self._catalogue

    @cached_property
    def _catalogue(self) -> Catalogue:
        phrases, vocabulary = self._objects, self._whole.vocabulary
        words = np.full((len(phrases), len(self._contexts[0])), ABSENT, dtype=np.int32)
        for row, s in zip(words, phrases, strict=True):
            row[: len(s)] = vocabulary.encode(s)
        rows = list(map(self._rows, phrases))
        selections = np.array(list(map(len, rows))), np.concatenate(rows)
        weights, matrix = arrays.pack(self.weights(phrases)), self._whole.forest.shards[0].matrix
        return Catalogue(vocabulary, words, weights, selections, [matrix], self.total)

    @cached_property
    def _objects(self) -> Sequence[Phrase]:
        """The runs of words in contexts that select some context."""
        if len(self._contexts) > MAX_SCANNED:
            raise TooLarge(
                f"a containment of your own lists its phrases for up to {MAX_SCANNED:,} contexts, "
                f"not {len(self._contexts):,}: name some with objects= or restrict()"
            )
        leq = self._containment.leq
        runs = {s: c for c in self._contexts for s in ANYWHERE.parts(c)}
        seen = (s for s, c in runs.items() if leq(s, c) or len(self._rows(s)))
        return tuple(sorted(seen, key=lambda s: (len(s), s)))
