"""Entropy and fidelity of operators that are plain matrices of floats, straight from LAPACK.

Each answers or passes, and `floats.py` has the way that always works.
"""

import numpy as np

from ...numerics.lapack import cholesky, eigenvalues, singular_values
from ...numerics.solvers import pivoted_cholesky
from ...numerics.threads import blas_for
from ...scalars.arrays import Array
from ...scalars.precision import DOUBLE, Precision
from ..order.floats import rounding
from ..terms.combination import Combination
from .floats import NOISE, entropy_of

FAINT = 1e-3  # an entropy below this may come from light blocks, which are best taken one by one


def entropy(density: Combination) -> float | None:
    if density.written is None:
        return None
    matrix = density.written.matrix
    values = eigenvalues(matrix).tolist()
    noise = max(NOISE * values[-1], rounding(density))
    found = entropy_of([x for x in values[:-1] if x > noise], values[-1])
    return found if found > FAINT or matrix[0].all() else None


def fidelity(A: Combination, B: Combination) -> float | None:
    """The squared sum of the singular values of F·G*, for A = F*F and B = G*G."""
    if A.written is None or B.written is None or A.written.basis != B.written.basis:
        return None
    with blas_for(len(A.written.matrix)):
        F = _root(A.written.matrix, A.precision)
        if F is None or (G := _root(B.written.matrix, B.precision)) is None:
            return None
        return min(1.0, float(singular_values(F @ G.conj().T).sum()) ** 2)


def _root(matrix: Array, precision: Precision) -> Array | None:
    """F with A = F*F, and no row that is only rounding."""
    diagonal, epsilon = matrix.diagonal().real.tolist(), precision.epsilon
    if (F := cholesky(matrix)) is not None:
        pivots = F.diagonal().real.tolist()
        if min(x * x / whole for x, whole in zip(pivots, diagonal, strict=True)) > epsilon**0.5:
            return F  # no pivot has lost half its digits
    if precision is not DOUBLE:
        return None
    scales = np.sqrt(abs(matrix).max(axis=0))  # so that light labels are not lost
    divisors = np.where(scales > 0, scales, 1)
    scaled = matrix / divisors / divisors[:, None]
    triangle, order = pivoted_cholesky(scaled, 4 * len(matrix) * epsilon)
    F = np.empty_like(triangle)
    F[:, order] = triangle
    # A matrix that is positive only within the tolerance can make the rows overshoot.
    missed = abs((abs(F) ** 2).sum(axis=0) - scaled.diagonal().real).max()
    return F * scales if len(F) and missed < NOISE * len(matrix) else None
