"""Linear algebra on Hermitian matrices of floats: factorisations, solves and extreme eigenvalues.

`largest` gives each eigenvalue as often as it is repeated. Lanczos's method sees one direction in
each eigenspace: that of the vector that it starts from. So it starts afresh, at right angles to
what it has found, until it finds nothing larger.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ..errors import Undecided
from ..scalars.arrays import Array
from .sorting import connected, groups

Generator: TypeAlias = "np.random.Generator"  # in quotes, so that it is loaded on first use
Sparse: TypeAlias = Any  # a scipy.sparse array, whose stubs lose its type at each selection
Linear: TypeAlias = Callable[[Array], Array]

DIRECT = 1_000  # the side up to which LAPACK is as quick as Lanczos's method
MAX_RESTARTS = 2_000  # in one run of Lanczos's method
PRECISION = 1e-12  # of an eigenpair's residual, relative to its eigenvalue
ROUNDING = 1e-15  # an error that no eigenvalue escapes, relative to the largest
RISK = 1e-6  # about the chance that a random start hides a larger eigenvalue from the last run
FLAT = 1e-14  # a curvature this small, relative to the residual, ends a column of a solve
U = 2.0**-53  # the unit roundoff


def dense(matrix: Array | Sparse) -> Array:
    """A dense or sparse array as a dense one."""
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())


def gram(rows: Array | Sparse, signs: Array | int = 1) -> Array:
    """Σ sᵢ Fᵢ Fᵢ*, dense, from dense or sparse rows."""
    rows = dense(rows) if 20 * rows.size > rows.shape[0] * rows.shape[1] else rows
    return dense(rows.T @ (rows.conj() * signs))


def blocks(rows: Sparse) -> Iterator[tuple[Array, Array]]:
    """The rows and the columns of each connected block of a sparse matrix."""
    height, width = rows.shape
    i, j = rows.nonzero()
    for _, members in groups(connected(height + width, i, height + j)):
        if len(members) > 1:
            split = members.searchsorted(height)
            yield members[:split], members[split:] - height


def cholesky(matrix: Array, shift: float = 0.0) -> Array | None:
    """Upper triangular R with R*R = matrix + shift·1, or None if that is not definite."""
    from scipy.linalg import lapack

    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += shift
    factorise = lapack.zpotrf if np.iscomplexobj(matrix) else lapack.dpotrf
    factor, failed = factorise(shifted.T, lower=True, overwrite_a=True)
    overflowed = not np.isfinite(factor.diagonal()).all()  # LAPACK may not count NaN as failing
    return None if failed or overflowed else np.asarray(factor.T)


def is_definite(matrix: Array, error: float) -> bool:
    """Whether each real symmetric matrix within `error` of this one, in norm, is surely definite.

    A Cholesky factorisation of M that runs to its end is the exact one of a matrix within about
    (n + 1)·u·tr M of M (Demmel; Rump). The diagonal should be near 1, or below.
    """
    margin = error + 8 * (len(matrix) + 2) * U * abs(matrix.diagonal()).sum() + 2.0**-500
    return cholesky(matrix, -margin) is not None


def pivoted_cholesky(matrix: Array, flat: float) -> tuple[Array, Array]:
    """Upper triangular rows R, and an order of the columns in which the matrix is about R*R.

    It stops when no pivot left is above `flat`.
    """
    from scipy.linalg import lapack

    factorise = lapack.zpstrf if np.iscomplexobj(matrix) else lapack.dpstrf
    factor, order, rank, _ = factorise(matrix, tol=flat)
    rank = rank if matrix.diagonal().real.max() > flat else 0  # LAPACK takes any first pivot
    return np.triu(factor[:rank]), order - 1


class Step(NamedTuple):
    """For each column: a direction p, its curvature pᵀMp, and how far the solution moves along p.

    Both numbers are 0 for a column that has ended.
    """

    direction: Array
    curvature: Array
    length: Array


def conjugate_gradients(
    apply: Callable[[Array], Array],
    targets: Array,
    precision: float,
    guess: Callable[[Array], Array] = np.copy,
) -> Iterator[Step]:
    """Steps that add up to X with M·X = targets, for a symmetric M. `guess` is about M⁻¹.

    A column ends when its residual has shrunk by `precision`, or M is not positive along it.
    """
    residual = targets.copy()
    direction = guess(targets)
    size = start = _dots(residual, direction)
    active = start > 0
    while active.any():
        image = apply(direction)
        curvature = _dots(direction, image) * active
        active = curvature > FLAT * size
        length = np.divide(size, curvature, where=active, out=np.zeros_like(size))
        yield Step(direction, curvature, length)
        residual -= length * image
        descent = guess(residual)
        previous, size = size, _dots(residual, descent)
        active &= (precision**2 * start < size) & (size < start / precision**2)
        momentum = np.divide(size, previous, where=active, out=np.zeros_like(size))
        direction = descent + momentum * direction


def _dots(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", a, b))


def lowest(matrix: Array) -> tuple[float, Array]:
    """The least eigenvalue, with its vector."""
    from scipy.linalg import eigh

    values, vectors = eigh(matrix, subset_by_index=(0, 0), check_finite=False)
    return float(values[0]), vectors[:, 0]


def largest(
    matrix: Array | Linear, side: int, count: int, dtype: DTypeLike = float
) -> tuple[Array, Array]:
    """The largest eigenvalues of a positive matrix, falling, and orthonormal vectors as columns.

    The matrix may be given as the function that applies it to a vector of this `dtype`.

    >>> largest(lambda v: v * (np.arange(2000) % 500), 2000, 5)[0].round(6)
    array([499., 499., 499., 499., 498.])
    """
    count = min(count, side)
    cramped = side <= 2 * count + _room(count)  # Lanczos's vectors would nearly fill the space
    if not isinstance(matrix, np.ndarray):
        if not cramped:
            return _iterated(matrix, side, count, dtype)
        matrix = np.array([matrix(unit) for unit in np.eye(side, dtype=dtype)]).T
    elif not cramped and side > max(DIRECT, 8 * count):
        return _iterated(matrix.dot, side, count, matrix.dtype)
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def _iterated(apply: Linear, side: int, count: int, dtype: DTypeLike) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    values, rows = np.zeros(0), np.zeros((0, side), dtype)
    while True:
        more_values, more_rows = _lanczos(apply, count, values, rows, random)
        if not len(more_values):
            return values, rows.T
        values = np.concatenate([values, more_values])
        best = np.argsort(-values, kind="stable")[:count]
        values, rows = values[best], np.concatenate([rows, more_rows])[best]


def _room(count: int) -> int:
    """How many vectors Lanczos's method holds, to find this many."""
    return 2 * count + 20


def _lanczos(
    apply: Linear, count: int, known: Array, known_rows: Array, random: Generator
) -> tuple[Array, Array]:
    """Up to `count` eigenpairs, at right angles to those known, that beat the least of those."""
    bar = known[-1] + PRECISION * known[-1] + 10 * ROUNDING * known[0] if len(known) else -np.inf
    # Whatever earlier runs missed is a copy of something that they found.
    missed = known[known > bar].min(initial=known.max(initial=-np.inf))
    space = _Krylov(apply, known_rows, _room(count), random)
    for _ in range(MAX_RESTARTS):
        while space.size < space.room:
            space.extend()
            values, mixtures, residuals = space.estimates()
            noise = ROUNDING * known.max(initial=values[0])
            # An estimate below the bar need only be good enough to show that it hides no copy.
            rough = np.where(values < bar, RISK * (missed - values), 0)
            allowed = np.maximum(PRECISION * values + noise, rough)
            above = min(count, int((values > bar).sum()))
            needed = min(count, above + 1)
            if needed <= len(values) and (residuals <= allowed)[:needed].all():
                return values[:above], space.vectors(mixtures[:, :above])
        kept = needed + (space.room - needed) // 3
        space.restart(values[:kept], mixtures[:, :kept])
    raise Undecided(f"the largest eigenvalues did not settle in {MAX_RESTARTS:,} restarts")


class _Krylov:
    """An orthonormal basis of v, Av, A²v, …, for a random v, at right angles to some known rows.

    The first `size` rows of `basis` span the space, and the next is where A leads out of it.
    `projected` is A in that basis. Restarts are those of Wu and Simon.
    """

    def __init__(self, apply: Linear, known: Array, room: int, random: Generator) -> None:
        self.apply, self.room, self.random = apply, room, random
        self.rows = np.empty((len(known) + room + 1, known.shape[1]), known.dtype)
        self.rows[: len(known)] = known
        self.known, self.basis = len(known), self.rows[len(known) :]
        self.projected = np.zeros((room + 1, room + 1))
        self.size = self.coupled = 0  # A leads back from the next row no further than `coupled`
        self._append(self._random_vector())

    def _random_vector(self) -> Array:
        return self.random.standard_normal(self.rows.shape[1]).astype(self.rows.dtype)

    def _append(self, vector: Array) -> float:
        """Make the next row from what is new in a vector, and return the length of that."""
        from scipy.linalg import norm

        earlier = self.rows[: self.known + self.size]
        length = float(norm(vector, check_finite=False))
        for _ in range(2):  # a projection that cancels much is inexact, and twice is enough
            vector = vector - (earlier @ vector.conj()).conj() @ earlier
            before, length = length, float(norm(vector, check_finite=False))
            if length > before / 2:
                np.divide(vector, length, out=self.basis[self.size])
                return length
        self._append(self._random_vector())
        return 0.0

    def extend(self) -> None:
        """Take enough steps to outweigh the work of the next `estimates`."""
        steps = 4 + self.size**2 // self.rows.shape[1]
        for j in range(self.size, min(self.size + steps, self.room)):
            image = self.apply(self.basis[j])
            self.projected[j, j] = np.vdot(self.basis[j], image).real
            near = slice(self.coupled, j + 1)
            self.size, self.coupled = j + 1, j
            rest = image - self.projected[j, near] @ self.basis[near]
            self.projected[j + 1, j] = self._append(rest)

    def estimates(self) -> tuple[Array, Array, Array]:
        """Falling eigenvalues within the space, their vectors' coordinates, and their residuals."""
        size = self.size
        values, mixtures = np.linalg.eigh(self.projected[:size, :size], UPLO="L")
        residuals = abs(self.projected[size, :size] @ mixtures)
        return values[::-1], mixtures[:, ::-1], residuals[::-1]

    def vectors(self, mixtures: Array) -> Array:
        return np.asarray(np.ascontiguousarray(mixtures.T) @ self.basis[: self.size])

    def restart(self, values: Array, mixtures: Array) -> None:
        """Shrink the space to these estimates."""
        kept, leads = len(values), self.projected[self.size, : self.size] @ mixtures
        self.basis[:kept], self.basis[kept] = self.vectors(mixtures), self.basis[self.size]
        self.projected[:] = 0
        self.projected[:kept, :kept], self.projected[kept, :kept] = np.diag(values), leads
        self.size, self.coupled = kept, 0
