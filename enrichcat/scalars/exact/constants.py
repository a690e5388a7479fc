"""The sign of an exact constant, and what follows for expressions without knowing a domain.

Balls of growing precision tell a number from zero. To show that it *is* zero, write it as a
quotient of algebraic integers: one of degree D whose conjugates are at most U in size is either
0 or at least U^(1−D), because its norm is a whole number (Burnikel, Funke, Mehlhorn, Schirra and
Schmitt's separation bound).
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import combinations

import flint
import sympy

from ...errors import TooLarge, Undecided
from ..kinds import WILD, Expr, Point, traits
from .bits import midpoint, working_precision
from .polynomials import MAX_WRITTEN, Ball, Forms, Poly, coprime_base, multiplicity, root_ball, size
from .rules import ANY, ELEMENTARY, Signs, declared, of_function, of_product, of_sum

MAX_BITS = 1 << 21  # of precision for an algebraic number
MAX_TRANSCENDENTAL_BITS = 1 << 14

_UNDEFINED = flint.acb(math.nan, math.nan)
_ON_BALLS: dict[type, Callable[..., Ball]] = {
    **{kind: getattr(flint.acb, kind.__name__) for kind in (*ELEMENTARY, sympy.log)},
    sympy.Abs: abs,
    sympy.Min: lambda *balls: reduce(flint.arb.min, map(_real, balls)),
    sympy.Max: lambda *balls: reduce(flint.arb.max, map(_real, balls)),
}

GLANCE = 24  # bits: a sign that these show, sympy finds too
MAX_RADICAND = 10_000  # bits, past which sympy takes many seconds to look for square factors


def _real(z: Ball) -> Ball:
    return z.real if z.imag.contains(0) else _UNDEFINED.real


def ball(x: Expr, at: Mapping[Expr, Ball] | None = None) -> Ball:
    """A complex ball around x, at the `working_precision`. It is not finite near any pole.

    `at` has a ball for each symbol.
    """
    if x.is_Rational:
        return flint.acb(flint.fmpq(x.p, x.q))
    if at and x.is_Symbol:
        return at[x]
    if x is sympy.I:
        return flint.acb(0, 1)
    if x is sympy.pi or x is sympy.E:
        return flint.acb.pi() if x is sympy.pi else flint.acb(1).exp()
    if isinstance(x, sympy.CRootOf):
        return flint.acb(root_ball(x, flint.ctx.prec))
    if x.is_Pow:
        base = _base(x, at) if at else _constant_base(x, flint.ctx.prec)
        if x.exp.is_Rational:
            return base**x.exp.p if base.is_finite() else _UNDEFINED
        return _applied(operator.pow, base, ball(x.exp, at))
    if (kind := type(x)) in _ON_BALLS:
        return _applied(_ON_BALLS[kind], *(ball(part, at) for part in x.args))
    if x.is_Add or x.is_Mul:
        return (sum if x.is_Add else math.prod)(ball(part, at) for part in x.args)
    if x is sympy.GoldenRatio:
        return ball(x.rewrite(sympy.sqrt))
    raise Undecided(f"there is no exact arithmetic for {x}")


def _applied(function: Callable[..., Ball], *balls: Ball) -> Ball:
    """A bounded function must not hide a pole in its argument."""
    return flint.acb(function(*balls)) if all(z.is_finite() for z in balls) else _UNDEFINED


def _narrowing(x: Expr, bits: int) -> Iterator[tuple[int, Ball]]:
    """Balls around a constant, each with its bits, which double up to `MAX_BITS`."""
    while bits <= MAX_BITS:
        with working_precision(bits):
            z = ball(x)
        yield bits, z
        bits *= 2


@lru_cache(maxsize=4096)
def finite_ball(x: Expr) -> Ball:
    """Raises `Undecided` unless x is shown to be defined."""
    for bits, z in _narrowing(x, 128):
        if z.is_finite():
            return z
        if bits >= MAX_TRANSCENDENTAL_BITS and not height(x):
            break
    raise Undecided(f"{x} may divide by zero, or have no finite value")


def _base(x: Expr, at: Mapping[Expr, Ball] | None = None) -> Ball:
    """For b^(p/q), the root b^(1/q); for any other power, b."""
    base = ball(x.base, at)
    if not x.exp.is_Rational or x.exp.q == 1:
        return base
    return base.sqrt() if x.exp.q == 2 else base.root(x.exp.q)


@lru_cache(maxsize=256)
def _constant_base(x: Expr, bits: int) -> Ball:
    with working_precision(bits):
        return _base(x)


def height(x: Expr) -> tuple[float, float] | None:
    """(u, l) such that x = α/β for algebraic integers with conjugates below 2^u and 2^l.

    None unless x is built from rationals, roots and i.
    """
    if x.is_Rational:
        return abs(x.p).bit_length(), (x.q - 1).bit_length()
    if x is sympy.I:
        return 0, 0
    if isinstance(x, sympy.CRootOf):  # Cauchy's bound, on the root times the leading coefficient
        bits = max(abs(int(c)) for c in x.poly.all_coeffs()).bit_length()
        return bits + 1, bits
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


def _rank_modulo_squares(numbers: list[int]) -> int:
    base, echelon = coprime_base(numbers), list[int]()
    for n in numbers:
        parities = sum(1 << i for i, b in enumerate(base) if multiplicity(b, n) % 2)
        for row in echelon:  # Gaussian elimination modulo 2, on the bits
            parities = min(parities, parities ^ row)
        echelon += [parities] if parities else []
    return len(echelon)


def degree(numbers: Iterable[Expr]) -> int:
    """A bound on the degree of the field that these algebraic numbers generate."""
    atoms = set().union(*(x.atoms(sympy.Pow, sympy.CRootOf, type(sympy.I)) for x in numbers))
    roots = {(a.base, a.exp.q) for a in atoms if a.is_Pow and a.exp.is_Rational and a.exp.q > 1}
    whole = {(base, q) for base, q in roots if q == 2 and base.is_Integer and base > 0}
    others = [2 if a is sympy.I else a.poly.degree() for a in atoms if not a.is_Pow]
    independent = _rank_modulo_squares([int(base) for base, _ in whole])
    return int(math.prod([1 << independent, *others, *(q for _, q in roots - whole)]))


def vanishes(x: Expr) -> bool:
    """Whether a real or complex constant is 0."""
    if x.is_Rational:
        return bool(x == 0)
    if not finite_ball(x).contains(0):
        return False
    forms = Forms([x], evident)
    numerator, _ = forms.quotient(x)
    if numerator == 0:
        return True
    if (bounds := height(x)) is not None:
        return _vanishes_algebraic(x, *bounds)
    parts = _algebraic_coefficients(forms, numerator)
    if all(height(part) is not None and vanishes(part) for part in parts):
        return True
    with working_precision(MAX_TRANSCENDENTAL_BITS):
        if not ball(x).contains(0):
            return False
    raise Undecided(f"cannot tell {x} from 0 with {MAX_TRANSCENDENTAL_BITS:,} bits")


def _algebraic_coefficients(forms: Forms, poly: Poly) -> list[Expr]:
    """The coefficients of poly as a polynomial in its other generators."""
    algebraic = [height(g) is not None for g in forms.generators]
    groups: dict[tuple[int, ...], list[Expr]] = {}
    for powers, c in poly.terms():
        pairs = list(zip(powers, algebraic, strict=False))
        own = [k if is_algebraic else 0 for k, is_algebraic in pairs]
        rest = tuple(k for k, is_algebraic in pairs if not is_algebraic)
        groups.setdefault(rest, []).append(forms.term(own, c))
    return [sympy.Add(*terms) for terms in groups.values()]


def _vanishes_algebraic(x: Expr, up: float, low: float) -> bool:
    gap = math.ceil(up + 1) * (degree([x]) - 1) + math.ceil(low) + 1  # x is 0 or above 2^−gap
    for _, z in _narrowing(x, 256):
        if not z.contains(0):
            return False
        with working_precision(64):
            if abs(z) < flint.arb(2) ** -gap:
                return True
    raise Undecided(f"cannot tell an algebraic number from 0 with {MAX_BITS:,} bits")


def is_real_constant(x: Expr) -> bool:
    """Whether the imaginary part is 0."""
    imaginary = finite_ball(x).imag
    if imaginary.is_zero() or not imaginary.contains(0):
        return bool(imaginary.is_zero())
    return _has_real_parts(x) or vanishes(x - conjugate(x))


def conjugate(x: Expr) -> Expr:
    """Of a constant. sympy's own would go by its idea of the sign of each radicand."""
    if x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Integer):
        return x.func(*map(conjugate, x.args))
    if finite_ball(x).imag.is_zero():
        return x
    if x.is_Pow and x.exp.is_Rational and is_real_constant(x.base):
        return x if constant_sign(x.base) >= 0 else x * sympy.S.NegativeOne ** (-2 * x.exp)
    return sympy.conjugate(x)


def _has_real_parts(x: Expr) -> bool:
    """Sees through the root of a disguised 0, whose ball is never real."""
    if x.is_Pow and x.exp.is_Rational:
        return _has_real_parts(x.base) and (x.exp.q == 1 or constant_sign(x.base) >= 0)
    if x.is_Add or x.is_Mul:
        return all(map(_has_real_parts, x.args))
    return bool(finite_ball(x).imag.is_zero())


def constant_sign(x: Expr) -> int:
    """The sign of a real constant."""
    if x.is_Rational:
        return int(x.p > 0) - int(x.p < 0)
    for bits, z in _narrowing(x, 64):
        if not z.real.contains(0):
            return 1 if z.real > 0 else -1
        if bits == 128 and vanishes(x):
            return 0
    raise Undecided(f"cannot find the sign of a number with {MAX_BITS:,} bits")


def floor(x: Expr) -> int:
    """The greatest integer that is at most a real constant."""
    for _, z in _narrowing(x, 64):
        if z.real.rad() < 0.25:
            nearest = round(midpoint(z.real))
            return nearest - (constant_sign(x - nearest) < 0)
    raise Undecided(f"{x} has no finite value")


@lru_cache(maxsize=4096)
def to_float(x: Expr) -> float | complex:
    """A constant, right to the last bits of a float."""
    for bits, z in _narrowing(x, 128):
        if z.is_finite() and z.rel_accuracy_bits() >= 60:
            return float(z.real) if is_real_constant(x) else complex(z)
        if bits == 512 and vanishes(x):
            return 0.0
    raise Undecided(f"cannot round a number with {MAX_BITS:,} bits")


def as_rational(x: Expr) -> Expr:
    """An algebraic constant as a rational, if it is seen to be one of up to 64 bits. Else None."""
    if x.free_symbols or height(x) is None:
        return None
    with working_precision(256):
        if not (value := ball(x)).rad() < 2.0**-200:
            return None
        guess = sympy.Rational(midpoint(value.real).limit_denominator(1 << 64))
        near = value.overlaps(ball(guess))
    return guess if near and vanishes(x - guess) else None


@lru_cache(maxsize=4096)
def is_real_valued(x: Expr) -> bool:
    """Whether x is real wherever its roots and logarithms are."""
    if not x.free_symbols:
        return is_real_constant(x)
    if any(s.is_real is False or (s.is_complex and not s.is_real) for s in x.free_symbols):
        return False
    if not x.has(sympy.I):
        return True
    forms = Forms([x], evident)
    return not any(forms.expression(poly).has(sympy.I) for poly in forms.quotient(x))


def evident(x: Expr) -> Signs:
    """The signs that x may have, by its form and without knowing a domain."""
    return _evident(x) or ANY


@lru_cache(maxsize=4096)
def _evident(x: Expr) -> Signs | None:
    """None if x may not be real."""
    if not x.free_symbols:
        with suppress(Undecided):
            return frozenset({constant_sign(x)}) if is_real_constant(x) else None
        return None
    if x.is_Symbol:
        return declared(x) if x.is_real else None
    if not (x.is_Add or x.is_Mul):
        return of_function(x, _evident)
    parts = [signs for signs in map(_evident, x.args) if signs]
    return reduce(of_sum if x.is_Add else of_product, parts) if len(parts) == len(x.args) else None


@lru_cache(maxsize=4096)
def lowest_terms(x: Expr) -> Expr:
    """x with common factors cancelled, if that is no longer than x."""
    try:
        if traits(x) & WILD and (rational := as_rational(x)) is not None:
            return rational
        forms = Forms([x], evident)
        a, b = forms.quotient(x)
    except Undecided:
        return x
    if not x.free_symbols and len(forms.squares) <= 4 and (inverse := forms.inverse(b)):
        a, b = forms.reduce(a * inverse), forms.one
        if len(a) <= 4:
            return forms.expression(a)
    if len(a) + len(b) > min(size(x), MAX_WRITTEN):
        return x
    whole = 1 if b.is_one() else math.lcm(*(int(c.q) for c in a.coeffs() + b.coeffs()))
    return min(forms.expression(a * whole) / forms.expression(b * whole), x, key=size)


# Roots, logarithms and substitutions. sympy simplifies these by its own idea of a constant's sign,
# which is wrong where many digits cancel. So each sign that it could act on is confirmed first.


def believed(x: Expr) -> Expr:
    """x, unless sympy is wrong about the sign of a constant in it."""
    if _is_misjudged(x):
        raise Undecided("so many digits cancel in a constant that sympy mistakes its sign")
    return x


@lru_cache(maxsize=1 << 12)
def _is_misjudged(x: Expr) -> bool:
    if x.is_Atom or isinstance(x, sympy.CRootOf):
        return False
    if any(map(_is_misjudged, x.args)):
        return True
    with suppress(Undecided):
        if not x.free_symbols and _is_faint(x) and is_real_constant(x):
            return (sign := constant_sign(x)) != 0 and sign not in declared(x)
    return False


def _is_faint(x: Expr) -> bool:
    with working_precision(GLANCE):
        return bool(ball(x).real.contains(0))


def power(a: Expr, t: Expr) -> Expr:
    if t.is_Integer:
        return a**t
    if a.is_Rational and t.is_Rational and max(abs(a.p), a.q) >> MAX_RADICAND:
        raise TooLarge(f"an exact root is limited to numbers of {MAX_RADICAND:,} bits")
    try:
        return believed(a) ** t
    except (ValueError, OverflowError) as error:  # as for 25·10⁷⁰ + 1, in sympy 1.14
        raise Undecided("sympy failed to factor a large number under a root") from error


def replaced(x: Expr, values: Point) -> Expr:
    """`xreplace`, but not of the bound variable of a polynomial's root, nor in a false case."""
    values = {**values, **{root: root for root in x.atoms(sympy.CRootOf)}}
    for argument in _judged(x):
        if argument.is_Piecewise and argument not in values:
            values[argument] = _replaced_cases(argument, values)
        believed(argument.xreplace(values))
    return x.xreplace(values)


def _replaced_cases(x: Expr, values: Point) -> Expr:
    pieces = []
    for value, test in x.args:
        if (test := replaced(test, values)) is not sympy.false:
            pieces.append((replaced(value, values), test))
        if test is sympy.true:
            break
    return sympy.Piecewise(*pieces) if pieces else sympy.nan


def has_real_roots(x: Expr, values: Point) -> bool:
    """Do the values leave no radicand negative? sympy would take 0·√−1 for 0."""
    roots = (root for root in x.atoms(sympy.Pow) if root.free_symbols and not root.exp.is_Integer)
    radicands = (replaced(root.base, values) for root in roots)
    return not any(r.is_number and is_real_constant(r) and constant_sign(r) < 0 for r in radicands)


@lru_cache(maxsize=1 << 12)
def _judged(x: Expr) -> tuple[Expr, ...]:
    """What sympy may ask the sign of as it builds x again, the innermost first."""
    if not x.free_symbols or x.is_Piecewise:
        return (x,) if x.is_Piecewise else ()
    inner = [each for part in x.args for each in _judged(part)]
    if x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Integer):
        return tuple(inner)
    gaps = combinations(x.args, 2) if isinstance(x, sympy.Max | sympy.Min) else ()
    return (*inner, *x.args, *(a - b for a, b in gaps))
