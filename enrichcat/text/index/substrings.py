"""The trie of every run of words inside a context, for the containment ``anywhere``.

It is grown from the contexts down: the phrases of each length are those one word longer, less a
word at either end.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from attrs import evolve

from ...numerics import memory
from ...numerics.sorting import changes, pick, ranks
from ...numerics.threads import threaded
from ...scalars import arrays
from ...scalars.arrays import Array
from . import needs
from .forest import SHIFT, Forest, Level, Shard, stacked


class _Length(NamedTuple):
    """The phrases of one length, and where they occur."""

    keys: Array
    links: Array
    runs: Array  # for each context, the node of the phrase at each of its places


def with_runs(forest: Forest) -> Forest:
    """The same rows in one shard, under a trie in which a phrase lists those that hold it."""
    sizes = forest.sizes()
    needs.admit_runs(sum(own[-1] for own in sizes), len(sizes[0]))
    needs.admit_view(forest, len(sizes[0]) + 1, "anywhere")
    contexts = zip(*(shard.contexts() for shard in forest.shards), strict=True)
    lengths = _lengths(list(map(np.concatenate, contexts)))
    matrix = stacked([shard.matrix for shard in forest.shards])
    weights = arrays.join([shard.levels[-1].weights for shard in forest.shards])
    forest = evolve(forest, shards=(), known_sizes=())  # which may free their memory
    grown = threaded(partial(_level, weights), lengths, None)  # while the next length is sorted
    levels, links = zip(*reversed(grown), strict=True)
    return evolve(forest, shards=[Shard(levels, matrix, links[1:])], firsts=[0])


def _lengths(words: list[Array]) -> Iterator[_Length]:
    """From distinct, sorted contexts, as a column for each position, down to single words."""
    runs = np.arange(len(words[0]), dtype=np.int32)[:, None]  # a context is its own longest run
    while len(words) > 1:
        # Sequences that are not windows of a text may hold more phrases than could be foreseen.
        cells = runs.size + len(words) * len(words[0]) // 2
        memory.require(needs.RUN_CELL * cells, "indexing under anywhere", "lower the length")
        last = words[-1]
        words, parents, links = _shortened(words)
        yield _Length(parents.astype(np.int64) << SHIFT | last, links, runs)
        runs = shorter_runs(runs, parents, links)
    yield _Length(words[0].astype(np.int64), np.zeros_like(words[0]), runs)


def _shortened(words: Sequence[Array]) -> tuple[list[Array], Array, Array]:
    """The phrases one word shorter, and which is left without each last word, and each first."""
    *_, begins = changes(words[:-1])
    eldest = np.flatnonzero(begins[:-1])  # sorted phrases repeat their parents side by side
    both = [np.concatenate([pick(a, eldest), b]) for a, b in pairwise(words)]
    rank, examples = ranks(both)
    parents = np.repeat(rank[: len(eldest)], np.diff(eldest, append=len(words[0])))
    return [pick(column, examples) for column in both], parents, rank[len(eldest) :].copy()


def _level(row_weights: Array, length: _Length) -> tuple[Level, Array]:
    """A phrase's rows are a column of the matrix that lists each row's runs."""
    from scipy.sparse import csr_array

    keys, links, runs = length
    starts = np.arange(0, runs.size + 1, runs.shape[1], dtype=np.int32)
    entries = np.ones(runs.size, dtype=bool), runs.ravel(), starts
    holders = csr_array(entries, shape=(len(runs), len(keys))).tocsc()
    holders.sum_duplicates()  # a context may hold a phrase twice
    postings, bounds = holders.indices, holders.indptr
    weights = weigh(row_weights, bounds, postings).astype(row_weights.dtype)
    return Level(keys, weights, bounds, postings), links


BATCH = 2**16  # rows at a time, so that the work stays in the cache


def shorter_runs(runs: Array, parents: Array, links: Array) -> Array:
    """Each run without its last word, and then the last run without its first."""
    return np.hstack([parents[runs], links[runs[:, -1:]]], dtype=np.int32)


def batches(bounds: Array) -> Iterator[tuple[int, Array]]:
    """Some consecutive phrases at a time, as the first one's node and their bounds."""
    cuts = np.unique(bounds.searchsorted(np.arange(0, bounds[-1], BATCH, dtype=bounds.dtype)))
    for start, stop in pairwise([*cuts[cuts < len(bounds) - 1].tolist(), len(bounds) - 1]):
        yield start, bounds[start : stop + 1]


def weigh(row_weights: Array, bounds: Array, postings: Array) -> Array:
    """For each phrase, the sum over the rows that it lists."""
    sums = [
        arrays.sums(pick(row_weights, postings[own[0] : own[-1]]), own - own[0])
        for _, own in batches(bounds)
    ]
    return np.concatenate(sums)
