"""Decide PᵀP − NᵀN ≥ 0 for a large sparse P and a few rows N, with no large dense matrix.

It holds when N = K·P for a contraction K. Conjugate gradients give K up to an error E, and then
‖Nv‖ ≤ ‖K‖·‖Pv‖ + ‖Ev‖. The rows of P bound each |vⱼ|, and so ‖Ev‖, by a multiple of ‖Pv‖.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ..terms.parts import Array
from .rounding import Rounded, is_definite
from .signed_squares import MAX_ROUNDS

MAX_ITERATIONS = 600
STRIDE = 12  # iterations between two looks at the answer
MARGIN = 1e-6  # far above the relative rounding error of the sums of positive terms here


def solutions(P: Any, targets: Array) -> Iterator[Array]:
    """Ever better X with PᵀP·X = targets, by conjugate gradients on each column."""
    transposed, X = P.T.tocsr(), np.zeros_like(targets)
    residual, direction = targets.copy(), targets.copy()
    sizes = start = np.einsum("ij,ij->j", residual, residual)
    for turn in range(1, MAX_ITERATIONS + 1):
        image = transposed @ (P @ direction)
        step = _ratio(sizes, np.einsum("ij,ij->j", direction, image))
        X += step * direction
        residual -= step * image
        previous, sizes = sizes, np.einsum("ij,ij->j", residual, residual)
        direction = residual + _ratio(sizes, previous) * direction
        if (done := (sizes <= 1e-26 * start).all()) or turn % STRIDE == 0:
            yield X
        if done or not (sizes < 1e20 * (start + 1)).all():
            return


def _ratio(a: Array, b: Array) -> Array:
    ratio: Array = np.divide(a, b, out=np.zeros_like(a), where=b > 1e-100)
    return ratio


def _reach(P: Any) -> Array:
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


def _contracts(P: Any, N: Array, Y: Array, bounds: Array, slack: float) -> bool:
    """Whether K = Yᵀ surely does it. P has no negative entry."""
    errors = abs(N.T - P.T @ Y) + slack * (N.T + P.T @ abs(Y)) + 2.0**-500
    room = 1 - float(np.linalg.norm(bounds @ errors)) * (1 + MARGIN) - slack
    gap = room**2 * np.eye(len(N)) - Y.T @ Y
    return room > 0 and is_definite(gap, slack * (1 + float((Y * Y).sum())))


def decide(rounded: Rounded) -> bool | dict[int, Fraction]:
    """True if the sum is surely positive, a witness if surely not, and False if it is not told."""
    P, N = rounded.rows[rounded.signs > 0], rounded.rows[rounded.signs < 0].toarray()
    bounds = _reach(P)
    finite = np.where(loose := np.isinf(bounds), 0, bounds)
    # Leaving out the rows with an unbounded column only makes PᵀP smaller.
    tight = [] if N[:, loose].any() else [P[P @ loose == 0]]
    for rows in [*tight, P] if loose.any() else tight:
        for X in solutions(rows, N.T.copy()):
            values, vectors = np.linalg.eigh(N @ X + (N @ X).T)
            if values[-1] > 2:
                if witness := rounded.witness(X @ vectors[:, -1]):
                    return witness
                if rows is not P and loose.any() and values[-1] > 4:
                    break
            elif (
                tight and rows is tight[0] and _contracts(rows, N, rows @ X, finite, rounded.slack)
            ):
                return True
    return False
