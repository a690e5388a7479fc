"""How far a float may be trusted: the one place that decides a tolerance.

All arithmetic is in double precision. A container that was given shorter floats remembers their
format, and a check trusts its floats no further than the coarsest format that it has met.
"""

from collections.abc import Iterable, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any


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
    if (dtype := getattr(x, "dtype", None)) is None:
        return DOUBLE
    if (code := getattr(dtype, "char", "")) == "O":
        return common_precision(x.ravel().tolist())
    return _OF_DTYPE.get(code, DOUBLE)


def common_precision(numbers: Sequence[Any]) -> Precision:
    """`precision_of` a long list, in which one number can speak for its type."""
    return precision_of(*dict(zip(map(type, numbers), numbers, strict=True)).values())
