"""A corpus's phrases under a user's containment, found by asking it about every context."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from ...errors import TooLarge
from ...markers import Phrase
from ...operators import Rows
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ...theory import Preorder
from ..containment import ANYWHERE
from .catalogue import ABSENT, Catalogue
from .phrases import PhraseIndex
from .trie import TrieIndex

MAX_SCANNED = 20_000  # contexts, past which the phrases are not listed


class ScanIndex(PhraseIndex):
    def __init__(self, whole: TrieIndex, containment: Preorder) -> None:
        """``whole`` has all the contexts in one shard."""
        self._whole, self._containment, self.total = whole, containment, whole.total
        self._contexts = whole.row_contexts(0)
        self._selected = lru_cache(maxsize=2**16)(self._select)

    def _select(self, s: Phrase) -> Array:
        """E(s) = {c : s ≤ c}."""
        return np.flatnonzero([bool(self._containment.leq(s, c)) for c in self._contexts])

    def weight(self, s: Phrase) -> Scalar:
        return arrays.total(self._whole.forest.shards[0].levels[-1].weights[self._selected(s)])

    def rows(self, s: Phrase) -> Rows | None:
        rows = self._selected(s)
        return Rows(self._whole.amplitudes(0), rows) if len(rows) else None

    def extensions(self, s: Phrase) -> list[Phrase]:
        return [t for t in self.objects() if len(t) == len(s) + 1 and self._containment.leq(s, t)]

    def contexts(self, s: Phrase) -> list[Phrase]:
        return [self._contexts[row] for row in self._selected(s)]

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
        rows = list(map(self._selected, phrases))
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
        seen = (s for s, c in runs.items() if leq(s, c) or len(self._selected(s)))
        return tuple(sorted(seen, key=lambda s: (len(s), s)))
