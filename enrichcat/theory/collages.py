"""The collage of a profunctor Φ from C to D: both categories, with Φ for the homs from C to D."""

import reprlib
from collections.abc import Sequence
from typing import Any

from ..errors import UnknownObject
from .bimodules import Bimodule
from .categories import EnrichedCategory, PreorderOfHoms
from .laws import title
from .structures.listing import Computed, listing
from .structures.variables import V

Tagged = tuple[int, Any]  # (0, a) for an object a of the source, and (1, b) for b of the target


class Collage(EnrichedCategory[Tagged, V]):
    """It is a category just when C and D are, and Φ is a profunctor."""

    _fixed_ = ("profunctor", "base", "domain")

    def __init__(self, profunctor: Bimodule[Any, Any, V]) -> None:
        self.profunctor, self.base, self.domain = profunctor, profunctor.base, profunctor.domain

    def hom(self, a: Tagged, b: Tagged) -> V:
        (i, x), (j, y), P = self.canonical(a), self.canonical(b), self.profunctor
        if i == j:
            return self._side(i).hom(x, y)
        return P(x, y) if i < j else P.base.bottom

    def objects(self) -> Sequence[Tagged] | None:
        firsts, seconds = listing(self._side(0).objects), listing(self._side(1).objects)
        if firsts is None or seconds is None:
            return None
        n = len(firsts)
        return Computed(
            n + len(seconds), lambda k: (0, firsts[k]) if k < n else (1, seconds[k - n])
        )

    def canonical(self, a: Any) -> Tagged:
        if a not in self:
            raise UnknownObject(
                "the objects of a collage are (0, a) for the source's and (1, b) for the "
                f"target's, and {reprlib.repr(a)} is not one"
            )
        return a[0], self._side(a[0]).canonical(a[1])

    def __contains__(self, a: object) -> bool:
        return isinstance(a, tuple) and len(a) == 2 and a[0] in (0, 1) and a[1] in self._side(a[0])

    def _side(self, tag: int) -> EnrichedCategory[Any, V]:
        return self.profunctor.target if tag else self.profunctor.source

    def _title_(self) -> str:
        return f"Collage({title(self._side(0))}, {title(self._side(1))})"


class CollagePreorder(Collage[bool], PreorderOfHoms[Tagged]):
    """A collage over the truth values."""
