"""Running text that is not yet sorted, since the order depends on the containment asked for."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from attrs import frozen

from ...numerics import memory
from ...operators import PositiveOperator
from ...scalars import Domain
from ...scalars.arrays import Array
from ..containment import ANYWHERE, PREFIX, SUFFIX, Containment
from ..reading.sequences import Sequences
from ..reading.vocabulary import Vocabulary
from . import needs
from .forest import Forest
from .substrings import with_runs
from .trie import TrieIndex


@frozen(eq=False, slots=False)
class Windows:
    tokens: Array  # padded lines, end to end
    length: int
    need: int  # bytes, to grow a forest

    @cached_property
    def total(self) -> int:
        return int(np.count_nonzero(self.tokens[self.length - 1 :]))

    @cached_property
    def forest(self) -> Forest:
        """The corpus's own forest, which reads contexts backwards."""
        return self.passing_forest(forwards=False)

    def passing_forest(self, *, forwards: bool) -> Forest:
        """A forest with the last site open. A new one is not kept here."""
        if not forwards and "forest" in vars(self):
            return self.forest
        memory.require(self.need, "indexing this text", "lower the length")
        return Forest.from_padded(self.tokens, self.length, forwards=forwards)


def forest_of(source: Forest | Windows) -> Forest:
    return source.forest if isinstance(source, Windows) else source


# A corpus seen with other open sites, or read in another direction. Each view is built once.


class Views:
    def __init__(
        self, vocabulary: Vocabulary, source: Forest | Windows, length: int, domain: Domain
    ) -> None:
        self._vocabulary, self._source, self._length = vocabulary, source, length
        self._domain = domain
        # By containment, open sites, and whether there must be a single shard.
        self._built: dict[tuple[str, tuple[int, ...], bool], TrieIndex] = {}

    def _index(self, forest: Forest, containment: Containment) -> TrieIndex:
        return TrieIndex(forest, self._vocabulary, containment, self._domain)

    def _reading(self, containment: Containment, opened: tuple[int, ...]) -> list[int]:
        closed = [site for site in range(self._length) if site not in opened]
        return closed if containment == PREFIX else closed[::-1]

    def trie(self, containment: Containment, opened: tuple[int, ...], *, whole: bool) -> TrieIndex:
        """``whole`` asks for a single shard."""
        whole = whole or containment == ANYWHERE
        if (key := (containment.name, opened, whole)) not in self._built:
            self._built[key] = self._index(self._grow(containment, opened, whole), containment)
        return self._built[key]

    def _grow(self, containment: Containment, opened: tuple[int, ...], whole: bool) -> Forest:
        if containment == ANYWHERE:
            return with_runs(self._sort(SUFFIX, opened, whole=False))
        if (containment, opened, whole) == (SUFFIX, (self._length - 1,), False):
            return forest_of(self._source)
        return self._sort(containment, opened, whole=whole)

    def _sort(self, containment: Containment, opened: tuple[int, ...], *, whole: bool) -> Forest:
        """The contexts in the containment's order of reading, by the shortest way."""
        source, forwards = self._source, containment == PREFIX
        is_usual = opened == (self._length - 1,) and not whole
        if is_usual and isinstance(source, Windows):
            return source.passing_forest(forwards=forwards)
        own = forest_of(source)
        if is_usual and not forwards:
            return own
        needs.admit_view(own, self._length, containment.name)
        reading = self._reading(containment, opened)
        return Forest.from_table(own.table(), reading, opened, whole=whole)

    def density(self, opened: tuple[int, ...], pins: Mapping[int, int]) -> PositiveOperator:
        """The reduced density over the contexts that have these word numbers at these sites."""
        if len(opened) == self._length:  # ψ is one row, under a context that says nothing
            columns, weights = forest_of(self._source).table()
            table = Sequences([*columns, np.zeros_like(columns[0])], weights)
            index = self._index(Forest.from_table(table, [-1], opened, whole=True), SUFFIX)
            return index.over(0, range(1), index.total)
        index = self.trie(SUFFIX, opened, whole=True)
        contexts = index.forest.shards[0].contexts()
        kept = np.ones(len(contexts[0]), dtype=bool)
        for site, words in zip(self._reading(SUFFIX, opened), contexts, strict=True):
            if site in pins:
                kept &= words == pins[site]
        return index.over(0, np.flatnonzero(kept), index.total)
