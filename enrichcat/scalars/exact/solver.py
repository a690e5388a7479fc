"""Whether a condition on real and integer symbols has a solution, by z3.

An attempt has a context of z3's to itself, and only Python's values leave it, so checks may run in
threads. It runs on a thread of its own, so that the caller can hear Ctrl-C and watch the clock.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count, islice, product
from threading import Thread
from time import monotonic
from typing import Any, NamedTuple

import flint
import sympy
import z3

from ...errors import Undecided, surely
from ...progress import track
from ..allowance import SECONDS, STEPS, Allowance, OutOfWork, allowing
from ..kinds import Expr, Point
from . import smt, terms
from .constants import floor
from .terms import Term

# Shares of the allowance
FIRST = 1 / 1000  # for each method's first attempt, and four times as much in each later round
QUESTION = 1 / 3  # for a question about signs, whose answer is remembered
TIDYING = 1 / 500  # for a question that would only make a solution simpler

SIMPLE = [sympy.S(x) for x in ("0", "1", "2", "-1", "3", "-2", "1/2")]
MAX_SIMPLE = 400  # points made of those, which are tried before the solver's own is rounded
STEP_COUNT = "rlimit count"
TICK = 0.1  # seconds between looks at the clock


class _Method(NamedTuple):
    """The SMT core, or else cylindrical decomposition, with a seed for the order of variables."""

    relaxed: bool
    seed: int | None = None

    def solver(self, context: Any) -> Any:
        if self.seed is None:
            return z3.SimpleSolver(context)
        order = {"seed": self.seed, "shuffle_vars": bool(self.seed), "reorder": not self.seed}
        nlsat = z3.With(z3.Tactic("qfnra-nlsat", context), **order, ctx=context)
        return z3.Then("simplify", "elim-term-ite", "solve-eqs", nlsat, ctx=context).solver()


class _Answer(NamedTuple):
    is_known: bool = False
    point: Point | None = None
    steps: int = 0
    seconds: float = 0.0


def _methods(condition: Term) -> list[_Method]:
    """z3's own default shares out its time by the clock, so the methods are named here."""
    if not smt.is_nonlinear(condition):
        return [_Method(False)]
    relaxed = [_Method(True, 0), _Method(True)] if smt.is_relaxable(condition) else []
    if smt.has_integers(condition):
        return [_Method(False), *relaxed]
    return [*relaxed, _Method(False, 0), _Method(False), _Method(False, 1), _Method(False, 2)]


def _run(context: Any, script: smt.Script, method: _Method, steps: int) -> _Answer:
    solver = method.solver(context)
    solver.set(rlimit=max(1, min(steps, 2**31)), ctrl_c=False)
    solver.from_string(str(script))
    before, answer, point = _steps(solver), solver.check(), None
    if answer == z3.sat:
        model = solver.model()
        values = {each.name(): model[each] for each in model.decls()}
        point = {x: _value(values.get(name)) for x, name in script.variables.items()}
    return _Answer(answer != z3.unknown, point, _steps(solver) - before)


def _steps(solver: Any) -> int:
    """All those that its context has taken."""
    statistics = solver.statistics()
    return statistics.get_key_value(STEP_COUNT) if STEP_COUNT in statistics.keys() else 0  # noqa: SIM118


def _value(number: Any) -> Expr:
    if number is None:
        return sympy.S.Zero
    if not z3.is_algebraic_value(number):
        x = flint.fmpq(number.as_string())  # Python refuses to read long integers
        return sympy.Rational(int(x.p), int(x.q))
    coefficients = list(map(_value, reversed(number.poly())))
    return sympy.Poly(coefficients, sympy.Symbol("x")).real_roots()[number.index() - 1]


def _attempt(
    context: Any, script: smt.Script, method: _Method, steps: int, seconds: float
) -> _Answer:
    future, start = Future[_Answer](), monotonic()

    def work() -> None:
        try:
            future.set_result(_run(context, script, method, steps))
        except z3.Z3Exception:  # it was interrupted, or ran out of steps, before it could check
            future.set_result(_Answer(steps=steps))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    try:
        for _ in track(count(), "Solving"):
            if wait([future], TICK).done or monotonic() > start + seconds:
                break
    finally:
        if not (is_done := future.done()):
            context.interrupt()
    return (future.result() if is_done else _Answer())._replace(seconds=monotonic() - start)


def _idle(contexts: list[Any]) -> Any:
    try:
        return contexts.pop()
    except IndexError:
        return z3.Context()


def _by_turns(condition: Term, allowance: Allowance) -> _Answer:
    """No method is best on all questions, so they take turns that grow longer."""
    if smt.is_nonlinear(condition):
        condition = smt.factored(smt.normalized(condition))
    if type(condition) is bool:
        return _Answer(True, {} if condition else None)
    methods = _methods(condition)
    script = cache(lambda relaxed: smt.Script(condition, relaxed=relaxed))
    turns = deque((method, FIRST) for method in methods)
    while turns and allowance.left > 0:
        method, turn = turns.popleft()
        turn = min(turn, allowance.left) if turns else allowance.left
        seconds = SECONDS * min(allowance.left, max(8 * turn, 0.1))
        context = _idle(allowance.contexts)
        answer = _attempt(context, script(method.relaxed), method, int(turn * STEPS), seconds)
        if answer.is_known:  # or else the context may still be at work
            allowance.contexts.append(context)
        allowance.spend(answer.steps, answer.seconds)
        if not answer.is_known:
            turns += [(method, 4 * turn)] if turns else []
        elif method.relaxed and answer.point is not None:
            turns = deque(each for each in turns if not each[0].relaxed)
        else:
            return answer
    return _Answer()


def solve(condition: Term, share: float | None = None) -> Point | None:
    """None if there is no solution. A point is one unless the condition is transcendental.

    It may use this share of a whole allowance, or else most of what is left. Past the first it
    raises `Undecided`, and past the second `OutOfWork`.
    """
    if type(condition) is bool:
        return {} if condition else None
    with allowing() as allowance:
        most = allowance.left * 2 / 3  # so that one hard question leaves something for the next
        granted = Allowance(start := min(most, share or most), allowance.contexts)
        answer = _by_turns(condition, granted)
        allowance.left -= start - granted.left
    if answer.is_known:
        zeros = dict.fromkeys(terms.symbols(condition), sympy.S.Zero)
        return None if answer.point is None else zeros | answer.point
    if share and share <= most:
        raise Undecided("the solver passed its limit for one question")
    raise OutOfWork("the solver passed its limit of work: raise the budget")


def is_solution(condition: Term, point: Point) -> bool:
    """By exact arithmetic, without the solver. Each value must be one that its symbol may have."""
    return all(_admits(*item) for item in point.items()) and surely(terms.at(point), condition)


@lru_cache(maxsize=1 << 12)
def _admits(symbol: Expr, value: Expr) -> bool:
    facts = symbol.assumptions0.items()
    return all(getattr(value, f"is_{fact}") in (truth, None) for fact, truth in facts) and bool(
        value.is_Rational or not symbol.is_rational
    )


def simplest(condition: Term, found: Point) -> Point | None:
    """A confirmed solution, in small integers or short fractions if they will do."""
    for point in islice(_simple_points(terms.ordered(found)), MAX_SIMPLE):
        if is_solution(condition, point):
            return point
    return rounded(condition, found)


def _simple_points(symbols: Sequence[Expr]) -> Iterator[Point]:
    options = [[x for x in SIMPLE if _admits(symbol, x)] for symbol in symbols]
    for size in range(1, len(SIMPLE) + 1):
        for places in product(*(range(min(size, len(each))) for each in options)):
            if size - 1 in places:
                yield {s: each[i] for s, each, i in zip(symbols, options, places, strict=True)}


def rounded(condition: Term, point: Point) -> Point | None:
    """A confirmed solution, in which each value in turn has moved to a short fraction if it can."""
    fixed: Point = {}
    for symbol in terms.ordered(point):
        for guess in _roundings(point[symbol]):
            if is_solution(condition, moved := point | {symbol: guess}):
                point = moved
                break
            with suppress(Undecided, OutOfWork):
                rest = solve(terms.at(fixed | {symbol: guess})(condition), TIDYING)
                if rest is not None and is_solution(condition, moved | rest):
                    point = moved | rest
                    break
        fixed[symbol] = point[symbol]
    return point if is_solution(condition, point) else None


def _roundings(x: Expr) -> Iterable[Expr]:
    if x.is_Rational and x.q <= 10:
        return ()
    near = Fraction(floor(x * 10**30), 10**30)
    return dict.fromkeys(sympy.S(near.limit_denominator(10**digits)) for digits in (0, 1, 2, 4, 9))


@lru_cache(maxsize=1 << 12)
def _answer(conditions: tuple[Expr, ...]) -> tuple[Term, Point | None]:
    whole = terms.every(map(terms.met, conditions))
    return whole, solve(whole, QUESTION)


def is_impossible(conditions: Iterable[Expr]) -> bool:
    """Whether no point at which all of sympy's conditions are defined meets them."""
    return _answer(tuple(conditions))[1] is None


def find(conditions: Iterable[Expr]) -> Point | None:
    """A simple point that meets them and its symbols' assumptions, if there is one."""
    whole, found = _answer(tuple(conditions))
    if found is not None and (found := rounded(whole, found)) is None:
        raise Undecided("the solver found no values that the symbols were declared to have")
    return found
