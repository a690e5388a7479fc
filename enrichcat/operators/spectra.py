"""Eigenvalues and what follows from them: exact for small exact operators, floats for the rest.

In floats, the work is on Gram factors F with A = Σ Fᵢ Fᵢ*, one connected block at a time.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from .. import scalars
from ..errors import TooLarge, Undecided
from ..numerics import eigen
from ..numerics.eigen import Sparse, blocks, cholesky, dense, gram, pivoted_cholesky
from ..numerics.threads import blas_for
from ..scalars import Scalar
from ..scalars.arrays import Array
from ..scalars.precision import DOUBLE, Precision
from .order import deciding
from .order.deciding import allowance, labelled
from .terms.combination import MAX_DENSE, SMALL, Combination, require_in_range
from .terms.parts import Vector

CONFIRMED = Fraction(1, 10**6)  # the relative error of a float graded hom of exact operators
NOISE = 64 * np.finfo(float).eps  # relative to the largest eigenvalue of a block
LEGIBLE = 1e-11  # an eigenvalue below this, in the same way, has too few right digits to show
FAINT = 1e-3  # an entropy below this may come from light blocks, which are best taken one by one


def _is_exact(*operators: Combination) -> bool:
    """Whether ranks and ranges are found exactly. Symbols leave no other way."""
    return any(each.symbolic for each in operators) or all(each.exact for each in operators)


def _is_small(*operators: Combination) -> bool:
    """Whether to look for exact eigenvalues."""
    return any(each.symbolic for each in operators) or all(
        each.exact and len(each.labels) <= SMALL for each in operators
    )


def _or_floats(*operators: Combination) -> suppress:
    """Go on past an exact answer that is out of reach, where floats can give one.

    sympy overflows on the roots of some integers above 10³⁰⁸.
    """
    symbolic = any(each.symbolic for each in operators)
    return suppress(*() if symbolic else (Undecided, OverflowError))


def rank(A: Combination) -> int:
    """How many eigenvalues are not 0, or with floats, not within the tolerance of 0."""
    if (pairs := _diagonal_spectrum(A)) is not None:
        return len(pairs)
    if _is_exact(A):
        return deciding.rank(A)
    values = _eigenvalues(A)
    return int((values > A.precision.tolerance * values.max(initial=0)).sum())


def spectrum(A: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
    """The non-zero λ with Av = λv, or the k largest, with orthonormal v."""
    if k == 0:
        return []
    if (pairs := _diagonal_spectrum(A)) is not None:
        return pairs[:k]
    if _is_small(A):
        from .order import algebra

        with _or_floats(A):
            return algebra.spectrum(A, k)
    pairs = _float_spectrum(A, k)
    if not A.exact:
        return [(x, v) for x, v in pairs if x > A.precision.tolerance * pairs[0][0]]
    if len(pairs) not in (k, len(A.labels)) and len(pairs) < rank(A):
        raise Undecided(f"only {len(pairs):,} of the eigenvalues are large enough for floats")
    return pairs


def entropy(density: Combination) -> Scalar:
    """−Σ λ ln λ."""
    if density.symbolic:
        from .order import algebra

        return algebra.entropy(density)
    if pairs := _diagonal_spectrum(density):
        largest, *others = (float(scalars.rounded(x)) for x, _ in pairs)
        return _entropy(others, largest)
    if (matrix := density.written) is not None:
        *others, largest = np.linalg.eigvalsh(matrix).tolist()
        noise = max(NOISE * largest, density.rounding())
        found = _entropy([x for x in others if x > noise], largest)
        if found > FAINT or matrix[0].all():
            return found
    *others, largest = np.sort(_eigenvalues(density)).tolist()
    return _entropy(others, largest)


def fidelity(A: Combination, B: Combination) -> Scalar:
    """(tr √(√A·B·√A))² for two densities: the squared sum of the singular values of F·G*."""
    if _is_small(A, B):
        from .order import algebra

        with _or_floats(A, B):
            return algebra.fidelity(A, B)
    if A.written is not None and B.written is not None and A.labels == B.labels:
        with blas_for(len(A.labels)):
            F, G = _root(A.written, A.precision), _root(B.written, B.precision)
            if F is not None and G is not None:
                return min(1.0, float(np.linalg.svdvals(F @ G.conj().T).sum()) ** 2)
    products = (_short(a) @ _short(b).conj().T for a, b in _pairs(A, B, shared=True))
    return min(1.0, float(sum(np.linalg.svdvals(product).sum() for product in products)) ** 2)


def grade(A: Combination, B: Combination) -> Scalar:
    """The largest k ≤ 1 with k·B ≤ A."""
    if (k := grade_at_sight(A, B)) is not None:
        return k
    if deciding.decide(B, A).holds:
        return Fraction(1) if A.exact and B.exact else 1.0
    if not _is_exact(A, B):
        return _float_grade(A, B, allowance(B))
    is_by_cases = scalars.current_path() and (A.symbolic or B.symbolic)
    with suppress(*[Undecided] if is_by_cases else []):  # the algebra follows ranges that vary
        if not deciding.spans(A, B):
            return Fraction(0)
    if _is_small(A, B):
        from .order import algebra

        with _or_floats(A, B):
            return algebra.grade(A, B)
    return _confirmed_grade(A, B)


def grade_at_sight(A: Combination, B: Combination) -> Scalar | None:
    """The graded hom of exact numbers, where it needs no eigenvalue. Otherwise None.

    No k can pass the least ratio of the diagonals, so that is the answer if it has k·B ≤ A.
    """
    if A.symbolic or B.symbolic or not (A.exact and B.exact):
        return None
    bounds, k = A.diagonal_on(B.diagonal), Fraction(1)
    for label, value in B.diagonal.items():
        ratio = scalars.divide(bounds.get(label, 0), value)
        k = k if scalars.leq(k, ratio) else ratio
    if k == 0 or (A.is_diagonal and B.is_diagonal):
        return k
    quick = deciding.by_nested_rows, deciding.by_cancelling
    return k if deciding.decide(B.times(k), A, quick).holds else None


def _confirmed_grade(A: Combination, B: Combination) -> float:
    """Floats propose k, and the exact order confirms that the answer is next to it."""
    unit = scalars.divide(1, A.trace())
    k = _float_grade(A.times(unit), B.times(unit), noise=None)
    below, above = Fraction(k) * (1 - CONFIRMED), Fraction(k) * (1 + CONFIRMED)
    if (
        k > 0
        and deciding.decide(B.times(below), A).holds
        and (above > 1 or deciding.decide(B.times(above), A).holds is False)
    ):
        return k
    raise Undecided("the graded hom is too near a singular case for floats: ask hom_at_least")


def _diagonal_spectrum(A: Combination) -> list[tuple[Scalar, Vector]] | None:
    """That of a small diagonal of rationals, which needs neither sympy nor scipy. Else None."""
    if not A.exact or A.symbolic or not A.is_diagonal or len(A.labels) > SMALL:
        return None
    entries = [(x, y) for y in A.labels if (x := A.diagonal.get(y, 0)) != 0]
    if not all(isinstance(x, int | Fraction) for x, _ in entries):
        return None
    entries.sort(key=lambda entry: -entry[0])
    return [(Fraction(x), {y: Fraction(1)}) for x, y in entries]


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


def _eigenvalues(operator: Combination) -> Array:
    """Those that stand out from rounding."""
    rows, found = _factor(operator, operator), [np.zeros(0)]
    for F in (rows[at][:, columns] for at, columns in blocks(rows)):
        values = np.linalg.eigvalsh(_gram(F if F.shape[1] <= F.shape[0] else F.T))
        found.append(values[values > NOISE * values[-1]])
    return np.concatenate(found)


def _entropy(others: list[float], largest: float) -> float:
    """From the positive eigenvalues. The largest share is 1 − rest, which may round to 1."""
    total = sum(others) + largest
    shares = [share for x in others if (share := x / total)]
    rest = sum(shares)
    return abs(sum(map(mul, shares, map(math.log, shares))) + (1 - rest) * math.log1p(-rest))


def _float_spectrum(operator: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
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
        values, vectors = eigen.largest(lambda v: transposed @ (conjugate @ v), n, k, rows.dtype)
    elif n <= m:
        values, vectors = eigen.largest(_gram(rows), n, k)
    else:  # FF* has the same eigenvalues as F*F, and is smaller
        values, mixtures = eigen.largest(_gram(conjugate.T), m, k)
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
    return _pivoted(matrix, np.sqrt(matrix.diagonal().real), flat)


def _pivoted(matrix: Array, scales: Array, flat: float) -> tuple[Array, Array]:
    """The same for a dense matrix. Each label is scaled first, so that light ones are not lost."""
    divisors = np.where(scales > 0, scales, 1)
    factor, order = pivoted_cholesky(matrix / divisors / divisors[:, None], flat)
    return factor[:, np.argsort(order)] * scales, order[: len(factor)]


def _float_grade(A: Combination, B: Combination, noise: float | None) -> float:
    """1/‖K‖², for the K that gives the rows of B as combinations of independent rows of A.

    It is 0 if more of B than the `noise` lies outside the range of A. None says that none does.
    """
    from scipy.linalg import solve_triangular

    norm, blur = 1.0, (4 * deciding.precision(A, B).epsilon) ** 2  # of a row that was rounded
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


def _root(matrix: Array, precision: Precision) -> Array | None:
    """F with A = F*F, and no row that is only rounding, for a matrix of floats. Or None."""
    F, epsilon = cholesky(matrix), precision.epsilon
    if F is not None and (F.diagonal().real ** 2 > epsilon**0.5 * matrix.diagonal().real).all():
        return F  # no pivot has lost half its digits
    if precision is not DOUBLE:
        return None
    peaks = abs(matrix).max(axis=0)
    F, _ = _pivoted(matrix, np.sqrt(peaks), 4 * len(matrix) * epsilon)
    # A matrix that is positive only within the tolerance can make the rows overshoot.
    missed = abs((abs(F) ** 2).sum(axis=0) - matrix.diagonal().real)
    return F if len(F) and (missed <= NOISE * len(matrix) * peaks).all() else None
