"""Floats propose, and bounds on their rounding errors confirm.

With unit roundoff u, a sum of k products is off by at most about k·u times the sum of their
sizes, in any order. A Cholesky factorisation of M that runs to its end is the exact one of a matrix
within about (n + 1)·u·tr M of M (Demmel; Rump). Each bound below is taken several times over.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...numerics.solvers import pivoted_cholesky
from ...scalars.arrays import Array
from ..terms.amplitudes import pointers
from ..terms.combination import dense
from ..terms.parts import Sparse
from .signed_squares import SignedSquares

U = 2.0**-53
RANGE = 1 << 200  # of weights and counts, within which nothing overflows or underflows
FLAT = 1e-9  # a pivot below this may be a zero


def is_definite(matrix: Array, error: float) -> bool:
    """Whether each real symmetric matrix within `error` of this one, in norm, is definite.

    The diagonal should be near 1, or below.
    """
    from scipy.linalg import lapack

    n, shifted = len(matrix), matrix.copy()
    shifted.flat[:: n + 1] -= error + 8 * (n + 2) * U * abs(matrix.diagonal()).sum() + 2.0**-500
    factor, failed = lapack.dpotrf(shifted.T, overwrite_a=True, clean=False)
    return not failed and bool(np.isfinite(factor.diagonal()).all())


def flat_directions(matrix: Array) -> tuple[Array, Array, Array]:
    """Columns that seem independent; the others; and for each of those, a vector.

    The vector is 1 there, 0 at the rest of the others, and makes the form as small as it can be.
    """
    from scipy.linalg import solve_triangular

    factor, order = pivoted_cholesky(matrix, FLAT)
    rank = len(factor)
    kept, rest = order[:rank], order[rank:]
    vectors = np.zeros((len(matrix), len(rest)))
    vectors[rest, np.arange(len(rest))] = 1
    if rank and len(rest):
        vectors[kept] = -solve_triangular(factor[:, :rank], factor[:, rank:], check_finite=False)
    return kept, rest, vectors


class Rounded:
    """Signed squares as float `rows`, each entry within 4u of its own size.

    Column j is scaled by 2^`shifts`[j], so that its squares add up to about 1.
    """

    def __init__(self, squares: SignedSquares) -> None:
        from scipy.sparse import csr_array

        sizes = squares.weights.astype(float) * abs(squares.counts.astype(float))[squares.rows]
        self.shifts = -(np.frexp(np.bincount(squares.columns, sizes))[1] // 2)
        values = np.ldexp(np.sqrt(sizes), self.shifts[squares.columns])
        self.rows: Sparse = csr_array((values, squares.columns, pointers(squares.lengths)))
        self.signs = np.where(squares.negative, -1.0, 1.0)
        self.slack = 4 * (sum(self.rows.shape) + 16) * U

    @staticmethod
    def fits(squares: SignedSquares) -> bool:
        return max(int(squares.weights.max()), abs(squares.counts).max()) < RANGE

    def matrix(self) -> tuple[Array, float]:
        """The dense matrix, and a bound on the norm of its error."""
        rows = self.rows
        if rows.shape[0] * rows.shape[1] ** 2 < 1 << 22:
            rows = rows.toarray()
            matrix = rows.T @ (rows * self.signs[:, None])
        else:
            signed = rows.copy()
            signed.data *= np.repeat(self.signs, np.diff(rows.indptr))
            matrix = dense(rows.T.tocsr() @ signed)
        return matrix, self.slack * float((rows.T @ (rows @ np.ones(len(matrix)))).max())

    def witness(self, vector: Array) -> dict[int, Fraction] | None:
        """A short rational vector near this one, on which the form is surely negative."""
        for whole in _roundings(vector):
            value = self.signs @ (self.rows @ whole) ** 2
            if value < -2 * self.slack * ((self.rows @ abs(whole)) ** 2).sum() - 2.0**-500:
                used = np.flatnonzero(whole)
                shifts = (self.shifts[used] - self.shifts[used].min()).tolist()
                return {
                    int(j): Fraction(int(whole[j]) << s) for j, s in zip(used, shifts, strict=True)
                }
        return None


def _roundings(vector: Array) -> Iterator[Array]:
    if np.isfinite(vector).all() and vector.any():
        yield from (np.rint(vector / abs(vector).max() * 2.0**bits) for bits in (3, 8, 20, 50))
