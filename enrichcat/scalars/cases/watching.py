"""Watching users' code as it runs on stand-ins, for the ways in which it could tell them apart.

A stand-in refuses what it cannot do exactly. But it cannot see its type or its identity asked,
its refusal swallowed, or state kept between calls. So each function is read as it is entered,
and may call only what is known to do the same to a stand-in as to a number.
"""

import dis
import gc
import math
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from itertools import pairwise
from types import CodeType, FrameType, TracebackType
from typing import Any, ParamSpec, TypeVar

from ..kinds import Stopped, is_symbolic

P = ParamSpec("P")
T = TypeVar("T")

_OURS = __name__.partition(".")[0]
_LIBRARIES = {_OURS, "sympy", "mpmath", "flint", "z3", "numpy", "scipy", "attr", "attrs"}
_STANDARD = sysconfig.get_path("stdlib")

_INSTRUCTIONS = {
    "PUSH_EXC_INFO": "`try` or `with` could hide a refusal",
    "MATCH_CLASS": "`match` asks for a type",
    **dict.fromkeys(
        ["STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE"], "an assignment keeps state"
    ),
    **dict.fromkeys(["DELETE_GLOBAL", "DELETE_ATTR", "DELETE_SUBSCR"], "`del` keeps state"),
}
_BUILTINS = {
    *(abs, all, any, divmod, iter, len, max, min, pow, sorted, sum),
    *(math.ceil, math.floor, math.prod),
}
_METHODS = {"get", "items", "keys", "values", "index", "count", "union", "intersection"}
_ARITHMETIC = {"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "neg", "pos", "abs"}
_ORDER = {"le", "lt", "ge", "gt"}
_OPERATORS = {f"__{side}{name}__" for name in _ARITHMETIC | _ORDER for side in ("", "r")}
# The functions of this package and of sympy that treat symbols as all the values that they have.
_ENTRIES = {
    _OURS: _OPERATORS
    | {"leq", "tensor", "join", "meet", "implies", "equivalent", "contains", "__contains__"}
    | {"noted", "canonical", "image", "trace", "__getitem__"}
    | {"sum", "sqrt", "divide", "equal", "is_zero", "sign"},
    "sympy": _OPERATORS
    | {"sqrt", "__and__", "__or__", "__invert__", "__new__", "__call__"}
    | {"_func", "__sympifyit_wrapper", "binary_op_wrapper", "wrapper"},
}


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _is_library(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    standard = (
        file.startswith((_STANDARD, "<frozen ", "<attrs generated ")) and "-packages" not in file
    )
    return standard or _package(frame) in _LIBRARIES


def _place(code: CodeType, line: int | None) -> str:
    return f"line {line or code.co_firstlineno} of {code.co_filename.rpartition('/')[2]}"


def blamed(traceback: TracebackType | None) -> str:
    """The last line of users' code on the way to an exception, if there is one."""
    place = ""
    while traceback is not None:
        if not _is_library(traceback.tb_frame):
            place = _place(traceback.tb_frame.f_code, traceback.tb_lineno)
        traceback = traceback.tb_next
    return place


@lru_cache(maxsize=1 << 10)
def _objection(code: CodeType, file: str) -> tuple[str, str] | None:
    """What is wrong with a function's instructions, and where."""
    line = code.co_firstlineno
    for before, step in pairwise(dis.get_instructions(code)):
        line = (step.positions and step.positions.lineno) or line
        why = _INSTRUCTIONS.get(step.opname)
        if step.opname == "STORE_ATTR" and code.co_name in ("__init__", "__post_init__"):
            why = None
        if step.opname == "STORE_DEREF" and step.argval in code.co_freevars:
            why = "`nonlocal` keeps state"
        if step.opname == "IS_OP" and not (
            before.opname == "LOAD_CONST" and type(before.argval) in (bool, type(None))
        ):
            why = "`is` asks for an identity"
        if step.opname.startswith("LOAD_") and step.argval in ("type", "__class__", "__dict__"):
            why = None if step.opname == "LOAD_CONST" else f"`{step.argval}` asks for a type"
        if why:
            return why, _place(code, line)
    return None


class _Watch:
    """A profile function. `_users` has the running frames of users' code, and of what it calls."""

    def __init__(self) -> None:
        self._users: set[FrameType] = set()
        self._libraries: set[int] = set()  # their modules' globals, by id

    def __call__(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "call":
            if id(frame.f_globals) not in self._libraries or frame.f_back in self._users:
                self._enter(frame)
        elif frame in self._users:
            if event == "return":
                self._users.remove(frame)
            elif event == "c_call" and not _is_harmless(function):
                raise Stopped(f"`{function.__name__}` is not known to be exact and pure")

    def _enter(self, frame: FrameType) -> None:
        caller, package = frame.f_back, _package(frame)
        if package.startswith("namedtuple_"):  # its constructor, which only makes a tuple
            return None
        if caller in self._users:
            if package in _ENTRIES or package == "fractions":
                return _admit(frame, package)
        elif _is_library(frame):
            return self._libraries.add(id(frame.f_globals))
        elif caller is None or _package(caller) != _OURS:
            return None
        if objection := _objection(frame.f_code, frame.f_code.co_filename):
            why, place = objection
            raise Stopped(why, "" if _is_library(frame) else place)
        return self._users.add(frame)


def _is_harmless(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    if type(owner) in (tuple, list, dict, frozenset, set):
        return function.__name__ in _METHODS
    if function.__module__ == "_operator":
        return function.__name__ in {*_ARITHMETIC, *_ORDER, "eq", "ne"}
    return function in _BUILTINS


def _admit(frame: FrameType, package: str) -> None:
    """A call from users' code into a library. `Fraction` raises for what it cannot do."""
    code, module = frame.f_code, frame.f_globals["__name__"]
    if package == "fractions" or module.startswith(__package__):
        return
    if code.co_name in _ENTRIES[package]:
        return
    asks = package == "sympy" and code.co_name in ("__bool__", "__eq__", "__ne__")
    if asks and not _has_symbols(frame):
        return
    raise Stopped(f"`{code.co_name}` is not known to treat a symbol as each of its values")


def _has_symbols(frame: FrameType) -> bool:
    return any(map(is_symbolic, frame.f_locals.values()))


@contextmanager
def watched() -> Iterator[None]:
    """Stop users' code that does what a stand-in cannot follow."""
    before: Any = sys.getprofile()
    was_collecting = gc.isenabled()
    gc.disable()  # its callbacks would pass for users' code
    sys.setprofile(_Watch())
    try:
        yield
    finally:
        sys.setprofile(before if callable(before) else None)
        if was_collecting:
            gc.enable()
        if before is not None and not callable(before):
            before.enable()  # cProfile, which installs itself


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
