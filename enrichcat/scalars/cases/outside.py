"""What a call reaches from outside itself. Python can change that with no call or assignment.

A loop uses up an iterator, and `+=` extends a list under any of its names.
"""

import dis
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from inspect import CO_GENERATOR, getattr_static, isfunction
from itertools import pairwise
from types import CellType, CodeType, FrameType

from ..kinds import PLAIN, StandIn, Stopped, is_expression


class Outside:
    """The values that the calls on one path have named, and all that those hold."""

    def __init__(self) -> None:
        self._values: dict[int, object] = {}
        self._searched: set[tuple[int, CodeType]] = set()

    def enter(self, frame: FrameType, *, is_outermost: bool) -> None:
        """What one of users' calls hands to another, it has made itself or has reached already."""
        code, given = frame.f_code, frame.f_locals.values()
        self._reach(map(frame.f_globals.get, _globals(code)), code)
        if is_outermost and not code.co_flags & CO_GENERATOR:
            self._reach(given, code)
        self._reach((x for each in given for x in _attributes(each, code)), code)

    def leave(self, frame: FrameType) -> None:
        for name in _updated(frame.f_code):
            x = frame.f_locals.get(name)
            if id(x) in self._values and not isinstance(x, Hashable):
                raise Stopped(f"`{name}` is changed in place, which keeps state")

    def _reach(self, values: Iterable[object], code: CodeType) -> None:
        waiting = list(values)
        while waiting:
            if _is_inert(x := waiting.pop()) or (id(x), code) in self._searched:
                continue
            if isinstance(x, Iterator):
                raise Stopped("an iterator from outside the call keeps state")
            self._values[id(x)] = x
            self._searched.add((id(x), code))
            waiting += [*_contents(x), *_attributes(x, code)]


def _is_inert(x: object) -> bool:
    return x is None or type(x) in PLAIN or isinstance(x, StandIn) or is_expression(x)


def _contents(x: object) -> Iterable[object]:
    if isfunction(x):
        cells = [cell.cell_contents for cell in x.__closure__ or () if cell != CellType()]
        return [*cells, *(x.__defaults__ or ()), *(x.__kwdefaults__ or {}).values()]
    if isinstance(x, dict):
        return x.values()
    return x if isinstance(x, tuple | list) else ()


def _attributes(x: object, code: CodeType) -> list[object]:
    return [] if _is_inert(x) else [getattr_static(x, name, None) for name in code.co_names]


@lru_cache(maxsize=1 << 10)
def _globals(code: CodeType) -> list[str]:
    steps = dis.get_instructions(code)
    return [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]


@lru_cache(maxsize=1 << 10)
def _updated(code: CodeType) -> list[str]:
    """The names to the left of `+=` and its like."""
    return [
        step.argval if isinstance(step.argval, str) else step.argval[0]
        for before, step in pairwise(dis.get_instructions(code))
        if before.opname == "BINARY_OP"
        and before.argrepr.endswith("=")
        and step.opname.startswith("STORE_")
    ]
