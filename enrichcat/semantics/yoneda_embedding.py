"""The category Ĉ of copresheaves, and the Yoneda embedding a ↦ C(a, −) of Cᵒᵖ in it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import product
from random import Random

from ..errors import InvalidInput
from ..scalars import Memo
from ..theory import (
    Accelerator,
    EnrichedCategory,
    EnrichedFunctor,
    Functor,
    accelerates,
    is_lawful,
    title,
)
from ..theory.categories import member, quantale
from ..theory.copresheaves import Copresheaf, coproduct, representable, require_on
from ..theory.structures.listing import as_key, listing
from ..theory.structures.variables import A, V

MAX_FUNCTIONS = 4096  # from the objects to a finite base, among which copresheaves are listed
REMEMBERED = 1024  # the representables that one embedding keeps


class CopresheafCategory(EnrichedCategory[Copresheaf[A, V], V]):
    """The copresheaves on a category, with Ĉ(f, g) = ⋀ [f(c), g(c)], over all objects c.

    >>> from enrichcat import TRUTH, FiniteCategory
    >>> arrow = FiniteCategory.free({("a", "b"): True}, base=TRUTH)
    >>> [sorted(f.support) for f in CopresheafCategory(arrow).objects()]
    [[], ['b'], ['a', 'b']]
    """

    _fixed_ = ("category", "base", "domain")

    def __init__(self, category: EnrichedCategory[A, V]) -> None:
        self.base, self.category, self.domain = quantale(category), category, category.domain

    def hom(self, a: Copresheaf[A, V], b: Copresheaf[A, V]) -> V:
        require_on(self.category, a)
        return a.hom(b)

    def __contains__(self, a: object) -> bool:
        return isinstance(a, Copresheaf) and a.category == self.category

    def objects(self) -> Sequence[Copresheaf[A, V]] | None:
        """All the copresheaves, where the base and the category are both small."""
        return self._all

    @cached_property
    def _all(self) -> Sequence[Copresheaf[A, V]] | None:
        if (values := listing(self.base.values)) is None:
            return None
        objects = listing(self.category.objects)
        if objects is None or len(values) ** min(len(objects), MAX_FUNCTIONS) > MAX_FUNCTIONS:
            return None
        found = []
        for choice in product(values, repeat=len(objects)):
            with suppress(InvalidInput):
                found.append(Copresheaf(self.category, dict(zip(objects, choice, strict=True))))
        return tuple(found)

    def _title_(self) -> str:
        return f"{type(self).__name__}({title(self.category)})"


@accelerates(CopresheafCategory)
class _Joins(Accelerator):
    category: CopresheafCategory

    def is_lawful(self) -> bool:
        return is_lawful(self.category.base)

    def chain(self, random: Random, length: int) -> tuple[Copresheaf, ...] | None:
        """Ever longer joins of random representables, weighted by their own values."""
        C, terms = self.category.category, []
        if not (objects := listing(C.objects)):
            return None
        for _ in range(length):
            h = representable(C, random.choice(objects))
            terms.append((random.choice([C.base.unit, *h.support.values()]), h))
        return tuple(coproduct(C, terms[: k + 1], C.domain) for k in range(length))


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
