"""The trie of every run of words inside a context, for the containment ``anywhere``.

It is grown from the contexts down: the phrases of each length are those one word longer, less a
word at either end.
"""

from collections.abc import Iterable, Iterator, Sequence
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
from .forest import MAX_SHARDS, Forest, sharded
from .runs import batches, shorter_runs, weigh, whole_runs
from .shards import SHIFT, Level, Shard, Weights


class _Length(NamedTuple):
    """The phrases of one length, and where they occur."""

    keys: Array
    links: Array
    runs: Array


def with_runs(forest: Forest) -> Forest:
    """The same rows in one shard, under a trie in which a phrase lists those that hold it."""
    sizes = forest.sizes()
    needs.admit_runs(sum(own[-1] for own in sizes), len(sizes[0]))
    needs.admit_view(forest, len(sizes[0]) + 1, "anywhere")
    lengths = _lengths(_joined(shard.contexts() for shard in forest.shards))
    matrix = _stacked([shard.matrix for shard in forest.shards])
    weights = arrays.join([shard.levels[-1].weights for shard in forest.shards])
    forest = evolve(forest, shards=(), known_sizes=())  # which may free their memory
    grown = threaded(partial(_level, weights), lengths, None)  # while the next length is sorted
    levels, links = zip(*reversed(grown), strict=True)
    return evolve(forest, shards=[Shard(levels, matrix, links[1:])], firsts=[0])


def _stacked(matrices: Sequence[Weights]) -> Weights:
    widths = np.concatenate([[0], *(np.diff(m.indptr) for m in matrices)], dtype=np.int32)
    columns = np.concatenate([m.columns for m in matrices])
    weights = arrays.join([m.weights for m in matrices])
    return Weights(np.cumsum(widths, out=widths), columns, weights)


def _lengths(words: list[Array]) -> Iterator[_Length]:
    """From distinct, sorted contexts, as a column for each position, down to single words."""
    runs = whole_runs(len(words[0]))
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
    shorter, rank = _distinct(both)
    parents = np.repeat(rank[: len(eldest)], np.diff(eldest, append=len(words[0])))
    return shorter, parents, rank[len(eldest) :].copy()


def _distinct(words: Sequence[Array]) -> tuple[list[Array], Array]:
    """The distinct phrases in order, and each phrase's place among them."""
    rank = np.empty(len(words[0]), dtype=np.int32)

    def sort(positions: Array) -> tuple[Array, list[Array]]:
        columns = [pick(column, positions) for column in words]
        rank[positions], examples = ranks(columns)
        return positions.astype(np.int32), [pick(column, examples) for column in columns]

    shares, _ = sharded(words[0], None, sort, MAX_SHARDS)
    before = 0
    for positions, columns in shares:
        rank[positions] += before
        before += len(columns[0])
    return _joined(columns for _, columns in shares), rank


def _joined(tables: Iterable[Sequence[Array]]) -> list[Array]:
    return list(map(np.concatenate, zip(*tables, strict=True)))


def _level(row_weights: Array, length: _Length) -> tuple[Level, Array]:
    """A phrase's rows are a column of the matrix that lists each row's runs."""
    from scipy.sparse import csr_array

    keys, links, runs = length
    starts = np.arange(0, runs.size + 1, runs.shape[1], dtype=np.int32)
    entries = np.ones(runs.size, dtype=bool), runs.ravel(), starts
    holders = csr_array(entries, shape=(len(runs), len(keys))).tocsc()
    holders.sum_duplicates()  # a context may hold a phrase twice
    postings, bounds = holders.indices, holders.indptr
    weights = np.empty(len(keys), dtype=row_weights.dtype)
    for batch in batches(bounds, postings):
        weights[slice(*batch.nodes)] = weigh(row_weights, batch)
    return Level(keys, weights, bounds, postings), links
