"""Refuting B ≤ A for many B at once.

Conjugate gradients on (A − B)x = b meets a direction p with pᵀ(A − B)p < 0 within a few steps,
if there is a clear one. Any vector of floats is a fair witness, so only that last inequality has
to be safe from rounding. All amplitudes are positive, so |p|ᵀ(A + B)|p| bounds its terms.
"""

from itertools import islice
from typing import Any

import numpy as np

from ...numerics.solvers import conjugate_gradients
from ...scalars.arrays import Array
from ..index.catalogue import MARGIN, Catalogue

STEPS = 40
CELLS = 2**20  # in one batch of vectors


class Sieve:
    """For one A, and phrases B whose support lies in that of A."""

    def __init__(self, catalogue: Catalogue, s: int) -> None:
        self._catalogue = catalogue
        squares = catalogue.squares[catalogue.rows(s)]
        self._support = np.unique(squares.indices)
        squares = squares[:, self._support]
        lone = np.diff(squares.indptr) == 1
        self._diagonal = squares.sum(axis=0)[:, None]
        self._lone, self._factor = squares[lone].sum(axis=0)[:, None], squares[~lone].sqrt()
        self.batch = max(1, CELLS // (len(self._support) + self._factor.shape[0]))

    def survivors(self, phrases: Array) -> Array:
        """The phrases that it could not refute."""
        if not len(phrases):
            return phrases
        factors = self._factors(phrases)

        def apply(p: Array, sign: int = -1) -> Array:
            """(A ± B)p, with a column for each phrase."""
            ours = self._lone * p + self._factor.T @ (self._factor @ p)
            theirs = (factors.T @ (factors @ p.ravel())).reshape(p.shape)
            return np.asarray(ours + sign * theirs)

        # b lies mostly on B's support. A little of the rest keeps it out of the kernel of A − B.
        own = factors.power(2).sum(axis=0).reshape(-1, len(phrases))
        rest = self._diagonal * (own.sum(axis=0) / self._diagonal.sum() / 10)
        b = np.sqrt(own + rest) * np.random.default_rng(0).normal(size=(len(own), 1))
        steps = conjugate_gradients(apply, b, precision=1e-10, diagonal=self._diagonal)
        refuted = np.zeros(len(phrases), bool)
        for p, curvature, _ in islice(steps, STEPS):
            if (curvature < 0).any():
                bound = (abs(p) * apply(abs(p), +1)).sum(axis=0)
                refuted |= (bound > 1e-250) & (curvature < -MARGIN * bound)
        return phrases[~refuted]

    def _factors(self, phrases: Array) -> Any:
        """The phrases' Gram factors as one matrix, each acting on its own column of vectors."""
        from scipy.sparse import csr_array

        selection = self._catalogue.selection[phrases]
        rows = self._catalogue.squares[selection.indices]
        owners = np.repeat(np.arange(len(phrases)), np.diff(rows.indptr[selection.indptr]))
        cells = self._support.searchsorted(rows.indices) * len(phrases) + owners
        shape = (rows.shape[0], len(self._support) * len(phrases))
        return csr_array((np.sqrt(rows.data), cells, rows.indptr), shape=shape)
