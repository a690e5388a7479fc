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
from .forest import MAX_SHARDS, SHIFT, Forest, Level, Shard, Weights, sharded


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


# Tables of runs: for each context, the node of the phrase of one length at each of its places.


BATCH = 2**16  # rows at a time, so that the work stays in the cache
DEEPEST = 32  # words in a context, past which sorting costs less than looking at every place


class Batch(NamedTuple):
    """Some consecutive phrases: where their nodes start and stop, and the rows that they list."""

    nodes: tuple[int, int]
    bounds: Array
    rows: Array


def batches(bounds: Array, postings: Array) -> Iterator[Batch]:
    cuts = np.unique(bounds.searchsorted(np.arange(0, len(postings), BATCH, dtype=bounds.dtype)))
    for start, stop in pairwise([*cuts[cuts < len(bounds) - 1].tolist(), len(bounds) - 1]):
        own = bounds[start : stop + 1]
        yield Batch((start, stop), own - own[0], postings[own[0] : own[-1]])


def weigh(row_weights: Array, batch: Batch) -> Array:
    """For each phrase, the sum over the rows that it lists."""
    return arrays.sums(pick(row_weights, batch.rows), batch.bounds)


def whole_runs(rows: int) -> Array:
    """Each context is its own longest run."""
    return np.arange(rows, dtype=np.int32)[:, None]


def shorter_runs(runs: Array, parents: Array, links: Array) -> Array:
    """Each run without its last word, and then the last run without its first."""
    shorter = np.empty((len(runs), runs.shape[1] + 1), dtype=np.int32)

    def shorten(start: int) -> None:
        longer, part = runs[start : start + BATCH], shorter[start : start + BATCH]
        for place, column in enumerate(longer.T):
            part[:, place] = pick(parents, column)
        part[:, -1] = pick(links, longer[:, -1])

    threaded(shorten, range(0, len(runs), BATCH), None)
    return shorter


def lists_its_runs(levels: Sequence[Level], links: Sequence[Array], rows: int) -> bool:
    """Does each phrase list exactly the rows in which it is a run? If so, all extensions nest.

    Both shortenings of a run are runs of the same row, since shortening at one end commutes with
    shortening at the other. The levels and the links must be known to be well formed.
    """
    if not links or len(levels) > DEEPEST or len(levels[-1].keys) != rows:
        return False
    runs = whole_runs(rows)
    for level, link in zip(levels[:0:-1], links[::-1], strict=True):
        if not _lists(level, runs):
            return False
        runs = shorter_runs(runs, level.keys >> SHIFT, link)
    return _lists(levels[0], runs)


def _lists(level: Level, runs: Array) -> bool:
    """Every listed row has its phrase at some place, and that accounts for every place.

    No place is counted twice, since it holds one phrase, which lists a row only once.
    """
    if (postings := level.postings) is None:
        return False

    def places(batch: Batch) -> int | None:
        nodes = np.repeat(np.arange(*batch.nodes, dtype=np.int32), np.diff(batch.bounds))
        met = np.ascontiguousarray(runs.take(batch.rows, axis=0, mode="wrap").T) == nodes
        return int(np.count_nonzero(met)) if met.any(axis=0).all() else None

    counts = threaded(places, batches(level.bounds, postings), "Checking")
    return None not in counts and sum(filter(None, counts)) == runs.size
