"""A condition as a script in SMT-LIB, the language of solvers.

Roots, floors and transcendental functions become variables, tied down by facts. Every fact is true
of the real functions, so a script with no solution shows that the condition has none. The converse
can fail, and a solution must be confirmed.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any

import flint
import sympy

from ...errors import Undecided
from ..kinds import Expr
from . import terms
from .bits import midpoint, working_precision
from .constants import ball
from .polynomials import Poly
from .rules import ELEMENTARY, declared
from .terms import Node, Term

MAX_MODULUS = 64  # up to which a polynomial's remainder is worked out from those of its variables
MAX_QUOTIENTS = 4  # that are related to each other
MAX_EXPONENTIALS = 12  # among which products are related to sums

_TEMPLATES = {
    "add": "(+ {} {})",
    "subtract": "(- {} {})",
    "multiply": "(* {} {})",
    "absolute": "(ite (>= {0} 0) {0} (- {0}))",
    "maximum": "(ite (>= {0} {1}) {0} {1})",
    "minimum": "(ite (<= {0} {1}) {0} {1})",
    "choice": "(ite {} {} {})",
    "at_most": "(<= {} {})",
    "equal": "(= {} {})",
    "negation": "(not {})",
}
_SIGNS = {-1: "(< {} 0)", 0: "(= {} 0)", 1: "(> {} 0)"}
_INCREASING = (sympy.atan, sympy.sinh, sympy.tanh)
_BOUNDED = (sympy.sin, sympy.cos, sympy.tanh)

MAX_MONOMIALS = 300  # in a polynomial that is worth writing out
MAX_ROOTS = 3  # square roots that are squared away from one comparison

ARITHMETIC = ("add", "subtract", "multiply", "divide")


class Script:
    """`variables` has the name of each symbol.

    A `relaxed` script is easier, and serves only to show that there is no solution: its integers
    are real numbers, and it knows of positive matrices only that they form a cone.
    """

    def __init__(self, condition: Term, *, relaxed: bool = False) -> None:
        self._relaxed = relaxed
        self._has_integers = not relaxed and has_integers(condition)
        self.variables: dict[Expr, str] = {}
        self._names: dict[Node, str] = {}
        self._declarations: list[str] = []
        self._lets: list[str] = []
        self._facts: list[str] = []
        self._exponentials = [(self._number(0), self._number(1))]  # each t, with eᵗ
        self._applications: list[tuple[type, str, str]] = []
        self._quotients: list[tuple[str, str, str]] = []  # each a and b, with ⌊a/b⌋
        self._matrices: list[Node] = []
        self._facts.append(self._name(condition))
        self._facts += [*self._of_exponentials(), *self._of_functions(), *self._of_cone()]
        self._facts += self._of_quotients()

    def __str__(self) -> str:
        body = "".join(self._lets) + f"(and {' '.join(self._facts)})" + ")" * len(self._lets)
        return f"{''.join(self._declarations)}(assert {body})"

    def _number(self, x: int | Fraction) -> str:
        point = "" if self._has_integers and x.denominator == 1 else ".0"
        text = f"{flint.fmpz(abs(x.numerator))}{point}"  # Python refuses to write long integers
        text = text if x.denominator == 1 else f"(/ {text} {flint.fmpz(x.denominator)}.0)"
        return f"(- {text})" if x < 0 else text

    def _variable(self, sort: type = Fraction) -> str:
        name = f"v{len(self._declarations)}"
        kind = "Bool" if sort is bool else "Int" if sort is int and self._has_integers else "Real"
        self._declarations.append(f"(declare-const {name} {kind})")
        return name

    def _let(self, text: str) -> str:
        self._lets.append(f"(let ((t{len(self._lets)} {text})) ")
        return f"t{len(self._lets) - 1}"

    def _name(self, x: Term) -> str:
        if type(x) is not Node:
            return str(x).lower() if type(x) is bool else self._number(x)
        if x not in self._names:
            self._names[x] = name = self._encode(x)
            if not x.symbols and x.op in ("constant", "exp", "log", "function"):
                self._enclose(name, terms.to_sympy(x))
        return self._names[x]

    def _encode(self, x: Node) -> str:
        if x.op in _TEMPLATES:
            return self._let(_TEMPLATES[x.op].format(*map(self._name, x.args)))
        match x.op, x.args:
            case "every" | "some", parts:
                word = "and" if x.op == "every" else "or"
                return self._let(f"({word} {' '.join(map(self._name, parts))})")
            case "symbol", (symbol,):
                return self._symbol(symbol, x.sort)
            case "remainder", (a, b):
                return self._remainder(a, b)
            case "semidefinite", entries if not self._relaxed:
                return self._name(terms.by_minors(entries))
        v = self._variable(x.sort)
        self._facts += self._define(v, x)
        return v

    def _symbol(self, symbol: Expr, sort: type) -> str:
        self.variables[symbol] = v = self._variable(sort)
        self._facts += [f"(not {_SIGNS[s].format(v)})" for s in {-1, 0, 1} - declared(symbol)]
        if self._has_integers and (symbol.is_even or symbol.is_odd):
            self._facts.append(f"(= (mod {v} 2) {int(symbol.is_odd)})")
        return v

    def _remainder(self, a: Term, b: Term) -> str:
        is_modulus = type(b) is int and 0 < b <= MAX_MODULUS and terms.sort(a) is int
        if not (is_modulus and self._has_integers):
            whole_times = terms.floor(terms.divide(a, b))
            return self._name(terms.subtract(a, terms.multiply(b, whole_times)))
        if not is_nonlinear(a) or a.op not in ("add", "subtract", "multiply"):
            return self._let(f"(mod {self._name(a)} {b})")
        x, y = (self._name(terms.remainder(part, b)) for part in a.args)
        linear = _TEMPLATES[a.op].format(x, y)
        if a.op == "multiply":
            linear = reduce(lambda rest, r: f"(ite (= {x} {r}) (* {r} {y}) {rest})", range(b), "0")
        return self._let(f"(mod {linear} {b})")

    def _define(self, v: str, x: Node) -> Iterator[str]:
        """What is known of a variable that stands for x."""
        name = self._name
        match x.op, x.args:
            case "divide", (a, b):
                yield f"(or (= {name(b)} 0) (= (* {v} {name(b)}) {name(a)}))"
            case "root", (a, degree):
                yield f"(>= {v} 0) (or (< {name(a)} 0) (= (* {f'{v} ' * degree}) {name(a)}))"
            case "floor", (Node(op="divide", args=(a, b)),):
                low, high, a, b = f"(* {v} {name(b)})", f"(* (+ {v} 1) {name(b)})", name(a), name(b)
                self._quotients.append((a, b, v))
                yield f"(=> (> {b} 0) (and (<= {low} {a}) (< {a} {high})))"
                yield f"(=> (< {b} 0) (and (>= {low} {a}) (> {a} {high})))"
            case "floor", (a,):
                yield f"(<= {v} {name(a)}) (< {name(a)} (+ {v} 1))"
            case "exp", (a,):
                self._exponentials.append((name(a), v))
            case "log", (a,):
                self._exponentials.append((v, argument := self._variable()))
                yield f"(or (<= {name(a)} 0) (= {argument} {name(a)}))"
            case "function", (kind, a):
                self._applications.append((kind, name(a), v))
            case "constant", (sympy.CRootOf() as root,):
                coefficients = (self._number(int(c)) for c in root.poly.all_coeffs())
                yield f"(= 0 {reduce(lambda rest, c: f'(+ (* {rest} {v}) {c})', coefficients)})"
            case "semidefinite", entries:
                self._matrices.append(x)
                yield f"(=> {v} {name(_evidently_positive(entries))})"

    def _enclose(self, v: str, constant: Expr) -> None:
        with working_precision(64):
            value = ball(constant).real
            if not value.is_finite() or not abs(value) < 1e300 or 0 < abs(value) < 1e-300:
                return
            centre, radius = midpoint(value), midpoint(value.rad())
        low, high = self._number(centre - radius), self._number(centre + radius)
        self._facts.append(f"(<= {low} {v}) (<= {v} {high})")

    def _of_exponentials(self) -> Iterator[str]:
        """exp is positive and increasing, lies above its tangent at 0, and takes + to ×."""
        pairs = self._exponentials
        for t, e in pairs[1:]:
            yield f"(> {e} 0) (or (= {t} 0) (> {e} (+ {t} 1)))"
        for (s, d), (t, e) in combinations(pairs, 2):
            yield _in_the_same_order(s, t, d, e)
        for (r, c), (s, d) in combinations_with_replacement(pairs[1:MAX_EXPONENTIALS], 2):
            for t, e in (pair for pair in pairs[:MAX_EXPONENTIALS] if pair[0] not in (r, s)):
                yield _in_the_same_order(f"(+ {r} {s})", t, f"(* {c} {d})", e)
                if r != s and len(pairs) <= 4:
                    square = f"(* {e} {e})"
                    yield _in_the_same_order(f"(+ {r} {s})", f"(* 2 {t})", f"(* {c} {d})", square)

    def _of_functions(self) -> Iterator[str]:
        """The rules of signs, bounds, monotonicity, and that sin² + cos² = 1."""
        for kind, a, v in self._applications:
            for sign, test in _SIGNS.items():
                signs = (_SIGNS[s].format(v) for s in sorted(ELEMENTARY[kind](frozenset({sign}))))
                yield f"(=> {test.format(a)} (or {' '.join(signs)}))"
            if kind in _BOUNDED:
                yield f"(<= (- 1) {v}) (<= {v} 1)"
        for (f, a, v), (g, b, w) in combinations(self._applications, 2):
            if f is g:
                same = f"(=> (= {a} {b}) (= {v} {w}))"
                yield _in_the_same_order(a, b, v, w) if f in _INCREASING else same
            elif {f, g} == {sympy.sin, sympy.cos}:
                yield f"(=> (= {a} {b}) (= (+ (* {v} {v}) (* {w} {w})) 1))"

    def _of_quotients(self) -> Iterator[str]:
        """Hints for divisibility: if a is k·b, the quotient is k, where k is made of the others."""
        for a, b, v in (few := self._quotients[:MAX_QUOTIENTS]):
            others = [w for _, _, w in few if w != v]
            pairs = [f"({op} {x} {y})" for x, y in combinations(others, 2) for op in "+*"]
            for k in others + pairs:
                yield f"(or (= {b} 0) (not (= {a} (* {k} {b}))) (= {v} {k}))"

    def _of_cone(self) -> Iterator[str]:
        """A sum of two positive matrices is positive."""
        sample = _generic_point(self._matrices)
        values = {x: list(map(sample, x.args)) for x in self._matrices}
        for A, B, C in permutations(self._matrices, 3):
            if len(A.args) == len(B.args) and [*map(terms.add, values[A], values[B])] == values[C]:
                adds_up = map(terms.equal, map(terms.add, A.args, B.args), C.args)
                yield self._name(terms.implies(terms.every([A, B, *adds_up]), C))


def _in_the_same_order(a: str, b: str, x: str, y: str) -> str:
    return f"(= (< {a} {b}) (< {x} {y})) (= (> {a} {b}) (> {x} {y}))"


def _evidently_positive(entries: tuple[Term, ...]) -> Term:
    """The linear part of being positive: the diagonal is, and bounds the other entries."""
    n = math.isqrt(len(entries))
    bounds = (
        terms.at_most(
            terms.multiply(2, terms.absolute(entries[n * i + j])),
            terms.add(entries[n * i + i], entries[n * j + j]),
        )
        for i, j in combinations_with_replacement(range(n), 2)
    )
    return terms.every(bounds)


def _generic_point(matrices: list[Node]) -> Term:
    """Evaluation where few sums agree by chance. It only selects which true facts to state."""
    symbols = terms.ordered({s for x in matrices for s in x.symbols})
    return terms.substitution({s: pow(7, i + 9, 10**6 + 3) for i, s in enumerate(symbols)})


def _is_discrete(x: Node) -> bool:
    return x.op in ("floor", "remainder") or (x.op == "symbol" and x.sort is int)


def is_relaxable(condition: Term) -> bool:
    """Is the relaxed script another one?"""
    return any(_is_discrete(x) or x.op == "semidefinite" for x in terms.nodes(condition))


def has_integers(condition: Term) -> bool:
    return any(map(_is_discrete, terms.nodes(condition)))


def is_nonlinear(x: Term) -> bool:
    def is_product(part: Node) -> bool:
        if part.op == "multiply":
            return all(type(factor) is Node for factor in part.args)
        if part.op == "remainder":
            return type(part.args[1]) is Node
        return part.op in ("divide", "root", "exp", "log", "function", "constant", "semidefinite")

    return any(map(is_product, terms.nodes(x)))


# Preprocessing. The solver's work on a nonlinear condition grows very quickly with the number of
# variables, and each quotient and root adds one.


_TOO_LONG = "a polynomial is too long to write out"


def factored(condition: Term) -> Term:
    """The condition, with comparisons of quotients and square roots as the signs of polynomials.

    The two agree wherever no divisor is 0 and no radicand is negative.
    """
    parts = list(terms.nodes(condition))
    algebra = Algebra([x for x in parts if x.sort is not bool and x.op not in ARITHMETIC])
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


class Algebra:
    """Quotients of polynomials in some atoms, which are the terms that are not arithmetic."""

    def __init__(self, atoms: list[Node]) -> None:
        self.atoms, self.ring = atoms, flint.fmpq_mpoly_ctx.get(("x", max(1, len(atoms))))
        self._roots = [i for i, x in enumerate(atoms) if _is_square_root(x)]
        self._one = self.ring.constant(1)
        self._known = {x: (g, self._one) for x, g in zip(atoms, self.ring.gens(), strict=False)}

    def comparison(self, x: Node) -> Term:
        try:
            top, bottom = self.quotient(terms.subtract(x.args[1], x.args[0]))
            if x.op == "equal":
                return terms.every([self._nonnegative(top), self._nonnegative(-top)])
            return self._nonnegative(top, bottom)
        except Undecided:
            return x

    def quotient(self, x: Term) -> tuple[Poly, Poly]:
        if type(x) is not Node:
            return self.ring.constant(flint.fmpq(x.numerator, x.denominator)), self._one
        if x not in self._known:
            (a, b), (c, d) = map(self.quotient, x.args)
            c, d = (d, c) if x.op == "divide" else (-c, d) if x.op == "subtract" else (c, d)
            top, bottom = a * c if x.op in ("multiply", "divide") else a * d + c * b, b * d
            if bottom.is_zero() or len(top) + len(bottom) > MAX_MONOMIALS or _is_high(top * bottom):
                raise Undecided(_TOO_LONG)
            common = top.gcd(bottom)
            self._known[x] = top / common, bottom / common
        return self._known[x]

    def _nonnegative(self, top: Poly, bottom: Poly = None) -> Term:
        """top/bottom ≥ 0, where the bottom is not 0."""
        whole = top if bottom is None else top * bottom
        if len(whole) > MAX_MONOMIALS or _is_high(whole):
            raise Undecided(_TOO_LONG)
        roots = [i for i in self._roots if whole.degrees()[i] > 0]
        if not 0 < len(roots) <= MAX_ROOTS:
            return self._by_factors(whole)
        radicand, divisor = self.quotient(self.atoms[roots[-1]].args[0])
        if not divisor.is_one():
            return self._by_factors(whole)
        root, sides = self.ring.gens()[roots[-1]], [0 * whole, 0 * whole]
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
        zeros = [terms.equal(self.term(factor), 0) for factor, power in factors if power % 2 == 0]
        odd = [self.term(factor) for factor, power in factors if power % 2]
        product = reduce(terms.multiply, odd, 1 if scale > 0 else -1)
        return terms.some([terms.at_most(0, product), *zeros])

    def term(self, poly: Poly) -> Term:
        def monomial(powers: tuple[int, ...], c: Any) -> Term:
            atoms = (x for x, power in zip(self.atoms, powers, strict=True) for _ in range(power))
            coefficient = int(c.p) if c.q == 1 else Fraction(int(c.p), int(c.q))
            return reduce(terms.multiply, atoms, coefficient)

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
    zeros = {x: Fraction(0) for i, x in enumerate(free) if i not in pivots}
    return terms.substitution(zeros)(condition)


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
