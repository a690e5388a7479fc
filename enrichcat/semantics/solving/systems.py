"""The linear systems ZX = B behind magnitude, and their solution by substitution or in fractions.

Z[a, b] = C(a, b)^t is held as a table of homs. A solver is handed `entries`, an array with the
entry of Z for each of the table's values, in the kind of number that it works in.
"""

from collections import defaultdict
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from ... import scalars
from ...errors import TooLarge
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...theory import COST
from ...theory.matrices.matrix import Matrix
from ...theory.objects import object_array

MAX_PRODUCTS = 20_000_000  # in one triangular inverse

# The entries of the answer, each under its place when they are counted row after row. Only an
# inverse may leave out zeros. A solver gives None if there is no answer.
Answer: TypeAlias = dict[int, Any]
Tidy: TypeAlias = Callable[[Array], Array]


class Question(Enum):
    """What is asked of Z⁻¹: its whole sum, its sums by rows, or its entries."""

    TOTAL = "magnitude"  # which needs a coweighting too
    WEIGHTS = "weighting"
    INVERSE = "Möbius function"


@frozen(eq=False, slots=False)
class System:
    """ZX = B, where B is a column of ones or, for the inverse, the identity."""

    question: Question
    table: Matrix
    t: Scalar

    @property
    def size(self) -> int:
        return len(self.table.objects)

    @property
    def costs(self) -> bool:
        return bool(self.table.base == COST)

    @property
    def inverts(self) -> bool:
        return self.question is Question.INVERSE

    def right_side(self) -> Array:
        return np.eye(self.size, dtype=int) if self.inverts else np.ones((self.size, 1), int)

    def answer(self, X: list[Any], add: Callable[[list[Any]], Any] = sum) -> Answer:
        return {0: add(X)} if self.question is Question.TOTAL else dict(enumerate(X))

    def require_few(self, kind: str, limit: int, of_inverse: int) -> None:
        if self.size > (limit := of_inverse if self.inverts else limit):
            raise TooLarge(
                f"an exact {self.question.value} in {kind} is limited to {limit:,} objects, and "
                f"here are {self.size:,}: pass a float such as t=1.0"
            )

    @cached_property
    def is_triangular(self) -> bool:
        """Is the diagonal 1, and does every other arrow lead to an object with fewer arrows?"""
        table, size = self.table, self.size
        if len(table.rows) > size * (size + 1) // 2:
            return False
        loops, degrees = table.rows == table.cols, np.diff(table.starts)
        descends = (loops | (degrees[table.rows] > degrees[table.cols])).all()
        return bool(descends and np.count_nonzero(_units(table)[table.codes[loops]]) == size)

    def substituted(
        self, entries: Array, tidy: Tidy = np.asarray, add: Callable[..., Any] = scalars.total
    ) -> Answer:
        """The answer for a triangular Z, in any kind of number."""
        if self.inverts:
            return _inverse(self.table, entries, tidy)
        return self.answer(_weighting(self.table, entries, tidy).tolist(), add)


def similarity(hom: Scalar, t: Scalar, costs: bool) -> Scalar:
    """Z[a, b] = C(a, b)^t, where a cost d stands for exp(−d)."""
    z = scalars.exp(-hom) if costs else scalars.scalar(hom)
    return z if z in (0, 1) else scalars.power(z, t)


def _weighting(table: Matrix, entries: Array, tidy: Tidy) -> Array:
    """w(a) = 1 − Σ Z[a, b] w(b) over b ≠ a, at once for all objects with equally many arrows."""
    degrees = np.diff(table.starts)
    order = np.argsort(degrees, kind="stable")
    w = np.zeros(len(order), object)
    levels = np.split(order, np.flatnonzero(np.diff(degrees[order])) + 1)
    for objects in filter(len, levels):
        arrows = table.starts[objects, None] + np.arange(degrees[objects[0]])
        w[objects] = tidy(1 - (entries[table.codes[arrows]] * w[table.cols[arrows]]).sum(axis=1))
    return w


def _inverse(table: Matrix, entries: Array, tidy: Tidy) -> Answer:
    """μ(a, c) = δ(a, c) − Σ Z[a, b] μ(b, c) over b ≠ a. Zeros are never stored."""
    size, starts = len(table.objects), table.starts.tolist()
    targets, Z = table.cols.tolist(), entries[table.codes].tolist()
    rows: list[list[tuple[int, Any]]] = [[] for _ in range(size)]
    products = 0
    for a in np.argsort(np.diff(table.starts), kind="stable").tolist():
        row: dict[int, Any] = defaultdict(int, {a: Z[targets.index(a, starts[a])]})
        for arrow in range(starts[a], starts[a + 1]):
            z, later = Z[arrow], rows[targets[arrow]]
            products += len(later)
            for c, mu in later:
                row[c] -= z * mu
        if products > MAX_PRODUCTS:
            raise TooLarge(
                f"the Möbius function needs over {MAX_PRODUCTS:,} products: take fewer objects"
            )
        values = zip(row, tidy(object_array(row.values())).tolist(), strict=True)
        rows[a] = [(c, mu) for c, mu in values if not mu == 0]  # noqa: SIM201  (a ball may be neither)
    return {a * size + c: mu for a, row in enumerate(rows) for c, mu in sorted(row)}


def in_fractions(system: System, entries: list[Fraction]) -> Answer | None:
    """By substitution, or else by flint's exact elimination."""
    if system.is_triangular:
        plain = object_array(x.numerator if x.denominator == 1 else x for x in entries)
        return {i: scalars.scalar(x) for i, x in system.substituted(plain).items()}
    import flint

    system.require_few("fractions", 1_000, of_inverse=200)
    values = object_array(flint.fmpq(*x.as_integer_ratio()) for x in entries)
    Z: Any = flint.fmpq_mat(values[system.table.dense()].tolist())
    try:
        solution = Z.solve(flint.fmpq_mat(system.right_side().tolist())).entries()
    except ZeroDivisionError:
        if system.inverts or (solution := _some_weighting(Z)) is None:
            return None
        if system.question is Question.TOTAL and _some_weighting(Z.transpose()) is None:
            return None
    return {i: Fraction(int(x.p), int(x.q)) for i, x in system.answer(solution).items()}


def _some_weighting(Z: Any) -> list[Any] | None:
    """Of a singular Z: the one that is 0 on each column that depends on earlier ones."""
    import flint

    reduced, rank = flint.fmpq_mat([[*row, 1] for row in Z.tolist()]).rref()
    w = [flint.fmpq(0)] * Z.nrows()
    for *coefficients, value in reduced.tolist()[:rank]:
        if not any(coefficients):  # the equation is 0 = 1
            return None
        w[coefficients.index(flint.fmpq(1))] = value
    return w


def skeleton(table: Matrix) -> tuple[Matrix, Array]:
    """The table without the objects that repeat an earlier one's row and column.

    Those add nothing to the magnitude, and make Z singular. The array gives, for each object of
    the whole table, the position of the one that stands for it.
    """
    is_unit, first = _units(table), np.arange(len(table.objects))
    is_unit[table.lookup(first, first)] = True  # an object may have many arrows to itself
    units = np.flatnonzero(is_unit[table.codes])
    backward = units[table.cols[units] < table.rows[units]]
    later, earlier = table.rows[backward], table.cols[backward]
    mutual = is_unit[table.lookup(earlier, later)]
    later, firsts = np.unique(later[mutual], return_index=True)
    for a, b in zip(later.tolist(), earlier[mutual][firsts].tolist(), strict=True):
        if _same_row(table, a, b) and _same_row(table.transposed, a, b):
            first[a] = first[b]
    if (kept := first == np.arange(len(first))).all():
        return table, first
    positions = np.flatnonzero(kept).tolist()
    kept_objects = [table.objects[i] for i in positions]
    return table.selected(kept_objects, kept_objects), (np.cumsum(kept) - 1)[first]


def _same_row(table: Matrix, a: int, b: int) -> bool:
    (ends, homs), (other_ends, other_homs) = table.row(a), table.row(b)
    return np.array_equal(ends, other_ends) and homs == other_homs


def _units(table: Matrix) -> Array:
    """Which of the table's values make the entry 1."""
    return np.asarray(table.values == (0 if table.base == COST else 1))
