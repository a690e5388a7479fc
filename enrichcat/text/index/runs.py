"""Tables of runs: for each context, the node of the phrase of one length at each of its places."""

from collections.abc import Sequence

import numpy as np

from ...numerics.sorting import pick
from ...scalars.arrays import Array
from .shards import SHIFT, Level

BATCH = 2**15  # rows at a time, so that the work stays in the cache
DEEPEST = 32  # words in a context, past which sorting costs less than looking at every place


def whole_runs(rows: int) -> Array:
    """Each context is its own longest run."""
    return np.arange(rows, dtype=np.int32)[:, None]


def shorter_runs(runs: Array, parents: Array, links: Array) -> Array:
    """Each run without its last word, and then the last run without its first."""
    shorter = np.empty((len(runs), runs.shape[1] + 1), dtype=np.int32)
    for start in range(0, len(runs), BATCH):
        longer, part = runs[start : start + BATCH], shorter[start : start + BATCH]
        for place, column in enumerate(longer.T):
            part[:, place] = pick(parents, column)
        part[:, -1] = pick(links, longer[:, -1])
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
    nodes = np.repeat(np.arange(len(level.keys), dtype=np.int32), np.diff(level.bounds))
    places = 0
    for start in range(0, len(nodes), BATCH):
        batch = slice(start, start + BATCH)
        listed = np.ascontiguousarray(runs.take(postings[batch], axis=0, mode="wrap").T)
        met = listed == nodes[batch]
        if not met.any(axis=0).all():
            return False
        places += int(np.count_nonzero(met))
    return places == runs.size
