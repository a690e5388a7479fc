"""A sense of s is the part of ρ̂_s = Σ π(x)·v_x v_xᵀ over one cluster of its sequences.

So the senses add up to ρ̂_s, each lies below it in the Loewner order, and its hom in 𝓓 is its share.
The sequences are clustered by the words around s, without those of s itself.
"""

from functools import cached_property

import numpy as np
from attrs import cmp_using, field, frozen

from ..errors import InvalidInput, TooLarge
from ..markers import Marker, Phrase, Word, spell
from ..operators import PositiveOperator, from_part
from ..operators.terms.parts import Sparse
from ..scalars import Scalar, arrays, divide
from ..scalars.arrays import Array
from .containment import ANYWHERE
from .embedded import EmbeddedState
from .embeddings.index import EmbeddedIndex, bags, sample
from .embeddings.vectors import lengths, unit

FITTED = 1000  # occurrences from which the clusters are found; all are then assigned
MAX_SENSES = 100
WORDS, CONTEXTS = 8, 5  # that describe a sense


@frozen(slots=False)
class Sense:
    """One use of a phrase, with its ``share`` of the phrase's probability.

    ``words`` are the words of its contexts that are most typical of it, and ``contexts`` are its
    most typical passages. ``points`` has a unit vector for each of a sample of its occurrences.

    >>> from enrichcat import Corpus, DensityFunctor, TextCategory
    >>> corpus = Corpus.from_sequences(["river bank .", "city bank .", "city bank ."])
    >>> state = corpus.embed({"river": [1, 0], "city": [0, 1]})
    >>> first, second = DensityFunctor(TextCategory(state)).senses("bank", 2)
    >>> first.share, first.words
    (Fraction(2, 3), ('city',))
    """

    share: Scalar
    words: tuple[Word, ...]
    contexts: tuple[Phrase, ...]
    points: Array = field(eq=False, repr=False)
    _state: EmbeddedState = field(repr=False)
    _numbers: Array = field(eq=cmp_using(np.array_equal), hash=False, repr=False)

    @cached_property
    def operator(self) -> PositiveOperator:
        """Σ π(x)·v_x v_xᵀ over its sequences x. It is worked out on first use.

        >>> from enrichcat import Corpus, DensityFunctor, TextCategory
        >>> corpus = Corpus.from_sequences(["river bank .", "city bank .", "city bank ."])
        >>> state = corpus.embed({"river": [1, 0], "city": [0, 1]})
        >>> first, second = DensityFunctor(TextCategory(state)).senses("bank", 2)
        >>> first.operator.trace()
        Fraction(2, 3)
        """
        state = self._state
        squares = state._directions.squares(self._numbers)
        return from_part(squares, divide(1, state.corpus.total), state.domain, state._precision_)

    def weights(self) -> dict[Phrase, Scalar]:
        """{sequence: weight}, for its sequences.

        >>> from enrichcat import Corpus, DensityFunctor, TextCategory
        >>> corpus = Corpus.from_sequences(["river bank .", "city bank .", "city bank ."])
        >>> state = corpus.embed({"river": [1, 0], "city": [0, 1]})
        >>> first, second = DensityFunctor(TextCategory(state)).senses("bank", 2)
        >>> first.weights()
        {('city', 'bank', '.'): 2}
        """
        windows = self._state._windows
        spelled = windows.vocabulary.decode(windows.words[self._numbers].T)
        return dict(zip(spelled, windows.weights[self._numbers].tolist(), strict=True))


def senses(state: EmbeddedState, index: EmbeddedIndex, s: Phrase, count: int | None) -> list[Sense]:
    """The senses of a seen phrase, largest first."""
    uses, terms = Occurrences(index, s), index.directions.terms
    if count and count > MAX_SENSES:
        raise TooLarge(f"{count:,} senses are past the limit of {MAX_SENSES}")
    fitted, shares = sample(uses.weights, FITTED)
    points = unit(uses.company[fitted] @ terms)
    usable = points.any(axis=1)  # the others have no word with a vector, and join the largest
    rows = classifier(points[usable], shares[usable], count) if usable.any() else points[:1]
    labels = (uses.company @ (terms @ rows.T)).argmax(axis=1)
    sizes = np.bincount(labels, uses.weights)
    found = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    if count and len(found) < count:
        raise InvalidInput(
            f'"{spell(s)}" has too few different contexts for {count:,} senses: they give '
            f"{len(found):,}"
        )
    weights = index.directions.windows.weights
    whole = arrays.total(weights[uses.numbers])

    def sense(label: int) -> Sense:
        numbers, own = uses.numbers[labels[uses.of] == label], labels[fitted] == label
        share = divide(arrays.total(weights[numbers]), whole)
        centre = shares[own].astype(points.dtype) @ points[own]
        typical = fitted[own][np.argsort(-(points[own] @ centre), kind="stable")]
        contexts = tuple(dict.fromkeys(map(uses.text, typical[:CONTEXTS])))
        words = _typical_words(uses, fitted[own], centre)
        return Sense(share, words, contexts, points[own], state, numbers)

    return list(map(sense, found))


# The occurrences of a phrase. Under ``anywhere``, running text shows each in several windows.


class Occurrences:
    """Each window follows the windows that overlap it, to one with the phrase in the middle."""

    def __init__(self, index: EmbeddedIndex, s: Phrase) -> None:
        self.directions, self.windows = index.directions, index.directions.windows
        self.numbers = index.select(s)
        self.words = self.windows.words.take(self.numbers, axis=0)
        self.own = [self.windows.vocabulary.number(word) for word in s]
        self.counts = self.windows.counts[self.numbers]
        self.offsets = np.zeros(len(self.numbers), dtype=int)  # of the phrase, from the middle
        ends = np.arange(len(self.numbers))
        if self.windows.running and index.select.order == ANYWHERE:
            self.offsets = _offsets(self.words, self.own, index.select.closed)
            ends = _ends(self.words, self.offsets, self.counts)
        is_middle = ends == np.arange(len(ends))
        self.middles = np.flatnonzero(is_middle)  # the window that stands for each occurrence
        self.of = (np.cumsum(is_middle) - 1)[ends]  # the occurrence of each window
        self.weights = np.bincount(self.of, self.counts)

    @cached_property
    def company(self) -> Sparse:
        """For each occurrence, how many of its windows hold each word that is not the phrase's."""
        from scipy.sparse import csr_array

        places, blank = self.directions.places.copy(), len(self.directions.vectors)
        places[[word for word in self.own if word < len(places)]] = blank
        dtype, each = self.directions.terms.dtype, np.arange(len(self.of), dtype=np.int32)
        # A window that many occurrences share has joined only one, and must not drown it.
        shares = np.minimum(self.counts / self.counts[self.middles][self.of], 1).astype(dtype)
        gather = csr_array((shares, (self.of.astype(np.int32), each)))
        return gather @ bags(places.take(self.words), blank + 1, dtype)

    def text(self, occurrence: int) -> Phrase:
        """Its words, without markers: of all its windows, if they can belong to no other."""
        members = np.flatnonzero(self.of == occurrence)
        members = members[np.argsort(-self.offsets[members])]
        if (self.counts[members] != 1).any() or (np.diff(self.offsets[members]) != -1).any():
            members = self.middles[[occurrence]]
        numbers = np.concatenate([self.words[members[0]], self.words[members[1:], -1]])
        return tuple(w for w in self.windows.vocabulary.spell(numbers) if not isinstance(w, Marker))


def _offsets(words: Array, phrase: list[int], closed: list[int]) -> Array:
    """How far the phrase starts after the middle of each window, where it is nearest to that."""
    starts = range(len(closed) - len(phrase) + 1)
    middle = min(starts, key=lambda i: abs(2 * closed[i] + len(phrase) - words.shape[1]))
    offsets = np.zeros(len(words), dtype=int)
    for i in sorted(starts, key=lambda i: -abs(i - middle)):
        there = (words[:, closed[i : i + len(phrase)]] == phrase).all(axis=1)
        offsets[there] = closed[i] - closed[middle]
    return offsets


def _ends(words: Array, offsets: Array, counts: Array) -> Array:
    """Where each window comes to, by steps towards the middle. A step takes the commonest way."""
    ends = np.arange(len(words))
    mixer = np.random.default_rng(0).integers(2**63, size=words.shape[1] - 1)
    for side, leaving, entering in (
        (1, slice(1, None), slice(-1)),
        (-1, slice(-1), slice(1, None)),
    ):
        for distance in range(1, (side * offsets).max() + 1):
            outer = np.flatnonzero(offsets == side * distance)
            inner = np.flatnonzero(offsets == side * (distance - 1))
            if len(inner):
                # Overlaps are matched by a hash of their words.
                wanted, offered = words[outer, leaving] @ mixer, words[inner, entering] @ mixer
                order = np.lexsort((-counts[inner], offered))
                found = order[offered[order][:-1].searchsorted(wanted)]
                met = offered[found] == wanted
                ends[outer[met]] = ends[inner[found[met]]]
    return ends


def _typical_words(uses: Occurrences, chosen: Array, centre: Array) -> tuple[Word, ...]:
    """By their cosine with the centre, times the logarithm of how much they add to it."""
    directions = uses.directions
    counts = uses.company[chosen].sum(axis=0)[:-1]
    places = np.flatnonzero(counts)
    cosines = directions.terms[places] @ centre * directions.reciprocals[places]
    rarity = directions.rarity(directions.windows.occurrences)
    scores = cosines * np.log1p(counts[places] * rarity[places] / rarity.max())
    best = np.argsort(-scores, kind="stable")[:WORDS]
    numbers = directions.vectors.numbers[places[best[scores[best] > 0]]]
    return tuple(uses.windows.vocabulary.spell(numbers))


# Clusters of unit vectors, by spherical k-means from seeded starts, and how many there are.


STARTS, ROUNDS = 16, 15
AXES = 48  # the strongest directions of the points, in which they are clustered
MOST = 6  # clusters, where their number is not given
APART = 0.35  # the greatest cosine between the centres of two distinct clusters
LEAST_SHARE = 0.05
SEVERAL, TIGHT = 10, 0.5  # a cluster has so many points, or else such a mean cosine within it


def classifier(points: Array, shares: Array, count: int | None) -> Array:
    """A row for each cluster, heaviest first. A vector belongs to the row that it meets most.

    Without a count, it is the clearest split into distinct clusters, if there is one.
    """
    # Strong directions are stretched, and a crowd of near copies, such as an idiom, counts less.
    values, axes = np.linalg.eigh(points.T @ points)
    stretch = (axes * np.maximum(values, 0) ** 0.25)[:, -AXES:]
    stretched = unit(points @ stretch)
    crowds = np.square(np.square(np.maximum(points @ points.T, 0))) @ shares.astype(points.dtype)

    def rows(k: int) -> Array:
        return np.asarray(_best(stretched, shares / crowds, k) @ stretch.T)

    if count is not None:
        return rows(count)
    splits = map(rows, range(2, min(MOST, len(points) // 2) + 1))
    distinct = (split for split in splits if _are_distinct(points, shares, split))
    return max(distinct, key=lambda split: _margin(points, split), default=points[:1])


def _margin(points: Array, rows: Array) -> float:
    """How much nearer a point is to the rest of its cluster than to any other, on average."""
    members = _members(points, rows)
    sums = members @ points
    own = np.einsum("ij,ij->i", points, unit(members.T @ sums - points))
    other = np.where(members.T, -1, points @ unit(sums).T).max(axis=1)
    return float((own - other).mean())


def _are_distinct(points: Array, shares: Array, rows: Array) -> bool:
    members = _members(points, rows)
    sizes, sums = members.sum(axis=1), members @ points
    pairs = lengths(sums) ** 2 - sizes  # the sum of the cosines within each cluster
    is_real = (sizes >= SEVERAL) | (pairs > TIGHT * np.maximum(sizes * (sizes - 1), 1))
    is_large = members @ shares >= LEAST_SHARE * shares.sum()
    return bool((is_real & is_large).all() and np.triu(unit(sums) @ unit(sums).T, 1).max() < APART)


def _members(points: Array, centres: Array) -> Array:
    """A row for each centre, with 1 for the points nearest to it. Centres may come in a stack."""
    nearest = (centres @ points.T).argmax(axis=-2, keepdims=True)
    return np.asarray(nearest == np.arange(centres.shape[-2])[:, None], dtype=points.dtype)


def _best(points: Array, shares: Array, k: int) -> Array:
    """The centres of the tightest of several runs: fewer than k if the points do not differ."""
    weighted = points * shares.astype(points.dtype)[:, None]
    members = _members(points, _seeds(points, shares, min(k, len(points))))
    for _ in range(ROUNDS):
        before, members = members, _members(points, unit(members @ weighted))
        if np.array_equal(before, members):
            break
    best = members[lengths(members @ weighted).sum(axis=1).argmax()]
    heaviest = np.argsort(-(best @ shares), kind="stable")[: best.any(axis=1).sum()]
    return unit(best[heaviest] @ weighted)


def _seeds(points: Array, shares: Array, k: int) -> Array:
    """For each run, k points, each likelier the further it lies from those before it."""
    random, gaps, seeds = np.random.default_rng(0), np.ones((STARTS, len(points))), []
    for _ in range(k):
        seeds.append(points[(shares * gaps / random.exponential(size=gaps.shape)).argmax(axis=1)])
        gaps = np.minimum(gaps, 1 - seeds[-1] @ points.T)
    return np.stack(seeds, axis=1)
