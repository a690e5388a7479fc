"""A shard: the contexts that share a range of first words, as a trie over an amplitude matrix.

"First" is in the order of reading, which is backwards under ``suffix``. Contexts are sorted in
that order, so a phrase selects one range of rows, and a longer phrase a range inside it.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from ...numerics.sorting import argsort, changes, pick
from ...scalars import arrays
from ...scalars.arrays import Array

SHIFT = 32
WORD = (1 << SHIFT) - 1


class Level(NamedTuple):
    """The phrases of one length. A phrase's position here is its node."""

    keys: Array  # increasing: the node of the phrase one word shorter << SHIFT | the further word
    weights: Array
    bounds: Array  # node i selects the rows from bounds[i] up to bounds[i + 1] ...
    postings: Array | None = None  # ... or, if these are given, the rows that they list there

    def rows(self, node: int) -> range | Array:
        start, stop = self.bounds.item(node), self.bounds.item(node + 1)
        return range(start, stop) if self.postings is None else self.postings[start:stop]


class Weights(NamedTuple):
    """The squared amplitudes as compressed rows: a row a context, a column a continuation."""

    indptr: Array
    columns: Array
    weights: Array


@frozen(eq=False)
class Shard:
    levels: Sequence[Level]  # the last has a node for each row
    matrix: Weights
    # Under anywhere, for each level but the first: each phrase's node without its first word.
    links: Sequence[Array] = ()

    @classmethod
    def build(cls, columns: Sequence[Array], weights: Array | None) -> "Shard":
        """From sequences in any order, as their contexts' words and then their continuations.

        Equal sequences add up. Without weights, each counts once.
        """
        order = argsort(columns)
        columns = [pick(column, order) for column in columns]
        weights = None if weights is None else pick(weights, order)
        *begins, begins_entry = changes(columns)

        def weigh(starts: Array) -> Array:
            if weights is None:
                return np.subtract(starts[1:], starts[:-1], dtype=np.int32, casting="unsafe")
            return arrays.sums(weights, starts).astype(weights.dtype)

        entries = np.flatnonzero(begins_entry)
        indptr = np.flatnonzero(pick(begins[-1], entries))
        matrix = Weights(indptr.astype(np.int32), pick(columns[-1], entries[:-1]), weigh(entries))
        # From whole contexts up to single words. Each level's runs begin where some below it do.
        starts, levels = pick(entries, indptr), []
        bounds = _counting(len(indptr).bit_length())[: len(indptr)]
        for k in reversed(range(len(begins))):
            keys = pick(columns[k], starts[:-1]).astype(np.int64)
            levels.append(Level(keys, weigh(starts), bounds))
            if k:
                eldest = pick(begins[k - 1], starts)  # the first of a parent's children
                parents = eldest[1:-1].astype(np.int64)
                parents <<= SHIFT
                keys[1:] |= np.cumsum(parents, out=parents)
                kept = np.flatnonzero(eldest)
                starts, bounds = pick(starts, kept), pick(bounds, kept)
        return cls(tuple(reversed(levels)), matrix)

    def find(self, words: Sequence[Array]) -> tuple[Array, Array]:
        """Each phrase's node, and whether it has one, from a column of words for each position."""
        node: Any = 0
        found: Any = True
        for word, level in zip(words, self.levels, strict=False):
            key = node << SHIFT | word
            node = level.keys[:-1].searchsorted(key)
            found = found & (level.keys[node] == key)
        return node, found

    def words(self, length: int, nodes: Array) -> list[Array]:
        """The words of some phrases of one length, a column for each position."""
        columns = []
        for k in reversed(range(length)):
            keys = self.levels[k].keys.take(nodes)
            columns.append((keys & WORD).astype(np.int32))
            nodes = keys >> SHIFT
        return columns[::-1]

    def contexts(self, rows: range | Array | None = None) -> list[Array]:
        """The words of some rows' contexts, or of all."""
        rows = range(len(self.matrix.indptr) - 1) if rows is None else rows
        nodes = np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows
        return self.words(len(self.levels), nodes)

    def children(self, length: int, node: int) -> Array:
        """The nodes of the phrases that read one word further."""
        keys = self.levels[length].keys
        return np.arange(*keys.searchsorted([node << SHIFT, (node + 1) << SHIFT]))

    def sequences(self) -> list[Array]:
        """The words of each entry's context, and then its continuation."""
        repeats = np.diff(self.matrix.indptr)
        return [*(np.repeat(column, repeats) for column in self.contexts()), self.matrix.columns]


@cache
def _counting(bits: int) -> Array:
    """0, 1, 2, …: the bounds of whole contexts, which all shards share."""
    numbers = np.arange(2**bits, dtype=np.int32)
    numbers.flags.writeable = False
    return numbers
