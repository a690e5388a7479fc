"""Classes of words that share a matrix: T[w] = √p(w | class)·core[class of w].

So a tensor is a small core times a sparse factor over the vocabulary. The factor is an isometry,
so the cores are a matrix product state of their own, on the classes, and they stand for the
tensors wherever a site is traced out.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import cmp_using, field, frozen

from ..scalars.arrays import Array

RARE = 5  # a word seen fewer times has too few neighbours to be placed by them
PASSES = 6  # in which each word moves to its best class
FOLDS = 4  # of the words. One fold is placed by the others, or each word would vote to stay put
PRIOR = 100  # neighbours that a class is given from the corpus at large, so that no share is 0


@frozen(slots=False)
class Classes:
    """For each word of one site, its class and the root of its probability in that class."""

    of: Array = field(eq=cmp_using(np.array_equal))
    roots: Array = field(eq=cmp_using(np.array_equal))

    @classmethod
    def singletons(cls, words: int) -> "Classes":
        return cls(np.arange(words), np.ones(words))

    @cached_property
    def shared(self) -> bool:
        """If not, word w is class w."""
        return bool(self.of.max() + 1 < len(self.of))

    def draw(self, classes: Array, random: np.random.Generator) -> Array:
        """A word from each of these classes."""
        if not self.shared:
            return classes
        words, running = self._by_class
        return words[running.searchsorted(classes + random.random(len(classes)))]

    @cached_property
    def _by_class(self) -> tuple[Array, Array]:
        """The words, and the running sum of their probabilities: class c spans c to c + 1."""
        words = np.argsort(self.of, kind="stable")
        return words, np.cumsum(self.roots[words] ** 2)[:-1]


def pairs(left: Array, right: Array, weights: Array) -> Any:
    """The weight of each pair of numbers, as a sparse matrix."""
    from scipy.sparse import csr_array

    return csr_array((weights, (left, right)))


def cluster(
    columns: Sequence[Array], counts: Array, most: int, random: np.random.Generator
) -> list[Classes]:
    """At most so many classes for each site.

    Frequent words stay alone in half of the classes, and rare words share the last. Each other
    word moves to the class whose neighbours are most like its own.
    """
    totals = [np.bincount(column, counts) for column in columns]
    labels = [np.arange(len(total)) for total in totals]
    alone, moving = most // 2, {}
    for site, total in enumerate(totals):
        if len(total) > most:
            others = np.argsort(-total, kind="stable")
            labels[site][others[:alone]], others = np.arange(alone), others[alone:]
            moving[site] = words = others[total[others] >= RARE]
            labels[site][others] = most - 1
            labels[site][words] = alone + np.arange(len(words)) % (most - 1 - alone)
    for site in PASSES * [site for site, words in moving.items() if len(words)]:
        words, sides = moving[site], (k for k in (site - 1, site + 1) if 0 <= k < len(columns))
        neighbours = [pairs(columns[site], labels[k][columns[k]], counts)[words] for k in sides]
        folds = random.integers(FOLDS, size=len(words))
        for fold in range(FOLDS):
            members = pairs(labels[site][words] - alone, np.arange(len(words)), folds != fold)
            rows = np.flatnonzero(folds == fold)
            scores = sum(each[rows] @ _log_shares(members @ each).T for each in neighbours)
            labels[site][words[rows]] = alone + np.argmax(scores, axis=1)
    return list(map(_weighed, labels, totals))


def _log_shares(joint: Any) -> Array:
    """ln p(neighbour | class), from a sparse matrix of their counts."""
    background = joint.sum(axis=0) + 1
    smoothed = joint.toarray() + PRIOR * background / background.sum()
    return np.asarray(np.log(smoothed / smoothed.sum(axis=1, keepdims=True)))


def _weighed(labels: Array, totals: Array) -> Classes:
    _, of = np.unique(labels, return_inverse=True)
    return Classes(of, np.sqrt(totals / np.bincount(of, totals)[of]))
