"""Whether some conditions on real and integer symbols have a solution, by z3.

A condition is a relation of sympy's, or a combination of them, between expressions made of
arithmetic, roots, Abs, Min and Max. A solution is a point where all of them are defined and real.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from threading import RLock
from typing import Any, NamedTuple, TypeAlias

import sympy
import z3

from ...errors import Undecided
from ..kinds import Expr, Point
from .rules import declared

# z3's own count of its steps, so that no answer depends on the machine's load.
RESOURCES = 3_000_000  # for one attempt at a question
TIDYING = 30_000  # for one attempt at a simpler solution
LAST_RESORT = 7_000  # milliseconds, as some of z3's steps on huge polynomials are not counted
MAX_DEGREE = 64  # of a power or a root

Condition: TypeAlias = Any  # a sympy Boolean
Term: TypeAlias = Any  # z3's, which has no types

_RELATIONS: dict[type, Callable[[Term, Term], Term]] = {
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Le: operator.le,
    sympy.Lt: operator.lt,
    sympy.Ge: operator.ge,
    sympy.Gt: operator.gt,
}
_FOLDS: dict[type, Callable[[Term, Term], Term]] = {
    sympy.Add: operator.add,
    sympy.Mul: operator.mul,
    sympy.Min: lambda a, b: z3.If(a <= b, a, b),
    sympy.Max: lambda a, b: z3.If(a >= b, a, b),
    sympy.And: z3.And,
    sympy.Or: z3.Or,
}
_CONTEXT, _LOCK = z3.Context(), RLock()  # a context serves one thread at a time


class _Translation(NamedTuple):
    term: Term
    facts: dict[Expr, Term]  # what must hold of each part for it to be defined


@lru_cache(maxsize=1 << 15)
def _translated(x: Any) -> _Translation:
    kind = type(x)
    if x is sympy.true or x is sympy.false:
        return _Translation(z3.BoolVal(bool(x), _CONTEXT), {})
    if x.is_Symbol:
        return _of_symbol(x)
    if x.is_Rational:
        return _Translation(_number(Fraction(x.p, x.q)), {})
    if isinstance(x, sympy.CRootOf) and x.is_real:
        return _of_polynomial_root(x)
    if x.is_Pow and x.exp.is_Rational and max(abs(x.exp.p), x.exp.q) <= MAX_DEGREE:
        return _of_power(x)
    if kind not in {*_FOLDS, *_RELATIONS, sympy.Abs, sympy.Not}:
        raise Undecided(f"the solver has no arithmetic for {x!s:.60}")
    terms, each = zip(*map(_translated, x.args), strict=True)
    facts = {part: fact for own in each for part, fact in own.items()}
    if kind in _FOLDS or kind in _RELATIONS:
        return _Translation(reduce((_FOLDS | _RELATIONS)[kind], terms), facts)
    return _Translation((z3.Not if kind is sympy.Not else z3.Abs)(*terms), facts)


def _number(x: Fraction) -> Term:
    try:
        return (z3.IntVal if x.denominator == 1 else z3.RealVal)(str(x), _CONTEXT)
    except ValueError:  # Python refuses to write it out
        raise Undecided("a number has too many digits for the solver") from None


def _variable(x: Expr, *, whole: bool = False) -> Term:
    """One for each symbol or root. Symbols of one name may differ, but not their `srepr`."""
    return (z3.Int if whole else z3.Real)(sympy.srepr(x), _CONTEXT)


def _of_symbol(x: Expr) -> _Translation:
    if x.is_real is False or (x.is_complex and not x.is_real):
        raise Undecided(f"the symbol {x} is not real")
    v = _variable(x, whole=bool(x.is_integer))
    excluded = {-1: v >= 0, 0: v != 0, 1: v <= 0}
    facts = [fact for sign, fact in excluded.items() if sign not in declared(x)]
    return _Translation(v, {x: z3.And(*facts, _CONTEXT)})


def _of_power(x: Expr) -> _Translation:
    (base, facts), p, q = _translated(x.base), x.exp.p, x.exp.q
    if q > 1:
        key = sympy.Pow(x.base, sympy.Rational(1, q), evaluate=False)
        root = _variable(key)
        base, facts = root, facts | {key: z3.And(root >= 0, z3.Product([root] * q) == base)}
    power = z3.Product([base] * abs(p))
    if p > 0:
        return _Translation(power, facts)
    inverse = _variable(x)
    return _Translation(inverse, facts | {x: inverse * power == 1})


def _of_polynomial_root(x: Expr) -> _Translation:
    v = _variable(x)
    value = reduce(lambda rest, c: rest * v + int(c), x.poly.all_coeffs(), _number(Fraction(0)))
    (low, high), _ = sympy.Poly(x.poly).intervals()[x.index]
    inside = (v >= _translated(low).term, v <= _translated(high).term)
    return _Translation(v, {x: z3.And(value == 0, *inside)})


def _solvers(assertions: list[Term], *, whole: bool) -> Iterator[Any]:
    """z3's own default shares out its time by the clock, so the methods are named here."""
    if not whole:
        steps = z3.Then("simplify", "elim-term-ite", "solve-eqs", ctx=_CONTEXT)
        for seed in range(1 if len(assertions) < 4 else 3):  # the order of the variables matters
            order = {"seed": seed, "shuffle_vars": bool(seed), "reorder": not seed}
            nlsat = z3.With(z3.Tactic("qfnra-nlsat", _CONTEXT), **order, ctx=_CONTEXT)
            yield z3.Then(steps, nlsat, ctx=_CONTEXT).solver()
    yield z3.SimpleSolver(_CONTEXT)


def _model(assertions: list[Term], resources: int, *, whole: bool) -> Any:
    """None if there is none."""
    for solver in _solvers(assertions, whole=whole):
        solver.set(rlimit=resources, timeout=LAST_RESORT)
        solver.add(*assertions)
        if (answer := solver.check()) != z3.unknown:
            return solver.model() if answer == z3.sat else None
        if "keyboard" in solver.reason_unknown():  # z3 has caught the signal
            raise KeyboardInterrupt
        if "timeout" in solver.reason_unknown():
            break
    raise Undecided(f"the solver passed its limit of {resources:,} steps")


class Solution:
    """A point that meets some conditions."""

    def __init__(self, assertions: list[Term], symbols: list[Expr], model: Any) -> None:
        self._assertions, self._symbols, self._model = assertions, symbols, model

    def meets(self, condition: Condition) -> bool | None:
        """Whether it meets one more. None if that has parts of which it knows nothing."""
        with _LOCK:
            term, facts = _translated(condition)
            if not all(z3.is_true(self._model.eval(fact, True)) for fact in facts.values()):
                return None
            value = self._model.eval(term, True)
            return True if z3.is_true(value) else False if z3.is_false(value) else None

    def point(self, symbols: Iterable[Expr], *, simplest: bool = False) -> Point:
        """These symbols' values: rational if that can be had, and if asked, small integers."""
        with _LOCK:
            ours = [x for x in symbols if x in self._symbols]
            variables = [_translated(x).term for x in ours]
            model = (self._on_grid(variables) if simplest else None) or self._rounded(variables)
            point = {x: _value(model.eval(v, True)) for x, v in zip(ours, variables, strict=True)}
        for symbol, value in point.items():
            facts = symbol.assumptions0.items()
            if any(getattr(value, f"is_{fact}") not in (truth, None) for fact, truth in facts):
                raise Undecided(f"the solver found no value that {symbol} was declared to have")
        return point

    def _also(self, more: list[Term], *, whole: bool = False) -> Any:
        with suppress(Undecided):
            whole = whole or any(x.is_integer for x in self._symbols)
            return _model(self._assertions + more, TIDYING, whole=whole)
        return None

    def _on_grid(self, variables: list[Term]) -> Any:
        """A solution in small integers, or else in halves, thirds or quarters."""
        for denominator in (1, 2, 3, 4):
            counts = [z3.FreshInt(ctx=_CONTEXT) for _ in variables]
            grid = [v * denominator == n for v, n in zip(variables, counts, strict=True)]
            if (anywhere := self._also(grid, whole=True)) is None and denominator > 1:
                continue
            for bound in (0, 1, 2, 3, 5, 10, 100):
                for low in (0, -bound * denominator):
                    box = [z3.And(low <= n, n <= bound * denominator) for n in counts]
                    if model := self._also(grid + box, whole=True):
                        return model
            if anywhere:
                return anywhere
        return None

    def _rounded(self, variables: list[Term]) -> Any:
        """The solution, with each value in turn moved to a short fraction if it can be."""
        model, fixed = self._model, list[Term]()
        for v in variables:
            value = model.eval(v, True)
            near = value.approx(30) if z3.is_algebraic_value(value) else value
            exact = Fraction(near.as_string())
            shorter = (exact.limit_denominator(10**digits) for digits in (0, 1, 2, 4, 9))
            is_short = near is value and exact.denominator <= 10
            for guess in () if is_short else dict.fromkeys(shorter):
                if found := self._also([*fixed, v == _number(guess)]):
                    model = found
                    break
            fixed.append(v == model.eval(v, True))
        return model


def _value(number: Term) -> Expr:
    if not z3.is_algebraic_value(number):
        return sympy.Rational(number.as_string())
    coefficients = [sympy.Rational(c.as_string()) for c in reversed(number.poly())]
    return sympy.Poly(coefficients, sympy.Symbol("x")).real_roots()[number.index() - 1]


@lru_cache(maxsize=1 << 12)
def solve(conditions: tuple[Condition, ...]) -> Solution | None:
    """None if there is none. Raises `Undecided` past the limit, or for an unknown function."""
    with _LOCK:
        parts = list(map(_translated, conditions))
        facts = {part: fact for each in parts for part, fact in each.facts.items()}
        assertions = [*facts.values(), *(each.term for each in parts)]
        symbols = [part for part in facts if part.is_Symbol]
        model = _model(assertions, RESOURCES, whole=any(x.is_integer for x in symbols))
        return None if model is None else Solution(assertions, symbols, model)


def find(conditions: Iterable[Condition]) -> Point | None:
    """A simple point that meets the conditions and its symbols' assumptions, if there is one."""
    conditions = tuple(conditions)
    symbols = sorted({s for each in conditions for s in each.free_symbols}, key=str)
    solution = solve(conditions)
    return None if solution is None else solution.point(symbols)
