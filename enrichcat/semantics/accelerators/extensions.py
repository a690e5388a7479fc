"""Kan extensions into a table of numbers: f ∗ (F's companion), and [F's conjoint, f]."""

from collections.abc import Callable

from ... import scalars
from ...theory import Copresheaf, EnrichedFunctor
from ...theory.accelerators.coded import Matrix
from ...theory.accelerators.matrices import product, residual
from ...theory.accelerators.residuals import AS_DEFINED, DENSE
from ...theory.accelerators.wholes import stored
from ...theory.structures.listing import listing


def left_by_matrix(F: EnrichedFunctor, f: Copresheaf) -> Copresheaf | None:
    def extend(row: Matrix) -> Matrix | None:
        homs = F.companion()._matrix()
        return None if homs.floats is None else product(row, homs)

    return _extended(F, f, extend)


def right_by_matrix(F: EnrichedFunctor, f: Copresheaf) -> Copresheaf | None:
    def extend(row: Matrix) -> Matrix | None:
        column = residual(F.conjoint()._matrix(), row.T)
        return column and column.T

    return _extended(F, f, extend)


def _extended(
    F: EnrichedFunctor, f: Copresheaf, extend: Callable[[Matrix], Matrix | None]
) -> Copresheaf | None:
    sources = listing(F.source.objects)
    if sources is None or not AS_DEFINED.holds(f):
        return None
    with scalars.only(F.domain & f.domain) as seen:
        table = stored(F.target)
        if table is None or len(sources) * len(table.objects) not in DENSE:
            return None
        row = Matrix.of_rows(f.base, [f.support], sources)
        found = None if row.floats is None else extend(row)
    return None if found is None else Copresheaf._of(F.target, found.row(0, table.objects), seen)
