"""Questions about signs for the solver, which is imported when the first is put."""

import math
from collections.abc import Sequence, Set
from functools import lru_cache

import sympy

from ...errors import Undecided
from ..kinds import Expr, Point
from .polynomials import size

# The solver does not count its work on large polynomials, so it is not given any.
MAX_DEGREE = 12
MAX_BULK = 20_000  # a question's nodes, times the monomials of its degree in its symbols and roots

_RELATIONS = {
    (-1,): sympy.Lt,
    (0,): sympy.Eq,
    (1,): sympy.Gt,
    (-1, 0): sympy.Le,
    (-1, 1): sympy.Ne,
    (0, 1): sympy.Ge,
}
_OPERATIONS = (sympy.Add, sympy.Mul, sympy.Abs, sympy.Min, sympy.Max)


def has_sign(x: Expr, signs: Set[int]) -> Expr:
    """The condition that x has one of one or two signs. sympy is not asked for its opinion."""
    return _RELATIONS[tuple(sorted(signs))](x, 0, evaluate=bool(x.is_Rational))


def is_algebraic(x: Expr) -> bool:
    """Whether x is made of symbols and rationals by arithmetic, roots, Abs, Min and Max."""
    if x.is_Pow:
        return bool(x.exp.is_Rational) and is_algebraic(x.base)
    if isinstance(x, _OPERATIONS):
        return all(map(is_algebraic, x.args))
    return bool(x.is_Symbol or x.is_Rational or isinstance(x, sympy.CRootOf))


@lru_cache(maxsize=4096)
def _degree(x: Expr) -> int:
    """With each root as a variable."""
    if x.is_Pow and x.exp.is_Rational:
        inner = _degree(x.base)
        return int(abs(x.exp.p) * inner if x.exp.q == 1 else max(abs(x.exp.p), x.exp.q, inner))
    parts = list(map(_degree, x.args))
    return sum(parts) if x.is_Mul else max(parts, default=int(x.is_Symbol))


def small(conditions: Sequence[Expr]) -> tuple[Expr, ...]:
    """The conditions, or else `Undecided` if they are too large to be sure of an end."""
    roots = {p.base for c in conditions for p in c.atoms(sympy.Pow) if not p.exp.is_Integer}
    variables = len(roots.union(*(c.free_symbols for c in conditions)))
    degree, nodes = max(map(_degree, conditions), default=0), sum(map(size, conditions))
    if degree > MAX_DEGREE or nodes * math.comb(variables + degree, degree) > MAX_BULK:
        raise Undecided("the question is too large for the solver")
    return tuple(conditions)


def is_impossible(conditions: Sequence[Expr]) -> bool:
    """Whether no point meets them all. Raises `Undecided` past a limit."""
    question = small(conditions)
    from . import solver

    return solver.is_impossible(question)


def solution(conditions: Sequence[Expr]) -> Point | None:
    """A point that meets them all, if there is one. Raises `Undecided` past a limit."""
    question = small(conditions)
    from .solver import find

    return find(question)
