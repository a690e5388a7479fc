"""Python's running frames: whose code each is, and a way to hear of every call."""

import sys
import sysconfig
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, TracebackType
from typing import Any

from ..kinds import Stopped

OURS = __name__.partition(".")[0]
_LIBRARIES = {OURS, "sympy", "mpmath", "flint", "z3", "numpy", "scipy", "attr", "attrs"}
_STANDARD = sysconfig.get_path("stdlib")


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def is_library(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    standard = (
        file.startswith((_STANDARD, "<frozen ", "<attrs generated ")) and "-packages" not in file
    )
    return standard or package_of(frame) in _LIBRARIES


def place_in(code: CodeType, line: int | None) -> str:
    return f"line {line or code.co_firstlineno} of {code.co_filename.rpartition('/')[2]}"


def blamed(traceback: TracebackType | None) -> str:
    """The last line of users' code on the way to an exception, if there is one."""
    place = ""
    while traceback is not None:
        if not is_library(traceback.tb_frame):
            place = place_in(traceback.tb_frame.f_code, traceback.tb_lineno)
        traceback = traceback.tb_next
    return place


class Listener(ABC):
    """A profile function, under which users' code runs on values that each stand for many."""

    @abstractmethod
    def __call__(self, frame: FrameType, event: str, subject: Any) -> None: ...


def is_listening() -> bool:
    """If so, an answer about a value with symbols has to hold for each of its values."""
    return isinstance(sys.getprofile(), Listener)


@contextmanager
def profiled(watch: Listener | None) -> Iterator[None]:
    before: Any = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
        if sys.getprofile() is not watch:  # Python drops one that raises
            raise Stopped("a refusal was swallowed")
    finally:
        sys.setprofile(before if callable(before) else None)
        if before is not None and not callable(before):
            before.enable()  # cProfile, which installs itself
