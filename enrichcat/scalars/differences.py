"""Differences of floats, which are only as precise as their operands.

1000.001 − 1000 has lost six digits, so a tolerance relative to the result is too strict for it.
It keeps instead the range in which its operands' tolerance leaves it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .kinds import Scalar, is_symbolic
from .precision import DOUBLE, HALF, SINGLE, Half, Precision, Single, common_precision
from .scope import note


class Difference(float):
    """A float that stands for any number from `low` to `high`. Python's operators forget that."""

    __slots__ = ("high", "low")

    low: float
    high: float


class SingleDifference(Difference, Single):
    __slots__ = ()


class HalfDifference(Difference, Half):
    __slots__ = ()


_TYPES = {DOUBLE: Difference, SINGLE: SingleDifference, HALF: HalfDifference}


def low(x: Scalar) -> Scalar:
    return x.low if isinstance(x, Difference) else x


def high(x: Scalar) -> Scalar:
    return x.high if isinstance(x, Difference) else x


def has_difference(values: Iterable[Any]) -> bool:
    return not set(map(type, values)).isdisjoint(_TYPES.values())


def ranged(
    values: Iterable[float], lows: Iterable[float], highs: Iterable[float], precision: Precision
) -> list[Difference]:
    """Finite floats, each with its range."""
    found = list(map(_TYPES[precision], values))
    for x, least, most in zip(found, lows, highs, strict=True):
        x.low, x.high = least, most
    return found


def difference(b: float, a: float, precision: Precision) -> Difference:
    """max(0, b − a). It compares with x as b does with a + x, so it is 0 if b is close to a."""
    slack = precision.tolerance * float(b)
    value = float(b) - float(a)
    least, most = float(low(b)) - float(high(a)) - slack, float(high(b)) - float(low(a)) + slack
    value = value if value > max(slack, precision.floor) else 0.0
    return ranged([value], [min(max(0.0, least), value)], [max(value, most)], precision)[0]


def carried(rising: Callable[[Sequence[Scalar]], Scalar], values: Iterable[Scalar]) -> Scalar:
    """A function that rises with each of these values, with the range that they leave it."""
    found = rising(values := list(values))
    if not has_difference(values) or found == math.inf or any(map(is_symbolic, values)):
        return found
    least, most = (float(rising(list(map(end, values)))) for end in (low, high))
    note(made := ranged([float(found)], [least], [most], common_precision(values))[0])
    return made
