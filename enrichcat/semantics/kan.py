"""Kan extensions along F: C → D. They are the left and right adjoints of g ↦ g ∘ F."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from .. import scalars
from ..scalars import Domain, Memo
from ..theory import EnrichedCategory, EnrichedFunctor, accelerator
from ..theory.categories import quantale
from ..theory.copresheaves import Copresheaf, coproduct, representable, require_on
from ..theory.functors import require_functors
from ..theory.structures.listing import listing
from ..theory.structures.variables import A, B, V
from .accelerators.extensions import left_by_matrix, right_by_matrix

FEW = 16  # images are asked for one by one while the target has this many objects for each


def left_kan(F: EnrichedFunctor[A, B, V], f: Copresheaf[A, V]) -> Copresheaf[B, V]:
    """(Lan f)(d) = ⋁ f(c) ⊗ D(Fc, d), over the support of f.

    >>> from enrichcat import COST, FiniteCategory, Functor
    >>> road = FiniteCategory.free({("a", "b"): 2, ("b", "a"): 2}, base=COST)
    >>> F = Functor(road.restrict("a"), road, lambda a: a)
    >>> f = Copresheaf(F.source, {"a": 5})
    >>> print(left_kan(F, f)("b"), right_kan(F, f)("b"))
    7 3
    """
    with scalars.only(_domain(F, f)) as seen:
        if (whole := left_by_matrix(F, f)) is not None:
            return whole._vouched_by(f)
        weights = _on_images(F, f, f.support, f.base.join)
        terms = [(weight, representable(F.target, e)) for e, weight in weights.items()]
        return coproduct(F.target, terms, seen.footing())._resting_on(seen)._vouched_by(f)


def right_kan(F: EnrichedFunctor[A, B, V], f: Copresheaf[A, V]) -> Copresheaf[B, V]:
    """(Ran f)(d) = ⋀ [D(d, Fc), f(c)], over all c."""
    with scalars.only(_domain(F, f)) as seen:
        if (whole := right_by_matrix(F, f)) is not None:
            return whole._vouched_by(f)
        bounds = _on_images(F, f, F.source.listed_objects(), f.base.meet)
    value = Memo(partial(_greatest_below, F.target, bounds), seen.footing())
    return Copresheaf(F.target, value, validate=False)._resting_on(seen)._vouched_by(f)


def _greatest_below(D: EnrichedCategory[B, V], bounds: Mapping[B, V], d: B) -> V:
    """⋀ [D(d, e), bounds[e]]."""
    V, objects, fast = quantale(D), listing(D.objects), accelerator(D)
    if objects is None or len(objects) > FEW * len(bounds):
        homs = dict(zip(bounds, fast.homs([(d, e) for e in bounds]), strict=True))
    else:
        homs = fast.homs_from(d)
    return V.meet([V.implies(hom, bounds[e]) for e, hom in homs.items() if e in bounds])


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
        fibres[F.target.canonical(F.image(c))].append(f(c))
    return {e: combine(values) for e, values in fibres.items()}
