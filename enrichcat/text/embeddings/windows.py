"""A corpus's distinct sequences as one array, and those whose context contains a phrase."""

from functools import cached_property

import numpy as np

from ...markers import Phrase
from ...operators.terms.parts import Sparse
from ...scalars import arrays
from ...scalars.arrays import Array
from ...theory import Preorder
from ..containment import PREFIX, SUFFIX, built_in
from ..index.counting import Counts
from ..reading.sequences import Sequences
from ..reading.vocabulary import UNSEEN, Vocabulary


class Windows:
    """A window's number is its row of `words`. In running text, the windows overlap."""

    def __init__(self, vocabulary: Vocabulary, table: Sequences, running: bool) -> None:
        self.vocabulary, self.running = vocabulary, running
        self.words, self.weights = np.stack(table.columns, axis=1), table.weights
        self.length = len(table.columns)

    @cached_property
    def counts(self) -> Array:
        """How often each window was seen. Other weights are scaled to a mean of 1."""
        if self.weights.dtype.kind == "i":
            return self.weights
        if arrays.has_symbols(self.weights):
            return np.ones(len(self.weights), dtype=np.int32)
        return arrays.approximate(self.weights, arrays.total(self.weights)) * len(self.weights)

    def tally(self, weights: Array) -> Array:
        """The weight of each word's occurrences. Each one in running text ends one window."""
        totals = np.zeros(len(self.vocabulary), dtype=weights.dtype)
        for column in self.words.T[-1:] if self.running else self.words.T:
            np.add.at(totals, column, weights)
        totals[[0, -1]] = 0  # the markers
        return totals

    @cached_property
    def occurrences(self) -> Array:
        return self.tally(self.counts.astype(float))


class Selector:
    """Finds the windows of a phrase, by listing those of each word."""

    def __init__(self, windows: Windows, containment: Preorder, opened: tuple[int, ...]) -> None:
        self.windows, self.containment, self._opened = windows, containment, opened
        self.closed = [site for site in range(windows.length) if site not in opened]
        self.order = built_in(containment)
        # A phrase has one of these words at one of these sites of any context that contains it.
        ends = {SUFFIX: slice(-1, None), PREFIX: slice(1)}
        self._anchors = ends.get(self.order, slice(None)) if self.order else slice(None)

    def __call__(self, s: Phrase) -> Array:
        """Their numbers, increasing."""
        words = list(map(self.windows.vocabulary.number, s))
        if self.order is None:
            return np.flatnonzero(self._all.rows(s, self.containment))
        if UNSEEN in words:
            return np.empty(0, dtype=np.int32)
        bounds, listed = self._postings.indptr, self._postings.indices
        found: Array = min(
            (listed[bounds[w] : bounds[w + 1]] for w in words[self._anchors]), key=len
        )
        return found if len(s) == 1 else found[self._counts(found).rows(s, self.containment)]

    def _counts(self, numbers: Array | slice) -> Counts:
        table = Sequences(list(self.windows.words[numbers].T), self.windows.weights[numbers])
        return Counts(self.windows.vocabulary, table, self._opened)

    @cached_property
    def _all(self) -> Counts:
        return self._counts(slice(None))

    @cached_property
    def _postings(self) -> Sparse:
        words = self.windows.words.take(self.closed[self._anchors], axis=1)
        postings = bags(words, len(self.windows.vocabulary), bool).tocsc()
        postings.sum_duplicates()
        return postings


def bags(words: Array, width: int, dtype: type | np.dtype) -> Sparse:
    """A sparse matrix that counts the words of each row."""
    from scipy.sparse import csr_array

    bounds = np.arange(0, words.size + 1, words.shape[1], dtype=np.int32)
    return csr_array((np.ones(words.size, dtype), words.ravel(), bounds), (len(words), width))


def sample(weights: Array, size: int) -> tuple[Array, Array]:
    """Up to `size` places, evenly spaced by weight, and their shares. It is all, if they fit."""
    running = np.cumsum(weights, dtype=float)
    if len(weights) <= size:
        return np.arange(len(weights)), weights / running[-1]
    drawn = running.searchsorted((np.arange(size) + 0.5) * (running[-1] / size))
    places, times = np.unique(drawn, return_counts=True)
    return places, times / size
