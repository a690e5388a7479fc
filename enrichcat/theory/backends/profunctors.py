"""The backends of copresheaves and profunctors: their laws on their supports, or on matrices.

Where f(a) or C(a, b) is bottom, so is their tensor, and the law of an action holds.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from random import Random
from typing import Any, TypeAlias

from attrs import evolve

from ... import scalars
from ...errors import surely
from ..laws import Axiom, Case, Law, Proposal, proposal
from ..matrices.matrix import DENSE, MAX_HOMS, Matrix
from ..matrices.products import product, residual
from ..objects import listing
from .bases import has_arrays
from .categories import ROW_COST, is_matrix_of, matrix_for_proof
from .protocol import CELLS, Backend, Objects, backend_of, is_lawful, once

BY_SUPPORT = "every case in the support, as bottom absorbs"
BY_GENERATORS = "generating arrows from the support, as bottom absorbs"
BY_MATRIX = "a matrix of every value"
BATCH = 10_000  # generating arrows whose homs are asked for at once
EXAMPLES = 100  # arrows from the support, on which the checker is to try the plain law
TERMS = 10_000  # implications in arrays that count as one case against the budget

Arrow: TypeAlias = tuple[Any, Any, Any]  # two objects, and their hom


class CopresheafBackend(Backend):
    definitions = ("__call__", "at", "_given", "support", "hom")

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        f, every = self.structure, listing(self.structure.category.objects)
        if objects is not None or every is None or not is_lawful(f.base):
            return None
        if not (f.is_tabulated() or len(every) <= budget):
            return None
        if not 0 < len(support := f._values_now()) <= budget:
            return None
        if law.key is Axiom.MEMBERSHIP:
            return proposal(BY_SUPPORT, len(support), suspects=zip(support))
        method, found = arrows_from(f.category, support)
        if len(arrows := list(islice(found, budget + 1))) > budget:
            return None
        examples = (arrow[:2] for arrow in Random(0).sample(arrows, min(EXAMPLES, len(arrows))))
        suspects = chain(disrespected(f.base, support, arrows), examples)
        return proposal(method, len(arrows), suspects=suspects)


def arrows_from(C: Any, support: Mapping[Any, Any]) -> tuple[str, Iterator[Arrow]]:
    """Enough of the arrows that leave the support, and what they are called."""
    if listing(C.objects) is None:  # only those that end there too can be found
        return BY_SUPPORT, ((a, b, C.hom(a, b)) for a in support for b in support)
    fast = backend_of(C)
    generators = fast.generators()
    if generators is None or len(generators) > ROW_COST * len(support):
        return BY_SUPPORT, ((a, b, hom) for a in support for b, hom in fast.homs_from(a).items())

    def along(arrows: Iterator[tuple[Any, Any]]) -> Iterator[Arrow]:
        while batch := list(islice(arrows, BATCH)):
            yield from ((a, b, hom) for (a, b), hom in zip(batch, fast.homs(batch), strict=True))

    return BY_GENERATORS, along((a, b) for a, b in generators if a in support)


def disrespected(V: Any, support: Mapping[Any, Any], arrows: Iterable[Arrow]) -> Iterator[Case]:
    """The ends of those along which f(a) ⊗ C(a, b) ≤ f(b) is not certain."""

    def holds(a: Any, b: Any, hom: Any) -> bool:
        return bool(V.leq(V.tensor(support[a], hom), support.get(b, V.bottom)))

    return (arrow[:2] for arrow in arrows if not surely(holds, *arrow))


def is_as_defined(f: Any) -> bool:
    return isinstance(backend_of(f), CopresheafBackend)


def homs_between(
    V: Any, objects: Sequence[Any], each: Iterable[Any], budget: float
) -> Matrix | None:
    """⋀ [f(c), g(c)], for objects that each have one of these copresheaves over V, if that pays."""
    size = len(objects)
    if not has_arrays(V) or size**2 not in DENSE or size**2 > CELLS * budget:
        return None
    copresheaves = list(each)
    if not all(is_as_defined(f) and f._is_listed() for f in copresheaves):
        return None
    supports = [f._values_now() for f in copresheaves]
    columns = list(dict.fromkeys(chain.from_iterable(supports)))
    if size * len(columns) > min(MAX_HOMS, budget * TERMS / size):
        return None
    rows = Matrix.of_rows(V, objects, columns, supports)
    found = residual(rows, rows.transposed)
    return found and evolve(found, base=V.op())


class ProfunctorBackend(Backend):
    definitions = ("__call__", "row")

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        P = self.structure
        A, B = listing(P.source.objects), listing(P.target.objects)
        if objects is not None or A is None or B is None or not is_lawful(P.base):
            return None
        cells, longest = len(A) * len(B), max(len(A), len(B))
        is_dense = cells in DENSE and cells <= CELLS * budget and longest**2 in DENSE
        if is_dense and has_arrays(P.base) and (answer := self._on_matrix(law, budget)):
            return answer
        is_few = law.key is not Axiom.MEMBERSHIP and cells <= budget
        return self._around_support(law, A, B, budget) if is_few else None

    def _on_matrix(self, law: Law, budget: int) -> Proposal | None:
        """The actions say that C ∗ Φ ≤ Φ and Φ ∗ D ≤ Φ."""
        P = self.structure
        whole = once((id(P), Matrix), lambda: (P._stored(), P))[0]
        A, B, cells = whole.objects, whole.columns, len(whole.objects) * len(whole.columns)
        scalars.note(whole.values)
        if not whole.has_array():
            return None
        if law.key is Axiom.MEMBERSHIP:  # it has an array only for values of the base
            agrees = Law(
                "the matrix agrees with the values",
                lambda a, b: (whole.hom(whole.find(a), whole.transposed.find(b)), P(a, b)),
                P.base.equivalent,
                over=law.over,
            )
            return proposal(BY_MATRIX, cells, premises=[agrees])
        C = P.source if law.key is Axiom.LEFT_ACTION else P.target
        if (homs := matrix_for_proof(C, None, CELLS * budget)) is None or not homs.has_array():
            return None
        acted = product(homs, whole) if law.key is Axiom.LEFT_ACTION else product(whole, homs)
        if not acted.has_array():
            return None
        cases = ((A[i], x, B[j]) for i, j in acted.exceeding(whole).tolist() for x in homs.objects)
        premises = [is_matrix_of(C, homs)]
        return proposal(BY_MATRIX, cells * len(homs.objects), suspects=cases, premises=premises)

    def _around_support(self, law: Law, A: Any, B: Any, budget: int) -> Proposal | None:
        P = self.structure
        before, after = cache(backend_of(P.source).homs_to), cache(backend_of(P.target).homs_from)

        def around(a: object, b: object) -> Iterator[Case]:
            if law.key is Axiom.LEFT_ACTION:
                return ((x, a, b) for x in before(a))
            return ((a, b, y) for y in after(b))

        support = ((a, b) for a in A for b in B if not P.base.is_bottom(P(a, b)))
        cases = list(islice((case for pair in support for case in around(*pair)), budget + 1))
        return proposal(BY_SUPPORT, len(cases), suspects=cases) if len(cases) <= budget else None
