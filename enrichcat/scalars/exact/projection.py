"""Eliminating quantifiers: the parameters p for which some x meets a condition F(p, x).

The solver finds a solution. Around its p lies a *cell*, all of whose points have a solution too.
The solver is then asked for one outside the cells so far, until there is none. A cell comes from
Collins's projection, guided by the solution as in Jovanović and de Moura's nlsat.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, product
from typing import Any

import flint
import sympy

from ...errors import Undecided
from ..allowance import timed
from ..kinds import Expr, Point
from . import solver, terms
from .constants import constant_sign
from .polynomials import Poly, eliminated, factored
from .smt import ARITHMETIC, Algebra
from .terms import Node, Term

MAX_CELLS = 200  # for one condition
MAX_DEGREE, MAX_TERMS = 150, 20_000  # the products of the degrees and lengths in one resultant

_PIECEWISE = ("choice", "maximum", "minimum", "absolute")
_OPAQUE = ("floor", "remainder", "exp", "log", "function")


def cells(condition: Term, unknowns: frozenset[Expr], within: Term) -> Iterator[Term]:
    """Conditions on the other symbols, under each of which some unknowns meet the condition.

    Together they cover all such values `within`, or else it raises after the last that it found.
    """
    opaque = (x for x in terms.nodes(condition) if x.op in (*_OPAQUE, "root") and x.symbols)
    names = {x: sympy.Dummy(real=True) for x in opaque if not x.symbols & unknowns}
    left = condition = terms.substitution({x: terms.symbol(s) for x, s in names.items()})(condition)
    restored = terms.substitution({s: x for x, s in names.items()})
    for _ in range(MAX_CELLS):
        with timed():
            if (found := solver.solve(terms.every([within, left]))) is None:
                return
            point = found if solver.is_solution(left, found) else solver.simplest(left, found)
            if point is None:
                raise Undecided("the solver's counterexample could not be confirmed")
            cell = _cell(condition, unknowns, point)
        yield restored(cell)
        left = terms.every([left, terms.negation(cell)])
    raise Undecided(f"the region needs over {MAX_CELLS} cells")


def _cell(condition: Term, unknowns: frozenset[Expr], point: Point) -> Term:
    """An unknown that is an integer, or stands inside a function such as exp, keeps its value."""
    inside = {s for x in terms.nodes(condition) if x.op in _OPAQUE for s in x.symbols}
    kept = (x for x in unknowns & terms.symbols(condition) if x.is_integer or x in inside)
    condition = terms.at({x: point[x] for x in kept})(condition)
    if not terms.symbols(condition) & unknowns:
        return condition
    return _Cell(condition, unknowns, point).condition()


class _Cell(Algebra):
    """Polynomials whose signs at a point make a condition true, and their projections.

    The variables are the constants, the parameters, the unknowns and the roots, in that order.
    """

    def __init__(self, condition: Term, unknowns: frozenset[Expr], point: Point) -> None:
        numbers = (x for x in terms.nodes(condition) if x.sort is not bool)
        atoms = [x for x in numbers if x.op not in (*ARITHMETIC, *_PIECEWISE)]
        atoms.sort(
            key=lambda x: bool(x.symbols) + bool(x.symbols & unknowns) * (1 + (x.op == "root"))
        )
        super().__init__(atoms)
        self._unknowns, self._at = unknowns, terms.at(point)
        self._values = [terms.to_sympy(self._at(x)) for x in atoms]
        self._polys: dict[str, Poly] = {}
        self._seen: set[Node] = set()
        self._justify(condition)

    # The polynomials

    def _keep(self, *polys: Poly) -> None:
        self._polys |= {str(f): f for poly in polys for f, _ in factored(poly)[1]}

    def _justify(self, x: Term) -> None:
        """Keep those on whose signs the truth of x rests."""
        if type(x) is not Node or not x.symbols or x in self._seen:
            return
        self._seen.add(x)
        if x.op in ("at_most", "equal"):
            self._keep(*self.quotient(terms.subtract(*x.args)))
            return
        parts = [terms.by_minors(x.args)] if x.op == "semidefinite" else x.args
        if x.op == ("some" if (truth := self._at(x)) else "every"):  # one part is enough
            parts = [min((y for y in parts if self._at(y) is truth), key=lambda y: y.size)]
        for part in parts:
            self._justify(part)

    def _holds(self, test: Term) -> bool:
        self._justify(test)
        return bool(self._at(test))

    def quotient(self, x: Term) -> tuple[Poly, Poly]:
        """That of the piece in which the point lies."""
        match (x.op, *x.args) if type(x) is Node and x.symbols else ():
            case "choice", test, a, b:
                return self.quotient(a if self._holds(test) else b)
            case "maximum" | "minimum", a, b:
                is_first = self._holds(terms.at_most(a, b)) == (x.op == "minimum")
                return self.quotient(a if is_first else b)
            case "absolute", a:
                return self.quotient(terms.maximum(a, terms.subtract(0, a)))
            case "divide", _, b if self._holds(terms.equal(b, 0)):
                return self.quotient(0)
            case "root", a, degree:
                if not self._holds(terms.at_most(0, a)):
                    return self.quotient(0)
                (root, _), (top, bottom) = super().quotient(x), self.quotient(a)
                self._keep(root, bottom, root**degree * bottom - top)
        return super().quotient(x)

    def _sign(self, poly: Poly) -> int:
        for i, value in enumerate(self._values):
            poly = poly.subs({i: _rational(value)}) if value.is_Rational else poly
        monomials = (
            sympy.Rational(int(c.p), int(c.q))
            * sympy.Mul(*map(pow, self._values, map(int, powers)))
            for powers, c in poly.terms()
        )
        return constant_sign(sympy.Add(*monomials))

    # Their projection

    def condition(self) -> Term:
        """Where the parameters lie in the cell.

        If only linear polynomials were projected, the signs of those left are enough. Otherwise
        the cell must be connected, which it is once derivatives keep their signs (Thom's lemma).
        """
        described, is_linear = list[Poly](), True
        for i, atom in reversed(list(enumerate(self.atoms))):
            is_unknown = bool(atom.symbols & self._unknowns)
            if not atom.symbols or (is_linear and not is_unknown):
                break
            polys = self._level(i)
            section = min((f for f in polys if not self._sign(f)), key=_degree(i), default=None)
            if (
                section is not None
                and is_unknown
                and atom.op == "symbol"
                and atom.args[0].is_rational
            ):
                self._keep(*(f.subs({i: _rational(self._values[i])}) for f in polys))
                continue
            if section is not None and section.degrees()[i] == 1:
                self._keep(*(_resultant(f, section, i) for f in polys))
                described += [] if is_unknown else [section]
                continue
            is_linear &= all(f.degrees()[i] == 1 for f in polys)
            ends = [section] if section else polys
            pairs = [*(product(polys, ends) if section else combinations(polys, 2))]
            if not is_unknown:
                described += (ends := [g for f in ends for g in _derivatives(f, i)])
                polys, pairs = polys + ends, [*pairs, *combinations(ends, 2)]
            if i and self.atoms[i - 1].symbols:
                self._project([*pairs, *((f, f.derivative(i)) for f in polys)], i)
        return terms.every(map(self._as_at_the_point, [*described, *self._polys.values()]))

    def _level(self, i: int) -> list[Poly]:
        """Take out those that have variable i, less the leading terms that vanish at the point."""
        polys = [self._polys.pop(key) for key, f in list(self._polys.items()) if f.degrees()[i] > 0]
        found = []
        for f in polys:
            for k, c in reversed(list(enumerate(_coefficients(f, i)))):
                self._keep(c)
                if self._sign(c):
                    found += [f] if k else []
                    break
                f = f - c * self.ring.gens()[i] ** k
        return found

    def _project(self, pairs: Iterable[tuple[Poly, Poly]], i: int) -> None:
        """Keep the degree of each pair's common factor as it is at the point."""
        for f, g in pairs:
            for j in range(min(f.degrees()[i], g.degrees()[i]) if f != g else 0):
                with timed():
                    self._keep(minor := _subresultant(f, g, i, j))
                if self._sign(minor):
                    break

    def _as_at_the_point(self, poly: Poly) -> Term:
        x, sign = self.term(poly), self._sign(poly)
        return terms.equal(x, 0) if not sign else terms.less(0, x) if sign > 0 else terms.less(x, 0)


def _rational(x: Expr) -> Any:
    return flint.fmpq(x.p, x.q)


def _degree(i: int) -> Callable[[Poly], int]:
    return lambda f: int(f.degrees()[i])


def _derivatives(f: Poly, i: int) -> list[Poly]:
    return [f, *_derivatives(f.derivative(i), i)] if f.degrees()[i] > 0 else []


def _coefficients(f: Poly, i: int) -> list[Poly]:
    """In variable i, from the constant term up."""
    if f.is_zero():
        return []
    higher, constant = divmod(f, f.context().gens()[i])
    return [constant, *_coefficients(higher, i)]


def _resultant(f: Poly, g: Poly, i: int) -> Poly:
    if f.total_degree() * g.total_degree() > MAX_DEGREE or len(f) * len(g) > MAX_TERMS:
        raise Undecided("the boundary of the region has too high a degree")
    return f.resultant(g, i)


def _over(divisor: Poly, f: Poly) -> Poly:
    return f / divisor


def _subresultant(f: Poly, g: Poly, i: int, j: int) -> Poly:
    """The j-th principal subresultant coefficient, up to sign: a minor of Sylvester's matrix."""
    if not j:
        return _resultant(f, g, i)
    a, b, zero = _coefficients(f, i)[::-1], _coefficients(g, i)[::-1], 0 * f
    size, pivot = len(a) + len(b) - 2 - 2 * j, zero + 1
    shifts = [(c, k) for c, other in ((a, b), (b, a)) for k in range(len(other) - 1 - j)]
    rows = [([zero] * k + c + [zero] * size)[:size] for c, k in shifts]
    while rows:
        if (k := next((k for k, row in enumerate(rows) if row[0] != 0), None)) is None:
            return zero
        rows, pivot = list(eliminated(rows, k, 0, partial(_over, pivot))), rows[k][0]
    return pivot
