"""Points of a domain: to show that it has one, to refute a claim, and to cover a line."""

import random
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import Any

import sympy

from ...errors import InvalidInput, Undecided
from ..kinds import replaced
from .cells import cells
from .constants import constant_sign, is_real_constant, vanishes
from .polynomials import ANY, Signs, size
from .signs import Conditions, assumed, is_real_valued, possible, rationalized, related, unreal_part

SAMPLES = 120  # points tried in several symbols
MAX_SAMPLED = 100_000  # nodes of expressions, in all those tries

_ARITHMETIC = ("is_rational", "is_integer", "is_even", "is_odd", "is_prime")  # must be shown

Point = dict[Any, Any]


def admits(symbol: Any, value: Any, conditions: Conditions = ()) -> bool:
    """Whether the value has a sign that the symbol may have, and meets its other assumptions."""
    value = rationalized(value)
    if not is_real_valued(value) or not (signs := possible(value, conditions)) <= assumed(symbol):
        return False
    if signs == ANY and unreal_part(value, conditions) is not None:
        return False
    if any(getattr(symbol, fact) and not getattr(value, fact) for fact in _ARITHMETIC):
        return False
    facts = symbol.assumptions0.items()
    return all(getattr(value, f"is_{fact}") in (truth, None) for fact, truth in facts)


def value_at(x: Any, point: Point) -> Any:
    """None where x is undefined."""
    value = replaced(rationalized(x), point)
    if value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        return None
    divisors = (power.base for power in value.atoms(sympy.Pow) if power.exp.is_negative)
    return None if any(map(vanishes, divisors)) else value


def sign_at(x: Any, point: Point) -> int | None:
    """None where x is undefined or not real."""
    value = value_at(x, point)
    return constant_sign(value) if value is not None and is_real_constant(value) else None


def inside(point: Point, conditions: Conditions) -> bool:
    return all(admits(*item) for item in point.items()) and all(
        sign_at(condition, point) == 1 for condition in conditions
    )


def _symbols(expressions: Iterable[Any]) -> list[Any]:
    return sorted({s for x in expressions for s in x.free_symbols}, key=str)


@lru_cache(maxsize=64)
def inhabitant(conditions: Conditions) -> Point:
    """A point at which every condition is positive."""
    point: Point = {}
    for symbol in _symbols(conditions):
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


def samples(expressions: Iterable[Any], conditions: Conditions) -> Iterator[Point]:
    """Some points of the domain, with values for all of its symbols and the expressions'."""
    expressions = tuple(expressions)
    near = related(_symbols(expressions), conditions)
    for point in _candidates((*expressions, *near), near):
        if inside(point, near):
            yield inhabitant(conditions) | point


def counterexample(x: Any, conditions: Conditions, wanted: Set[int]) -> Point | None:
    """A point of the domain at which x is defined, and has none of the wanted signs."""
    for point in samples([x], conditions):
        if wanted == {0} and (value := value_at(x, point)) is not None and not vanishes(value):
            return point
        if sign_at(x, point) in ANY - wanted:
            return point
    return None


def _candidates(expressions: tuple[Any, ...], conditions: Conditions) -> Iterator[Point]:
    """Simple points first."""
    symbols = _symbols(expressions)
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


def _centre(symbols: list[Any], conditions: Conditions) -> Point:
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


def signs_on_line(x: Any, conditions: Conditions) -> Signs:
    """Exactly the signs that x takes, if there is one symbol and the line can be cut."""
    symbol, *others = _symbols([x, *conditions])
    line = None if others or not is_real_valued(symbol) else cells([x, *conditions], symbol)
    if line is None:
        return ANY
    # The root of a negative number may cancel at one value of a cell and not at the others.
    signs, radicands = set(), [p.base for p in x.atoms(sympy.Pow) if not p.exp.is_Integer]
    for value in line:
        if allowed(symbol, value, conditions):
            if any(sign_at(radicand, {symbol: value}) == -1 for radicand in radicands):
                return ANY
            if (sign := sign_at(x, {symbol: value})) is not None:
                signs.add(sign)
            elif value_at(x, {symbol: value}) is not None:
                return ANY
    return frozenset(signs)


def allowed(symbol: Any, value: Any, conditions: Conditions) -> bool:
    """Whether the cell of this value is in the domain. Being an integer is not asked of it."""
    within = (sign_at(condition, {symbol: value}) == 1 for condition in conditions)
    return constant_sign(value) in assumed(symbol) and all(within)
