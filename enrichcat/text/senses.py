"""A sense of s is the part of ρ̂_s = Σ π(x)·v_x v_xᵀ over one cluster of its sequences.

So the senses add up to ρ̂_s, each lies below it in the Loewner order, and its hom in 𝓓 is its share.
The sequences are clustered by the words around s, without those of s itself.
"""

from functools import cached_property

import numpy as np
from attrs import cmp_using, field, frozen

from ..errors import InvalidInput, TooLarge
from ..markers import Phrase, Word, spell
from ..operators import PositiveOperator
from ..scalars import Scalar, arrays, divide
from ..scalars.arrays import Array
from .embedded import EmbeddedState
from .embeddings.clustering import classifier
from .embeddings.index import EmbeddedIndex
from .embeddings.occurrences import Occurrences
from .embeddings.vectors import unit
from .embeddings.windows import sample

FITTED = 1000  # occurrences from which the clusters are found; all are then assigned
MAX_SENSES = 100
WORDS, CONTEXTS = 8, 5  # that describe a sense


@frozen(slots=False)
class Sense:
    """One use of a phrase, with its ``share`` of the phrase's probability.

    ``words`` are the words of its contexts that are most typical of it, and ``contexts`` are its
    most typical passages. ``points`` has a unit vector for each of a sample of its occurrences.
    """

    share: Scalar
    words: tuple[Word, ...]
    contexts: tuple[Phrase, ...]
    points: Array = field(eq=False, repr=False)
    _state: EmbeddedState = field(repr=False)
    _numbers: Array = field(eq=cmp_using(np.array_equal), hash=False, repr=False)

    @cached_property
    def operator(self) -> PositiveOperator:
        """Σ π(x)·v_x v_xᵀ over its sequences x. It is worked out on first use."""
        state = self._state
        squares = state._directions.squares(self._numbers)
        return PositiveOperator.from_squares(squares, divide(1, state.corpus.total), state.domain)

    def weights(self) -> dict[Phrase, Scalar]:
        """{sequence: weight}, for its sequences."""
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
