"""Refuting B ≤ A for many A at once, in a small corner of each.

A row of A that alone uses a label outside B's support is no help: any vector can be changed at
that label until the row vanishes on it. So B ≤ A just when B lies below the other rows, and then
it does on any few labels too.
"""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ...scalars.arrays import Array
from ..index.catalogue import MARGIN, Catalogue

LABELS = 6  # in a corner
PEELS = 4  # rounds of leaving rows out, each of which may leave other rows alone at a label


class Corner:
    """For one B, and any phrases A."""

    def __init__(self, catalogue: Catalogue, s: int) -> None:
        self._catalogue = catalogue
        squares = catalogue.squares[catalogue.rows(s)]
        diagonal = squares.sum(axis=0)
        self._outside, support = diagonal == 0, np.flatnonzero(diagonal)
        self._labels = support[np.argsort(-diagonal[support], kind="stable")[:LABELS]]
        self._own = self._corners(squares, np.zeros(squares.shape[0], dtype=int), 1)

    def survivors(self, phrases: Array) -> Array:
        """The phrases that it could not refute."""
        if self._catalogue.weights.dtype.kind == "f":  # the order then has a tolerance
            return phrases
        selection = self._catalogue.selection[phrases]
        squares = self._catalogue.squares[selection.indices]
        owners = np.repeat(np.arange(len(phrases)), np.diff(selection.indptr))
        kept = self._helpful(squares, owners)
        theirs = self._corners(squares[kept], owners[kept], len(phrases))
        # With the diagonal of A + B as the unit, no entry is off by as much as the margin.
        scale = np.sqrt((theirs + self._own).diagonal(axis1=1, axis2=2))
        gaps = (theirs - self._own) / scale[:, :, None] / scale[:, None, :]
        return phrases[~(np.linalg.eigvalsh(gaps)[:, 0] < -LABELS * MARGIN)]

    def _helpful(self, squares: Any, owners: Array) -> Array:
        """The rows that are left."""
        outside = self._outside[squares.indices]
        rows = np.repeat(np.arange(len(owners)), np.diff(squares.indptr))[outside]
        keys = owners[rows] * squares.shape[1] + squares.indices[outside]
        uses, kept = np.unique(keys, return_inverse=True)[1], np.ones(len(owners), dtype=bool)
        for _ in range(PEELS):
            kept[rows[np.bincount(uses)[uses] == 1]] = False
            rows, uses = rows[kept[rows]], uses[kept[rows]]
        return np.flatnonzero(kept)

    def _corners(self, squares: Any, owners: Array, count: int) -> Array:
        """For each owner, Σ m mᵀ over its rows m, on the labels."""
        roots, size = np.sqrt(squares[:, self._labels].toarray()), len(self._labels)
        sums = np.empty((count, size, size))
        for i, j in combinations_with_replacement(range(size), 2):
            sums[:, i, j] = sums[:, j, i] = np.bincount(owners, roots[:, i] * roots[:, j], count)
        return sums
