"""A corpus seen with other open sites, or read in another direction. Each view is built once."""

from collections.abc import Mapping

import numpy as np
from attrs import evolve

from ...operators import PositiveOperator
from ...scalars import Domain
from ..containment import ANYWHERE, PREFIX, SUFFIX, Containment
from ..reading.sequences import Sequences
from ..reading.vocabulary import Vocabulary
from . import needs
from .forest import Forest
from .substrings import with_runs
from .trie import TrieIndex


class Views:
    def __init__(self, vocabulary: Vocabulary, forest: Forest, length: int, domain: Domain) -> None:
        self._vocabulary, self._forest, self._length = vocabulary, forest, length
        self._domain = domain
        # By containment, open sites, and whether there must be a single shard.
        self._built: dict[tuple[str, tuple[int, ...], bool], TrieIndex] = {
            (SUFFIX.name, (length - 1,), False): self._index(forest, SUFFIX)
        }

    def _index(self, forest: Forest, containment: Containment) -> TrieIndex:
        return TrieIndex(forest, self._vocabulary, containment, self._domain)

    def _reading(self, containment: Containment, opened: tuple[int, ...]) -> list[int]:
        closed = [site for site in range(self._length) if site not in opened]
        return closed if containment == PREFIX else closed[::-1]

    def trie(self, containment: Containment, opened: tuple[int, ...], *, whole: bool) -> TrieIndex:
        """``whole`` asks for a single shard."""
        whole = whole or containment == ANYWHERE
        if (key := (containment.name, opened, whole)) not in self._built:
            needs.admit_view(self._forest, self._length, containment.name)
            reading = self._reading(containment, opened)
            forest = Forest.from_table(self._forest.table(), reading, opened, whole=whole)
            if containment == ANYWHERE:
                forest = evolve(forest, shards=[with_runs(forest.shards[0])])
            self._built[key] = self._index(forest, containment)
        return self._built[key]

    def density(self, opened: tuple[int, ...], pins: Mapping[int, int]) -> PositiveOperator:
        """The reduced density over the contexts that have these word numbers at these sites."""
        if len(opened) == self._length:  # ψ is one row, under a context that says nothing
            columns, weights = self._forest.table()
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
