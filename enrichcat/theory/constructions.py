"""New categories from old: the opposite, a restriction, a change of base, the tensor product.

Each is written once for every base, and is lazy: it asks for a hom when it is asked for one.
Over the truth values each is a ``Preorder``.
"""

import math
import reprlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from .. import scalars
from ..errors import InvalidInput, UnknownObject
from .accelerators.shortcuts import shortcut, vouched
from .bases import MonoidalPreorder, Quantale, require_same
from .categories import EnrichedCategory, Preorder
from .changes import BaseChange
from .laws import require_members, title
from .quantales import TRUTH, UNIT_INTERVAL
from .sequences import Computed, Roster, listing

if TYPE_CHECKING:
    from .accelerators.tables import Table

Objects = Sequence[Any] | None


class Derived(EnrichedCategory):
    """A category made from another, and by default on the same objects."""

    base: MonoidalPreorder = UNIT_INTERVAL

    def __init__(self, category: EnrichedCategory) -> None:
        require_members(category)
        self.category, self.base, self.domain = category, category.base, category.domain

    @classmethod
    def of(cls, *parts: Any) -> EnrichedCategory:
        made = cls(*parts)
        return _PREORDERS[cls](*parts) if made.base == TRUTH else made

    def _ask(self, method: str, *arguments: Any) -> Any:
        return vouched(self.category, method)(*arguments)

    def objects(self) -> Iterable[Any] | None:
        return self.category.objects()

    def canonical(self, a: Any) -> Any:
        return self.category.canonical(a)

    def __contains__(self, a: Any) -> bool:
        return a in self.category


class Opposite(Derived):
    """Cᵒᵖ(a, b) = C(b, a)."""

    def hom(self, a: Any, b: Any) -> Any:
        return self.category.hom(b, a)

    @shortcut
    def op(self) -> EnrichedCategory:
        return self.category

    @shortcut
    def homs(self, pairs: Iterable[tuple[Any, Any]]) -> Any:
        return self._ask("homs", [(b, a) for a, b in pairs])

    @shortcut
    def hom_at_least(self, a: Any, b: Any, value: Any) -> Any:
        return self._ask("hom_at_least", b, a, value)

    @shortcut
    def homs_from(self, a: Any) -> Any:
        return self._ask("homs_to", a)

    @shortcut
    def homs_to(self, b: Any) -> Any:
        return self._ask("homs_from", b)

    @shortcut
    def is_sparse(self) -> Any:
        return self._ask("is_sparse")

    @shortcut
    def is_lawful(self) -> Any:
        return self._ask("is_lawful")

    @shortcut
    def tabulate(self, objects: Objects = None, budget: float = math.inf) -> "Table | None":
        table: Table | None = self._ask("tabulate", objects, budget)
        return table and table.transposed

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        chain = self.category.chain(random, length)
        return chain and chain[::-1]

    def _title_(self) -> str:
        return f"{title(self.category)}.op()"


class Restriction(Derived):
    """The full subcategory on some objects."""

    def __init__(self, category: EnrichedCategory, objects: Iterable[Any]) -> None:
        super().__init__(category)
        self._objects = Roster(map(category.canonical, objects))
        for a in self._objects:
            if a not in category:
                raise UnknownObject(f"{reprlib.repr(a)} is not an object of {title(category)}")

    def objects(self) -> Sequence[Any]:
        return self._objects

    def __contains__(self, a: Any) -> bool:
        return a in self.category and self.canonical(a) in self._objects

    def _own(self, a: Any) -> Any:
        return self._objects[self._objects.position(self.canonical(a))]

    def hom(self, a: Any, b: Any) -> Any:
        return self.category.hom(self._own(a), self._own(b))

    @shortcut
    def homs(self, pairs: Iterable[tuple[Any, Any]]) -> Any:
        return self._ask("homs", [(self._own(a), self._own(b)) for a, b in pairs])

    @shortcut
    def hom_at_least(self, a: Any, b: Any, value: Any) -> Any:
        return self._ask("hom_at_least", self._own(a), self._own(b), value)

    def _row(self, method: str, a: Any) -> dict[Any, Any]:
        if len(self._objects) < 100 or not self.is_sparse():
            return dict(getattr(EnrichedCategory, method)(self, a))
        return {x: v for x, v in self._ask(method, self._own(a)).items() if x in self._objects}

    @shortcut
    def homs_from(self, a: Any) -> dict[Any, Any]:
        return self._row("homs_from", a)

    @shortcut
    def homs_to(self, b: Any) -> dict[Any, Any]:
        return self._row("homs_to", b)

    @shortcut
    def is_sparse(self) -> Any:
        return self._ask("is_sparse")

    @shortcut
    def is_lawful(self) -> Any:
        return self._ask("is_lawful")

    @shortcut
    def tabulate(self, objects: Objects = None, budget: float = math.inf) -> Any:
        for a in objects or ():
            self._own(a)
        return self._ask("tabulate", self._objects if objects is None else objects, budget)

    def _title_(self) -> str:
        return f"{title(self.category)}.restrict({len(self._objects):,} objects)"


class Changed(Derived):
    """The same objects, with the hom f(C(a, b)) for a change of base f."""

    def __init__(self, category: EnrichedCategory, change: BaseChange) -> None:
        if not isinstance(change, BaseChange):
            raise InvalidInput("change_base needs a BaseChange(source, target, function)")
        if change.source != category.base:
            raise InvalidInput(
                f"this change starts from the base {title(change.source)}, but the category is "
                f"over {title(category.base)}: use a BaseChange from that one"
            )
        super().__init__(category)
        self.change, self.base = change, change.target

    def _changed(self, homs: Iterable[Any]) -> list[Any]:
        with scalars.scope(self.domain):
            return [self.change(hom) for hom in homs]

    @cached_property
    def _keeps_bottom(self) -> bool:
        V, W = self.change.source, self.base
        if not (isinstance(V, Quantale) and all(vouched(x, "is_lawful")() for x in (V, W))):
            return False
        try:
            image = self.change(V.bottom)
        except (ArithmeticError, ValueError):  # such as log 0, which no hom need ever ask for
            return False
        return W.is_bottom(image) and scalars.is_exact(image)

    def hom(self, a: Any, b: Any) -> Any:
        return self._changed([self.category.hom(a, b)])[0]

    @shortcut
    def homs(self, pairs: Iterable[tuple[Any, Any]]) -> list[Any]:
        return self._changed(self._ask("homs", pairs))

    def _row(self, method: str, a: Any) -> dict[Any, Any]:
        if not self._keeps_bottom:
            return dict(getattr(EnrichedCategory, method)(self, a))
        row = self._ask(method, a)
        return self._sparse(row, self._changed(row.values()))

    @shortcut
    def homs_from(self, a: Any) -> dict[Any, Any]:
        return self._row("homs_from", a)

    @shortcut
    def homs_to(self, b: Any) -> dict[Any, Any]:
        return self._row("homs_to", b)

    @shortcut
    def is_sparse(self) -> bool:
        return self._keeps_bottom and self._ask("is_sparse")

    @shortcut
    def tabulate(self, objects: Objects = None, budget: float = math.inf) -> "Table | None":
        if not self._keeps_bottom:
            return EnrichedCategory.tabulate(self, objects, budget)
        table: Table | None = self._ask("tabulate", objects, budget)
        with scalars.scope(self.domain):
            return table and table.mapped(self.base, self.change)

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        return self.category.chain(random, length)

    def _title_(self) -> str:
        return f"{title(self.category)}.{self.change.as_call()}"


class Product(Derived):
    """(C ⊗ D)((a, x), (b, y)) = C(a, b) ⊗ D(x, y)."""

    def __init__(self, category: EnrichedCategory, other: EnrichedCategory) -> None:
        require_same(category.base, other.base, "the product")
        require_members(other)
        super().__init__(category)
        self.other, self.domain = other, category.domain & other.domain

    def _both(self, method: str) -> bool:
        return all(vouched(each, method)() for each in (self.category, self.other))

    def objects(self) -> Sequence[Any] | None:
        A, X = listing(self.category.objects), listing(self.other.objects)
        if A is None or X is None:
            return None
        return Computed(len(A) * len(X), lambda i: (A[i // len(X)], X[i % len(X)]))

    def canonical(self, a: Any) -> Any:
        first, second = _pair(a)
        return self.category.canonical(first), self.other.canonical(second)

    def __contains__(self, a: Any) -> bool:
        return isinstance(a, tuple) and len(a) == 2 and a[0] in self.category and a[1] in self.other

    def _tensors(self, pairs: Iterable[tuple[Any, Any]]) -> list[Any]:
        scalars.note(pairs := list(pairs))
        with scalars.scope(self.domain):
            return [self.base.tensor(u, v) for u, v in pairs]

    def hom(self, a: Any, b: Any) -> Any:
        (a, x), (b, y) = _pair(a), _pair(b)
        return self._tensors([(self.category.hom(a, b), self.other.hom(x, y))])[0]

    @shortcut
    def homs(self, pairs: Iterable[tuple[Any, Any]]) -> list[Any]:
        ends = [(*_pair(a), *_pair(b)) for a, b in pairs]
        first = self._ask("homs", [(a, b) for a, _, b, _ in ends])
        second = vouched(self.other, "homs")([(x, y) for _, x, _, y in ends])
        return self._tensors(zip(first, second, strict=True))

    def _row(self, method: str, a: Any) -> dict[Any, Any]:
        if not vouched(self.base, "is_lawful")():
            return dict(getattr(EnrichedCategory, method)(self, a))
        first, second = _pair(a)
        us, vs = self._ask(method, first), vouched(self.other, method)(second)
        homs = self._tensors((u, v) for u in us.values() for v in vs.values())
        return self._sparse(((b, y) for b in us for y in vs), homs)

    @shortcut
    def homs_from(self, a: Any) -> dict[Any, Any]:
        return self._row("homs_from", a)

    @shortcut
    def homs_to(self, b: Any) -> dict[Any, Any]:
        return self._row("homs_to", b)

    @shortcut
    def is_sparse(self) -> bool:
        return self._both("is_sparse") and vouched(self.base, "is_lawful")()

    @shortcut
    def is_lawful(self) -> bool:
        return self._both("is_lawful") and vouched(self.base, "is_lawful")()

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        first, second = self.category.chain(random, length), self.other.chain(random, length)
        return first and second and tuple(zip(first, second, strict=True))

    def _title_(self) -> str:
        return f"({title(self.category)} * {title(self.other)})"


def _pair(a: Any) -> tuple[Any, Any]:
    if not (isinstance(a, tuple) and len(a) == 2):
        raise UnknownObject(f"the objects of a product are pairs, and {reprlib.repr(a)} is not one")
    return a


class Relation(Preorder):
    """The preorder of a class that defines ``hom`` instead."""

    def leq(self, a: Any, b: Any) -> bool:
        return bool(self.hom(a, b))


class OppositePreorder(Opposite, Relation): ...


class RestrictedPreorder(Restriction, Relation): ...


class ChangedPreorder(Changed, Relation): ...


class ProductPreorder(Product, Relation): ...


_PREORDERS: dict[type, type[Derived]] = {
    Opposite: OppositePreorder,
    Restriction: RestrictedPreorder,
    Changed: ChangedPreorder,
    Product: ProductPreorder,
}
