"""A fast form of the product of matrices, (M ∗ N)(a, c) = ⋁ M(a, b) ⊗ N(b, c), over b."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ... import scalars
from ...scalars.arrays import Array
from ..bases import Quantale
from ..structures.listing import factors, object_array
from .array_bounds import BLOCK, MARGIN, Arithmetic, Fractions, arithmetic_of, in_blocks
from .shortcuts import is_lawful
from .tables import encode, require_room


def matmul(V: Quantale, left: Any, right: Any) -> Array:
    """As `Quantale.matmul`, with each distinct tensor taken once, and on floats where they tell."""
    (M, N), (height, inner, width) = factors(left, right)
    require_room(height * width)
    (first, us), (second, vs) = encode(V, M), encode(V, N)
    first, second = first.reshape(height, inner), second.reshape(inner, width)
    scalars.note(us, vs)
    A = arithmetic_of(V)
    x, y = (_floats(A, each) if A and len(each) else None for each in (us, vs))
    if A is None or x is None or y is None:
        terms = _nonzero_terms(V, us, vs, first, second)
    elif float in (us.dtype, vs.dtype):
        return np.asarray(A.sign * _float_product(A, x[first], y[second]) + 0.0)
    else:
        terms = _leading_terms(A, x[first], y[second], first, second)
    product = object_array([V.bottom]).repeat(height * width).reshape(height, width)
    tensors: dict[tuple[int, int], Any] = {}
    for a, row in enumerate(terms):
        cells = defaultdict(list)
        for c, i, j in row:
            if (i, j) not in tensors:
                tensors[i, j] = V.tensor(us.item(i), vs.item(j))
            cells[c].append(tensors[i, j])
        for c, each in cells.items():
            product[a, c] = V.join(each)
    return product


def _floats(A: Arithmetic, values: Array) -> Array | None:
    """Floats that stand for all of these values, if there are such."""
    x = Fractions.of(A, values).floats if values.dtype == object else A.sign * values
    return x if ((A.bottom <= x) & (x <= A.top)).all() else None


@in_blocks()
def _float_product(A: Arithmetic, x: Array, y: Array) -> Array:
    best = np.full((len(x), y.shape[1]), A.bottom + A.offset)
    height = max(1, BLOCK // max(1, y.shape[1]))
    for top in range(0, len(y), height):
        band = slice(top, top + height)
        for a in np.flatnonzero((x[:, band] > A.bottom).any(axis=1)).tolist():
            np.maximum(best[a], A.combine(x[a, band, None], y[band]).max(axis=0), out=best[a])
    return np.asarray(best - A.offset)


Terms = Iterator[Iterable[tuple[int, int, int]]]  # for each row: a column, and two codes


def _leading_terms(A: Arithmetic, x: Array, y: Array, first: Array, second: Array) -> Terms:
    """Those that floats cannot tell from the greatest in their cell."""
    for a, best in enumerate(_float_product(A, x, y)):
        b = np.flatnonzero(x[a] > A.bottom)
        terms = A.combine(x[a, b, None], y[b])
        k, c = np.nonzero((terms >= A.bound(best, -MARGIN)) & (terms > A.bottom))
        yield set(zip(c.tolist(), first[a, b[k]].tolist(), second[b[k], c].tolist(), strict=True))


def _nonzero_terms(V: Quantale, us: Array, vs: Array, first: Array, second: Array) -> Terms:
    lawful = is_lawful(V)

    def nonzero(codes: Array, values: Array) -> list[list[tuple[int, int]]]:
        kept = [not (lawful and V.is_bottom(value)) for value in values.tolist()]
        return [[(n, i) for n, i in enumerate(row) if kept[i]] for row in codes.tolist()]

    onward = nonzero(second, vs)
    for row in nonzero(first, us):
        yield dict.fromkeys((c, i, j) for b, i in row for c, j in onward[b])
