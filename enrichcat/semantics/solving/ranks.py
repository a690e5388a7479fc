"""The exact rank, over the rationals, of a sparse matrix of integers."""

from collections import defaultdict
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from ...errors import TooLarge
from ...scalars.arrays import Array

MAX_OPERATIONS = 30_000_000  # on entries, in the elimination
WORTHWHILE = 50  # peeling goes on while it removes at least one entry in so many

Column: TypeAlias = dict[int, int | Fraction]


def numbered(rows: Array) -> tuple[Array, Array]:
    """Each row's place among the distinct rows in order, and where one of each is to be found.

    The entries are whole numbers from 0.

    >>> numbered(np.array([[5, 1], [2, 7], [5, 1]]))[0]
    array([1, 0, 1])
    """
    keys, bound = np.zeros(len(rows), np.int64), 1
    for column in rows.T:
        radix = int(column.max(initial=0)) + 1
        if bound * radix >= 2**63:
            keys, bound = np.unique(keys, return_inverse=True)[1], len(rows)
        keys, bound = keys * radix + column, bound * radix
    distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.intp)
    examples[numbers] = np.arange(len(rows))
    return numbers, examples


def rank(rows: Array, columns: Array, entries: Array) -> int:
    """Of the matrix with these non-zero entries, each in a place of its own."""
    found = 0
    while before := len(entries):
        for _ in range(2):  # an entry alone in its column clears its row; then the transpose
            cleared = np.zeros(rows.max(initial=0) + 1, bool)
            cleared[rows[np.bincount(columns)[columns] == 1]] = True
            found += int(np.count_nonzero(cleared))
            kept = np.flatnonzero(~cleared[rows])
            rows, columns, entries = columns[kept], rows[kept], entries[kept]
        if (before - len(entries)) * WORTHWHILE < before:
            break
    matrix: dict[int, Column] = defaultdict(dict)
    for i, j, entry in zip(rows.tolist(), columns.tolist(), entries.tolist(), strict=True):
        matrix[j][i] = entry
    return found + _eliminated([matrix[j] for j in sorted(matrix)])


def _eliminated(columns: list[Column]) -> int:
    """How many stay, when each is reduced until no earlier one ends in the same row."""
    pivots: dict[int, Column] = {}
    operations = 0
    for column in columns:
        while column and (pivot := pivots.setdefault(last := max(column), column)) is not column:
            a, b = column[last], pivot[last]
            factor = a * b if b in (1, -1) else Fraction(a, b)
            for i, entry in pivot.items():
                if value := column.get(i, 0) - factor * entry:
                    column[i] = value
                else:
                    del column[i]
            if (operations := operations + len(pivot) + len(column)) > MAX_OPERATIONS:
                raise TooLarge(
                    f"the rank of a boundary needs over {MAX_OPERATIONS:,} operations: "
                    "take a lower degree, a shorter length or fewer objects"
                )
    return len(pivots)
