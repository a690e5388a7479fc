"""Graphs over a base: a value for each two objects. A category is one that obeys two laws."""

from abc import abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, cast

import numpy as np
from attrs import frozen

from ..errors import InvalidInput
from ..prover import by_value, symbolic
from .bases import MonoidalPreorder
from .laws import Checkable, title
from .sets import is_described, region
from .structures.listing import MAX_LISTED, listing
from .structures.variables import A, V


class Graph(Checkable, Generic[A, V]):
    """Objects, and a value C(a, b) of the base for each pair of them."""

    base: MonoidalPreorder[V]

    @abstractmethod
    def hom(self, a: A, b: A) -> V:
        """C(a, b)."""

    def objects(self) -> Iterable[A] | None:
        """All the objects: a collection, a set of sympy's, or None where they are not known."""
        return None

    def __init_subclass__(cls, **options: Any) -> None:
        """A class that has other objects than its base does not have its base's members."""
        if "objects" in vars(cls) and "__contains__" not in vars(cls):
            cls.__contains__ = Graph.__contains__  # type: ignore[method-assign]
        super().__init_subclass__(**options)

    def listed_objects(self) -> Sequence[A]:
        """The objects, for work that needs them all."""
        if (objects := listing(self.objects)) is None:
            raise InvalidInput(
                f"{title(self)} does not list its objects: "
                "define objects() as a finite collection, or take some with restrict(objects)"
            )
        return objects

    @symbolic
    def canonical(self, a: Any) -> A:
        """An object as ``objects()`` lists it, where it may be written in several ways."""
        itself: A = a
        return itself

    @symbolic
    def __contains__(self, a: object) -> bool:
        return self.canonical(a) in _members(self.objects)

    @symbolic
    def _linked_(self, a: A, b: A) -> bool:
        return not self.base.is_bottom(self.hom(a, b))

    def __repr__(self) -> str:
        return f"<{title(self)} over {title(self.base)}>"


@by_value
def _members(method: Callable[[], Any]) -> Container[Any]:
    """What `objects` gives, in a form that answers `in` rightly."""
    objects = method()
    if objects is None:
        return _Everything()
    if is_described(objects):
        return region(objects)
    if isinstance(objects, np.ndarray):  # whose `in` would settle for one coordinate
        return _Rows(objects)
    if isinstance(objects, Container) and not isinstance(objects, str):
        return objects
    if isinstance(objects, Iterator) and objects is method():
        listing(method)  # which refuses it
    return cast(Container[Any], islice(objects, MAX_LISTED))


@symbolic
class _Everything:
    def __contains__(self, a: object) -> bool:
        return True


@frozen
class _Rows:
    array: Any

    def __contains__(self, a: Any) -> bool:
        return any(np.array_equal(a, row) for row in self.array)
