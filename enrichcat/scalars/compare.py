"""Order and equality of scalars, and their maxima and minima.

With symbols, a claim is true if it holds on the whole ambient domain and false if it holds
nowhere on it. Otherwise `Undecided` is raised, unless a proof by cases is under way: its path
answers.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from ..errors import InvalidInput, Undecided, surely
from .arithmetic import levelled, rounded
from .kinds import (
    NAN,
    WILD,
    Expr,
    Point,
    Scalar,
    is_a,
    is_exact,
    is_expression,
    is_number,
    is_symbolic,
    rationalized,
    scalar,
    to_sympy,
    traits,
)
from .precision import DOUBLE, Precision
from .scope import along, ambient, current_path, note, trusted

TOLERANCE = DOUBLE.tolerance  # allowed to doubles, relative to the size of the operands

_RATIONAL = (Fraction, int)
_INFINITE = (math.inf, -math.inf)


def is_real(x: Scalar) -> bool:
    """Whether x is a real number or ±∞. Symbols are real unless declared otherwise."""
    if type(x) in _RATIONAL:
        return True
    if not is_number(x) or isinstance(x := scalar(x), complex):
        return False
    if not is_expression(x) or not traits(x) & WILD:
        return True
    from .exact.constants import is_real_valued

    return is_real_valued(x)


def leq(a: Scalar, b: Scalar) -> bool:
    """a ≤ b, for real numbers: exactly if both are exact, and else within a relative tolerance.

    With symbols it raises `Undecided`, unless the answer is the same on the whole ambient domain.

    >>> leq(0.1 * 0.1, 0.01), leq(1e-20, 0)
    (True, False)
    >>> from sympy import Min
    >>> from sympy.abc import p, q
    >>> leq(Min(p, q, 1), Min(p, 2))
    True
    """
    if type(a) in _RATIONAL and type(b) in _RATIONAL:
        return bool(a <= b)
    note(a, b)
    if type(a) is type(b) is float:
        return a <= b or _close(a, b, trusted())
    if _is_nan(a) or _is_nan(b):
        return False
    precision, a, b = trusted(a, b), _real(a), _real(b)
    if is_expression(a) or is_expression(b):
        return _expressions_leq(a, b, precision)
    return a <= b or ((isinstance(a, float) or isinstance(b, float)) and _close(a, b, precision))


def _expressions_leq(a: Scalar, b: Scalar, precision: Precision) -> bool:
    if a in _INFINITE or b in _INFINITE:
        return bool(a == -math.inf or b == math.inf)
    a, b = to_sympy(a), to_sympy(b)
    if is_exact((a, b)):
        return a == b or _holds(b - a, {0, 1}, (a, "≤", b))
    from .exact.signs import absolute

    a, b = rationalized(a), rationalized(b)
    slack = absolute(b, ambient().conditions) / round(1 / precision.tolerance)
    return _holds(b + slack - a, {0, 1}, (a, "≤", b))


def equal(a: Scalar, b: Scalar) -> bool:
    """a = b, however they are written.

    >>> from sympy import log
    >>> equal(log(2) + log(3), log(6))
    True
    """
    if type(a) in _RATIONAL and type(b) in _RATIONAL:
        return bool(a == b)
    note(a, b)
    if _is_nan(a) or _is_nan(b):
        return False
    precision, a, b = trusted(a, b), scalar(a), scalar(b)
    if a in _INFINITE or b in _INFINITE:
        return bool(a == b)
    if not is_exact((a, b)):
        if is_symbolic(a) or is_symbolic(b):
            return all(_expressions_leq(_real(x), _real(y), precision) for x, y in [(a, b), (b, a)])
        return _close(a, b, precision)
    _require_defined(a, b)
    return a == b or _holds(to_sympy(a) - to_sympy(b), {0}, (a, "=", b))


def identical(a: Scalar, b: Scalar) -> bool:
    """a = b with no tolerance, and for all values of the symbols."""
    if a == b or not (is_expression(a) or is_expression(b)):
        return bool(a == b)
    a, b = (to_sympy(Fraction(x) if isinstance(x, float) else x) for x in (a, b))
    with along(None):  # a case of a proof does not cover all values
        answer = _settle(a - b, {0})
    if answer is None:
        raise Undecided(f"could neither prove nor refute {a} = {b}")
    return answer is True


def is_zero(x: Scalar) -> bool:
    """x = 0. No float but 0.0 is zero."""
    return equal(x, 0)


def sign(x: Scalar) -> int:
    """−1, 0 or 1.

    >>> from sympy import sqrt
    >>> sign(sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2))
    0
    """
    if type(x) not in _RATIONAL:
        note(x)
        x = _real(x)
    if not is_expression(x):
        return int(x > 0) - int(x < 0)
    from .exact.signs import possible

    signs = possible(x, ambient().conditions)
    if len(signs) > 1 and current_path():
        return int(not leq(x, 0)) - int(not leq(0, x))
    if len(signs) > 1:
        raise Undecided(f"the sign of {x} varies with its symbols, or could not be found")
    return min(signs)


def truth(claim: Any) -> bool:
    """`bool`, but a relation of sympy's is decided as the comparisons here are."""
    if is_a(claim, "sympy.logic.boolalg", "Boolean"):
        claim = _plain(claim)
    if claim is None or is_expression(claim):
        raise InvalidInput(f"a claim must be true or false, not {claim}")
    if not getattr(claim, "is_Boolean", False) and not getattr(claim, "is_Relational", False):
        return bool(claim)
    import sympy

    if isinstance(claim, sympy.And | sympy.Or):
        return (all if isinstance(claim, sympy.And) else any)(map(truth, claim.args))
    rules: dict[type, Callable[[Scalar, Scalar], bool]] = {
        sympy.Le: leq,
        sympy.Ge: lambda a, b: leq(b, a),
        sympy.Lt: lambda a, b: not leq(b, a),
        sympy.Gt: lambda a, b: not leq(a, b),
        sympy.Eq: equal,
        sympy.Ne: lambda a, b: not equal(a, b),
    }
    return rules[type(claim)](*claim.args) if type(claim) in rules else bool(claim)


def _plain(formula: Any) -> Any:
    """In `And`, `Or` and relations alone. Python takes any other formula of sympy's for true."""
    import sympy

    plain = sympy.to_nnf(formula, simplify=False)
    if isinstance(plain, sympy.And | sympy.Or):
        return type(plain)(*map(_plain, plain.args), evaluate=False)
    if plain.is_Relational or plain in (sympy.true, sympy.false):
        return plain
    raise InvalidInput(f"a claim is made of comparisons, not of {plain}")


def _is_nan(x: object) -> bool:
    return bool(traits(x) & NAN) if is_expression(x) else x != x


def _require_defined(*values: Scalar) -> None:
    """A constant at a pole is not even equal to itself."""
    for x in values:
        if is_expression(x) and traits(x) == WILD:
            from .exact.constants import finite_ball

            finite_ball(x)


def _real(x: Scalar) -> Scalar:
    if not is_real(x := scalar(x)):
        raise InvalidInput(f"{x} is not real, so it has no order")
    return x


def _close(a: Scalar, b: Scalar, precision: Precision) -> bool:
    a, b = rounded(a), rounded(b)
    try:
        near = cmath.isclose(a, b, rel_tol=precision.tolerance, abs_tol=precision.floor)
        return near and (a == 0) == (b == 0)
    except OverflowError:  # a fraction beyond every float
        return False


def _settle(x: Expr, wanted: set[int]) -> bool | Point | None:
    """Whether the sign of x is among those wanted; or a point where it is not; or None."""
    from .exact.constants import vanishes
    from .exact.rules import ANY
    from .exact.signs import possible
    from .exact.solving import witness

    if wanted == {0} and not is_symbolic(x):
        return vanishes(x)
    conditions = ambient().conditions
    signs = possible(x, conditions)
    if signs <= wanted or not signs & wanted:
        return signs <= wanted
    return None if current_path() else witness([x], conditions, ANY - wanted)


def _holds(x: Expr, wanted: set[int], claim: tuple[Scalar, str, Scalar]) -> bool:
    if isinstance(answer := _settle(x, wanted), bool):
        return answer
    if branch := current_path():
        from .exact.rules import has_sign
        from .exact.signs import real_equations

        parts = real_equations(x, ambient().conditions) if wanted == {0} else [x]
        return all(branch(has_sign(part, wanted)) for part in parts)
    said = " ".join(map(str, claim))
    if answer is None:
        raise Undecided(f"could neither prove nor refute {said}")
    values = {symbol: scalar(value) for symbol, value in answer.items()}
    raise Undecided(f"{said} depends on the symbols: it fails at {spelled(values)}", values=values)


def spelled(values: Mapping[Expr, Scalar]) -> str:
    return ", ".join(f"{symbol} = {value}" for symbol, value in values.items())


# Maxima and minima. Where symbols leave one open, it is sympy's Max or Min.


def is_float(x: Scalar) -> bool:
    return not (is_exact(x) or is_symbolic(x))


def branches(x: Scalar, kind: str) -> tuple[Expr, ...]:
    """The arguments of x, if it has symbols and is sympy's "Max" or "Min"."""
    if not is_symbolic(x):
        return ()
    import sympy

    return x.args if type(x) is getattr(sympy, kind) else ()


def _extreme(a: Scalar, b: Scalar, greater: bool) -> Scalar:
    a, b = levelled(scalar(a), scalar(b))
    if (is_float(a) or is_float(b)) and not (is_symbolic(a) or is_symbolic(b)):
        note(a, b)
        return (max if greater else min)(a, b)  # no tolerance here
    for low, high in ((a, b), (b, a)):
        if surely(leq, low, high):
            return high if greater else low
    import sympy

    from .exact.rules import functions

    kind = sympy.Max if greater else sympy.Min
    parts = [to_sympy(part) for x in (a, b) for part in branches(x, kind.__name__) or [x]]
    roots = (power for x in parts for power in x.atoms(sympy.Pow) if not power.exp.is_Integer)
    is_plain = not any(map(functions, parts)) and all(root.free_symbols for root in roots)
    return kind(*parts, evaluate=is_plain)  # or sympy would judge them


def _extreme_of(values: list[Scalar], greater: bool) -> Scalar:
    if all(isinstance(x, float) for x in values):
        note(*(values := list(map(scalar, values))))
        return (max if greater else min)(values)
    return scalar(reduce(partial(_extreme, greater=greater), values))


def greatest(values: Iterable[Scalar], default: Scalar = None) -> Scalar:
    return _extreme_of(values, True) if (values := list(values)) else default


def least(values: Iterable[Scalar], default: Scalar = None) -> Scalar:
    return _extreme_of(values, False) if (values := list(values)) else default
