"""Which arrows a diagram shows.

An arrow a → c is *implied* by others if its hom is the product along a path of them. A Hasse
diagram keeps just enough arrows to imply the rest; for a poset, those are the covers.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from typing import Any, TypeAlias

from ..errors import Undecided

Arrow: TypeAlias = tuple[int, int]  # places in a list of objects
Homs: TypeAlias = Mapping[Arrow, object]


# These are defined above this folder, so that a category can draw itself.
Base: TypeAlias = Any  # a MonoidalPreorder
Category: TypeAlias = Any  # an EnrichedCategory


def few_objects(category: Category, most: int) -> list[object] | None:
    """The objects, if they are listed and that few."""
    objects = category.objects()
    if objects is None or _is_endless(objects):
        return None
    first = list(islice(objects, most + 1))
    return first if len(first) <= most else None


def _is_endless(objects: Any) -> bool:
    """Is it a sympy set that may be infinite? If sympy is not loaded, there are none."""
    sympy = sys.modules.get("sympy")
    if sympy is None or not isinstance(objects, sympy.Set):
        return False
    return not (objects.is_finite_set and objects.is_iterable)


def is_preorder(category: Category) -> bool:
    return isinstance(category.base.unit, bool)


def certainly_leq(base: Base, x: object, y: object) -> bool:
    try:
        return bool(base.leq(x, y))
    except Undecided:
        return False


def equivalent(base: Base, x: object, y: object) -> bool:
    return bool(x == y) or (certainly_leq(base, x, y) and certainly_leq(base, y, x))


def arrows(category: Category, objects: Sequence[object]) -> Homs:
    """The homs among the objects, but for those that are bottom and those that are identities."""
    pairs, base = list(product(range(len(objects)), repeat=2)), category.base
    homs = category.homs((objects[i], objects[j]) for i, j in pairs)
    return {
        (i, j): hom
        for (i, j), hom in zip(pairs, homs, strict=True)
        if not (equivalent(base, hom, base.unit) if i == j else base.is_bottom(hom))
    }


def hasse(base: Base, homs: Homs, kept: Iterable[Arrow] = ()) -> list[Arrow]:
    """Those to keep, and then each arrow that is not yet implied, the shortest first.

    >>> from enrichcat import TRUTH
    >>> hasse(TRUTH, {(0, 1): True, (0, 2): True, (1, 2): True})
    [(0, 1), (1, 2)]
    """
    between = _between(base, homs)
    drawn, onward = list(kept), defaultdict(list)
    for a, b in drawn:
        onward[a].append(b)

    def implied(a: int, c: int) -> bool:
        reached = [a]
        for x in reached:  # it grows, by each drawn step x → y that multiplies out to C(a, y)
            steps = [y for y in onward[x] if x == a or x in between[a, y]]
            reached += [y for y in steps if y not in reached]
        return c in reached[1:]

    def shortest_first(arrow: Arrow) -> tuple[int, int, int]:
        return len(between[arrow]), max(arrow), -min(arrow)

    for a, c in sorted(homs, key=shortest_first):
        if c not in onward[a] and not implied(a, c):
            drawn.append((a, c))
            onward[a].append(c)
    return drawn


def _between(base: Base, homs: Homs) -> dict[Arrow, set[int]]:
    """For each arrow a → c, the other objects b with C(a, b) ⊗ C(b, c) = C(a, c)."""
    onward, between = defaultdict(list), defaultdict[Arrow, set[int]](set)
    for b, c in homs:
        onward[b].append(c)
    for a, b in homs:
        for c in onward[b]:
            triangle = (a, c) in homs and len({a, b, c}) == 3
            if triangle and equivalent(base, base.tensor(homs[a, b], homs[b, c]), homs[a, c]):
                between[a, c].add(b)
    return between
