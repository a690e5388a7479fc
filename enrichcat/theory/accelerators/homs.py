"""Other ways to ask a category for its homs: in batches, by rows, as a table, along generators.

`Accelerator` answers each question from `hom` alone. A class of categories that knows better
registers a subclass with `accelerates`, and a user's class marks its own methods as shortcuts.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from random import Random
from typing import Any, Generic, TypeAlias, TypeVar

from ... import scalars
from ...scalars.arrays import Array
from ..graphs import Graph
from ..laws import Law, Screening
from ..structures.listing import Roster, as_key, listing
from ..structures.variables import A, V
from .shortcuts import Pin, is_lawful, vouched
from .tables import Table, require_room

ROW_COST = 10  # the homs that one row counts as
SHORTCUTS = frozenset({"homs", "hom_at_least", "homs_from", "homs_to", "generators", "is_lawful"})

# A forest's number of objects, and its edges in batches (children, parents): each hom counts in
# the magnitude as child/parent.
Branches: TypeAlias = tuple[int, Iterable[tuple[Array, Array]]]


class Accelerator(Generic[A, V]):
    """As they stand here, the methods are their own definitions."""

    category: Graph[A, V]

    def __init__(self, category: Any) -> None:
        self.category = category

    def homs(self, pairs: Iterable[tuple[A, A]]) -> list[V]:
        return [self.category.hom(a, b) for a, b in pairs]

    def hom_at_least(self, a: A, b: A, value: V) -> bool:
        C = self.category
        if not C.domain:
            return C.base.leq(value, C.hom(a, b))
        with scalars.scope(C.domain):
            return C.base.leq(value, C.hom(a, b))

    def homs_from(self, a: A) -> dict[A, V]:
        objects = self.category.listed_objects()
        return self.above_bottom(objects, self.homs([(a, b) for b in objects]))

    def homs_to(self, b: A) -> dict[A, V]:
        objects = self.category.listed_objects()
        return self.above_bottom(objects, self.homs([(a, b) for a in objects]))

    def above_bottom(self, objects: Iterable[A], homs: Iterable[V]) -> dict[A, V]:
        is_bottom = self.category.base.is_bottom
        return {as_key(x): v for x, v in zip(objects, homs, strict=True) if not is_bottom(v)}

    def is_sparse(self) -> bool:
        """Do `homs_from` and `homs_to` cost only as much as they return?"""
        return all(vouched(self.category, name) for name in ("homs_from", "homs_to"))

    def is_lawful(self) -> bool:
        """Is it a category by a theorem?"""
        return False

    def proof(self, axiom: Law) -> Screening | None:
        """An answer for one of a category's axioms, from an argument that shows all of them."""
        return None

    def generators(self) -> Collection[tuple[A, A]] | None:
        """Arrows, if known, such that each hom but bottom is the product along a path of them."""
        return None

    def branches(self) -> Branches | None:
        """The generating arrows, where they form a forest."""
        return None

    def chain(self, random: Random, length: int) -> tuple[A, ...] | None:
        """Random objects, each with a hom to the next. None leaves the search to the checker."""
        if not self.is_sparse() or not (objects := listing(self.category.objects)):
            return None
        links = [random.choice(objects)]
        while len(links) < length:
            links.append(random.choice(list(self.homs_to(links[-1])) or links))
        return tuple(reversed(links))

    def light_chain(self, random: Random, length: int) -> tuple[A, ...] | None:
        """Such a chain, on which the plain laws are cheap to try."""
        return self.chain(random, length)

    def table(self, chosen: Sequence[A] | None = None, budget: float = math.inf) -> Table | None:
        """The homs between some objects, or all, unless over `budget` must be computed."""
        C = self.category
        if not budget or (objects := listing(C.objects) if chosen is None else chosen) is None:
            return None
        size, sparse = len(objects), self.is_sparse() and is_lawful(C.base)
        by_rows = sparse and ROW_COST < size <= budget / ROW_COST
        if by_rows and (table := self._by_rows(tuple(objects), budget)):
            return table
        if size**2 > budget:
            return None
        require_room(size**2)
        objects = tuple(objects)
        return Table.square(C.base, objects, self.homs([(a, b) for a in objects for b in objects]))

    def _by_rows(self, objects: Sequence[A], budget: float) -> Table | None:
        roster = Roster(map(self.category.canonical, objects))
        if len(roster) < len(objects):
            return None
        rows, cols, homs = [], [], []
        for b, target in enumerate(roster):
            column = self.homs_to(target)
            budget -= len(column)
            if budget < 0:
                return None
            for source, hom in column.items():
                if (a := roster.find(source)) is not None:
                    rows.append(a)
                    cols.append(b)
                    homs.append(hom)
            require_room(len(homs))
        return Table.of(self.category.base, objects, rows, cols, homs)


Kind = TypeVar("Kind", bound=type[Accelerator])

_REGISTERED: dict[type, tuple[Pin, type[Accelerator]]] = {}


def accelerates(owner: type, *names: str) -> Callable[[Kind], Kind]:
    """Register an accelerator for a class, for as long as these methods are not redefined."""

    def register(kind: Kind) -> Kind:
        _REGISTERED[owner] = Pin(owner, (*names, "hom", "objects", "canonical")), kind
        return kind

    return register


def accelerator(category: Graph[A, V], shortcuts: Iterable[str] = SHORTCUTS) -> Accelerator[A, V]:
    """The best that stands for the category now, with those of its own shortcuts that do."""
    scalars.note(category)
    offers = filter(None, map(_REGISTERED.get, type(category).__mro__))
    kind = next((kind for pin, kind in offers if pin.holds(category)), Accelerator)
    best = kind(category)
    for name in shortcuts if category._shortcuts_ else ():
        if method := vouched(category, name):
            setattr(best, name, scalars.noting(method))
    return best


def inherited(category: Graph[A, V], name: str) -> Accelerator[A, V]:
    """The accelerator on which a shortcut of this name falls back, if it calls `super`."""
    return accelerator(category, SHORTCUTS - {name})


def table_of(category: Graph) -> Table:
    """All the homs of a category that lists its objects."""
    category.listed_objects()
    table = accelerator(category).table()
    assert table is not None
    return table
