"""The signs that an expression may take where some conditions are positive.

The answer may hold a sign that never occurs, but never lacks one that does. It is sharp for
quotients of polynomials and square roots in one symbol.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any

import sympy

from ...errors import InvalidInput, Undecided
from ..kinds import replaced
from .cones import in_cone, is_sum_of_squares
from .constants import ball, constant_sign, is_real_constant
from .polynomials import ANY, Forms, Poly, Signs

MAX_ROOTS = 8  # square roots that are squared away from one polynomial

Conditions = tuple[Any, ...]
ZERO, POSITIVE, NONNEGATIVE = frozenset({0}), frozenset({1}), frozenset({0, 1})


def rationalized(x: Any) -> Any:
    """x with each float replaced by the decimal that it prints as."""
    return x.xreplace({f: sympy.Rational(repr(float(f))) for f in x.atoms(sympy.Float)})


def magnitude(x: Any, conditions: Conditions) -> Any:
    """|x|, without the bars where its sign is known."""
    signs = possible(x, conditions)
    return x if -1 not in signs else -x if 1 not in signs else abs(x)


@lru_cache(maxsize=4096)
def is_real_valued(x: Any) -> bool:
    """Whether x is real wherever its roots and logarithms are."""
    if not x.free_symbols:
        return bool(x.is_extended_real) or is_real_constant(x)
    if any(s.is_real is False or (s.is_complex and not s.is_real) for s in x.free_symbols):
        return False
    if not x.has(sympy.I):
        return True
    forms = Forms([x])
    return not any(forms.expression(poly).has(sympy.I) for poly in forms.quotient(x))


def conjugate(x: Any, conditions: Conditions) -> Any:
    """The complex conjugate. With symbols, every part but i must be shown to be real."""
    if not x.free_symbols:
        return x if ball(x).imag.is_zero() else sympy.conjugate(x)
    if (part := unreal_part(x, conditions)) is not None:
        raise InvalidInput(f"{part} may not be real: write a complex entry as x + I*y")
    return x.xreplace({sympy.I: -sympy.I})


def unreal_part(x: Any, conditions: Conditions) -> Any:
    """A part of x, other than i, that is not shown to be real. None if there is none."""
    prover = _Prover(rationalized(x), related(x.free_symbols, conditions))
    for part in Forms([prover.x], prover.of_part).generators:
        if part is not sympy.I and (part.has(sympy.I) or prover.of_atom(part) is None):
            return part
    return None


def forms_on(expressions: Iterable[Any], conditions: Conditions) -> Forms:
    """Forms whose roots are split as far as the conditions allow."""
    return Forms(expressions, lambda x: possible(x, conditions))


@lru_cache(maxsize=64)
def _by_symbol(conditions: Conditions) -> dict[Any, list[Any]]:
    index: dict[Any, list[Any]] = {}
    for condition in conditions:
        for symbol in condition.free_symbols:
            index.setdefault(symbol, []).append(condition)
    return index


def related(symbols: Iterable[Any], conditions: Conditions) -> Conditions:
    """The conditions that bear on these symbols, directly or through one another."""
    index, seen = _by_symbol(conditions), set(symbols)
    found: dict[Any, None] = {}
    waiting = sorted(seen, key=str)
    while waiting:
        for condition in index.get(waiting.pop(), ()):
            if condition not in found:
                found[condition] = None
                waiting += sorted(condition.free_symbols - seen, key=str)
                seen |= condition.free_symbols
    return tuple(found)


def possible(x: Any, conditions: Conditions) -> Signs:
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
def _possible(x: Any, conditions: Conditions) -> Signs:
    if x in conditions:
        return POSITIVE
    if x.is_Symbol and not conditions and is_real_valued(x):
        return assumed(x)
    from .points import signs_on_line

    try:
        signs = _Prover(x, conditions).signs()
    except Undecided:
        signs = ANY
    return signs if len(signs) == 1 else signs & signs_on_line(x, conditions) or signs


def assumed(x: Any) -> Signs:
    """The signs that sympy's assumptions leave open."""
    answers = {-1: x.is_negative, 0: x.is_zero, 1: x.is_positive}
    return frozenset(sign for sign, answer in answers.items() if answer is not False)


def _times(a: Signs, b: Signs) -> Signs:
    return frozenset(s * t for s, t in product(a, b))


def _plus(a: Signs, b: Signs) -> Signs:
    return ANY if -1 in _times(a, b) else frozenset(s or t for s, t in product(a, b))


class _Prover:
    """Signs of polynomials, from the signs of their generators and from the conditions."""

    def __init__(self, x: Any, conditions: Conditions) -> None:
        self.x, self.conditions = x, conditions
        # A part is judged by conditions without roots, so that no condition waits on itself.
        self.plain = tuple(c for c in conditions if c.is_rational_function())
        self.forms = Forms([x, *conditions], self.of_part)
        self.known: dict[int, Signs | None] = {}

    def of_part(self, x: Any) -> Signs:
        return POSITIVE if x in self.conditions else possible(x, self.plain)

    def signs(self) -> Signs:
        numerator, denominator = self.forms.quotient(self.x)
        if numerator == 0:
            return ZERO
        used = {i for poly in (numerator, denominator) for i in _used(poly)}
        if any(self._of_generator(i) is None for i in used):
            return ANY
        signs = _times(self._of(numerator), self._of(denominator) - ZERO or ANY)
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

    def of_atom(self, x: Any) -> Signs | None:
        if not x.free_symbols:
            return possible(x, ()) if is_real_constant(x) else None
        if x.is_Symbol:
            signs = POSITIVE if x in self.conditions else assumed(x)
            return signs if is_real_valued(x) else None
        if isinstance(x, sympy.log):
            positive = self.of_part(x.args[0]) == POSITIVE
            return self.of_part(x.args[0] - 1) if positive else None
        if x.is_Pow and x.exp.is_Rational:
            signs = self.of_part(x.base)
            return None if -1 in signs else signs
        stand_ins = {
            s: sympy.Dummy(**{"positive" if s in self.conditions else "real": True})
            for s in x.free_symbols
            if is_real_valued(s) and (s in self.conditions or not s.is_real)
        }
        x = replaced(x, stand_ins)
        return assumed(x) if x.is_real else None

    def _of(self, poly: Poly, roots: int = 0) -> Signs:
        signs = self._of_terms(poly)
        if len(signs) == 1:
            return signs
        content, factors = poly.factor()
        found = frozenset({1 if content > 0 else -1})
        for factor, power in factors:
            own = self._of_irreducible(factor, roots)
            found = _times(found, own if power % 2 else frozenset(map(abs, own)))
        return signs & found

    def _of_terms(self, poly: Poly) -> Signs:
        own = {i: self._of_generator(i) or ANY for i in _used(poly)}
        unsure = {i: signs for i, signs in own.items() if signs != POSITIVE}
        total = ZERO
        for k, c in enumerate(poly.coeffs()):
            term, powers = frozenset({1 if c > 0 else -1}), poly.monomial(k) if unsure else ()
            for i, signs in unsure.items():
                term = _times(term, frozenset(s ** int(powers[i]) for s in signs))
            total = _plus(total, term)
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
                signs &= _times(found, frozenset({direction}))
        return signs

    def _of_root_sum(self, i: int, a: Poly, b: Poly, roots: int) -> Signs:
        """a + b·r has the sign of whichever term has the greater square."""
        first = self._of(a, roots)
        second = _times(self._of(b, roots), self._of_generator(i) or ANY)
        if (signs := _plus(first, second)) != ANY:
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
