"""Magnitude (Leinster): the size of an enriched category.

With Z[a, b] = C(a, b)^t, a weighting has Zw = 1 and a coweighting has Zᵀv = 1. If both exist,
all of them have one sum, which is the magnitude. The Möbius function is Z⁻¹.
"""

import math
import reprlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, partial
from typing import TypeVar

import numpy as np

from .. import scalars
from ..errors import InvalidInput, NoMagnitude, TooLarge, surely
from ..scalars import Scalar
from ..theory import COST, TRUTH, UNIT_INTERVAL, EnrichedCategory, backend_of, title
from ..theory.backends.categories import matrix_of
from ..theory.categories import require_category
from ..theory.laws import GaveUp
from ..theory.matrices.arithmetic import screen_for
from ..theory.matrices.matrix import Matrix
from ..theory.matrices.triangles import failing, triangles
from ..theory.monoidal.categories import VCategory
from ..theory.objects import as_key
from .solving import MAX_POWER, solve
from .solving.forests import OnEdges, forest_magnitude, forest_mobius, forest_weights
from .solving.systems import Question, System, similarity, skeleton

A = TypeVar("A")

MAX_OBJECTS = 2_000_000  # of a sparse category, but for the magnitude of a forest
SMALL = 1_000  # objects, up to which a forest is solved as any category is
BUDGET = 1_000_000  # for the triangle inequality, as the checker counts cases


def magnitude(category: EnrichedCategory, t: Scalar = 1) -> Scalar:
    """The magnitude Σ w(a), where Zw = 1 and Z[a, b] = C(a, b)^t.

    A cost d counts as the hom exp(−d), a truth value as 0 or 1, and a set or a vector space as its
    size. `NoMagnitude` is raised unless both a weighting and a coweighting exist.

    The answer is exact, symbolic or a float, as the homs and t are. A formula is right wherever it
    has a value: where it might not be, it has a pole or is a `Piecewise` without that case. A float
    answer is within the tolerance of the true one, or else `TooLarge` is raised.

    Parameters
    ----------
    category
        One with listed objects, over ``UNIT_INTERVAL``, ``COST``, ``TRUTH`` or a base with sizes.
    t
        The scale: a positive number, or a symbol.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from enrichcat import FiniteCategory
    >>> magnitude(FiniteCategory("ab", [[1, Fraction(1, 2)], [Fraction(1, 2), 1]]))
    Fraction(4, 3)
    """
    return magnitude_function(category)(t)


def magnitude_function(category: EnrichedCategory) -> Callable[[Scalar], Scalar]:
    """t ↦ the magnitude. The homs are computed only once."""
    table = cache(lambda: skeleton(homs_of(category))[0])

    def at(t: Scalar) -> Scalar:
        with measuring(category, "magnitude"):
            t = _scale(t)
            if (forest := backend_of(category).branches()) is not None:
                return forest_magnitude(forest[0], list(forest[1]), t)
            if (answer := solve(System(Question.TOTAL, table(), t))) is None:
                raise _lacks(category, "magnitude", t, ", and lacks a weighting or a coweighting")
            return answer[0]

    return at


def weighting(category: EnrichedCategory[A], t: Scalar = 1) -> dict[A, Scalar]:
    """{a: w(a)} with Σ_b Z[a, b] w(b) = 1 for each a. `NoMagnitude` is raised if there is none.

    A singular Z may have many. This one shares a weight equally among isomorphic objects.

    Parameters
    ----------
    category, t
        As for `magnitude`.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from enrichcat import FiniteCategory
    >>> weighting(FiniteCategory("ab", [[1, Fraction(1, 3)], [0, 1]]))
    {'a': Fraction(2, 3), 'b': Fraction(1, 1)}
    """
    return _weights(category, t, transposed=False)


def coweighting(category: EnrichedCategory[A], t: Scalar = 1) -> dict[A, Scalar]:
    """{b: v(b)} with Σ_a v(a) Z[a, b] = 1 for each b: a weighting of the opposite category.

    Parameters
    ----------
    category, t
        As for `magnitude`.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from enrichcat import FiniteCategory
    >>> coweighting(FiniteCategory("ab", [[1, Fraction(1, 3)], [0, 1]]))
    {'a': Fraction(1, 1), 'b': Fraction(2, 3)}
    """
    return _weights(category, t, transposed=True)


def mobius(category: EnrichedCategory[A], t: Scalar = 1) -> dict[tuple[A, A], Scalar]:
    """{(a, b): μ(a, b)} without its zeros, where μ = Z⁻¹. A singular Z raises `NoMagnitude`.

    Parameters
    ----------
    category, t
        As for `magnitude`.

    Examples
    --------
    >>> from enrichcat import TRUTH, FiniteCategory
    >>> chain = FiniteCategory.free({(1, 2): True, (2, 4): True}, TRUTH)
    >>> mobius(chain)[1, 2], (1, 4) in mobius(chain)
    (Fraction(-1, 1), False)
    """
    with measuring(category, "Möbius function"):
        if (edges := _edges(category, t := _scale(t))) is not None:
            return forest_mobius(category.listed_objects(), edges, t)
        table = homs_of(category)
        objects = list(map(as_key, table.objects))
        size = len(objects)
        if len(skeleton(table)[0].objects) < size:
            raise _lacks(category, "Möbius function", t, ", since two objects are isomorphic")
        if (inverse := solve(System(Question.INVERSE, table, t))) is None:
            raise _lacks(category, "Möbius function", t)
    return {(objects[i // size], objects[i % size]): mu for i, mu in inverse.items() if mu != 0}


def _weights(category: EnrichedCategory[A], t: Scalar, transposed: bool) -> dict[A, Scalar]:
    what = "coweighting" if transposed else "weighting"
    with measuring(category, what):
        if (edges := _edges(category, t := _scale(t))) is not None:
            return forest_weights(category.listed_objects(), edges, t, end=int(transposed))
        table = homs_of(category)
        objects = list(map(as_key, table.objects))
        merged, places = skeleton(table)
        system = System(Question.WEIGHTS, merged.transposed if transposed else merged, t)
        if (w := solve(system)) is None:
            raise _lacks(category, what, t)
    copies = np.bincount(places).tolist()
    shares = (w[i] if copies[i] == 1 else w[i] / copies[i] for i in places.tolist())
    return dict(zip(objects, shares, strict=True))


def _lacks(category: EnrichedCategory, what: str, t: Scalar, more: str = "") -> NoMagnitude:
    return NoMagnitude(
        f"{title(category)} has no {what} at t = {t}: its matrix of homs is singular{more}"
    )


def _scale(t: Scalar) -> Scalar:
    if scalars.is_real(t):
        if scalars.is_symbolic(t := scalars.scalar(t)):
            if not surely(scalars.leq, t, 0):
                return t
        elif scalars.sign(t) > 0 and t != math.inf:
            if scalars.is_exact(t) and t > MAX_POWER:
                raise TooLarge(f"an exact t may be at most {MAX_POWER:,}: pass a float")
            return t
    raise InvalidInput(f"t must be a positive number or a symbol, not {reprlib.repr(t)}")


@contextmanager
def measuring(category: EnrichedCategory, what: str) -> Iterator[None]:
    """A scope for work on a category whose homs are numbers, on its domain and at its precision."""
    if not isinstance(category, VCategory):
        require_category(category, f"what has a {what}")
        if category.base not in (UNIT_INTERVAL, COST, TRUTH):
            raise InvalidInput(
                f"a {what} needs the base UNIT_INTERVAL, COST or TRUTH, not "
                f"{title(category.base)}: move to one with change_base"
            )
    with scalars.only(category.domain):
        scalars.note(category)
        yield


def _size(category: EnrichedCategory) -> int:
    if (size := len(category.listed_objects())) > MAX_OBJECTS:
        raise TooLarge(f"{size:,} objects pass the limit of {MAX_OBJECTS:,}: take fewer")
    return size


def _edges(category: EnrichedCategory[A], t: Scalar) -> OnEdges[A] | None:
    """Z[a, b] along the generating arrows, if they form a large forest."""
    fast = backend_of(category)
    if _size(category) <= SMALL or (isinstance(t, float) and t > MAX_POWER):  # rounding grows
        return None
    if fast.branches() is None or not (arrows := fast.generators()):
        return None
    entry = lru_cache(None, typed=True)(partial(similarity, t=t, costs=category.base == COST))
    return dict(zip(pairs := list(arrows), map(entry, fast.homs(pairs)), strict=True))


def homs_of(category: EnrichedCategory) -> Matrix:
    """The table of homs, each of which lies in the base, or else of their sizes."""
    _size(category)
    if isinstance(category, VCategory):  # sizes multiply as probabilities do, and 0 is no hom
        objects = category.listed_objects()
        sizes = [category.base.size(category.hom(a, b)) for a in objects for b in objects]
        return Matrix.of_entries(UNIT_INTERVAL, objects, objects, sizes)
    table = matrix_of(category)
    values, V = table.values, table.base
    for value in values.tolist() if values.dtype == object else (values.min(), values.max()):
        if not (scalars.is_symbolic(value) or V.contains(value)):
            raise InvalidInput(f"the hom {value} is not a value of {title(V)}")
    return table


def require_triangle_inequality(category: EnrichedCategory, table: Matrix) -> None:
    """Without it, the boundary of magnitude homology does not square to 0."""
    if backend_of(category).is_lawful():
        return
    screen = screen_for(table.base, table.values)
    with suppress(GaveUp):
        if (blocks := triangles(table, screen, BUDGET)) is not None:
            for triple in failing(table.base, table.values, screen, blocks, BUDGET):
                a, b, c = (reprlib.repr(table.objects[i]) for i in triple)
                raise InvalidInput(
                    f"this is not a category, so it has no homology: the way from {a} to {c} "
                    f"through {b} is shorter than their hom"
                )
            return
    raise TooLarge("there are too many triangles to show this a category: take fewer objects")
