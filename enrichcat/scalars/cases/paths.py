"""A path: one way through some code, with the conditions under which it is taken.

The code is run once for each path. It meets the same questions in the same order, so a path is
known by its answers, and each answer that could have gone the other way starts another.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar

import sympy

from ...errors import Undecided
from ..arithmetic import sqrt
from ..exact import solver
from ..exact.building import replaced
from ..exact.constants import floor
from ..exact.questions import small
from ..exact.rules import divisors
from ..exact.signs import possible, related
from ..exact.solver import Condition, Solution
from ..kinds import Expr, Point, Stopped, to_sympy
from ..scope import Scope, ambient
from .conditions import as_answered, holds_at, without_quotients
from .watching import unwatched

MAX_PATHS = 2_000  # through one law
MAX_QUESTIONS = 200  # on one path

T = TypeVar("T")


class Step(NamedTuple):
    """A question and its answer. It is `open` if the other answer was possible too."""

    question: object
    answer: int
    open: bool


class _Empty(BaseException):
    """The domain leaves this path no point."""


@lru_cache(maxsize=1 << 12)
def _dummy(name: object, whole: bool) -> Expr:
    """The same symbol on every path, so that the solver's answers can be used again."""
    return sympy.Dummy("x", **{"integer" if whole else "real": True})


class Path:
    """`unknowns` stand for the elements of sets. Any other symbol is a parameter.

    A `wary` path asks the solver only small questions.
    """

    def __init__(self, start: Sequence[Step] = (), *, wary: bool = False) -> None:
        self._wary = wary
        self.steps: list[Step] = []
        self.unknowns: list[Expr] = []
        self.branches: list[list[Step]] = []  # the starts of the paths that leave this one
        self._start, self._conditions = start, dict[Condition, None]()
        self._answers: dict[Condition, bool] = {}
        self._defined: dict[Expr, Callable[[Point], Expr]] = {}  # floors and roots
        self._halved: set[Expr] = set()  # the parameters whose parity has been assumed
        self._solution: Solution | None = None

    def unknown(self, *, whole: bool = False) -> Expr:
        """A new symbol, for any real number or any integer."""
        self.unknowns.append(_dummy(len(self.unknowns), whole))
        return self.unknowns[-1]

    def assume(self, condition: Condition) -> None:
        if (condition := self._plain(condition)) not in self._conditions:
            self._conditions[condition], self._solution = None, None
            self._bound(condition)

    def choose(self, count: int) -> int:
        """Each number below the count, on a path of its own."""
        if count > MAX_PATHS:
            raise Stopped(f"there are over {MAX_PATHS:,} cases")
        if (step := self._repeated(count)) is None:
            self.branches += ([*self.steps, Step(count, i, True)] for i in range(1, count))
            step = Step(count, 0, True)
        self.steps.append(step)
        return step.answer

    @unwatched
    def decide(self, condition: Condition) -> bool:
        """Whether it holds on this path. If it may go either way, another path takes the other."""
        self._bound(condition)
        if not (condition := self._plain(condition)).free_symbols:
            return holds_at(condition, {})
        if condition not in self._answers:
            step = self._repeated(condition) or self._split(condition)
            self.steps.append(step)
            self._answers[condition] = bool(step.answer)
            if step.open:
                self._conditions[as_answered(condition, step.answer)] = None
        return self._answers[condition]

    def decide_sign(self, x: Expr, *, is_zero: bool) -> bool:
        """Whether x = 0, or else whether x ≥ 0."""
        return self.decide((sympy.Eq if is_zero else sympy.Ge)(x, 0, evaluate=False))

    def floor(self, x: Expr) -> Expr:
        n = _dummy((floor, x), True)
        self._defined[n] = lambda point: sympy.Integer(floor(replaced(x, point)))
        self.assume(sympy.Le(n - x, 0, evaluate=False))
        self.assume(sympy.Lt(x - n - 1, 0, evaluate=False))
        return n

    def root(self, x: Expr) -> Expr:
        """√x, for an x that is not negative here."""
        r = _dummy((sqrt, x), False)
        self._defined[r] = lambda point: to_sympy(sqrt(replaced(x, point)))
        self.assume(sympy.Ge(r, 0, evaluate=False))
        self.assume(sympy.Eq(r * r - x, 0, evaluate=False))
        return r

    def is_about_unknowns(self, x: Expr) -> bool:
        return any(s in self._defined or s in self.unknowns for s in x.free_symbols)

    def require(self, condition: Condition, otherwise: str) -> None:
        """Stop unless it holds throughout this path."""
        self._bound(condition)
        if self._solve(as_answered(self._plain(condition), False)) is not None:
            raise Stopped(otherwise)

    def require_real(self, x: Expr) -> None:
        """Stop unless each root in x is real throughout this path."""
        for power in x.atoms(sympy.Pow):
            if not power.exp.is_Integer and -1 in possible(power.base, ambient().conditions):
                self.require(sympy.Ge(power.base, 0, evaluate=False), f"{power} may not be real")

    def require_footing(self, seen: Scope) -> None:
        """A domain may leave out values of parameters, but no element of a set.

        So what a scope met of the unknowns must hold throughout the path, and is then forgotten.
        """
        for x in [*filter(self.is_about_unknowns, seen.expressions)]:
            self.require_real(x)
            for divisor in divisors(x, lambda part: possible(part, ())):
                self.require(sympy.Ne(divisor, 0, evaluate=False), "a divisor may be 0")
            seen.expressions.remove(x)
        for domain in [d for d in seen.domains if any(map(self.is_about_unknowns, d.conditions))]:
            for x in domain.conditions:
                self.require(sympy.Gt(x, 0, evaluate=False), "a divisor may be 0")
            del seen.domains[domain]

    def pinned(self, *, simplest: bool = False) -> "Pinned":
        """This path, at one of its points."""
        symbols = {s for each in self._conditions for s in each.free_symbols} | {*self.unknowns}
        free = [*self.unknowns, *sorted(symbols - {*self.unknowns, *self._defined}, key=str)]
        if (solution := self._solve()) is None:
            raise _Empty
        try:
            found = solution.point(free, simplest=simplest)
        except Undecided as doubt:
            raise Stopped(str(doubt)) from None
        point = dict.fromkeys(self.unknowns, sympy.S.Zero) | found
        point |= {s: _any_value(s) for each in self._answers for s in each.free_symbols - {*point}}
        for symbol, value in self._defined.items():
            point[symbol] = value(point)
        if not all(holds_at(condition, point) for condition in self._conditions):
            raise Stopped("the solver's point does not meet the conditions that it was given")
        choices = [step.answer for step in self.steps if isinstance(step.question, int)]
        return Pinned(point, choices, {s: point[s] for s in point if not self.is_about_unknowns(s)})

    def _plain(self, condition: Condition) -> Condition:
        """The solver passes over the points where a condition is undefined, and a proof may not."""
        self.require_real(condition)
        try:
            condition = without_quotients(condition)
        except Undecided as doubt:
            raise Stopped(str(doubt)) from None
        for power in condition.atoms(sympy.Pow):
            if power.exp.is_negative and self.is_about_unknowns(power):
                self.require(sympy.Ne(power.base, 0, evaluate=False), "a divisor may be 0")
        return condition

    def _bound(self, condition: Condition) -> None:
        """Take on what the ambient domain says of the symbols in a condition, and their parity."""
        for symbol in sorted(filter(_has_parity, condition.free_symbols), key=str):
            if symbol not in self._halved:
                self._halved.add(symbol)
                remainder = symbol - 2 * self.floor(symbol / 2)
                self.assume(sympy.Eq(remainder, int(symbol.is_odd), evaluate=False))
        for positive in related(condition.free_symbols, ambient().conditions):
            if self.is_about_unknowns(positive):
                continue
            if (bound := sympy.Gt(positive, 0, evaluate=False)) not in self._conditions:
                self._conditions[bound], self._solution = None, None

    def _repeated(self, question: object) -> Step | None:
        if len(self.steps) >= MAX_QUESTIONS:
            raise Stopped(f"one case needs over {MAX_QUESTIONS} comparisons")
        if len(self.steps) >= len(self._start):
            return None
        if (step := self._start[len(self.steps)]).question != question:
            raise Stopped("the code did not do the same thing twice")
        return step

    def _split(self, condition: Condition) -> Step:
        """A point of the path gives one answer, and the solver is asked about the other."""
        self._solution = self._solution or self._solve()
        if self._solution is None:
            raise _Empty
        try:
            answer = self._solution.meets(condition)
        except Undecided as doubt:
            raise Stopped(str(doubt)) from None
        if answer is None:
            answer = (solution := self._solve(condition)) is not None
            self._solution = solution
        if self._solve(as_answered(condition, not answer)) is None:
            return Step(condition, answer, False)
        self.branches.append([*self.steps, Step(condition, not answer, True)])
        return Step(condition, answer, True)

    def _solve(self, *more: Condition) -> Solution | None:
        try:
            question = (*self._conditions, *more)
            return solver.solve(small(question) if self._wary else question)
        except Undecided as doubt:
            raise Stopped(str(doubt)) from None


def _has_parity(symbol: Expr) -> bool:
    return bool(symbol.is_even or symbol.is_odd)


def _any_value(symbol: Expr) -> Expr:
    """For a symbol that no condition restricts."""
    facts = symbol.assumptions0.items()
    for value in map(sympy.S, (1, 0, -1, 2, 4, sympy.S.Half, -sympy.S.Half, sympy.sqrt(2))):
        if all(getattr(value, f"is_{fact}") == truth for fact, truth in facts):
            return value
    raise Stopped(f"no value was found that {symbol} was declared to have")


class Pinned(Path):
    """A path's run at one of its points: each unknown is a number, and each answer is computed."""

    def __init__(self, point: Point, choices: Sequence[int], parameters: Point) -> None:
        super().__init__()
        self.point, self.parameters, self._choices = point, parameters, choices
        self._chosen = 0

    def afresh(self) -> "Pinned":
        return Pinned(self.point, self._choices, self.parameters)

    def unknown(self, *, whole: bool = False) -> Expr:
        return self.point[super().unknown(whole=whole)]

    def assume(self, condition: Condition) -> None:
        if not self.decide(condition):
            raise Stopped("the solver's point is outside the set")

    def choose(self, count: int) -> int:
        self._chosen += 1
        return self._choices[self._chosen - 1]

    def decide(self, condition: Condition) -> bool:
        return holds_at(condition, self.point)

    def floor(self, x: Expr) -> Expr:
        return sympy.Integer(floor(replaced(x, self.point)))

    def root(self, x: Expr) -> Expr:
        return to_sympy(sqrt(replaced(x, self.point)))


def explore(attempt: Callable[[Path], T], *, wary: bool = False) -> Iterator[T]:
    """The result of a function on each path through it."""
    waiting: list[list[Step]] = [[]]
    for _ in range(MAX_PATHS):
        path = Path(waiting.pop(0), wary=wary)
        with suppress(_Empty):
            yield attempt(path)
        if not (waiting := waiting + path.branches):
            return
    raise Stopped(f"there are over {MAX_PATHS:,} cases")
