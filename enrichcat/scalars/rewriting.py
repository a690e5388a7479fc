"""A number written anew: in lowest terms, or with values for its symbols."""

from collections.abc import Mapping
from typing import Any

from ..errors import InvalidInput
from .kinds import Conditions, Expr, Point, Scalar, is_exact, is_expression, scalar, to_sympy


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
