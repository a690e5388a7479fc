"""Magnitude (Leinster): the size of an enriched category.

With Z[a, b] = C(a, b)^t, a weighting has Zw = 1 and a coweighting has Zᵀv = 1. If both exist,
all of them have one sum, which is the magnitude.
"""

import math
import reprlib
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from .. import scalars
from ..errors import InvalidInput, NoMagnitude, TooLarge
from ..scalars import Scalar
from ..scalars.arrays import Array
from ..theory import COST, TRUTH, UNIT_INTERVAL, EnrichedCategory, title, vouched
from ..theory.accelerators.tables import Table, object_array
from ..theory.categories import require_category
from .solving import weightings
from .solving.forests import add, branches_of, forest_magnitude

MAX_OBJECTS = 2_000_000  # of a sparse category that is no forest
MAX_POWER = 1_000  # the largest exact t
BLOCK = 2**15  # entries of Z made at once, so that they stay in the processor's cache


def magnitude(category: EnrichedCategory, t: Scalar = 1) -> Scalar:
    """The magnitude at the scale t > 0: exact, symbolic or a float, as the homs and t are.

    A cost d counts as the hom exp(−d), and a truth value as 0 or 1. A symbolic answer is the
    generic one: at isolated values of the symbols the magnitude may differ, or not exist.

    >>> from enrichcat import FiniteCategory
    >>> magnitude(FiniteCategory("ab", [[1, Fraction(1, 2)], [Fraction(1, 2), 1]]))
    Fraction(4, 3)
    """
    return magnitude_function(category)(t)


def magnitude_function(category: EnrichedCategory) -> Callable[[Scalar], Scalar]:
    """t ↦ the magnitude. The homs are computed only once."""
    require_category(category, "what has a magnitude")
    if category.base not in (UNIT_INTERVAL, COST, TRUTH):
        raise InvalidInput(
            f"magnitude needs the base UNIT_INTERVAL, COST or TRUTH, not {title(category.base)}: "
            "move to one with change_base"
        )
    table = cache(partial(_skeleton, category))

    def at(t: Scalar) -> Scalar:
        with scalars.scope(category.domain):
            t = _scale(t)
            if (branches := branches_of(category)) is not None:
                return forest_magnitude(branches, t)
            if (value := _solve(table(), t)) is None:
                raise NoMagnitude(
                    f"{title(category)} has no magnitude at t = {t}: its matrix of homs is "
                    "singular, and lacks a weighting or a coweighting"
                )
            return value

    return at


def _scale(t: Scalar) -> Scalar:
    if scalars.is_real(t):
        if scalars.is_symbolic(t := scalars.scalar(t)):
            if not t.is_nonpositive:
                return t
        elif scalars.sign(t) > 0 and t != math.inf:
            if scalars.is_exact(t) and t > MAX_POWER:
                raise TooLarge(f"an exact t may be at most {MAX_POWER:,}: pass a float")
            return t
    raise InvalidInput(f"t must be a positive number or a symbol, not {reprlib.repr(t)}")


def _skeleton(category: EnrichedCategory) -> Table:
    """The homs, without the objects that repeat an earlier one's row and column."""
    if (size := len(category.listed_objects())) > MAX_OBJECTS:
        raise TooLarge(f"the magnitude of {size:,} objects passes the limit of {MAX_OBJECTS:,}")
    table: Table = vouched(category, "tabulate")(None, math.inf)
    _require_values(table)
    values = table.values
    unit = values == (category.base.unit if values.dtype == object else float(category.base.unit))
    if values.dtype != object and np.count_nonzero(unit) <= size:
        return table
    backward = np.flatnonzero(unit[table.codes] & (table.cols < table.rows))
    later, earlier = table.rows[backward], table.cols[backward]
    mutual = unit[table.lookup(earlier, later)]
    later, firsts = np.unique(later[mutual], return_index=True)
    kept = np.ones(size, bool)
    for a, b in zip(later.tolist(), earlier[mutual][firsts].tolist(), strict=True):
        kept[a] = not (_same_row(table, a, b) and _same_row(table.transposed, a, b))
    positions = np.flatnonzero(kept).tolist()
    return table if kept.all() else table.restricted(positions, positions)


def _same_row(table: Table, a: int, b: int) -> bool:
    one, other = (slice(table.starts[x], table.starts[x + 1]) for x in (a, b))
    return np.array_equal(table.cols[one], table.cols[other]) and np.array_equal(
        table.values[table.codes[one]], table.values[table.codes[other]]
    )


def _require_values(table: Table) -> None:
    values, V = table.values, table.base
    for value in values.tolist() if values.dtype == object else (values.min(), values.max()):
        if not (scalars.is_symbolic(value) or V.contains(value)):
            raise InvalidInput(f"the hom {value} is not a value of {title(V)}")


def _solve(table: Table, t: Scalar) -> Scalar | None:
    values, costs = table.values, table.base == COST
    exact = values.dtype == object and scalars.is_exact((values, t))
    if exact or any(map(scalars.is_symbolic, [t, *(values if values.dtype == object else ())])):
        power = _rationalized(t)
        entries = [_entry(_rationalized(value), power, costs) for value in values.tolist()]
        value = _solve_exactly(table, entries)
        return value if exact or value is None else scalars.scalar(scalars.to_sympy(value).evalf())
    t = float(t)
    if values.dtype == object:
        values, t, costs = np.array([_float_entry(x, t, costs) for x in values.tolist()]), 1, False

    def entries_at(codes: Array) -> Array:
        homs: Array = values.take(codes)
        return np.exp(homs * -t) if costs else homs if t == 1 else homs**t

    if weightings.is_triangular(table, entries_at):
        return math.fsum(weightings.substituted(table, entries_at).tolist())
    size = len(table.objects)
    codes, Z = table.codes if table.is_full() else table.dense().ravel(), np.empty(size**2)
    for start in range(0, len(Z), BLOCK):
        Z[start : start + BLOCK] = entries_at(codes[start : start + BLOCK])
    return weightings.in_floats(Z.reshape(size, size))


def _rationalized(x: Any) -> Scalar:
    """A float as the fraction that it prints as, so that it can be solved along with symbols."""
    if scalars.is_exact(x):
        return x
    import sympy

    return scalars.scalar(sympy.nsimplify(x, rational=True))


def _entry(hom: Any, t: Scalar, costs: bool) -> Scalar:
    z = scalars.exp(-hom) if costs else scalars.scalar(hom)
    return z if z in (0, 1) else scalars.power(z, t)


def _float_entry(hom: Any, t: float, costs: bool) -> float:
    """The power is taken last, since the hom itself may be beyond every float."""
    if costs:
        return math.exp(-t * float(min(hom, sys.float_info.max)))
    return float(scalars.power(hom, t))


def _solve_exactly(table: Table, entries: list[Scalar]) -> Scalar | None:
    if set(map(type, entries)) != {Fraction}:
        from .solving.formulas import in_formulas

        return in_formulas(table, entries)
    values = object_array(x.numerator if x.denominator == 1 else x for x in entries)
    if weightings.is_triangular(table, values.take):
        return Fraction(add(weightings.substituted(table, values.take).tolist()))
    return weightings.in_fractions(table, entries)
