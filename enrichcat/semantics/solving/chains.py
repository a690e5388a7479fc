"""The chains of one degree and length, counted before they are listed.

Each hom gets an integer *size*. Sizes guide the search, and the homs themselves decide.
A *state* is the last object of a path and the size that it has used. Paths in one state go on
alike, so states are far fewer than paths.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ... import scalars
from ...errors import TooLarge, Undecided
from ...numerics.sorting import ranks, row_ranks
from ...scalars import TOLERANCE, Scalar
from ...scalars.arrays import Array
from ...scalars.kinds import is_expression
from ...theory import COST
from ...theory.matrices.matrix import Matrix

MAX_CHAINS = 2_000_000  # of one degree
MAX_MOVES = 4_000_000  # from state to state, in the search for them
WHOLE = 2**38  # the size that stands for a total cost, or for a factor of e
SLACK = math.ceil(2 * TOLERANCE * WHOLE)  # sizes that differ by more are of different lengths
ROUNDING = 1e-12  # floats that differ by less, relative to the total, stand for one length


class Lengths:
    """The distinct homs of a table, with a size for each: sizes add up as lengths do, nearly."""

    def __init__(self, table: Matrix, total: Scalar) -> None:
        self.table, self.total, self.costs = table, total, table.base == COST
        self.exact = scalars.is_exact(total) and scalars.is_exact(table.values)
        self.size = self._size(total)
        if table.values.dtype == object:
            self.homs, self.kinds = table.values, np.arange(len(table.values))
            sizes = [self._size(scalars.scalar(hom)) for hom in self.homs.tolist()]
        else:
            self.homs, self.kinds = np.unique(table.values, return_inverse=True)
            sizes = self._float_sizes(self.homs)
        self.sizes = np.minimum(sizes, self.size + WHOLE).astype(np.int64)
        self.is_unit = np.zeros(len(self.homs), bool)
        for kind in np.flatnonzero(self.sizes <= SLACK).tolist():
            self.is_unit[kind] = self._is_unit(scalars.scalar(self.homs[kind]))

    def between(self, starts: Array, ends: Array) -> Array:
        """Which of the homs leads from each start to its end."""
        return np.asarray(self.kinds[self.table.lookup(starts, ends)])

    def make_total(self, steps: Array) -> Array:
        """For each row of homs, whether they make up the total length."""
        return self._decided(np.sort(steps, axis=1), lambda homs: self._same(homs, self.total))

    def add_up(self, first: Array, second: Array, both: Array) -> Array:
        """Whether each first and second hom make up the third."""
        answer: Array = abs(self.sizes[first] + self.sizes[second] - self.sizes[both]) <= SLACK
        triples = np.column_stack([first[answer], second[answer], both[answer]])
        answer[answer] = self._decided(triples, lambda homs: self._same(homs[:2], homs[2]))
        return answer

    def _decided(self, rows: Array, decide: Callable[[list[Scalar]], bool]) -> Array:
        """Each distinct row is decided once."""
        numbers, examples = row_ranks(rows)
        homs = self.homs[rows[examples]].tolist()
        return np.array([decide(list(map(scalars.scalar, row))) for row in homs], bool)[numbers]

    def _same(self, steps: list[Scalar], whole: Scalar) -> bool:
        length = scalars.total(steps) if self.costs else math.prod(steps)
        if self.exact:
            return scalars.equal(length, whole)
        if length == whole:
            return True
        gap = abs(float((length - whole) / (self.total if self.costs else whole)))
        if ROUNDING < gap <= TOLERANCE:
            raise _too_close(length, whole)
        return gap <= ROUNDING

    def _is_unit(self, hom: Scalar) -> bool:
        unit = 0 if self.costs else 1
        if not self.exact and hom != unit and self._same([hom], unit):
            raise _too_close(hom, unit)  # any number of such steps would add nothing
        return scalars.identical(hom, unit)

    def _size(self, hom: Scalar) -> float:
        if hom == (math.inf if self.costs else 0):
            return math.inf
        if self.costs and self.total == 0:
            return 0 if scalars.is_zero(hom) else math.inf
        if self.costs:
            share = scalars.divide(hom, self.total)
            is_near = scalars.leq(share, 2)
            return float(np.rint(WHOLE * float(scalars.rounded(share)))) if is_near else math.inf
        if is_expression(hom):
            return round(-WHOLE * float(scalars.rounded(scalars.log(hom))))
        top, bottom = Fraction(hom).as_integer_ratio()  # it may be beyond every float
        return round(WHOLE * (math.log(bottom) - math.log(top)))

    def _float_sizes(self, homs: Array) -> Any:
        with np.errstate(all="ignore"):
            shares = homs / float(self.total) if self.costs else -np.log(homs)
            return np.rint(WHOLE * np.where(np.isnan(shares), 0, shares))  # 0/0


def _too_close(a: Scalar, b: Scalar) -> Undecided:
    return Undecided(
        f"floats cannot tell whether the lengths {float(a)!r} and {float(b)!r} are the same, "
        "and the homology depends on it: give exact numbers, such as fractions"
    )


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
        self._keys, arrows = keys[order], arrows[order]
        self.ends, self.homs = table.cols[arrows], homs[arrows]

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
