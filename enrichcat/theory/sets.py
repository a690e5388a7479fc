"""Infinite sets of objects or values: the reals, the integers, intervals, unions and products.

An element of an interval is a `Fraction`, or an exact constant of sympy's if it is irrational. One
of the integers is an `int`, and one of a product is a tuple.
"""

import math
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any, Protocol

from attrs import frozen

from .. import scalars
from ..errors import InvalidInput
from ..prover import modelled, symbolic
from ..scalars import Scalar
from ..scalars.kinds import is_a


class Picker(Protocol):
    """Where an element that stands for all of them gets its parts."""

    def number(self, assumption: str) -> Any:
        """Any "integer", "rational" or "real" number."""

    def known(self, x: Any) -> Any: ...
    def choose(self, count: int) -> int: ...
    def assume(self, holds: bool) -> None: ...


class Region(ABC):
    """A set that is described, and need not be listed."""

    @abstractmethod
    def element(self, picker: Picker) -> Any:
        """One that stands for all of them."""

    @abstractmethod
    def draw(self, random: Random) -> Any:
        """One at random. Simple ones are likely."""

    @abstractmethod
    @symbolic
    def __contains__(self, x: object) -> bool: ...

    def __iter__(self) -> Iterator[Any]:
        raise InvalidInput("this set is infinite, and cannot be listed")


@frozen
class Numbers(Region):
    """Those between two bounds, or if there is a `step`, those at whole steps from an `origin`."""

    low: Scalar = -math.inf
    high: Scalar = math.inf
    excluded: tuple[Scalar, ...] = ()  # the bounds that it lacks
    origin: int = 0
    step: int = 0
    rational: bool = False

    def element(self, picker: Picker) -> Any:
        x = picker.number("integer" if self.step else "rational" if self.rational else "real")
        x = self.origin + self.step * x if self.step > 1 else x
        low, high = picker.known(self.low), picker.known(self.high)
        picker.assume(low < x if self.low in self.excluded else low <= x)
        picker.assume(x < high if self.high in self.excluded else x <= high)
        return x

    def draw(self, random: Random) -> Any:
        point = scalars.ambient().point()
        low, high = (scalars.substitute(x, point) for x in (self.low, self.high))
        is_bounded = low != -math.inf and high != math.inf
        large = [10**4, 10**12] if is_bounded else [100, 300]  # code may count up to its argument
        size = random.choice([2, 2, 4, 12, 12, 100, *large])
        count = random.randint(0, size)
        offset = count * self.step or Fraction(count, 1 if self.step else random.randint(1, 12))
        if is_bounded:
            x = low + (high - low) * Fraction(count, size)
        elif low == -math.inf and high == math.inf:
            x = self.origin + offset * random.choice([1, -1])
        else:
            x = high - offset if low == -math.inf else low + offset
        if self.step:
            return int(x)
        return self.draw(random) if x in self.excluded else scalars.scalar(x)

    @symbolic
    def __contains__(self, x: object) -> bool:
        if isinstance(x, bool) or not scalars.is_real(x) or x in (math.inf, -math.inf):
            return False
        if not (scalars.leq(self.low, x) and scalars.leq(x, self.high)):
            return False
        if any(scalars.equal(x, bound) for bound in self.excluded):
            return False
        if self.rational and not _is_rational(x):
            return False
        return not self.step or scalars.is_zero((scalars.scalar(x) - self.origin) % self.step)


def _is_surely_rational(x: Any) -> bool:
    from ..prover.numbers import is_rational, term
    from ..prover.paths import stop

    return is_rational(term(x)) or stop("a number may be irrational")


@modelled(_is_surely_rational)
def _is_rational(x: Scalar) -> bool:
    return isinstance(scalars.tidy(x), Fraction)


@frozen
class Listed(Region):
    """A finite collection, as a part of an infinite set or beside one."""

    items: Sequence[Any]

    def element(self, picker: Picker) -> Any:
        return picker.known(self.items[picker.choose(len(self.items))])

    def draw(self, random: Random) -> Any:
        return random.choice(self.items)

    @symbolic
    def __contains__(self, x: object) -> bool:
        return x in self.items


@frozen
class Union(Region):
    parts: tuple[Region, ...]

    def element(self, picker: Picker) -> Any:
        return self.parts[picker.choose(len(self.parts))].element(picker)

    def draw(self, random: Random) -> Any:
        weights = [1 if isinstance(part, Listed) else 6 for part in self.parts]
        return random.choices(self.parts, weights)[0].draw(random)

    @symbolic
    def __contains__(self, x: object) -> bool:
        return any(x in part for part in self.parts)


@frozen
class Tuples(Region):
    parts: tuple[Region, ...]

    def element(self, picker: Picker) -> Any:
        return tuple(part.element(picker) for part in self.parts)

    def draw(self, random: Random) -> Any:
        return tuple(part.draw(random) for part in self.parts)

    @symbolic
    def __contains__(self, x: object) -> bool:
        if not isinstance(x, tuple) or len(x) != len(self.parts):
            return False
        return all(item in part for item, part in zip(x, self.parts, strict=True))


def is_described(given: object) -> bool:
    """Is it a set of sympy's, or a region?"""
    return isinstance(given, Region) or is_a(given, "sympy", "Set")


def region(given: Any) -> Region:
    """A described set, in the form that the checker takes. A finite one is `Listed`."""
    return given if isinstance(given, Region) else _of_sympy(given)


@lru_cache(maxsize=256)
def _of_sympy(given: Any) -> Region:
    import sympy

    match given:
        case sympy.Interval(start=low, end=high, left_open=left, right_open=right):
            bounds = [(scalars.scalar(low), left), (scalars.scalar(high), right)]
            if not scalars.is_exact(bounds):
                raise InvalidInput(f"the ends of {given} must be exact: write fractions for floats")
            return Numbers(bounds[0][0], bounds[1][0], tuple(x for x, lacks in bounds if lacks))
        case sympy.Union(args=parts) if all(part.is_FiniteSet for part in parts):
            return Listed([_native(x) for part in parts for x in part.args])
        case sympy.Union(args=parts):
            return Union(tuple(map(region, parts)))
        case sympy.ProductSet(args=factors):
            return tuples(*map(region, factors))
        case sympy.Range(start=start, stop=stop, step=step) if not given.free_symbols:
            if given.is_finite_set:
                return Listed(range(start, stop, step))
            ends = [_native(given.inf), _native(given.sup)]
            origin = next((end for end in ends if isinstance(end, int)), 0)
            return Numbers(ends[0], ends[1], origin=origin, step=abs(int(step)))
    if given.is_FiniteSet or given is sympy.EmptySet:
        return Listed(list(map(_native, given.args)))
    if given is sympy.Rationals:
        return Numbers(rational=True)
    lowest = {sympy.Integers: -math.inf, sympy.Naturals0: 0, sympy.Naturals: 1}
    if given not in lowest:
        raise InvalidInput(
            f"the set {reprlib.repr(given)} is none of Reals, Rationals, Integers, Naturals, "
            "Naturals0, an Interval, a Range or a FiniteSet, nor a union or a product of those"
        )
    return Numbers(lowest[given], step=1)


def infinite(given: object) -> Region | None:
    """What a method such as ``objects`` gave, if that is a set with no end."""
    found = region(given) if is_described(given) else None
    return None if isinstance(found, Listed) else found


def tuples(*parts: Region) -> Region:
    """The product of some regions."""
    lists = [part.items for part in parts if isinstance(part, Listed)]
    if len(lists) == len(parts) or not all(map(len, lists)):
        return Listed(list(product(*lists)))
    return Tuples(parts)


def _native(x: Any) -> Any:
    """An element of a set of sympy's, as Python would have it."""
    import sympy

    if isinstance(x, sympy.Integer):
        return int(x)
    if isinstance(x, sympy.Tuple):
        return tuple(map(_native, x))
    return scalars.scalar(x) if scalars.is_number(x) else x
