"""The lengths of steps, beside one total length. Integers guide a search, and the homs decide."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ... import scalars
from ...errors import Undecided
from ...numerics.sorting import row_ranks
from ...scalars import TOLERANCE, Scalar
from ...scalars.arrays import Array
from ...scalars.kinds import is_expression
from ...theory import COST
from ...theory.accelerators.tables import Table

WHOLE = 2**38  # the size that stands for a total cost, or for a factor of e
SLACK = math.ceil(2 * TOLERANCE * WHOLE)  # sizes that differ by more are of different lengths
ROUNDING = 1e-12  # floats that differ by less, relative to the total, stand for one length


class Lengths:
    """The distinct homs of a table, with a size for each: sizes add up as lengths do, nearly."""

    def __init__(self, table: Table, total: Scalar) -> None:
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
