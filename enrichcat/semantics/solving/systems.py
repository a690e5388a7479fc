"""The sum of a weighting, by the method that suits the numbers. None if there is no magnitude."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ... import scalars
from ...errors import TooLarge, Undecided
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.kinds import is_expression
from ...theory import COST
from ...theory.accelerators.tables import Table
from .floats import in_floats
from .weightings import Entries, in_fractions

MAX_POWER = 1_000  # the largest exact t
MAX_ROOT = 16  # the largest denominator of a float t at which homs are raised exactly

Entry = Callable[[Scalar, Scalar], Scalar]  # of Z, from a hom and t


def exactly(table: Table, entries: list[Scalar]) -> Scalar | None:
    """`entries` holds the entry of Z for each value of the table."""
    if set(map(type, entries)) == {Fraction}:
        return in_fractions(table, entries)
    from .formulas import in_formulas

    return in_formulas(table, entries)


def approximately(table: Table, t: Scalar, entry: Entry) -> float | None:
    """In double precision, or else on balls. Only exact arithmetic can show Z to be singular."""
    if (value := in_floats(table, _float_entries(table, t))) is not None:
        return value
    from .balls import in_balls, refusal

    if (value := in_balls(table, t, table.base == COST)) is not None:
        return value
    power = _as_exact(t)
    if is_expression(power) or (power <= MAX_POWER and power.denominator <= MAX_ROOT):
        with suppress(TooLarge, Undecided, OverflowError):
            exact = exactly(table, [entry(_as_exact(x), power) for x in table.values.tolist()])
            return None if exact is None else _as_float(exact)
    raise refusal(t)


def with_symbols_and_floats(table: Table, t: Scalar, entry: Entry) -> Scalar | None:
    """Each float is solved for as the fraction that it prints as."""
    import sympy

    def fraction(x: Scalar) -> Scalar:
        return x if scalars.is_exact(x) else scalars.scalar(sympy.nsimplify(x, rational=True))

    value = exactly(table, [entry(fraction(x), fraction(t)) for x in table.values.tolist()])
    return None if value is None else scalars.scalar(scalars.to_sympy(value).evalf())


def _float_entries(table: Table, t: Scalar) -> Entries:
    costs = table.base == COST
    if table.values.dtype == object:
        from .balls import rounded_entries

        return rounded_entries(table.values.tolist(), t, costs).take
    scale = float(t)

    def entries(codes: Array) -> Array:
        homs: Array = table.values.take(codes)
        return np.exp(homs * -scale) if costs else homs if scale == 1 else homs**scale

    return entries


def _as_exact(x: Scalar) -> Scalar:
    return scalars.scalar(x if scalars.is_exact(x) else Fraction(x))


def _as_float(x: Scalar) -> float:
    from ...scalars.exact.constants import floor

    return floor(scalars.to_sympy(x) * 2**64) / 2**64
