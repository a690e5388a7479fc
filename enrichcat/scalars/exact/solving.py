"""Solving in one symbol: where inequalities hold, and the roots of a polynomial."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, takewhile

import sympy

from ...errors import Undecided
from ..kinds import Conditions, Expr, to_sympy
from ..rewriting import tidy
from .bits import working_precision
from .cells import allowed, cells, real_zeros, sign_at
from .constants import ball
from .polynomials import Forms, Poly, on_balls
from .rules import functions
from .signs import forms_on, possible, related


def where_nonnegative(expressions: Sequence[Expr], conditions: Conditions) -> Expr:
    """A condition that, on the domain, says exactly that no expression is negative.

    >>> from sympy.abc import p
    >>> where_nonnegative([1 - 2 * p**2], (p,))
    p <= sqrt(2)/2
    """
    if not expressions:
        return sympy.true
    conditions = related({s for x in expressions for s in x.free_symbols}, conditions)
    symbols = {s for x in (*expressions, *conditions) for s in x.free_symbols}
    symbol = min(symbols, key=str)
    line = cells([*expressions, *conditions], symbol) if len(symbols) == 1 else None
    if line is None:
        bare = [_bare(x, conditions) for x in expressions]
        return sympy.And(*(sympy.Ge(x, 0, evaluate=not functions(x)) for x in bare))
    truths = [
        (i, all(sign_at(x, {symbol: value}) in (0, 1) for x in expressions))
        for i, value in enumerate(line)
        if allowed(symbol, value, conditions)
    ]
    pieces = []
    for true, run in groupby(truths, key=lambda cell: cell[1]):
        places = [i for i, _ in run]
        if true:
            pieces.append(
                _interval(symbol, line, places[0], places[-1], truths[0][0], truths[-1][0])
            )
    return sympy.Or(*pieces)


def _interval(x: Expr, line: list[Expr], low: int, high: int, first: int, last: int) -> Expr:
    """The cells from low to high, without a bound that is the domain's own."""
    if low == high and low % 2:
        return sympy.Eq(x, line[low])
    bounds = []
    if low != first:
        bounds.append(x >= line[low] if low % 2 else x > line[low - 1])
    if high != last:
        bounds.append(x <= line[high] if high % 2 else x < line[high + 1])
    return sympy.And(*bounds)


def _bare(x: Expr, conditions: Conditions) -> Expr:
    """x without its factors of known sign."""
    forms = forms_on([x], conditions)
    kept = []
    for poly in forms.quotient(x):
        content, factors = poly.factor()
        kept.append(1 if content > 0 else -1)
        for factor, power in factors:
            signs = possible(part := forms.expression(factor), conditions)
            kept.append((min(signs) if len(signs) == 1 else part) ** int(power))
    return sympy.Mul(*kept)


def roots(
    coefficients: Sequence[Expr], conditions: Conditions, limit: int
) -> list[tuple[Expr, int]]:
    """The roots of Σ cₖxᵏ, which must all be real, with their multiplicities.

    Past the quadratic formula, their degree over the rationals must be within the limit.

    >>> roots([-2, 0, 1], (), limit=8)
    [(-sqrt(2), 1), (sqrt(2), 1)]
    """
    x = sympy.Dummy(real=True)
    whole = sympy.Add(*(to_sympy(c) * x**k for k, c in enumerate(coefficients)))
    if not whole.has(x):
        return []
    forms = forms_on([whole], conditions)
    i = forms.generators.index(x)
    found: dict[Expr, int] = {}
    for factor, power in forms.quotient(whole)[0].factor()[1]:
        for root in _roots_of_factor(forms, factor, i, limit):
            found[root] = found.get(root, 0) + int(power)
    return list(found.items())


def _roots_of_factor(forms: Forms, poly: Poly, i: int, limit: int) -> list[Expr]:
    """Each as often as it occurs."""
    x, degree = forms.generators[i], int(poly.degrees()[i])
    found = None
    with suppress(Undecided):
        found = _algebraic_roots(forms, poly, i, limit) if degree > 1 else None
    if found is not None and (degree > 2 or not any(r.has(sympy.CRootOf) for r in found)):
        return found
    if degree > 2:
        raise Undecided(f"a polynomial of degree {degree} has no roots that can be written down")
    whole = forms.expression(poly)
    c, b, a = (whole.coeff(x, k) for k in range(3))
    if degree < 2:
        return [to_sympy(tidy(-c / b))] if degree else []
    slope = poly.derivative(i)
    discriminant = forms.times(slope, slope) - 2 * forms.times(poly, slope.derivative(i))
    gap = sympy.sqrt(forms.expression(forms.reduce(discriminant)))
    return [to_sympy(tidy((-b + side * gap) / (2 * a))) for side in (-1, 1)]


def _algebraic_roots(forms: Forms, poly: Poly, i: int, limit: int) -> list[Expr] | None:
    """Those roots of the norm of poly, a rational polynomial, that are its own."""
    norm = poly
    while norm.degrees()[i] <= limit and (parts := forms.over_root(norm)):
        norm = forms.norm(*parts)
    if not 0 < sum(norm.degrees()) == norm.degrees()[i] <= limit:
        return None
    candidates, derivatives = list(real_zeros(norm)), [poly]
    while derivatives[-1].degrees()[i] > 1:
        derivatives.append(derivatives[-1].derivative(i))
    # Balls can only overstate a multiplicity, so those that add up to the degree are right.
    for bits in (1 << k for k in range(7, 17)):
        with working_precision(bits):
            found = []
            for root in candidates:
                values = [ball(root if j == i else g) for j, g in enumerate(forms.generators)]
                zeros = (on_balls(each, values).contains(0) for each in derivatives)
                found += [root for _ in takewhile(bool, zeros)]
        if len(found) == len(derivatives):
            return found
    return None
