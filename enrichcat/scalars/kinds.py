"""What kind of number a value is, and its canonical form.

A canonical scalar is a `Fraction` if it is rational, a `float` (or `complex`) if it is
approximate or infinite, and a sympy expression otherwise. A float is always a double: if it came
in a shorter format, that is recorded in the open scope.
"""

import dataclasses
import math
import numbers
import reprlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache, reduce
from operator import or_
from types import ModuleType
from typing import Any, TypeAlias

import attrs

from ..errors import InvalidInput
from .precision import DOUBLE, precision_of

Scalar: TypeAlias = Any  # Fraction | float | complex | sympy.Expr, and sympy has no types
Expr: TypeAlias = Any  # sympy.Expr
Conditions: TypeAlias = tuple[
    Expr, ...
]  # on a domain, each is positive or, if it is a formula, true
Point: TypeAlias = dict[Expr, Expr]  # a value for each of some symbols

OPEN_SCOPE: ContextVar[Any] = ContextVar("scope", default=None)  # the innermost `scope.Scope`


def is_a(x: object, module: str, name: str) -> bool:
    """`isinstance`, without importing the module: if it is not loaded, it has no instances."""
    return isinstance(x, getattr(sys.modules.get(module), name, ()))


def is_expression(x: object) -> bool:
    """Whether x is a scalar expression of sympy's."""
    kind: Any = type(x)
    return _is_expression_type(kind)


@lru_cache(maxsize=256)
def _is_expression_type(kind: Any) -> bool:
    expression = getattr(sys.modules.get("sympy"), "Expr", ())
    return issubclass(kind, expression) and not kind.is_Matrix


def scalar(x: Any) -> Scalar:
    """The canonical form of a number.

    >>> scalar(2), scalar(Decimal("0.1")), scalar(0.5)
    (Fraction(2, 1), Fraction(1, 10), 0.5)
    """
    kind = type(x)
    if kind is Fraction or (kind is float and x == x):
        return x
    if kind is int:
        return Fraction(x)
    if isinstance(x, float) and x == x:
        return _double(x)
    if is_expression(x):
        return _from_sympy(x)
    if isinstance(x, numbers.Rational):
        return Fraction(int(x.numerator), int(x.denominator))
    if is_a(x, "numpy", "bool_"):
        return Fraction(int(x))
    if isinstance(x, Decimal) and not x.is_nan():
        return Fraction(x) if x.is_finite() else float(x)
    if isinstance(x, numbers.Complex) and x == x:
        return _double(x)
    raise InvalidInput(f"{reprlib.repr(x)} is not a number")


def _double(x: Any) -> float | complex:
    if (scope := OPEN_SCOPE.get()) is not None:
        scope.record(precision_of(x))
    return complex(x) if x.imag else float(x.real)


# What a sympy expression may hold. WILD is anything but rationals and their real roots.
FLOAT, NAN, SYMBOL, WILD = 1, 2, 4, 8


@lru_cache(maxsize=1 << 16, typed=True)
def traits(x: Expr) -> int:
    """One walk of an expression, remembered, in place of sympy's many."""
    if x.is_Rational:
        return 0
    if x.is_Add or x.is_Mul:
        return reduce(or_, map(traits, x.args))
    if x.is_Pow and x.base.is_Rational and x.exp.is_Rational and x.base.p > 0:
        return 0
    import sympy

    held = {FLOAT: x.has(sympy.Float), NAN: x.has(sympy.nan, sympy.zoo), SYMBOL: x.free_symbols}
    return WILD + sum(trait for trait, found in held.items() if found)


def _from_sympy(x: Expr) -> Scalar:
    if x.is_Rational:
        return Fraction(int(x.p), int(x.q))
    if (found := traits(x)) & NAN or not x.is_commutative:
        raise InvalidInput(f"{x} is not a number")
    if x.is_Number:
        return float(x)
    rounded_constant = found & FLOAT and not found & SYMBOL
    return scalar(complex(x)) if rounded_constant else x


def is_number(x: object) -> bool:
    """Whether `scalar` accepts x. NaN is not a number."""
    try:
        scalar(x)
    except InvalidInput:
        return False
    return True


def fits_float(x: Scalar) -> bool:
    """Whether x is of a size that floats hold to full precision, with some room. 0 is not."""
    return bool(1e-300 < abs(x) < 1e300)


def is_symbolic(x: object) -> bool:
    """Whether x is an expression with free symbols."""
    return is_expression(x) and bool(traits(x) & SYMBOL)


PLAIN = frozenset({Fraction, int, bool, str, type(None)})  # the types that hide nothing


class Holder:
    """A value made of numbers. It knows whether they are exact, and where their symbols range."""

    __slots__ = ()

    domain: Any = None
    _exact_: Any = True
    _precision_: Any = DOUBLE  # the coarsest format that its floats came in
    _slack_: Any = 0.0  # the greatest absolute error of a difference among them


def is_exact(x: Any) -> bool:
    """Whether a value of any type is free of rounding. Infinity is exact.

    >>> is_exact((1, "dog", math.inf)), is_exact({"dog": [0.5]})
    (True, False)
    """
    if type(x) in PLAIN:
        return True
    if isinstance(x, float):
        return math.isinf(x)
    return all(map(_is_exact_leaf, leaves(x, _says_if_exact)))


def _says_if_exact(x: object) -> bool:
    return isinstance(x, Holder) or callable(x)


def _is_exact_leaf(x: Any) -> bool:
    if isinstance(x, Holder):
        return bool(x._exact_)
    if is_expression(x):
        return not traits(x) & (FLOAT | NAN)
    if isinstance(x, numbers.Complex):
        return isinstance(x, numbers.Rational) or x in (math.inf, -math.inf)
    if is_a(x, "numpy", "ndarray"):
        return x.dtype.kind not in "fc" or all(map(_is_exact_leaf, x.flat))
    return True


def leaves(x: object, is_leaf: Callable[[Any], bool] = lambda _: False) -> Iterator[Any]:
    """What is inside a value of any type, but for integers, fractions and strings."""
    waiting, seen = [x], {}
    while waiting:
        part = waiting.pop()
        if type(part) not in PLAIN and id(part) not in seen:
            seen[id(part)] = part
            if is_leaf(part) or (inside := _parts(part)) is None:
                yield part
            else:
                waiting += inside


def _parts(x: Any) -> Any:
    """What is directly inside it, or None if it is a leaf."""
    if isinstance(x, tuple | list | set | frozenset):
        return x
    if isinstance(x, numbers.Number | Enum | type | ModuleType) or is_expression(x):
        return None
    if is_a(x, "sympy", "MatrixBase"):
        return x.todok().values()
    if is_a(x, "sympy", "Basic"):
        return x.args
    if is_a(x, "numpy", "ndarray"):
        return x.flat if x.dtype.kind == "O" else None
    if isinstance(x, Mapping):
        return [*x, *x.values()]
    if attrs.has(type(x)):
        return [getattr(x, field.name, None) for field in attrs.fields(type(x))]
    if dataclasses.is_dataclass(type(x)):
        return [getattr(x, field.name, None) for field in dataclasses.fields(x)]
    slots = (name for kind in type(x).__mro__ for name in getattr(kind, "__slots__", ()))
    return [*getattr(x, "__dict__", {}).values(), *(getattr(x, name, None) for name in slots)]


def rationalized(x: Expr) -> Expr:
    """x with each float replaced by the decimal that it prints as."""
    if is_expression(x) and not traits(x) & FLOAT:
        return x
    import sympy

    return x.xreplace({f: sympy.Rational(repr(float(f))) for f in x.atoms(sympy.Float)})


def to_sympy(x: Scalar) -> Expr:
    """A number as a sympy expression.

    >>> to_sympy(Fraction(1, 2))
    1/2
    """
    if is_expression(x):
        return x
    import sympy

    x = scalar(x)
    return sympy.Rational(x.numerator, x.denominator) if type(x) is Fraction else sympy.sympify(x)
