"""The order on operators of floats: A − B may dip below 0 by a tolerance times their scale."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import Undecided
from ...scalars import TOLERANCE
from ..terms.combination import Combination, dense
from ..terms.parts import Array, Label
from .decision import Decision, Square, Vector

SMALL = 256  # labels up to which the dense matrix is simply diagonalised
MAX_DENSE = 6000  # rows or columns of a dense matrix of floats


def decide(difference: Combination, scale: float) -> Decision:
    """`scale` is the size of the operands."""
    labels, slack = difference.labels, TOLERANCE * scale
    if len(labels) <= SMALL:
        values, vectors = np.linalg.eigh(difference.array(labels))
        return by_spectrum(labels, values, vectors, slack)
    rows, signs = difference.factor(difference.place)
    for at, columns in blocks(rows):
        if (signs[at] < 0).any():
            vector = _below(rows[at][:, columns], signs[at], slack)
            if vector is not None:
                return _fails([labels[j] for j in columns], vector)
    return Decision(True, "no eigenvalue of A − B is below 0 by more than the tolerance")


def by_spectrum(labels: Sequence[Label], values: Array, vectors: Array, slack: float) -> Decision:
    """From the rising eigenvalues of A − B, with their vectors as columns."""
    if values[0] < -slack:
        return _fails(labels, vectors[:, 0])
    squares = zip(values.tolist(), vectors.T, strict=True)
    return Decision(
        True,
        "no eigenvalue of A − B is below 0 by more than the tolerance",
        certificate=lambda: [Square(x, labelled(labels, v)) for x, v in squares if x > 0],
    )


def _below(rows: Any, signs: Array, slack: float) -> Array | None:
    """An eigenvector whose eigenvalue is below −slack, if there is one."""
    from scipy.linalg import eigh

    k, n = rows.shape
    if min(k, n) > MAX_DENSE or (k < n and k * n > MAX_DENSE**2):
        raise Undecided(f"a block of {n:,} labels passes the limit of {MAX_DENSE:,}")
    frame = None
    if 2 * k < n or n > MAX_DENSE:
        frame, triangle = np.linalg.qr(dense(rows).T)
        rows = triangle.T
    matrix = gram(rows, signs[:, None])
    try:
        np.linalg.cholesky(matrix + slack * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        vector: Array = eigh(matrix, subset_by_index=(0, 0))[1][:, 0]
        return vector if frame is None else frame @ vector
    return None


def gram(rows: Any, signs: Any = 1) -> Array:
    """Σ sᵢ Fᵢ Fᵢ*, dense, from dense or sparse rows."""
    rows = dense(rows) if 20 * rows.size > rows.shape[0] * rows.shape[1] else rows
    return dense(rows.T @ (rows.conj() * signs))


def _fails(labels: Sequence[Label], vector: Array) -> Decision:
    return Decision(
        False, "A − B has a negative eigenvalue", witness=lambda: labelled(labels, vector)
    )


def labelled(labels: Sequence[Label], vector: Array) -> Vector:
    return {x: value for x, value in zip(labels, vector.tolist(), strict=True) if value}


def blocks(rows: Any) -> Iterator[tuple[Array, Array]]:
    """The rows and the columns of each connected block of a sparse matrix."""
    from scipy.sparse import block_array
    from scipy.sparse.csgraph import connected_components

    k, pattern = rows.shape[0], rows != 0
    _, block = connected_components(
        block_array([[None, pattern], [pattern.T, None]]), directed=False
    )
    order = np.argsort(block, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(block[order])) + 1):
        if len(members) > 1:
            yield members[members < k], members[members >= k] - k
