"""The signs that an expression may take where some conditions are positive.

The answer may hold a sign that never occurs, but never lacks one that does. It is sharp for
quotients of polynomials and square roots in one symbol.
"""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import product

import sympy

from ...errors import InvalidInput, Undecided
from ..kinds import Conditions, Expr, rationalized
from .bits import working_precision
from .cells import signs_on_line
from .cones import in_cone, is_sum_of_squares
from .constants import ball, constant_sign, is_real_constant, is_real_valued
from .polynomials import Forms, Poly
from .rules import (
    ANY,
    KNOWN,
    POSITIVE,
    ZERO,
    Signs,
    declared,
    divisors,
    functions,
    of_function,
    of_product,
    of_sum,
)

MAX_ROOTS = 8  # square roots that are squared away from one polynomial


def absolute(x: Expr, conditions: Conditions) -> Expr:
    """|x|, without the bars where its sign is known."""
    signs = possible(x, conditions)
    return x if -1 not in signs else -x if 1 not in signs else sympy.Abs(x, evaluate=False)


def conjugate(x: Expr, conditions: Conditions) -> Expr:
    """The complex conjugate. With symbols, every part but i must be shown to be real."""
    if not x.free_symbols:
        with working_precision(64):
            is_real = ball(x).imag.is_zero()
        return x if is_real else sympy.conjugate(x)
    if (part := unreal_part(x, conditions)) is not None:
        raise InvalidInput(f"{part} may not be real: write a complex entry as x + I*y")
    return x.xreplace({sympy.I: -sympy.I})


def unreal_part(x: Expr, conditions: Conditions) -> Expr:
    """A part of x, other than i, that is not shown to be real. None if there is none."""
    prover = _Prover(rationalized(x), related(x.free_symbols, conditions))
    for part in Forms([prover.x], prover.of_part).generators:
        if part is not sympy.I and (part.has(sympy.I) or prover.of_atom(part) is None):
            return part
    return None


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
    try:
        signs = _Prover(x, conditions).signs()
    except Undecided:
        signs = ANY
    if len(signs) == 1:
        return signs
    return signs & signs_on_line(x, conditions) or signs  # none occurs if x is nowhere defined


def pole_conditions(expressions: list[Expr], conditions: Conditions) -> list[Expr]:
    """What must be positive, besides the conditions, for the expressions to have no pole."""
    for part in (part for x in expressions for part in functions(x)):
        if type(part) not in KNOWN:
            raise Undecided(f"it is not known where {part} is defined")
    signs = partial(possible, conditions=conditions)
    found = {d for x in expressions for d in divisors(x, signs) if 0 in signs(d)}
    return [x for x in map(_squared_modulus, sorted(found, key=str)) if 0 in signs(x)]


def _squared_modulus(x: Expr) -> Expr:
    return sympy.expand(x * x.xreplace({sympy.I: -sympy.I})) if x.has(sympy.I) else x**2


class _Prover:
    """Signs of polynomials, from the signs of their generators and from the conditions."""

    def __init__(self, x: Expr, conditions: Conditions) -> None:
        self.x, self.conditions = x, conditions
        # A part is judged by conditions without roots, so that no condition waits on itself.
        self.plain = tuple(c for c in conditions if c.is_rational_function())
        self.forms = Forms([x, *conditions], self.of_part)
        self.known: dict[int, Signs | None] = {}

    def of_part(self, x: Expr) -> Signs:
        return POSITIVE if x in self.conditions else possible(x, self.plain)

    def signs(self) -> Signs:
        numerator, denominator = self.forms.quotient(self.x)
        if numerator == 0:
            return ZERO
        used = {i for poly in (numerator, denominator) for i in _used(poly)}
        if any(self._of_generator(i) is None for i in used):
            return ANY
        signs = of_product(self._of(numerator), self._of(denominator) - ZERO or ANY)
        return signs if len(signs) == 1 else signs & self._of_logarithms()

    def _of_logarithms(self) -> Signs:
        """Σ nᵢ·log fᵢ has the sign of Π fᵢ^nᵢ − 1."""
        terms = self.x.as_coefficients_dict()
        if not all(isinstance(t, sympy.log) and n.is_Integer for t, n in terms.items()):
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
        content, factors = poly.factor()
        found = frozenset({1 if content > 0 else -1})
        for factor, power in factors:
            own = self._of_irreducible(factor, roots)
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

    def _of_irreducible(self, poly: Poly, roots: int) -> Signs:
        signs = self._of_terms(poly)
        if len(signs) == 1:
            return signs
        if roots < MAX_ROOTS and (parts := self.forms.over_root(poly)):
            signs &= self._of_root_sum(*parts, roots + 1)
        for direction in (1, -1):
            if len(signs) > 1:
                found = in_cone(direction * poly, self._facts())
                found &= is_sum_of_squares(direction * poly)
                signs &= of_product(found, frozenset({direction}))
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

    def _facts(self) -> list[tuple[Poly, bool]]:
        """Polynomials that are never negative, and whether each is positive."""
        own = [self._of_generator(i) for i in range(len(self.forms.generators))]
        facts = [
            (max(signs, key=abs) * variable, 0 not in signs)
            for signs, variable in zip(own, self.forms.variables, strict=False)
            if signs and not signs >= {-1, 1}
        ]
        for a, b in map(self.forms.quotient, self.conditions):
            if all(own[i] for i in _used(a * b)):
                fact = a if self._of_terms(b) == POSITIVE else self.forms.reduce(a * b)
                if (fact, True) not in facts:
                    facts.append((fact, True))
        return facts


def _used(poly: Poly) -> list[int]:
    return [i for i, degree in enumerate(poly.degrees()) if degree > 0]
