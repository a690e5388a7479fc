"""Searching the Loewner order for relations that the text itself does not give.

The diagonal picks the candidates, a sieve refutes most of them in batches, and ``loewner``
decides the rest exactly, in order of their homs, until there are enough.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, islice
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from .. import scalars
from ..errors import InvalidInput
from ..markers import Phrase
from ..numerics.eigen import conjugate_gradients
from ..numerics.sorting import argsort
from ..numerics.threads import serial_blas
from ..operators import loewner
from ..progress import track
from ..scalars import Scalar
from ..scalars.arrays import Array
from .category import TextCategory
from .index.catalogue import MARGIN, Catalogue

Lengths: TypeAlias = int | tuple[int, int] | None


class Found(dict[Phrase, Scalar]):
    """{phrase: hom}. ``undecided`` has each candidate that could not be decided, and why."""

    def __init__(self) -> None:
        self.undecided: dict[Phrase, str] = {}

    def __repr__(self) -> str:
        return super().__repr__() + (f", undecided: {self.undecided}" if self.undecided else "")


@serial_blas()
def search(
    text: TextCategory,
    phrase: Any,
    below: bool,
    limit: int | None,
    length: Lengths,
    min_count: Scalar,
    markers: bool,
) -> Found:
    if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
        raise InvalidInput(f"limit is a whole number from 1, or None for all, not {limit!r}")
    if min_count is not None and not scalars.is_real(min_count):
        raise InvalidInput(f"min_count is a number, not {min_count!r:.40}")
    least, most = _lengths(length, text.depth)
    own, s = text.operator(phrase), text.canonical(phrase)
    catalogue, found = text.index.catalogue(), Found()
    number = catalogue.number(s)
    near = catalogue.dominated(number, below=below)
    sizes = catalogue.lengths[near]
    near = near[(least <= sizes) & (sizes <= most) & (bool(markers) | ~catalogue.marked[near])]
    if min_count is not None:
        near = near[catalogue.weights[near] >= min_count]
    if below:
        sifted = _sifted(text, catalogue, number, near)
    else:
        sifted = map(Corner(catalogue, number).survivors, _by_hom(catalogue, near, False))
    for t in track((t for batch in sifted for t in catalogue.phrases(batch)), "Searching"):
        upper, lower = (s, t) if below else (t, s)
        if text.containment.leq(upper, lower):
            continue
        answer = loewner(text.operator(t), own) if below else loewner(own, text.operator(t))
        if answer.holds is None:
            found.undecided[t] = answer.reason
        elif answer.holds:
            found[t] = scalars.divide(text.weight(lower), text.weight(upper))
            if len(found) == limit:
                break
    return found


def _lengths(length: Any, depth: int) -> tuple[int, int]:
    match (1, depth) if length is None else length:
        case Integral() as n if int(n) >= 1:
            return int(n), int(n)
        case (Integral() as least, Integral() as most) if 1 <= int(least) <= int(most):
            return int(least), int(most)
    raise InvalidInput(f"length is a number of words, or a pair (least, most), not {length!r}")


def _by_hom(catalogue: Catalogue, phrases: Array, heaviest: bool) -> Iterator[Array]:
    """The phrases by weight and then in phrase order, in batches that double in size."""
    tiers = np.unique(catalogue.weights[phrases], return_inverse=True)[1]
    rest, size = phrases, 32
    if len(phrases):
        rest = phrases[argsort([-tiers if heaviest else tiers, *catalogue.words[phrases].T])]
    while len(rest):
        yield rest[:size]
        rest, size = rest[size:], 2 * size


def _sifted(text: TextCategory, catalogue: Catalogue, s: int, near: Array) -> Iterator[Array]:
    """Without the phrases that the sieve refutes, nor the extensions of s, which it never could."""
    sieve, rows, [phrase] = Sieve(catalogue, s), catalogue.rows(s), catalogue.phrases(np.array([s]))
    selection = catalogue.selection
    for batch in _by_hom(catalogue, near, True):
        inside = np.isin(selection.indices[selection.indptr[batch]], rows)
        inside[inside] = [text.containment.leq(phrase, t) for t in catalogue.phrases(batch[inside])]
        others = batch[~inside]
        for start in range(0, len(others), sieve.batch):
            yield sieve.survivors(others[start : start + sieve.batch])


# Refuting B ≤ A for many B at once, by vectors p with pᵀBp > pᵀAp.
#
# Conjugate gradients on (A − B)x = b meets such a direction if there is a clear one, and within a
# few steps, because A is factored once to guide them all. Any vector of floats is a fair witness,
# so only the last inequality has to be safe from rounding.


STEPS = 12  # after which B is left to the exact order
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

    def survivors(self, phrases: Array) -> Array:
        """The phrases that it could not refute, each by vectors of its own."""
        factors, owners = self._factors(phrases)

        def apply(p: Array) -> Array:
            """(A − B)p, with a column for each phrase."""
            ours = self._lone * p + self._factor.T @ (self._factor @ p)
            return np.asarray(ours - (factors.T @ (factors @ p.ravel())).reshape(p.shape))

        mixture = np.random.default_rng(0).uniform(0.5, 1.5, len(owners))
        b = (factors.T @ mixture).reshape(-1, len(phrases))  # in the range of B
        refuted = np.zeros(len(phrases), bool)
        search = conjugate_gradients(apply, b, PRECISION, self._inverse)
        for p, curvature, _ in islice(search, STEPS):
            if (curvature < 0).any():
                p = self._unit(p)
                theirs = np.bincount(owners, (factors @ p.ravel()) ** 2)
                refuted |= self._exceeds(theirs, p)
        return phrases[~refuted]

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


# Refuting B ≤ A for many A at once, in a small corner of each.
#
# A row of A that alone uses a label outside B's support is no help: any vector can be changed at
# that label until the row vanishes on it. So B ≤ A just when B lies below the other rows, and then
# it does on any few labels too.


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
