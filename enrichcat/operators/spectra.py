"""Eigenvalues and what follows from them: exact for small exact operators, floats for the rest.

The float work is on Gram factors F, with A = Σ Fᵢ Fᵢ*, one connected block at a time.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from .. import scalars
from ..errors import TooLarge, Undecided
from ..scalars import TOLERANCE, Scalar
from .order import deciding
from .order.decision import Vector
from .order.floats import MAX_DENSE, SMALL, blocks, gram, labelled
from .terms.combination import Combination, dense
from .terms.parts import Array

NOISE = 64 * np.finfo(float).eps  # relative to the largest eigenvalue of a block


def _is_small(*operators: Combination) -> bool:
    """Whether to look for an exact answer. Symbols leave no other way."""
    return any(each.symbolic for each in operators) or all(
        each.exact and len(each.labels) <= SMALL for each in operators
    )


def _or_floats(*operators: Combination) -> suppress:
    """Go on past an exact answer that is out of reach, where floats can give one.

    sympy overflows on the roots of some integers above 10³⁰⁸.
    """
    symbolic = any(each.symbolic for each in operators)
    return suppress(*() if symbolic else (Undecided, OverflowError))


def _factor(operator: Combination) -> Any:
    rows, signs = operator.factor(operator.place)
    return rows[signs > 0]


def _gram(rows: Any) -> Array:
    """Σ Fᵢ Fᵢ*, dense."""
    if (n := rows.shape[1]) > MAX_DENSE:
        raise TooLarge(
            f"a block of {n:,} labels passes the limit of {MAX_DENSE:,} for an answer that needs "
            "all of its eigenvalues; only spectrum(k), for the largest, works at any size"
        )
    return gram(rows)


def _pieces(rows: Any) -> Iterator[tuple[Any, Array]]:
    """Each block's factor and columns."""
    found = list(blocks(rows))
    if found:
        rows = rows[np.concatenate([at for at, _ in found])][
            :, np.concatenate([j for _, j in found])
        ]
    i = j = 0
    for at, columns in found:
        yield rows[i : (i := i + len(at)), j : (j := j + len(columns))], columns


def float_eigenvalues(operator: Combination) -> Array:
    """All the non-zero ones, and perhaps some zeros."""
    smaller = (F if F.shape[1] <= F.shape[0] else F.T for F, _ in _pieces(_factor(operator)))
    return np.concatenate([[], *(np.linalg.eigvalsh(_gram(F)) for F in smaller)])


def _top(rows: Any, k: int | None) -> tuple[Array, Array]:
    """A block's eigenvalues, at least the k largest, and its eigenvectors as columns."""
    m, n = rows.shape
    wide = False
    if k is not None and min(m, n) > max(SMALL, 4 * k):
        from scipy.sparse.linalg import aslinearoperator, eigsh

        product = aslinearoperator(rows.T) @ aslinearoperator(rows.conj())
        values, vectors = eigsh(product, k, v0=np.random.default_rng(0).random(n))
    else:
        values, vectors = np.linalg.eigh(_gram(rows.conj().T if (wide := n > m) else rows))
    kept = np.argsort(-values)[:k]
    kept = kept[values[kept] > NOISE * values.max()]
    return values[kept], rows.T @ vectors[:, kept] if wide else vectors[:, kept]


def _float_spectrum(operator: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
    rows, found = _factor(operator), list[tuple[float, Array, Array]]()
    weights = (abs(rows) ** 2).sum(axis=0)
    # No eigenvalue of a block exceeds its trace.
    for at, columns in sorted(blocks(rows), key=lambda block: -weights[block[1]].sum()):
        if k is not None and len(found) == k and weights[columns].sum() <= found[-1][0]:
            break
        values, vectors = _top(rows[at][:, columns], k)
        found += [(x, v, columns) for x, v in zip(values.tolist(), vectors.T, strict=True)]
        found = found if k is None else sorted(found, key=lambda each: -each[0])[:k]
    found.sort(key=lambda each: -each[0])
    floor = 0 if operator.exact or not found else TOLERANCE * found[0][0]
    return [
        (x, labelled([operator.labels[j] for j in columns.tolist()], _unit(v)))
        for x, v, columns in found
        if x > floor
    ]


def _unit(vector: Array) -> Array:
    """Of length 1, with its largest component positive."""
    turned: Array = vector / vector[abs(vector).argmax()]
    return turned / float(np.linalg.norm(turned))


def spectrum(operator: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
    if k == 0:
        return []
    if _is_small(operator):
        from . import eigen

        with _or_floats(operator):
            return eigen.spectrum(operator, k)
    return _float_spectrum(operator, k)


def entropy(density: Combination) -> Scalar:
    if density.symbolic:
        from .eigen import eigenvalues

        return scalars.total(-x * scalars.log(x) for x in eigenvalues(density))
    values = float_eigenvalues(density)
    values = values[values > NOISE * values.max()]
    values /= values.sum()
    return abs(float(values @ np.log(values)))


def _pairs(A: Combination, B: Combination, *, shared: bool) -> Iterator[tuple[Any, Any]]:
    """The factors of A and B on each block that B reaches, perhaps on their shared columns only."""
    from scipy.sparse import vstack

    place = Combination([*A.terms, *B.terms]).place
    a, b = (rows[signs > 0] for rows, signs in (A.factor(place), B.factor(place)))
    rows, first = vstack([a, b], format="csr"), a.shape[0]
    if shared:
        rows = rows[:, (abs(a).sum(axis=0) > 0) & (abs(b).sum(axis=0) > 0)]
    for at, columns in blocks(rows):
        if at[-1] >= first:
            yield rows[at[at < first]][:, columns], rows[at[at >= first]][:, columns]


def _short(rows: Any) -> Array:
    """A dense factor of the same operator, with no more rows than columns."""
    if rows.shape[0] <= rows.shape[1] and rows.shape[0] * rows.shape[1] <= MAX_DENSE**2:
        return dense(rows)
    return _cholesky(_gram(rows), NOISE)[0]


def _cholesky(matrix: Array, flat: float) -> tuple[Array, Array]:
    """A factor with independent rows, and the columns on which it is triangular."""
    from scipy.linalg import lapack

    scale = np.sqrt(matrix.diagonal().real)
    unit = matrix.conj() / np.maximum(np.outer(scale, scale), np.finfo(float).tiny)
    factorise: Any = lapack.zpstrf if np.iscomplexobj(unit) else lapack.dpstrf
    factor, order, rank, _ = factorise(unit, tol=flat)
    return np.triu(factor[:rank])[:, np.argsort(order)] * scale, order[:rank] - 1


def fidelity(A: Combination, B: Combination) -> Scalar:
    """Of two densities."""
    if _is_small(A, B):
        from . import eigen

        with _or_floats(A, B):
            return eigen.fidelity(A, B)
    singular = (
        np.linalg.svd(_short(a) @ _short(b).conj().T, compute_uv=False)
        for a, b in _pairs(A, B, shared=True)
    )
    return min(1.0, float(sum(values.sum() for values in singular)) ** 2)


def grade(A: Combination, B: Combination) -> Scalar:
    """The largest k ≤ 1 with k·B ≤ A."""
    scalars.note(A, B)
    exact = A.symbolic or B.symbolic or (A.exact and B.exact)
    if exact and not _spans(A, B):
        return Fraction(0)
    if _is_small(A, B):
        from . import eigen

        with _or_floats(A, B):
            return eigen.grade(A, B)
    return _float_grade(A, B, np.inf if exact else TOLERANCE * deciding.size(B))


def _spans(A: Combination, B: Combination) -> bool:
    """Whether the range of B lies in that of A, exactly."""
    if not B.symbolic and not B.diagonal.keys() <= A.diagonal.keys():
        return False
    both = Combination.net([*A.terms, *B.terms])
    return deciding.shares_rows(B, A) or deciding.rank(A) == deciding.rank(both)


def _float_grade(A: Combination, B: Combination, noise: float) -> float:
    """1/‖K‖², for the K that gives the rows of B as combinations of independent rows of A.

    It is 0 if more of B than the noise lies outside the range of A.
    """
    from scipy.linalg import solve_triangular

    worst = 1.0
    for a, b in _pairs(A, B, shared=False):
        (factor, pivots), b = _cholesky(_gram(a), NOISE * a.shape[1]), _short(b)
        K = solve_triangular(factor[:, pivots], b[:, pivots].T, trans="T").T
        if noise < np.inf and (abs(b - K @ factor) ** 2).sum(axis=0).max() > noise:
            return 0.0
        if K.size:
            worst = max(worst, np.linalg.eigvalsh(gram(K if len(K) > len(pivots) else K.T))[-1])
    return float(1 / worst)
