"""The occurrences of a phrase. Under ``anywhere``, running text shows each in several windows."""

from functools import cached_property

import numpy as np

from ...markers import Marker, Phrase
from ...operators.terms.parts import Sparse
from ...scalars.arrays import Array
from ..containment import ANYWHERE
from .index import EmbeddedIndex
from .windows import bags


class Occurrences:
    """Each window follows the windows that overlap it, to one with the phrase in the middle."""

    def __init__(self, index: EmbeddedIndex, s: Phrase) -> None:
        self.directions, self.windows = index.directions, index.directions.windows
        self.numbers = index.select(s)
        self.words = self.windows.words.take(self.numbers, axis=0)
        self.own = [self.windows.vocabulary.number(word) for word in s]
        self.counts = self.windows.counts[self.numbers]
        self.offsets = np.zeros(len(self.numbers), dtype=int)  # of the phrase, from the middle
        ends = np.arange(len(self.numbers))
        if self.windows.running and index.select.order == ANYWHERE:
            self.offsets = _offsets(self.words, self.own, index.select.closed)
            ends = _ends(self.words, self.offsets, self.counts)
        is_middle = ends == np.arange(len(ends))
        self.middles = np.flatnonzero(is_middle)  # the window that stands for each occurrence
        self.of = (np.cumsum(is_middle) - 1)[ends]  # the occurrence of each window
        self.weights = np.bincount(self.of, self.counts)

    @cached_property
    def company(self) -> Sparse:
        """For each occurrence, how many of its windows hold each word that is not the phrase's."""
        from scipy.sparse import csr_array

        places, blank = self.directions.places.copy(), len(self.directions.vectors)
        places[[word for word in self.own if word < len(places)]] = blank
        dtype, each = self.directions.terms.dtype, np.arange(len(self.of), dtype=np.int32)
        # A window that many occurrences share has joined only one, and must not drown it.
        shares = np.minimum(self.counts / self.counts[self.middles][self.of], 1).astype(dtype)
        gather = csr_array((shares, (self.of.astype(np.int32), each)))
        return gather @ bags(places.take(self.words), blank + 1, dtype)

    def text(self, occurrence: int) -> Phrase:
        """Its words, without markers: of all its windows, if they can belong to no other."""
        members = np.flatnonzero(self.of == occurrence)
        members = members[np.argsort(-self.offsets[members])]
        if (self.counts[members] != 1).any() or (np.diff(self.offsets[members]) != -1).any():
            members = self.middles[[occurrence]]
        numbers = np.concatenate([self.words[members[0]], self.words[members[1:], -1]])
        return tuple(w for w in self.windows.vocabulary.spell(numbers) if not isinstance(w, Marker))


def _offsets(words: Array, phrase: list[int], closed: list[int]) -> Array:
    """How far the phrase starts after the middle of each window, where it is nearest to that."""
    starts = range(len(closed) - len(phrase) + 1)
    middle = min(starts, key=lambda i: abs(2 * closed[i] + len(phrase) - words.shape[1]))
    offsets = np.zeros(len(words), dtype=int)
    for i in sorted(starts, key=lambda i: -abs(i - middle)):
        there = (words[:, closed[i : i + len(phrase)]] == phrase).all(axis=1)
        offsets[there] = closed[i] - closed[middle]
    return offsets


def _ends(words: Array, offsets: Array, counts: Array) -> Array:
    """Where each window comes to, by steps towards the middle. A step takes the commonest way."""
    ends = np.arange(len(words))
    mixer = np.random.default_rng(0).integers(2**63, size=words.shape[1] - 1)
    for side, leaving, entering in (
        (1, slice(1, None), slice(-1)),
        (-1, slice(-1), slice(1, None)),
    ):
        for distance in range(1, (side * offsets).max() + 1):
            outer = np.flatnonzero(offsets == side * distance)
            inner = np.flatnonzero(offsets == side * (distance - 1))
            if len(inner):
                # Overlaps are matched by a hash of their words.
                wanted, offered = words[outer, leaving] @ mixer, words[inner, entering] @ mixer
                order = np.lexsort((-counts[inner], offered))
                found = order[offered[order][:-1].searchsorted(wanted)]
                met = offered[found] == wanted
                ends[outer[met]] = ends[inner[found[met]]]
    return ends
