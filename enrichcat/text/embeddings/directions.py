"""The unit vector v_x of each window, and sums of π(x)·v_x v_xᵀ, in floats or exactly."""

from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from ... import scalars
from ...errors import TooLarge
from ...operators import Part
from ...operators.terms.parts import ExplicitMatrix, Vectors, as_array
from ...progress import track
from ...scalars import arrays
from ...scalars.arrays import Array
from .vectors import WordVectors, lengths
from .windows import Windows, bags

COMMON = 2000  # a word that is one in so many has half the weight of the rarest
BATCH = 2**20  # numbers in the vectors of one batch of windows
MAX_EXACT_WINDOWS, MAX_EXACT_TERMS = 2_000, 500_000  # in one exact operator


class Directions:
    """A word's place is its row of the vectors. Words without one share a last, zero row."""

    def __init__(self, windows: Windows, vectors: WordVectors, weighted: bool) -> None:
        self.windows, self.vectors, self.weighted = windows, vectors, weighted
        self.places = np.full(len(windows.vocabulary), len(vectors), dtype=np.int32)
        self.places[vectors.numbers] = np.arange(len(vectors))
        self.symbolic = arrays.has_symbols(windows.weights)
        self.exact = vectors.exact and windows.weights.dtype.kind != "f"

    def rarity(self, occurrences: Array) -> Array:
        """The weight of each word that has a vector: 1/(1 + 2000·its frequency)."""
        if not self.weighted:
            return np.ones(len(self.vectors), dtype=occurrences.dtype)
        total = occurrences.sum()
        return np.asarray(total / (total + COMMON * occurrences[self.vectors.numbers]))

    @cached_property
    def terms(self) -> Array:
        """What each word adds to the vector of a window, in floats."""
        rows = self.vectors.rows.astype(float) if self.vectors.exact else self.vectors.rows
        terms = np.zeros((len(rows) + 1, rows.shape[1]), dtype=rows.dtype)
        np.divide(rows, max(rows.max(), -rows.min()), out=terms[:-1])  # so that squares fit
        terms[:-1] *= self.rarity(self.windows.occurrences).astype(rows.dtype)[:, None]
        return terms

    @cached_property
    def reciprocals(self) -> Array:
        """What brings each word's term to length 1."""
        sizes = lengths(self.terms[:-1])
        return np.asarray(1 / np.where(sizes > 0, sizes, 1))

    @cached_property
    def _double_terms(self) -> Array:
        return self.terms.astype(float, copy=False)

    @cached_property
    def _exact_terms(self) -> Array:
        weights = self.windows.counts if self.symbolic else self.windows.weights
        occurrences = self.windows.tally(weights.astype(object)) * Fraction(1)
        terms = self.vectors.rows * self.rarity(occurrences)[:, None]
        return np.vstack([terms, np.zeros_like(terms[0])])

    def of(self, numbers: Array) -> Array:
        """The places of the words of some windows."""
        return self.places.take(self.windows.words.take(numbers, axis=0))

    def rows(self, numbers: Array, weights: Array, terms: Array) -> Array:
        """√weight·v_x for some windows. One whose words add up to 0 lies along the last axis."""
        sums: Array = bags(self.of(numbers), len(terms), terms.dtype) @ terms
        sizes = lengths(sums)
        blank = sizes == 0
        sums[blank, -1] = sizes[blank] = 1
        sums *= (np.sqrt(weights) / sizes).astype(terms.dtype)[:, None]
        return sums

    def squares(self, numbers: Array) -> Part:
        """Σ weight(x)·v_x v_xᵀ over some windows."""
        basis, weights = self.vectors.basis, self.windows.weights[numbers]
        if self.exact or self.symbolic:
            return ExplicitMatrix(basis, self._exact_squares(numbers))
        weights, terms = weights.astype(float), self._double_terms
        if len(numbers) < len(basis):
            return Vectors(basis, self.rows(numbers, weights, terms))
        total, step = np.zeros((len(basis),) * 2), max(len(basis), BATCH // len(basis))
        starts = range(0, len(numbers), step)
        for start in track(starts, "Adding up windows", len(starts)):
            rows = self.rows(numbers[start : start + step], weights[start : start + step], terms)
            total += rows.T @ rows
        return ExplicitMatrix(basis, total)

    def _exact_squares(self, numbers: Array) -> Array:
        """With n the sum of a window's terms, v vᵀ is n nᵀ/(n·n), which needs no root."""
        d = self.vectors.dimension
        if len(numbers) > (most := min(MAX_EXACT_WINDOWS, MAX_EXACT_TERMS // d**2)):
            raise TooLarge(
                f"an exact operator of dimension {d} adds up at most {most:,} sequences, not "
                f"{len(numbers):,}: use floats for the vectors, and numbers for the weights"
            )
        terms = self._exact_terms if self.vectors.exact else self._double_terms
        sums, scales = terms[self.of(numbers)].sum(axis=1).tolist(), []
        for n, weight in zip(sums, self.windows.weights[numbers].tolist(), strict=True):
            if scalars.identical(square := scalars.total(x * x for x in n), 0):
                n[-1] = square = 1
            scales.append(scalars.divide(weight, square))
        total = np.empty((d, d), dtype=object)
        for i, j in combinations_with_replacement(range(d), 2):
            products = (c * n[i] * n[j] for c, n in zip(scales, sums, strict=True))
            total[i, j] = total[j, i] = scalars.total(products)
        return as_array(total.flat).reshape(d, d)
