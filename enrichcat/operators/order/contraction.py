"""Decide PᵀP − NᵀN ≥ 0 for a large sparse P and a few rows N, with no large dense matrix.

It holds when N = K·P for a contraction K. Conjugate gradients give K up to an error E, and then
‖Nv‖ ≤ ‖K‖·‖Pv‖ + ‖Ev‖. The rows of P bound each |vⱼ|, and so ‖Ev‖, by a multiple of ‖Pv‖.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

import numpy as np

from ...numerics.solvers import conjugate_gradients
from ...scalars.arrays import Array
from ..terms.parts import Sparse
from .rounding import Rounded, is_definite
from .signed_squares import MAX_ROUNDS

MAX_ITERATIONS = 600
STRIDE = 12  # iterations between two looks at the answer
MARGIN = 1e-6  # far above the relative rounding error of the sums of positive terms here


def solutions(P: Sparse, targets: Array) -> Iterator[Array]:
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


def decide(rounded: Rounded) -> bool | dict[int, Fraction]:
    """True if the sum is surely positive, a witness if surely not, and False if it is not told."""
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
    for X in solutions(P, N.T.copy()):
        product = N @ X
        values, vectors = np.linalg.eigh((product + product.T) / 2)
        yield X, values[-1], X @ vectors[:, -1]
