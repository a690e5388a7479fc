"""Paths: the ways through some code, each with the condition under which it is taken.

The code is run once for each path. It meets the same branches in the same order, so a path is
known by its choices. No solver is asked on the way: a path that nothing takes does no harm.
"""

from collections.abc import Callable, Sequence, Set
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple, NoReturn, Protocol

import sympy
from attrs import evolve

from .. import scalars
from ..errors import Undecided
from ..scalars.exact import terms
from ..scalars.exact.rules import as_formula
from ..scalars.exact.signs import pole_conditions
from ..scalars.exact.terms import Node, Term
from ..scalars.kinds import Expr, rationalized

MAX_PATHS = 2_000  # through one call
MAX_BRANCHES = 100  # on one path


_UNKNOWNS: set[Expr] = set()


@cache
def unknown(index: int, assumption: str) -> Expr:
    """A symbol for any integer, rational or real number. Symbols that users make are parameters."""
    _UNKNOWNS.add(symbol := sympy.Dummy(f"x{index:03}", **{assumption: True}))
    return symbol


def unknowns_in(x: Term) -> frozenset[Expr]:
    return terms.symbols(x) & _UNKNOWNS


def is_unknown(symbol: Expr) -> bool:
    return symbol in _UNKNOWNS


class Stop(BaseException):
    """The translation cannot go on. It is recorded on the path too, so no `try` can hide it."""


class Ambiguous(Stop):
    """Python's answer would be about how a number is written, and not about its value."""


class Pole(Stop):
    """The code has no value here: it has met a pole, or left the domain of something it made."""


class _Impossible(BaseException):
    """No values take this path."""


class Outcome(NamedTuple):
    """Where the `guard` holds, the code returns the `value`, or raises it if it is an exception."""

    guard: Term
    value: Any


class Host(Protocol):
    """What symbolic numbers and views need of the translator."""

    may_differ: bool  # Python's own run could round, or compare forms, where this one does not
    has_rounded: bool  # a rounded float has taken part
    equated: frozenset[Expr]  # symbols that `==` or `if` has met, where Python would see a form
    hashed: set[Term]  # irrational numbers and parameters that have been used as keys

    def improvise(self, what: str) -> None: ...
    def round(self, what: str) -> None: ...
    def lift(self, x: Any) -> Any: ...
    def lower(self, x: Any) -> Any: ...
    def call(self, view: Any, /, *arguments: Any, **options: Any) -> Any: ...
    def unmodelled(self, function: Any, /, *arguments: Any, **options: Any) -> Any: ...


class Path:
    """One run. `script` has the choices with which it starts."""

    def __init__(self, host: Host, script: Sequence[int]) -> None:
        self.host, self._script = host, script
        self.known: dict[Node, bool] = {}  # the conditions on the way, and their answers
        self.siblings: list[list[int]] = []  # the scripts of the paths that leave this one
        self.ending: BaseException | None = None
        self.results: dict[object, Any] = {}  # of cached functions
        self._choices: list[int] = []

    def choose(self, count: int) -> int:
        """Each number below the count, on a path of its own."""
        if count < 2:
            return 0 if count else self.end(_Impossible())
        if count > MAX_PATHS:
            stop(f"there are over {MAX_PATHS:,} cases")
        if (depth := len(self._choices)) >= MAX_BRANCHES:
            stop(f"one case needs over {MAX_BRANCHES} comparisons")
        if depth >= len(self._script):
            self.siblings += ([*self._choices, i] for i in range(1, count))
        self._choices.append(self._script[depth] if depth < len(self._script) else 0)
        return self._choices[-1]

    def branch(self, guards: Sequence[Term]) -> int:
        """The place of the guard that holds, where just one does."""
        places = [i for i, guard in enumerate(guards) if self._answer(guard) is not False]
        sure = [i for i in places if self._answer(guards[i])]
        place = sure[0] if sure else places[self.choose(len(places))]
        self.assume(guards[place])
        return place

    def assume(self, condition: Term, answer: bool = True) -> None:
        if (known := self._answer(condition)) is not None:
            if known is not answer:
                self.end(_Impossible())
        elif condition.op == "negation":
            self.assume(condition.args[0], not answer)
        else:
            if condition.op == ("every" if answer else "some"):
                for part in condition.args:
                    self.assume(part, answer)
            self.known[condition] = answer

    def end(self, ending: BaseException) -> NoReturn:
        self.ending = self.ending or ending
        raise ending

    def _answer(self, condition: Term) -> bool | None:
        if type(condition) is bool:
            return condition
        if condition.op != "negation":
            return self.known.get(condition)
        return None if (opposite := self._answer(condition.args[0])) is None else not opposite

    def guard(self) -> Term:
        return terms.every(x if holds else terms.negation(x) for x, holds in self.known.items())


_PATH: ContextVar[Path] = ContextVar("path")
current = _PATH.get


def holds(condition: Term) -> bool:
    """Whether it holds on this path. If it may go either way, another path takes the other."""
    if type(condition) is bool:
        return condition
    return not current().branch([condition, terms.negation(condition)])


def stop(why: str) -> NoReturn:
    current().end(Stop(why))


def ambiguous(what: str) -> NoReturn:
    advice = "ask ec.scalars.equal or ec.scalars.leq, or give the symbols values"
    current().end(Ambiguous(f"{what} may see only the form of a number: {advice}"))


def avoid_poles(x: Expr) -> None:
    """End the path where x has a pole."""
    for condition in _off_poles(x):
        if not holds(_met(condition)):
            current().end(Pole("it meets a pole"))


def _off_poles(x: Expr) -> list[Expr]:
    """Conditions for x to have a value. If they are not known, x is noted for the verdict."""
    try:
        return pole_conditions([x], scalars.ambient().conditions)
    except Undecided:
        scalars.note(x)
        return []


def _met(condition: Expr) -> Term:
    """One of a domain's. If it cannot be read, nothing is proved."""
    try:
        return terms.met(as_formula(rationalized(condition)))
    except Undecided as doubt:
        scalars.note(scalars.Assumed(f"it is not known where it is defined, as {doubt}"))
        return True


def explore(host: Host, run: Callable[[], Any]) -> list[Outcome]:
    """What comes of the code on each path through it.

    The poles and the domains that a path meets are its own, and say nothing of another path.
    """
    found, scripts = list[tuple[Outcome, scalars.Scope]](), [list[int]()]
    for script in scripts:
        if len(scripts) > MAX_PATHS:
            return [Outcome(True, Stop(f"there are over {MAX_PATHS:,} cases"))]
        token = _PATH.set(path := Path(host, script))
        try:
            with scalars.aside() as seen:
                value = run()
        except (Exception, Stop, _Impossible) as error:
            value = error
        finally:
            _PATH.reset(token)
        scalars.note(evolve(seen, expressions=set(), domains={}))
        if not isinstance(path.ending, _Impossible):
            found.append((Outcome(path.guard(), path.ending or value), seen))
        scripts += path.siblings
    shared = [
        domain
        for (guard, _), seen in found
        for domain in seen.domains
        if terms.symbols(guard) <= _UNKNOWNS or all(domain in other.domains for _, other in found)
    ]
    scalars.note(*shared)
    return [part for each in found for part in _where_defined(*each, set(shared))]


def _where_defined(outcome: Outcome, seen: scalars.Scope, shared: Set[Any]) -> list[Outcome]:
    """The outcome where all that its path met has a value, and a `Pole` elsewhere."""
    own = [c for domain in seen.domains if domain not in shared for c in domain.conditions]
    poles = [c for x in terms.ordered(seen.expressions) for c in _off_poles(x)]
    if (defined := terms.every(map(_met, (*own, *poles)))) is True:
        return [outcome]
    inside, outside = (terms.every([outcome.guard, x]) for x in (defined, terms.negation(defined)))
    return [Outcome(inside, outcome.value), Outcome(outside, Pole("it meets a pole"))]
