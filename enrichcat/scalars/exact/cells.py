"""The real line, cut at the exact roots of some expressions in one symbol."""

from collections.abc import Iterable
from functools import cache, cmp_to_key, lru_cache
from itertools import pairwise

import sympy

from ...errors import Undecided
from ..kinds import Conditions, Expr, rationalized
from .constants import constant_sign, evident, floor, is_real_valued
from .polynomials import MAX_DEGREE, Forms, Poly, factored
from .rules import ANY, Signs, declared
from .values import ball_at, clear_sign, sign_at, symbols_of, value_at
from .zeros import real_zeros

MAX_ROOTS = 6  # square roots that are eliminated


def cells(expressions: Iterable[Expr], symbol: Expr) -> list[Expr] | None:
    """The line, cut so that each expression keeps one sign on each piece.

    The odd places hold the cuts, and the even places a rational from each interval. None unless
    the expressions are made of the symbol, rationals, arithmetic and square roots.

    >>> from sympy.abc import p
    >>> cells([p**2 - 2], p)
    [-2, -sqrt(2), 0, sqrt(2), 2]
    """
    return _cells(tuple(expressions), symbol)


@lru_cache(maxsize=64)
def _cells(expressions: tuple[Expr, ...], symbol: Expr) -> list[Expr] | None:
    # With each root as a free variable, no sign is assumed and no factor cancels.
    roots: dict[Expr, Expr] = {}
    radicands: dict[Expr, Expr] = {}

    def unroot(x: Expr) -> Expr:
        if x.is_Pow and x.exp.is_Rational and x.exp.q == 2 and x.free_symbols:
            if x.base not in roots:
                inner, roots[x.base] = unroot(x.base), sympy.Dummy()
                radicands[roots[x.base]] = inner
            return roots[x.base] ** x.exp.p
        return x.func(*map(unroot, x.args)) if x.is_Add or x.is_Mul or x.is_Pow else x

    parts = [symbol, *(unroot(rationalized(x)) for x in expressions), *radicands.values()]
    parts += [p.base for x in parts for p in x.atoms(sympy.Pow) if p.exp.is_negative]
    try:
        forms = Forms(parts, evident)
        constants = [i for i in sorted(forms.squares) if forms.generators[i] is not sympy.I]
        known = {symbol, *radicands, *(forms.generators[i] for i in constants)}
        if len(radicands) + len(constants) > MAX_ROOTS or not set(forms.generators) <= known:
            return None
        cutting = parts[1:] if declared(symbol) == ANY else parts  # a declared sign cuts at 0
        polys = [poly for x in cutting for poly in forms.quotient(x)]
        for root in reversed(radicands):
            if root in forms.generators:
                i, (a, b) = forms.generators.index(root), forms.quotient(radicands[root])
                polys = _eliminate(forms, polys, i, b * forms.variables[i] ** 2 - a)
        for i in constants:
            polys = _eliminate(forms, polys, i, forms.variables[i] ** 2 - forms.squares[i])
        cuts = {root for poly in polys for root in real_zeros(poly)}
        ordered = sorted(cuts, key=cmp_to_key(_compare))
    except Undecided:
        return None
    line = []
    for low, high in pairwise([None, *ordered, None]):
        line += [_between(low, high), high]
    return line[:-1]


def _compare(a: Expr, b: Expr) -> int:
    return constant_sign(a - b)


def _eliminate(forms: Forms, polys: list[Poly], i: int, relation: Poly) -> list[Poly]:
    """Polynomials without generator i, between whose zeros the given ones keep their signs."""
    found = [poly for poly in polys if poly.degrees()[i] <= 0]
    for poly in (poly for poly in polys if poly.degrees()[i] > 0):
        for factor, _ in factored(poly)[1]:
            if factor.total_degree() > MAX_DEGREE:
                raise Undecided(f"a polynomial has a degree above {MAX_DEGREE}")
            norm = factor.resultant(relation, i) if factor.degrees()[i] > 0 else factor
            found.append(forms.reduce(norm))
            if found[-1] == 0:
                raise Undecided("a root hides a square")
    return found


def _between(low: Expr, high: Expr) -> Expr:
    """A simple rational in an open interval, where None is an infinite end."""
    if (low is None or constant_sign(low) < 0) and (high is None or constant_sign(high) > 0):
        return sympy.S.Zero
    if low is None or constant_sign(low) < 0:
        return -_between(-high, None if low is None else -low)
    scale = 1
    while True:
        guess = sympy.Rational(floor(low * scale) + 1, scale)
        if high is None or constant_sign(high - guess) > 0:
            return guess
        scale *= 2 if scale < 64 else scale


class Line:
    """The `values` of `cells`, with the signs that those expressions take there."""

    def __init__(self, symbol: Expr, values: list[Expr]) -> None:
        self.symbol, self.values, self.sign = symbol, values, cache(self._sign)

    def _sign(self, x: Expr, i: int) -> int | None:
        """None where x is undefined or not real. A change of sign saves an exact test for 0."""
        point = {self.symbol: self.values[i]}
        if i % 2 and (z := ball_at(x, point, 1024)).is_finite():
            if (sign := clear_sign(z)) is not None:
                return sign
            sides = {self.sign(x, j) if self.has_real_roots(x, j) else None for j in (i - 1, i + 1)}
            if 0 in sides or sides == {-1, 1}:
                return 0
        return sign_at(x, point)

    def has_real_roots(self, x: Expr, i: int) -> bool:
        """The root of a negative number may cancel at one value of a cell and not at the others."""
        return all(self.sign(p.base, i) != -1 for p in x.atoms(sympy.Pow) if not p.exp.is_Integer)

    def within(self, conditions: Conditions) -> list[int]:
        """The places of the cells of a domain. Being an integer is not asked of them."""
        return [
            i
            for i, value in enumerate(self.values)
            if constant_sign(value) in declared(self.symbol)
            and all(self.sign(condition, i) == 1 for condition in conditions)
        ]


def line_for(expressions: list[Expr]) -> Line | None:
    """None unless they have one symbol, and the line can be cut."""
    symbol, *others = symbols_of(expressions)
    values = None if others or not is_real_valued(symbol) else cells(expressions, symbol)
    return Line(symbol, values) if values else None


def signs_on_line(x: Expr, conditions: Conditions) -> Signs | None:
    """Exactly the signs that x takes, if there is one symbol and the line can be cut."""
    if (line := line_for([x, *conditions])) is None:
        return None
    signs = set()
    for i in line.within(conditions):
        if not line.has_real_roots(x, i):
            return ANY
        if (sign := line.sign(x, i)) is not None:
            signs.add(sign)
        elif value_at(x, {line.symbol: line.values[i]}) is not None:
            return ANY
    return frozenset(signs)
