"""A forest: a distribution as a sequence of shards, and the ways to grow one."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from attrs import frozen

from ...numerics.sorting import pick, ranks
from ...numerics.threads import threaded
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ..reading.sequences import Sequences
from .shards import Shard

T = TypeVar("T")

SHARD = 2**17  # sequences in a shard, so that sorting one stays in the processor's cache
MAX_SHARDS = 256
STRETCH = 2**16  # positions shared out at a time: an offset in one takes 16 bits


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

        shards, firsts = sharded(columns[0], None, shard, 1 if whole else MAX_SHARDS)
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
            columns = np.empty((length, len(windows)), dtype=np.int32)
            for start in range(0, len(windows), 2**13):  # few enough to stay in the cache
                part = slice(start, start + 2**13)
                for column, site in zip(columns, sites, strict=True):
                    tokens[site:].take(windows[part], out=column[part], mode="wrap")
            columns[-1] -= 1
            return Shard.build(list(columns), None)

        shards, firsts = sharded(tokens[sites[0] :][: len(ends)], ends, shard, MAX_SHARDS)
        continuations = np.arange(1, tokens[-1] + 1, dtype=np.int32)[:, None]
        return cls(shards, firsts, continuations, int(np.count_nonzero(ends)))

    def table(self) -> Sequences:
        """The distinct sequences, for a forest that reads backwards with the last site open."""
        parts = zip(*(shard.sequences() for shard in self.shards), strict=True)
        *backwards, last = map(np.concatenate, parts)
        weights = arrays.join([shard.matrix.weights for shard in self.shards])
        return Sequences([*backwards[::-1], self.continuations[last, 0]], weights)


def cuts(sample: Array, count: int) -> list[int]:
    """Words that cut a sample of first words into about ``count`` equal ranges, none empty."""
    ordered = np.sort(sample)
    inner = ordered[np.arange(1, count) * len(ordered) // count]
    return [0, *sorted(set(inner[inner > ordered[0]].tolist()))]


def sharded(
    words: Array, ends: Array | None, shard: Callable[[Array], T], most: int
) -> tuple[list[T], list[int]]:
    """Share out positions by their words, leaving any whose end is START, and make the shards."""
    count = min(most, 1 + len(words) // SHARD)
    step = slice(None, None, 1 + len(words) // 2**14)
    sample = words[step] if ends is None else words[step][ends[step] != 0]
    firsts = cuts(sample, count) if len(sample) else [0]
    tags = np.arange(len(firsts) + 1, dtype=np.uint32) * STRETCH
    tag = np.repeat(tags[:-1], np.diff([*firsts, words.max() + 1]))
    starts, offsets = np.arange(0, len(words), STRETCH), np.arange(STRETCH, dtype=np.uint32)

    def divide(start: int) -> list[Array]:
        """One stretch's offsets for each shard, by sorting them under their shards' tags."""
        part = slice(start, start + STRETCH)
        keys = pick(tag, words[part])
        keys |= offsets[: len(keys)]
        keys = keys if ends is None else keys[ends[part] != 0]
        keys.sort()
        bounds, kept = keys.searchsorted(tags).tolist(), keys.astype(np.uint16)
        return [kept[a:b] for a, b in pairwise(bounds)]

    def gather(share: Sequence[Array]) -> T:
        positions = np.repeat(starts, list(map(len, share)))
        positions += np.concatenate(share)
        return shard(positions)

    shares = list(zip(*threaded(divide, starts.tolist(), "Sharing out"), strict=True))
    # A marker's shard, at one end, is the largest, so it goes first, while memory is free.
    way = 1 if sum(map(len, shares[0])) > sum(map(len, shares[-1])) else -1
    return threaded(gather, shares[::way], "Indexing")[::way], firsts
