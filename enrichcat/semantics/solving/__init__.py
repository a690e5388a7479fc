"""Solving ZX = B by the method that suits its numbers: fractions, formulas, floats or balls."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from ... import scalars
from ...errors import TooLarge, Undecided
from ...scalars import Scalar
from ...scalars.arrays import has_symbols
from ...scalars.kinds import is_expression
from .floats import in_balls, in_floats, refusal
from .systems import Answer, System, in_fractions, similarity

MAX_POWER = 1_000  # the largest exact t
MAX_ROOT = 16  # the largest denominator of a float t at which homs are raised exactly


def solve(system: System) -> Answer | None:
    """The answer, or None if there is none. Only exact arithmetic can show Z to be singular."""
    homs, t = system.table.values, system.t
    if homs.dtype == object and scalars.is_exact((homs, t)):
        return _exactly(system)
    if scalars.is_symbolic(t) or has_symbols(homs):
        return _exactly(system, _as_printed, lambda x: scalars.scalar(scalars.to_sympy(x).evalf()))
    for solver in (in_floats, in_balls):
        if (answer := solver(system)) is not None:
            return answer
    power = _as_stored(t)
    if is_expression(power) or (power <= MAX_POWER and power.denominator <= MAX_ROOT):
        with suppress(TooLarge, Undecided, OverflowError):
            return _exactly(system, _as_stored, _as_float)
    raise refusal(system.question, t)


def _exactly(
    system: System,
    read: Callable[[Scalar], Scalar] = lambda x: x,
    write: Callable[[Scalar], Scalar] = lambda x: x,
) -> Answer | None:
    """`read` makes t and each hom exact, and `write` turns each entry of the answer back."""
    t = read(system.t)
    entries = [similarity(read(hom), t, system.costs) for hom in system.table.values.tolist()]
    if set(map(type, entries)) == {Fraction}:
        answer = in_fractions(system, entries)
    else:
        from .formulas import in_formulas

        answer = in_formulas(system, entries)
    return answer and {i: write(x) for i, x in answer.items()}


def _as_printed(x: Scalar) -> Scalar:
    """Beside symbols, the float 0.1 is solved for as 1/10."""
    import sympy

    return x if scalars.is_exact(x) else scalars.scalar(sympy.nsimplify(x, rational=True))


def _as_stored(x: Scalar) -> Scalar:
    return scalars.scalar(x if scalars.is_exact(x) else Fraction(x))


def _as_float(x: Scalar) -> float:
    from ...scalars.exact.constants import floor

    return floor(scalars.to_sympy(x) * 2**64) / 2**64
