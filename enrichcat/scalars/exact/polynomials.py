"""Polynomials: expressions as their quotients, elimination, and real roots.

As quotients of polynomials, equal expressions tend to look alike. The variables, or *generators*,
are the symbols, square roots, i, and whatever else is not arithmetic. Roots and logarithms are
first split over the factors of their arguments, wherever the signs of the factors are known. A
root then occurs at most to the first power.

Exponentials with symbols are monomials in a few of them. Sines and cosines are polynomials in those
of a few angles, and such a sine is treated as a root of 1 − cos².
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import mul
from typing import Any

import flint
import sympy

from ...errors import Undecided
from ..kinds import Expr
from .bits import midpoint, working_precision
from .rules import Signs

MAX_TERMS = 1_000_000  # in one product of polynomials
MAX_WRITTEN = 1100  # terms of a polynomial that is written out, besides two for each generator
MAX_WORK = 30_000_000  # terms in all the products of one ring
MAX_POWER = 10_000  # a higher power is a generator of its own
MAX_DEGREE = 200  # of a polynomial that is factored, or whose roots are isolated
MAX_MULTIPLE = 24  # of an exponent or an angle, that is related to it
MAX_FACTORED = 4000  # its terms times its degree, in several generators

Poly = Any  # flint.fmpq_mpoly
Ball = Any  # flint.acb
Kind = Callable[[Expr], Expr]  # sympy.sqrt or sympy.log
Split = tuple[Expr, list[tuple[Expr, int]]]  # a positive rational, and factors with their powers

MAX_HEIGHT = 4000  # bits of a coefficient
MAX_BITS = 40_000  # the degree times those bits
SHORT = 192  # the same product, up to which sympy can be left to evaluate a root
LOW = 1200  # bits of a coefficient, up to which roots are isolated quickly wherever they lie

Coefficients = tuple[int, ...]  # from the constant term up


class Forms:
    """One ring of polynomials for some expressions.

    `squares` gives the square of each generator that is a root or i. The square involves only
    later generators. `signs` gives those that a factor under a root or a logarithm may have.
    """

    def __init__(self, expressions: Iterable[Expr], signs: Callable[[Expr], Signs]):
        self._signs, self._work = signs, 0
        self._splits: dict[tuple[Kind, Expr], Split] = {}
        self._radicands: dict[Expr, None] = {}  # inner ones first
        self._atoms: dict[Expr, None] = {}
        self._seen: set[Expr] = set()
        self._quotients: dict[Expr, tuple[Poly, Poly]] = {}
        self._exponents: dict[Expr, tuple[Expr, Expr]] = {}  # an angle has the base i
        for x in expressions:
            self._visit(x)
        self._monomials = monomials(self._exponents, MAX_MULTIPLE)
        units = dict.fromkeys(unit for each in self._monomials.values() for unit in each)
        self._atoms |= dict.fromkeys(atom for unit in units for atom in _generators(*unit))
        # The rationals under roots, and those under logarithms, are split over coprime integers.
        rationals = [(key[0], c) for key, (c, _) in self._splits.items()]
        self._base = {
            kind: coprime_base(n for k, c in rationals if k is kind for n in (c.p, c.q))
            for kind in (sympy.sqrt, sympy.log)
        }
        self._atoms |= dict.fromkeys(map(sympy.log, self._base[sympy.log]))
        radicands = list(reversed(self._radicands))
        radicands.sort(key=lambda x: x in self._atoms)  # outer roots first, and symbols' last
        radicands += map(sympy.Integer, self._base[sympy.sqrt])
        # A symbol under a root is the square of that root, and needs no generator of its own.
        atoms = [a for a in self._atoms if a not in self._radicands]
        self.generators = [*map(sympy.sqrt, radicands), *atoms]
        self.ring = flint.fmpq_mpoly_ctx.get(("x", max(1, len(self.generators))), "lex")
        self.variables = self.ring.gens()
        self.one = self.ring.constant(1)
        self._root = dict(zip(radicands, self.variables, strict=False))
        self._atom = dict(zip(atoms, self.variables[len(radicands) :], strict=False))
        self._atom |= {a: self._root[a] ** 2 for a in self._atoms if a in self._radicands}
        self.squares: dict[int, Poly] = {}
        if sympy.I in self._atom:
            self.squares[self.generators.index(sympy.I)] = -self.one
        for sine, cosine in (_generators(*unit) for unit in units if unit[0] is sympy.I):
            if sine in self.generators:  # and not only its root
                self.squares[self.generators.index(sine)] = 1 - self._atom[cosine] ** 2
        for i, radicand in reversed(list(enumerate(radicands))):
            if radicand not in self._atoms:
                self.squares[i], denominator = self.quotient(radicand)
                if not denominator.is_one():
                    raise Undecided(f"there is no exact arithmetic for the root of {radicand}")

    def _visit(self, x: Expr) -> None:
        if x.is_Rational or x in self._seen:
            return
        self._seen.add(x)
        if x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Integer and abs(x.exp) <= MAX_POWER):
            for part in x.args:
                self._visit(part)
        elif (key := _splittable(x)) and (split := self._split(key[1])):
            self._splits[key] = split
            for factor, power in split[1]:
                if key[0] is sympy.log:
                    self._atoms[sympy.log(factor)] = None
                    continue
                self._visit(factor)
                if power % 2:
                    self._radicands[factor] = None
        elif (expanded := _expanded(x)) != x:
            self._visit(expanded)
        elif isinstance(x, sympy.sin | sympy.cos) and x.free_symbols:
            self._exponents[x] = sympy.I, x.args[0]
        elif (pair := x.as_base_exp())[1].free_symbols and self._signs(pair[0]) == {1}:
            self._exponents[x] = pair
        else:
            self._atoms[x] = None

    def _split(self, x: Expr) -> Split | None:
        """x as a positive rational times powers of factors that are never negative."""
        if x.is_Rational:
            return (x, []) if x > 0 else None
        inner = Forms([x], self._signs)
        constant, factors = sympy.S.One, []
        for poly, direction in zip(inner.quotient(x), (1, -1), strict=True):
            content, irreducibles = factored(poly)
            constant *= sympy.Rational(int(content.p), int(content.q)) ** direction
            for irreducible, power in irreducibles:
                factor = inner.expression(irreducible)
                signs = self._signs(factor)
                if signs >= {-1, 1} or factor.is_Pow or factor.is_Mul:
                    return self._split_whole(x, inner)
                flip = -1 if -1 in signs else 1
                constant *= flip**power
                factors.append((flip * factor, int(power) * direction))
        return (constant, factors) if constant > 0 else None

    def _split_whole(self, x: Expr, inner: "Forms") -> Split | None:
        numerator, denominator = inner.quotient(x)
        whole = denominator.is_one() and -1 not in self._signs(x)
        return (sympy.S.One, [(inner.expression(numerator), 1)]) if whole else None

    def times(self, a: Poly, b: Poly) -> Poly:
        """A product, within the limits of work."""
        terms = len(a) * len(b)
        self._work += terms + 20
        if terms > MAX_TERMS or self._work > MAX_WORK:
            raise Undecided(f"exact algebra passed its limit of {MAX_WORK:,} terms of work")
        return a * b

    def quotient(self, x: Expr) -> tuple[Poly, Poly]:
        """The numerator and denominator of an expression made of the parts of those given."""
        if x not in self._quotients:
            self._quotients[x] = self._convert(x)
        return self._quotients[x]

    def _convert(self, x: Expr) -> tuple[Poly, Poly]:
        if x.is_Rational:
            return self.ring.constant(flint.fmpq(x.p, x.q)), self.one
        if x in self._atom:
            return self._atom[x], self.one
        if x.is_Add:
            a, b = 0 * self.one, self.one
            for c, d in map(self.quotient, x.args):
                if b == d:
                    a = a + c
                else:
                    a, b = self._lowest(self.times(a, d) + self.times(c, b), self.times(b, d))
            return self._lowest(a, b)
        if x.is_Mul:
            return self._product((self.quotient(part), 1) for part in x.args)
        if x.is_Pow and x.exp.is_Integer:
            return self._product([(self.quotient(x.base), int(x.exp))])
        if x in self._monomials:
            return self._of_monomial(x)
        if (key := _splittable(x)) is None or key not in self._splits:
            return self.quotient(_expanded(x))
        constant, factors = self._splits[key]
        for n in self._base[key[0]]:
            if power := multiplicity(n, constant.p) - multiplicity(n, constant.q):
                factors = [*factors, (sympy.Integer(n), power)]
        if key[0] is sympy.log:
            logs = (power * self._atom[sympy.log(f)] for f, power in factors)
            return sum(logs, self.ring.constant(0)), self.one
        parts = [(self.quotient(f), power // 2) for f, power in factors]
        parts += [((self._root[f], self.one), 1) for f, power in factors if power % 2]
        return self._product([(self._product(parts), x.exp.p)])

    def _of_monomial(self, x: Expr) -> tuple[Poly, Poly]:
        """A product of powers or, by de Moivre's formula, of rotations."""
        factors = [
            ([self._atom[g] for g in _generators(*u)], k) for u, k in self._monomials[x].items()
        ]
        if not isinstance(x, sympy.sin | sympy.cos):
            return self._product(((g, self.one), k) for (g,), k in factors)
        sine, cosine = 0 * self.one, self.one
        for (s, c), k in factors:
            for turn in [s if k > 0 else -s] * abs(k):
                times = self.times
                sine, cosine = (
                    times(sine, c) + times(cosine, turn),
                    times(cosine, c) - times(sine, turn),
                )
        return self.reduce(sine if isinstance(x, sympy.sin) else cosine), self.one

    def _product(self, powers: Iterable[tuple[tuple[Poly, Poly], int]]) -> tuple[Poly, Poly]:
        a = b = self.one
        for (c, d), power in powers:
            c, d, power = (c, d, power) if power >= 0 else (d, c, -power)
            while power:
                if power % 2:
                    a, b = self.times(a, c), self.times(b, d)
                if power := power // 2:
                    c, d = self.reduce(self.times(c, c)), self.reduce(self.times(d, d))
        return self._lowest(a, b)

    def _lowest(self, a: Poly, b: Poly) -> tuple[Poly, Poly]:
        a, b = self.reduce(a), self.reduce(b)
        if b == 0:
            raise Undecided("an expression divides by zero")
        if max(*a.degrees(), *b.degrees()) > 10 * MAX_POWER:
            raise Undecided(f"a polynomial has a degree above {10 * MAX_POWER:,}")
        common = a.gcd(b) * b.leading_coefficient()
        return (a, b) if common.is_one() else (a / common, b / common)

    def reduce(self, poly: Poly) -> Poly:
        """Replace the squares of roots by what they equal."""
        degrees = poly.degrees()
        for i in sorted(self.squares):
            if degrees[i] > 1:
                poly %= self.variables[i] ** 2 - self.squares[i]
                degrees = poly.degrees()
        return poly

    def over_root(self, poly: Poly) -> tuple[int, Poly, Poly] | None:
        """(i, a, b) with poly = a + b·r, for its outermost root r, which is generator i."""
        degrees = poly.degrees()
        i = min((i for i in self.squares if degrees[i] > 0), default=None)
        return None if i is None else (i, poly.subs({i: 0}), poly.derivative(i))

    def norm(self, i: int, a: Poly, b: Poly) -> Poly:
        """(a + b·r)(a − b·r), for the root r that is generator i."""
        return self.reduce(self.times(a, a) - self.times(self.times(b, b), self.squares[i]))

    def inverse(self, poly: Poly) -> Poly | None:
        """1/poly, where multiplying by conjugates leaves a rational other than 0."""
        cofactor, poly = self.one, self.reduce(poly)
        while parts := self.over_root(poly):
            i, a, b = parts
            cofactor = self.reduce(self.times(cofactor, a - b * self.variables[i]))
            poly = self.norm(i, a, b)
        return cofactor / poly if poly != 0 and poly.is_constant() else None

    def expression(self, poly: Poly, names: Sequence[Expr] = ()) -> Expr:
        """A polynomial as a sympy expression, in its generators or in other names for them."""
        if len(poly) > MAX_WRITTEN + 2 * len(self.generators):
            raise Undecided(f"an expression passed the limit of {MAX_WRITTEN:,} terms")
        return sympy.Add(*(self.term(powers, c, names) for powers, c in poly.terms()))

    def term(self, powers: Iterable[int], c: flint.fmpq, names: Sequence[Expr] = ()) -> Expr:
        factors = (g ** int(k) for g, k in zip(names or self.generators, powers, strict=False) if k)
        return sympy.Mul(sympy.Rational(int(c.p), int(c.q)), *factors)


def _expanded(x: Expr) -> Expr:
    """With a sum in an exponent, a phase, or the constant part of an angle taken apart."""
    if isinstance(x, sympy.sin | sympy.cos) and x.free_symbols:
        a, b = x.args[0].expand().as_independent(*x.free_symbols, as_Add=True)
        turned = sympy.cos(b) if isinstance(x, sympy.sin) else -sympy.sin(b)
        return sympy.cos(a) * x.func(b) + sympy.sin(a) * turned if a else x
    if isinstance(x, sympy.exp) and x.free_symbols and (angle := x.exp.as_coefficient(sympy.I)):
        return sympy.cos(angle) + sympy.I * sympy.sin(angle)
    return sympy.expand_power_exp(x, deep=False)


def _generators(base: Expr, exponent: Expr) -> list[Expr]:
    if base is sympy.I:
        return [f(exponent, evaluate=False) for f in (sympy.sin, sympy.cos)]
    return [base**exponent]


def monomials(
    powers: Mapping[Expr, tuple[Expr, Expr]], most: int
) -> dict[Expr, dict[tuple[Expr, Expr], int]]:
    """Each power, given by its base and exponent, as a monomial in a few others, given likewise.

    So 2⁻ᵗ, 6⁻ᵗ and 9⁻ᵗ are x, xy and y². Those that would need a degree above `most` stay apart.
    """
    rationals = [base for base, _ in powers.values() if base.is_Rational]
    primes = coprime_base(n for base in rationals for n in (base.p, base.q))
    uses: dict[tuple[Expr, Expr], dict[Expr, Expr]] = defaultdict(dict)
    for power, (base, exponent) in powers.items():
        factors = {base: 1}
        if base.is_Rational:
            factors = {n: multiplicity(n, base.p) - multiplicity(n, base.q) for n in primes}
        for c, unit in (
            t.as_coeff_Mul(rational=True) for t in sympy.Add.make_args(exponent.expand())
        ):
            for factor, k in factors.items():
                if k * c:
                    uses[sympy.S(factor), unit][power] = k * c
    found: dict[Expr, dict[tuple[Expr, Expr], int]] = {power: {} for power in powers}
    for (factor, unit), amounts in uses.items():
        step = abs(reduce(sympy.gcd, amounts.values()))
        is_shared = max(map(abs, amounts.values())) <= most * step
        step = -step if min(amounts.values()) < 0 and factor is not sympy.I else step
        for power, k in amounts.items():
            found[power][factor, unit * (step if is_shared else k)] = (
                int(k / step) if is_shared else 1
            )
    return found


def factored(poly: Poly) -> tuple[flint.fmpq, list[tuple[Poly, int]]]:
    """A rational, and factors with their powers. A large polynomial loses only its monomial."""
    if poly == 0:
        return flint.fmpq(0), []
    monomial = poly.term_content()
    rest = poly / monomial
    degree, generators = rest.total_degree(), sum(k > 0 for k in rest.degrees())
    is_small = degree <= MAX_DEGREE and (generators < 2 or len(rest) * degree <= MAX_FACTORED)
    scale, factors = rest.factor() if is_small else (flint.fmpq(1), [(rest, 1)])
    powers = zip(poly.context().gens(), monomial.degrees(), strict=True)
    return scale, [*((x, k) for x, k in powers if k), *factors] if monomial != 1 else factors


def content(polys: Iterable[Poly]) -> flint.fmpq:
    """The greatest rational of which every coefficient is a whole multiple."""
    coefficients = [c for poly in polys for c in poly.coeffs()]
    numerator = math.gcd(*(int(c.p) for c in coefficients))
    return flint.fmpq(numerator, math.lcm(*(int(c.q) for c in coefficients)))


def on_balls(poly: Poly, values: list[Ball]) -> Ball:
    """A ball around the value of poly, given one around each generator's."""
    total = flint.acb(0)
    for powers, c in poly.terms():
        factors = (x ** int(k) for x, k in zip(values, powers, strict=True) if k)
        total += math.prod(factors, start=flint.acb(c))
    return total


def _splittable(x: Expr) -> tuple[Kind, Expr] | None:
    """(sqrt, b) for an odd power of √b, and (log, b) for log b."""
    if x.is_Pow and x.exp.is_Rational and x.exp.q == 2 and abs(x.exp) <= MAX_POWER:
        return sympy.sqrt, x.base
    return (sympy.log, x.args[0]) if isinstance(x, sympy.log) else None


@lru_cache(maxsize=4096)
def size(x: Expr) -> int:
    """The number of nodes in an expression."""
    return 1 + sum(map(size, x.args))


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


def eliminated(
    rows: list[list[Poly]],
    i: int,
    j: int,
    over_previous: Callable[[Poly], Poly],
    times: Callable[[Poly, Poly], Poly] = mul,
) -> Iterator[list[Poly]]:
    """A step of Bareiss's elimination: the other rows and columns, after a pivot at (i, j).

    Each entry stays a minor of the matrix, and so grows slowly.
    `over_previous` divides by the pivot before this one, which leaves no remainder.
    """
    top = rows[i]
    columns = [k for k in range(len(top)) if k != j]
    for row in rows[:i] + rows[i + 1 :]:
        yield [over_previous(times(top[j], row[k]) - times(row[j], top[k])) for k in columns]


# Real roots in one variable. flint isolates them, and sympy names them.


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


def _named(c: Coefficients) -> list[Expr]:
    """The real roots of an irreducible polynomial."""
    poly = sympy.Poly(c[::-1], sympy.Symbol("x"))
    is_short = poly.degree() * max(map(int.bit_length, c)) <= SHORT
    return [(sympy.CRootOf if is_short else RealRoot)(poly, k) for k in range(len(_isolated(c)))]


class RealRoot(sympy.CRootOf):  # type: ignore[misc]
    """A real root of an irreducible polynomial with long coefficients, which flint evaluates.

    sympy would factor the coefficients, and isolate the roots again. Neither has a limit.
    """

    is_real = True

    def __new__(cls, poly: Expr, index: int) -> Any:
        root = sympy.Expr.__new__(cls)
        root.poly, root.index = sympy.PurePoly(poly), int(index)
        return root

    def eval_rational(self, dx: Any = None, dy: Any = None, n: int = 15) -> Expr:
        """To n digits, or within dx. sympy's `evalf` asks this."""
        bits = max(4 * n, int(1 / dx).bit_length() if dx else 0)
        return sympy.Rational(midpoint(root_ball(self, bits + _safe_bits(_coefficients(self)))))


def _coefficients(root: Expr) -> Coefficients:
    return tuple(map(int, reversed(root.poly.all_coeffs())))


@lru_cache(maxsize=256)
def _isolated(coefficients: Coefficients) -> list[Ball]:
    """Disjoint balls around a square-free polynomial's real roots, in order."""
    centre, poly = _centred(coefficients)
    with working_precision(_safe_bits(coefficients)):
        if poly.height_bits() > LOW and not _separates(poly):
            raise Undecided("the roots of a polynomial are too close together")
        found = [z for z, _ in poly.complex_roots()]
    with working_precision(2 * max(z.bits() for z in found) + 4 * MAX_BITS):  # they stay apart
        return sorted((z.real + centre for z in found if z.imag.is_zero()), key=lambda x: x.mid())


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
    coefficients = _coefficients(root)
    if root.index >= len(real := _isolated(coefficients)):
        raise Undecided(f"there is no exact arithmetic for {root}")
    if bits <= (safe := _safe_bits(coefficients)):
        return real[root.index]
    x, poly = root_ball(root, bits // 2 + 32), flint.fmpz_poly(list(coefficients))
    with working_precision(bits + safe):
        for _ in range(2):
            narrowed = x.mid() - poly(x.mid()) / poly.derivative()(x)
            x = narrowed if narrowed.rad() < x.rad() else x
    return x
