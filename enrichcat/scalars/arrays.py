"""Arrays of weights: machine integers while no sum can overflow, floats, or else Python values."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import InvalidInput, TooLarge
from .arithmetic import divide, rounded
from .arithmetic import total as total_of_scalars
from .compare import equal, sign
from .kinds import Scalar, is_symbolic
from .scope import note

Array: TypeAlias = NDArray[Any]

SMALLEST = 1e-100  # a share whose square is still far from underflow


def pack(weights: Sequence[Scalar]) -> Array:
    """Positive weights in the narrowest array that holds their total."""
    values = [w.numerator if isinstance(w, Fraction) and w.denominator == 1 else w for w in weights]
    if all(isinstance(value, int) for value in values):
        return np.array(values, dtype=_integers(sum(values)))
    floats = any(isinstance(value, float) for value in values)
    if floats and not any(map(is_symbolic, values)):
        return np.array(list(map(rounded, values)), float)
    return np.array(values, object)


def _integers(bound: int) -> type:
    return np.int32 if bound < 2**31 else np.int64 if bound < 2**63 else object


def join(parts: Sequence[Array]) -> Array:
    """The weights of all the parts, in an array that holds their total."""
    if all(part.dtype.kind == "i" for part in parts):
        return np.concatenate(parts, dtype=_integers(sum(map(total, parts))))
    return pack([weight for part in parts for weight in part.tolist()])


def total(weights: Array) -> Scalar:
    """`scalars.total` of an array, except that a sum of integers stays an `int`."""
    if has_symbols(weights):
        return total_of_scalars(weights.tolist())
    return sums(weights, np.array([0, len(weights)])).item(0) if len(weights) else 0


def sums(weights: Array, bounds: Array) -> Array:
    """The sum from each bound up to the next. The bounds increase strictly, up to the length."""
    if weights.dtype.kind == "i":
        largest = max(int(weights.max()), -int(weights.min()))
        if largest * len(weights) < 2**63:
            running = np.zeros(len(weights) + 1, dtype=np.int64)
            np.cumsum(weights, out=running[1:])
            return np.diff(running.take(bounds, mode="wrap"))
        weights = weights.astype(object)
    return np.add.reduceat(weights, bounds[:-1])


def has_symbols(values: Array) -> bool:
    return values.dtype == object and any(map(is_symbolic, values.tolist()))


def approximate(weights: Array, total: Scalar) -> Array:
    """Each weight over the total, as a float that is right to its last few bits."""
    if is_symbolic(total) or has_symbols(weights):
        raise InvalidInput("this needs numbers for weights: give the symbols values with subs()")
    if weights.dtype == object:
        shares = np.array([float(rounded(divide(weight, total))) for weight in weights.tolist()])
    else:
        shares = weights / float(total)
    if shares.min() < SMALLEST:
        raise TooLarge(f"this needs every weight to be at least {SMALLEST} of the total")
    return shares


def positive(weights: Array) -> bool:
    if weights.dtype == object:
        return all(sign(weight) > 0 for weight in set(weights.tolist()))
    return bool(weights.min() > 0)


def unequal(left: Array, right: Array) -> list[int]:
    """Where two arrays differ in value."""
    note(left, right)
    unlike = np.flatnonzero(left != right).tolist()
    return [i for i in unlike if not equal(left.item(i), right.item(i))]


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges with these starts and lengths, end to end.

    >>> spans(np.array([5, 0]), np.array([2, 3]))
    array([5, 6, 0, 1, 2])
    """
    ends = np.cumsum(lengths)
    shifts = np.repeat(starts - (ends - lengths), lengths)
    shifts += np.arange(len(shifts))
    return shifts
