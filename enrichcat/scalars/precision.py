"""How far a float may be trusted: the one place that decides a tolerance.

All arithmetic is in double precision. A number that came with fewer digits is held as a `float`
or a `complex` of a subclass that remembers so, and passes it on to whatever is computed from it.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any, ClassVar, TypeVar

Number = TypeVar("Number")


class Precision(Enum):
    """A format of floats, the finest first.

    `tolerance` is allowed to a comparison, relative to the size of its operands. `epsilon` is the
    gap between 1 and the next float. `floor` is allowed at any size, since the least floats of a
    short format have hardly any digits.
    """

    DOUBLE = 1e-9, 2.0**-52, 0.0
    SINGLE = 1e-5, 2.0**-23, 2.0**-148
    HALF = 5e-3, 2.0**-10, 2.0**-23

    def __init__(self, tolerance: float, epsilon: float, floor: float) -> None:
        self.tolerance, self.epsilon, self.floor = tolerance, epsilon, floor

    @property
    def dtype(self) -> str:
        return {"DOUBLE": "float64", "SINGLE": "float32", "HALF": "float16"}[self.name]


DOUBLE, SINGLE, HALF = Precision

_OF_DTYPE = {"f": SINGLE, "F": SINGLE, "e": HALF}  # float32, complex64 and float16
_PYTHONS = frozenset({float, complex, int, Fraction})


def coarsest(precisions: Iterable[Precision]) -> Precision:
    found = DOUBLE
    for each in precisions:
        found = each if each.epsilon > found.epsilon else found
    return found


def precision_of(*values: Any) -> Precision:
    """The coarsest among some numbers and arrays. An exact number lowers no precision.

    >>> import numpy as np
    >>> precision_of(1, 0.5).tolerance, precision_of(0.5, np.float32(0.5)).tolerance
    (1e-09, 1e-05)
    """
    return DOUBLE if _PYTHONS.issuperset(map(type, values)) else coarsest(map(_precision, values))


def _precision(x: Any) -> Precision:
    if isinstance(x, Coarse):
        return x.precision
    if (dtype := getattr(x, "dtype", None)) is None:
        return DOUBLE
    if (code := getattr(dtype, "char", "")) == "O":
        return common_precision(x.ravel().tolist())
    return _OF_DTYPE.get(code, DOUBLE)


def common_precision(numbers: Sequence[Any]) -> Precision:
    """`precision_of` a long list, in which one number can speak for its type."""
    return precision_of(*dict(zip(map(type, numbers), numbers, strict=True)).values())


def at_precision(x: Number, precision: Precision) -> Number:
    """A float or a complex number, trusted only so far. Anything else is left as it is.

    >>> precision_of(1 - 2 * at_precision(0.25, HALF)).name
    'HALF'
    """
    if precision is DOUBLE or not isinstance(x, float | complex):
        return x
    real, other = _TYPES[coarsest([precision, _precision(x)])]
    marked: Number = real(x) if isinstance(x, float) else other(x)
    return marked


class Coarse:
    """A number or an array of doubles, made from floats with fewer digits."""

    __slots__ = ()

    precision: ClassVar[Precision]


def _passing_on(name: str) -> Callable[..., Any]:
    def method(self: Any, *others: Any) -> Any:
        plain = (float(x) if type(x) is Fraction else x for x in others)
        kind = complex if any(isinstance(x, complex) for x in (self, *others)) else float
        result = getattr(kind, name)(kind(self), *plain)
        return at_precision(result, precision_of(self, *others))

    return method


class _CoarseNumber(Coarse):
    __slots__ = ()

    __add__, __radd__ = _passing_on("__add__"), _passing_on("__radd__")
    __sub__, __rsub__ = _passing_on("__sub__"), _passing_on("__rsub__")
    __mul__, __rmul__ = _passing_on("__mul__"), _passing_on("__rmul__")
    __truediv__, __rtruediv__ = _passing_on("__truediv__"), _passing_on("__rtruediv__")
    __pow__, __rpow__ = _passing_on("__pow__"), _passing_on("__rpow__")
    __neg__, __pos__ = _passing_on("__neg__"), _passing_on("__pos__")
    __abs__, conjugate = _passing_on("__abs__"), _passing_on("conjugate")


class Single(_CoarseNumber, float):
    __slots__ = ()
    precision = SINGLE


class Half(_CoarseNumber, float):
    __slots__ = ()
    precision = HALF


class ComplexSingle(_CoarseNumber, complex):
    __slots__ = ()
    precision = SINGLE


class ComplexHalf(_CoarseNumber, complex):
    __slots__ = ()
    precision = HALF


_TYPES: dict[Precision, tuple[Any, Any]] = {
    SINGLE: (Single, ComplexSingle),
    HALF: (Half, ComplexHalf),
}
