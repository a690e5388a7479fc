"""Rewriting a nonlinear condition into one that the solver finds easier.

Its work grows very quickly with the number of variables, and each quotient and root adds one.
"""

from fractions import Fraction
from functools import reduce
from typing import Any

import flint

from ..kinds import Expr
from . import terms
from .rules import declared
from .terms import Node, Term

MAX_MONOMIALS = 300  # in a polynomial that is worth writing out
MAX_ROOTS = 3  # square roots that are squared away from one comparison

_ARITHMETIC = ("add", "subtract", "multiply", "divide")

Poly = Any  # flint's


class _TooLong(Exception):
    """A polynomial is not worth writing out."""


def factored(condition: Term) -> Term:
    """The condition, with comparisons of quotients and square roots as the signs of polynomials.

    The two agree wherever no divisor is 0 and no radicand is negative.
    """
    parts = list(terms.nodes(condition))
    algebra = _Algebra([x for x in parts if x.sort is not bool and x.op not in _ARITHMETIC])
    done: dict[Node, Term] = {}
    for x in (x for x in parts if x.sort is bool):
        if x.op in ("at_most", "equal"):
            done[x] = algebra.comparison(x)
        elif x.op == "negation":
            done[x] = terms.negation(done[x.args[0]])
        elif x.op in ("every", "some"):
            done[x] = (terms.every if x.op == "every" else terms.some)(map(done.get, x.args))
        else:
            done[x] = x
    return done.get(condition, condition)


class _Algebra:
    """Quotients of polynomials in some atoms, which are the terms that are not arithmetic."""

    def __init__(self, atoms: list[Node]) -> None:
        self._atoms, self._ring = atoms, flint.fmpq_mpoly_ctx.get(("x", max(1, len(atoms))))
        self._one = self._ring.constant(1)
        self._known = {x: (g, self._one) for x, g in zip(atoms, self._ring.gens(), strict=False)}

    def comparison(self, x: Node) -> Term:
        try:
            top, bottom = self._quotient(terms.subtract(x.args[1], x.args[0]))
            if x.op == "equal":
                return terms.every([self._nonnegative(top), self._nonnegative(-top)])
            return self._nonnegative(top, bottom)
        except _TooLong:
            return x

    def _quotient(self, x: Term) -> tuple[Poly, Poly]:
        if type(x) is not Node:
            return self._ring.constant(flint.fmpq(x.numerator, x.denominator)), self._one
        if x not in self._known:
            (a, b), (c, d) = map(self._quotient, x.args)
            c, d = (d, c) if x.op == "divide" else (-c, d) if x.op == "subtract" else (c, d)
            top, bottom = a * c if x.op in ("multiply", "divide") else a * d + c * b, b * d
            if bottom.is_zero() or len(top) + len(bottom) > MAX_MONOMIALS or _is_high(top * bottom):
                raise _TooLong
            common = top.gcd(bottom)
            self._known[x] = top / common, bottom / common
        return self._known[x]

    def _nonnegative(self, top: Poly, bottom: Poly = None) -> Term:
        """top/bottom ≥ 0, where the bottom is not 0."""
        whole = top if bottom is None else top * bottom
        if len(whole) > MAX_MONOMIALS or _is_high(whole):
            raise _TooLong
        roots = [
            i for i, x in enumerate(self._atoms) if _is_square_root(x) and whole.degrees()[i] > 0
        ]
        if not 0 < len(roots) <= MAX_ROOTS:
            return self._by_factors(whole)
        radicand, divisor = self._quotient(self._atoms[roots[-1]].args[0])
        if not divisor.is_one():
            return self._by_factors(whole)
        root, sides = self._ring.gens()[roots[-1]], [0 * whole, 0 * whole]
        for k in range(whole.degrees()[roots[-1]] + 1):
            whole, rest = divmod(whole, root)
            sides[k % 2] += rest * radicand ** (k // 2)
        a, b = sides  # it is a + b·root, which has the sign of the term with the greater square
        if b.is_zero():
            return self._nonnegative(a)
        gap, test = a * a - b * b * radicand, self._nonnegative
        pairs = ((a, b), (a, gap), (b, -gap))
        return terms.some(terms.every(map(test, pair)) for pair in pairs)

    def _by_factors(self, poly: Poly) -> Term:
        scale, factors = poly.factor()
        if scale == 0:
            return True
        zeros = [terms.equal(self._term(factor), 0) for factor, power in factors if power % 2 == 0]
        odd = [self._term(factor) for factor, power in factors if power % 2]
        product = reduce(terms.multiply, odd, 1 if scale > 0 else -1)
        return terms.some([terms.at_most(0, product), *zeros])

    def _term(self, poly: Poly) -> Term:
        def monomial(powers: tuple[int, ...], c: Any) -> Term:
            atoms = (x for x, power in zip(self._atoms, powers, strict=True) for _ in range(power))
            return reduce(
                terms.multiply, atoms, int(c.p) if c.q == 1 else Fraction(int(c.p), int(c.q))
            )

        return reduce(terms.add, (monomial(*each) for each in poly.terms()))


def _is_high(poly: Poly) -> bool:
    return bool(poly.total_degree() > terms.MAX_DEGREE)


def _is_square_root(x: Node) -> bool:
    return x.op == "root" and x.args[1] == 2 and bool(x.symbols)


def normalized(condition: Term) -> Term:
    """The condition with as many symbols set to 0 as can be, without loss of generality.

    One that depends only on b − a and c − b, say, is not changed by moving all three.
    """
    free = [x for x in terms.ordered(terms.symbols(condition)) if _is_any_real(x)]
    zero, forms, used = [0] * len(free), dict[Term, list[Any] | None](), list[Any]()
    for x in terms.nodes(condition):
        parts = [forms[part] if type(part) is Node else zero for part in x.args]
        forms[x] = _linear_form(x, parts, free)
        if forms[x] is None:
            used += filter(None, parts)
    rows = [[flint.fmpq(c.numerator, c.denominator) for c in row] for row in used]
    echelon = flint.fmpq_mat(rows).rref()[0].tolist() if rows else []
    pivots = {next(i for i, c in enumerate(row) if c) for row in echelon if any(row)}
    return terms.substitution({x: Fraction(0) for i, x in enumerate(free) if i not in pivots})(
        condition
    )


def _is_any_real(symbol: Expr) -> bool:
    return bool(symbol.is_real) and len(declared(symbol)) == 3 and symbol.is_rational is None


def _linear_form(x: Node, parts: list[Any], free: list[Expr]) -> list[Any] | None:
    """Its coefficient of each free symbol, if the rest of it does not depend on them."""
    if x.op == "symbol":
        return [int(x.args[0] == each) for each in free]
    if None in parts:
        return None
    if x.op in ("add", "subtract"):
        return [a + b if x.op == "add" else a - b for a, b in zip(*parts, strict=True)]
    if x.op == "multiply" and (scale := [a for a in x.args if type(a) is not Node]):
        return [scale[0] * (a + b) for a, b in zip(*parts, strict=True)]
    return None
