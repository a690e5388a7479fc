"""How backends pass through the constructions on categories."""

import math
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import product
from random import Random
from typing import Any, ClassVar

import numpy as np

from ... import scalars
from ..bases import Quantale, require_all
from ..changes import NEG_LOG, AboveBottom, BaseChange
from ..laws import Case, Law, Proposal
from ..matrices.matrix import Matrix
from ..objects import listing, pair
from ..quantales import UNIT_INTERVAL
from .categories import Branches, CategoryBackend, Pairs, Row
from .protocol import Objects, backend_of, is_lawful, vouched

FEW = 100  # objects of a restriction that are asked one by one rather than by rows


def is_strong(change: BaseChange) -> bool:
    """Is it monotone, and does it keep ⊗ and the unit, by a theorem?"""
    vouches = vouched(change, "is_strong")
    return vouches is not None and bool(vouches())


class _Carried(CategoryBackend):
    definitions: ClassVar[tuple[str, ...]] = ("hom", "objects", "canonical", "member")

    def __init__(self, category: Any) -> None:
        super().__init__(category)
        self.inner: CategoryBackend = backend_of(category.category)

    def is_sparse(self) -> bool:
        return self.inner.is_sparse()

    def is_lawful(self) -> bool:
        return self.inner.is_lawful()


def _admitted(inner: CategoryBackend, homs: Collection[Any]) -> Collection[Any]:
    """Homs from which others are to be computed."""
    if not inner.is_inside():
        require_all(inner.structure.base, homs)
    return homs


class _ReversedArrows(Collection[tuple[Any, Any]]):
    def __init__(self, arrows: Collection[tuple[Any, Any]]) -> None:
        self._arrows = arrows

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return ((b, a) for a, b in self._arrows)

    def __len__(self) -> int:
        return len(self._arrows)

    def __contains__(self, arrow: Any) -> bool:
        return arrow[::-1] in self._arrows


class OppositeBackend(_Carried):
    def is_inside(self) -> bool:
        return self.inner.is_inside()

    def homs(self, pairs: Pairs) -> list[Any]:
        return self.inner.homs([(b, a) for a, b in pairs])

    def hom_at_least(self, a: Any, b: Any, value: Any) -> bool:
        return self.inner.hom_at_least(b, a, value)

    def homs_from(self, a: Any) -> Row:
        return self.inner.homs_to(a)

    def homs_to(self, b: Any) -> Row:
        return self.inner.homs_from(b)

    def limit(self, weights: Row) -> list[Any]:
        return self.inner.colimit(weights)

    def colimit(self, weights: Row) -> list[Any]:
        return self.inner.limit(weights)

    def theorem(self, law: Law) -> Proposal | None:
        return self.inner.theorem(law)

    def generators(self) -> Collection[tuple[Any, Any]] | None:
        arrows = self.inner.generators()
        return None if arrows is None else _ReversedArrows(arrows)

    def branches(self) -> Branches | None:
        return self.inner.branches()

    def chain(self, random: Random, length: int) -> Case | None:
        chain = self.inner.chain(random, length)
        return chain and chain[::-1]

    def matrix(self, chosen: Objects = None, budget: float = math.inf) -> Matrix | None:
        homs = self.inner.matrix(chosen, budget)
        return homs and homs.op()


class RestrictionBackend(_Carried):
    """It loses the generating arrows, whose paths may leave it."""

    def is_inside(self) -> bool:
        return self.inner.is_inside()

    def homs(self, pairs: Pairs) -> list[Any]:
        member = self.structure.member
        return self.inner.homs([(member(a), member(b)) for a, b in pairs])

    def hom_at_least(self, a: Any, b: Any, value: Any) -> bool:
        return self.inner.hom_at_least(self.structure.member(a), self.structure.member(b), value)

    def homs_from(self, a: Any) -> Row:
        return self._row(a, self.inner.homs_from, super().homs_from)

    def homs_to(self, b: Any) -> Row:
        return self._row(b, self.inner.homs_to, super().homs_to)

    def _row(self, a: Any, whole: Callable[[Any], Row], plain: Callable[[Any], Row]) -> Row:
        objects = self.structure.listed_objects()
        if len(objects) < FEW or not self.is_sparse():
            return plain(a)
        return {x: hom for x, hom in whole(self.structure.member(a)).items() if x in objects}

    def matrix(self, chosen: Objects = None, budget: float = math.inf) -> Matrix | None:
        if chosen is not None:
            return self.inner.matrix(list(map(self.structure.member, chosen)), budget)
        objects = listing(self.structure.objects)
        return None if objects is None else self.inner.matrix(objects, budget)


class ChangeBackend(_Carried):
    def _changed(self, homs: Collection[Any]) -> list[Any]:
        with scalars.scope(self.structure.domain):
            return list(map(self.structure.change, _admitted(self.inner, homs)))

    @cached_property
    def keeps_bottom(self) -> bool:
        change = self.structure.change
        V, W = change.source, change.target
        if not (isinstance(V, Quantale) and is_lawful(V) and is_lawful(W)):
            return False
        try:
            with scalars.aside():
                image = change(V.bottom)
        except Exception:  # such as log 0, which no hom need ever ask for
            return False
        return W.is_bottom(image) and scalars.is_exact(image)

    def homs(self, pairs: Pairs) -> list[Any]:
        return self._changed(self.inner.homs(pairs))

    def homs_from(self, a: Any) -> Row:
        return self._row(self.inner.homs_from(a)) if self.keeps_bottom else super().homs_from(a)

    def homs_to(self, b: Any) -> Row:
        return self._row(self.inner.homs_to(b)) if self.keeps_bottom else super().homs_to(b)

    def _row(self, row: Row) -> Row:
        return self.above_bottom(row, self._changed(row.values()))

    def is_sparse(self) -> bool:
        return self.keeps_bottom and self.inner.is_sparse()

    def is_lawful(self) -> bool:
        return is_strong(self.structure.change) and self.inner.is_lawful()

    def theorem(self, law: Law) -> Proposal | None:
        return self.inner.theorem(law) if is_strong(self.structure.change) else None

    def generators(self) -> Collection[tuple[Any, Any]] | None:
        strong = is_strong(self.structure.change) and self.keeps_bottom
        return self.inner.generators() if strong else None

    def branches(self) -> Branches | None:
        change = self.structure.change
        if change.source != UNIT_INTERVAL or not is_strong(change):
            return None
        if (branches := self.inner.branches()) is None or change == NEG_LOG:
            return branches  # a cost d counts as exp(−d)
        size, edges = branches
        if not isinstance(change, AboveBottom):
            return None
        ones = (np.ones(len(children), int) for children, _ in edges)
        return size, ((each, each) for each in ones)

    def chain(self, random: Random, length: int) -> Case | None:
        return self.inner.chain(random, length)

    def matrix(self, chosen: Objects = None, budget: float = math.inf) -> Matrix | None:
        if not self.keeps_bottom:
            return super().matrix(chosen, budget)
        homs = self.inner.matrix(chosen, budget)
        return homs and homs.revalued(self.structure.base, self._changed(homs.values.tolist()))


class ProductBackend(_Carried):
    def __init__(self, category: Any) -> None:
        super().__init__(category)
        self.other: CategoryBackend = backend_of(category.other)
        self._absorbs = is_lawful(category.base)

    def _tensors(self, first: Any, second: Any, paired: Callable[..., Pairs]) -> list[Any]:
        tensor = scalars.noting(self.structure.base.tensor)
        with scalars.scope(self.structure.domain):
            pairs = paired(_admitted(self.inner, first), _admitted(self.other, second))
            return [tensor(u, v) for u, v in pairs]

    def homs(self, pairs: Pairs) -> list[Any]:
        ends = [(*pair(a), *pair(b)) for a, b in pairs]
        first = self.inner.homs([(a, b) for a, _, b, _ in ends])
        second = self.other.homs([(x, y) for _, x, _, y in ends])
        return self._tensors(first, second, zip)

    def homs_from(self, a: Any) -> Row:
        if not self._absorbs:
            return super().homs_from(a)
        return self._row(self.inner.homs_from(pair(a)[0]), self.other.homs_from(a[1]))

    def homs_to(self, b: Any) -> Row:
        if not self._absorbs:
            return super().homs_to(b)
        return self._row(self.inner.homs_to(pair(b)[0]), self.other.homs_to(b[1]))

    def _row(self, first: Row, second: Row) -> Row:
        homs = self._tensors(first.values(), second.values(), product)
        return self.above_bottom(product(first, second), homs)

    def is_sparse(self) -> bool:
        return self._absorbs and self.inner.is_sparse() and self.other.is_sparse()

    def is_lawful(self) -> bool:
        return self._absorbs and self.inner.is_lawful() and self.other.is_lawful()

    def chain(self, random: Random, length: int) -> Case | None:
        first, second = self.inner.chain(random, length), self.other.chain(random, length)
        return first and second and tuple(zip(first, second, strict=True))


class SumBackend(_Carried):
    definitions = (*_Carried.definitions, "_across")

    def __init__(self, category: Any) -> None:
        super().__init__(category)
        self.sides: list[CategoryBackend] = [self.inner, backend_of(category.other)]

    def homs_from(self, a: Any) -> Row:
        side, x = self.structure.canonical(a)
        return {(side, y): hom for y, hom in self.sides[side].homs_from(x).items()}

    def homs_to(self, b: Any) -> Row:
        side, y = self.structure.canonical(b)
        return {(side, x): hom for x, hom in self.sides[side].homs_to(y).items()}

    def is_sparse(self) -> bool:
        return all(side.is_sparse() for side in self.sides)

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base) and all(side.is_lawful() for side in self.sides)
