"""Kan extensions along F: C → D. They are the left and right adjoints of g ↦ g ∘ F."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from .. import scalars
from ..scalars import Domain, Memo
from ..theory import EnrichedCategory, EnrichedFunctor, backend_of
from ..theory.backends.categories import stored
from ..theory.backends.profunctors import is_as_defined
from ..theory.bases import admitted
from ..theory.categories import quantale
from ..theory.copresheaves import Copresheaf, coproduct, representable, require_on
from ..theory.functors import require_functors
from ..theory.matrices.matrix import DENSE, Matrix
from ..theory.matrices.products import product, residual
from ..theory.objects import A, B, V, listing


def left_kan(F: EnrichedFunctor[A, B, V], f: Copresheaf[A, V]) -> Copresheaf[B, V]:
    """(Lan f)(d) = ⋁ f(c) ⊗ D(Fc, d), over the support of f.

    Parameters
    ----------
    F
        A functor from C to D.
    f
        A copresheaf on C.

    >>> from enrichcat import COST, FiniteCategory, Functor
    >>> road = FiniteCategory.free({("a", "b"): 2, ("b", "a"): 2}, base=COST)
    >>> F = Functor(road.restrict("a"), road, lambda a: a)
    >>> f = Copresheaf(F.source, {"a": 5})
    >>> print(left_kan(F, f)("b"), right_kan(F, f)("b"))
    7 3
    """
    with scalars.only(_domain(F, f)) as seen:
        if (row := _as_row(F, f)) and (homs := F.companion()._stored()).has_array():
            return _extended(F, f, product(row, homs), seen)
        weights = _on_images(F, f, f.support, f.base.join)
        terms = [(weight, representable(F.target, e)) for e, weight in weights.items()]
        return coproduct(F.target, terms, seen.footing())._rests_on_(seen.origin())._vouched_by(f)


def right_kan(F: EnrichedFunctor[A, B, V], f: Copresheaf[A, V]) -> Copresheaf[B, V]:
    """(Ran f)(d) = ⋀ [D(d, Fc), f(c)], over all c.

    Parameters
    ----------
    F
        A functor from C to D. C must list its objects.
    f
        A copresheaf on C.

    >>> from enrichcat import COST, FiniteCategory, Functor
    >>> road = FiniteCategory.free({("a", "b"): 2, ("b", "a"): 2}, base=COST)
    >>> F = Functor(road.restrict("a"), road, lambda a: a)
    >>> right_kan(F, Copresheaf(F.source, {"a": 5}))
    <Copresheaf {'a': 5, 'b': 3}>
    """
    with scalars.only(_domain(F, f)) as seen:
        if (row := _as_row(F, f)) and (column := residual(F.conjoint()._stored(), row.transposed)):
            return _extended(F, f, column.transposed, seen)
        bounds = _on_images(F, f, F.source.listed_objects(), f.base.meet)
    value = Memo(partial(_greatest_below, F.target, bounds), seen.footing())
    return Copresheaf(F.target, value, validate=False)._rests_on_(seen.origin())._vouched_by(f)


def _as_row(F: EnrichedFunctor, f: Copresheaf) -> Matrix | None:
    """f, where it pays to extend it as f ∗ (F's companion), or as [F's conjoint, f]."""
    sources, homs = listing(F.source.objects), stored(F.target)
    if not (sources and homs and is_as_defined(f) and len(sources) * len(homs.objects) in DENSE):
        return None
    row = Matrix.of_rows(f.base, [None], sources, [f.support])
    return row if row.has_array() else None


def _extended(F: EnrichedFunctor, f: Copresheaf, row: Matrix, seen: scalars.Scope) -> Copresheaf:
    return Copresheaf._of(F.target, row.support(0), seen.origin())._vouched_by(f)


def _greatest_below(D: EnrichedCategory[B, V], bounds: Mapping[B, V], d: B) -> V:
    """⋀ [D(d, e), bounds[e]]."""
    V, fast = quantale(D), backend_of(D)
    pairs = ((d, e) for e in bounds)
    homs = (
        fast.homs_from(d) if fast.is_sparse() else dict(zip(bounds, fast.homs(pairs), strict=True))
    )
    return V.meet(
        [V.implies(admitted(V, hom), bounds[e]) for e, hom in homs.items() if e in bounds]
    )


def _domain(F: EnrichedFunctor, f: Copresheaf) -> Domain:
    require_functors(F)
    require_on(F.source, f)
    return F.domain & f.domain


def _on_images(
    F: EnrichedFunctor[A, B, V],
    f: Copresheaf[A, V],
    objects: Iterable[A],
    combine: Callable[[list[V]], V],
) -> dict[B, V]:
    """For each image of these objects, the values of f on its fibre, combined."""
    fibres = defaultdict(list)
    for c in objects:
        fibres[F.target.canonical(F.image(c))].append(f.at(c))
    return {e: combine(values) for e, values in fibres.items()}
