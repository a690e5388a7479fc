"""A forest has Z⁻¹ = 1 − E, where E is hom^t on its edges. Its magnitude is its size less Σ E."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ... import scalars
from ...scalars import TOLERANCE, Scalar, fits_float
from ...scalars.arrays import Array, has_symbols
from ...scalars.kinds import is_expression
from .floats import ROUNDING, enclosure, is_accurate, narrowed, refusal
from .systems import Question

A = TypeVar("A")

Edges: TypeAlias = list[tuple[Array, Array]]
OnEdges: TypeAlias = dict[tuple[A, A], Scalar]

SHORT = 100  # terms of a formula, up to which it is put in lowest terms
HALF = 32  # bits of a key, which packs a parent and a child


def forest_magnitude(size: int, edges: Edges, t: Scalar) -> Scalar:
    """Each edge comes as the weights of a child and of its parent, whose ratio is the hom."""
    weights = [array for pair in edges for array in pair]
    if scalars.is_exact((t, weights)) or scalars.is_symbolic(t) or any(map(has_symbols, weights)):
        families = defaultdict(list)  # siblings share a denominator, and often cancel it
        for (child, parent, _), count in _counted(edges).items():
            term = count * scalars.power(scalars.divide(child, parent), t)
            families[parent if is_expression(parent) else None].append(term)
        sums = (tidy_if_short(scalars.total(family)) for family in families.values())
        return tidy_if_short(size - scalars.total(sums))
    value = _in_floats(size, edges, float(t))
    return _in_balls(size, edges, t) if value is None else value


def forest_mobius(objects: Iterable[A], edges: OnEdges[A], t: Scalar) -> OnEdges[A]:
    one = _one(edges, t)
    return {(a, a): one for a in objects} | {edge: -one * z for edge, z in edges.items() if z != 0}


def forest_weights(objects: Iterable[A], edges: OnEdges[A], t: Scalar, end: int) -> dict[A, Scalar]:
    """The sums of the rows of Z⁻¹, for the end 0 of each edge, or of its columns, for the end 1."""
    one, rows = _one(edges, t), defaultdict(list)
    for edge, z in edges.items():
        rows[edge[end]].append(z)

    def weight(row: list[Scalar]) -> Scalar:
        w = tidy_if_short(one - scalars.total(row))
        return 0.0 if isinstance(w, float) and abs(w) < _error(t) else w

    return {a: weight(rows[a]) if a in rows else one for a in objects}


def tidy_if_short(x: Scalar) -> Scalar:
    return x if is_expression(x) and len(x.args) > SHORT else scalars.tidy(x)


def _error(t: Scalar) -> Scalar:
    """Of a sum of hom^t in floats, relative to it. The power magnifies the rounding of a hom."""
    return ROUNDING * (t + 8)


def _one(edges: OnEdges[A], t: Scalar) -> Scalar:
    return 1.0 if any(isinstance(x, float) for x in (t, *edges.values())) else Fraction(1)


def _in_floats(size: int, edges: Edges, t: float) -> float | None:
    total = 0.0
    for children, parents in edges:
        homs = np.asarray(children / parents, float)
        if children.dtype.kind != "i" and not fits_float(homs.min(initial=1)):
            return None
        total += float(np.sum(homs**t))
    error = _error(t) * total
    return size - total if t < 1 / TOLERANCE and is_accurate(size - total, error) else None


def _in_balls(size: int, edges: Edges, t: Scalar) -> float:
    counts = _counted(edges)

    def magnitude() -> dict[int, Any]:
        scale = enclosure(t)
        powers = (n * (enclosure(a) / enclosure(b)) ** scale for (a, b, _), n in counts.items())
        return {0: enclosure(size) - sum(powers)}

    if (answer := narrowed(magnitude, len(counts))) is None:
        raise refusal(Question.TOTAL, t)
    return float(answer[0])


def _counted(edges: Edges) -> Counter[tuple[Scalar, Scalar, type]]:
    """How often each child's and parent's weights occur. The type tells 1.0 from 1."""
    found = Counter[tuple[Scalar, Scalar, type]]()
    for children, parents in edges:
        if children.dtype.kind == parents.dtype.kind == "i" and parents.max(initial=0) < 2**31:
            common = np.gcd(children, parents)
            packed = (children // common).astype(np.int64) << HALF | parents // common
            for key, count in np.transpose(np.unique(packed, return_counts=True)).tolist():
                found[key >> HALF, key % 2**HALF, int] += count
        else:
            pairs = zip(children.tolist(), parents.tolist(), strict=True)
            found.update((child, parent, type(child)) for child, parent in pairs)
    return found
