"""Refuting B ≤ A for many B at once, by vectors p with pᵀBp > pᵀAp.

One vector near the kernel of A refutes every B that leaves its range. For each of the others,
conjugate gradients on (A − B)x = b meets such a direction if there is a clear one, and within a
few steps, because A is factored once to guide them all. Any vector of floats is a fair witness,
so only the last inequality has to be safe from rounding.
"""

from typing import Any

import numpy as np

from ...numerics.solvers import conjugate_gradients
from ...scalars.arrays import Array
from ..index.catalogue import MARGIN, Catalogue

ROUNDS = (1, 4, 12)  # the steps of each, after which only the unfinished go on
CELLS = 2**19  # in one batch of vectors
FACTORED = 1000  # the most rows of A that are inverted in full; the shorter ones only by diagonal
PRECISION = 1e-2  # of a solution x, at which B is left to the exact order
RIDGE = 1e-7  # the share of its diagonal that makes A invertible


class Sieve:
    """For one A, and phrases B whose diagonal lies below that of A."""

    def __init__(self, catalogue: Catalogue, s: int) -> None:
        self._catalogue = catalogue
        squares = catalogue.squares[catalogue.rows(s)]
        self._support = np.flatnonzero(np.bincount(squares.indices))
        squares = squares[:, self._support]
        lone = np.diff(squares.indptr) == 1
        self._diagonal = squares.sum(axis=0)[:, None]
        self._lone, self._factor = squares[lone].sum(axis=0)[:, None], squares[~lone].sqrt()
        self._inverse = _Inverse(self._lone + RIDGE * self._diagonal, self._factor)
        self.batch = max(1, CELLS // (len(self._support) + self._factor.shape[0]))

    def in_range(self, phrases: Array) -> Array:
        """The phrases that one vector, near the kernel of A, does not refute."""
        noise = np.random.default_rng(0).normal(size=self._diagonal.shape)
        p = self._inverse(self._diagonal * self._inverse(noise * np.sqrt(self._diagonal)))
        squares, spread = self._catalogue.squares, np.zeros(self._catalogue.squares.shape[1])
        spread[self._support] = (p := self._unit(p))[:, 0]
        theirs = self._catalogue.selection @ (squares.sqrt() @ spread) ** 2
        return phrases[~self._exceeds(theirs[phrases], p)]

    def survivors(self, phrases: Array) -> Array:
        """The phrases that it could not refute, each by vectors of its own."""
        refuted, going = np.zeros(len(phrases), bool), np.arange(len(phrases))
        for steps in ROUNDS:
            if len(going):
                refuted[going], unfinished = self._try(phrases[going], steps)
                going = going[unfinished]
        return phrases[~refuted]

    def _try(self, phrases: Array, steps: int) -> tuple[Array, Array]:
        """Which are refuted within so many steps, and which could still be with more."""
        factors, owners = self._factors(phrases)

        def apply(p: Array) -> Array:
            """(A − B)p, with a column for each phrase."""
            ours = self._lone * p + self._factor.T @ (self._factor @ p)
            return np.asarray(ours - (factors.T @ (factors @ p.ravel())).reshape(p.shape))

        mixture = np.random.default_rng(0).uniform(0.5, 1.5, len(owners))
        b = (factors.T @ mixture).reshape(-1, len(phrases))  # in the range of B
        refuted = np.zeros(len(phrases), bool)
        search = conjugate_gradients(apply, b, PRECISION, self._inverse)
        for turn, (p, curvature, length) in enumerate(search, start=1):
            if (curvature < 0).any():
                p = self._unit(p)
                theirs = np.bincount(owners, (factors @ p.ravel()) ** 2)
                refuted |= self._exceeds(theirs, p)
            if turn == steps:
                return refuted, ~refuted & (length > 0)
        return refuted, np.zeros_like(refuted)

    def _unit(self, p: Array) -> Array:
        """Each column scaled so that Σ A[y, y]·p[y]² is at most 1."""
        size = np.sqrt((self._diagonal * p * p).sum(axis=0))
        return np.asarray(p / np.maximum(size, 1e-100))

    def _exceeds(self, theirs: Array, p: Array) -> Array:
        """Is pᵀBp, as summed from the squares of B's rows, surely above pᵀAp, for a unit p?

        With F the rows of A or of B, ‖F·|p|‖ ≤ √n by Cauchy–Schwarz, so Fp is off by at most
        about n·2⁻⁵³·√n. That is taken many times over. Weights that are floats get a tolerance.
        """
        ours = (self._lone * p * p).sum(axis=0) + ((self._factor @ p) ** 2).sum(axis=0)
        error = (len(self._support) + 16) ** 1.5 * 2.0**-48
        if self._catalogue.weights.dtype.kind == "f":
            error += MARGIN**0.5
        return np.asarray(np.sqrt(theirs) > np.sqrt(ours) * (1 + MARGIN) + error)

    def _factors(self, phrases: Array) -> tuple[Any, Array]:
        """The phrases' rows as one matrix, each acting on its phrase's column; and that column."""
        from scipy.sparse import csr_array

        selection = self._catalogue.selection[phrases]
        rows = self._catalogue.squares[selection.indices]
        owners = np.repeat(np.arange(len(phrases)), np.diff(selection.indptr))
        cells = self._support.searchsorted(rows.indices) * len(phrases)
        cells += np.repeat(owners, np.diff(rows.indptr))
        shape = (rows.shape[0], len(self._support) * len(phrases))
        return csr_array((np.sqrt(rows.data), cells, rows.indptr), shape=shape), owners


class _Inverse:
    """About (Λ + FᵀF)⁻¹ for a positive diagonal Λ, by Woodbury's identity on F's longest rows."""

    def __init__(self, diagonal: Array, factor: Any) -> None:
        from scipy.linalg import cho_factor

        longest = np.argsort(-np.diff(factor.indptr), kind="stable")
        self._diagonal = diagonal + factor[longest[FACTORED:]].power(2).sum(axis=0)[:, None]
        self._rows = factor[longest[:FACTORED]]
        inner = (self._rows.multiply(1 / self._diagonal.T).tocsr() @ self._rows.T).toarray()
        inner[np.diag_indices_from(inner)] += 1 + 1e-12 * inner.diagonal()  # past any rounding
        self._inner = cho_factor(inner.T, overwrite_a=True) if len(inner) else None

    def __call__(self, b: Array) -> Array:
        from scipy.linalg import cho_solve

        if self._inner is not None:
            image = self._rows @ (b / self._diagonal)
            b = b - self._rows.T @ cho_solve(self._inner, image, check_finite=False)
        return np.asarray(b / self._diagonal)
