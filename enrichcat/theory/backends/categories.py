"""The backend of a category: its homs in batches, by rows or as a matrix, and its laws on that."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, product, repeat
from random import Random
from typing import Any, ClassVar, TypeAlias

import numpy as np

from ... import scalars
from ...errors import Undecided, surely
from ...progress import track
from ...scalars.arrays import Array
from ..laws import Axiom, Case, Law, Proposal, proposal
from ..matrices.arithmetic import Screen, screen_for
from ..matrices.matrix import MAX_HOMS, Matrix, require_room
from ..matrices.triangles import failing, triangles
from ..objects import Roster, alike, as_key, listing
from .protocol import CELLS, Backend, Objects, backend_of, is_lawful, once, unnoted, vouched

ROW_COST = 10  # the homs that one row counts as
MANY = 500  # objects, past which a table may be larger than the budget
PROBES = 1_000  # homs that are drawn, to see whether most of such a table is bottom

Pairs: TypeAlias = Iterable[tuple[Any, Any]]
Row: TypeAlias = dict[Any, Any]
Positions: TypeAlias = Iterable[Sequence[int]]

# A forest's number of objects, and its edges in batches (children, parents): each hom counts in
# the magnitude as child/parent.
Branches: TypeAlias = tuple[int, Iterable[tuple[Array, Array]]]


class CategoryBackend(Backend):
    """As they stand here, the methods ask `hom` alone, and so are their own definitions."""

    definitions: ClassVar[tuple[str, ...]] = ()

    def homs(self, pairs: Pairs) -> list[Any]:
        return [self.structure.hom(a, b) for a, b in pairs]

    def hom_at_least(self, a: Any, b: Any, value: Any) -> bool:
        with scalars.scope((C := self.structure).domain):
            return bool(C.base.leq(value, C.hom(a, b)))

    def homs_from(self, a: Any) -> Row:
        objects = self.structure.listed_objects()
        return self.above_bottom(objects, self.homs([(a, b) for b in objects]))

    def homs_to(self, b: Any) -> Row:
        objects = self.structure.listed_objects()
        return self.above_bottom(objects, self.homs([(a, b) for a in objects]))

    def above_bottom(self, objects: Iterable[Any], homs: Iterable[Any]) -> Row:
        is_bottom = self.structure.base.is_bottom
        return {as_key(x): v for x, v in zip(objects, homs, strict=True) if not is_bottom(v)}

    def is_sparse(self) -> bool:
        """Do `homs_from` and `homs_to` cost only as much as they return?"""
        return all(vouched(self.structure, name) for name in ("homs_from", "homs_to"))

    def is_inside(self) -> bool:
        """Is every hom known to lie in the base?"""
        return self.is_lawful()

    def generators(self) -> Collection[tuple[Any, Any]] | None:
        """Arrows, if known, such that each hom but bottom is the product along a path of them."""
        return None

    def branches(self) -> Branches | None:
        """The generating arrows, where they form a forest."""
        return None

    def limit(self, weights: Row) -> list[Any]:
        """The limit by a formula, in a list that is empty if there is no formula."""
        return []

    def colimit(self, weights: Row) -> list[Any]:
        return []

    def chain(self, random: Random, length: int) -> Case | None:
        if not self.is_sparse() or not (objects := listing(self.structure.objects)):
            return None
        links = [random.choice(objects)]
        while len(links) < length:
            links.append(random.choice(list(self.homs_to(links[-1])) or links))
        return tuple(reversed(links))

    def matrix(self, chosen: Objects = None, budget: float = math.inf) -> Matrix | None:
        """The homs between some objects, or all, unless over `budget` must be computed.

        Many objects may have `CELLS` times as many, if those are light.
        """
        C = self.structure
        if not budget or (objects := listing(C.objects) if chosen is None else chosen) is None:
            return None
        size, sparse = len(objects), self.is_sparse() and is_lawful(C.base)
        by_rows = sparse and ROW_COST < size <= budget / ROW_COST
        if by_rows and (matrix := self._by_rows(tuple(objects), budget)):
            return matrix
        is_plain = getattr(self.homs, "__func__", None) is CategoryBackend.homs
        if size**2 > budget and not (is_plain and self._is_light(objects, budget)):
            return None
        require_room(size**2)
        scalars.note(objects := tuple(objects))
        if not is_plain:
            return Matrix.of_entries(
                C.base, objects, objects, self.homs([*product(objects, objects)])
            )
        hom, rows = unnoted(C.hom), track(objects, f"Tabulating {size:,} objects", size)
        homs = chain.from_iterable(map(hom, repeat(a), objects) for a in rows)
        return Matrix.of_entries(C.base, objects, objects, list(homs))

    def _is_light(self, objects: Sequence[Any], budget: float) -> bool:
        """Are they many, and simpler than operators, with homs that are listed or mostly bottom?"""
        V, cells, draw = self.structure.base, len(objects) ** 2, partial(Random(0).choices, objects)
        if not MANY**2 < cells <= min(CELLS * budget, MAX_HOMS):
            return False
        if isinstance(objects[0], scalars.Holder):
            return False
        homs = map(self.structure.hom, draw(k=PROBES), draw(k=PROBES))
        above = (not V.is_bottom(hom) for hom in homs)
        return bool(getattr(V, "_tables_", None)) or sum(above) * cells <= PROBES * budget

    def _by_rows(self, objects: Sequence[Any], budget: float) -> Matrix | None:
        roster, columns, count = Roster(map(self.structure.canonical, objects)), [], 0
        if len(roster) < len(objects):
            return None
        for b in roster:
            column = self.homs_to(b)
            if (count := count + len(column)) > budget:
                return None
            require_room(count)
            columns.append({a: hom for a, hom in column.items() if a in roster})
        return Matrix.of_rows(self.structure.base, roster, roster, columns).transposed

    def theorem(self, law: Law) -> Proposal | None:
        """An answer from an argument that shows all three axioms at once."""
        return None

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        if objects is None and (answer := self.theorem(law)):
            return answer
        homs = matrix_for_proof(self.structure, objects, budget)
        if homs is None or (suspects := _SUSPECTS[law.key](homs, budget)) is None:
            return None
        # The laws share one matrix, and the first of them answers for it.
        premises = [is_matrix_of(self.structure, homs)] if law.prerequisite else []
        return by_matrix(homs, suspects, len(homs.objects) ** law.arity, *premises)


class StoredBackend(CategoryBackend):
    """For a category that holds its homs, as the matrix `_homs`."""

    definitions = ("hom", "objects", "canonical")

    def matrix(self, chosen: Objects = None, budget: float = math.inf) -> Matrix:
        homs: Matrix = self.structure._homs
        for a in chosen or ():
            self.structure.objects().position(a)
        return homs if chosen is None else homs.selected(chosen, chosen)

    def is_sparse(self) -> bool:
        return bool(self.structure.objects().is_hashable())

    def is_inside(self) -> bool:
        return not self.matrix().strays

    def homs_from(self, a: Any) -> Row:
        return self.matrix().support(self.structure.objects().position(a))

    def homs_to(self, b: Any) -> Row:
        return self.matrix().transposed.support(self.structure.objects().position(b))

    def chain(self, random: Random, length: int) -> Case | None:
        homs = self.matrix()
        links = [random.randrange(len(homs.objects))]
        while len(links) < length:
            onward = homs.cols[homs.starts[links[-1]] : homs.starts[links[-1] + 1]]
            links.append(onward[random.randrange(len(onward))] if len(onward) else links[-1])
        return tuple(homs.objects[i] for i in links)


def matrix_of(C: Any) -> Matrix:
    """All the homs of a category that lists its objects."""
    C.listed_objects()
    homs: Matrix = backend_of(C).matrix()
    return homs


def stored(C: Any) -> Matrix | None:
    """The matrix of a category that holds one, if it is not too large to be dense."""
    homs: Matrix | None = backend_of(C).matrix(None, 0)
    return homs if homs and len(homs.objects) ** 2 <= MAX_HOMS else None


def matrix_for_proof(C: Any, objects: Objects, budget: int) -> Matrix | None:
    """A matrix in which a hom is left out only if it is known to break no law."""

    def make() -> Matrix | None:
        try:
            homs: Matrix | None = backend_of(C).matrix(objects, budget)
        except Undecided:
            return None
        if homs is None or homs.base != C.base:
            return None
        scalars.note(homs.values, tuple(homs.objects))
        if is_lawful(C.base):
            return homs
        return homs.filled() if len(homs.objects) ** 2 <= MAX_HOMS else None

    # The category and the objects stay with the matrix, so that their ids are not reused.
    return once((id(C), id(objects), budget), lambda: (make(), C, objects))[0]


def is_matrix_of(C: Any, homs: Matrix) -> Law:
    """The premise of every proof by a matrix."""

    def place(a: Any) -> Any:
        return homs.find(C.canonical(a)) if (i := homs.find(a)) is None else i

    return Law(
        "the table agrees with hom",
        lambda a, b: (homs.hom(place(a), place(b)), C.hom(a, b)),
        lambda stored, hom: alike(stored, hom) or C.base.equivalent(stored, hom),
        over=(C, C),
    )


def by_matrix(homs: Matrix, suspects: Positions, cases: int, *premises: Law) -> Proposal:
    method = "a table of every hom" if homs.is_full() else "a table of the homs above bottom"
    objects = (tuple(homs.objects[i] for i in case) for case in suspects)
    return proposal(method, cases, suspects=objects, premises=premises)


def _screen(homs: Matrix) -> Screen:
    return once((homs, Screen), lambda: screen_for(homs.base, homs.values))


def outside(homs: Matrix, budget: int) -> Positions:
    """Where a hom may not lie in the base."""
    doubtful = np.flatnonzero(~_screen(homs).inside).tolist()
    strays = [c for c in doubtful if not surely(homs.base.contains, homs.values.item(c))]
    return ((homs.rows[e], homs.cols[e]) for e in np.flatnonzero(np.isin(homs.codes, strays)))


def _below_unit(homs: Matrix, budget: int) -> Positions:
    """Where 1 ≤ C(a, a) may fail."""
    V, each = homs.base, np.arange(len(homs.objects))
    codes = homs.lookup(each, each)
    low = [c for c in set(codes.tolist()) if not surely(V.leq, V.unit, homs.values.item(c))]
    return zip(each[np.isin(codes, low)])


def _broken_triangles(homs: Matrix, budget: int) -> Positions | None:
    """Where C(a, b) ⊗ C(b, c) ≤ C(a, c) may fail."""
    blocks = triangles(homs, screen := _screen(homs), budget)
    return None if blocks is None else failing(homs.base, homs.values, screen, blocks, budget)


_SUSPECTS: dict[Any, Callable[[Matrix, int], Positions | None]] = {
    Axiom.MEMBERSHIP: outside,
    Axiom.IDENTITY: _below_unit,
    Axiom.COMPOSITION: _broken_triangles,
}


def agreements(C: Any, inherited: type) -> Iterator[Law]:
    """That each other way to ask for a hom agrees with `hom`, if no shortcut vouches for it."""
    V = C.base

    def batch(a: object, b: object) -> tuple[list[object], list[object]]:
        pairs = [(a, b), (b, a), (a, a)]
        return list(C.homs(pairs)), [C.hom(*pair) for pair in pairs]

    def at_least(a: object, b: object) -> tuple[list[bool], list[bool]]:
        hom = C.hom(a, b)
        values = (hom, V.unit, C.hom(b, a), V.tensor(hom, hom))
        return [C.hom_at_least(a, b, v) for v in values], [V.leq(v, hom) for v in values]

    def entry(row: Mapping[Any, Any], key: object, hom: object) -> tuple[object, object]:
        """What the row has there, and what it should have: a bottom may be left out."""
        found = [row[C.canonical(key)]] if C.canonical(key) in row else []
        return found, [hom] if found or not V.is_bottom(hom) else []

    def equivalent(left: list[object], right: list[object]) -> bool:
        return len(left) == len(right) and all(map(V.equivalent, left, right))

    laws: dict[str, tuple[Callable[..., Any], Callable[..., bool]]] = {
        "homs": (batch, equivalent),
        "hom_at_least": (at_least, list.__eq__),
        "homs_from": (lambda a, b: entry(C.homs_from(a), b, C.hom(a, b)), equivalent),
        "homs_to": (lambda a, b: entry(C.homs_to(b), a, C.hom(a, b)), equivalent),
    }
    for name, (sides, holds) in laws.items():
        method = getattr(C, name)
        if callable(method) and method not in (
            getattr(inherited, name).__get__(C),
            vouched(C, name),
        ):
            yield Law(f"{name} agrees with hom", sides, holds)
