"""The sign of an exact constant.

Balls of growing precision tell a number from zero. To show that it *is* zero, write it as a
quotient of algebraic integers: one of degree D whose conjugates are at most U in size is either
0 or at least U^(1−D), because its norm is a whole number (Burnikel, Funke, Mehlhorn, Schirra and
Schmitt's separation bound).
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import flint
import sympy

from ...errors import Undecided

MAX_BITS = 1 << 21  # of precision for an algebraic number
MAX_TRANSCENDENTAL_BITS = 1 << 14

_FUNCTIONS = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "gamma")


def ball(x: Any) -> Any:
    """A complex ball around x, at flint's working precision."""
    if x.is_Rational:
        return flint.acb(flint.fmpq(x.p, x.q))
    if x is sympy.I:
        return flint.acb(0, 1)
    if x is sympy.pi or x is sympy.E:
        return flint.acb.pi() if x is sympy.pi else flint.acb(1).exp()
    if isinstance(x, sympy.CRootOf) and x.is_real:
        coefficients = tuple(map(int, reversed(x.poly.all_coeffs())))
        return flint.acb(_root(coefficients, x.index, flint.ctx.prec))
    if x.is_Pow:
        base = _power_base(x, flint.ctx.prec)
        return base**x.exp.p if x.exp.is_Rational else base ** ball(x.exp)
    name = type(x).__name__
    if name in _FUNCTIONS:
        return getattr(ball(x.args[0]), name)()
    if name == "Abs":
        return flint.acb(abs(ball(x.args[0])))
    if name in ("Min", "Max"):
        return flint.acb(reduce(getattr(flint.arb, name.lower()), (ball(a).real for a in x.args)))
    if x.is_Add or x.is_Mul:
        return (sum if x.is_Add else math.prod)(map(ball, x.args))
    if x is sympy.GoldenRatio:
        return ball(x.rewrite(sympy.sqrt))
    raise Undecided(f"there is no exact arithmetic for {x}")


@lru_cache(maxsize=256)
def _power_base(x: Any, bits: int) -> Any:
    """For b^(p/q), the root b^(1/q); for any other power, b."""
    with flint.ctx.workprec(bits):
        base = ball(x.base)
        if not x.exp.is_Rational or x.exp.q == 1:
            return base
        return base.sqrt() if x.exp.q == 2 else base.root(x.exp.q)


@lru_cache(maxsize=256)
def _isolated(coefficients: tuple[int, ...]) -> list[Any]:
    """Disjoint balls around the real roots of a square-free polynomial, from the least."""
    with flint.ctx.workprec(_safe_bits(coefficients)):
        roots: Any = flint.fmpz_poly(list(coefficients)).complex_roots()
        return sorted((z.real for z, _ in roots if z.imag.is_zero()), key=lambda x: x.mid())


def _safe_bits(coefficients: tuple[int, ...]) -> int:
    return 256 + 2 * max(map(int.bit_length, coefficients))


@lru_cache(maxsize=256)
def _root(coefficients: tuple[int, ...], index: int, bits: int) -> Any:
    """One of those roots, narrowed by Newton's method on intervals, which never loses it."""
    if bits <= (safe := _safe_bits(coefficients)):
        return _isolated(coefficients)[index]
    x, poly = _root(coefficients, index, bits // 2 + 32), flint.fmpz_poly(list(coefficients))
    with flint.ctx.workprec(bits + safe):
        for _ in range(2):
            narrowed = x.mid() - poly(x.mid()) / poly.derivative()(x)
            x = narrowed if narrowed.rad() < x.rad() else x
    return x


def height(x: Any) -> tuple[float, float] | None:
    """(u, l) such that x = α/β for algebraic integers with conjugates below 2^u and 2^l.

    None unless x is built from rationals, roots and i.
    """
    if x.is_Rational:
        return abs(x.p).bit_length(), (x.q - 1).bit_length()
    if x is sympy.I:
        return 0, 0
    if isinstance(x, sympy.CRootOf):  # Cauchy's bound, on the root times the leading coefficient
        size = max(abs(int(c)) for c in x.poly.all_coeffs()).bit_length()
        return size + 1, size
    if x.is_Pow and x.exp.is_Rational and (inner := height(x.base)):
        # (α/β)^(1/q) = (α·β^(q−1))^(1/q) / β
        up, low = (inner[0] + (x.exp.q - 1) * inner[1]) / x.exp.q, inner[1]
        return (up * x.exp.p, low * x.exp.p) if x.exp.p > 0 else (low * -x.exp.p, up * -x.exp.p)
    if not (x.is_Add or x.is_Mul):
        return None
    parts = [part for part in map(height, x.args) if part]
    if len(parts) < len(x.args):
        return None
    low = sum(l for _, l in parts)
    if x.is_Mul:
        return sum(u for u, _ in parts), low
    return max(u - l for u, l in parts) + low + len(parts).bit_length(), low


def coprime_base(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers, none a square, of whose powers each number is a product.

    >>> coprime_base([12, 18, 25])
    [2, 3, 5]
    """
    base: set[int] = set()
    waiting = list(set(numbers))
    while waiting:
        n = waiting.pop()
        if n == 1 or n in base:
            continue
        if (root := math.isqrt(n)) ** 2 == n:
            waiting.append(root)
        elif other := next((b for b in base if math.gcd(b, n) > 1), None):
            base.remove(other)
            common = math.gcd(other, n)
            waiting += [other // common, n // common, common]
        else:
            base.add(n)
    return sorted(base)


def multiplicity(factor: int, n: int) -> int:
    return 0 if n % factor else int(sympy.multiplicity(factor, n))


def _rank_modulo_squares(numbers: list[int]) -> int:
    base, echelon = coprime_base(numbers), list[int]()
    for n in numbers:
        parities = sum(multiplicity(b, n) % 2 << i for i, b in enumerate(base))
        for row in echelon:
            parities = min(parities, parities ^ row)
        echelon += [parities] if parities else []
    return len(echelon)


def degree(numbers: Iterable[Any]) -> int:
    """A bound on the degree of the field that these algebraic numbers generate."""
    atoms = set().union(*(x.atoms(sympy.Pow, sympy.CRootOf, type(sympy.I)) for x in numbers))
    roots = {(a.base, a.exp.q) for a in atoms if a.is_Pow and a.exp.is_Rational and a.exp.q > 1}
    whole = {(base, q) for base, q in roots if q == 2 and base.is_Integer and base > 0}
    others = [2 if a is sympy.I else a.poly.degree() for a in atoms if not a.is_Pow]
    independent = _rank_modulo_squares([int(base) for base, _ in whole])
    return int(math.prod([1 << independent, *others, *(q for _, q in roots - whole)]))


def vanishes(x: Any) -> bool:
    """Whether a real or complex constant is 0."""
    if x.is_Rational:
        return bool(x == 0)
    if _apart(x, 128):
        return False
    from .polynomials import Forms

    forms = Forms([x])
    numerator, _ = forms.quotient(x)
    if numerator == 0:
        return True
    if (size := height(x)) is not None:
        return _vanishes_algebraic(x, size)
    parts = forms.algebraic_coefficients(numerator)
    if all(height(part) is not None and vanishes(part) for part in parts):
        return True
    if _apart(x, MAX_TRANSCENDENTAL_BITS):
        return False
    raise Undecided(f"cannot tell {x} from 0 with {MAX_TRANSCENDENTAL_BITS:,} bits")


def _apart(x: Any, bits: int) -> bool:
    with flint.ctx.workprec(bits):
        return not ball(x).contains(0)


def _vanishes_algebraic(x: Any, size: tuple[float, float]) -> bool:
    gap, bits = math.ceil(size[0] + 1) * (degree([x]) - 1) + math.ceil(size[1]) + 1, 256
    while bits <= MAX_BITS:
        with flint.ctx.workprec(bits):
            z = ball(x)
            if not z.contains(0):
                return False
            if abs(z) < flint.arb(2) ** -gap:
                return True
        bits *= 2
    raise Undecided(f"cannot tell an algebraic number from 0 with {MAX_BITS:,} bits")


def is_real_constant(x: Any) -> bool:
    """Whether the imaginary part is 0."""
    imaginary = ball(x).imag
    if imaginary.is_zero() or not imaginary.contains(0):
        return bool(imaginary.is_zero())
    return _has_real_parts(x) or vanishes(x - sympy.conjugate(x))


def _has_real_parts(x: Any) -> bool:
    """Sees through the root of a disguised 0, whose ball is never real."""
    if x.is_Pow and x.exp.is_Rational:
        return _has_real_parts(x.base) and (x.exp.q == 1 or constant_sign(x.base) >= 0)
    return all(map(_has_real_parts, x.args)) if x.is_Add or x.is_Mul else ball(x).imag.is_zero()


def constant_sign(x: Any) -> int:
    """The sign of a real constant."""
    if x.is_Rational:
        return int(x.p > 0) - int(x.p < 0)
    bits = 64
    while bits <= MAX_BITS:
        with flint.ctx.workprec(bits):
            value = ball(x).real
        if not value.contains(0):
            return 1 if value > 0 else -1
        if bits == 128 and vanishes(x):
            return 0
        bits *= 2
    raise Undecided(f"cannot find the sign of a number with {MAX_BITS:,} bits")


def floor(x: Any) -> int:
    """The greatest integer that is at most a real constant."""
    bits = 64
    while True:
        with flint.ctx.workprec(bits):
            value = ball(x).real
            if value.rad() < 0.25:
                nearest = int((value.mid() + 0.5).mid().floor().unique_fmpz())
                return nearest - (constant_sign(x - nearest) < 0)
        if bits > 1 << 20:
            raise Undecided(f"{x} has no finite value")
        bits *= 4


def as_rational(x: Any) -> Any:
    """An algebraic constant as a rational, if it is seen to be one of up to 64 bits. Else None."""
    if x.free_symbols or height(x) is None:
        return None
    with flint.ctx.workprec(256):
        if not (value := ball(x)).rad() < 2.0**-200:
            return None
        mantissa, exponent = map(int, value.real.mid().man_exp())
        guess = sympy.Rational((mantissa * Fraction(2) ** exponent).limit_denominator(1 << 64))
        near = value.overlaps(ball(guess))
    return guess if near and vanishes(x - guess) else None
