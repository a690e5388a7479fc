"""Full faithfulness, settled by comparing the source's table with that of the images."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve

from ..accelerators.array_bounds import arithmetic_of
from ..accelerators.coded import Matrix
from ..accelerators.homs import Accelerator, accelerator
from ..accelerators.residuals import DENSE, hom_matrix
from ..bases import Quantale
from ..claims import FullyFaithful
from ..laws import Law, Screening
from ..structures.listing import listing
from .actions import failing
from .checker import FEW, equip
from .reports import Report, Verdict
from .routes import is_table_of, table_for_proof

BY_TABLES = "the tables of the objects and of their images"
VISITS = 2_400  # allowed to the sample of the plain law, where each hom may visit every object


@equip.register
def _equip_claim(claim: FullyFaithful, axiom: Law) -> Law:
    if axiom.name != "full faithfulness":
        return axiom
    return evolve(axiom, route=partial(_on_tables, claim, axiom))


def _on_tables(
    claim: FullyFaithful, law: Law, chosen: Sequence[Any] | None, budget: int
) -> Screening | None:
    F, C, V = claim.F, claim.F.source, claim.F.source.base
    objects = listing(C.objects) if chosen is None else chosen
    if objects is None or len(objects) ** 2 <= FEW or len(objects) ** 2 not in DENSE:
        return None
    if not (isinstance(V, Quantale) and arithmetic_of(V)):
        return None
    if type(accelerator(F.target)).table is Accelerator.table:
        return None  # it would compute every hom, where the plain law stops at a failure
    if (source := table_for_proof(C, chosen, budget)) is None:
        return None
    images = [F.image(a) for a in source.objects]
    if (target := table_for_proof(F.target, images, budget)) is None:
        return None
    ours, theirs = Matrix.of_table(V, source), Matrix.of_table(V, target)
    if ours.floats is None or theirs.floats is None:
        return None
    if (places := _unequal(ours, theirs)) and not theirs.is_exact:
        # A table of homs between copresheaves leaves out the ranges of its differences.
        ranged = hom_matrix(V, images, budget, ranges=True)
        if ranged and ranged.floats is not None and np.array_equal(ranged.floats, theirs.floats):
            places = _unequal(ours, ranged)
    cases = ((source.objects[i], source.objects[j]) for i, j in places)
    report = Report(Verdict.PROVED, BY_TABLES, len(images) ** 2)
    suspects = failing(law, cases, budget)
    return Screening(
        report, suspects, [is_table_of(C, source)], samples=max(4, VISITS // len(images))
    )


def _unequal(one: Matrix, other: Matrix) -> list[list[int]]:
    return [*one.exceeding(other).tolist(), *other.exceeding(one).tolist()]
