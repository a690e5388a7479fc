"""Every phrase with its rows and its operator's diagonal, indexed by continuation, for searches.

Entries are floats. They only ever rule a phrase out, and then by a margin far above their error.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...markers import Phrase
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ..reading.vocabulary import Vocabulary
from .forest import Weights, bounds_of, stacked

MARGIN = 1e-6  # relative; a sum of 10⁹ positive floats is off by less than a fifth of it
ABSENT = -1  # the number of a word past the end of a phrase


class Catalogue:
    def __init__(
        self,
        vocabulary: Vocabulary,
        words: Array,
        weights: Array,
        selections: tuple[Array, Array],
        matrices: Sequence[Weights],
        total: Scalar,
    ) -> None:
        """A phrase has a row of ``words``, a weight, and its share of the ``selections``.

        Those are the number of rows that each phrase selects, and the rows end to end, counted
        through all the matrices.
        """
        from scipy.sparse import csr_array

        self.vocabulary, self.words, self.weights = vocabulary, words, weights
        self.lengths = (words != ABSENT).sum(axis=1)
        self.marked = ((words == 0) | (words == len(vocabulary) - 1)).any(axis=1)
        indptr, columns, entries = stacked(matrices)
        self.squares: Any = csr_array((arrays.approximate(entries, total), columns, indptr))
        sizes, rows = selections
        shape = len(words), len(indptr) - 1
        self.selection: Any = csr_array((np.ones(len(rows)), rows, bounds_of(sizes)), shape=shape)

    def phrases(self, numbers: Array) -> list[Phrase]:
        padded = self.vocabulary.decode(self.words[numbers].T)
        return [s[:n] for s, n in zip(padded, self.lengths[numbers].tolist(), strict=True)]

    def number(self, s: Phrase) -> int:
        found = np.flatnonzero(self.lengths == len(s))
        for site, word in enumerate(self.vocabulary.encode(s)):
            found = found[self.words[found, site] == word]
        return int(found[0])

    def rows(self, s: int) -> Array:
        return np.asarray(self.selection[[s]].indices)

    @cached_property
    def _diagonals(self) -> Any:
        """A column for each continuation, listing the phrases that it follows, and how often."""
        return (self.selection @ self.squares).tocsc()

    @cached_property
    def _supports(self) -> Array:
        return np.bincount(self._diagonals.indices, minlength=len(self.words))

    def dominated(self, s: int, *, below: bool) -> Array:
        """The phrases whose diagonal may lie below that of s, or above it."""
        own = self.selection[[s]] @ self.squares
        columns = self._diagonals[:, own.indices]
        ours = np.repeat(own.data, np.diff(columns.indptr))
        small, large = (columns.data, ours) if below else (ours, columns.data)
        met = np.bincount(columns.indices[small <= large * (1 + MARGIN)], minlength=len(self.words))
        return np.flatnonzero(met == (self._supports if below else own.nnz))
