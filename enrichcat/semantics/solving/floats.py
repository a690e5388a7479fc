"""The sum of a weighting in double precision, or None unless its error is estimated to be small.

For any w and v, with the residuals r = 1 − Zw and s = 1 − Zᵀv, the sum is Σw + v·r + s·Z⁻¹r. The
last term is the error of the solve. The rounding of Z's entries adds to both residuals.
"""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import norm

from ...scalars import TOLERANCE
from ...scalars.arrays import Array
from ...theory.accelerators.tables import Table
from .weightings import Entries, is_triangular

ROUNDING = 2 * sys.float_info.epsilon  # of an entry of Z, which is at most 1, and of its use
REFINEMENTS = 12
PROBES = 3  # random right-hand sides, whose solutions are about as large as Z⁻¹
PROBE_RESIDUAL = 0.01  # above this, they may have missed a direction in which Z is singular
BLOCK = 2**15  # entries of Z made at once, so that they stay in the processor's cache

Solver = Callable[[Array, bool], Array]  # x from Zx, or from Zᵀx if the flag is set


def is_accurate(value: float, error: float) -> bool:
    """The promise of a float magnitude: the tolerance is relative, and absolute below 1."""
    return math.isfinite(value) and error <= TOLERANCE * max(1.0, abs(value))


def in_floats(table: Table, entries: Entries) -> float | None:
    if not len(table.objects):
        return 0.0
    with np.errstate(all="ignore"):  # an overflow fails the estimate
        return (_triangular if is_triangular(table, entries) else _dense)(table, entries)


def _triangular(table: Table, entries: Entries) -> float | None:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import spsolve_triangular

    order = np.argsort(np.diff(table.starts), kind="stable")
    layout = table.cols, table.starts.astype(np.int32)
    Z = csr_array((entries(table.codes), *layout))[order][:, order]
    arrows = csr_array((np.ones(Z.nnz), Z.indices, Z.indptr))

    def solve(b: Array, transposed: bool) -> Any:
        return spsolve_triangular(Z.T if transposed else Z, b, not transposed, unit_diagonal=True)

    return _refined(Z, solve, symmetric=False, arrows=arrows)


def _dense(table: Table, entries: Entries) -> float | None:
    from scipy.linalg import issymmetric

    codes = table.dense()
    Z = np.empty(codes.shape)
    step = max(1, BLOCK // len(Z))
    for row in range(0, len(Z), step):
        Z[row : row + step] = entries(codes[row : row + step])
    symmetric = issymmetric(Z)
    values = (_refined(Z, solve, symmetric) for solve in _factorisations(Z, symmetric))
    return next((value for value in values if value is not None), None)


def _factorisations(Z: Array, symmetric: bool) -> Iterator[Solver]:
    """The cheapest first. LAPACK stores by columns, so it is handed Zᵀ."""
    from scipy.linalg import cho_solve, get_lapack_funcs, lu_solve

    def cholesky(factor: Array, b: Array, _: bool) -> Any:
        return cho_solve((factor, True), b.astype(factor.dtype), check_finite=False)

    def lu(factor: Array, pivots: Array, b: Array, transposed: bool) -> Any:
        trans: Any = int(not transposed)
        return lu_solve((factor, pivots), b.astype(factor.dtype), trans, check_finite=False)

    for kind in (np.float32, np.float64) if symmetric else ():
        potrf: Any = get_lapack_funcs("potrf", dtype=kind)
        factor, failed = potrf(Z.astype(kind).T, lower=1, clean=0, overwrite_a=1)
        if not failed:
            yield partial(cholesky, factor)
    for kind in (np.float32, np.float64):
        getrf: Any = get_lapack_funcs("getrf", dtype=kind)
        factor, pivots, failed = getrf(Z.astype(kind).T, overwrite_a=1)
        if not failed:
            yield partial(lu, factor, pivots)


def _refined(Z: Any, solve: Solver, symmetric: bool, arrows: Any = None) -> float | None:
    """Correct w and v by their residuals. A sparse Z has 1s in `arrows` where it has entries."""
    size = Z.shape[0]
    ones = np.ones(size)
    targets = np.column_stack([ones, np.random.default_rng(0).standard_normal((size, PROBES))])
    solutions, residuals = np.zeros_like(targets), targets
    v, s = np.zeros(size), ones
    for _ in range(REFINEMENTS):
        before = norm(residuals)
        solutions += solve(residuals, False)
        residuals = targets - (solutions.T @ Z.T).T
        w, r = solutions[:, 0], residuals[:, 0]
        if symmetric:
            v, s = w, r
        else:
            v += solve(s, True)
            s = ones - v @ Z
        inverse = norm(solutions) if norm(residuals) <= PROBE_RESIDUAL else math.inf
        r_noise = ROUNDING * (ones * abs(w).sum() if arrows is None else arrows @ abs(w))
        s_noise = ROUNDING * (ones * abs(v).sum() if arrows is None else abs(v) @ arrows)
        of_rounding = abs(v) @ r_noise
        of_solve = norm(abs(s) + s_noise) * inverse * norm(abs(r) + r_noise)
        negligible = max(of_rounding, TOLERANCE / 1000 * abs(w.sum()))
        if of_solve <= negligible or not norm(residuals) < before / 2:
            break
    if not 2 * ROUNDING * size * inverse < 1:  # rounding may have hidden a singular matrix
        return None
    value = float(w.sum() + v @ r)
    return value if is_accurate(value, of_rounding + of_solve) else None
