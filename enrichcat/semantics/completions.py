"""The Isbell completion: the nucleus of a category's hom."""

from functools import partial

from ..scalars import Memo
from ..theory import (
    TRUTH,
    Concept,
    EnrichedCategory,
    EnrichedFunctor,
    Functor,
    Nucleus,
    Profunctor,
    title,
)
from ..theory.categories import PreorderOfHoms
from ..theory.structures.variables import A, V


class IsbellCompletion(Nucleus[A, A, V]):
    """The nucleus of a category's hom. It has every weighted limit and colimit."""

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
