"""Finite sets and vector spaces, made strict: an object is a size, or a dimension.

The elements, or the basis vectors, of n are 0, …, n − 1, and the pair (i, j) of m ⊗ n is i·n + j.
"""

import math
import reprlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Set, Sized
from fractions import Fraction
from functools import partial
from numbers import Integral, Rational
from random import Random
from typing import Any, cast

import numpy as np
from attrs import frozen

from ... import scalars
from ...errors import InvalidInput, TooLarge
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.kinds import is_expression
from ..backends.protocol import Backend
from ..laws import Case
from ..objects import object_array
from ..reports import show
from ..structures import title
from .bases import MonoidalCategory, MonoidalFunctor

MAX_ELEMENTS = 10**9  # at which two functions are compared
MAX_TERMS = 20_000_000  # in a product of two matrices
BLOCK = 1 << 15  # elements that are compared at once
SHOWN = 36  # entries of an arrow that its repr spells out


@frozen(eq=False, repr=False)
class Map:
    """A function between finite sets. It is computed on request, for an array of elements."""

    source: int
    target: int
    at: Callable[[Array], Array]

    def tolist(self) -> list[int]:
        return list(self.at(np.arange(self.source)).tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Map) and FINITE_SETS._identical(self, other)

    def __repr__(self) -> str:
        small = self.source <= SHOWN
        return f"Map({self.tolist()}, {self.target})" if small else f"<Map from {self.source:,}>"


@frozen(eq=False, repr=False)
class LinearMap(scalars.Holder):
    """A sparse matrix, whose row i is the image of the basis vector i."""

    source: int
    target: int
    places: Array  # row · target + column, in ascending order
    values: Array
    inputs: frozenset[Any] = frozenset()  # the floats and the expressions that it was made from
    scale: Scalar = 1  # a bound on its terms, to which their rounding is relative

    @property
    def _exact_(self) -> bool:
        return scalars.is_exact(self.inputs)

    def tolist(self) -> list[list[Scalar]]:
        entries = np.zeros(self.source * self.target, object)
        entries[self.places] = self.values
        return list(entries.reshape(self.source, self.target).tolist())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LinearMap) or VECTOR_SPACES.ends(other) != (
            self.source,
            self.target,
        ):
            return False
        return all(map(np.array_equal, (self.places, self.values), (other.places, other.values)))

    def __repr__(self) -> str:
        small = self.source * self.target <= SHOWN
        return f"LinearMap({show(self.tolist())})" if small else f"<LinearMap from {self.source:,}>"


class _ConcreteBackend(Backend):
    definitions = (*MonoidalCategory.__abstractmethods__, "unit", "equal", "witness", "is_bottom")

    def is_lawful(self) -> bool:
        return True

    def chain(self, random: Random, length: int) -> Case:
        sizes = [random.randint(1 if i else 0, 3) for i in range(length + 1)]
        return tuple(map(partial(self.structure._draw_, random), sizes, sizes[1:]))


class Concrete(MonoidalCategory):
    """A base whose arrows are known by the images of elements, so that these can have names."""

    unit = 1
    _arrows_: Any

    @abstractmethod
    def arrow(self, images: Any, target: int) -> Any:
        """The arrow that takes each element of its source to the image in that place."""

    @abstractmethod
    def image(self, f: Any, i: int) -> Any:
        """Where an arrow takes the element i."""

    @abstractmethod
    def renamed(self, image: Any, names: Any) -> Any:
        """An image, with names[j] in place of each element j."""

    @abstractmethod
    def witness(self, f: Any, g: Any, values: Any = None) -> int | None:
        """An element at which two parallel arrows differ, with these values for their symbols."""

    def equal(self, f: Any, g: Any) -> bool:
        return self.witness(f, g) is None

    def tensor(self, a: int, b: int) -> int:
        return a * b

    def size(self, a: int) -> int:
        return _size(a)

    def is_bottom(self, a: int) -> bool:
        return _size(a) == 0

    def ends(self, f: Any) -> tuple[int, int]:
        if not isinstance(f, self._arrows_):
            name = title(self)
            raise InvalidInput(f"{reprlib.repr(f)} is no arrow of {name}: use {name}.arrow")
        return f.source, f.target

    def _require_meeting(self, f: Any, g: Any) -> None:
        if (end := self.ends(f)[1]) != (start := self.ends(g)[0]):
            raise InvalidInput(f"an arrow into {end} cannot be followed by one out of {start}")


class FiniteSets(Concrete):
    """Sizes, and the functions between sets of those sizes, under the cartesian product.

    >>> FINITE_SETS.compose(FINITE_SETS.arrow([2, 0], 3), FINITE_SETS.arrow([1, 1, 0], 2))
    Map([0, 1], 2)
    """

    _arrows_, _backend_ = Map, _ConcreteBackend

    def arrow(self, images: Iterable[int], target: int) -> Map:
        elements = range(_size(target))
        for j in (images := list(images)):
            if not (isinstance(j, int | np.integer) and int(j) in elements):
                raise InvalidInput(f"{reprlib.repr(j)} is not an element of {elements}")
        return Map(len(images), len(elements), np.array(images, int).take)

    def identity(self, a: int) -> Map:
        return Map(a, a, np.asarray)

    def compose(self, f: Map, g: Map) -> Map:
        self._require_meeting(f, g)
        return Map(f.source, g.target, lambda i: g.at(f.at(i)))

    def tensor_arrows(self, f: Map, g: Map) -> Map:
        def at(pairs: Array) -> Array:
            i = pairs // g.source
            return np.asarray(f.at(i) * g.target + g.at(pairs - i * g.source))

        source, target = map(self.tensor, self.ends(f), self.ends(g))
        return Map(source, target, at)

    def swap(self, a: int, b: int) -> Map:
        return Map(a * b, a * b, lambda pairs: pairs % b * a + pairs // b)

    def image(self, f: Map, i: int) -> int:
        return int(f.at(np.array([i]))[0])

    def renamed(self, image: Any, names: Any) -> Any:
        return names[image]

    def witness(self, f: Map, g: Map, values: Any = None) -> int | None:
        _require_room(f.source, MAX_ELEMENTS, "elements")
        for start in range(0, f.source, BLOCK):
            some = np.arange(start, min(start + BLOCK, f.source))
            if (differ := f.at(some) != g.at(some)).any():
                return start + int(differ.argmax())
        return None

    def _draw_(self, random: Random, a: int, b: int) -> Map:
        return self.arrow(random.choices(range(b), k=a), b)

    def _title_(self) -> str:
        return "FINITE_SETS"


class VectorSpaces(Concrete):
    """Dimensions, and exact, symbolic or float matrices, under the Kronecker product.

    A matrix has a row for each basis vector of its source: a list, or {column: entry}.

    >>> VECTOR_SPACES.compose(VECTOR_SPACES.arrow([[1, 2]], 2), VECTOR_SPACES.arrow([[3], [4]], 1))
    LinearMap([[11]])
    """

    _arrows_, _backend_ = LinearMap, _ConcreteBackend

    def arrow(self, images: Any, target: int) -> LinearMap:
        rows = images.tolist() if getattr(images, "is_Matrix", False) else list(images)
        target = _size(target)
        given = {i * target + j: x for i, row in enumerate(rows) for j, x in terms(row, target)}
        entries = {i: x for i in sorted(given) if (x := _entry(given[i])) != 0}
        inputs = frozenset(x for x in given.values() if not isinstance(x, int | Rational))
        scale = max((1 if is_expression(x) else abs(x) for x in entries.values()), default=0)
        places, values = np.array(list(entries), int), object_array(entries.values())
        return LinearMap(len(rows), target, places, values, inputs, scale)

    def identity(self, a: int) -> LinearMap:
        return _linearized(FINITE_SETS.identity(a))

    def compose(self, f: LinearMap, g: LinearMap) -> LinearMap:
        self._require_meeting(f, g)
        rows, middles = np.divmod(f.places, f.target)
        starts = np.searchsorted(g.places, np.arange(g.source + 1) * g.target)
        counts = np.diff(starts)[middles]
        _require_room(total := int(counts.sum()), MAX_TERMS, "terms")
        i = np.repeat(np.arange(len(counts)), counts)
        j = np.arange(total) + (starts[middles] + counts - counts.cumsum())[i]
        terms = _summed(rows[i] * g.target + g.places[j] % g.target, f.values[i] * g.values[j])
        return LinearMap(f.source, g.target, *terms, f.inputs | g.inputs, f.scale * g.scale)

    def tensor_arrows(self, f: LinearMap, g: LinearMap) -> LinearMap:
        source, target = map(self.tensor, self.ends(f), self.ends(g))
        _require_room(max(len(f.places) * len(g.places), source), MAX_TERMS, "terms")
        (i, j), (k, l) = np.divmod(f.places, f.target), np.divmod(g.places, g.target)
        places = np.add.outer(i * g.source * target + j * g.target, k * target + l)
        terms = _summed(places.ravel(), np.outer(f.values, g.values).ravel())
        return LinearMap(source, target, *terms, f.inputs | g.inputs, f.scale * g.scale)

    def swap(self, a: int, b: int) -> LinearMap:
        return _linearized(FINITE_SETS.swap(a, b))

    def image(self, f: LinearMap, i: int) -> dict[int, Scalar]:
        row = slice(*np.searchsorted(f.places, [i * f.target, (i + 1) * f.target]))
        terms = zip(
            (f.places[row] % f.target).tolist(), map(scalars.tidy, f.values[row]), strict=True
        )
        return {j: x for j, x in terms if x != 0}

    def renamed(self, image: Any, names: Any) -> dict[Any, Scalar]:
        """A lone name stands for its basis vector."""
        terms = image if isinstance(image, Mapping) else {image: 1}
        return {names[j]: x for j, x in terms.items()}

    def witness(self, f: LinearMap, g: LinearMap, values: Any = None) -> int | None:
        scalars.note(*f.inputs, *g.inputs)
        scale = 0 if f._exact_ and g._exact_ else max(f.scale, g.scale)
        places, gaps = _summed(*map(np.concatenate, [(f.places, g.places), (f.values, -g.values)]))
        for k in np.flatnonzero(gaps != 0):
            gap = scalars.substitute(gaps[k], values) if values else gaps[k]
            if not scalars.equal(scale + gap, scale):
                return int(places[k]) // f.target
        return None

    def _draw_(self, random: Random, a: int, b: int) -> LinearMap:
        return self.arrow([random.choices(range(-2, 3), k=b) for _ in range(a)], b)

    def _title_(self) -> str:
        return "VECTOR_SPACES"


def _size(n: object) -> int:
    if not isinstance(n, int | Integral) or n < 0:
        raise InvalidInput(
            f"a hom is a size or a dimension, so a whole number, not {reprlib.repr(n)}"
        )
    return int(n)


def terms(row: Any, width: int) -> Iterable[tuple[int, Any]]:
    if isinstance(row, Mapping) and all(j in range(width) for j in row):
        return row.items()
    if isinstance(row, Sized) and not isinstance(row, Mapping | Set) and len(row) == width:
        return enumerate(cast(Iterable[Any], row))
    raise InvalidInput(f"{reprlib.repr(row)} is not a vector of dimension {width}")


def _entry(given: object) -> Scalar:
    """A whole number is an int, which multiplies faster."""
    if isinstance(given, int | np.integer):
        return int(given)
    if type(x := scalars.scalar(given)) is Fraction:
        return x.numerator if x.denominator == 1 else x
    if not is_expression(x) and abs(x) == math.inf:
        raise InvalidInput("the entries of a matrix must be finite")
    return x


def _summed(places: Array, values: Array) -> tuple[Array, Array]:
    """Each place once and in order, with the sum of its values."""
    order, is_first = places.argsort(kind="stable"), np.ones(len(places), bool)
    places = places[order]
    is_first[1:] = places[1:] != places[:-1]
    [firsts] = is_first.nonzero()
    return places[firsts], np.add.reduceat(values[order], firsts)


def _require_room(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(f"this diagram has {count:,} {what}, and the limit is {limit:,}")


def _linearized(f: Map) -> LinearMap:
    source, target = FINITE_SETS.ends(f)
    _require_room(source, MAX_TERMS, "terms")
    rows = np.arange(source)
    return LinearMap(source, target, rows * target + f.at(rows), np.ones(source, object))


FINITE_SETS = FiniteSets()
VECTOR_SPACES = VectorSpaces()
LINEARIZE = MonoidalFunctor(FINITE_SETS, VECTOR_SPACES, int, _linearized)
"""The change of base that takes a set to the vector space of which it is a basis."""
