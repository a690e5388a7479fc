"""The functions of this package and of sympy that treat a symbol as each of its values.

They are listed by name. Any other may answer for the formula: 1 is not among p and q, it may say.
"""

import gc
from collections.abc import Mapping
from types import FrameType, FunctionType, ModuleType
from typing import Any

from ..kinds import PLAIN, StandIn, is_expression, is_symbolic
from .frames import OURS, package_of

Clear = dict[int, object]  # by id, large values that are known to hold no symbol

LARGE = 1000  # parts
ARITHMETIC = {"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "neg", "pos", "abs"}
ORDER = {"le", "lt", "ge", "gt"}
_OPERATORS = {f"__{side}{name}__" for name in ARITHMETIC | ORDER for side in ("", "r")}

# These follow a stand-in too.
FOR_STAND_INS = {
    OURS: _OPERATORS
    | {"leq", "tensor", "join", "meet", "implies", "equivalent", "contains"}
    | {"noted", "following", "canonical", "image", "__getitem__", "PositiveOperator.__eq__"}
    | {"sum", "sqrt", "divide", "equal", "is_zero", "sign"},
    "sympy": _OPERATORS
    | {"sqrt", "sympify", "__and__", "__or__", "__invert__", "__new__", "__call__"}
    | {"_func", "__sympifyit_wrapper", "binary_op_wrapper", "wrapper"},
}
FOR_PARAMETERS = {
    OURS: FOR_STAND_INS[OURS]
    | {"check", "loewner", "truth", "__bool__", "__init__", "__rshift__", "__and__", "__or__"}
    | {"op", "restrict", "change_base", "underlying", "identity", "objects", "domain", "basis"}
    | {"subs", "substitute", "normalized", "partial_trace", "rank", "entropy", "fidelity"}
    | {"pure", "diagonal", "from_vectors", "to_sympy", "log", "exp", "power", "total", "tidy"}
    | {"weight", "probability", "operator", "extensions", "contexts", "hom_at_least"}
    | {"__iter__", "__len__", "TextCategory.__contains__"},
    "sympy": FOR_STAND_INS["sympy"]
    | {"__bool__", "__getitem__", "subs", "expand", "factor", "simplify", "cancel", "together"}
    | {"diff", "det", "trace", "T", "__matmul__"},
    "collections": {"__iter__"},
    "fractions": {"forward", "reverse", "__eq__", *_OPERATORS},
}


def is_among(entries: Mapping[str, set[str]], frame: FrameType) -> bool:
    names = entries.get(package_of(frame), ())
    return frame.f_code.co_name in names or frame.f_code.co_qualname in names


def holds_symbols(value: object, *, or_roots: bool = False, clear: Clear | None = None) -> bool:
    """Is an expression with symbols anywhere inside it? Or, if asked, any irrational one?"""
    waiting, seen, large = [value], set(clear or ()), Clear()
    while waiting:
        x: Any = waiting.pop()
        if type(x) in PLAIN or id(x) in seen:
            continue
        seen.add(id(x))
        if is_expression(x):
            if is_symbolic(x) or (or_roots and not x.is_Number):
                return True
        elif not isinstance(x, type | ModuleType | FunctionType | StandIn):
            is_array = getattr(getattr(x, "dtype", None), "hasobject", False)
            waiting += (parts := [*x.flat] if is_array else gc.get_referents(x))
            large |= {id(x): x} if len(parts) > LARGE else {}
    if clear is not None:
        clear |= large
    return False
