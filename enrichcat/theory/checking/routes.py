"""Shorter ways to settle the axioms of categories and functors. Each proposes to the checker."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve

from ... import scalars
from ...errors import Undecided, surely
from ..accelerators.array_bounds import Screen, screen_for
from ..accelerators.carrying import is_made, is_same, is_strong
from ..accelerators.homs import accelerator
from ..accelerators.shortcuts import Pin, is_lawful
from ..accelerators.tables import MAX_HOMS, Table
from ..accelerators.triangles import failing, triangles, unclear
from ..categories import EnrichedCategory
from ..constructions import Changed, Opposite
from ..functors import ChangedFunctor, Composite, EnrichedFunctor, OppositeFunctor, functoriality
from ..laws import GaveUp, Law, Screening
from ..structures.equality import alike
from ..structures.listing import Roster, listing, object_array
from .checker import doubted, equip, equipped, once
from .reports import Report, Verdict

Objects: TypeAlias = Sequence[Any] | None
Positions: TypeAlias = Iterable[Sequence[int]]

BY_THEOREM = "a functor by a theorem"
BY_GENERATORS = "generating arrows, as the target is a category"


# Tables


def table_for_proof(C: EnrichedCategory, objects: Objects, budget: int) -> Table | None:
    """A table in which a hom is left out only if it is known to break no law."""

    def make() -> Table | None:
        try:
            table = accelerator(C).table(objects, budget)
        except Undecided:
            return None
        if table is None or table.base != C.base:
            return None
        scalars.note(table.values, tuple(table.objects))
        if is_lawful(C.base):
            return table
        return table.filled() if len(table.objects) ** 2 <= MAX_HOMS else None

    # The category and the objects stay with the table, so that their ids are not reused.
    return once((id(C), id(objects), budget), lambda: (make(), C, objects))[0]


def is_table_of(C: EnrichedCategory, table: Table) -> Law:
    """The premise of every route by a table."""
    roster = once((table, Roster), lambda: _Positions(C, table))
    return Law(
        "the table agrees with hom",
        lambda a, b: (table.hom(roster(a), roster(b)), C.hom(a, b)),
        lambda stored, hom: alike(stored, hom) or C.base.equivalent(stored, hom),
        over=(C, C),
    )


class _Positions:
    """Where an object stands in a table, which may list some twice."""

    def __init__(self, C: EnrichedCategory, table: Table) -> None:
        self._canonical, objects = C.canonical, table.objects
        self._roster = objects if isinstance(objects, Roster) else Roster(map(C.canonical, objects))
        self._places: Sequence[int] = range(len(objects))
        if len(self._roster) < len(objects):
            last = {self._roster.position(C.canonical(a)): i for i, a in enumerate(objects)}
            self._places = [last[i] for i in range(len(self._roster))]

    def __call__(self, a: object) -> int:
        return self._places[self._roster.position(self._canonical(a))]


def _by_table(table: Table, suspects: Positions, cases: int, *premises: Law) -> Screening:
    method = "a table of every hom" if table.is_full() else "a table of the homs above bottom"
    objects = (tuple(table.objects[i] for i in case) for case in suspects)
    return Screening(Report(Verdict.PROVED, method, cases), objects, premises)


def _screen(table: Table) -> Screen:
    return once((table, Screen), lambda: screen_for(table.base, table.values))


# Categories


def _outside(table: Table, budget: int) -> Positions:
    """Where a hom may not lie in the base."""
    doubtful = np.flatnonzero(~_screen(table).inside).tolist()
    outside = [c for c in doubtful if not surely(table.base.contains, table.values.item(c))]
    arrows = np.flatnonzero(np.isin(table.codes, outside))
    return ((table.rows[e], table.cols[e]) for e in arrows)


def _below_unit(table: Table, budget: int) -> Positions:
    """Where 1 ≤ C(a, a) may fail."""
    V, each = table.base, np.arange(len(table.objects))
    codes = table.lookup(each, each)
    low = [c for c in set(codes.tolist()) if not surely(V.leq, V.unit, table.values.item(c))]
    return zip(each[np.isin(codes, low)])


def _broken_triangles(table: Table, budget: int) -> Positions | None:
    """Where C(a, b) ⊗ C(b, c) ≤ C(a, c) may fail."""
    blocks = triangles(table, screen := _screen(table), budget)
    return None if blocks is None else failing(table.base, table.values, screen, blocks, budget)


_SUSPECTS: dict[str, Callable[[Table, int], Positions | None]] = {
    "homs lie in the base": _outside,
    "identity": _below_unit,
    "composition": _broken_triangles,
}


@equip.register
def _equip_category(C: EnrichedCategory, axiom: Law) -> Law:
    def route(objects: Objects, budget: int) -> Screening | None:
        if objects is None and (answer := accelerator(C).proof(axiom)):
            return answer
        table = table_for_proof(C, objects, budget)
        if table is None or (suspects := _SUSPECTS[axiom.name](table, budget)) is None:
            return None
        # The laws share one table, and the first of them answers for it.
        premises = [is_table_of(C, table)] if axiom.prerequisite else []
        return _by_table(table, suspects, len(table.objects) ** axiom.arity, *premises)

    return evolve(axiom, route=route) if axiom.name in _SUSPECTS else axiom


# Functors


@equip.register
def equip_functor(F: EnrichedFunctor, axiom: Law) -> Law:
    if axiom.name != "functoriality":
        return axiom
    C, at_least = F.source, accelerator(F.target).hom_at_least
    law = evolve(axiom, decide=lambda a, b: at_least(F.image(a), F.image(b), C.hom(a, b)))
    return evolve(law, route=partial(_functor_route, F, law))


def _functor_route(F: EnrichedFunctor, law: Law, objects: Objects, budget: int) -> Screening | None:
    whole = objects is None and (_carried(F, budget) or _on_generators(F, law, budget))
    return whole or _on_table(F, objects, budget)


_PINS = {
    kind: Pin(kind, ("__call__", "image")) for kind in (OppositeFunctor, ChangedFunctor, Composite)
}


def _carried(F: Any, budget: int) -> Screening | None:
    """The opposite of a functor is a functor. So is a composite, or a change of base."""
    if type(F) not in _PINS or not _PINS[type(F)].holds(F) or not is_lawful(F.source.base):
        return None
    inner = F.functor
    ends = ((F.source, inner.source), (F.target, inner.target))
    if isinstance(F, Composite):
        return _of_composite(F, budget)
    if isinstance(F, ChangedFunctor):
        made = all(
            is_made(new, Changed, old) and is_same(new.change, F.change) for new, old in ends
        )
        monotone = is_strong(F.change) and accelerator(inner.target).is_lawful()
        return _spotless(inner, budget) if made and monotone else None
    if not all(is_made(new, Opposite, old) or is_made(old, Opposite, new) for new, old in ends):
        return None
    answer = _proposal(inner, budget)
    return answer and evolve(answer, suspects=(case[::-1] for case in answer.suspects))


def _of_composite(both: Composite, budget: int) -> Screening | None:
    F, G = both.functor, both.other
    if not all(map(is_same, (both.source, F.target, G.target), (F.source, G.source, both.target))):
        return None
    if not (first := _spotless(F, budget)) or not (second := _spotless(G, budget)):
        return None
    return Screening(
        Report.merge([first.report, second.report]),
        premises=(*first.premises, *second.premises),
        samples=min(first.samples, second.samples),
    )


def _proposal(F: EnrichedFunctor, budget: int) -> Screening | None:
    """What F's own route says of it, with F's law as one more premise."""
    if is_lawful(F):
        return Screening(Report(Verdict.PROVED, BY_THEOREM, 1))
    law = equipped(functoriality(F))
    answer = law.route and law.route(None, budget)
    if not isinstance(answer, Screening):
        return None
    return evolve(answer, premises=(*answer.premises, law), examples=())


def _spotless(F: EnrichedFunctor, budget: int) -> Screening | None:
    """The same, if it casts no doubt on F."""
    answer = _proposal(F, budget)
    if answer is None or answer.report.verdict is not Verdict.PROVED:
        return None
    try:
        return None if any(True for _ in answer.suspects) else answer
    except GaveUp:
        return None


def _on_generators(F: EnrichedFunctor, law: Law, budget: int) -> Screening | None:
    if not accelerator(F.target).is_lawful():
        return None
    arrows = accelerator(F.source).generators()
    if arrows is None or len(arrows) > budget:
        return None
    objects = listing(F.source.objects)
    if objects is None or len(objects) > budget:
        return None
    for a in objects:  # some may lie on no arrow
        F.image(a)
    report = Report(Verdict.PROVED, BY_GENERATORS, len(arrows) + len(objects))
    return Screening(report, doubted(law, map(tuple, arrows)))


def _on_table(F: EnrichedFunctor, objects: Objects, budget: int) -> Screening | None:
    C, D = F.source, F.target
    if (source := table_for_proof(C, objects, budget)) is None:
        return None
    images, cases = [F.image(a) for a in source.objects], len(source.objects) ** 2
    many = len(source.rows) > len(images) + 100 and is_lawful(C.base)
    inside = many and not any(True for _ in _outside(source, budget))  # or ⊗ 1 may change a hom
    if inside and (target := table_for_proof(D, None, 0)):
        positions = list(map(_Positions(D, target), images))
        suspects = _above_images(source, target, positions, budget)
        return _by_table(source, suspects, cases, is_table_of(C, source), is_table_of(D, target))
    if len(source.rows) > budget:
        return None
    at_least, homs = accelerator(D).hom_at_least, source.values[source.codes].tolist()
    arrows = zip(source.rows.tolist(), source.cols.tolist(), homs, strict=True)
    law = functoriality(F)

    def passes(a: int, b: int, hom: object) -> bool:
        try:
            return at_least(images[a], images[b], hom)
        except Undecided:
            return surely(lambda: not law.failure(source.objects[a], source.objects[b]))

    suspects = ((a, b) for a, b, hom in arrows if not passes(a, b, hom))
    return _by_table(source, suspects, cases, is_table_of(C, source))


def _above_images(source: Table, target: Table, positions: Sequence[int], budget: int) -> Positions:
    """Where C(a, b) ⊗ 1 ≤ D(Fa, Fb) may fail, if F takes the objects to these positions."""
    V, place = source.base, np.array(positions, np.int64)
    values = np.concatenate([source.values, target.values])
    values = np.concatenate([values, object_array([V.unit]).astype(values.dtype)])
    found = target.lookup(place[source.rows], place[source.cols]) + len(source.values)
    codes = (source.codes, np.full(len(found), len(values) - 1), found)
    screen = screen_for(V, values)
    return failing(V, values, screen, [unclear(screen, (source.rows, source.cols), codes)], budget)
