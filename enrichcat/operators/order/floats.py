"""The order on operators of floats: A − B may dip below 0 by a tolerance times their scale."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from ... import scalars
from ...errors import TooLarge, Undecided
from ...numerics.blocks import connected, groups
from ...numerics.eigen import lowest
from ...numerics.lapack import is_definite
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.precision import DOUBLE, Precision, coarsest
from ..terms.combination import RANGE, Combination, Written, dense
from ..terms.frames import Frame, Framed
from ..terms.parts import Label, Part, Sparse
from .decision import Decision, Square, Vector

SMALL = 256  # labels up to which the dense matrix is simply diagonalised
MAX_DENSE = 6000  # rows or columns of a dense matrix of floats
NEGATIVE = "A − B has a negative eigenvalue"
WITHIN_TOLERANCE = "no eigenvalue of A − B is below 0 by more than the tolerance"


def require_in_range(size: Scalar) -> None:
    """Refuse a size, other than 0, at which floats would overflow or lose their digits."""
    if size == 0 or (isinstance(size, float) and 1 / RANGE < size < RANGE):
        return
    if not (scalars.leq(1 / Fraction(RANGE), size) and scalars.leq(size, Fraction(RANGE))):
        raise TooLarge("this needs floats, and so a size between 1e-290 and 1e290: rescale first")


def precision(*operators: Combination) -> Precision:
    return coarsest(each.precision for each in operators)


def allowance(*operators: Combination) -> float:
    """How far an eigenvalue may be off: the tolerance, times the largest entry.

    That entry lies on the diagonal. In a short format, the rounding of many entries can be more.
    """
    peak = max((abs(x) for each in operators for x in each.diagonal.values()), default=0)
    require_in_range(peak)
    return max(precision(*operators).tolerance * float(peak), sum(map(rounding, operators)))


def rounding(operator: Combination) -> float:
    """How far its eigenvalues may have moved when its entries were put in a short format."""
    if operator.precision is DOUBLE:
        return 0.0
    coarse = ((c, part) for c, part in operator.terms if part.precision is not DOUBLE)
    return sum(abs(float(c)) * _rounding(part) for c, part in coarse)


def _rounding(part: Part) -> float:
    return part.precision.epsilon * part.norm() + part.precision.floor * math.sqrt(len(part.labels))


def decide(difference: Combination, slack: float) -> Decision:
    """Whether no eigenvalue is below −slack."""
    labels = difference.labels
    if len(labels) <= SMALL:
        values, vectors = np.linalg.eigh(difference.array(labels))
        return _by_spectrum(labels, values, vectors, slack)
    rows, signs = difference.factor(difference.place)
    for at, columns in blocks(rows):
        if (signs[at] < 0).any():
            vector = _below(rows[at][:, columns], signs[at], slack)
            if vector is not None:
                return _fails([labels[j] for j in columns], vector)
    return Decision(True, WITHIN_TOLERANCE)


def as_matrices(B: Combination, A: Combination) -> Decision | None:
    """B ≤ A by one factorisation, if both are written out on one basis. Evidence can wait."""
    if (a := A.written) is None:
        return None
    b = B.written if B.terms else Written(a.basis, np.zeros(()), 0)
    if b is None or a.basis != b.basis:
        return None
    fine = A.precision is B.precision is DOUBLE
    shifted = np.subtract(a.matrix, b.matrix, order="C")
    diagonal = shifted.ravel()[:: len(shifted) + 1]
    diagonal += DOUBLE.tolerance * max(a.peak, b.peak) if fine else allowance(A, B)
    if is_definite(shifted):
        return Decision(True, WITHIN_TOLERANCE, certificate=lambda: _squares(a, b))
    return Decision(False, NEGATIVE, witness=lambda: labelled(a.basis, _lowest(a, b)))


def _squares(a: Written, b: Written) -> list[Square] | None:
    if len(a.basis) > SMALL:
        return None
    return _positive_part(a.basis, *np.linalg.eigh(a.matrix - b.matrix))


def _lowest(a: Written, b: Written) -> Array:
    return lowest(a.matrix - b.matrix)[1]


def in_one_frame(B: Combination, A: Combination) -> Decision | None:
    """B ≤ A in coordinates, if all of their terms have one frame."""
    frames = {part.frame if isinstance(part, Framed) else None for _, part in (*A.terms, *B.terms)}
    if len(frames) != 1 or (frame := frames.pop()) is None:
        return None
    a, b = _in_coordinates(A, frame), _in_coordinates(B, frame)
    diagonals = (np.einsum("ij,ij->j", x @ frame.axes, frame.axes) for x in (a, b))
    slack = precision(A, B).tolerance * max(diagonal.max() for diagonal in diagonals)
    values, vectors = np.linalg.eigh(a - b)
    return _by_spectrum(frame.basis, values, frame.axes.T @ vectors, slack)


def _in_coordinates(operator: Combination, frame: Frame) -> Array:
    total = np.zeros((len(frame.axes),) * 2)
    for c, part in operator.terms:
        assert isinstance(part, Framed)
        total += float(c) * (part.coordinates.T @ part.coordinates)
    return total


def _by_spectrum(labels: Sequence[Label], values: Array, vectors: Array, slack: float) -> Decision:
    """From the rising eigenvalues of A − B, with their vectors as columns."""
    if values[0] < -slack:
        return _fails(labels, vectors[:, 0])
    return Decision(
        True, WITHIN_TOLERANCE, certificate=lambda: _positive_part(labels, values, vectors)
    )


def _positive_part(labels: Sequence[Label], values: Array, vectors: Array) -> list[Square]:
    squares = zip(values.tolist(), vectors.T, strict=True)
    return [Square(x, labelled(labels, v)) for x, v in squares if x > 0]


def _below(rows: Sparse, signs: Array, slack: float) -> Array | None:
    """An eigenvector whose eigenvalue is below −slack, if there is one."""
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
        _, vector = lowest(matrix)
        return vector if frame is None else frame @ vector
    return None


def gram(rows: Array | Sparse, signs: Array | int = 1) -> Array:
    """Σ sᵢ Fᵢ Fᵢ*, dense, from dense or sparse rows."""
    rows = dense(rows) if 20 * rows.size > rows.shape[0] * rows.shape[1] else rows
    return dense(rows.T @ (rows.conj() * signs))


def _fails(labels: Sequence[Label], vector: Array) -> Decision:
    return Decision(False, NEGATIVE, witness=lambda: labelled(labels, vector))


def labelled(labels: Sequence[Label], vector: Array) -> Vector:
    return {x: value for x, value in zip(labels, vector.tolist(), strict=True) if value}


def blocks(rows: Sparse) -> Iterator[tuple[Array, Array]]:
    """The rows and the columns of each connected block of a sparse matrix."""
    height, width = rows.shape
    i, j = rows.nonzero()
    for _, members in groups(connected(height + width, i, height + j)):
        if len(members) > 1:
            split = members.searchsorted(height)
            yield members[:split], members[split:] - height
