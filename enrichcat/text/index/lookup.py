"""One phrase at a time, in Python's own integers: a call into numpy costs more than a search."""

from bisect import bisect_left, bisect_right
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from ...markers import Phrase, Word
from ...scalars.arrays import Array
from ..reading.vocabulary import UNSEEN, Vocabulary
from .forest import Forest
from .shards import SHIFT

Found: TypeAlias = tuple[int, int, Array]  # a shard, a node, and the weights of its level
# A level's keys and weights, and the range of its nodes that have a certain first word.
Span: TypeAlias = tuple[memoryview, Array, int, int]
Tree: TypeAlias = tuple[int, tuple[Span, ...]]  # a first word's shard, and its spans so far


class Lookup:
    def __init__(self, forest: Forest, vocabulary: Vocabulary, step: int) -> None:
        """The ``step`` is the direction of reading, 1 or -1."""
        self._forest, self._vocabulary, self._step = forest, vocabulary, step
        self._level, self._numbers = cache(partial(_level, forest)), _Numbers(vocabulary)
        self._trees: dict[Word, Tree] = {}

    def find(self, s: Phrase) -> Found | None:
        words = s[:: self._step]
        tree = self._trees.get(words[0])
        if tree is None or len(tree[1]) < len(s):
            tree = self._tree(words[0], len(s))
        if tree is None:
            return None
        shard, spans = tree
        _, weights, node, _ = spans[0]
        k = 0
        for word in words[1:]:
            keys, weights, start, stop = spans[k := k + 1]
            key = node << SHIFT | self._numbers[word]
            node = bisect_left(keys, key, start, stop)
            if node == stop or keys[node] != key:
                return None
        return shard, node, weights

    def _tree(self, word: Word, length: int) -> Tree | None:
        """Where the phrases with this first word lie, down to a length. None if there are none."""
        number = self._numbers[word]
        shard, spans = bisect_right(self._forest.firsts, number) - 1, []
        least, past = number, number + 1
        for k in range(length):
            keys, weights = self._level(shard, k)
            start, stop = bisect_left(keys, least), bisect_left(keys, past)
            if start == stop:
                return None
            spans.append((keys, weights, start, stop))
            least, past = start << SHIFT, stop << SHIFT
        self._trees[word] = tree = shard, tuple(spans)
        return tree

    def __reduce__(self) -> tuple[Any, ...]:
        return Lookup, (self._forest, self._vocabulary, self._step)


def _level(forest: Forest, shard: int, k: int) -> tuple[memoryview, Array]:
    level = forest.shards[shard].levels[k]
    return np.require(level.keys, np.int64, "A").data, level.weights


class _Numbers(dict[Word, int]):
    """The numbers of the words that have been asked for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __missing__(self, word: Word) -> int:
        if (number := self._vocabulary.number(word)) != UNSEEN:
            self[word] = number
        return number
