"""Every category on a few objects over a finite base, one for each isomorphism class.

A category on n objects is one on n − 1 with a further row and column. So each class is extended in
every lawful way, and each result is put in a form that does not depend on the order of its objects.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, permutations, product
from numbers import Integral
from typing import Any, TypeAlias

from ..errors import InvalidInput, TooLarge
from .bases import MonoidalPreorder, require_base
from .categories import PreorderOfHoms
from .finite import FiniteCategory
from .objects import V, listing
from .quantales import TRUTH
from .structures import title

MAX_VALUES = {0: 100, 1: 100, 2: 100, 3: 8, 4: 4, 5: 2, 6: 2, 7: 2}  # by the number of objects

Matrix: TypeAlias = tuple[tuple[int, ...], ...]  # each hom as its place among the base's values


class FinitePreorder(FiniteCategory[Any, bool], PreorderOfHoms[Any]):
    """A table of truth values, with ``leq``."""


def all_preorders(n: int) -> tuple[FinitePreorder, ...]:
    """The preorders on the objects 0, …, n − 1, one for each isomorphism class. n is at most 7.

    >>> [len(all_preorders(n)) for n in range(1, 5)]
    [1, 3, 9, 33]
    """
    return tuple(FinitePreorder(range(n), homs, TRUTH) for homs in _tables(TRUTH, n))


def all_categories(base: MonoidalPreorder[V], n: int) -> tuple[FiniteCategory[int, V], ...]:
    """The categories on the objects 0, …, n − 1, one for each isomorphism class.

    The base lists its ``values()``: at most 100 for two objects, 8 for three, 4 for four, and 2 for
    five to seven. Equivalent values count as one.

    >>> from enrichcat.theory import PowerSet
    >>> len(all_categories(PowerSet("ab"), 2))
    10
    """
    require_base(base)
    if base == TRUTH:
        return all_preorders(n)  # type: ignore[return-value]
    return tuple(FiniteCategory(range(n), homs, base) for homs in _tables(base, n))


def _tables(base: MonoidalPreorder[V], n: int) -> list[list[list[V]]]:
    if not isinstance(n, Integral) or n < 0:
        raise InvalidInput(f"the number of objects must be a whole number from 0, not {n!r}")
    if n not in MAX_VALUES:
        raise TooLarge(f"categories are listed on at most {max(MAX_VALUES)} objects, not {n}")
    values = _distinct_values(base, n)
    loops = [u for u, value in enumerate(values) if base.leq(base.unit, value)]

    @cache
    def composes(u: int, v: int, w: int) -> bool:
        return base.leq(base.tensor(values[u], values[v]), values[w])

    classes: set[Matrix] = {()}
    for _ in range(n):
        extended = (_extensions(C, len(values), loops, composes) for C in classes)
        classes = set(map(_canonical, chain.from_iterable(extended)))
    return [[[values[u] for u in row] for row in C] for C in sorted(classes)]


def _distinct_values(base: MonoidalPreorder[V], n: int) -> list[V]:
    if (listed := listing(base.values)) is None:
        raise InvalidInput(f"{title(base)} does not list finitely many values()")
    values: list[V] = []
    for value in listed:
        if not any(base.equivalent(value, other) for other in values):
            values.append(value)
        if len(values) > MAX_VALUES[n]:
            raise TooLarge(
                f"categories on {n} objects are listed over at most {MAX_VALUES[n]} values, "
                f"and {title(base)} has more"
            )
    return values


def _extensions(
    C: Matrix, count: int, loops: Sequence[int], composes: Callable[[int, int, int], bool]
) -> Iterator[Matrix]:
    """Each way to add an object x. A link (C(a, x), C(x, a)) is chosen for each a in turn."""

    def fits(a: int, link: tuple[int, int], b: int, other: tuple[int, int]) -> bool:
        """The three triangles on x, a and b in which a comes before b."""
        (ax, xa), (bx, xb), ab = link, other, C[a][b]
        return composes(xa, ab, xb) and composes(ax, xb, ab) and composes(ab, bx, ax)

    for xx in (u for u in loops if composes(u, u, u)):
        links = [
            (ax, xa)
            for ax, xa in product(range(count), repeat=2)
            if composes(ax, xx, ax) and composes(xx, xa, xa) and composes(xa, ax, xx)
        ]
        choices: list[tuple[tuple[int, int], ...]] = [()]
        for a in range(len(C)):
            own = [link for link in links if fits(a, link, a, link)]
            choices = [
                (*chosen, link)
                for chosen in choices
                for link in own
                if all(fits(a, link, b, to) and fits(b, to, a, link) for b, to in enumerate(chosen))
            ]
        for chosen in choices:
            rows = ((*row, ax) for row, (ax, _) in zip(C, chosen, strict=True))
            yield (*rows, (*(xa for _, xa in chosen), xx))


def _canonical(C: Matrix) -> Matrix:
    """The least matrix, of those in which the objects are sorted by the homs that they have."""
    profiles = [sorted((C[a][b], C[b][a]) for b in range(len(C))) for a in range(len(C))]
    objects = sorted(range(len(C)), key=profiles.__getitem__)
    ties = (permutations(tie) for _, tie in groupby(objects, key=profiles.__getitem__))
    orders = (list(chain(*parts)) for parts in product(*ties))
    return min(tuple(tuple(C[a][b] for b in order) for a in order) for order in orders)
