"""sympy's `==` compares forms, and Python takes any formula for true. This notices both."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from types import FrameType
from typing import Any, TypeAlias, TypeVar

from ...errors import Undecided, surely
from ..compare import equal
from ..kinds import is_exact, is_number
from .frames import is_library, package_of, profiled

T = TypeVar("T")
Pair: TypeAlias = tuple[Any, ...]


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


class _Equations(list[Pair]):
    """A profile function. To ask for a formula's truth is to compare it with 0."""

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        if event != "call" or frame.f_code.co_name not in ("__eq__", "__ne__", "_is_true"):
            return
        code, caller = frame.f_code, frame.f_back
        is_sympys = code is _is_true.__code__ or package_of(frame) == "sympy"
        if is_sympys and caller and not is_library(caller):
            given = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
            self.append((*given, 0)[:2])


@contextmanager
def equations() -> Iterator[list[Pair]]:
    """The pairs whose forms users' code compares."""
    reveal_truth()
    with profiled(pairs := _Equations()):
        yield pairs


def unheard() -> AbstractContextManager[None]:
    """For a check inside a claim, which answers for itself, and which listening would slow down."""
    return profiled(None) if isinstance(sys.getprofile(), _Equations) else nullcontext()


def misjudged(pairs: Iterable[Pair]) -> bool:
    """Whether two numbers of different forms may be equal, as (√2 + 1)(√2 − 1) and 1 are."""
    numbers = (pair for pair in pairs if all(map(is_number, pair)) and is_exact(pair))
    return any(a != b and not surely(_differ, a, b) for a, b in numbers)


def _differ(a: Any, b: Any) -> bool:
    return not equal(a, b)


def by_values(function: Callable[..., T], *arguments: Any) -> T:
    """The function's result, unless that may rest on the form of a number."""
    if "sympy" not in sys.modules:
        return function(*arguments)
    with equations() as asked:
        result = function(*arguments)
    if misjudged(asked):
        raise Misjudged("`==` and `if` see only the form of a number: ask ec.scalars.equal")
    return result
