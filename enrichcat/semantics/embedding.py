"""The category Ĉ of copresheaves, and the Yoneda embedding a ↦ C(a, −) of Cᵒᵖ in it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import product
from random import Random
from typing import Any

from ..errors import InvalidInput
from ..theory import EnrichedCategory, EnrichedFunctor, Functor, shortcut, title, vouched
from ..theory.sequences import as_key, listing
from .arguments import member, quantale
from .copresheaves import Copresheaf, coproduct, representable, require_on

MAX_FUNCTIONS = 4096  # from the objects to a finite base, among which copresheaves are listed
REMEMBERED = 1024  # the representables that one embedding keeps


class CopresheafCategory(EnrichedCategory):
    """The copresheaves on a category, with Ĉ(f, g) = ⋀ [f(c), g(c)], over all objects c.

    >>> from enrichcat import TRUTH, FiniteCategory
    >>> arrow = FiniteCategory.free({("a", "b"): True}, base=TRUTH)
    >>> [sorted(f.support) for f in CopresheafCategory(arrow).objects()]
    [[], ['b'], ['a', 'b']]
    """

    def __init__(self, category: EnrichedCategory) -> None:
        self.base, self.category, self.domain = quantale(category), category, category.domain

    def hom(self, a: Any, b: Any) -> Any:
        require_on(self.category, a)
        return a.hom(b)

    def __contains__(self, a: Any) -> bool:
        return isinstance(a, Copresheaf) and a.category == self.category

    def objects(self) -> Sequence[Copresheaf] | None:
        """All the copresheaves, where the base and the category are both small."""
        return self._all

    @cached_property
    def _all(self) -> Sequence[Copresheaf] | None:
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

    @shortcut
    def is_lawful(self) -> bool:
        return bool(vouched(self.base, "is_lawful")())

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        """Ever longer joins of random representables, weighted by their own values."""
        C, terms = self.category, []
        if not (objects := listing(C.objects)):
            return None
        for _ in range(length):
            h = representable(C, random.choice(objects))
            terms.append((random.choice([self.base.unit, *h.support.values()]), h))
        return tuple(coproduct(C, terms[: k + 1], C.domain) for k in range(length))

    def _title_(self) -> str:
        return f"{type(self).__name__}({title(self.category)})"


def yoneda(category: EnrichedCategory) -> EnrichedFunctor:
    """The functor a ↦ hᵃ = C(a, −), from Cᵒᵖ to Ĉ. Yoneda's lemma says that Ĉ(hᵃ, f) = f(a).

    >>> from enrichcat import COST, FiniteCategory
    >>> yoneda(FiniteCategory.free({("a", "b"): 2}, base=COST))("a")
    <Copresheaf {'a': 0, 'b': 2}>
    """
    target = CopresheafCategory(category)
    meaning = lru_cache(REMEMBERED, typed=True)(partial(_meaning, category))
    return Functor(category.op(), target, lambda a: meaning(as_key(a)))


def _meaning(category: EnrichedCategory, a: Any) -> Copresheaf:
    category.hom(a, a)  # the category knows best why something is no object of it
    return representable(category, member(category, a))
