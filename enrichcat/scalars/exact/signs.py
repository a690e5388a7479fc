"""The signs that an expression may take where some conditions are positive.

The answer may hold a sign that never occurs, but never lacks one that does. It is sharp for
quotients of polynomials and square roots in one symbol. The quick routes come first: the signs of
coefficients and factors, the rules for functions, and the roots on a line. The solver is last.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice, product

import sympy

from ...errors import InvalidInput, Undecided
from ..kinds import Conditions, Expr, rationalized
from . import constants
from .bits import working_precision
from .cells import ball_at, clear_sign, is_plainly_inside, signs_on_line, simple_points, symbols_of
from .constants import ball, believed, constant_sign, is_real_constant, is_real_valued
from .polynomials import MAX_DEGREE, Forms, Poly, factored, size
from .rules import (
    ANY,
    KNOWN,
    POSITIVE,
    ZERO,
    Signs,
    as_claim,
    compared,
    declared,
    divisors,
    functions,
    has_sign,
    is_junction,
    of_function,
    of_product,
    of_sum,
)

MAX_GLANCES = 5_000  # parts of expressions that are evaluated, to spare the solver a question
MAX_ROOTS = 8  # square roots that are squared away from one polynomial

# The solver does not count its work on large polynomials, so it is not given any.
MAX_ASKED_DEGREE = 12
MAX_BULK = 20_000  # a question's nodes, times the monomials of its degree in its symbols and roots

_STEPS = (sympy.floor, sympy.ceiling, sympy.Mod)  # no poles, if the modulus is a number
_OPERATIONS = (sympy.Add, sympy.Mul, sympy.Abs, sympy.Min, sympy.Max)


def absolute(x: Expr, conditions: Conditions) -> Expr:
    """|x|, without the bars where its sign is known."""
    signs = possible(x, conditions)
    return x if -1 not in signs else -x if 1 not in signs else sympy.Abs(x, evaluate=False)


def conjugate(x: Expr, conditions: Conditions) -> Expr:
    """The complex conjugate. With symbols, every part but i must be shown to be real."""
    if not x.free_symbols:
        with working_precision(64):
            is_real = ball(x).imag.is_zero()
        return x if is_real else constants.conjugate(believed(x))
    if (part := unreal_part(x, conditions)) is not None:
        raise InvalidInput(f"{part} may not be real: write a complex entry as x + I*y")
    return x.xreplace({sympy.I: -sympy.I})


def unreal_part(x: Expr, conditions: Conditions) -> Expr:
    """A part of x, other than i, that is not shown to be real. None if there is none."""
    finder = _Signs([x := rationalized(x)], related(x.free_symbols, conditions))
    for part in Forms([x], finder.of_part).generators:
        if part is not sympy.I and (part.has(sympy.I) or finder.of_atom(part) is None):
            return part
    return None


def real_equations(x: Expr, conditions: Conditions) -> list[Expr]:
    """Real expressions that are all 0 just where x is. Just x, unless i is all that is not real."""
    if not x.has(sympy.I) or unreal_part(x, conditions) is not None:
        return [x]
    forms = forms_on([x], conditions)
    top = forms.quotient(x)[0]
    if sympy.I not in forms.generators:
        return [forms.expression(top)]
    i = forms.generators.index(sympy.I)
    return [forms.expression(part) for part in (top.subs({i: 0}), top.derivative(i))]


def forms_on(expressions: Iterable[Expr], conditions: Conditions) -> Forms:
    """Forms whose roots are split as far as the conditions allow."""
    return Forms(expressions, lambda x: possible(x, conditions))


@lru_cache(maxsize=64)
def _by_symbol(conditions: Conditions) -> dict[Expr, list[Expr]]:
    index: dict[Expr, list[Expr]] = {}
    for condition in conditions:
        for symbol in condition.free_symbols:
            index.setdefault(symbol, []).append(condition)
    return index


def related(symbols: Iterable[Expr], conditions: Conditions) -> Conditions:
    """The conditions that bear on these symbols, directly or through one another."""
    index, seen = _by_symbol(conditions), set(symbols)
    found: dict[Expr, None] = {}
    waiting = sorted(seen, key=str)
    while waiting:
        for condition in index.get(waiting.pop(), ()):
            if condition not in found:
                found[condition] = None
                waiting += sorted(condition.free_symbols - seen, key=str)
                seen |= condition.free_symbols
    return tuple(found)


def possible(x: Expr, conditions: Conditions) -> Signs:
    """A set that holds the sign of x at each point where x is defined and the conditions hold.

    Where x may not be real, it holds every sign.

    >>> from sympy.abc import p
    >>> sorted(possible(1 - 4 * p * (1 - p), (p, 1 - p)))
    [0, 1]
    """
    x = rationalized(x)
    if not x.free_symbols:
        return frozenset({constant_sign(x)}) if is_real_constant(x) else ANY
    return _possible(x, tuple(map(rationalized, related(x.free_symbols, conditions))))


@lru_cache(maxsize=1 << 14)
def _possible(x: Expr, conditions: Conditions) -> Signs:
    if x in conditions:
        return POSITIVE
    if x.is_Symbol and not conditions and is_real_valued(x):
        return declared(x)
    signs = ANY
    with suppress(Undecided):
        signs = _Signs([x], conditions).signs(x)
    if len(signs) == 1:
        return signs
    with suppress(Undecided):
        if (on_line := signs_on_line(x, conditions)) is not None:
            signs = signs & on_line or signs  # none occurs if x is nowhere defined
            if not any(symbol.is_integer for symbol in x.free_symbols):
                return signs
    return _narrowed(x, conditions, signs)


def _narrowed(x: Expr, conditions: Conditions, signs: Signs) -> Signs:
    """Without the signs that the solver rules out. It is not asked about one that is seen."""
    seen: set[int | None] = set()
    points = simple_points(symbols_of([x, *conditions]), {})
    for point in islice(points, 1 + MAX_GLANCES // sum(map(size, (x, *conditions)))):
        with suppress(Undecided):
            if is_plainly_inside(point, conditions):
                seen.add(clear_sign(ball_at(x, point)))
        if seen >= signs or seen >= {-1, 1}:
            return signs
    for sign in (-1, 1, 0):
        is_open = len(signs) > 1 and sign in signs - seen and (sign or signs != ANY)
        if is_open and never([(x, frozenset({sign}))], conditions):
            signs -= {sign}
    return signs


def never(claims: Sequence[tuple[Expr, Signs]], conditions: Conditions) -> bool:
    """Whether the solver shows that no point of the domain gives each x one of its signs."""
    conditions = tuple(map(rationalized, conditions))
    choices = [c for c in conditions if is_junction(c) and all(map(is_algebraic, compared([c])))]
    claims = [*claims, *(as_claim(c) for c in conditions if not is_junction(c))]
    with suppress(Undecided):
        finder = _Signs([x for x, _ in claims], conditions)
        question = small([*finder.relaxed(claims), *choices])
        from .solver import is_impossible

        return is_impossible(question)
    return False


def pole_conditions(expressions: list[Expr], conditions: Conditions) -> list[Expr]:
    """What must be positive, besides the conditions, for the expressions to have no pole."""
    for part in (part for x in expressions for part in functions(x)):
        is_step = type(part) in _STEPS and all(y.is_Rational for y in part.args[1:])
        has_gap = part.is_Piecewise and part.args[-1].cond is not sympy.true
        if has_gap or not (is_step or type(part) in KNOWN):
            raise Undecided(f"it is not known where {part} is defined")
    signs = partial(possible, conditions=conditions)
    found = {d for x in expressions for d in divisors(x, signs) if 0 in signs(d)}
    return [x for x in map(_squared_modulus, sorted(found, key=_innermost)) if 0 in signs(x)]


def _innermost(x: Expr) -> tuple[int, str]:
    return size(x), str(x)


def _squared_modulus(x: Expr) -> Expr:
    return sympy.expand(x * x.xreplace({sympy.I: -sympy.I})) if x.has(sympy.I) else x**2


class _Signs:
    """Signs of polynomials, from the signs of their generators and from the conditions."""

    def __init__(self, expressions: list[Expr], conditions: Conditions) -> None:
        self.conditions = conditions
        # A part is judged by conditions without roots, so that no condition waits on itself.
        self.plain = tuple(
            c for c in conditions if all(x.is_rational_function() for x in compared([c]))
        )
        self.forms = Forms([*expressions, *compared(conditions)], self.of_part)
        self.known: dict[int, Signs | None] = {}

    def of_part(self, x: Expr) -> Signs:
        return POSITIVE if x in self.conditions else possible(x, self.plain)

    def signs(self, x: Expr) -> Signs:
        numerator, denominator = self.forms.quotient(x)
        if numerator == 0:
            return ZERO
        if not self._is_real(x):
            return ANY
        signs = of_product(self._of(numerator), self._of(denominator) - ZERO or ANY)
        return signs if len(signs) == 1 else signs & self._of_logarithms(x)

    def _is_real(self, x: Expr) -> bool:
        return all(self._of_generator(i) for poly in self.forms.quotient(x) for i in _used(poly))

    def _of_logarithms(self, x: Expr) -> Signs:
        """Σ nᵢ·log fᵢ has the sign of Π fᵢ^nᵢ − 1."""
        terms = x.primitive()[1].as_coefficients_dict()
        if not all(isinstance(t, sympy.log) and abs(n) <= MAX_DEGREE for t, n in terms.items()):
            return ANY
        return self.of_part(sympy.Mul(*(t.args[0] ** n for t, n in terms.items())) - 1)

    def _of_generator(self, i: int) -> Signs | None:
        """None if it may not be real."""
        if i not in self.known:
            self.known[i] = self.of_atom(self.forms.generators[i])
        return self.known[i]

    def of_atom(self, x: Expr) -> Signs | None:
        if not x.free_symbols:
            return possible(x, ()) if is_real_constant(x) else None
        if x.is_Symbol:
            signs = POSITIVE if x in self.conditions else declared(x)
            return signs if is_real_valued(x) else None
        return of_function(x, self._of_argument)

    def _of_argument(self, x: Expr) -> Signs | None:
        signs = self.of_part(x)
        real = signs != ANY or (not x.has(sympy.I) and unreal_part(x, self.plain) is None)
        return signs if real else None

    def _of(self, poly: Poly, roots: int = 0) -> Signs:
        signs = self._of_terms(poly)
        if len(signs) == 1:
            return signs
        content, factors = factored(poly)
        found = frozenset({1 if content > 0 else -1})
        for factor, power in factors:
            own = self._of_factor(factor, roots)
            found = of_product(found, own if power % 2 else frozenset(map(abs, own)))
        return signs & found

    def _of_terms(self, poly: Poly) -> Signs:
        own = {i: self._of_generator(i) or ANY for i in _used(poly)}
        unsure = {i: signs for i, signs in own.items() if signs != POSITIVE}
        total = ZERO
        for k, c in enumerate(poly.coeffs()):
            term, powers = frozenset({1 if c > 0 else -1}), poly.monomial(k) if unsure else ()
            for i, signs in unsure.items():
                term = of_product(term, frozenset(s ** int(powers[i]) for s in signs))
            total = of_sum(total, term)
        return total

    def _of_factor(self, poly: Poly, roots: int) -> Signs:
        signs = self._of_terms(poly)
        if len(signs) == 1:
            return signs
        if roots < MAX_ROOTS and (parts := self.forms.over_root(poly)):
            signs &= self._of_root_sum(*parts, roots + 1)
        return signs

    def _of_root_sum(self, i: int, a: Poly, b: Poly, roots: int) -> Signs:
        """a + b·r has the sign of whichever term has the greater square."""
        first = self._of(a, roots)
        second = of_product(self._of(b, roots), self._of_generator(i) or ANY)
        if (signs := of_sum(first, second)) != ANY:
            return signs
        norm = self._of(self.forms.norm(i, a, b), roots)
        cases = product(first, second, norm)
        return frozenset((s or t) if s * t >= 0 else s * n for s, t, n in cases)

    def relaxed(self, claims: Sequence[tuple[Expr, Signs]]) -> list[Expr]:
        """Conditions that follow from the claims, in terms that the solver can read.

        A claim that may not be real is left out. A function becomes a variable, which is equal to
        it if the solver has facts about it, and otherwise only has its sign.
        """
        names, found = list(self.forms.generators), []
        for i, generator in enumerate(names):
            if not is_algebraic(generator):
                names[i] = sympy.Dummy(real=True)
                if (own := self._of_generator(i) or ANY) != ANY:
                    found.append(has_sign(names[i], own))
                found += self._definition(names[i], i)
        for x, signs in dict.fromkeys(claims):
            if self._is_real(x):
                a, b = (self.forms.expression(poly, names) for poly in self.forms.quotient(x))
                is_positive = self._of_terms(self.forms.quotient(x)[1]) == POSITIVE
                found += [has_sign(a, signs)] if is_positive else [has_sign(a / b, signs)]
        return found

    def _definition(self, name: Expr, i: int) -> list[Expr]:
        from .terms import from_sympy

        x = self.forms.generators[i]
        if x.is_Pow and x.exp.free_symbols and self.of_part(x.base) == POSITIVE:
            x = sympy.exp(x.exp * sympy.log(x.base), evaluate=False)
        with suppress(Undecided):
            if self._of_generator(i) and from_sympy(x) is not None:
                return [sympy.Eq(name, x, evaluate=False)]
        return []


def _used(poly: Poly) -> list[int]:
    return [i for i, degree in enumerate(poly.degrees()) if degree > 0]


# Questions for the solver, which is imported when the first is put


def is_algebraic(x: Expr) -> bool:
    """Whether x is made of symbols and rationals by arithmetic, roots, Abs, Min and Max."""
    if x.is_Pow:
        return bool(x.exp.is_Rational) and is_algebraic(x.base)
    if isinstance(x, _OPERATIONS):
        return all(map(is_algebraic, x.args))
    return bool(x.is_Symbol or x.is_Rational or isinstance(x, sympy.CRootOf))


@lru_cache(maxsize=4096)
def _degree(x: Expr) -> int:
    """With each root as a variable."""
    if x.is_Pow and x.exp.is_Rational:
        inner = _degree(x.base)
        return int(abs(x.exp.p) * inner if x.exp.q == 1 else max(abs(x.exp.p), x.exp.q, inner))
    parts = list(map(_degree, x.args))
    return sum(parts) if x.is_Mul else max(parts, default=int(x.is_Symbol))


def small(conditions: Sequence[Expr]) -> tuple[Expr, ...]:
    """The conditions, or else `Undecided` if they are too large to be sure of an end."""
    roots = {p.base for c in conditions for p in c.atoms(sympy.Pow) if not p.exp.is_Integer}
    variables = len(roots.union(*(c.free_symbols for c in conditions)))
    degree, nodes = max(map(_degree, conditions), default=0), sum(map(size, conditions))
    if degree > MAX_ASKED_DEGREE or nodes * math.comb(variables + degree, degree) > MAX_BULK:
        raise Undecided("the question is too large for the solver")
    return tuple(conditions)
