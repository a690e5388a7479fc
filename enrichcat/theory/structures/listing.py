"""Collections of objects: listing them safely, finding one, and computing them lazily."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from itertools import islice
from typing import Any

import numpy as np

from ...errors import InvalidInput, TooLarge, UnknownObject
from ...prover import by_value, modelled
from ...scalars.arrays import Array
from ...scalars.coarse_arrays import doubles
from ...scalars.precision import precision_of
from ..sets import Listed, infinite, is_described, region
from .equality import alike
from .variables import A

MAX_LISTED = 2_000_000  # objects drawn from an iterator before it is taken to be endless

_INSTEAD = "pass a finite collection as objects=, or use enrichcat.testing.assert_laws"


def listed(objects: Iterable[A]) -> Sequence[A]:
    """The objects as a sequence. A lazy one stays lazy."""
    if is_described(objects):
        if isinstance(found := region(objects), Listed):
            return found.items
        raise InvalidInput("this needs a finite collection: for an infinite set, use restrict(set)")
    if not isinstance(objects, Iterable):
        raise InvalidInput(f"objects must come in a collection, not as {reprlib.repr(objects)}")
    if isinstance(objects, Sequence):
        try:
            len(objects)
        except OverflowError:
            raise TooLarge(f"the objects are too many to count: {_INSTEAD}") from None
        return objects
    if isinstance(objects, np.ndarray) and objects.ndim == 1:
        return tuple(objects.tolist())  # Python's integers cannot overflow
    if isinstance(objects, Sized):
        return tuple(objects)
    head = tuple(islice(objects, MAX_LISTED + 1))
    if len(head) > MAX_LISTED:
        raise TooLarge(f"the objects run past {MAX_LISTED:,} and may be endless: {_INSTEAD}")
    return head


@by_value
def listing(method: Callable[[], Iterable[A] | None]) -> Sequence[A] | None:
    """What a method such as ``objects`` lists. None if that is nothing, or infinite.

    An iterator has to come afresh at each call.
    """
    if not callable(method):
        raise InvalidInput(f"objects and values must be methods, not {reprlib.repr(method)}")
    given = method()
    if given is None or infinite(given):
        return None
    if is_described(given):
        return listed(given)
    objects = listed(given)
    if objects is not given and objects and not tuple(islice(method() or (), 1)):
        raise InvalidInput(
            "objects() or values() gave an iterator that can be read only once: return a list"
        )
    return objects


@by_value
@modelled(lambda a: a)
def as_key(a: A) -> A:
    """An object that is to be a key of a dictionary."""
    try:
        hash(a)
    except TypeError:
        raise InvalidInput(
            f"this needs hashable objects, and {reprlib.repr(a)} is not one: "
            "use tuples for lists, and frozensets for sets"
        ) from None
    return a


class Roster(Sequence[A]):
    """Distinct objects in order. They need not be hashable, but are found faster if they are."""

    def __init__(self, objects: Iterable[A]) -> None:
        self._positions: dict[object, int] = {}
        self._objects: list[A] = []
        for a in objects:
            try:
                new = self._positions.setdefault(a, len(self._objects)) == len(self._objects)
            except TypeError:
                new = a not in self
            if new:
                self._objects.append(a)

    def is_hashable(self) -> bool:
        return len(self._positions) == len(self._objects)

    def find(self, a: object) -> int | None:
        try:
            return self._positions.get(a)
        except TypeError:
            return next((i for i, b in enumerate(self._objects) if alike(a, b)), None)

    def position(self, a: object) -> int:
        if (found := self.find(a)) is None:
            raise UnknownObject(f"{reprlib.repr(a)} is not an object of this category")
        return found

    def __getitem__(self, i: Any) -> Any:
        return self._objects[i]

    def __iter__(self) -> Iterator[A]:
        return iter(self._objects)

    def __len__(self) -> int:
        return len(self._objects)

    def __contains__(self, a: object) -> bool:
        return self.find(a) is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Roster | list | tuple) and alike(self._objects, list(other))

    def __repr__(self) -> str:
        return reprlib.repr(self._objects)


class Computed(Sequence[A]):
    """item(0), …, item(size − 1), each made when it is asked for."""

    def __init__(self, size: int, item: Callable[[int], A]) -> None:
        self._indices, self._item = range(size), item

    def __getitem__(self, i: Any) -> Any:
        chosen = self._indices[i]
        return list(map(self._item, chosen)) if isinstance(i, slice) else self._item(chosen)

    def __len__(self) -> int:
        return len(self._indices)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Computed) and alike(vars(self), vars(other))


def object_array(items: Iterable[object]) -> Array:
    """One entry an item, even where the items are sequences."""
    return np.fromiter(items, object)


def flatten(matrix: Any) -> tuple[list[Any] | Array, tuple[int, int]]:
    """The entries of an array, a sympy matrix or a list of rows, row after row; and its shape."""
    if np.ma.is_masked(matrix) or hasattr(matrix, "toarray"):
        raise InvalidInput("a masked or sparse matrix lacks some homs: fill them in first")
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2:
        return doubles(np.asarray(matrix), precision_of(matrix)).ravel(), (
            matrix.shape[0],
            matrix.shape[1],
        )
    rows = matrix.tolist() if getattr(matrix, "is_Matrix", False) else matrix
    rows = list(rows) if isinstance(rows, Iterable) else [rows]
    ordered = (isinstance(row, Sized) and not isinstance(row, Mapping | Set | str) for row in rows)
    if not all(ordered) or len(set(map(len, rows))) > 1:
        raise InvalidInput("a matrix must be an array, or a list of rows of one length")
    return [entry for row in rows for entry in row], (len(rows), len(rows[0]) if rows else 0)


def factors(left: Any, right: Any) -> tuple[tuple[Any, Any], tuple[int, int, int]]:
    """The entries of two matrices that can be multiplied, and the three sizes of that product."""
    (M, (height, inner)), (N, (depth, width)) = flatten(left), flatten(right)
    if inner != depth:
        raise InvalidInput(f"a matrix with {inner} columns cannot multiply one with {depth} rows")
    return (M, N), (height, inner, width)
