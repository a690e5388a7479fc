"""The copy of a function, in which each constant is exact and each name has been replaced.

A few things that code can do need no name, and so pass through no table. They are ruled out here,
by a list of the instructions that are known to be harmless.
"""

import builtins
import dis
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple

from .marks import nested
from .numbers import Number, of_float
from .views import DUNDERS, READ_ONLY, View

_HARMLESS = re.compile(
    r"LOAD_(FAST.*|CONST|COMMON_CONSTANT|SMALL_INT|GLOBAL|DEREF|CLOSURE|ATTR|METHOD|SUPER_ATTR)"
    r"|LOAD_(ASSERTION_ERROR|SPECIAL)|STORE_(FAST.*|DEREF|ATTR|SUBSCR|SLICE)|DELETE_(FAST|SUBSCR)"
    r"|BINARY_(OP|SUBSCR|SLICE)|UNARY_(POSITIVE|NEGATIVE|NOT)|(COMPARE|CONTAINS|IS)_OP|TO_BOOL"
    r"|BUILD_(TUPLE|LIST|SET|MAP|CONST_KEY_MAP|SLICE|STRING)|(LIST|SET|DICT|MAP)_[A-Z_]+|UNPACK_.*"
    r"|JUMP.*|POP_.*|FOR_ITER|GET_(ITER|YIELD_FROM_ITER|LEN)|MATCH_SEQUENCE|END_(FOR|SEND)|NOT_TAKEN"
    r"|(PRE)?CALL.*|KW_NAMES|PUSH_NULL|MAKE_(FUNCTION|CELL)|SET_FUNCTION_ATTRIBUTE|COPY(_FREE_VARS)?"
    r"|RETURN_.*|YIELD_VALUE|SEND|CLEANUP_THROW|RESUME|NOP|SWAP|EXTENDED_ARG|IMPORT_(NAME|FROM)"
    r"|RAISE_VARARGS|RERAISE|PUSH_EXC_INFO|CHECK_EXC_MATCH|BEFORE_WITH|WITH_EXCEPT_START"
    r"|FORMAT_.*|CONVERT_VALUE"
)
_BUILT_IN_CONSTANTS = ("LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT")  # since Python 3.14
_SPELLINGS = {"UNARY_INVERT": "~", "STORE_GLOBAL": "global", "MATCH_CLASS": "match"}
_INTERPRETERS = re.compile(r"__\w+__|(gi|tb)_\w+")  # attributes that lead behind the copy
_METHODS = {*DUNDERS, "__init__", "__post_init__", "__setattr__", "__name__"}
_IDENTITY = "`is` asks for an identity, which a number does not have"


class Copy:
    """A `function` like the original, in which all that it can name has passed through `lift`."""

    def __init__(self, original: FunctionType, lift: Callable[[Any], Any], parent: Any) -> None:
        """`parent` stands for the builtin `super`."""
        self._code = code = _examined(original.__code__, id(original.__code__))
        names = vars(builtins) | original.__globals__
        scope = {name: lift(names[name]) for name in code.names if name in names}
        scope |= {name: parent for name in scope if names[name] is super}
        scope["__builtins__"] = {"__import__": lift(__import__)}
        cells = tuple(
            CellType() if cell == CellType() else CellType(lift(cell.cell_contents))
            for cell in original.__closure__ or ()
        )
        self.function = FunctionType(code.exact, scope, None, lift(original.__defaults__), cells)
        defaults = original.__kwdefaults__ or {}
        self.function.__kwdefaults__ = {name: lift(x) for name, x in defaults.items()}
        compared = map(names.get, code.compared)
        self._compares_values = not all(
            isinstance(x, type) or x is NotImplemented for x in compared
        )

    def objection(self, arguments: tuple[Any, ...]) -> str:
        """Why this call might not do what the original's does, or ""."""
        has_self = bool(arguments) and isinstance(arguments[0], View)
        if self._compares_values or (self._code.compares_self and not has_self):
            return _IDENTITY
        return self._code.objection


class _Code(NamedTuple):
    exact: CodeType
    names: set[str]  # the globals that it reads
    objection: str
    compared: set[str]  # the globals on the right of `is`, which must be classes or the like
    compares_self: bool  # whether `is` is applied to its first argument, which must be an object


@lru_cache(maxsize=1 << 10)
def _examined(code: CodeType, _identity: int) -> _Code:
    """It is cached by identity, since equal code may have come from 1 and from 1.0."""
    names, objections, compared, compares_self = set(), list[str](), set(), False
    for each in nested(code):
        steps = [step for step in dis.get_instructions(each) if step.opname != "EXTENDED_ARG"]
        names |= {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
        excused = set[int]()
        for i in (i for i, step in enumerate(steps) if step.opname == "IS_OP"):
            if each is code and (span := _about_self(steps[: i + 1], code)):
                compares_self = True
                excused |= {step.offset for step in span}
            elif not steps[i].is_jump_target and _is_singleton(right := steps[i - 1]):
                excused.add(steps[i].offset)
                if right.opname == "LOAD_GLOBAL":
                    compared.add(right.argval)
        objections += _objections([step for step in steps if step.offset not in excused], code)
    return _Code(_exact(code), names, next(iter(objections), ""), compared, compares_self)


def _objections(steps: Sequence[dis.Instruction], outermost: CodeType) -> Iterator[str]:
    for step in steps:
        name = step.argval
        if not _HARMLESS.fullmatch(step.opname):
            yield f"`{_SPELLINGS.get(step.opname, step.opname)}` is not modelled"
        elif step.opname == "BINARY_OP" and step.argrepr.startswith(("<<", ">>")):
            yield f"`{step.argrepr}` is not modelled"  # like `~`, it means one thing to sympy
        elif step.opname == "IS_OP":
            yield _IDENTITY
        elif step.opname == "STORE_DEREF" and name in outermost.co_freevars:
            yield "`nonlocal` keeps state"
        elif step.opcode in dis.hasname and _INTERPRETERS.fullmatch(name) and name not in _METHODS:
            yield f"`{name}` is not modelled"
        elif step.opname == "LOAD_CONST" and not _is_real(name):
            yield f"the constant {name} is not real"


def _is_singleton(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "LOAD_COMMON_CONSTANT"):
        return step.argval is None or type(step.argval) is bool or callable(step.argval)
    return step.opname == "LOAD_GLOBAL"


def _about_self(steps: Sequence[dis.Instruction], code: CodeType) -> Sequence[dis.Instruction]:
    """The last steps, if they are a dataclass's `self is other` or its comparison of classes."""
    first = code.co_varnames[:1] if code.co_argcount else None

    def loads(step: dis.Instruction) -> tuple[str, ...]:
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        return names if step.opname.startswith("LOAD_FAST") else ()

    of_classes = [step.argval for step in steps[-4:-1:2]] == ["__class__"] * 2
    if len(steps) > 1 and len(loads(steps[-2])) == 2 and loads(steps[-2])[:1] == first:
        span = steps[-1:]
    elif of_classes and loads(steps[-3]) == first:
        span = steps[-4:]
    else:
        return ()
    return () if any(step.is_jump_target for step in span) else span


def _is_real(constant: object) -> bool:
    if isinstance(constant, tuple | frozenset):
        return all(map(_is_real, constant))
    return not isinstance(constant, complex) and constant == constant


def _exact(x: Any) -> Any:
    """A constant, with its numbers as symbolic ones."""
    if type(x) is int:
        return Number(x)
    if type(x) is float and x == x:
        return of_float(x, is_written=True)
    if type(x) is tuple:
        return tuple(map(_exact, x))
    if type(x) is frozenset:
        return READ_ONLY[frozenset](map(_exact, x))
    if type(x) is not CodeType:
        return x
    steps, small = bytearray(x.co_code), dict[int, int]()
    for step in dis.get_instructions(x):
        if step.opname in _BUILT_IN_CONSTANTS and type(step.argval) is int:
            place = len(x.co_consts) + small.setdefault(step.argval, len(small))
            steps[step.offset : step.offset + 2] = dis.opmap["LOAD_CONST"], place
    return x.replace(co_code=bytes(steps), co_consts=_exact((*x.co_consts, *small)))
