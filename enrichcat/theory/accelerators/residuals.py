"""Meets of implications between copresheaves, as residuals of matrices."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ... import scalars
from ..bases import Quantale
from ..bimodules import Bimodule
from ..categories import EnrichedCategory
from ..copresheaves import Copresheaf
from .array_bounds import arithmetic_of
from .coded import Matrix
from .matrices import residual
from .shortcuts import Pin
from .tables import MAX_HOMS, Table

DENSE = range(256, 4_000_001)  # the numbers of entries for which a whole matrix is worth having
TERMS = 10_000  # implications in arrays that count as one case against the budget

AS_DEFINED = Pin(Copresheaf, ("__call__", "at", "support", "hom"))


def homs_between(
    V: Quantale, objects: Sequence[Any], copresheaves: Iterable[Copresheaf], budget: float
) -> Table | None:
    """The table of ⋀ [f(c), g(c)], for objects that each have one of these copresheaves."""
    size = len(objects)
    if arithmetic_of(V) is None or size**2 not in DENSE or size**2 > 16 * budget:
        return None
    if (homs := hom_matrix(V, list(copresheaves), budget, ranges=False)) is None:
        return None
    sources, targets = np.divmod(np.arange(size**2), size)
    return Table.coded(V, objects, sources, targets, homs.codes.ravel(), homs.values)


def hom_matrix(V: Quantale, every: Sequence[Any], budget: float, *, ranges: bool) -> Matrix | None:
    """⋀ [f(c), g(c)], for every f and g, if all are copresheaves with their values at hand."""
    size = len(every)
    if not all(AS_DEFINED.holds(f) and f._is_listed() for f in every):
        return None
    scalars.note(*every)
    supports = [f._values_now() for f in every]
    columns = list(dict.fromkeys(chain.from_iterable(supports)))
    if size * len(columns) > min(MAX_HOMS, budget * TERMS / size):
        return None
    rows = Matrix.of_rows(V, supports, columns)
    return residual(rows, rows.T, ranges=ranges)


def polar_by_matrix(P: Bimodule, f: Mapping[Any, Any], whole: Matrix) -> dict[Any, Any] | None:
    """The support of ⋀ [f(a), P(a, −)], given P's matrix."""
    found = residual(Matrix.of_rows(P.base, [f], P.source.listed_objects()), whole)
    return None if found is None else found.row(0, P.target.listed_objects())


def common_support(C: EnrichedCategory, terms: Iterable[tuple[Any, Copresheaf]]) -> Collection[Any]:
    """Objects away from which ⋀ [w, f] is bottom. Where [w, bottom] is, f's support will do."""
    supports = [
        f.support
        for w, f in terms
        if f.is_tabulated() and f.base.is_bottom(f.base.implies(w, f.base.bottom))
    ]
    return min(supports, key=len) if supports else C.listed_objects()
