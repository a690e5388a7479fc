"""Connected blocks. Small exact work needs them too, so they do not wait for scipy to load."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..scalars.arrays import Array
from .sorting import changes


def connected(size: int, starts: Array, ends: Array) -> Array:
    """For each of so many points, the least point that a path along the links leads to.

    >>> connected(5, np.array([4, 3]), np.array([1, 4]))
    array([0, 1, 2, 1, 1])
    """
    least = np.arange(size)
    while (apart := starts != ends).any():
        starts, ends = starts[apart], ends[apart]
        np.minimum.at(least, np.maximum(starts, ends), np.minimum(starts, ends, dtype=least.dtype))
        while ((further := least.take(least)) != least).any():
            least = further
        starts, ends = least.take(starts), least.take(ends)
    return least


def groups(keys: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct key, which is a whole number from 0, with its positions in order."""
    if len(keys):
        order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
        [changed] = changes([keys.take(order)])
        for start, stop in pairwise(np.flatnonzero(changed).tolist()):
            yield keys.item(order.item(start)), order[start:stop]
