"""Sorting rows of small integers, and finding the runs in them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..scalars.arrays import Array

GLANCE = 4096  # rows that show, as a rule, that a table is not sorted yet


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
    if _in_order([column[:GLANCE] for column in columns]) and _in_order(columns):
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


def _in_order(columns: Sequence[Array]) -> bool:
    """Is each row at least the one before it?"""
    tied = np.ones(len(columns[0][1:]), dtype=bool)
    for column in columns:
        if (tied & (column[1:] < column[:-1])).any():
            return False
        tied &= column[1:] == column[:-1]
    return True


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
