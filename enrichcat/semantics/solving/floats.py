"""Solving ZX = B in double precision. The answer is None unless its error is estimated to be small.

For any w and v, with the residuals r = 1 − Zw and s = 1 − Zᵀv, the magnitude is Σw + v·r + s·Z⁻¹r.
The last term is the error of the solve. The rounding of Z's entries adds to both residuals.
"""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import norm

from ...errors import TooLarge
from ...numerics.threads import blas_for
from ...scalars import TOLERANCE
from ...scalars.arrays import Array
from ...theory.accelerators.tables import Table
from .questions import Answer, Question
from .substitution import Entries, is_triangular

ROUNDING = 2 * sys.float_info.epsilon  # of an entry of Z, which is at most 1, and of its use
REFINEMENTS = 12
PROBES = 3  # random right-hand sides, whose solutions are about as large as Z⁻¹
PROBE_RESIDUAL = 0.01  # above this, they may have missed a direction in which Z is singular
MARGIN = 10  # by which they may understate an error
MAX_INVERSE = 2_000  # objects of a dense inverse
BLOCK = 2**15  # entries of Z made at once, so that they stay in the processor's cache

Solver = Callable[[Array, bool], Array]  # x from Zx, or from Zᵀx if the flag is set


class System(NamedTuple):
    """Z with a factorisation. An entry of a sparse Z is rounded by `ROUNDING` times `sizes`."""

    Z: Any
    solve: Solver
    symmetric: bool
    sizes: Any = None

    def noise(self, x: Array, transposed: bool = False) -> Any:
        """What rounding may add to each entry of Zx, or of Zᵀx."""
        if self.sizes is None:
            return np.broadcast_to(ROUNDING * abs(x).sum(axis=0), x.shape)
        return ROUNDING * ((self.sizes.T if transposed else self.sizes) @ abs(x))


def is_accurate(value: float, error: float) -> bool:
    """The promise of a float answer: the tolerance is relative, and absolute below 1."""
    return math.isfinite(value) and error <= TOLERANCE * max(1.0, abs(value))


def in_floats(question: Question, table: Table, entries: Entries) -> Answer | None:
    if not (size := len(table.objects)):
        return question.answer([], math.fsum)
    with np.errstate(all="ignore"), blas_for(size):  # an overflow fails the estimate
        triangular = is_triangular(table, entries)
        if question is not Question.INVERSE:
            systems = [_triangular(table, entries)] if triangular else _dense(table, entries)
        elif size <= MAX_INVERSE:
            systems = _dense(table, entries, [np.float64])
        elif triangular:
            return None  # balls keep it sparse
        else:
            raise TooLarge(
                f"a dense Möbius function is limited to {MAX_INVERSE:,} objects, and here are "
                f"{size:,}: its sums are the weighting and the coweighting"
            )
        solve = _total if question is Question.TOTAL else partial(_solution, question)
        return next((answer for answer in map(solve, systems) if answer is not None), None)


def _triangular(table: Table, entries: Entries) -> System:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import spsolve_triangular

    order = np.argsort(np.diff(table.starts), kind="stable")
    Z = csr_array((entries(table.codes), table.cols, table.starts.astype(np.int32)))
    lower = Z[order][:, order]

    def solve(b: Array, transposed: bool) -> Array:
        x, L = np.empty_like(b), lower.T if transposed else lower
        x[order] = spsolve_triangular(L, b[order], not transposed, unit_diagonal=True)
        return x

    # The rounding of z = exp(−td) goes as z(1 + td), which is not much above √z.
    return System(Z, solve, symmetric=False, sizes=Z.sqrt())


def _dense(
    table: Table, entries: Entries, kinds: Sequence[type] = (np.float32, np.float64)
) -> Iterable[System]:
    from scipy.linalg import issymmetric

    codes = table.dense()
    Z = np.empty(codes.shape)
    step = max(1, BLOCK // len(Z))
    for row in range(0, len(Z), step):
        Z[row : row + step] = entries(codes[row : row + step])
    symmetric = issymmetric(Z)
    return (System(Z, solve, symmetric) for solve in _factorisations(Z, symmetric, kinds))


def _factorisations(Z: Array, symmetric: bool, kinds: Sequence[type]) -> Iterator[Solver]:
    """The cheapest first. LAPACK stores by columns, so it is handed Zᵀ."""
    from scipy.linalg import cho_solve, get_lapack_funcs, lu_solve

    def cholesky(factor: Array, b: Array, _: bool) -> Any:
        return cho_solve((factor, True), b.astype(factor.dtype), check_finite=False)

    def lu(factor: Array, pivots: Array, b: Array, transposed: bool) -> Any:
        trans: Any = int(not transposed)
        return lu_solve((factor, pivots), b.astype(factor.dtype), trans, check_finite=False)

    for kind in kinds if symmetric else ():
        potrf: Any = get_lapack_funcs("potrf", dtype=kind)
        factor, failed = potrf(Z.astype(kind).T, lower=1, clean=0, overwrite_a=1)
        if not failed:
            yield partial(cholesky, factor)
    for kind in kinds:
        getrf: Any = get_lapack_funcs("getrf", dtype=kind)
        factor, pivots, failed = getrf(Z.astype(kind).T, overwrite_a=1)
        if not failed:
            yield partial(lu, factor, pivots)


def _probes(size: int) -> Array:
    return np.random.default_rng(0).standard_normal((size, PROBES))


def _refinements(system: System, B: Array) -> Iterator[tuple[Array, Array, float]]:
    """Ever better X, each with its residual and about the size of Z⁻¹, while they improve."""
    targets = np.column_stack([B, _probes(len(B))])
    solutions, residuals = np.zeros_like(targets), targets
    for _ in range(REFINEMENTS):
        before = norm(residuals)
        solutions += system.solve(residuals, False)
        residuals = targets - (solutions.T @ system.Z.T).T
        inverse = float(norm(solutions)) if norm(residuals) <= PROBE_RESIDUAL else math.inf
        yield solutions[:, :-PROBES], residuals[:, :-PROBES], inverse
        if not norm(residuals) < before / 2:
            return


def _is_regular(size: int, inverse: float) -> bool:
    """Otherwise rounding may have hidden a singular matrix."""
    return 2 * ROUNDING * size * inverse < 1


def _total(system: System) -> Answer | None:
    """Correct w and v by their residuals, until the sum is known well enough."""
    size = system.Z.shape[0]
    ones = np.ones(size)
    v, s = np.zeros(size), ones
    for X, R, inverse in _refinements(system, ones):
        w, r = X[:, 0], R[:, 0]
        if system.symmetric:
            v, s = w, r
        else:
            v += system.solve(s, True)
            s = ones - v @ system.Z
        r_noise, s_noise = system.noise(w), system.noise(v, transposed=True)
        of_rounding = abs(v) @ r_noise
        of_solve = norm(abs(s) + s_noise) * inverse * norm(abs(r) + r_noise)
        if of_solve <= max(of_rounding, TOLERANCE / 1000 * abs(w.sum())):
            break
    value = float(w.sum() + v @ r)
    right = _is_regular(size, inverse) and is_accurate(value, of_rounding + of_solve)
    return {0: value} if right else None


def _solution(question: Question, system: System) -> Answer | None:
    """The error is Z⁻¹ of the residual and the noise. What cannot be told from 0 is 0."""
    size, whole = system.Z.shape[0], question is Question.INVERSE
    for X, R, inverse in _refinements(system, np.eye(size) if whole else np.ones(size)):  # noqa: B007
        noise = system.noise(X)
        if (abs(R) <= noise).all():
            break
    doubt = abs(R) + noise
    if whole:
        errors = np.outer(abs(X).sum(axis=1), doubt.max(axis=0))
    else:
        errors = np.full_like(X, MARGIN * abs(system.solve(doubt * _probes(size), False)).max())
    if not (_is_regular(size, inverse) and (errors <= TOLERANCE * np.maximum(1, abs(X))).all()):
        return None
    values = np.where(abs(X) <= errors, 0, X).ravel()
    places = np.flatnonzero(values) if whole else np.arange(size)
    return dict(zip(places.tolist(), values[places].tolist(), strict=True))
