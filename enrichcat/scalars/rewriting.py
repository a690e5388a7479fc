"""A number written anew: in lowest terms, as a float, or with values for its symbols."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InvalidInput
from .kinds import (
    Conditions,
    Expr,
    Point,
    Scalar,
    is_exact,
    is_expression,
    is_symbolic,
    scalar,
    to_sympy,
)


def tidy(x: Scalar) -> Scalar:
    """x in lowest terms, where that is shorter.

    >>> from sympy.abc import p
    >>> tidy(p * (1 - p) + p**2)
    p
    """
    x = scalar(x)
    if not is_expression(x) or x.is_Atom or not is_exact(x):
        return x
    from .exact.constants import lowest_terms

    return scalar(lowest_terms(x))


def rounded(x: Scalar) -> Scalar:
    """An exact constant of sympy's as a float or a complex number. Anything else stays as it is.

    `float` gives up where a hundred digits cancel, and returns what it has.
    """
    if not is_expression(x) or x.is_Number or is_symbolic(x) or not is_exact(x):
        return x
    from .exact.constants import to_float

    return to_float(x)


def levelled(*values: Scalar) -> Sequence[Scalar]:
    """Constants rounded, if one is a float. sympy would round each of their terms instead."""
    is_float = (isinstance(x, float | complex) and not is_exact(x) for x in values)
    if any(map(is_expression, values)) and any(is_float) and not any(map(is_symbolic, values)):
        return list(map(rounded, values))
    return values


def assignment(x: Expr, values: Mapping[Any, Any]) -> Point:
    """The values that bear on x, from symbols to sympy expressions."""
    given = {s: values.get(s, values.get(str(s))) for s in x.free_symbols}
    return {s: to_sympy(value) for s, value in given.items() if value is not None}


def admitted(x: Expr, values: Mapping[Any, Any], conditions: Conditions) -> Point:
    """That assignment, once each value is shown to meet its symbol's assumptions."""
    from .exact.points import admits

    chosen = assignment(x, values)
    for symbol, value in chosen.items():
        if not admits(symbol, value, conditions):
            raise InvalidInput(f"{symbol} = {value} is outside the domain of {symbol}")
    return chosen
