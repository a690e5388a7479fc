"""Solving in one symbol: where inequalities hold, and the roots of a polynomial."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, takewhile

import sympy

from ...errors import Undecided
from ..kinds import Conditions, Expr, to_sympy
from ..rewriting import tidy
from . import building
from .bits import working_precision
from .cells import Line, line_for
from .constants import ball
from .polynomials import Forms, Poly, factored, on_balls
from .questions import has_sign
from .signs import forms_on, possible, related
from .zeros import MAX_HEIGHT, real_zeros


def where_nonnegative(expressions: Sequence[Expr], conditions: Conditions) -> Expr:
    """A condition that, on the domain, says exactly that no expression is negative.

    >>> from sympy.abc import p
    >>> where_nonnegative([1 - 2 * p**2], (p,))
    p <= sqrt(2)/2
    """
    if not expressions:
        return sympy.true
    conditions = related({s for x in expressions for s in x.free_symbols}, conditions)
    with suppress(Undecided):
        if line := line_for([*expressions, *conditions]):
            return _solved(line, expressions, conditions)
    return sympy.And(*(has_sign(_bare(x, conditions), {0, 1}) for x in expressions))


def _solved(line: Line, expressions: Sequence[Expr], conditions: Conditions) -> Expr:
    def holds(i: int) -> bool:
        return all(line.sign(x, i) in (0, 1) for x in expressions)

    domain = line.within(conditions)
    runs = [list(run) for true, run in groupby(domain, key=holds) if true]
    return sympy.Or(*(_interval(line, run[0], run[-1], domain) for run in runs))


def _interval(line: Line, low: int, high: int, domain: list[int]) -> Expr:
    """The cells from low to high, without a bound that is the domain's own."""
    x, values = line.symbol, line.values
    if low == high and low % 2:
        return sympy.Eq(x, values[low], evaluate=False)
    bounds = []
    if low != domain[0]:
        bounds.append((sympy.Ge, values[low]) if low % 2 else (sympy.Gt, values[low - 1]))
    if high != domain[-1]:
        bounds.append((sympy.Le, values[high]) if high % 2 else (sympy.Lt, values[high + 1]))
    return sympy.And(*(relation(x, end, evaluate=False) for relation, end in bounds))


def _bare(x: Expr, conditions: Conditions) -> Expr:
    """x without its factors of known sign."""
    forms = forms_on([x], conditions)
    kept = []
    for poly in forms.quotient(x):
        content, factors = factored(poly)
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
    for factor, power in factored(forms.quotient(whole)[0])[1]:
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
    if any(c.height_bits() > 2 * MAX_HEIGHT for c in discriminant.coeffs()):  # sympy factors it
        raise Undecided(f"a quadratic has coefficients past {MAX_HEIGHT:,} bits")
    gap = building.power(forms.expression(forms.reduce(discriminant)), sympy.S.Half)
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
