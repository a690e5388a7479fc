"""Claims about functors, for ``check`` to prove or refute. None includes the functors' own laws."""

from collections.abc import Callable, Sequence
from typing import Any

from ..prover import symbolic
from .accelerators.homs import accelerator
from .bases import MonoidalPreorder
from .functors import EnrichedFunctor, require_functors, require_meeting
from .laws import Checkable, Law


class _AboutFunctors(Checkable):
    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        require_functors(F, G)
        self.F, self.G, self.domain = F, G, F.domain & G.domain

    def _carrier_(self) -> Checkable:
        return self.F.source


class NaturalTransformation(_AboutFunctors):
    """F ⇒ G: for every a, 1 ≤ D(Fa, Ga)."""

    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        super().__init__(F, G)
        require_meeting(F.source, G.source, "F ⇒ G needs them to share a source")
        require_meeting(F.target, G.target, "F ⇒ G needs them to share a target")

    @symbolic
    def laws(self) -> Sequence[Law]:
        F, G, D, V = self.F.image, self.G.image, self.F.target, self.F.target.base
        at_least = accelerator(D).hom_at_least
        law = Law(
            "naturality",
            lambda a: (V.unit, D.hom(F(a), G(a))),
            V.leq,
            decide=lambda a: at_least(F(a), G(a), V.unit),
        )
        return (law,)


class Adjunction(_AboutFunctors):
    """F ⊣ G: for every a and b, D(Fa, b) and C(a, Gb) are equivalent.

    >>> from enrichcat.theory import MonotoneMap, Preorder, check
    >>> class Integers(Preorder):
    ...     def leq(self, a, b):
    ...         return a <= b
    >>> double = MonotoneMap(Integers(), Integers(), lambda n: 2 * n)
    >>> halve = MonotoneMap(Integers(), Integers(), lambda n: n // 2)
    >>> print(check(Adjunction(double, halve), objects=range(-9, 9)).verdict)
    tested
    """

    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        super().__init__(F, G)
        require_meeting(F.target, G.source, "F ⊣ G needs G to start where F ends")
        require_meeting(G.target, F.source, "F ⊣ G needs G to end where F starts")

    @symbolic
    def laws(self) -> Sequence[Law]:
        F, G, C, D = self.F.image, self.G.image, self.F.source, self.F.target
        law = _equivalence(
            "adjunction", C.base, lambda a, b: (D.hom(F(a), b), C.hom(a, G(b))), (C, D)
        )
        return (law,)


class FullyFaithful(_AboutFunctors):
    """For every a and b, C(a, b) and D(Fa, Fb) are equivalent."""

    def __init__(self, F: EnrichedFunctor) -> None:
        super().__init__(F, F)

    @symbolic
    def laws(self) -> Sequence[Law]:
        F, C, D = self.F.image, self.F.source, self.F.target

        def sides(a: Any, b: Any) -> tuple[Any, Any]:
            return C.hom(a, b), D.hom(F(a), F(b))

        return (_equivalence("full faithfulness", C.base, sides, (C, C), of=self),)


@symbolic
def _equivalence(
    name: str,
    V: MonoidalPreorder,
    sides: Callable[[Any, Any], tuple[Any, Any]],
    over: tuple[Checkable, Checkable],
    of: Checkable | None = None,
) -> Law:
    """Two bottoms are equivalent, which tests nothing."""
    return Law(
        name,
        sides,
        V.equivalent,
        over=(over[0], over[0]) if over[0] == over[1] else over,
        premise=lambda a, b: not all(map(V.is_bottom, sides(a, b))),
        of=of,
    )
