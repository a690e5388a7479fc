"""Weighted limits, and the values of adjoints. Each is an object with prescribed homs into it.

The limit with weights w is an x with C(c, x) = ⋀ [w(d), C(c, d)], over d, for every object c.
A colimit is a limit in the opposite category, over the reversed base.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..errors import Undecided
from .backends.protocol import backend_of
from .bases import admitted
from .objects import A, V


def cones(C: Any, implies: Callable[[V, V], V], weights: Mapping[A, V]) -> list[V]:
    """⋀ [w(d), C(c, d)], for each object c."""
    base, objects, homs = C.base, C.listed_objects(), backend_of(C).homs
    terms = [
        [implies(w, admitted(base, hom)) for hom in homs((c, d) for c in objects)]
        for d, w in weights.items()
    ]
    return [base.meet([term[i] for term in terms]) for i in range(len(objects))]


def representing(C: Any, wanted: Sequence[Any]) -> list[Any]:
    """An x whose homs C(c, x) are those wanted, c by c. The list is empty if there is none.

    Such an x has 1 ≤ wanted(x), and lies above every other object that has.
    """
    V, objects = C.base, C.listed_objects()
    greatest: list[Any] = []
    doubts = []
    for c, value in zip(reversed(objects), reversed(wanted), strict=True):
        try:
            if V.leq(V.unit, admitted(V, value)) and all(
                V.leq(V.unit, C.hom(x, c)) for x in greatest
            ):
                greatest = [c]
        except Undecided as doubt:
            doubts.append(doubt)
    for x in greatest:
        if all(map(V.equivalent, backend_of(C).homs((c, x) for c in objects), wanted)):
            return [x]
    if doubts:
        raise doubts[0]
    return []
