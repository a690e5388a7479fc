"""The real line, cut at the exact roots of some expressions in one symbol."""

from collections.abc import Iterable, Iterator
from functools import cmp_to_key, lru_cache
from itertools import pairwise
from typing import Any

import flint
import sympy

from ...errors import Undecided
from ..kinds import Conditions, Expr, Point, rationalized, replaced
from .constants import constant_sign, evident, floor, is_real_constant, is_real_valued, vanishes
from .polynomials import Forms, Poly
from .rules import ANY, Signs, declared, divisors

MAX_DEGREE = 200  # of a polynomial whose roots are isolated
MAX_ROOTS = 6  # square roots that are eliminated
MAX_HEIGHT = 1200  # bits of such a polynomial's coefficients


def cells(expressions: Iterable[Expr], symbol: Expr) -> list[Expr] | None:
    """The line, cut so that each expression keeps one sign on each piece.

    The odd places hold the cuts, and the even places a rational from each interval. None unless
    the expressions are made of the symbol, rationals, arithmetic and square roots.

    >>> from sympy.abc import p
    >>> cells([p**2 - 2], p)
    [-2, -sqrt(2), 0, sqrt(2), 2]
    """
    # With each root as a free variable, no sign is assumed and no factor cancels.
    roots: dict[Expr, Expr] = {}
    radicands: dict[Expr, Expr] = {}

    def unroot(x: Expr) -> Expr:
        if x.is_Pow and x.exp.is_Rational and x.exp.q == 2:
            if x.base not in roots:
                inner, roots[x.base] = unroot(x.base), sympy.Dummy()
                radicands[roots[x.base]] = inner
            return roots[x.base] ** x.exp.p
        return x.func(*map(unroot, x.args)) if x.is_Add or x.is_Mul or x.is_Pow else x

    parts = [symbol, *(unroot(rationalized(x)) for x in expressions), *radicands.values()]
    parts += [p.base for x in parts for p in x.atoms(sympy.Pow) if p.exp.is_negative]
    try:
        forms = Forms(parts, evident)
        if len(radicands) > MAX_ROOTS or not set(forms.generators) <= {symbol, *radicands}:
            return None
        cutting = parts[1:] if declared(symbol) == ANY else parts  # a declared sign cuts at 0
        polys = [poly for x in cutting for poly in forms.quotient(x)]
        for root in reversed(radicands):
            if root in forms.generators:
                i, (a, b) = forms.generators.index(root), forms.quotient(radicands[root])
                polys = _eliminate(polys, i, b * forms.variables[i] ** 2 - a)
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


def _eliminate(polys: list[Poly], i: int, relation: Poly) -> list[Poly]:
    """Polynomials without generator i, between whose zeros the given ones keep their signs."""
    found = []
    for factor in (factor for poly in polys for factor, _ in poly.factor()[1]):
        if factor.total_degree() > MAX_DEGREE:
            raise Undecided(f"a polynomial has a degree above {MAX_DEGREE}")
        found.append(factor.resultant(relation, i) if factor.degrees()[i] > 0 else factor)
        if found[-1] == 0:
            raise Undecided("a root hides a square")
    return found


def real_zeros(poly: Poly) -> Iterator[Expr]:
    """The distinct real roots of a polynomial in one generator."""
    if poly.total_degree() > MAX_DEGREE:
        raise Undecided(f"a polynomial has a degree above {MAX_DEGREE}")
    coefficients = {int(sum(powers)): c for powers, c in poly.terms()}
    dense = [coefficients.get(k, 0) for k in range(max(coefficients, default=0) + 1)]
    factors: Any = flint.fmpq_poly(dense).numer().factor()[1]
    for factor, _ in factors:
        c = [int(each) for each in factor.coeffs()]
        if len(c) == 2:
            yield sympy.Rational(-c[0], c[1])
        elif len(c) > 3:
            if factor.height_bits() > MAX_HEIGHT:
                raise Undecided(f"a polynomial has coefficients past {MAX_HEIGHT:,} bits")
            count = sum(z.imag.is_zero() for z, _ in factor.complex_roots())
            whole = sympy.Poly(c[::-1], sympy.Symbol("x"))
            yield from (sympy.CRootOf(whole, k) for k in range(count))
        elif (discriminant := c[1] ** 2 - 4 * c[0] * c[2]) > 0:
            for side in (-1, 1):
                yield (-c[1] + side * sympy.sqrt(discriminant)) / (2 * c[2])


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


def symbols_of(expressions: Iterable[Expr]) -> list[Expr]:
    return sorted({s for x in expressions for s in x.free_symbols}, key=str)


def value_at(x: Expr, point: Point) -> Expr | None:
    """None where x is undefined. The poles are tried first, since sympy takes 1/(1/0 + 1) for 0."""
    x = rationalized(x)
    if any(vanishes(replaced(divisor, point)) for divisor in _divisors(x)):
        return None
    value = replaced(x, point)
    return None if value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) else value


@lru_cache(maxsize=1024)
def _divisors(x: Expr) -> list[Expr]:
    return [d for d in dict.fromkeys(divisors(x, evident)) if 0 in evident(d)]


def sign_at(x: Expr, point: Point) -> int | None:
    """None where x is undefined or not real."""
    value = value_at(x, point)
    return constant_sign(value) if value is not None and is_real_constant(value) else None


def signs_on_line(x: Expr, conditions: Conditions) -> Signs:
    """Exactly the signs that x takes, if there is one symbol and the line can be cut."""
    symbol, *others = symbols_of([x, *conditions])
    line = None if others or not is_real_valued(symbol) else cells([x, *conditions], symbol)
    if line is None:
        return ANY
    # The root of a negative number may cancel at one value of a cell and not at the others.
    signs = set()
    radicands = [p.base for p in x.atoms(sympy.Pow) if not p.exp.is_Integer]
    for value in line:
        if allowed(symbol, value, conditions):
            if any(sign_at(radicand, {symbol: value}) == -1 for radicand in radicands):
                return ANY
            if (sign := sign_at(x, {symbol: value})) is not None:
                signs.add(sign)
            elif value_at(x, {symbol: value}) is not None:
                return ANY
    return frozenset(signs)


def allowed(symbol: Expr, value: Expr, conditions: Conditions) -> bool:
    """Whether the cell of this value is in the domain. Being an integer is not asked of it."""
    within = (sign_at(condition, {symbol: value}) == 1 for condition in conditions)
    return constant_sign(value) in declared(symbol) and all(within)
