"""A question about Z, answered by the method that suits the numbers. None if it has no answer."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ... import scalars
from ...errors import TooLarge, Undecided
from ...scalars import Scalar
from ...scalars.arrays import Array, has_symbols
from ...scalars.kinds import is_expression
from ...theory import COST
from ...theory.accelerators.tables import Table
from .floats import in_floats
from .questions import Answer, Question
from .rationals import in_fractions
from .substitution import Entries

MAX_POWER = 1_000  # the largest exact t
MAX_ROOT = 16  # the largest denominator of a float t at which homs are raised exactly

Entry = Callable[[Scalar, Scalar], Scalar]  # of Z, from a hom and t


def solve(question: Question, table: Table, t: Scalar, entry: Entry) -> Answer | None:
    if table.values.dtype == object and scalars.is_exact((table.values, t)):
        return _exactly(question, table, [entry(hom, t) for hom in table.values.tolist()])
    if scalars.is_symbolic(t) or has_symbols(table.values):
        return _with_symbols_and_floats(question, table, t, entry)
    return _approximately(question, table, t, entry)


def _exactly(question: Question, table: Table, entries: list[Scalar]) -> Answer | None:
    """`entries` holds the entry of Z for each value of the table."""
    if set(map(type, entries)) == {Fraction}:
        return in_fractions(question, table, entries)
    from .formulas import in_formulas

    return in_formulas(question, table, entries)


def _approximately(question: Question, table: Table, t: Scalar, entry: Entry) -> Answer | None:
    """In double precision, or else on balls. Only exact arithmetic can show Z to be singular."""
    if (answer := in_floats(question, table, _float_entries(table, t))) is not None:
        return answer
    from .balls import in_balls, refusal

    if (answer := in_balls(question, table, t, table.base == COST)) is not None:
        return answer
    power = _as_exact(t)
    if is_expression(power) or (power <= MAX_POWER and power.denominator <= MAX_ROOT):
        with suppress(TooLarge, Undecided, OverflowError):
            entries = [entry(_as_exact(x), power) for x in table.values.tolist()]
            return _each(_as_float, _exactly(question, table, entries))
    raise refusal(question, t)


def _with_symbols_and_floats(
    question: Question, table: Table, t: Scalar, entry: Entry
) -> Answer | None:
    """Each float is solved for as the fraction that it prints as."""
    import sympy

    def fraction(x: Scalar) -> Scalar:
        return x if scalars.is_exact(x) else scalars.scalar(sympy.nsimplify(x, rational=True))

    entries = [entry(fraction(x), fraction(t)) for x in table.values.tolist()]
    answer = _exactly(question, table, entries)
    return _each(lambda x: scalars.scalar(scalars.to_sympy(x).evalf()), answer)


def _each(convert: Callable[[Scalar], Scalar], answer: Answer | None) -> Answer | None:
    return None if answer is None else {i: convert(x) for i, x in answer.items()}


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
