"""Exact elimination, over the rationals, in a sparse matrix of integers."""

from collections import defaultdict
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from ...errors import TooLarge
from ...scalars.arrays import Array

MAX_OPERATIONS = 30_000_000  # on entries, in the elimination
WORTHWHILE = 50  # peeling goes on while it removes at least one entry in so many

Row: TypeAlias = dict[int, int | Fraction]


def basis(rows: Array, columns: Array, entries: Array) -> Array:
    """Columns that form a basis of all, in the matrix with these non-zero entries."""
    found = []
    while before := len(entries):
        # An entry that is alone in its column is a pivot, and clears its row; and conversely.
        for by_column in (True, False):
            lines, across = (columns, rows) if by_column else (rows, columns)
            alone = np.flatnonzero(np.bincount(lines)[lines] == 1)
            pivots = np.full(across.max(initial=0) + 1, -1)
            pivots[across[alone]] = columns[alone]
            found.append(pivots[pivots >= 0])
            kept = np.flatnonzero(pivots[across] < 0)
            rows, columns, entries = rows[kept], columns[kept], entries[kept]
        if (before - len(entries)) * WORTHWHILE < before:
            break
    matrix: dict[int, Row] = defaultdict(dict)
    for i, j, entry in zip(rows.tolist(), columns.tolist(), entries.tolist(), strict=True):
        matrix[i][j] = entry
    rest = _pivots([matrix[i] for i in sorted(matrix)])
    return np.concatenate([*found, np.array(rest, np.intp)])


def _pivots(rows: list[Row]) -> list[int]:
    """The columns in which the rows end, once each is reduced until no earlier one ends there."""
    pivots: dict[int, Row] = {}
    operations = 0
    for row in rows:
        while row and (pivot := pivots.setdefault(last := max(row), row)) is not row:
            a, b = row[last], pivot[last]
            factor = a * b if b in (1, -1) else Fraction(a, b)
            for j, entry in pivot.items():
                if value := row.get(j, 0) - factor * entry:
                    row[j] = value
                else:
                    del row[j]
            if (operations := operations + len(pivot) + len(row)) > MAX_OPERATIONS:
                raise TooLarge(
                    f"the rank of a boundary needs over {MAX_OPERATIONS:,} operations: "
                    "take a lower degree, a shorter length or fewer objects"
                )
    return list(pivots)
