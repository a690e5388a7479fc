"""Claims about functors, for ``check`` to prove or refute. None includes the functors' own laws."""

from typing import Any

from ..errors import InvalidInput
from .accelerators.shortcuts import vouched
from .functors import EnrichedFunctor, require_meeting
from .laws import Claim, Law


class NaturalTransformation(Claim):
    """F ⇒ G: for every a, 1 ≤ D(Fa, Ga)."""

    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        _require_functors(F, G)
        require_meeting(F.source, G.source, "F ⇒ G needs them to share a source")
        require_meeting(F.target, G.target, "F ⇒ G needs them to share a target")
        D, V = F.target, F.target.base
        law = Law(
            "naturality",
            lambda a: (V.unit, D.hom(F.image(a), G.image(a))),
            V.leq,
            decide=lambda a: vouched(D, "hom_at_least")(F.image(a), G.image(a), V.unit),
        )
        super().__init__(type(self).__name__, F, law)
        self.domain = F.domain & G.domain


class Adjunction(Claim):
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
        _require_functors(F, G)
        require_meeting(F.target, G.source, "F ⊣ G needs G to start where F ends")
        require_meeting(G.target, F.source, "F ⊣ G needs G to end where F starts")
        C, D, V = F.source, F.target, F.source.base

        def sides(a: Any, b: Any) -> tuple[Any, Any]:
            return D.hom(F.image(a), b), C.hom(a, G.image(b))

        law = Law(
            "adjunction",
            sides,
            V.equivalent,
            over=(C, C if C == D else D),
            premise=lambda a, b: not all(map(V.is_bottom, sides(a, b))),
        )
        super().__init__(type(self).__name__, F, law)
        self.domain = F.domain & G.domain


class FullyFaithful(Claim):
    """For every a and b, C(a, b) and D(Fa, Fb) are equivalent."""

    def __init__(self, F: EnrichedFunctor) -> None:
        _require_functors(F)
        C, D, V = F.source, F.target, F.source.base

        def sides(a: Any, b: Any) -> tuple[Any, Any]:
            return C.hom(a, b), D.hom(F.image(a), F.image(b))

        law = Law(
            "full faithfulness",
            sides,
            V.equivalent,
            premise=lambda a, b: not all(map(V.is_bottom, sides(a, b))),
        )
        super().__init__(type(self).__name__, F, law)


def _require_functors(*things: object) -> None:
    for thing in things:
        if not isinstance(thing, EnrichedFunctor):
            raise InvalidInput(f"this claim is about functors, not {type(thing).__name__}")
        thing._require_ends()
