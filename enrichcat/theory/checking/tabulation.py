"""The laws of a category, and the table of its homs on which the checker settles them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from ... import scalars
from ...errors import Undecided
from ..accelerators.shortcuts import vouched
from ..accelerators.tables import MAX_HOMS, Table, require_room
from ..bases import membership, require_base
from ..categories import EnrichedCategory
from ..laws import Law
from ..reports import Report
from ..sequences import Roster, listing
from . import routes
from .checker import once

ROW_COST = 10  # the homs that one call of ``homs_to`` counts as


def category_laws(category: EnrichedCategory) -> tuple[Law, ...]:
    V, C, linked = category.base, category.hom, category.linked
    require_base(V)
    inside = membership("homs lie in the base", V, lambda a, b: (C(a, b), V.unit))
    identity = Law("identity", lambda a: (V.unit, C(a, a)), V.leq)
    composition = Law(
        "composition",
        lambda a, b, c: (V.tensor(C(a, b), C(b, c)), C(a, c)),
        V.leq,
        premise=lambda a, b, c: linked(a, b) and linked(b, c),
    )
    routed = (
        (inside, routes.members),
        (identity, routes.identities),
        (composition, routes.triangles),
    )
    return (
        *(evolve(law, route=partial(_on_table, category, law, route)) for law, route in routed),
        *_agreements(category),
    )


def _agreements(C: EnrichedCategory) -> Iterator[Law]:
    """An override that no shortcut vouches for is compared with the definition."""
    V = C.base

    def batch(a: Any, b: Any) -> tuple[Any, Any]:
        pairs = [(a, b), (b, a), (a, a)]
        return list(C.homs(pairs)), [C.hom(*pair) for pair in pairs]

    def at_least(a: Any, b: Any) -> tuple[Any, Any]:
        hom = C.hom(a, b)
        values = (hom, V.unit, C.hom(b, a), V.tensor(hom, hom))
        return [C.hom_at_least(a, b, v) for v in values], [V.leq(v, hom) for v in values]

    def entry(row: dict[Any, Any], key: Any, hom: Any) -> tuple[Any, Any]:
        found = [row[C.canonical(key)]] if C.canonical(key) in row else []
        return found, [hom] if found or not V.is_bottom(hom) else []

    def alike(left: list[Any], right: list[Any]) -> bool:
        return len(left) == len(right) and all(map(V.equivalent, left, right))

    laws: dict[str, Any] = {
        "homs": (batch, alike),
        "hom_at_least": (at_least, list.__eq__),
        "homs_from": (lambda a, b: entry(C.homs_from(a), b, C.hom(a, b)), alike),
        "homs_to": (lambda a, b: entry(C.homs_to(b), a, C.hom(a, b)), alike),
    }
    for name, (sides, holds) in laws.items():
        if callable(method := getattr(C, name)) and method != vouched(C, name):
            yield Law(f"{name} agrees with hom", sides, holds)


def _on_table(
    category: EnrichedCategory,
    law: Law,
    route: Callable[[Law, Table, int], Report | None],
    objects: Sequence[Any] | None,
    budget: int,
) -> Report | None:
    table = table_for_proof(category, objects, budget)
    return None if table is None else route(law, table, budget)


def table_for_proof(
    category: EnrichedCategory, objects: Sequence[Any] | None, budget: int
) -> Table | None:
    """A table in which a hom is left out only if it is known to break no law."""

    def make() -> Table | None:
        try:
            table: Table | None = vouched(category, "tabulate")(objects, budget)
        except Undecided:
            return None
        if table is None or table.base != category.base:
            return None
        scalars.note(table.values, tuple(table.objects))
        if vouched(category.base, "is_lawful")():
            return table
        return table.filled() if len(table.objects) ** 2 <= MAX_HOMS else None

    # The category and the objects stay with the table, so that their ids are not reused.
    return once((id(category), id(objects), budget), lambda: (make(), category, objects))[0]


def tabulate(C: EnrichedCategory, chosen: Sequence[Any] | None, budget: float) -> Table | None:
    if not budget or (objects := listing(C.objects) if chosen is None else chosen) is None:
        return None
    size = len(objects)
    sparse = vouched(C, "is_sparse")() and vouched(C.base, "is_lawful")()
    if sparse and ROW_COST < size <= budget / ROW_COST and (table := _by_rows(C, objects, budget)):
        return table
    if size**2 > budget:
        return None
    require_room(size**2)
    objects = tuple(objects)
    return Table.square(
        C.base, objects, vouched(C, "homs")([(a, b) for a in objects for b in objects])
    )


def _by_rows(C: EnrichedCategory, given: Sequence[Any], budget: float) -> Table | None:
    objects, homs_to = tuple(given), vouched(C, "homs_to")
    roster = Roster(map(C.canonical, objects))
    if len(roster) < len(objects):
        return None
    rows, cols, homs = [], [], []
    for b, target in enumerate(roster):
        column = homs_to(target)
        if (budget := budget - len(column)) < 0:
            return None
        for source, hom in column.items():
            if (a := roster.find(source)) is not None:
                rows.append(a)
                cols.append(b)
                homs.append(hom)
        require_room(len(homs))
    return Table.of(C.base, objects, rows, cols, homs)
