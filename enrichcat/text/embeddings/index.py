"""An embedded state's index: the windows of a phrase, their unit vectors, and its operator."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from random import Random
from typing import NamedTuple

import numpy as np

from ... import scalars
from ...errors import InvalidInput, TooLarge
from ...markers import Phrase, Word, spell
from ...numerics.eigen import Sparse
from ...operators import Part
from ...operators.categories import UNIFORM
from ...operators.terms.parts import ExplicitMatrix, Vectors, as_array
from ...progress import track
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ...theory import Preorder
from ...theory.backends.categories import Branches
from ..containment import PREFIX, SUFFIX, built_in
from ..index.catalogue import Catalogue
from ..index.counting import Counts
from ..reading.sequences import Sequences
from ..reading.vocabulary import UNSEEN, Vocabulary
from ..state import PhraseIndex
from .vectors import WordVectors, lengths


class Windows:
    """A window's number is its row of `words`. In running text, the windows overlap."""

    def __init__(self, vocabulary: Vocabulary, table: Sequences, running: bool) -> None:
        self.vocabulary, self.running = vocabulary, running
        self.words, self.weights = np.stack(table.columns, axis=1), table.weights
        self.length = len(table.columns)

    @cached_property
    def counts(self) -> Array:
        """How often each window was seen. Other weights are scaled to a mean of 1."""
        if self.weights.dtype.kind == "i":
            return self.weights
        if arrays.has_symbols(self.weights):
            return np.ones(len(self.weights), dtype=np.int32)
        return arrays.approximate(self.weights, arrays.total(self.weights)) * len(self.weights)

    def tally(self, weights: Array) -> Array:
        """The weight of each word's occurrences. Each one in running text ends one window."""
        totals = np.zeros(len(self.vocabulary), dtype=weights.dtype)
        for column in self.words.T[-1:] if self.running else self.words.T:
            np.add.at(totals, column, weights)
        totals[[0, -1]] = 0  # the markers
        return totals

    @cached_property
    def occurrences(self) -> Array:
        return self.tally(self.counts.astype(float))


class Selector:
    """Finds the windows of a phrase, by listing those of each word."""

    def __init__(self, windows: Windows, containment: Preorder, opened: tuple[int, ...]) -> None:
        self.windows, self.containment, self._opened = windows, containment, opened
        self.closed = [site for site in range(windows.length) if site not in opened]
        self.order = built_in(containment)
        # A phrase has one of these words at one of these sites of any context that contains it.
        ends = {SUFFIX: slice(-1, None), PREFIX: slice(1)}
        self._anchors = ends.get(self.order, slice(None)) if self.order else slice(None)

    def __call__(self, s: Phrase) -> Array:
        """Their numbers, increasing."""
        words = list(map(self.windows.vocabulary.number, s))
        if self.order is None:
            return np.flatnonzero(self._all.rows(s, self.containment))
        if UNSEEN in words:
            return np.empty(0, dtype=np.int32)
        bounds, listed = self._postings.indptr, self._postings.indices
        found: Array = min(
            (listed[bounds[w] : bounds[w + 1]] for w in words[self._anchors]), key=len
        )
        return found if len(s) == 1 else found[self._counts(found).rows(s, self.containment)]

    def _counts(self, numbers: Array | slice) -> Counts:
        table = Sequences(list(self.windows.words[numbers].T), self.windows.weights[numbers])
        return Counts(self.windows.vocabulary, table, self._opened)

    @cached_property
    def _all(self) -> Counts:
        return self._counts(slice(None))

    @cached_property
    def _postings(self) -> Sparse:
        words = self.windows.words.take(self.closed[self._anchors], axis=1)
        postings = bags(words, len(self.windows.vocabulary), bool).tocsc()
        postings.sum_duplicates()
        return postings


def bags(words: Array, width: int, dtype: type | np.dtype) -> Sparse:
    """A sparse matrix that counts the words of each row."""
    from scipy.sparse import csr_array

    bounds = np.arange(0, words.size + 1, words.shape[1], dtype=np.int32)
    return csr_array((np.ones(words.size, dtype), words.ravel(), bounds), (len(words), width))


def sample(weights: Array, size: int) -> tuple[Array, Array]:
    """Up to `size` places, evenly spaced by weight, and their shares. It is all, if they fit."""
    running = np.cumsum(weights, dtype=float)
    if len(weights) <= size:
        return np.arange(len(weights)), weights / running[-1]
    drawn = running.searchsorted((np.arange(size) + 0.5) * (running[-1] / size))
    places, times = np.unique(drawn, return_counts=True)
    return places, times / size


# The unit vector v_x of each window, and sums of π(x)·v_x v_xᵀ, in floats or exactly.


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


# An embedded state's phrases. They are the corpus's own, and only their operators differ.


KEPT = 2**23  # numbers in the operators that are kept
SAMPLES = 512  # that are kept


class Sample(NamedTuple):
    """Some of a phrase's windows, or all."""

    numbers: Array
    shares: Array
    excess: float  # each window meets itself in tr ρρ, and a sample makes this much more of that


class EmbeddedIndex(PhraseIndex):
    """The corpus's index is built only for questions about many phrases, such as a check."""

    def __init__(
        self,
        directions: Directions,
        select: Selector,
        plain: Callable[[], PhraseIndex],
        total: Scalar,
    ) -> None:
        self.directions, self.select, self._make_plain = directions, select, plain
        self.total = total
        self._squares = lru_cache(1 + KEPT // directions.vectors.dimension**2)(self._add_up)
        self.sample = lru_cache(SAMPLES)(self._sample)

    @cached_property
    def _plain(self) -> PhraseIndex:
        return self._make_plain()

    def weight(self, s: Phrase) -> Scalar:
        return arrays.total(self.directions.windows.weights[self.select(s)])

    def rows(self, s: Phrase) -> Part | None:
        return self._squares(s)

    def _add_up(self, s: Phrase) -> Part | None:
        numbers = self.select(s)
        return self.directions.squares(numbers) if len(numbers) else None

    def _sample(self, s: Phrase, most: int) -> Sample:
        numbers = self.select(s)
        counts = self.directions.windows.counts.take(numbers).astype(float)
        places, shares = sample(counts, most)
        return Sample(
            numbers[places], shares, shares @ shares - counts @ counts / counts.sum() ** 2
        )

    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        return self._plain.weights(phrases)

    def extensions(self, s: Phrase) -> list[Phrase]:
        return self._plain.extensions(s)

    def contexts(self, s: Phrase) -> list[Phrase]:
        return self._plain.contexts(s)

    def random_context(self, random: Random) -> Phrase:
        return self._plain.random_context(random)

    def objects(self) -> Sequence[Phrase] | None:
        return self._plain.objects()

    def branches(self) -> Branches | None:
        return self._plain.branches()

    def catalogue(self) -> Catalogue:
        raise InvalidInput(
            "a search of the Loewner order needs a plain corpus: on an embedded one, ask similar()"
        )


# The phrases whose densities are most like a phrase's, without a density for every word.
#
# Word vectors propose candidates, a glance at each one's windows keeps the best, and those few are
# compared in full.

GLANCE, FULL = 128, 2**14  # the most windows of a phrase that each comparison reads
PROPOSED, COMMONEST, SPARE = 80, 20, 6  # candidates: near; common; compared beyond the limit
FLAT = 1e-6  # the squared length below which ρ − 1/d has no direction in single precision


class Density:
    """ρ_s in floats, from a sample of its windows if they are too many."""

    def __init__(self, index: EmbeddedIndex, s: Phrase, most: int) -> None:
        numbers, shares, excess = index.sample(s, most)
        rows = index.directions.rows(numbers, shares, index.directions.terms)
        self.mean = np.sqrt(shares).astype(rows.dtype) @ rows
        self.centred = rows.T @ rows
        self.centred.flat[:: len(self.centred) + 1] -= 1 / len(self.centred)
        square = float(np.vdot(self.centred, self.centred))
        self.square = max(square - excess, square / 4)

    def cosine(self, other: "Density") -> float:
        product = float(np.vdot(self.centred, other.centred))
        return float(np.clip(product / (self.square * other.square) ** 0.5, -1, 1))


def nearest(
    index: EmbeddedIndex, s: Phrase, limit: int | None, among: Sequence[Phrase] | None
) -> dict[Phrase, float]:
    """The most similar first, ties in phrase order. Without `among`, the words that s lacks."""
    directions = index.directions
    if (directions.of(index.sample(s, FULL).numbers) == len(directions.vectors)).all():
        raise InvalidInput(f'neither "{spell(s)}" nor any word beside it has a vector')
    own = Density(index, s, FULL)
    if own.square < FLAT:
        raise InvalidInput(UNIFORM)

    def ranked(phrases: Sequence[Phrase], most: int) -> dict[Phrase, float]:
        densities = (
            (t, Density(index, t, most)) for t in track(phrases, "Comparing", len(phrases))
        )
        found = [(t, own.cosine(other)) for t, other in densities if other.square >= FLAT]
        return dict(sorted(found, key=lambda pair: (-pair[1], pair[0])))

    if among is None:
        words = _proposed(index, own, limit)
        among = [(w,) for w in words if w not in s and len(index.select((w,)))]
        if limit is not None:
            among = list(ranked(among, GLANCE))[: limit + SPARE]
    return dict(list(ranked(among, FULL).items())[:limit])


def _proposed(index: EmbeddedIndex, own: Density, limit: int | None) -> list[Word]:
    """Words whose vectors lie near the mean of the phrase's windows, and the commonest words.

    Those weigh little in their own windows, so their vectors say little of their densities.
    """
    directions, vectors = index.directions, index.directions.vectors
    if limit is None or len(vectors) <= (count := PROPOSED + 2 * limit) + COMMONEST:
        return list(vectors)
    cosines = (directions.terms @ own.mean)[:-1] * directions.reciprocals
    near = np.argpartition(-cosines, count)[:count]
    occurrences = directions.windows.occurrences[vectors.numbers]
    common = np.argpartition(-occurrences, COMMONEST)[:COMMONEST]
    return vectors.vocabulary.spell(vectors.numbers[np.union1d(near, common)])
