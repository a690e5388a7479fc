"""Watching users' code as it runs on stand-ins, for the ways in which it could tell them apart.

A stand-in refuses what it cannot do exactly. But it cannot see its type or its identity asked,
its refusal swallowed, or state kept between calls. So each function is read as it is entered,
and may call only what is known to do the same to a stand-in as to a number.
"""

import dis
import gc
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce, wraps
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any, ParamSpec, TypeVar, cast

from ..kinds import Stopped, is_symbolic, stands_in
from .entries import ARITHMETIC, FOR_STAND_INS, ORDER, holds_symbols, is_among
from .forms import reveal_truth
from .frames import OURS, Listener, is_library, package_of, place_in, profiled
from .outside import Outside

P = ParamSpec("P")
T = TypeVar("T")

_LOADER = "lazy_loader"  # which finds this package's names

_INSTRUCTIONS = {
    "PUSH_EXC_INFO": "`try` or `with` could hide a refusal",
    "MATCH_CLASS": "`match` asks for a type",
    **dict.fromkeys(
        ["STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE"], "an assignment keeps state"
    ),
    **dict.fromkeys(["DELETE_GLOBAL", "DELETE_ATTR", "DELETE_SUBSCR"], "`del` keeps state"),
}
# Naming these is enough, as the watch does not see a call that `map` or `partial` makes.
_PRYING_NAMES = {"type", "isinstance", "hasattr", "getattr", "id", "vars", "dir", "is_", "is_not"}
_PRYING_ATTRIBUTES = {"__class__", "__dict__", "__instancecheck__", "is_", "is_not"}
_BUILTINS = {
    *(abs, all, any, divmod, iter, len, max, min, pow, reduce, sorted, sum),
    *(math.ceil, math.floor, math.prod),
}
_METHODS = {"get", "items", "keys", "values", "index", "count", "union", "intersection"}


@lru_cache(maxsize=1 << 10)
def _objection(code: CodeType, file: str) -> tuple[str, str] | None:
    """What is wrong with a function's instructions, and where."""
    if code.co_name == "__eq__" and code.co_qualname.startswith("__create_fn__"):
        return None  # a dataclass's, which asks only whether the other is of its own class
    line = code.co_firstlineno
    for before, step in pairwise(dis.get_instructions(code)):
        line = (step.positions and step.positions.lineno) or line
        if why := _fault(code, before, step):
            return why, place_in(code, line)
    return None


def _fault(code: CodeType, before: dis.Instruction, step: dis.Instruction) -> str | None:
    match step.opname:
        case "STORE_ATTR" if code.co_name in ("__init__", "__post_init__"):
            loaded = before.argval if isinstance(before.argval, tuple) else (before.argval,)
            return None if loaded[-1:] == code.co_varnames[:1] else _INSTRUCTIONS[step.opname]
        case "STORE_DEREF" if step.argval in code.co_freevars:
            return "`nonlocal` keeps state"
        case "IS_OP" if before.opname != "LOAD_COMMON_CONSTANT":  # Python's own, in `all` and `any`
            is_flag = before.opname == "LOAD_CONST" and type(before.argval) in (bool, type(None))
            return None if is_flag else "`is` asks for an identity"
        case "LOAD_GLOBAL" | "LOAD_NAME" if step.argval in _PRYING_NAMES:
            return f"`{step.argval}` tells a stand-in from a number"
        case "LOAD_ATTR" | "LOAD_METHOD" if step.argval in _PRYING_ATTRIBUTES:
            return f"`{step.argval}` tells a stand-in from a number"
    return _INSTRUCTIONS.get(step.opname)


class _Watch(Listener):
    """A profile function. `users` has the running frames of users' code, and of what it calls.

    `stand_in` makes a stand-in of an expression in the unknowns, and leaves all else as it is.
    """

    def __init__(self, stand_in: Callable[[Any], Any]) -> None:
        self.stand_in = stand_in
        self.users: set[FrameType] = set()
        self._libraries: set[int] = set()  # their modules' globals, by id
        self._outside = Outside()

    def __call__(self, frame: FrameType, event: str, subject: Any) -> None:
        if event == "call":
            if id(frame.f_globals) not in self._libraries or frame.f_back in self.users:
                self._enter(frame)
        elif frame in self.users:
            if event == "return":
                self.users.remove(frame)
                self._outside.leave(frame)
            elif event == "c_call" and not _is_harmless(subject):
                raise Stopped(f"`{subject.__name__}` is not known to be exact and pure")
        elif event == "return" and frame.f_back in self.users:
            self._refuse_formulas(subject)

    def _refuse_formulas(self, x: object) -> None:
        """sympy takes x/x for 1 and any formula for true, so users' code may not have one."""
        if type(x) in (tuple, list):
            for part in x:  # type: ignore[attr-defined]
                self._refuse_formulas(part)
        elif self.stand_in(x) is not x:
            raise Stopped("a number has become a formula, which Python cannot follow")

    def _enter(self, frame: FrameType) -> None:
        caller, package = frame.f_back, package_of(frame)
        if package.startswith("namedtuple_"):  # its constructor, which only makes a tuple
            return None
        if caller in self.users:
            if package == _LOADER:
                return None
            if package in FOR_STAND_INS or package == "fractions":
                return _admit(frame, package)
        elif is_library(frame):
            return self._libraries.add(id(frame.f_globals))
        elif package == _LOADER or not _is_called_by_us(caller):
            return None
        else:
            self._refuse_formulas([*frame.f_locals.values()])
        if objection := _objection(frame.f_code, frame.f_code.co_filename):
            why, place = objection
            raise Stopped(why, "" if is_library(frame) else place)
        self._outside.enter(frame, is_outermost=caller not in self.users)
        return self.users.add(frame)


def _is_called_by_us(caller: FrameType | None) -> bool:
    """Directly, or through a library's wrapper. An import is no call."""
    wrappers = []
    while caller is not None and package_of(caller) != OURS:
        if not is_library(caller) or "importlib" in package_of(caller):
            return False
        wrappers.append(caller.f_code.co_qualname)
        caller = caller.f_back
    if any(name.startswith(("singledispatch", "vectorize")) for name in wrappers):
        raise Stopped(f"`{wrappers[0].partition('.')[0]}` asks for a type")
    return caller is not None


def _is_harmless(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    if type(owner) in (tuple, list, dict, frozenset, set):
        return function.__name__ in _METHODS
    if function.__module__ == "_operator":
        return function.__name__ in {*ARITHMETIC, *ORDER, "eq", "ne"}
    return function in _BUILTINS


def _admit(frame: FrameType, package: str) -> None:
    """A call from users' code into a library. `Fraction` raises for what it cannot do."""
    code, module = frame.f_code, frame.f_globals["__name__"]
    if (package, code.co_name) == ("fractions", "__new__") and _has(frame, stands_in):
        raise Stopped("`Fraction(a, b)` needs values: write `Fraction(1) * a / b`")
    if module == reveal_truth.__module__:
        if _has(frame, is_symbolic):
            raise Stopped("Python takes a formula for true: ask `ec.scalars.is_zero`")
        return
    if package == "fractions" or module.startswith(__package__):
        return
    if is_among(FOR_STAND_INS, frame):
        return
    asks = package == "sympy" and code.co_name in ("__bool__", "__eq__", "__ne__")
    if (asks or code.co_name == "__contains__") and not _has(frame, holds_symbols):
        return
    raise Stopped(f"`{code.co_name}` is not known to treat a symbol as each of its values")


def _has(frame: FrameType, kind: Callable[[object], bool]) -> bool:
    return any(map(kind, frame.f_locals.values()))


@contextmanager
def watched(stand_in: Callable[[Any], Any]) -> Iterator[None]:
    """Stop users' code that does what a stand-in cannot follow."""
    reveal_truth()
    was_collecting = gc.isenabled()
    gc.disable()  # its callbacks would pass for users' code
    try:
        with profiled(_Watch(stand_in)):
            yield
    finally:
        if was_collecting:
            gc.enable()


def standing_in(x: T) -> T:
    """In a proof, a stand-in for an expression in the unknowns. Anything else stays as it is."""
    watch = sys.getprofile()
    return cast(T, watch.stand_in(x)) if isinstance(watch, _Watch) else x


def followed(function: Callable[P, T]) -> Callable[P, T]:
    """For a function that gives a number: in a proof, users' code gets a stand-in for it."""

    @wraps(function)
    def following(*arguments: P.args, **options: P.kwargs) -> T:
        x, watch = function(*arguments, **options), sys.getprofile()
        is_for_users = isinstance(watch, _Watch) and sys._getframe(1) in watch.users
        return standing_in(x) if is_for_users else x

    return following


def unwatched(function: Callable[P, T]) -> Callable[P, T]:
    """For work that calls no code of users', which the watch would only slow down."""

    @wraps(function)
    def quick(*arguments: P.args, **options: P.kwargs) -> T:
        if not isinstance(watch := sys.getprofile(), _Watch):
            return function(*arguments, **options)
        sys.setprofile(None)
        try:
            return function(*arguments, **options)
        finally:
            sys.setprofile(watch)

    return quick
