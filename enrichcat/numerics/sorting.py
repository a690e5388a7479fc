"""Sorting and grouping small integers: the order of rows, their runs, and connected components."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..scalars.arrays import Array


def pick(values: Array, positions: Array) -> Array:
    """``values[positions]``, for positions known to be in range. It takes half the time."""
    return values.take(positions, mode="wrap")


def argsort(columns: Sequence[Array]) -> Array:
    """The stable order of the rows, with the first column most significant.

    numpy sorts values far faster than it sorts indices. So each pass packs as many of the rows'
    bits as fit above a position, and sorts those 64-bit values, the lowest bits first.

    >>> argsort([np.array([1, 0, 1]), np.array([9, 5, 2])])
    array([1, 2, 0])
    """
    order = positions = np.arange(len(columns[0]))
    if not len(order):
        return order
    width = len(positions).bit_length()
    for keys in _digits(columns, 63 - width):
        keys = keys if order is positions else pick(keys, order)
        keys <<= width
        keys |= positions
        keys.sort()
        keys &= (1 << width) - 1
        order = keys if order is positions else pick(order, keys)
    return order


def _digits(columns: Sequence[Array], room: int) -> Iterator[Array]:
    """Each row's bits as one long number, in pieces of ``room`` bits, the lowest first."""
    digit, used = np.zeros(len(columns[0]), dtype=np.int64), 0
    for column in reversed(columns):
        least = column.min()
        left = int(column.max() - least).bit_length()
        bits = np.subtract(column, least, dtype=np.int64)
        while used + left > room:
            taken = room - used
            digit |= (bits & ((1 << taken) - 1)) << used
            yield digit
            bits >>= taken
            digit, used, left = np.zeros_like(digit), 0, left - taken
        bits <<= used
        digit |= bits
        used += left
    yield digit


def changes(columns: Sequence[Array]) -> Iterator[Array]:
    """For each k, which rows differ from the row before in their first k columns.

    A last entry, always true, closes the last run.
    """
    changed = np.zeros(len(columns[0]) + 1, dtype=bool)
    changed[0] = changed[-1] = True
    for column in columns:
        changed = changed.copy()
        changed[1:-1] |= column[1:] != column[:-1]
        yield changed


def ranks(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Each row's rank among the distinct rows, and a row of each rank."""
    order = argsort(columns)
    *_, changed = changes([column.take(order) for column in columns])
    rank = np.empty(len(order), dtype=np.int32)
    rank[order] = np.cumsum(changed[:-1]) - 1
    return rank, order[changed[:-1]]


def row_ranks(rows: Array) -> tuple[Array, Array]:
    """The same for a matrix, which may have no columns.

    >>> row_ranks(np.array([[5, 1], [2, 7], [5, 1]]))[0].tolist()
    [1, 0, 1]
    """
    return ranks(list(rows.T) or [np.zeros(len(rows), int)])


def groups(keys: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct key, which is a whole number from 0, with its positions in order."""
    if len(keys):
        order = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
        [changed] = changes([keys.take(order)])
        for start, stop in pairwise(np.flatnonzero(changed).tolist()):
            yield keys.item(order.item(start)), order[start:stop]


def connected(size: int, starts: Array, ends: Array) -> Array:
    """For each of so many points, the least point that a path along the links leads to.

    Small exact work needs this, and would otherwise wait for scipy to load.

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
