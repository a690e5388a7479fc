"""The index of a corpus: a forest of shards, each a trie over a part of the amplitude matrix.

A shard has the contexts that share a range of first words. "First" is in the order of reading,
which is backwards under ``suffix``. Contexts are sorted in that order, so a phrase selects one
range of rows, and a longer phrase a range inside it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from ...numerics.sorting import argsort, changes, pick, ranks
from ...numerics.threads import threaded
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ..reading.sequences import Sequences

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


def stacked(matrices: Sequence[Weights]) -> Weights:
    """One matrix, with the rows of each in turn."""
    indptrs, columns, weights = zip(*matrices, strict=True)
    return Weights(end_to_end(indptrs), np.concatenate(columns), arrays.join(weights))


def end_to_end(partitions: Sequence[Array]) -> Array:
    """Bounds that each start from 0, shifted to follow one another."""
    return bounds_of(np.concatenate(list(map(np.diff, partitions))))


def bounds_of(sizes: Array) -> Array:
    """Where each of some consecutive ranges starts, and then where the last ends."""
    bounds = np.append(0, np.cumsum(sizes))
    return bounds.astype(np.int32) if bounds[-1] < 2**31 else bounds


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
        bounds = np.arange(len(indptr), dtype=np.int32)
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


SHARD = 2**17  # sequences in a shard, so that sorting one stays in the processor's cache
MAX_SHARDS = 255  # so that a byte names a shard, or none


@frozen(eq=False)
class Forest:
    shards: Sequence[Shard]
    firsts: Sequence[int]  # shard i has the first words from firsts[i] up to firsts[i + 1]
    continuations: Array  # sorted: row j has the words at the open sites for column j
    total: Scalar
    known_sizes: Sequence[Sequence[int]] = ()  # for shards that cost something to open

    def sizes(self) -> Sequence[Sequence[int]]:
        """For each shard, the number of phrases of each length."""
        return self.known_sizes or [[len(x.keys) for x in shard.levels] for shard in self.shards]

    def __len__(self) -> int:
        """The number of distinct sequences."""
        return sum(len(shard.matrix.weights) for shard in self.shards)

    @classmethod
    def from_table(
        cls,
        table: Sequences,
        reading: Sequence[int],
        open_sites: Sequence[int],
        *,
        whole: bool = False,
    ) -> "Forest":
        """Contexts are read at the ``reading`` sites in turn. ``whole`` asks for a single shard."""
        opened = [table.columns[site] for site in open_sites]
        rank, examples = ranks(opened)
        columns = [*(table.columns[site] for site in reading), rank]

        def shard(rows: Array) -> Shard:
            return Shard.build([pick(c, rows) for c in columns], table.weights.take(rows))

        shards, firsts = _sharded(columns[0], None, shard, 1 if whole else MAX_SHARDS)
        continuations = np.stack([column[examples] for column in opened], axis=1)
        return cls(shards, firsts, continuations, arrays.total(table.weights))

    @classmethod
    def from_padded(cls, tokens: Array, length: int, *, forwards: bool = False) -> "Forest":
        """The windows of padded lines, with the last site open, read backwards or forwards.

        A window that ends in START would span two lines. Every other word ends some window, so
        a continuation's column is its word's number less one.
        """
        ends = tokens[length - 1 :]
        sites = [*range(length - 1)[:: 1 if forwards else -1], length - 1]

        def shard(windows: Array) -> Shard:
            *contexts, last = (pick(tokens[site:], windows) for site in sites)
            return Shard.build([*contexts, last - 1], None)

        shards, firsts = _sharded(tokens[sites[0] :][: len(ends)], ends != 0, shard, MAX_SHARDS)
        continuations = np.arange(1, tokens[-1] + 1, dtype=np.int32)[:, None]
        return cls(shards, firsts, continuations, int(np.count_nonzero(ends)))

    def table(self) -> Sequences:
        """The distinct sequences, for a forest that reads backwards with the last site open."""
        parts = zip(*(shard.sequences() for shard in self.shards), strict=True)
        *backwards, last = map(np.concatenate, parts)
        weights = arrays.join([shard.matrix.weights for shard in self.shards])
        return Sequences([*backwards[::-1], self.continuations[last, 0]], weights)


def _sharded(
    words: Array, kept: Array | None, shard: Callable[[Array], Shard], most: int
) -> tuple[list[Shard], list[int]]:
    """Shards of about one size, each made from the kept positions that have a range of words."""
    count = min(most, 1 + len(words) // SHARD)
    step = slice(None, None, 1 + len(words) // 2**14)
    sample = np.sort(words[step] if kept is None else words[step][kept[step]])
    cuts = sample[np.arange(1, count) * len(sample) // count] if len(sample) else sample
    firsts = [0, *sorted(set(cuts.tolist()) - set(sample[:1].tolist()))]
    numbers = np.arange(len(firsts), dtype=np.uint8)
    owners = np.repeat(numbers, np.diff([*firsts, words.max() + 1]))[words]
    if kept is not None:
        owners[~kept] = MAX_SHARDS
    # A marker's shard, at one end, is the largest, so it goes first, while memory is free.
    way = 1 if np.count_nonzero(owners == 0) > np.count_nonzero(owners == numbers[-1]) else -1
    shards = threaded(lambda i: shard(np.flatnonzero(owners == i)), numbers[::way], "Indexing")
    return shards[::way], firsts
