"""Eigenvalues in floats, from Gram factors F with A = Σ Fᵢ Fᵢ*, one connected block at a time."""

import math
from collections.abc import Iterator
from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from ...errors import TooLarge
from ...numerics.eigen import largest
from ...numerics.solvers import pivoted_cholesky
from ...scalars import Scalar
from ...scalars.arrays import Array
from ..order.decision import Vector
from ..order.floats import MAX_DENSE, SMALL, blocks, gram, labelled, precision, require_in_range
from ..terms.combination import Combination, dense
from ..terms.parts import Sparse

NOISE = 64 * np.finfo(float).eps  # relative to the largest eigenvalue of a block
LEGIBLE = 1e-11  # an eigenvalue below this, in the same way, has too few right digits to show


class _Eigenpair(NamedTuple):
    value: float
    vector: Array
    columns: Array  # the places of the vector's entries


def _factor(operator: Combination, among: Combination) -> Sparse:
    """Its columns are the labels of `among`."""
    require_in_range(operator.trace())
    rows, signs = operator.factor(among.place)
    return rows[signs > 0]


def _gram(rows: Sparse) -> Array:
    if (n := rows.shape[1]) > MAX_DENSE:
        raise TooLarge(
            f"a block of {n:,} labels passes the limit of {MAX_DENSE:,} for an answer that needs "
            "all of its eigenvalues; only spectrum(k), for the largest, works at any size"
        )
    return gram(rows)


def _pieces(rows: Sparse) -> Iterator[Sparse]:
    """Each block's factor. They are sorted once, since slices are quicker than selections."""
    if found := list(blocks(rows)):
        row_order, column_order = map(np.concatenate, zip(*found, strict=True))
        rows = rows[row_order][:, column_order]
    top = left = 0
    for own_rows, own_columns in found:
        bottom, right = top + len(own_rows), left + len(own_columns)
        yield rows[top:bottom, left:right]
        top, left = bottom, right


def eigenvalues(operator: Combination) -> Array:
    """Those that stand out from rounding."""
    found = [np.zeros(0)]
    for F in _pieces(_factor(operator, operator)):
        values = np.linalg.eigvalsh(_gram(F if F.shape[1] <= F.shape[0] else F.T))
        found.append(values[values > NOISE * values[-1]])
    return np.concatenate(found)


def entropy(density: Combination) -> float:
    *others, largest = np.sort(eigenvalues(density)).tolist()
    return entropy_of(others, largest)


def entropy_of(others: list[float], largest: float) -> float:
    """From the positive eigenvalues. The largest share is 1 − rest, which may round to 1."""
    total = sum(others) + largest
    shares = [share for x in others if (share := x / total)]
    rest = sum(shares)
    return abs(sum(map(mul, shares, map(math.log, shares))) + (1 - rest) * math.log1p(-rest))


def spectrum(operator: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
    rows, found = _factor(operator, operator), list[_Eigenpair]()
    diagonal = (abs(rows) ** 2).sum(axis=0)
    traced = [(diagonal[columns].sum(), at, columns) for at, columns in blocks(rows)]
    for trace, at, columns in sorted(traced, key=lambda block: -block[0]):
        if len(found) == k and trace <= found[-1].value:  # no eigenvalue exceeds the trace
            break
        values, vectors = _top(rows[at][:, columns], k or len(columns))
        pairs = zip(values.tolist(), vectors.T, strict=True)
        found += [_Eigenpair(value, vector, columns) for value, vector in pairs]
        found = found if k is None else _falling(found)[:k]
    labels = np.fromiter(operator.labels, dtype=object)
    return [
        (value, labelled(labels[columns].tolist(), _unit(vector)))
        for value, vector, columns in _falling(found)
    ]


def _falling(pairs: list[_Eigenpair]) -> list[_Eigenpair]:
    return sorted(pairs, key=lambda pair: -pair.value)


def _top(rows: Sparse, k: int) -> tuple[Array, Array]:
    """Up to k of a block's largest eigenvalues, and their vectors as columns."""
    m, n = rows.shape
    transposed, conjugate = rows.T, rows.conj()
    if min(m, n) > max(SMALL, 4 * k):
        values, vectors = largest(lambda v: transposed @ (conjugate @ v), n, k, rows.dtype)
    elif n <= m:
        values, vectors = largest(_gram(rows), n, k)
    else:  # FF* has the same eigenvalues as F*F, and is smaller
        values, mixtures = largest(_gram(conjugate.T), m, k)
        vectors = transposed @ mixtures
    kept = values > LEGIBLE * values[0]
    return values[kept], vectors[:, kept]


def _unit(vector: Array) -> Array:
    """Of length 1, with its largest component positive."""
    turned: Array = vector / vector[abs(vector).argmax()]
    return turned / float(np.linalg.norm(turned))


def _pairs(A: Combination, B: Combination, *, shared: bool) -> Iterator[tuple[Sparse, Sparse]]:
    """The factors of A and B on each block that B reaches, perhaps on their shared columns only."""
    from scipy.sparse import vstack

    both = Combination([*A.terms, *B.terms])
    a, b = _factor(A, both), _factor(B, both)
    rows, first_of_b = vstack([a, b], format="csr"), a.shape[0]
    if shared:
        rows = rows[:, (abs(a).sum(axis=0) > 0) & (abs(b).sum(axis=0) > 0)]
    for at, columns in blocks(rows):
        if (of_b := at >= first_of_b).any():
            yield rows[at[~of_b]][:, columns], rows[at[of_b]][:, columns]


def _short(rows: Sparse) -> Array:
    """A dense factor of the same operator, with no more rows than columns."""
    if rows.shape[0] <= rows.shape[1] and rows.shape[0] * rows.shape[1] <= MAX_DENSE**2:
        return dense(rows)
    return _independent(rows, NOISE)[0]


def _independent(rows: Sparse, flat: float) -> tuple[Array, Array]:
    """A factor of the same operator with independent rows, and the columns of its triangle."""
    matrix = _gram(rows).conj()
    scale = np.sqrt(matrix.diagonal().real)
    divisor = np.where(scale > 0, scale, 1)
    factor, order = pivoted_cholesky(matrix / divisor / divisor[:, None], flat)
    return factor[:, np.argsort(order)] * scale, order[: len(factor)]


def fidelity(A: Combination, B: Combination) -> float:
    """The squared sum of the singular values of F·G*, for factors F and G."""
    products = (_short(a) @ _short(b).conj().T for a, b in _pairs(A, B, shared=True))
    total = sum(np.linalg.svd(product, compute_uv=False).sum() for product in products)
    return min(1.0, float(total) ** 2)


def grade(A: Combination, B: Combination, noise: float | None) -> float:
    """1/‖K‖², for the K that gives the rows of B as combinations of independent rows of A.

    It is 0 if more of B than the `noise` lies outside the range of A. None says that none does.
    """
    from scipy.linalg import solve_triangular

    norm, blur = 1.0, (4 * precision(A, B).epsilon) ** 2  # of a row that was rounded
    for rows_of_a, rows_of_b in _pairs(A, B, shared=False):
        a, pivots = _independent(rows_of_a, max(NOISE * rows_of_a.shape[1], blur))
        b = _short(rows_of_b)
        K = solve_triangular(a[:, pivots], b[:, pivots].T, trans="T").T
        if noise is not None and (abs(b - K @ a) ** 2).sum(axis=0).max() > noise:
            return 0.0
        if peak := abs(K).max(initial=0):
            tall = (K if len(K) > len(pivots) else K.T) / peak
            norm = max(norm, float(peak * np.linalg.eigvalsh(gram(tall))[-1] ** 0.5))
    require_in_range(1 / Fraction(norm) ** 2)
    return norm**-2
