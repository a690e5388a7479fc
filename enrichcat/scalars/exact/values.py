"""The value and the sign of an expression at a point, and the points that are tried first."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product

import sympy

from ...errors import Undecided
from ..kinds import Conditions, Expr, Point, rationalized
from .bits import working_precision
from .building import replaced
from .constants import ball, constant_sign, evident, is_real_constant, vanishes
from .polynomials import MAX_POWER, Ball
from .rules import declared, divisors

MAX_MOVES = 40  # points that differ from a centre in one symbol

_FACTORS = [sympy.S(k) for k in ("2", "1/2", "-1", "0", "10", "1/10", "-10", "1000", "1/1000")]


def symbols_of(expressions: Iterable[Expr]) -> list[Expr]:
    return sorted({s for x in expressions for s in x.free_symbols}, key=str)


def simple_points(symbols: Sequence[Expr], centre: Point) -> Iterator[Point]:
    """The centre, which is ±1 where it is not given, and then with one or all of them scaled."""
    units = {s: sympy.S.One if 1 in declared(s) else -sympy.S.One for s in symbols}
    centre = {s: centre.get(s, unit) for s, unit in units.items()}
    yield centre
    yield {s: value / (len(symbols) + 1) for s, value in centre.items()}
    moves = ((s, (centre[s] or 1) * factor) for factor, s in product(_FACTORS, symbols))
    for s, value in islice((move for move in moves if _fits(*move)), MAX_MOVES):
        yield centre | {s: value}
    for factor in _FACTORS if len(symbols) > 1 else ():
        yield {s: value * factor for s, value in centre.items()}
        yield {s: centre[s] * factor ** (i % 3) * (i + 1) for i, s in enumerate(symbols)}


def _fits(symbol: Expr, value: Expr) -> bool:
    return constant_sign(value) in declared(symbol) and (value.is_Integer or not symbol.is_integer)


def ball_at(x: Expr, point: Point, bits: int = 128) -> Ball:
    """A ball around the value. It is not finite near a pole."""
    with working_precision(bits):
        return ball(rationalized(x), {s: ball(point[s]) for s in x.free_symbols})


def clear_sign(z: Ball) -> int | None:
    """The sign of all that is in a ball, if it is real and they have one."""
    if not (z.is_finite() and z.imag.is_zero()):
        return None
    return 1 if z.real > 0 else -1 if z.real < 0 else 0 if z.is_zero() else None


def is_plainly_inside(point: Point, conditions: Conditions) -> bool:
    """By balls alone. Assumptions such as `prime` are not looked at."""
    signs = (clear_sign(ball_at(condition, point)) for condition in conditions)
    return all(_fits(*item) for item in point.items()) and all(sign == 1 for sign in signs)


def sign_at(x: Expr, point: Point) -> int | None:
    """None where x is undefined or not real."""
    with suppress(Undecided):
        if (sign := clear_sign(ball_at(x, point))) is not None:
            return sign
    value = value_at(x, point)
    return constant_sign(value) if value is not None and is_real_constant(value) else None


def value_at(x: Expr, point: Point) -> Expr | None:
    """None where x is undefined. The poles are tried first, since sympy takes 1/(1/0 + 1) for 0."""
    x = rationalized(x)
    for power in x.atoms(sympy.Pow):
        if power.free_symbols and abs(ball_at(power.exp, point)) > MAX_POWER:
            raise Undecided(f"the exponent of {power} is above {MAX_POWER:,}")
    if any(vanishes(replaced(divisor, point)) for divisor in _divisors(x)):
        return None
    value = replaced(x, point)
    return None if value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) else value


@lru_cache(maxsize=1024)
def _divisors(x: Expr) -> list[Expr]:
    return [d for d in dict.fromkeys(divisors(x, evident)) if 0 in evident(d)]
