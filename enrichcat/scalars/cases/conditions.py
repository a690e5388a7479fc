"""Conditions on symbols: their plain form, their opposites, and their truth at a point."""

from functools import lru_cache

import sympy

from ..exact.building import replaced
from ..exact.constants import constant_sign
from ..exact.polynomials import Forms
from ..exact.rules import ANY
from ..exact.solver import Condition
from ..kinds import Point, Stopped

_SIGNS = {
    sympy.Eq: {0},
    sympy.Ne: {-1, 1},
    sympy.Le: {-1, 0},
    sympy.Lt: {-1},
    sympy.Ge: {0, 1},
    sympy.Gt: {1},
}


@lru_cache(maxsize=1 << 12)
def without_quotients(condition: Condition) -> Condition:
    """The same wherever it is defined: n/d has the sign of n·d, which is given in factors."""
    if isinstance(condition, sympy.Not | sympy.And | sympy.Or):
        return type(condition)(*map(without_quotients, condition.args), evaluate=False)
    if not any(power.exp.is_negative for power in condition.atoms(sympy.Pow)):
        return condition
    forms = Forms([gap := condition.lhs - condition.rhs], lambda _: ANY)
    numerator, denominator = forms.quotient(gap)
    is_equation = type(condition) in (sympy.Eq, sympy.Ne)
    factors = []
    for poly in (numerator,) if is_equation else (numerator, denominator):
        scale, irreducibles = poly.factor()
        factors += [sympy.Integer((scale > 0) - (scale < 0))]
        factors += [forms.expression(part) ** int(2 - power % 2) for part, power in irreducibles]
    return type(condition)(sympy.Mul(*factors), 0, evaluate=False)


def as_answered(condition: Condition, answer: int) -> Condition:
    """The condition, or else its opposite."""
    if answer:
        return condition
    return condition.negated if condition.is_Relational else sympy.Not(condition, evaluate=False)


def holds_at(condition: Condition, point: Point) -> bool:
    """By exact arithmetic, without the solver."""
    if isinstance(condition, sympy.Not):
        return not holds_at(condition.args[0], point)
    if isinstance(condition, sympy.And | sympy.Or):
        every = isinstance(condition, sympy.And)
        return (all if every else any)(holds_at(part, point) for part in condition.args)
    if not condition.is_Relational:
        return bool(condition)
    gap = replaced(condition.lhs - condition.rhs, point)
    if gap.free_symbols or gap.has(sympy.nan, sympy.zoo):
        raise Stopped(f"{condition} has no value at the point that was found")
    return constant_sign(gap) in _SIGNS[type(condition)]
