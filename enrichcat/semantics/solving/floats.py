"""Solving ZX = B in double precision, and again in ball arithmetic where rounding may spoil that.

For any w and v, with the residuals r = 1 − Zw and s = 1 − Zᵀv, the magnitude is Σw + v·r + s·Z⁻¹r.
The last term is the error of the solve. The rounding of Z's entries adds to both residuals.
Each solver gives None unless its error is small.
"""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.linalg import norm

from ... import scalars
from ...errors import TooLarge
from ...numerics.threads import blas_for
from ...scalars import TOLERANCE, Scalar
from ...scalars.arrays import Array
from ...scalars.kinds import is_expression
from ...theory.objects import object_array
from .systems import Answer, Question, System

ROUNDING = 2 * sys.float_info.epsilon  # of an entry of Z, which is at most 1, and of its use
PROBES = 3  # random right-hand sides, whose solutions are about as large as Z⁻¹
PROBE_RESIDUAL = 0.01  # above this, they may have missed a direction in which Z is singular
MARGIN = 10  # by which they may understate an error
MAX_INVERSE = 2_000  # objects of a dense inverse
PRECISIONS = (128, 256, 512, 1024, 2048, 4096)  # of balls, in bits
MAX_WORK = 2**27  # homs times bits

Solver: TypeAlias = Callable[[Array, bool], Array]  # x from Zx, or from Zᵀx if the flag is set
Ball: TypeAlias = Any  # flint.arb


def is_accurate(value: Any, error: Any) -> bool:
    """The promise of a float answer: the tolerance is relative, and absolute below 1."""
    return bool((np.isfinite(value) & (error <= TOLERANCE * np.maximum(1, abs(value)))).all())


def in_floats(system: System) -> Answer | None:
    if not system.size:
        return system.answer([], math.fsum)
    if system.inverts and system.size > MAX_INVERSE:
        if system.is_triangular:
            return None  # balls keep it sparse
        raise TooLarge(
            f"a dense Möbius function is limited to {MAX_INVERSE:,} objects, and here are "
            f"{system.size:,}: its sums are the weighting and the coweighting"
        )
    factorised = _sparse if system.is_triangular and not system.inverts else _dense
    with np.errstate(all="ignore"), blas_for(system.size):  # an overflow fails the estimate
        return _estimated(system, *factorised(system))


def _estimated(system: System, Z: Any, solve: Solver) -> Answer | None:
    """The answer, if the residuals and the size of Z⁻¹ show it to be accurate."""
    probes = np.random.default_rng(0).standard_normal((system.size, PROBES))
    targets = np.column_stack([system.right_side(), probes])
    solutions = solve(targets, False)
    residuals, inverse = targets - Z @ solutions, norm(solutions)
    if not (norm(residuals) <= PROBE_RESIDUAL and 2 * ROUNDING * system.size * inverse < 1):
        return None  # rounding may have hidden a singular matrix
    X, R = solutions[:, :-PROBES], residuals[:, :-PROBES]
    noise = _noise(Z, X)
    doubt = abs(R) + noise
    if system.question is Question.TOTAL:
        v = solve(np.ones_like(X), True)
        of_solve = norm(abs(1 - Z.T @ v) + _noise(Z.T, v)) * inverse * norm(doubt)
        value = float(X.sum() + np.vdot(v, R))
        return {0: value} if is_accurate(value, np.vdot(abs(v), noise) + of_solve) else None
    if system.inverts:  # the error is Z⁻¹ of the residual and the noise
        errors = np.outer(abs(X).sum(axis=1), doubt.max(axis=0))
    else:
        errors = MARGIN * abs(solve(doubt * probes, False)).max()
    values = np.where(abs(X) <= errors, 0, X).ravel()  # what cannot be told from 0 is 0
    places = np.flatnonzero(values) if system.inverts else np.arange(system.size)
    answer = zip(places.tolist(), values[places].tolist(), strict=True)
    return dict(answer) if is_accurate(X, errors) else None


def _noise(Z: Any, X: Array) -> Any:
    """What rounding may add to each entry of ZX."""
    if isinstance(Z, np.ndarray):
        return np.broadcast_to(ROUNDING * abs(X).sum(axis=0), X.shape)
    # The rounding of z = exp(−td) goes as z(1 + td), which is not much above √z.
    return ROUNDING * (Z.sqrt() @ abs(X))


def _sparse(system: System) -> tuple[Any, Solver]:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import spsolve_triangular

    table = system.table
    order = np.argsort(np.diff(table.starts), kind="stable")
    Z = csr_array((_entries(system)[table.codes], table.cols, table.starts.astype(np.int32)))
    lower = Z[order][:, order]

    def solve(b: Array, transposed: bool) -> Array:
        x, L = np.empty_like(b), lower.T if transposed else lower
        x[order] = spsolve_triangular(L, b[order], not transposed, unit_diagonal=True)
        return x

    return Z, solve


def _dense(system: System) -> tuple[Any, Solver]:
    """By Cholesky, or else by LU. LAPACK stores by columns, so it is handed Zᵀ."""
    from scipy import linalg

    Z = _entries(system)[system.table.dense()]
    if linalg.issymmetric(Z):
        with suppress(linalg.LinAlgError):
            factor = linalg.cho_factor(Z.T, lower=True, check_finite=False)
            return Z, lambda b, _: linalg.cho_solve(factor, b, check_finite=False)
    lu, pivots, _ = linalg.lapack.dgetrf(Z.T)  # a zero pivot makes the solutions infinite
    return Z, lambda b, transposed: linalg.lapack.dgetrs(lu, pivots, b, trans=not transposed)[0]


def _entries(system: System) -> Array:
    """As floats, though a hom may be beyond every float. NaN marks one that is in doubt."""
    homs: Array = system.table.values
    if homs.dtype != object:
        homs, t = np.asarray(homs), float(system.t)
        return np.exp(homs * -t) if system.costs else homs**t
    from ...scalars.exact.bits import working_precision

    with working_precision(PRECISIONS[0]):
        balls = _balls(system)
    return np.array([float(z) if float(z.rad()) < ROUNDING / 8 else math.nan for z in balls])


def in_balls(system: System) -> Answer | None:
    """The answer found again from the homs, on balls that are sure to hold it."""
    import flint

    def answer() -> Answer:
        if system.is_triangular:
            return system.substituted(_balls(system), add=sum)
        Z: Any = flint.arb_mat(_balls(system)[system.table.dense()].tolist())
        X = Z.solve(flint.arb_mat(system.right_side().tolist()), nonstop=True)
        return system.answer(X.entries())

    return narrowed(answer, len(system.table.rows) if system.is_triangular else system.size**2)


def _balls(system: System) -> Array:
    """hom^t, or exp(−t · hom) for costs."""
    homs, t, zero = system.table.values.tolist(), enclosure(system.t), enclosure(0)
    if system.costs:
        return object_array(zero if d == math.inf else (-t * enclosure(d)).exp() for d in homs)
    return object_array(zero if hom == 0 else enclosure(hom) ** t for hom in homs)


def enclosure(x: Scalar) -> Ball:
    """A ball around a real number. A float stands for just the number that it is."""
    import flint

    if is_expression(x := scalars.scalar(x)):
        from ...scalars.exact.constants import ball

        return ball(x).real
    return flint.arb(float(x) if isinstance(x, float) else flint.fmpq(x.numerator, x.denominator))


def narrowed(answer: Callable[[], Answer], homs: int) -> Answer | None:
    """The balls of an answer as floats, at the first precision that pins them down."""
    from ...scalars.exact.bits import working_precision

    for bits in PRECISIONS:
        if homs * bits <= MAX_WORK:
            with working_precision(bits):
                balls = answer()
            middles = np.array([float(ball) for ball in balls.values()])
            if is_accurate(middles, np.array([float(ball.rad()) for ball in balls.values()])):
                return {i: 0.0 if ball.contains(0) else float(ball) for i, ball in balls.items()}
    return None


def refusal(question: Question, t: Scalar) -> TooLarge:
    return TooLarge(
        f"rounding would spoil the {question.value} at t = {t}, and more precision passes the "
        f"limit of {PRECISIONS[-1]:,} bits, or of {MAX_WORK:,} homs times bits: take another t, "
        "fewer objects or exact numbers, or merge objects that almost coincide"
    )
