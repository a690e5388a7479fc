"""Screens: quick tests of u ⊗ v ≤ w on whole arrays of values.

A screen clears only what certainly holds, and leaves the rest to the base itself. Floats clear
the fractions that are far apart, and integers settle the ties.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, TypeAlias

import numpy as np
from attrs import evolve, frozen

from ... import scalars
from ...scalars.arrays import Array
from ..backends.protocol import Backend, backend_of

Columns: TypeAlias = Sequence[Array]

MARGIN = 1e-14  # far more than the relative error of a few roundings
TINY = 1e-150  # a product of two floats above this cannot underflow
# Below this, a near-tie's cross product is under 3·MARGIN·2·SMALL³ < 2⁶³ in size. So 64-bit
# integers find it exactly, even if they wrap around on the way.
SMALL = 2**31
BLOCK = 1 << 16  # entries worked on at once: they fit in the cache


@frozen
class Arithmetic:
    """A base of numbers, on arrays. With x = sign·value, greater is better and ⊗ is
    ``combine(x, y) − offset``, cut off at the bottom.

    ``excess(p, q, r, s, t, u)`` is an integer, positive just when p/q ⊗ r/s ≰ t/u.
    ``length`` turns ⊗ into a sum of lengths, where that is possible.
    """

    combine: np.ufunc
    excess: Callable[..., Array]
    length: Callable[[Array], Array] | None
    sign: int = 1
    offset: int = 0
    bottom: float = 0.0
    top: float = 1.0

    @property
    def is_signed(self) -> bool:
        """If so, the unit is not the top, and a sum may cancel."""
        return self.top == math.inf

    def tensor(self, x: Array, y: Array) -> Array:
        both: Array = self.combine(x, y)
        return np.maximum(both - self.offset, self.bottom) if self.offset else both

    def bound(self, x: Array, slack: float) -> Array:
        """What ``combine`` may reach and still be at most x, to this relative slack."""
        sign = np.sign(x) if self.is_signed else self.sign
        return np.asarray((x + self.offset) * (1 + sign * slack))

    def tolerated(self, x: Array) -> Array:
        """The same, to half of what the floats of the present scope are allowed."""
        return self.bound(x, scalars.trusted().tolerance / 2) + scalars.slack() * (self.sign < 0)


PRODUCT = Arithmetic(
    np.multiply, lambda p, q, r, s, t, u: (p * u) * r - (q * t) * s, lambda x: -np.log(x)
)
MINIMUM = Arithmetic(
    np.minimum, lambda p, q, r, s, t, u: np.minimum(p * u - t * q, r * u - t * s), None
)
SHORTFALL = Arithmetic(
    np.add, lambda p, q, r, s, t, u: (p * u - q * (t + u)) * s + (q * u) * r, lambda x: 1 - x,
    offset=1,
)  # fmt: skip
SUM = Arithmetic(
    np.add, lambda p, q, r, s, t, u: (t * q - p * u) * s - (q * u) * r, np.negative,
    sign=-1, bottom=-math.inf, top=0.0,
)  # fmt: skip
SIGNED_SUM = evolve(SUM, top=math.inf)


@frozen
class Fractions:
    """An array of numbers as signed floats, and as quotients of Python integers.

    Where a number is not rational its denominator is 0. Where no float is within a rounding of
    it, or a product could underflow, its float is NaN.
    """

    floats: Array
    numerators: Array
    denominators: Array
    size: float  # the largest of those integers, or ∞ if some finite number is not a fraction

    @classmethod
    def of(cls, arithmetic: Arithmetic, values: Array) -> "Fractions":
        floats, tops, bottoms = zip(*map(_split, values.tolist()), strict=True)
        x, p, q = np.array(floats), np.array(tops, object), np.array(bottoms, object)
        whole = ((q != 0) | np.isinf(x)).all()
        size = max(max(tops), -min(tops), max(bottoms)) if whole else math.inf
        return cls(arithmetic.sign * x, p, q, size)

    def are_integers(self) -> bool:
        """If so, floats hold them and their sums exactly."""
        return self.size < SMALL and bool((self.denominators <= 1).all())


def _split(value: Any) -> tuple[float, int, int]:
    if type(value) in (Fraction, int, bool):
        p, q = value.numerator, value.denominator
        near = abs(p.bit_length() - q.bit_length()) < 490  # so TINY < |p/q| < 1/TINY
        return p / q if near else math.nan, p, q
    usable = isinstance(value, float) and (
        abs(value) in (0, math.inf) or TINY < abs(value) < 1 / TINY
    )
    return value if usable else math.nan, 1, 0


@frozen
class Screen:
    """``clear(u, v, w)`` takes, for each of three arrays of values, its entries in the columns.

    ``inside`` marks values that the base certainly has. ``settle(i, j, k)`` is a slower second
    try, on the indices of values, and ``reaches(i, j, k)`` shows the reverse, w ≤ u ⊗ v. Where it
    is given, a value that is greater in the first column is strictly greater.
    """

    inside: Array
    columns: Columns = ()
    clear: Callable[[Columns, Columns, Columns], Any] = lambda u, v, w: np.False_
    settle: Callable[[Array, Array, Array], Array] = lambda i, j, k: np.zeros(len(i), bool)
    reaches: Callable[[Array, Array, Array], Array] | None = None


class BaseBackend(Backend):
    """How to compute on whole arrays of a base's values, where that is known."""

    arithmetic: ClassVar[Arithmetic | None] = None

    def screen(self, values: Array) -> Screen:
        """It may be one that clears nothing."""
        if (A := self.arithmetic) is None:
            return Screen(np.zeros(len(values), bool))
        if values.dtype == object:
            return _fraction_screen(A, Fractions.of(A, values))
        return _float_screen(A, A.sign * values, A.tolerated(A.sign * values))


def _backend(base: Any) -> BaseBackend:
    found = backend_of(base)
    return found if isinstance(found, BaseBackend) else BaseBackend(base)


def arithmetic_of(base: Any) -> Arithmetic | None:
    return _backend(base).arithmetic


def screen_for(base: Any, values: Array) -> Screen:
    return _backend(base).screen(values)


def _float_screen(A: Arithmetic, x: Array, bounds: Array) -> Screen:
    inside = (A.bottom <= x) & (x <= A.top)
    return Screen(inside, (x, bounds), lambda u, v, w: A.combine(u[0], v[0]) <= w[1])


def _fraction_screen(A: Arithmetic, numbers: Fractions) -> Screen:
    x, p, q = numbers.floats, numbers.numerators, numbers.denominators
    if numbers.are_integers():
        return _float_screen(A, x, A.bound(x, 0))
    inside = (A.bottom < x) & (x < A.top)
    if A.is_signed:  # the error of a sum is relative to its terms
        size = MARGIN * np.abs(x).max(where=inside, initial=0)
        return _float_screen(A, x, x - size)
    x = np.where((A.bottom <= x) & (x <= A.top), x, np.nan)
    low, high, rational = A.bound(x, -MARGIN), A.bound(x, MARGIN), (q != 0) & (p >= 0)

    def clear(u: Columns, v: Columns, w: Columns) -> Any:
        left = A.combine(u[0], v[0])
        if len(u) == 2:
            return left <= w[1]
        return (left <= w[1]) | (left <= w[2]) & (A.excess(*u[3:], *v[3:], *w[3:]) <= 0)

    def exactly(compare: np.ufunc, i: Array, j: Array, k: Array) -> Array:
        excess = A.excess(p[i], q[i], p[j], q[j], p[k], q[k])
        return np.asarray(rational[i] & rational[j] & rational[k] & compare(excess, 0))

    settle = partial(exactly, np.less_equal)
    if numbers.size < SMALL:
        return Screen(inside, (x, low, high, p.astype(np.int64), q.astype(np.int64)), clear, settle)
    return Screen(inside, (x, low), clear, settle, partial(exactly, np.greater_equal))


def bit_screen(sets: Sequence[int | None]) -> Screen:
    """For subsets as the bits of integers, under intersection. None stands for a non-value."""
    inside = np.array([bits is not None for bits in sets])
    if not inside.all():
        return Screen(inside)
    known = [bits or 0 for bits in sets]
    column = np.array(known, np.min_scalar_type(max(known)))
    return Screen(inside, (column,), lambda u, v, w: (u[0] & ~w[0] & v[0]) == 0)
