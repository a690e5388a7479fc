"""Where C(a, b) ⊗ f(a) ≤ f(b) may fail, found at the cost of f's support.

Where f(a) or C(a, b) is bottom, so is their tensor, and the law holds.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias

from ...errors import surely
from ..graphs import Graph
from ..structures.listing import listing
from .homs import accelerator

BY_SUPPORT = "every case in the support, as bottom absorbs"
BY_GENERATORS = "generating arrows from the support, as bottom absorbs"
BATCH = 10_000  # generating arrows whose homs are asked for at once
ROW_COST = 10  # the generating arrows that one call of ``homs_from`` counts as

Arrow: TypeAlias = tuple[Any, Any, Any]  # two objects, and their hom


def arrows_from(C: Graph, support: Mapping[Any, Any]) -> tuple[str, Iterator[Arrow]]:
    """Enough of the arrows that leave the support, and what they are called."""
    if listing(C.objects) is None:  # only those that end there too can be found
        return BY_SUPPORT, ((a, b, C.hom(a, b)) for a in support for b in support)
    fast = accelerator(C)
    generators = fast.generators()
    if generators is None or len(generators) > ROW_COST * len(support):
        return BY_SUPPORT, ((a, b, hom) for a in support for b, hom in fast.homs_from(a).items())

    def along(arrows: Iterator[tuple[Any, Any]]) -> Iterator[Arrow]:
        while batch := list(islice(arrows, BATCH)):
            yield from ((a, b, hom) for (a, b), hom in zip(batch, fast.homs(batch), strict=True))

    return BY_GENERATORS, along((a, b) for a, b in generators if a in support)


def respects(V: Any, support: Mapping[Any, Any], arrow: Arrow) -> bool:
    """Is C(a, b) ⊗ f(a) ≤ f(b) along this arrow, for certain?"""
    a, b, hom = arrow
    return surely(lambda: V.leq(V.tensor(hom, support[a]), support.get(b, V.bottom)))
