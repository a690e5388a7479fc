"""The signs of expressions at points, and on the cells into which their roots cut the real line.

The second is cylindrical algebraic decomposition in one symbol. It needs no solver, and takes far
higher degrees.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cmp_to_key, lru_cache, partial
from itertools import groupby, islice, pairwise, product

import sympy

from ...errors import Undecided
from ..kinds import Conditions, Expr, Point, rationalized
from .bits import working_precision
from .constants import (
    ball,
    constant_sign,
    evident,
    finite_ball,
    floor,
    is_real_constant,
    is_real_valued,
    lowest_terms,
    replaced,
    vanishes,
)
from .polynomials import MAX_DEGREE, MAX_POWER, Ball, Forms, Poly, factored, real_zeros
from .rules import ANY, Signs, compared, declared, divisors, meets

MAX_MOVES = 40  # points that differ from a centre in one symbol

_FACTORS = [sympy.S(k) for k in ("2", "1/2", "-1", "0", "10", "1/10", "-10", "1000", "1/1000")]

MAX_ROOTS = 6  # square roots that are eliminated


# At a point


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
    answers = (meets(c, lambda x: clear_sign(ball_at(x, point))) for c in conditions)
    return all(_fits(*item) for item in point.items()) and all(answers)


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


# On the line


def cells(expressions: Iterable[Expr], symbol: Expr) -> list[Expr] | None:
    """The line, cut so that each expression keeps one sign on each piece.

    The odd places hold the cuts, and the even places a rational from each interval. None unless
    each is made by arithmetic and square roots from the symbol, or from an exponential or the
    logarithm of it.

    >>> from sympy.abc import p
    >>> cells([p**2 - 2], p)
    [-2, -sqrt(2), 0, sqrt(2), 2]
    """
    return _cells(tuple(compared(expressions)), symbol)


@lru_cache(maxsize=64)
def _cells(expressions: tuple[Expr, ...], symbol: Expr) -> list[Expr] | None:
    cutting = expressions if declared(symbol) == ANY else (symbol, *expressions)  # that is, at 0
    try:
        found = {cut: None for x in cutting for cut in _cuts(rationalized(x), symbol)}
        order = cmp_to_key(_compare)
        cuts = [next(equals) for _, equals in groupby(sorted(found, key=order), order)]
    except Undecided:
        return None
    inner = [_between(low, high) for low, high in pairwise([None, *cuts, None])]
    return [x for pair in zip(inner, cuts, strict=False) for x in pair] + inner[-1:]


@lru_cache(maxsize=1024)
def _cuts(x: Expr, symbol: Expr) -> list[Expr]:
    """Constants between which x keeps its sign."""
    if not x.free_symbols:
        return []
    constant, varying = x.as_independent(symbol, as_Add=True)
    slope, varying = varying.as_independent(symbol, as_Add=False)
    if varying == symbol and all(map(is_real_valued, (constant, slope))) and not vanishes(slope):
        return [lowest_terms(-constant / slope)]
    with suppress(Undecided):
        return [root for poly in _critical(x, symbol) for root in real_zeros(poly)]
    parts = [part for part in x.args if part.free_symbols] if x.is_Mul else _divisors(x)
    own = [] if x.is_Mul else _cuts_by_inverse(x, symbol)
    return own + [cut for part in parts for cut in _cuts(part, symbol)]


def _cuts_by_inverse(x: Expr, symbol: Expr) -> list[Expr]:
    """Where x is a quotient of polynomials in t = bᶜˢ, or in t = log s, its cuts in t give them."""
    forms, t = Forms([x], evident), sympy.Dummy(real=True)
    varying = [g for g in forms.generators if g.free_symbols]
    names = [t if g.free_symbols else g for g in forms.generators]
    base, exponent = varying[0].as_base_exp() if len(varying) == 1 else (symbol, symbol)
    rate, rest = (exponent * sympy.log(base)).as_independent(symbol, as_Add=False)
    is_logarithm = varying == [sympy.log(symbol)]
    if (is_logarithm or (rest == symbol and is_real_constant(rate))) and not x.has(sympy.I):
        found = [c for poly in forms.quotient(x) for c in _cuts(forms.expression(poly, names), t)]
        if not is_logarithm:
            return [lowest_terms(sympy.log(cut) / rate) for cut in found if constant_sign(cut) > 0]
        if all(abs(finite_ball(cut)) < MAX_DEGREE for cut in found):
            return [sympy.S.Zero, *map(sympy.exp, found)]
    raise Undecided(f"the line cannot be cut for {x}")


def _critical(x: Expr, symbol: Expr) -> list[Poly]:
    """Polynomials in the symbol alone, between whose zeros x keeps its sign."""
    roots: dict[Expr, tuple[Expr, Expr]] = {}
    parts = [_unrooted(x, roots)]
    radicands = dict(roots.values())
    parts += radicands.values()
    parts += [p.base for x in parts for p in x.atoms(sympy.Pow) if p.exp.is_negative]
    forms = Forms(parts, evident)
    constants = [i for i in sorted(forms.squares) if forms.generators[i] is not sympy.I]
    known = {symbol, *radicands, *(forms.generators[i] for i in constants)}
    if len(radicands) + len(constants) > MAX_ROOTS or not set(forms.generators) <= known:
        raise Undecided("only arithmetic and a few square roots can be eliminated")
    polys = [poly for part in parts for poly in forms.quotient(part)]
    for root in reversed(radicands):
        if root in forms.generators:
            i, (a, b) = forms.generators.index(root), forms.quotient(radicands[root])
            polys = _eliminate(forms, polys, i, b * forms.variables[i] ** 2 - a)
    for i in constants:
        polys = _eliminate(forms, polys, i, forms.variables[i] ** 2 - forms.squares[i])
    return polys


def _unrooted(x: Expr, roots: dict[Expr, tuple[Expr, Expr]]) -> Expr:
    """x with a free variable for each square root, so that no sign is assumed and nothing cancels.

    For each radicand, inner ones first, `roots` gets its variable and its own unrooted form.
    """
    if x.is_Pow and x.exp.is_Rational and x.exp.q == 2 and x.free_symbols:
        if x.base not in roots:
            inner = _unrooted(x.base, roots)
            roots[x.base] = sympy.Dummy(), inner
        return roots[x.base][0] ** x.exp.p
    is_arithmetic = x.is_Add or x.is_Mul or x.is_Pow
    return x.func(*(_unrooted(part, roots) for part in x.args)) if is_arithmetic else x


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
        """The root or logarithm of a negative number may cancel at just one value of a cell."""
        bases = [p.base for p in x.atoms(sympy.Pow) if not p.exp.is_Integer]
        return all(self.sign(b, i) != -1 for b in bases + [f.args[0] for f in x.atoms(sympy.log)])

    def within(self, conditions: Conditions) -> list[int]:
        """The places of the cells of a domain. Being an integer is not asked of them."""
        return [
            i
            for i, value in enumerate(self.values)
            if constant_sign(value) in declared(self.symbol)
            and all(meets(condition, partial(self.sign, i=i)) for condition in conditions)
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
