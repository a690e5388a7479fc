"""The phrases whose densities are most like a phrase's, without a density for every word.

Word vectors propose candidates, a glance at each one's windows keeps the best, and those few are
compared in full.
"""

from collections.abc import Sequence

import numpy as np

from ...errors import InvalidInput
from ...markers import Phrase, Word, spell
from ...operators.categories import UNIFORM
from ...progress import track
from .index import EmbeddedIndex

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
