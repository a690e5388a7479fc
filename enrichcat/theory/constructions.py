"""New homs from old: the opposite, a restriction, a change of base, the tensor product.

Each is written once for every base, and is lazy: it asks for a hom when it is asked for one.
"""

import reprlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Generic, cast

from .. import scalars
from ..errors import InvalidInput, UnknownObject
from ..prover import symbolic
from .bases import require_same
from .changes import BaseChange
from .graphs import Graph
from .laws import require_members, title
from .sets import Listed, infinite, region, tuples
from .structures.listing import Computed, Roster, listed, listing
from .structures.variables import A, B, V, W


class Derived(Graph[A, V]):
    """Made from a category, and by default on the same objects."""

    _fixed_ = ("category", "other", "change", "base", "domain", "_objects")

    def __init__(self, category: Graph[A, Any]) -> None:
        require_members(category)
        self.category, self.domain = category, category.domain

    def objects(self) -> Iterable[A] | None:
        return self.category.objects()

    @symbolic
    def canonical(self, a: Any) -> A:
        return self.category.canonical(a)

    @symbolic
    def __contains__(self, a: object) -> bool:
        return a in self.category


class Opposite(Derived[A, V]):
    """Cᵒᵖ(a, b) = C(b, a)."""

    category: Graph[A, V]

    def __init__(self, category: Graph[A, V]) -> None:
        super().__init__(category)
        self.base = category.base

    @symbolic
    def hom(self, a: A, b: A) -> V:
        return self.category.hom(b, a)

    def _title_(self) -> str:
        return f"{title(self.category)}.op()"


class Restriction(Derived[A, V]):
    """C(a, b), on some of the objects alone."""

    category: Graph[A, V]

    def __init__(self, category: Graph[A, V], objects: Iterable[A]) -> None:
        super().__init__(category)
        self.base = category.base
        self._objects = objects if infinite(objects) else Roster(map(self._known, listed(objects)))

    @symbolic
    def hom(self, a: A, b: A) -> V:
        return self.category.hom(self.member(a), self.member(b))

    def objects(self) -> Iterable[A]:
        return self._objects

    @symbolic
    def member(self, a: A) -> A:
        """The object as it is listed here. Any other is an error."""
        if isinstance(self._objects, Roster):
            return cast(A, self._objects[self._objects.position(self.canonical(a))])
        if a not in region(self._objects):
            raise UnknownObject(f"{reprlib.repr(a)} is not an object of {title(self)}")
        return self._known(a)

    @symbolic
    def _known(self, a: A) -> A:
        if (a := self.canonical(a)) not in self.category:
            raise UnknownObject(f"{reprlib.repr(a)} is not an object of {title(self.category)}")
        return a

    @symbolic
    def __contains__(self, a: object) -> bool:
        return a in self.category and Graph.__contains__(self, a)

    def _title_(self) -> str:
        some = self._objects
        said = f"{len(some):,} objects" if isinstance(some, Roster) else some
        return f"{title(self.category)}.restrict({said})"


class Changed(Derived[A, W], Generic[A, V, W]):
    """f(C(a, b)), for a change of base f."""

    def __init__(self, category: Graph[A, V], change: BaseChange[V, W]) -> None:
        if not isinstance(change, BaseChange):
            raise InvalidInput("change_base needs a BaseChange(source, target, function)")
        if change.source != category.base:
            raise InvalidInput(
                f"this change starts from the base {title(change.source)}, but the category is "
                f"over {title(category.base)}: use a BaseChange from that one"
            )
        super().__init__(category)
        self.change, self.base = change, change.target

    @symbolic
    def hom(self, a: A, b: A) -> W:
        with scalars.scope(self.domain):
            return self.change(self.category.hom(a, b))

    def _title_(self) -> str:
        return f"{title(self.category)}.{self.change._as_call_()}"


class Product(Graph[tuple[A, B], V], Generic[A, B, V]):
    """(C ⊗ D)((a, x), (b, y)) = C(a, b) ⊗ D(x, y)."""

    _fixed_ = Derived._fixed_

    def __init__(self, category: Graph[A, V], other: Graph[B, V]) -> None:
        require_same(category.base, other.base, "the product")
        require_members(category)
        require_members(other)
        self.category, self.other = category, other
        self.base, self.domain = category.base, category.domain & other.domain

    @symbolic
    def hom(self, a: tuple[A, B], b: tuple[A, B]) -> V:
        (c, x), (d, y) = pair(a), pair(b)
        with scalars.scope(self.domain):
            return self.base.tensor(self.category.hom(c, d), self.other.hom(x, y))

    def objects(self) -> Iterable[tuple[A, B]] | None:
        firsts, seconds = listing(self.category.objects), listing(self.other.objects)
        if firsts is not None and seconds is not None:
            return Computed(len(firsts) * len(seconds), partial(_nth_pair, firsts, seconds))
        first, second = (
            infinite(factor.objects()) if own is None else Listed(own)
            for factor, own in ((self.category, firsts), (self.other, seconds))
        )
        return first and second and tuples(first, second)

    @symbolic
    def canonical(self, a: Any) -> tuple[A, B]:
        first, second = pair(a)
        return self.category.canonical(first), self.other.canonical(second)

    @symbolic
    def __contains__(self, a: object) -> bool:
        return isinstance(a, tuple) and len(a) == 2 and a[0] in self.category and a[1] in self.other

    def _title_(self) -> str:
        return f"({title(self.category)} * {title(self.other)})"


def _nth_pair(firsts: Sequence[A], seconds: Sequence[B], n: int) -> tuple[A, B]:
    return firsts[n // len(seconds)], seconds[n % len(seconds)]


@symbolic
def pair(a: tuple[A, B]) -> tuple[A, B]:
    if not (isinstance(a, tuple) and len(a) == 2):
        raise UnknownObject(f"the objects of a product are pairs, and {reprlib.repr(a)} is not one")
    return a
