"""Counting straight from the sequences, with no index: a second opinion on what an index says."""

from collections import Counter, defaultdict
from functools import cached_property, reduce
from operator import and_, or_
from typing import Any

import numpy as np

from ... import scalars
from ...markers import Phrase, Word
from ...numerics.sorting import ranks
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ...theory import Preorder
from ..containment import PREFIX, SUFFIX, built_in
from ..reading.sequences import Sequences
from ..reading.vocabulary import Vocabulary


class Counts:
    def __init__(
        self, vocabulary: Vocabulary, table: Sequences, open_sites: tuple[int, ...]
    ) -> None:
        self._vocabulary, self._weights = vocabulary, table.weights
        self._open = [table.columns[site] for site in open_sites]
        self._closed = [c for site, c in enumerate(table.columns) if site not in open_sites]

    def rows(self, s: Phrase, containment: Preorder) -> Array:
        """Which sequences have a context that contains s."""
        if (order := built_in(containment)) is None:
            return np.array([containment.leq(s, c) for c in self._contexts], dtype=bool)
        words, last = self._vocabulary.encode(s), len(self._closed) - len(s)
        if order == PREFIX:
            return _equal(self._closed, words)
        if order == SUFFIX:
            return _equal(self._closed[last:], words)
        return reduce(or_, (_equal(self._closed[i:], words) for i in range(last + 1)))

    def distribution(self, s: Phrase, containment: Preorder) -> dict[Word | Phrase, Scalar]:
        """π(y|s) for each continuation y."""
        rows = np.flatnonzero(self.rows(s, containment))
        whole = arrays.total(self._weights[rows])
        weights: dict[Word | Phrase, Scalar] = defaultdict(int)
        for y, weight in zip(self.continuations(rows), self._weights[rows].tolist(), strict=True):
            weights[y] += weight
        return {y: scalars.divide(weight, whole) for y, weight in weights.items()}

    def continuations(self, rows: Array) -> list[Any]:
        labels = self._vocabulary.decode(column[rows] for column in self._open)
        return labels if len(self._open) > 1 else [word for (word,) in labels]

    def inner(self, y: Any, z: Any) -> Scalar:
        """Σ √π(c, y)·√π(c, z) over the contexts c: the inner product of two columns of M."""
        ys, zs = (self._ending_in(label) for label in (y, z))
        _, i, j = np.intersect1d(self._ranks[ys], self._ranks[zs], return_indices=True)
        pairs = zip(self._weights[ys[i]].tolist(), self._weights[zs[j]].tolist(), strict=True)
        roots = (n * scalars.sqrt(v) * scalars.sqrt(w) for (v, w), n in Counter(pairs).items())
        return scalars.divide(sum(roots), self._total)

    def neighbours(self, row: int) -> Array:
        """The sequences that share this one's context."""
        return np.flatnonzero(self._ranks == self._ranks[row])

    def __len__(self) -> int:
        return len(self._weights)

    def _ending_in(self, y: Any) -> Array:
        words = self._vocabulary.encode(y if len(self._open) > 1 else [y])
        return np.flatnonzero(_equal(self._open, words))

    @cached_property
    def _total(self) -> Scalar:
        return arrays.total(self._weights)

    @cached_property
    def _ranks(self) -> Array:
        return ranks(self._closed)[0]

    @cached_property
    def _contexts(self) -> list[Phrase]:
        return self._vocabulary.decode(self._closed)


def _equal(columns: list[Array], words: Array) -> Array:
    """Which rows begin with these words."""
    return reduce(and_, map(np.equal, columns, words))
