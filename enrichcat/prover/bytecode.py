"""The copy of a function's code, in which each constant is exact.

A few things that code can do need no name, and so pass through no table. They are ruled out here,
by a list of the instructions that are known to be harmless.
"""

import dis
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from .marks import nested
from .numbers import Number, of_float
from .views import DUNDERS, ReadOnlyFrozenSet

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


class Copy(NamedTuple):
    """It is faithful if it has no `objection`, each of `singletons` names a class or the like,
    and, where it `compares_self`, its first argument is an object."""

    code: CodeType
    names: frozenset[str]  # the globals that it reads
    objection: str
    singletons: frozenset[str]
    compares_self: bool


def copy_of(code: CodeType) -> Copy:
    return _copy_of(code, id(code))  # equal code may have come from 1 and from 1.0


@lru_cache(maxsize=1 << 10)
def _copy_of(code: CodeType, _: int) -> Copy:
    names, objections, singletons, compares_self = set(), list[str](), set(), False
    for each in nested(code):
        steps = [step for step in dis.get_instructions(each) if step.opname != "EXTENDED_ARG"]
        names |= {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
        excused = set[int]()
        for i in (i for i, step in enumerate(steps) if step.opname == "IS_OP"):
            if each is code and (span := _about_self(steps[: i + 1], code)):
                compares_self = True
                excused |= {step.offset for step in span}
            elif not steps[i].is_jump_target and _is_singleton(steps[i - 1]):
                excused.add(steps[i].offset)
                singletons |= (
                    {steps[i - 1].argval} if steps[i - 1].opname == "LOAD_GLOBAL" else set()
                )
        objections += _objections([step for step in steps if step.offset not in excused], code)
    objection = next(iter(objections), "")
    return Copy(_exact(code), frozenset(names), objection, frozenset(singletons), compares_self)


def _objections(steps: Sequence[dis.Instruction], outermost: CodeType) -> Iterator[str]:
    for step in steps:
        name = step.argval
        if not _HARMLESS.fullmatch(step.opname):
            yield f"`{_SPELLINGS.get(step.opname, step.opname)}` is not modelled"
        elif step.opname == "BINARY_OP" and step.argrepr.startswith(("<<", ">>")):
            yield f"`{step.argrepr}` is not modelled"  # like `~`, it means one thing to sympy
        elif step.opname == "IS_OP":
            yield "`is` asks for an identity, which a number does not have"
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

    if len(steps) > 1 and len(loads(steps[-2])) == 2 and loads(steps[-2])[:1] == first:
        span = steps[-1:]
    elif [step.argval for step in steps[-4:-1:2]] == ["__class__"] * 2 and loads(
        steps[-3]
    ) == first:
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
        return ReadOnlyFrozenSet(map(_exact, x))
    if type(x) is not CodeType:
        return x
    steps, small = bytearray(x.co_code), dict[int, int]()
    for step in dis.get_instructions(x):
        if step.opname in _BUILT_IN_CONSTANTS and type(step.argval) is int:
            place = len(x.co_consts) + small.setdefault(step.argval, len(small))
            steps[step.offset : step.offset + 2] = dis.opmap["LOAD_CONST"], place
    return x.replace(co_code=bytes(steps), co_consts=_exact((*x.co_consts, *small)))
