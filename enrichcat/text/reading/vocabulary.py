"""Words as numbers, in sorted order: START is 0, and END is the last."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import count, repeat

import numpy as np
from attrs import field, frozen

from ...markers import END, START, Phrase, Word
from ...scalars.arrays import Array

UNSEEN = 2**31 - 1  # the number of every other word


def _between_markers(words: Iterable[str]) -> tuple[Word, ...]:
    return (START, *words, END)


@frozen(repr=False)
class Vocabulary:
    """Made from words that are distinct and sorted."""

    words: tuple[Word, ...] = field(converter=_between_markers)

    @classmethod
    def of(cls, words: Iterable[Word]) -> "Vocabulary":
        return cls(sorted(word for word in set(words) if isinstance(word, str)))

    def __len__(self) -> int:
        return len(self.words)

    def number(self, word: Word) -> int:
        """By bisection, so that a first query need not wait for a table of all the words."""
        if not isinstance(word, str):
            return {START: 0, END: len(self) - 1}.get(word, UNSEEN)
        place = bisect_left(self.words, word, 1, len(self.words) - 1)
        return place if self.words[place] == word else UNSEEN

    @cached_property
    def ids(self) -> dict[Word, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def _array(self) -> Array:
        return np.array(self.words, dtype=object)

    def encode(self, words: Iterable[Word]) -> Array:
        return np.fromiter(map(self.ids.get, words, repeat(UNSEEN)), dtype=np.int32)

    def spell(self, ids: Array) -> list[Word]:
        return list(self._array[ids].tolist())

    def decode(self, columns: Iterable[Array]) -> list[Phrase]:
        """The phrases whose first words are the first column, and so on."""
        return list(zip(*map(self.spell, columns), strict=True))
