"""Terms: the formulas that the solver is asked about, as graphs that share their parts.

sympy simplifies as it builds, by its own idea of signs, and takes time that grows with the size of
a formula as a tree. A term is only folded, where its arguments are constants. A rational constant
is an `int` or a `Fraction`, and a constant condition is a `bool`.

Every function here is total. Where mathematics gives one no value it has an arbitrary one, so
whoever builds a term must rule that case out, or ask for `defined`.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import combinations
from typing import Any, TypeAlias

import sympy

from ...errors import Undecided
from ..kinds import Expr, Point
from . import constants

MAX_DEGREE = 64  # of a power or a root
MAX_TOTAL_DEGREE = 1_024  # of a term, where each root or function doubles it
MAX_BITS = 1 << 17  # of both parts of a fraction

FUNCTIONS = (sympy.sin, sympy.cos, sympy.atan, sympy.sinh, sympy.cosh, sympy.tanh)

Term: TypeAlias = Any  # Node | int | Fraction | bool


class Node:
    """`op` applied to `args`. Its `sort` is `bool`, `int`, or `Fraction` for any real number."""

    __slots__ = ("args", "degree", "op", "size", "sort", "symbols")

    def __init__(self, op: str, sort: type, *args: Any) -> None:
        self.op, self.sort, self.args, self.size = op, sort, args, 1
        self.symbols: frozenset[Expr] = frozenset(args if op == "symbol" else ())
        for part in args:
            if type(part) is Node:
                self.symbols |= part.symbols
                self.size += part.size
        degrees = [part.degree for part in args if type(part) is Node] or [1]
        self.degree: int = sum(degrees) if op in ("multiply", "divide") else max(degrees)
        self.degree *= 2 if op in ("root", "exp", "log", "function") else 1
        if self.degree > MAX_TOTAL_DEGREE:
            raise Undecided(f"a formula has a degree above {MAX_TOTAL_DEGREE:,}")


_node: Callable[..., Node] = lru_cache(maxsize=1 << 16, typed=True)(Node)


def symbols(x: Term) -> frozenset[Expr]:
    return x.symbols if type(x) is Node else frozenset()


def ordered(some: Iterable[Expr]) -> list[Expr]:
    return sorted(some, key=sympy.default_sort_key)


def sort(*numbers: Term) -> type:
    """`int` if all are sure to be integers."""
    sorts = (x.sort if type(x) is Node else type(x) for x in numbers)
    return int if all(each is int for each in sorts) else Fraction


def _rational(a: Term, b: Term = 0) -> bool:
    return type(a) is not Node and type(b) is not Node


def _constant(a: Term, b: Term = 0) -> bool:
    return not (symbols(a) or symbols(b))


def nodes(x: Term, seen: set[Node] | None = None) -> Iterator[Node]:
    """Each part once, after its own parts."""
    seen = set() if seen is None else seen
    if type(x) is Node and x not in seen:
        seen.add(x)
        for part in x.args:
            yield from nodes(part, seen)
        yield x


# Numbers


def symbol(x: Expr) -> Term:
    if x.is_real is False or ((x.is_complex or x.is_extended_real) and not x.is_real):
        raise Undecided(f"the symbol {x} may not be a real number")
    return _node("symbol", int if x.is_integer else Fraction, x)


def add(a: Term, b: Term) -> Term:
    return a + b if _rational(a, b) else _node("add", sort(a, b), a, b)


def subtract(a: Term, b: Term) -> Term:
    return a - b if _rational(a, b) else _node("subtract", sort(a, b), a, b)


def multiply(a: Term, b: Term) -> Term:
    if not _rational(a, b):
        return _node("multiply", sort(a, b), a, b)
    return _bounded(a * b)


def _bounded(x: Term) -> Term:
    """An iteration may double the digits of a fraction at each step."""
    if min(x.numerator.bit_length(), x.denominator.bit_length()) > MAX_BITS:
        raise Undecided(f"a fraction has over {MAX_BITS:,} bits")
    return x


def divide(a: Term, b: Term) -> Term:
    if _constant(b) and equal(b, 0):
        return 0
    return multiply(a, Fraction(1, b)) if _rational(b) else _node("divide", Fraction, a, b)


def power(a: Term, exponent: int | Fraction) -> Term:
    p, q = exponent.numerator, exponent.denominator
    if (q > 1 or not _rational(a)) and max(abs(p), q) > MAX_DEGREE:
        raise Undecided(f"a power or a root has a degree above {MAX_DEGREE}")
    a = root(a, q) if q > 1 else a
    product = a ** abs(p) if _rational(a) else reduce(multiply, [a] * abs(p)) if p else 1
    return product if p >= 0 else divide(1, product)


def root(a: Term, degree: int) -> Term:
    return 0 if _constant(a) and less(a, 0) else _folded(_node("root", Fraction, a, degree))


def exp(a: Term) -> Term:
    return _folded(_node("exp", Fraction, a))


def log(a: Term) -> Term:
    return 0 if _constant(a) and at_most(a, 0) else _folded(_node("log", Fraction, a))


def function(kind: Any, a: Term) -> Term:
    """One of `FUNCTIONS`."""
    return _folded(_node("function", Fraction, kind, a))


def _folded(x: Node) -> Term:
    return from_sympy(value) if not x.symbols and (value := to_sympy(x)).is_Rational else x


def floor(a: Term) -> Term:
    if sort(a) is int:
        return a
    if _constant(a):
        return math.floor(a) if _rational(a) else constants.floor(to_sympy(a))
    return _node("floor", int, a)


def remainder(a: Term, b: Term) -> Term:
    if _rational(a, b):
        return a % b if b else 0
    if _constant(a, b):
        return subtract(a, multiply(b, floor(divide(a, b))))
    return _node("remainder", sort(a, b), a, b)


def absolute(a: Term) -> Term:
    return maximum(a, subtract(0, a)) if _constant(a) else _node("absolute", sort(a), a)


def maximum(a: Term, b: Term) -> Term:
    return (b if less(a, b) else a) if _constant(a, b) else _node("maximum", sort(a, b), a, b)


def minimum(a: Term, b: Term) -> Term:
    return (b if less(b, a) else a) if _constant(a, b) else _node("minimum", sort(a, b), a, b)


def choice(condition: Term, a: Term, b: Term) -> Term:
    """a if the condition holds, and else b."""
    if type(condition) is bool or a is b:
        return a if condition else b
    return _node("choice", sort(a, b), condition, a, b)


def by_cases(pieces: Sequence[tuple[Term, Term]]) -> Term:
    """The first value whose condition holds. That of the last is not looked at."""
    found = pieces[-1][0]
    for value, condition in reversed(pieces[:-1]):
        found = choice(condition, value, found)
    return found


# Conditions


def _is_nonnegative(x: Term, depth: int = 8) -> bool:
    """Is it so at a glance?"""
    if type(x) is not Node:
        return bool(x >= 0)
    if x.op in ("absolute", "root", "exp") or (x.op == "multiply" and x.args[0] is x.args[1]):
        return True
    parts = (depth > 0 and _is_nonnegative(part, depth - 1) for part in x.args)
    return all(parts) if x.op in ("add", "multiply") else x.op == "maximum" and any(parts)


def _relation(op: str, test: Callable[[Any, Any], bool]) -> Callable[[Term, Term], Term]:
    def relate(a: Term, b: Term) -> Term:
        if _rational(a, b):
            return test(a, b)
        if a is b:
            return test(0, 0)
        if op == "at_most" and _rational(a) and a <= 0 and _is_nonnegative(b):
            return True
        if _constant(a, b):
            return test(constants.constant_sign(to_sympy(a) - to_sympy(b)), 0)
        return _node(op, bool, a, b)

    return relate


at_most, equal = _relation("at_most", operator.le), _relation("equal", operator.eq)


def less(a: Term, b: Term) -> Term:
    return negation(at_most(b, a))


def negation(a: Term) -> Term:
    if type(a) is bool:
        return not a
    return a.args[0] if a.op == "negation" else _node("negation", bool, a)


def _connective(op: str, unit: bool) -> Callable[[Iterable[Term]], Term]:
    def connect(conditions: Iterable[Term]) -> Term:
        parts: dict[Node, None] = {}
        for part in conditions:
            if part is (not unit):
                return part
            if part is not unit:
                parts[part] = None
        return _node(op, bool, *parts) if len(parts) > 1 else next(iter(parts), unit)

    return connect


every, some = _connective("every", True), _connective("some", False)


def implies(a: Term, b: Term) -> Term:
    return some([negation(a), b])


def semidefinite(*entries: Term) -> Term:
    """The symmetric matrix with these entries, row after row, is positive semidefinite."""
    whole = _node("semidefinite", bool, *entries)
    return whole if whole.symbols else by_minors(entries)


def by_minors(entries: tuple[Term, ...]) -> Term:
    """Sylvester's criterion: no principal minor is negative."""
    n = math.isqrt(len(entries))

    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Term:
        if len(rows) == 1:
            return entries[n * rows[0] + columns[0]]
        total: Term = 0
        for k, j in enumerate(columns):
            rest = minor(rows[1:], columns[:k] + columns[k + 1 :])
            total = (subtract if k % 2 else add)(total, multiply(entries[n * rows[0] + j], rest))
        return total

    subsets = (rows for size in range(n) for rows in combinations(range(n), size + 1))
    return every(at_most(0, minor(rows, rows)) for rows in subsets)


@lru_cache(maxsize=1 << 12, typed=True)
def defined(x: Term, ops: tuple[str, ...] = ("divide", "root", "log")) -> Term:
    """The condition that each of these operations, where x uses it, has a value."""
    needs: dict[str, Callable[..., Term]] = {
        "divide": lambda _, b: negation(equal(b, 0)),
        "root": lambda a, _: at_most(0, a),
        "log": lambda a: less(0, a),
    }
    found: dict[Any, Term] = {}
    for part in nodes(x):
        inner = [found[each] if type(each) is Node else True for each in part.args]
        if part.op == "choice":
            test = part.args[0]
            inner[1:] = implies(test, inner[1]), implies(negation(test), inner[2])
        found[part] = every([*inner, needs[part.op](*part.args) if part.op in ops else True])
    return found.get(x, True)


# Substitution

_BUILDERS: dict[str, Callable[..., Term]] = {
    **{f.__name__: f for f in (add, subtract, multiply, divide, root, exp, log, function, floor)},
    **{f.__name__: f for f in (remainder, absolute, maximum, minimum, negation, semidefinite)},
    "at_most": at_most,
    "equal": equal,
}


def substitution(values: Mapping[Expr | Node, Term]) -> Callable[[Term], Term]:
    """The map that puts terms in the place of symbols, or of parts that hold some."""
    done = {x: value for x, value in values.items() if type(x) is Node}

    def apply(x: Term) -> Term:
        if type(x) is not Node or not x.symbols:
            return x
        if x not in done:
            done[x] = rebuild(x)
        return done[x]

    def rebuild(x: Node) -> Term:
        if x.op == "symbol":
            return values.get(x.args[0], x)
        if x.op in ("every", "some"):
            return (every if x.op == "every" else some)(map(apply, x.args))
        if x.op != "choice":
            return _BUILDERS[x.op](*map(apply, x.args))
        if type(test := apply(x.args[0])) is bool:
            return apply(x.args[1 if test else 2])
        return choice(test, apply(x.args[1]), apply(x.args[2]))

    return apply


def at(point: Point) -> Callable[[Term], Term]:
    """Evaluation at a point, in exact arithmetic."""
    return substitution({x: _value(x, value) for x, value in point.items()})


def _value(x: Expr, value: Expr) -> Term:
    term = from_sympy(value)
    return Fraction(term) if type(term) is int and not x.is_integer else term


# To and from sympy

_TO_SYMPY: dict[str, Callable[..., Expr]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "root": lambda a, degree: constants.power(a, 1 / degree),
    "exp": sympy.exp,
    "log": lambda a: sympy.log(constants.believed(a)),
    "function": lambda kind, a: kind(constants.believed(a)),
    "floor": lambda a: sympy.floor(a, evaluate=False),
    "remainder": lambda a, b: sympy.Mod(a, b, evaluate=False),
    "absolute": lambda a: sympy.Abs(a, evaluate=False),
    "maximum": lambda a, b: sympy.Max(a, b, evaluate=False),
    "minimum": lambda a, b: sympy.Min(a, b, evaluate=False),
    "choice": lambda test, a, b: piecewise([(a, test), (b, sympy.true)]),
    "at_most": lambda a, b: sympy.Le(a, b, evaluate=False),
    "equal": lambda a, b: sympy.Eq(a, b, evaluate=False),
    "negation": lambda a: a.negated if a.is_Relational else sympy.Not(a, evaluate=False),
    "every": lambda *parts: sympy.And(*parts, evaluate=False),
    "some": lambda *parts: sympy.Or(*parts, evaluate=False),
}


def piecewise(pieces: list[tuple[Expr, Expr]]) -> Expr:
    """Unevaluated, and with a last piece that is piecewise itself spliced in."""
    *first, (last, test) = pieces
    if test is sympy.true and isinstance(last, sympy.Piecewise):
        pieces = [*first, *last.args]
    return sympy.Piecewise(*pieces, evaluate=False) if first else last


@lru_cache(maxsize=1 << 14, typed=True)
def to_sympy(x: Term) -> Expr:
    if type(x) is Fraction:
        return sympy.Rational(x.numerator, x.denominator)
    if type(x) is not Node:
        return sympy.sympify(x)
    if x.op in ("symbol", "constant"):
        return x.args[0]
    if x.op == "semidefinite":
        return to_sympy(by_minors(x.args))
    return _TO_SYMPY[x.op](*map(to_sympy, x.args))


_FROM_SYMPY: dict[type, Callable[..., Term]] = {
    sympy.Add: lambda *parts: reduce(add, parts),
    sympy.Mul: lambda *parts: reduce(multiply, parts),
    sympy.Max: lambda *parts: reduce(maximum, parts),
    sympy.Min: lambda *parts: reduce(minimum, parts),
    sympy.Pow: lambda a, b: power(a, b) if _rational(b) else exp(multiply(b, log(a))),
    sympy.Abs: absolute,
    sympy.exp: exp,
    sympy.log: log,
    sympy.floor: floor,
    sympy.ceiling: lambda a: subtract(0, floor(subtract(0, a))),
    sympy.Mod: remainder,
    sympy.Eq: equal,
    sympy.Ne: lambda a, b: negation(equal(a, b)),
    sympy.Le: at_most,
    sympy.Lt: less,
    sympy.Ge: lambda a, b: at_most(b, a),
    sympy.Gt: lambda a, b: less(b, a),
    sympy.Not: negation,
    sympy.And: lambda *parts: every(parts),
    sympy.Or: lambda *parts: some(parts),
}


@lru_cache(maxsize=1 << 15, typed=True)
def from_sympy(x: Expr) -> Term:
    """A real expression, or a condition. Raises `Undecided` for any other."""
    kind = type(x)
    if x is sympy.true or x is sympy.false:
        return bool(x)
    if x.is_Rational:
        return int(x.p) if x.q == 1 else Fraction(int(x.p), int(x.q))
    if x.is_Symbol:
        return symbol(x)
    if x is sympy.E:
        return exp(1)
    if isinstance(x, sympy.Expr) and not x.free_symbols and not _is_spelled_out(x):
        if x.has(sympy.Float, sympy.oo, -sympy.oo) or not constants.is_real_constant(x):
            raise Undecided(f"{x!s:.60} is no exact real number")
        return _node("constant", Fraction, x)
    if kind in FUNCTIONS:
        return function(kind, from_sympy(x.args[0]))
    if kind is sympy.Piecewise and x.args[-1].cond is sympy.true:
        return by_cases([(from_sympy(value), from_sympy(test)) for value, test in x.args])
    if kind in (sympy.Implies, sympy.Equivalent, sympy.Xor, sympy.ITE):
        return from_sympy(x.to_nnf(False))
    may_be_complex = x.is_Pow and not x.exp.is_Rational and not x.base.is_positive
    may_be_undefined = kind is sympy.Mod and not x.args[1].is_Rational
    if kind not in _FROM_SYMPY or may_be_complex or may_be_undefined:
        raise Undecided(f"the solver has no arithmetic for {x!s:.60}")
    return _FROM_SYMPY[kind](*map(from_sympy, x.args))


def met(condition: Expr) -> Term:
    """Comparisons joined by `And` and `Or`, of which each fails where it has no value."""
    if isinstance(condition, sympy.And | sympy.Or):
        return (every if isinstance(condition, sympy.And) else some)(map(met, condition.args))
    return every([defined(x := from_sympy(condition)), x])


def _is_spelled_out(x: Expr) -> bool:
    """Is this constant built by our operations, with no detour through complex numbers?"""
    if type(x) not in _FROM_SYMPY and type(x) not in FUNCTIONS:
        return False
    return bool(all(map(constants.is_real_constant, (x, *x.args))))
