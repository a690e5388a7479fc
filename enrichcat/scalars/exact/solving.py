"""Solving: points of a domain, and the roots of a polynomial."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, takewhile
from typing import Any

import sympy

from ...errors import InvalidInput, Undecided, surely
from ..kinds import Conditions, Expr, Point, is_exact, is_expression, rationalized, to_sympy
from .bits import working_precision
from .cells import cells, sign_at, simple_points, symbols_of, value_at
from .constants import ball, has_real_roots, is_real_valued, lowest_terms, power, replaced, vanishes
from .polynomials import MAX_HEIGHT, Forms, Poly, factored, on_balls, real_zeros
from .rules import (
    ANY,
    POSITIVE,
    as_claim,
    as_formula,
    compared,
    declared,
    functions,
    has_sign,
    is_junction,
    meets,
)
from .signs import forms_on, is_algebraic, never, possible, related, small, unreal_part

MAX_BLAMED = 100  # conditions of an empty domain that are each tried against the rest

# Assumptions that a value must be shown to meet. Of the others, it must not be shown to fail one.
_NUMBER_SETS = {"integer", "rational", "irrational", "algebraic", "transcendental"}
_ARITHMETIC = {*_NUMBER_SETS, "even", "odd", "prime", "composite"}


def as_conditions(formula: Expr, point: Point) -> Conditions | None:
    """A formula's conjuncts once some symbols have values, each against 0. None if it is false."""
    if (left := _left(formula, point)) is sympy.false:
        return None
    parts = [] if left is sympy.true else sympy.And.make_args(left)
    claims = (part if is_junction(part) else as_claim(part) for part in sympy.ordered(parts))
    return tuple(
        c if is_junction(c) else c[0] if c[1] == POSITIVE else has_sign(*c) for c in claims
    )


def _left(formula: Expr, point: Point) -> Expr:
    if formula is sympy.true or formula is sympy.false:
        return formula
    if is_junction(formula):
        return formula.func(*(_left(part, point) for part in formula.args))
    if not (formula.is_Relational and all(map(is_expression, formula.args))):
        raise InvalidInput(f"a domain is made of comparisons, not of {formula}")
    if any(side.is_infinite for side in formula.args):  # symbols are finite
        return formula.func(*(side if side.is_infinite else 0 for side in formula.args))
    x, signs = as_claim(formula)
    value = replaced(x, point)
    if value.has(sympy.nan, sympy.zoo) or not has_real_roots(x, point):
        return sympy.false
    value = lowest_terms(value) if point and is_exact(value) else value
    return has_sign(value, signs) if value.free_symbols else sympy.S(possible(value, ()) <= signs)


# Points, to show that a domain has one and to refute a claim. Simple ones are tried first, and
# then the solver's. Each is confirmed by evaluating there.


def admits(symbol: Expr, value: Expr, conditions: Conditions = ()) -> bool:
    """Whether the value has a sign that the symbol may have, and meets its other assumptions."""
    value = rationalized(value)
    if not is_real_valued(value) or not (signs := possible(value, conditions)) <= declared(symbol):
        return False
    if signs == ANY and unreal_part(value, conditions) is not None:
        return False
    facts = symbol.assumptions0
    needed = [fact for fact in _ARITHMETIC if facts.get(fact)]
    if functions(value):  # of which sympy is not believed
        return not needed and _NUMBER_SETS.isdisjoint(facts)
    answers = {fact: getattr(value, f"is_{fact}") for fact in facts}
    return all(answers[fact] for fact in needed) and all(
        answers[fact] in (truth, None) for fact, truth in facts.items()
    )


def assignment(x: Expr, values: Mapping[Any, Any]) -> Point:
    """The values that bear on x, from symbols to sympy expressions."""
    given = {s: values.get(s, values.get(str(s))) for s in x.free_symbols}
    return {s: to_sympy(value) for s, value in given.items() if value is not None}


def admitted(x: Expr, values: Mapping[Any, Any], conditions: Conditions) -> Point:
    """`assignment`, once each value is shown to meet its symbol's assumptions."""
    chosen = assignment(x, values)
    for symbol, value in chosen.items():
        if not admits(symbol, value, conditions):
            raise InvalidInput(f"{symbol} = {value} is outside the domain of {symbol}")
    return chosen


def inside(point: Point, conditions: Conditions) -> bool:
    return all(admits(*item) for item in point.items()) and all(
        meets(condition, partial(sign_at, point=point)) for condition in conditions
    )


@lru_cache(maxsize=64)
def inhabitant(conditions: Conditions) -> Point:
    """A point that meets every condition."""
    point: Point = {}
    for symbol in symbols_of(conditions):
        if symbol not in point:
            point |= _inhabitant(related([symbol], conditions))
    return point


def _inhabitant(conditions: Conditions) -> Point:
    for point in chain(_candidates(conditions, {}), _proposed(conditions)):
        if surely(inside, point, conditions):
            return point
    said = ", ".join(str(as_formula(c)) for c in conditions[:6]) + ", …" * (len(conditions) > 6)
    blamed = (
        not signs & possible(x, conditions[:i] + conditions[i + 1 :])
        for i, condition in enumerate(conditions[:MAX_BLAMED])
        for x, signs in ([] if is_junction(condition) else [as_claim(condition)])
    )
    if any(blamed) or never([], conditions):
        raise InvalidInput(f"no values of the symbols give {said}")
    raise Undecided(f"found no values of the symbols that give {said}")


def _proposed(conditions: Conditions, *more: Expr) -> Iterator[Point]:
    """The solver's point for the conditions that it can read, and some near it."""
    readable = (c for c in map(rationalized, conditions) if all(map(is_algebraic, compared([c]))))
    with suppress(Undecided):
        question = small([*map(as_formula, readable), *more])
        from .solver import find

        if point := find(question):
            yield from simple_points(symbols_of([*conditions, *more]), point)


def _candidates(expressions: Sequence[Expr], centre: Point) -> Iterator[Point]:
    symbols = symbols_of(expressions)
    simple = simple_points(symbols, centre)
    yield next(simple)
    if len(symbols) == 1 and (line := cells(expressions, symbols[0])):
        yield from ({symbols[0]: value} for value in line[::2] + line[1::2])
    yield from simple


def samples(expressions: Iterable[Expr], conditions: Conditions) -> Iterator[Point]:
    """Some points of the domain, with values for all of its symbols and the expressions'."""
    expressions = tuple(expressions)
    near, centre = related(symbols_of(expressions), conditions), inhabitant(conditions)
    for point in _candidates((*expressions, *near), centre):
        if surely(inside, point, near):
            yield centre | point


def witness(expressions: Sequence[Expr], conditions: Conditions, signs: Set[int]) -> Point | None:
    """A point of the domain at which one of the expressions has one of these signs."""

    def will_do(x: Expr, point: Point) -> bool:
        if signs == {-1, 1} and sign_at(x, point) is None:  # it may be complex
            return (value := value_at(x, point)) is not None and not vanishes(value)
        return sign_at(x, point) in signs

    for point in samples(expressions, conditions):
        if any(surely(will_do, x, point) for x in expressions):
            return point
    others = next(simple_points(symbols_of(expressions), {})) | inhabitant(conditions)
    for x in expressions:
        near = related(x.free_symbols, conditions)
        for point in _proposed(near, has_sign(rationalized(x), signs)):
            if surely(inside, point, near) and surely(will_do, x, others | point):
                return others | point
    return None


# Equations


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
    for factor, times in factored(forms.quotient(whole)[0])[1]:
        for root in _roots_of_factor(forms, factor, i, limit):
            found[root] = found.get(root, 0) + int(times)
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
        return [lowest_terms(-c / b)] if degree else []
    slope = poly.derivative(i)
    discriminant = forms.times(slope, slope) - 2 * forms.times(poly, slope.derivative(i))
    if any(c.height_bits() > 2 * MAX_HEIGHT for c in discriminant.coeffs()):  # sympy factors it
        raise Undecided(f"a quadratic has coefficients past {MAX_HEIGHT:,} bits")
    gap = power(forms.expression(forms.reduce(discriminant)), sympy.S.Half)
    return [lowest_terms((-b + side * gap) / (2 * a)) for side in (-1, 1)]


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
