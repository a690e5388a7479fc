"""The axioms of copresheaves and profunctors, settled on their supports or their matrices."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any

from attrs import evolve

from ... import scalars
from ..accelerators.array_bounds import arithmetic_of
from ..accelerators.coded import Matrix
from ..accelerators.homs import accelerator
from ..accelerators.matrices import product
from ..accelerators.residuals import DENSE
from ..accelerators.shortcuts import Pin, is_lawful
from ..accelerators.supports import BY_SUPPORT, arrows_from, respects
from ..copresheaves import ACTION, INSIDE, Copresheaf
from ..laws import Case, GaveUp, Law, Screening
from ..profunctors import LEFT_ACTION, RIGHT_ACTION, Profunctor
from ..structures.listing import Roster, listing
from .checker import doubted, equip, once
from .reports import Report, Verdict
from .routes import is_table_of, table_for_proof

BY_MATRIX = "a matrix of every value"
EXAMPLES = 100  # arrows from the support, on which the checker is to try the plain law

_AS_TABULATED = Pin(Copresheaf, ("__call__", "at", "support"))
_BY_ROWS = Pin(Profunctor, ("__call__", "row"))


@equip.register
def _equip_copresheaf(f: Copresheaf, axiom: Law) -> Law:
    if axiom.name not in (INSIDE, ACTION):
        return axiom
    return evolve(axiom, route=partial(_on_support, f, axiom))


def _on_support(
    f: Copresheaf, law: Law, chosen: Sequence[Any] | None, budget: int
) -> Screening | None:
    objects = listing(f.category.objects)
    if chosen is not None or objects is None or not (is_lawful(f.base) and _AS_TABULATED.holds(f)):
        return None
    if not (f.is_tabulated() or len(objects) <= budget):
        return None
    if not 0 < len(support := f._values_now()) <= budget:
        return None
    if law.arity == 1:
        return _only(law, list(zip(support)))
    method, every = arrows_from(f.category, support)
    if len(arrows := list(islice(every, budget + 1))) > budget:
        return None
    suspects = (arrow[:2] for arrow in arrows if not respects(f.base, support, arrow))
    examples = [arrow[:2] for arrow in Random(0).sample(arrows, min(EXAMPLES, len(arrows)))]
    return Screening(Report(Verdict.PROVED, method, len(arrows)), suspects, examples=examples)


@equip.register
def _equip_profunctor(P: Profunctor, axiom: Law) -> Law:
    def route(chosen: Sequence[Any] | None, budget: int) -> Screening | None:
        if chosen is None and (answer := _on_matrix(P, axiom, budget)):
            return answer
        return None if axiom.name == INSIDE else _around_support(P, axiom, chosen, budget)

    is_known = axiom.name in (INSIDE, LEFT_ACTION, RIGHT_ACTION)
    return evolve(axiom, route=route) if is_known else axiom


def _on_matrix(P: Profunctor, law: Law, budget: int) -> Screening | None:
    """The actions say that C ∗ Φ ≤ Φ and Φ ∗ D ≤ Φ."""
    A, B, V = listing(P.source.objects), listing(P.target.objects), P.base
    if A is None or B is None or not (arithmetic_of(V) and is_lawful(V) and _BY_ROWS.holds(P)):
        return None
    cells, longest = len(A) * len(B), max(len(A), len(B))
    if cells not in DENSE or cells > 16 * budget or longest**2 not in DENSE:
        return None
    whole = once((id(P), Matrix), lambda: (P._matrix(), P))[0]
    scalars.note(whole.values)
    if whole.floats is None:
        return None
    if law.name == INSIDE:  # it has floats only for values of the base
        agrees = Law(
            "the matrix agrees with the values",
            lambda a, b: (whole.values.item(whole.codes[rows(a), columns(b)]), P(a, b)),
            V.equivalent,
            over=law.over,
        )
        rows, columns = Roster(A).position, Roster(B).position
        return Screening(Report(Verdict.PROVED, BY_MATRIX, cells), premises=[agrees])
    is_left = law.name == LEFT_ACTION
    C = P.source if is_left else P.target
    if (table := table_for_proof(C, None, 16 * budget)) is None:
        return None
    homs = Matrix.of_table(V, table)
    if homs.floats is None:
        return None
    acted = product(homs, whole) if is_left else product(whole, homs)
    if acted.floats is None:
        return None
    cases = (
        (A[i], between, B[j])
        for i, j in acted.exceeding(whole).tolist()
        for between in table.objects
    )
    report = Report(Verdict.PROVED, BY_MATRIX, cells * len(table.objects))
    return Screening(report, failing(law, cases, budget), [is_table_of(C, table)])


def _around_support(
    P: Profunctor, law: Law, chosen: Sequence[Any] | None, budget: int
) -> Screening | None:
    A, B = listing(P.source.objects), listing(P.target.objects)
    if chosen is not None or A is None or B is None or len(A) * len(B) > budget:
        return None
    if not is_lawful(P.base):
        return None
    before, after = cache(accelerator(P.source).homs_to), cache(accelerator(P.target).homs_from)

    def around(a: object, b: object) -> Iterator[Case]:
        if law.name == LEFT_ACTION:
            return ((x, a, b) for x in before(a))
        return ((a, b, y) for y in after(b))

    support = ((a, b) for a in A for b in B if not P.base.is_bottom(P(a, b)))
    cases = list(islice((case for pair in support for case in around(*pair)), budget + 1))
    return _only(law, cases) if len(cases) <= budget else None


def _only(law: Law, cases: Sequence[Case]) -> Screening:
    """The answer that no other case can fail."""
    report = Report(Verdict.PROVED, BY_SUPPORT, len(cases))
    return Screening(report, failing(law, cases, len(cases)))


def failing(law: Law, cases: Iterable[Case], budget: int) -> Iterator[Case]:
    """Those at which the plain law does not surely hold. Past the budget, it gives up."""
    cases = iter(cases)
    plainly = evolve(law, decide=lambda *case: not law.failure(*case))
    yield from doubted(plainly, islice(cases, budget))
    if next(cases, None) is not None:
        raise GaveUp
