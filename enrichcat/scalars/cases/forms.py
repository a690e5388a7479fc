"""Answers that rest on the form of a number, in code that runs on no stand-in.

sympy's `==` and `hash` see forms, Python takes any formula for true, and much else treats a symbol
as a name. Such an answer says nothing of the symbol's values.
"""

import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from types import FrameType
from typing import Any, TypeVar

from ...errors import Undecided, surely
from ..compare import equal
from ..kinds import Stopped, is_exact, is_expression, is_number, is_symbolic
from .entries import FOR_PARAMETERS, Clear, holds_symbols, is_among
from .frames import Listener, is_library, profiled

T = TypeVar("T")

_EQUATIONS = {"__eq__", "__ne__", "_is_true"}
_LOOK_UPS = {*_EQUATIONS, "__hash__", "__contains__", "is_bottom"}  # which misjudge constants too
_KEYING = {dis.opmap.get(name) for name in ("BUILD_MAP", "BUILD_CONST_KEY_MAP", "MAP_ADD")}
_ADVICE = "ask ec.scalars.equal or ec.scalars.leq, or give the symbols values"


class Misjudged(Undecided):
    """An answer rested on a form. Splitting the symbols' values into cases would not help."""


@cache
def reveal_truth() -> None:
    """`if p - 1:` makes no call to be heard, so sympy gets a method with the same answer."""
    from sympy import Add, Function, Max, Min, Mul, Pow, Symbol

    for kind in (Symbol, Add, Mul, Pow, Function, Min, Max):
        kind.__bool__ = _is_true


def _is_true(formula: object) -> bool:
    return True


class Questions(Listener):
    """What users' code asks of libraries: the `pairs` whose forms it compares, and `others`."""

    def __init__(self) -> None:
        self.pairs: list[tuple[Any, ...]] = []
        self.others: list[tuple[str, list[object]]] = []
        self._is_library: dict[int, bool] = {}  # by the id of a module's globals

    def __call__(self, frame: FrameType, event: str, subject: Any) -> None:
        if event == "call" and self._is_users(frame.f_back) and not self._is_users(frame):
            self._hear(frame)

    def _is_users(self, frame: Any) -> bool:
        if (key := id(frame.f_globals)) not in self._is_library:
            self._is_library[key] = is_library(frame)
        return not self._is_library[key] or frame.f_code is _calling.__code__

    def _hear(self, frame: Any) -> None:
        name, given, caller = frame.f_code.co_name, [*frame.f_locals.values()], frame.f_back
        if name in _EQUATIONS and any(map(is_expression, given[:1])):
            self.pairs.append((*given, 0)[:2])  # to ask for truth is to compare with 0
        elif name == "__hash__" and caller.f_code.co_code[caller.f_lasti] in _KEYING:
            return  # as in A.subs({p: 1})
        elif not is_among(FOR_PARAMETERS, frame):
            self.others.append((name, given))

    def equates_forms(self) -> bool:
        """May two numbers that were called unequal be equal, as (√2 + 1)(√2 − 1) and 1 are?"""
        numbers = (pair for pair in self.pairs if all(map(is_number, pair)))
        exact = (pair for pair in numbers if is_exact(pair) or any(map(is_symbolic, pair)))
        return any(a != b and not surely(_differ, a, b) for a, b in exact)

    def doubt(self, clear: Clear) -> str:
        """Why an answer may not be about values, or ""."""
        if self.equates_forms():
            return f"`==` and `if` see only the form of a number: {_ADVICE}"
        for name, given in self.others:
            is_sympys = any(type(x).__module__.startswith("sympy.") for x in given)
            if holds_symbols(given, or_roots=is_sympys and name in _LOOK_UPS, clear=clear):
                return f"`{name}` may see only the form of a number: {_ADVICE}"
        return ""


def _differ(a: Any, b: Any) -> bool:
    return not equal(a, b)


@contextmanager
def questions() -> Iterator[Questions]:
    reveal_truth()
    with profiled(asked := Questions()):
        yield asked


def unheard() -> AbstractContextManager[None]:
    """For a check inside a claim, which answers for itself, and which listening would slow down."""
    return profiled(None) if isinstance(sys.getprofile(), Questions) else nullcontext()


def by_values(function: Callable[..., T]) -> Callable[..., T]:
    """The function, but a result that may rest on the form of a number is refused."""
    clear = Clear()

    def guarded(*arguments: Any) -> T:
        if "sympy" not in sys.modules:
            result = function(*arguments)
            if "sympy" not in sys.modules:  # so it met no formula
                return result
        try:
            with questions() as asked:
                result = _calling(function, arguments)
        except Stopped as stop:
            raise Misjudged(str(stop)) from None
        if doubt := asked.doubt(clear):
            raise Misjudged(doubt)
        return result

    return guarded


def _calling(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """This counts as users' code, since their function may be a library's."""
    return function(*arguments)
