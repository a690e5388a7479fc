"""One phrase at a time, in Python's own integers: a call into numpy costs more than a search."""

from bisect import bisect_left, bisect_right
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...markers import Phrase, Word
from ...scalars.arrays import Array
from ..reading.vocabulary import UNSEEN, Vocabulary
from .forest import Forest
from .shards import SHIFT

Found: TypeAlias = tuple[int, int, Array]  # a shard, a node, and the weights of its level


class _Levels(dict[int, tuple[memoryview, Array]]):
    """A shard's keys and weights, by length. Each level is opened on first use."""

    def __init__(self, forest: Forest, shard: int) -> None:
        self._forest, self._shard = forest, shard

    def __missing__(self, length: int) -> tuple[memoryview, Array]:
        level = self._forest.shards[self._shard].levels[length - 1]
        self[length] = np.require(level.keys, np.int64, "A").data, level.weights
        return self[length]


class _Numbers(dict[Word, int]):
    """The numbers of the words that have been asked for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __missing__(self, word: Word) -> int:
        if (number := self._vocabulary.number(word)) != UNSEEN:
            self[word] = number
        return number


class _Root(NamedTuple):
    """A first word's node, and the range of its children."""

    shard: int
    levels: _Levels
    node: int
    start: int
    stop: int


class Lookup:
    def __init__(self, forest: Forest, vocabulary: Vocabulary, step: int) -> None:
        """The ``step`` is the direction of reading, 1 or -1."""
        self._forest, self._vocabulary, self._step = forest, vocabulary, step
        self._levels = [_Levels(forest, shard) for shard in range(len(forest.firsts))]
        self._numbers = _Numbers(vocabulary)
        self._roots: dict[Word, _Root] = {}

    def find(self, s: Phrase) -> Found | None:
        words = s[:: self._step]
        if (root := self._roots.get(words[0]) or self._root(words[0])) is None:
            return None
        shard, levels, node, start, stop = root
        length, (keys, weights) = 1, levels[1]
        for word in words[1:]:
            length += 1
            keys, weights = levels[length]
            if length > 2:
                start, stop = 0, len(keys)
            key = node << SHIFT | self._numbers[word]
            node = bisect_left(keys, key, start, stop)
            if node == stop or keys[node] != key:
                return None
        return shard, node, weights

    def _root(self, word: Word) -> _Root | None:
        number = self._numbers[word]
        shard = bisect_right(self._forest.firsts, number) - 1
        keys, _ = (levels := self._levels[shard])[1]
        node = bisect_left(keys, number)
        if node == len(keys) or keys[node] != number:
            return None
        longer = levels[2][0] if len(self._forest.shards[shard].levels) > 1 else ()
        start, stop = (bisect_left(longer, parent << SHIFT) for parent in (node, node + 1))
        self._roots[word] = _Root(shard, levels, node, start, stop)
        return self._roots[word]

    def __reduce__(self) -> tuple[Any, ...]:
        return Lookup, (self._forest, self._vocabulary, self._step)
