"""Tables of runs: for each context, the node of the phrase of one length at each of its places."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...numerics.sorting import pick
from ...numerics.threads import threaded
from ...scalars import arrays
from ...scalars.arrays import Array
from .shards import SHIFT, Level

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
