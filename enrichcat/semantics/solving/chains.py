"""The chains of one degree and length, counted before they are listed.

A *state* is the last object of a path and the size that it has used. Paths in one state go on
alike, so states are far fewer than paths.
"""

from typing import NamedTuple

import numpy as np

from ...errors import TooLarge
from ...numerics.sorting import ranks
from ...scalars.arrays import Array
from .lengths import SLACK, Lengths

MAX_CHAINS = 2_000_000  # of one degree
MAX_MOVES = 4_000_000  # from state to state, in the search for them


class Moves(NamedTuple):
    """From the states after some steps, in order, to those after one more."""

    sources: Array
    targets: Array
    objects: Array  # that each move arrives at
    homs: Array  # that it takes


class Steps:
    """The arrows between distinct objects that are not too long, by source and then by size."""

    def __init__(self, lengths: Lengths) -> None:
        table, self.lengths = lengths.table, lengths
        homs = lengths.kinds[table.codes]
        short = lengths.sizes[homs] <= lengths.size + SLACK
        arrows = np.flatnonzero(short & (table.rows != table.cols))
        self._distinct, places = np.unique(lengths.sizes[homs[arrows]], return_inverse=True)
        keys = table.rows[arrows].astype(np.int64) * len(self._distinct) + places
        order = np.argsort(keys, kind="stable")
        self._keys, self.ends, self.homs = (
            keys[order],
            table.cols[arrows[order]],
            homs[arrows[order]],
        )

    def span(self, objects: Array, left: Array, more: int) -> tuple[Array, Array]:
        """Where the steps from each object begin and end that leave enough, and not too much,
        of the size that is left for so many more."""
        sizes, firsts = self._distinct, objects.astype(np.int64) * len(self._distinct)
        shortest, longest = map(float, sizes[[0, -1]]) if len(sizes) else (0, 0)
        low = sizes.searchsorted(left - more * longest - SLACK)
        high = sizes.searchsorted(left - more * shortest + SLACK, "right")
        return self._keys.searchsorted(firsts + low), self._keys.searchsorted(firsts + high)


def chains(steps: Steps, k: int) -> Array:
    """A row for each (x₀ … x_k), with unequal neighbours, whose steps make up the length."""
    size = len(steps.lengths.table.objects)
    layers = _pruned(_moves(steps, k), k)
    states = np.arange(size)
    paths, homs = states[:, None].astype(np.int32), np.empty((size, 0), np.int32)
    for moves in layers:
        spans = moves.sources.searchsorted(states), moves.sources.searchsorted(states, "right")
        which, taken = _spread(*spans)
        paths = np.column_stack([paths[which], moves.objects[taken]])
        homs = np.column_stack([homs[which], moves.homs[taken]])
        states = moves.targets[taken]
    return np.asarray(paths[steps.lengths.make_total(homs)])


def _moves(steps: Steps, k: int) -> list[Moves]:
    lengths, layers, work = steps.lengths, [], 0
    objects = np.arange(len(lengths.table.objects))
    left = np.full(len(objects), lengths.size, np.int64)
    for more in reversed(range(k)):
        starts, stops = steps.span(objects, left, more)
        if (work := work + (stops - starts).sum()) > MAX_MOVES:
            raise TooLarge(
                f"the search for chains of degree {k} passes the limit of {MAX_MOVES:,} steps: "
                "take a lower degree, a shorter length or fewer objects"
            )
        sources, taken = _spread(starts, stops)
        ends, homs = steps.ends[taken], steps.homs[taken].astype(np.int32)
        left = left[sources] - lengths.sizes[homs]
        targets, examples = ranks([left, ends])
        layers.append(Moves(sources, targets, ends, homs))
        objects, left = ends[examples], left[examples]
    return layers


def _pruned(layers: list[Moves], k: int) -> list[Moves]:
    """Only the moves that lead on to a whole chain, provided that the chains are few enough."""
    kept: list[Moves] = []
    ways: Array = np.ones(0)  # to finish, from each state of the layer after
    for moves in reversed(layers):
        if kept:
            ways = np.pad(ways, (0, len(moves.targets)))
        onward = ways[moves.targets] if kept else np.ones(len(moves.targets))
        ways = np.bincount(moves.sources, onward)
        kept.insert(0, Moves(*(column[onward > 0] for column in moves)))
    if ways.sum() > MAX_CHAINS:
        raise TooLarge(
            f"the homology needs {ways.sum():,.0f} chains of degree {k}, and the limit is "
            f"{MAX_CHAINS:,}: take a lower degree, a shorter length or fewer objects"
        )
    return kept


def _spread(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Each number in each range, after the range that it is in."""
    counts = stops - starts
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (stops - counts.cumsum())[which]
