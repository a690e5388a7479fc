"""Is a large signed sum of squares positive? Shrink it exactly, then confirm what floats see.

Floats propose, and bounds on their rounding errors confirm. With unit roundoff u, a sum of k
products is off by at most about k·u times the sum of their sizes, in any order. Each bound below is
taken several times over.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import attrs
import numpy as np

from ...errors import Undecided
from ...numerics.eigen import (
    Sparse,
    U,
    conjugate_gradients,
    dense,
    is_definite,
    lowest,
    pivoted_cholesky,
)
from ...scalars.arrays import Array
from ..terms.amplitudes import pointers
from ..terms.parts import Vector
from .signed_squares import MAX_ROUNDS, SignedSquares

MAX_BLOCK = 6000  # labels of a connected block that is factored as a dense matrix of floats
MAX_ITERATED = 50_000_000  # entries of a larger block, times its negative rows
MAX_KERNEL = 24  # labels in one vector of a kernel that is removed exactly
MAX_ITERATIONS = 600
STRIDE = 12  # iterations between two looks at the answer
MARGIN = 1e-6  # far above the relative rounding error of the sums of positive terms here
RANGE = 1 << 200  # of weights and counts, within which nothing overflows or underflows
FLAT = 1e-9  # a pivot below this may be a zero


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


def refutation(squares: SignedSquares) -> Callable[[], Vector | None] | None:
    """None if the sum is positive, and otherwise a function that returns a witness."""
    core, dropped = squares.peeled()
    for block in core.blocks(core.negative):
        found = _by_contraction(block) or _rank_or_witness(block)
        if not isinstance(found, int):
            return partial(_lift, squares, dropped, found)
    return None


def rank(squares: SignedSquares) -> int:
    """The rank of a positive sum."""
    count = 0
    for _ in range(0 if squares.negative.any() else MAX_ROUNDS):
        # A row with one entry spans its column, which the other rows may then forget.
        spanned = squares.uses(squares.lengths == 1)
        squares, dropped = squares.on(~spanned).condensed().peeled()
        found = int(spanned.sum()) + len(dropped)
        count += found
        if not found:
            break
    ranks = map(_rank_or_witness, squares.blocks(np.ones(len(squares.lengths), dtype=bool)))
    return count + sum(rank for rank in ranks if isinstance(rank, int))


def _by_contraction(block: SignedSquares) -> bool | Vector:
    """As `_contraction`, where that is the quicker way or the only one."""
    n, k = len(block.basis), int(block.negative.sum())
    quicker = n > 300 + 20 * k or (n > MAX_BLOCK and k * (len(block.rows) + n) <= MAX_ITERATED)
    if not (quicker and k * n <= MAX_ITERATED and Rounded.fits(block)):
        return False
    found = _contraction(Rounded(block))
    return found if isinstance(found, bool) else {block.basis[j]: x for j, x in found.items()}


def _rank_or_witness(block: SignedSquares) -> int | Vector:
    if len(block.basis) > MAX_BLOCK:
        raise Undecided(f"a block of {len(block.basis):,} labels passes the limit of {MAX_BLOCK:,}")
    if Rounded.fits(block) and (found := _by_floats(block)) is not None:
        return found
    from .elimination import rank_or_witness

    return rank_or_witness(block.combination())


def _by_floats(block: SignedSquares) -> int | Vector | None:
    rounded = Rounded(block)
    matrix, error = rounded.matrix()
    if is_definite(matrix, error):
        return len(matrix)
    kept, rest, vectors = _flat_directions(matrix)
    if not len(rest):
        return None
    value, direction = lowest(matrix[rest] @ vectors)
    if value < 0 and (witness := rounded.witness(vectors @ direction)):
        return {block.basis[j]: x for j, x in witness.items()}
    if value < -FLAT and (witness := rounded.witness(lowest(matrix)[1])):
        return {block.basis[j]: x for j, x in witness.items()}
    for vector in vectors.T:
        found = _in_kernel(block, abs(vector) > FLAT**0.5 * abs(vector).max(), rest)
        if found is not True:
            return found or None
    # Each column of the rest is a combination of those kept, if those are independent.
    return len(kept) if not len(kept) or is_definite(matrix[np.ix_(kept, kept)], error) else None


def _in_kernel(block: SignedSquares, columns: Array, rest: Array) -> bool | Vector:
    """Whether these columns, of which one is in the rest, are shown to be dependent.

    A witness on them is returned if one turns up.
    """
    from .elimination import of_table

    if columns.sum() > MAX_KERNEL or columns[rest].sum() != 1:
        return False
    labels = [block.basis[j] for j in np.flatnonzero(columns).tolist()]
    local = block.on(columns).condensed()
    unsigned = attrs.evolve(block, counts=abs(block.counts)).on(columns).condensed()
    if of_table(unsigned.combination().table(labels)) != len(labels):
        return True  # every row vanishes on one vector
    found = of_table(local.combination().table(labels))
    if not isinstance(found, int):
        return {labels[i]: x for i, x in found.items()}
    if found == len(labels):
        return False
    import sympy

    near = block.take(block.touches(columns)).combination()
    image = sympy.Matrix(near.table(near.labels, labels))
    return of_table((image.T * image).expand().tolist()) != len(labels)


def _lift(squares: SignedSquares, dropped: list[tuple[int, int]], witness: Vector) -> Vector | None:
    """Extend a witness so that the rows that were dropped nearly vanish on it."""
    import flint

    from ...scalars.exact.bits import working_precision
    from .elimination import rounded

    place = {squares.basis[j]: j for j in np.unique(squares.columns).tolist()}
    columns, weights = (
        np.split(each, squares.starts[1:]) for each in (squares.columns, squares.weights)
    )

    def dot(row: int, vector: dict[int, Any]) -> Any:
        pairs = zip(columns[row].tolist(), weights[row].tolist(), strict=True)
        return sum((flint.arb(w).sqrt() * vector[j] for j, w in pairs if j in vector), flint.arb(0))

    def form(vector: dict[int, Any]) -> Any:
        rows = np.flatnonzero(squares.touches(np.isin(np.arange(len(squares.basis)), list(vector))))
        dots = ((squares.counts[row], dot(row, vector)) for row in rows.tolist())
        return sum((count * x * x for count, x in dots), flint.arb(0))

    for bits in (1 << k for k in range(7, 20)):
        with working_precision(bits):
            vector = {place[x]: flint.arb(int(value)) for x, value in witness.items()}
            for row, j in reversed(dropped):
                if not (x := dot(row, vector)).is_zero():
                    vector[j] = -x / dot(row, {j: 1})
            if lifted := rounded(vector, form):
                return {squares.basis[j]: Fraction(x) for j, x in lifted.items()}
    return None


def _flat_directions(matrix: Array) -> tuple[Array, Array, Array]:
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


def _contraction(rounded: Rounded) -> bool | dict[int, Fraction]:
    """True if PᵀP − NᵀN is surely positive, a witness if surely not, and False if it is not told.

    This suits a large sparse P and a few rows N, as it makes no large dense matrix. It holds when
    N = K·P for a contraction K. Conjugate gradients give K up to an error E, and then
    ‖Nv‖ ≤ ‖K‖·‖Pv‖ + ‖Ev‖. The rows of P bound each |vⱼ|, and so ‖Ev‖, by a multiple of ‖Pv‖.
    """
    P, N = rounded.rows[rounded.signs > 0], rounded.rows[rounded.signs < 0].toarray()
    bounds = _reach(P)
    loose = np.isinf(bounds)
    finite = np.where(loose, 0, bounds)
    if not N[:, loose].any():
        # Leaving out the rows with an unbounded column only makes PᵀP smaller.
        tight = P[P @ loose == 0]
        for X, stretch, vector in _attempts(tight, N):
            if stretch <= 1:
                if _contracts(tight, N, tight @ X, finite, rounded.slack):
                    return True
            elif witness := rounded.witness(vector):
                return witness
            elif loose.any() and stretch > 2:
                break
    if loose.any():
        for _, stretch, vector in _attempts(P, N):
            if stretch > 1 and (witness := rounded.witness(vector)):
                return witness
    return False


def _attempts(P: Sparse, N: Array) -> Iterator[tuple[Array, float, Array]]:
    """Ever better X with Kᵀ = P·X, each with about ‖K‖², and the v on which N most outweighs P."""
    for X in _solutions(P, N.T.copy()):
        product = N @ X
        values, vectors = np.linalg.eigh((product + product.T) / 2)
        yield X, values[-1], X @ vectors[:, -1]


def _solutions(P: Sparse, targets: Array) -> Iterator[Array]:
    """Ever better X with PᵀP·X = targets, by conjugate gradients on each column."""
    transposed, X = P.T.tocsr(), np.zeros_like(targets)
    steps = conjugate_gradients(lambda p: transposed @ (P @ p), targets, precision=1e-13)
    for turn, step in enumerate(islice(steps, MAX_ITERATIONS), start=1):
        X += step.length * step.direction
        if turn % STRIDE == 0:
            yield X
    yield X


def _reach(P: Sparse) -> Array:
    """b with |vⱼ| ≤ bⱼ·‖Pv‖ for all v, which is infinite where no bound was found.

    A row with one unbounded column bounds it in terms of its other columns.
    """
    bounds = np.full(P.shape[1], np.inf)
    rows = np.repeat(np.arange(P.shape[0]), np.diff(P.indptr))
    for _ in range(MAX_ROUNDS):
        unknown = np.isinf(bounds)
        loose = unknown[P.indices]
        last = loose & (np.bincount(rows[loose], minlength=P.shape[0]) == 1)[rows]
        if not last.any():
            break
        others = 1 + P @ np.where(unknown, 0, bounds)
        np.minimum.at(bounds, P.indices[last], others[rows[last]] / P.data[last] * (1 + MARGIN))
    return bounds


def _contracts(P: Sparse, N: Array, Y: Array, bounds: Array, slack: float) -> bool:
    """Whether K = Yᵀ surely does it. P has no negative entry."""
    errors = abs(N.T - P.T @ Y) + slack * (N.T + P.T @ abs(Y)) + 2.0**-500
    room = 1 - float(np.linalg.norm(bounds @ errors)) * (1 + MARGIN) - slack
    gap = room**2 * np.eye(len(N)) - Y.T @ Y
    return room > 0 and is_definite(gap, slack * (1 + float((Y * Y).sum())))
