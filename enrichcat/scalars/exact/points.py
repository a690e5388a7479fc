"""Points of a domain: to show that it has one, to refute a claim, and to cover a line."""

import random
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache

import sympy

from ...errors import InvalidInput, Undecided
from ..kinds import Conditions, Expr, Point, rationalized
from .cells import cells, sign_at, symbols_of, value_at
from .constants import is_real_valued, vanishes
from .polynomials import size
from .rules import ANY, declared, functions
from .signs import possible, related, unreal_part

__all__ = ["admits", "counterexample", "inhabitant", "samples", "sign_at"]

SAMPLES = 120  # points tried in several symbols
MAX_SAMPLED = 100_000  # nodes of expressions, in all those tries

# Assumptions that a value must be shown to meet. Of the others, it must not be shown to fail one.
_NUMBER_SETS = {"integer", "rational", "irrational", "algebraic", "transcendental"}
_ARITHMETIC = {*_NUMBER_SETS, "even", "odd", "prime", "composite"}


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


def inside(point: Point, conditions: Conditions) -> bool:
    return all(admits(*item) for item in point.items()) and all(
        sign_at(condition, point) == 1 for condition in conditions
    )


@lru_cache(maxsize=64)
def inhabitant(conditions: Conditions) -> Point:
    """A point at which every condition is positive."""
    point: Point = {}
    for symbol in symbols_of(conditions):
        if symbol not in point:
            point |= _inhabitant(related([symbol], conditions))
    return point


def _inhabitant(conditions: Conditions) -> Point:
    for point in _candidates(conditions, conditions):
        if inside(point, conditions):
            return point
    said = ", ".join(f"{c} > 0" for c in conditions[:6]) + ", …" * (len(conditions) > 6)
    for i, condition in enumerate(conditions[:SAMPLES]):
        if 1 not in possible(condition, conditions[:i] + conditions[i + 1 :]):
            raise InvalidInput(f"no values of the symbols give {said}")
    raise Undecided(f"found no values of the symbols that give {said}")


def samples(expressions: Iterable[Expr], conditions: Conditions) -> Iterator[Point]:
    """Some points of the domain, with values for all of its symbols and the expressions'."""
    expressions = tuple(expressions)
    near = related(symbols_of(expressions), conditions)
    for point in _candidates((*expressions, *near), near):
        if inside(point, near):
            yield inhabitant(conditions) | point


def counterexample(x: Expr, conditions: Conditions, wanted: Set[int]) -> Point | None:
    """A point of the domain at which x is defined, and has none of the wanted signs."""
    for point in samples([x], conditions):
        if wanted == {0} and (value := value_at(x, point)) is not None and not vanishes(value):
            return point
        if sign_at(x, point) in ANY - wanted:
            return point
    return None


def _candidates(expressions: tuple[Expr, ...], conditions: Conditions) -> Iterator[Point]:
    """Simple points first."""
    symbols = symbols_of(expressions)
    yield dict.fromkeys(symbols, sympy.S.One)
    yield dict.fromkeys(symbols, sympy.Rational(1, len(symbols) + 1))
    if len(symbols) == 1 and (line := cells(expressions, symbols[0])):
        yield from ({symbols[0]: value} for value in line[::2] + line[1::2])
    rng, centre = random.Random(0), _centre(symbols, conditions)
    yield centre
    for turn in range(min(SAMPLES, MAX_SAMPLED // sum(map(size, expressions)))):
        point, spread = {}, 2 + turn // 8
        for s in symbols:
            step = sympy.Rational(rng.randint(1, spread), 1 if s.is_integer else spread)
            if turn % 3 == 0:
                point[s] = (
                    step * rng.choice([1, 1, spread, spread**3]) * (-1 if s.is_negative else 1)
                )
            else:
                scale = rng.choice([1, -1]) * (abs(centre[s]) or 1)
                point[s] = centre[s] + step * scale * rng.choice([0, 1, 1, 1, 1 + turn % 2])
        yield point


def _centre(symbols: list[Expr], conditions: Conditions) -> Point:
    """A point well inside the linear conditions, as far as floats can tell."""
    own = [s if s.is_nonnegative else -s for s in symbols if s.is_nonnegative or s.is_nonpositive]
    terms = [rationalized(c).as_coefficients_dict() for c in (*conditions, *own)]
    linear = [t for t in terms if all(key.is_Symbol or key == 1 for key in t)]
    if all(len(t) == 1 and min(t.values()) > 0 for t in linear):
        return dict.fromkeys(symbols, sympy.S.One)
    from scipy.optimize import linprog

    found = linprog(
        [0] * len(symbols) + [-1],
        A_ub=[[-float(t.get(s, 0)) for s in symbols] + [1] for t in linear],
        b_ub=[float(t.get(sympy.S.One, 0)) for t in linear],
        bounds=[(None, None)] * len(symbols) + [(None, 1)],
        integrality=[1 if s.is_integer else 0 for s in (*symbols, sympy.S.Half)],
    )
    values = [1] * len(symbols) if found.x is None else found.x
    rounded = (sympy.Rational(float(value)).limit_denominator(10**9) for value in values)
    return dict(zip(symbols, rounded, strict=False))
