"""Points of a domain: to show that it has one, and to refute a claim.

Simple points are tried first, and then the solver's. Each is confirmed by evaluating there.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from ...errors import InvalidInput, Undecided, surely
from ..kinds import Conditions, Expr, Point, rationalized
from .cells import cells
from .constants import is_real_valued, vanishes
from .questions import has_sign, is_algebraic, solution
from .rules import ANY, POSITIVE, declared, functions
from .signs import never, possible, related, unreal_part
from .values import sign_at, simple_points, symbols_of, value_at

MAX_BLAMED = 100  # conditions of an empty domain that are each tried against the rest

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
    for point in chain(_candidates(conditions, {}), _proposed(conditions)):
        if surely(inside, point, conditions):
            return point
    said = ", ".join(f"{c} > 0" for c in conditions[:6]) + ", …" * (len(conditions) > 6)
    blamed = (
        1 not in possible(condition, conditions[:i] + conditions[i + 1 :])
        for i, condition in enumerate(conditions[:MAX_BLAMED])
    )
    if any(blamed) or never([], conditions):
        raise InvalidInput(f"no values of the symbols give {said}")
    raise Undecided(f"found no values of the symbols that give {said}")


def _proposed(conditions: Conditions, *more: Expr) -> Iterator[Point]:
    """The solver's point for the conditions that it can read, and some near it."""
    readable = filter(is_algebraic, map(rationalized, conditions))
    with suppress(Undecided):
        if point := solution([*(has_sign(c, POSITIVE) for c in readable), *more]):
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


def counterexample(x: Expr, conditions: Conditions, wanted: Set[int]) -> Point | None:
    """A point of the domain at which x is defined, and has none of the wanted signs."""
    return witness([x], conditions, ANY - wanted)
