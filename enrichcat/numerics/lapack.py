"""LAPACK on one dense matrix of doubles, without checks that cost more than a small one does."""

from functools import cache
from typing import Any

import numpy as np

from ..scalars.arrays import Array

SMALL = 32  # past this size numpy is quicker, since it finds the best work space


@cache
def _routine(real: str, other: str, kind: str) -> Any:
    from scipy.linalg import lapack

    return getattr(lapack, other if kind == "c" else real)


def is_definite(matrix: Array) -> bool:
    """Whether Cholesky's factorisation of a Hermitian matrix runs to its end. It is overwritten."""
    lower, clean, overwrite = True, False, True
    potrf = _routine("dpotrf", "zpotrf", matrix.dtype.kind)
    factor, failed = potrf(matrix.T, lower, clean, overwrite)
    return not failed and factor.item(-1).real > 0  # an overflow ends in NaN, which may not fail


def cholesky(matrix: Array) -> Array | None:
    """Upper triangular R with R*R the Hermitian matrix, or None if that is not definite."""
    factor, failed = _routine("dpotrf", "zpotrf", matrix.dtype.kind)(matrix.T, 1)
    return None if failed else np.asarray(factor.T)


def eigenvalues(matrix: Array) -> Array:
    """Of a Hermitian matrix, rising."""
    if len(matrix) > SMALL:
        return np.linalg.eigvalsh(matrix)
    values, _, failed = _routine("dsyev", "zheev", matrix.dtype.kind)(matrix.T, 0)
    return np.linalg.eigvalsh(matrix) if failed else np.asarray(values)


def singular_values(matrix: Array) -> Array:
    gesdd = _routine("dgesdd", "zgesdd", matrix.dtype.kind)
    if max(matrix.shape) <= SMALL:
        _, values, _, failed = gesdd(matrix.T, compute_uv=False)
        if not failed:
            return np.asarray(values)
    return np.linalg.svdvals(matrix)
