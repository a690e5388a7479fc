"""The real roots of a polynomial in one variable. flint isolates them, and sympy names them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import flint
import sympy
from sympy.polys.rootisolation import RealInterval
from sympy.polys.rootoftools import _reals_cache

from ...errors import Undecided
from ..kinds import Expr
from .bits import midpoint, working_precision
from .polynomials import MAX_DEGREE, Ball, Poly

MAX_HEIGHT = 4000  # bits of a coefficient
MAX_BITS = 40_000  # the degree times those bits
LOW = 1200  # bits of a coefficient, up to which roots are isolated quickly wherever they lie

Coefficients = tuple[int, ...]  # from the constant term up


def real_zeros(poly: Poly) -> Iterator[Expr]:
    """The distinct real roots of a polynomial in one generator."""
    if poly.total_degree() > MAX_DEGREE:
        raise Undecided(f"a polynomial has a degree above {MAX_DEGREE}")
    coefficients = {int(sum(powers)): c for powers, c in poly.terms()}
    dense = [coefficients.get(k, 0) for k in range(max(coefficients, default=0) + 1)]
    factors: Any = flint.fmpq_poly(dense).numer().factor()[1]
    for factor, _ in factors:
        c, height = tuple(map(int, factor.coeffs())), factor.height_bits()
        if len(c) == 2:
            yield sympy.Rational(-c[0], c[1])
        elif height > min(MAX_HEIGHT, MAX_BITS // factor.degree()):
            raise Undecided(f"a polynomial has coefficients of {height:,} bits")
        elif len(c) > 3:
            yield from _named(c)
        elif (discriminant := c[1] ** 2 - 4 * c[0] * c[2]) > 0:
            yield from _of_quadratic(c, discriminant)


def _of_quadratic(c: Coefficients, discriminant: int) -> list[Expr]:
    try:
        root = sympy.sqrt(discriminant)
    except (ValueError, OverflowError):  # sympy 1.14 fails to factor some large numbers
        return _named(c)
    return [(-c[1] + side * root) / (2 * c[2]) for side in (-1, 1)]


def _named(coefficients: Coefficients) -> list[Expr]:
    """The real roots of an irreducible polynomial.

    Left to itself, sympy would factor the coefficients, and then isolate the roots again at the
    first question about one. Neither has a limit, so it is handed the intervals.
    """
    dense = list(map(sympy.ZZ, reversed(coefficients)))
    poly, (real, others) = sympy.PurePoly(dense, sympy.Symbol("x")), _isolated(coefficients)
    if poly not in _reals_cache:
        intervals = (_interval(x, [0, *(z for z in real + others if z is not x)]) for x in real)
        _reals_cache[poly] = [RealInterval(ends, dense, sympy.ZZ) for ends in intervals]
    return [sympy.CRootOf._new(poly, k) for k in range(len(real))]


def _interval(x: Ball, others: list[Ball]) -> tuple[Any, Any]:
    """Short fractions around x, so far from the others that Descartes's rule counts one root."""
    with working_precision(64):
        mantissa, exponent = min(abs(z - x).lower() for z in others).man_exp()
    step = sympy.QQ(2) ** int(mantissa.bit_length() + exponent - 5)
    if not mantissa > 0 or not _fraction(x.rad()) < step:
        raise Undecided("the roots of a polynomial are too close together")
    steps = _fraction(x) / step
    below = steps.numerator // steps.denominator
    return (below - 1) * step, (below + 2) * step


def _fraction(x: Ball) -> Any:
    return sympy.QQ(*midpoint(x).as_integer_ratio())


@lru_cache(maxsize=256)
def _isolated(coefficients: Coefficients) -> tuple[list[Ball], list[Ball]]:
    """Disjoint balls around a square-free polynomial's real roots, in order, and its others."""
    centre, poly = _centred(coefficients)
    with working_precision(_safe_bits(coefficients)):
        if poly.height_bits() > LOW and not _separates(poly):
            raise Undecided("the roots of a polynomial are too close together")
        found = [z for z, _ in poly.complex_roots()]
    with working_precision(2 * max(z.bits() for z in found) + 4 * MAX_BITS):  # they stay apart
        roots = [z + centre for z in found]
        real = sorted((z.real for z in roots if z.imag.is_zero()), key=lambda x: x.mid())
    return real, [z for z in roots if not z.imag.is_zero()]


def _centred(coefficients: Coefficients) -> tuple[int, Any]:
    """c and p(x + c), with c the mean of the roots if that makes the coefficients shorter."""
    poly: Any = flint.fmpz_poly(list(coefficients))
    mean = -coefficients[-2] // (coefficients[-1] * poly.degree())
    moved = poly(flint.fmpz_poly([mean, 1]))
    return (mean, moved) if moved.height_bits() < poly.height_bits() else (0, poly)


def _separates(poly: Any) -> bool:
    """Within a bounded search. `complex_roots` has no bound, and a far cluster takes it minutes."""
    try:
        return bool(flint.acb_poly(poly).roots(maxprec=4 * MAX_HEIGHT))
    except ValueError:
        return False


def _safe_bits(coefficients: Coefficients) -> int:
    return 256 + 2 * max(map(int.bit_length, coefficients))


@lru_cache(maxsize=256)
def root_ball(root: Expr, bits: int) -> Ball:
    """A real `CRootOf`, narrowed by Newton's method on intervals, which never loses it."""
    coefficients = tuple(map(int, reversed(root.poly.all_coeffs())))
    if root.index >= len(real := _isolated(coefficients)[0]):
        raise Undecided(f"there is no exact arithmetic for {root}")
    if bits <= (safe := _safe_bits(coefficients)):
        return real[root.index]
    x, poly = root_ball(root, bits // 2 + 32), flint.fmpz_poly(list(coefficients))
    with working_precision(bits + safe):
        for _ in range(2):
            narrowed = x.mid() - poly(x.mid()) / poly.derivative()(x)
            x = narrowed if narrowed.rad() < x.rad() else x
    return x
