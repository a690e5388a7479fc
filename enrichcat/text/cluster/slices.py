"""Slices: ranges of contexts that are small enough to sort in one task.

Contexts are read backwards. A cut is the beginning of one, and a slice runs from one cut to the
next. A shard has all the contexts with some first words, so a common word's takes many slices.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ...numerics.sorting import argsort
from ...scalars import arrays
from ...scalars.arrays import Array
from ..index.shards import SHIFT, Level, Shard, Weights

Cut: TypeAlias = tuple[int, ...]


def cuts(sample: Array, step: int) -> list[Cut]:
    """A cut at about every ``step`` contexts of a sample, which has one in each column.

    No slice is empty. The cuts of a single word begin the shards.

    >>> cuts(np.array([[1, 2, 2, 2, 2, 2, 3], [5, 1, 2, 3, 4, 5, 1]]), 2)
    [(0,), (2,), (2, 4), (3,)]
    """
    ordered = sample[:, argsort(list(sample))[::step]]
    marks = dict.fromkeys(map(tuple, ordered.T.tolist()))
    at: list[Cut] = [(0,)]
    for before, mark in pairwise(marks):
        at.append(mark if mark[0] == before[0] else mark[:1])  # a new word is cut at its start
    return at


def divide(contexts: Array, at: Sequence[Cut]) -> list[slice]:
    """Which of some sorted contexts, one in each column, fall in each slice."""
    positions = range(contexts.shape[1])
    starts = [bisect_left(positions, cut, key=lambda i: tuple(contexts[:, i])) for cut in at]
    return [slice(*ends) for ends in pairwise([*starts, len(positions)])]


def glue(slices: Sequence[Shard]) -> Shard:
    """One shard from its slices in order. Neighbours may share the phrases along their seam."""
    if len(slices) == 1:
        return slices[0]
    indptrs, columns, weights = zip(*(each.matrix for each in slices), strict=True)
    matrix = Weights(_end_to_end(indptrs), np.concatenate(columns), arrays.join(weights))
    levels, offsets = [], [0] * len(slices)
    for parts in zip(*(each.levels for each in slices), strict=True):
        level, offsets = _glue_level(parts, offsets)
        levels.append(level)
    return Shard(tuple(levels), matrix)


def _glue_level(parts: Sequence[Level], parents: Sequence[int]) -> tuple[Level, list[int]]:
    """The level and each slice's first node in it, given the same for the level before."""
    keys = np.concatenate([p.keys + (n << SHIFT) for p, n in zip(parts, parents, strict=True)])
    weights = arrays.join([part.weights for part in parts])
    seams = np.cumsum([len(part.keys) for part in parts[:-1]])
    shared = keys[seams] == keys[seams - 1]
    repeats = seams[shared]
    for node in repeats[::-1]:
        weights[node - 1] += weights[node]
    bounds = _end_to_end([part.bounds for part in parts])
    level = Level(np.delete(keys, repeats), np.delete(weights, repeats), np.delete(bounds, repeats))
    return level, [0, *(seams - np.cumsum(shared)).tolist()]


def _end_to_end(partitions: Sequence[Array]) -> Array:
    """Bounds that each start from 0, shifted to follow one another."""
    shifted = [partitions[0]]
    for bounds in partitions[1:]:
        shifted.append(bounds[1:] + shifted[-1][-1])
    return np.concatenate(shifted)
