"""Collections of objects: listing them safely, finding one, and computing them lazily."""

import operator
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from functools import partial
from itertools import islice
from types import MethodType
from typing import Any

import numpy as np
from typing_extensions import TypeVar

from ..errors import InvalidInput, TooLarge, UnknownObject
from ..prover import by_value, modelled, symbolic
from ..scalars import Memo
from ..scalars.arrays import Array
from ..scalars.kinds import PLAIN
from .sets import Listed, infinite, is_described, region

A = TypeVar("A", default=Any)  # the objects of a category
B = TypeVar("B", default=Any)  # those of a second
X = TypeVar("X", default=Any)  # those of a third
V = TypeVar("V", default=Any)  # the values of a base
W = TypeVar("W", default=Any)  # those of a second

MAX_LISTED = 2_000_000  # objects drawn from an iterator before it is taken to be endless

_INSTEAD = "pass a finite collection as objects=, or use enrichcat.testing.assert_laws"


@modelled(operator.eq)
def alike(a: object, b: object) -> bool:
    """``==``, made safe for arrays and containers of them, and by value for bound functions."""
    if a is b:
        return True
    if type(a) in PLAIN and type(b) in PLAIN:
        return a == b
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(alike(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple) and type(a) is type(b):
        return len(a) == len(b) and all(map(alike, a, b))
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.array_equal(a, b)
    if isinstance(a, partial) and isinstance(b, partial):
        return alike((a.func, a.args, a.keywords), (b.func, b.args, b.keywords))
    if isinstance(a, Memo) and isinstance(b, Memo):
        return alike(a.function, b.function)
    if isinstance(a, MethodType) and isinstance(b, MethodType):
        return alike((a.__func__, a.__self__), (b.__func__, b.__self__))
    try:
        return bool(a == b)
    except (TypeError, ValueError):  # other tables, which compare entry by entry
        return False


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


def roster_of(objects: Iterable[Any]) -> Roster:
    if isinstance(objects, Roster):
        return objects
    objects = listed(objects)
    roster = Roster(objects)
    if len(roster) < len(objects):
        twice = next(a for i, a in enumerate(objects) if roster.position(a) != i)
        raise InvalidInput(f"the object {reprlib.repr(twice)} is listed twice")
    return roster


def object_array(items: Iterable[object]) -> Array:
    """One entry an item, even where the items are sequences."""
    return np.fromiter(items, object)


def flatten(matrix: Any) -> tuple[list[Any] | Array, tuple[int, int]]:
    """The entries of an array, a sympy matrix or a list of rows, row after row; and its shape."""
    if np.ma.is_masked(matrix) or hasattr(matrix, "toarray"):
        raise InvalidInput("a masked or sparse matrix lacks some homs: fill them in first")
    if isinstance(matrix, np.ndarray) and matrix.ndim == 2:
        return np.asarray(matrix).ravel(), (matrix.shape[0], matrix.shape[1])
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


@symbolic
def pair(a: tuple[A, B]) -> tuple[A, B]:
    if not (isinstance(a, tuple) and len(a) == 2):
        raise UnknownObject(f"the objects of a product are pairs, and {reprlib.repr(a)} is not one")
    return a
