"""The category Ĉ of copresheaves, and the Yoneda embedding a ↦ C(a, −) of Cᵒᵖ in it.

The Isbell completion is its kin: the nucleus of the category's hom.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial, reduce
from operator import and_
from random import Random
from typing import Any

from .. import scalars
from ..errors import TooLarge
from ..scalars import Memo
from ..theory import (
    TRUTH,
    CategoryBackend,
    Concept,
    EnrichedCategory,
    EnrichedFunctor,
    Functor,
    Nucleus,
    Profunctor,
    is_lawful,
    title,
)
from ..theory.backends.bases import tables_of
from ..theory.backends.categories import matrix_of
from ..theory.backends.profunctors import homs_between
from ..theory.categories import PreorderOfHoms, member, quantale, reversed_base
from ..theory.copresheaves import (
    Copresheaf,
    Terms,
    coproduct,
    representable,
    require_on,
    weighted_meet,
)
from ..theory.matrices.closure import closure
from ..theory.matrices.lattices import Lattice
from ..theory.matrices.matrix import Matrix
from ..theory.objects import A, Computed, V, as_key, listing

MAX_COPRESHEAVES = 100_000  # that are listed
MAX_OBJECTS = 500  # of a category whose copresheaves are listed
REMEMBERED = 1024  # the representables that one embedding keeps


class CopresheavesBackend(CategoryBackend):
    definitions = ("hom", "objects", "canonical")

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base)

    def limit(self, weights: Mapping[Copresheaf, Any]) -> list[Copresheaf]:
        C = self.structure.category
        return [weighted_meet(C, *_terms(C, weights))]

    def colimit(self, weights: Mapping[Copresheaf, Any]) -> list[Copresheaf]:
        C = self.structure.category
        return [coproduct(C, *_terms(C, weights))._vouched_by(*weights)]

    def chain(self, random: Random, length: int) -> tuple[Copresheaf, ...] | None:
        """Ever longer joins of random representables, weighted by their own values."""
        C, terms = self.structure.category, []
        if not (objects := listing(C.objects)):
            return None
        for _ in range(length):
            h = representable(C, random.choice(objects))
            terms.append((random.choice([C.base.unit, *h.support.values()]), h))
        return tuple(coproduct(C, terms[: k + 1], C.domain) for k in range(length))

    def matrix(
        self, chosen: Sequence[Copresheaf] | None = None, budget: float = math.inf
    ) -> Matrix | None:
        hat = self.structure
        if not budget or (objects := hat.objects() if chosen is None else chosen) is None:
            return None
        for f in chosen or ():
            require_on(hat.category, f)
        found = homs_between(hat.category.base, objects, objects, budget)
        return found or super().matrix(chosen, budget)


class CopresheafCategory(EnrichedCategory[Copresheaf[A, V], V]):
    """The copresheaves on a category, with Ĉ(f, g) = ⋀ [f(c), g(c)], over all objects c.

    It is over the reversed base, as Cᵒᵖ is. Its limits and colimits are taken at each object.

    Parameters
    ----------
    category
        A category over a quantale.

    >>> from enrichcat import TRUTH, FiniteCategory
    >>> arrow = FiniteCategory.free({("a", "b"): True}, base=TRUTH)
    >>> [sorted(f.support) for f in CopresheafCategory(arrow).objects()]
    [[], ['b'], ['a', 'b']]
    """

    _fixed_ = ("category", "base", "domain")
    _backend_ = CopresheavesBackend

    def __init__(self, category: EnrichedCategory[A, V]) -> None:
        quantale(category)
        self.base, self.category, self.domain = reversed_base(category), category, category.domain

    def hom(self, a: Copresheaf[A, V], b: Copresheaf[A, V]) -> V:
        require_on(self.category, a)
        return a.hom(b)

    def __contains__(self, a: object) -> bool:
        return isinstance(a, Copresheaf) and a.category == self.category and a._is_valid()

    def objects(self) -> Sequence[Copresheaf[A, V]] | None:
        """Over a finite base, all the copresheaves, unless they are over 100,000."""
        return self._all()

    @cached_property
    def _all(self) -> Memo[Sequence[Copresheaf[A, V]] | None]:
        return Memo(partial(_generated, self.category), self.domain)

    def _title_(self) -> str:
        return f"{type(self).__name__}({title(self.category)})"


def _terms(C: EnrichedCategory, weights: Mapping[Copresheaf, Any]) -> tuple[Terms, scalars.Domain]:
    """Each copresheaf after its weight, and the domain that they share."""
    return [(w, f) for f, w in weights.items()], reduce(and_, (f.domain for f in weights), C.domain)


def _generated(C: EnrichedCategory[A, V]) -> Sequence[Copresheaf[A, V]] | None:
    """Each f is ⋀ [C(−, c), f(c)], over c. So they are the meets of the [C(−, c), v]."""
    V = quantale(C)
    with suppress(TooLarge), scalars.scope() as seen:
        if (tables := tables_of(V)) is None or (objects := listing(C.objects)) is None:
            return None
        if len(objects) > MAX_OBJECTS:
            return None
        tests = tables.meets.irreducibles
        homs = closure(V, matrix_of(C))  # in case C is only a graph
        lattice = Lattice(
            homs, lambda u, hom, v: tables.leq[tables.tensor[u, hom], v], MAX_COPRESHEAVES, tests
        )
        make = partial(Copresheaf._of, C, origin=seen.origin())
        return Computed(len(lattice), lambda i: make(lattice.extent(i, objects))._vouched_by())
    return None


def yoneda(category: EnrichedCategory[A, V]) -> EnrichedFunctor[A, Copresheaf[A, V], V]:
    """The functor a ↦ hᵃ = C(a, −), from Cᵒᵖ to Ĉ. Yoneda's lemma says that Ĉ(hᵃ, f) = f(a).

    >>> from enrichcat import COST, FiniteCategory
    >>> yoneda(FiniteCategory.free({("a", "b"): 2}, base=COST))("a")
    <Copresheaf {'a': 0, 'b': 2}>
    """
    target = CopresheafCategory(category)
    meanings = Memo(partial(_meaning, category), category.domain, REMEMBERED)
    return Functor(category.op(), target, partial(_remembered, meanings))


def _remembered(meanings: Memo[Copresheaf[A, V]], a: A) -> Copresheaf[A, V]:
    return meanings(as_key(a))


def _meaning(category: EnrichedCategory[A, V], a: A) -> Copresheaf[A, V]:
    category.hom(a, a)  # the category knows best why something is no object of it
    return representable(category, member(category, a))


class IsbellCompletion(Nucleus[A, A, V]):
    """The nucleus of a category's hom. It has every weighted limit and colimit.

    >>> from enrichcat import Preorder
    >>> isbell(Preorder.from_pairs([], "ab")).embedding()("a")
    <Concept {a} | {a}>
    """

    def embedding(self) -> EnrichedFunctor[A, Concept[A, A, V], V]:
        """The fully faithful functor that takes a to the concept of C(−, a) and C(a, −)."""
        return Functor(self.profunctor.source, self, Memo(partial(_principal, self), self.domain))

    def _title_(self) -> str:
        return f"isbell({title(self.profunctor.source)})"


class _Cuts(IsbellCompletion[A, bool], PreorderOfHoms[Concept[A, A, bool]]):
    """The Dedekind–MacNeille completion of a preorder."""


def isbell(category: EnrichedCategory[A, V]) -> IsbellCompletion[A, V]:
    """The nucleus of the hom, for a category that lists its objects.

    >>> from enrichcat import Preorder
    >>> list(isbell(Preorder.from_pairs([], "ab")).objects())
    [<Concept {} | {a, b}>, <Concept {a} | {a}>, <Concept {b} | {b}>, <Concept {a, b} | {}>]
    """
    hom = Profunctor.identity(category)
    return _Cuts(hom) if category.base == TRUTH else IsbellCompletion(hom)  # type: ignore


def _principal(completion: IsbellCompletion[A, V], a: A) -> Concept[A, A, V]:
    return completion.closure([a])
