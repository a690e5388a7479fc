"""Solving a triangular Z by substitution, in any kind of number."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from ... import scalars
from ...errors import TooLarge
from ...scalars.arrays import Array
from ...theory.accelerators.tables import Table
from ...theory.structures.listing import object_array
from .questions import Answer, Question

MAX_PRODUCTS = 20_000_000  # in one inverse

Entries = Callable[[Array], Array]  # the entries of Z that some codes of a table stand for
Tidy = Callable[[Array], Array]


def is_triangular(table: Table, entries: Entries) -> bool:
    """Is the diagonal 1, and does every other arrow lead to an object with fewer arrows?"""
    size = len(table.objects)
    if len(table.rows) > size * (size + 1) // 2:
        return False
    loops, degrees = table.rows == table.cols, np.diff(table.starts)
    descends = (loops | (degrees[table.rows] > degrees[table.cols])).all()
    return bool(descends and np.count_nonzero(entries(table.codes[loops]) == 1) == size)


def substituted(
    question: Question,
    table: Table,
    entries: Entries,
    tidy: Tidy = np.asarray,
    add: Callable[[list[Any]], Any] = scalars.total,
) -> Answer:
    if question is Question.INVERSE:
        return _inverse(table, entries, tidy)
    return question.answer(_weighting(table, entries, tidy).tolist(), add)


def _weighting(table: Table, entries: Entries, tidy: Tidy) -> Array:
    """w(a) = 1 − Σ Z[a, b] w(b) over b ≠ a, at once for all objects with equally many arrows."""
    degrees = np.diff(table.starts)
    order = np.argsort(degrees, kind="stable")
    w = np.zeros(len(order), entries(table.codes[:0]).dtype)
    levels = np.split(order, np.flatnonzero(np.diff(degrees[order])) + 1)
    for objects in filter(len, levels):
        arrows = table.starts[objects, None] + np.arange(degrees[objects[0]])
        w[objects] = tidy(1 - (entries(table.codes[arrows]) * w[table.cols[arrows]]).sum(axis=1))
    return w


def _inverse(table: Table, entries: Entries, tidy: Tidy) -> Answer:
    """μ(a, c) = δ(a, c) − Σ Z[a, b] μ(b, c) over b ≠ a. Zeros are never stored."""
    size, starts = len(table.objects), table.starts.tolist()
    targets, Z = table.cols.tolist(), entries(table.codes).tolist()
    rows: list[list[tuple[int, Any]]] = [[] for _ in range(size)]
    products = 0
    for a in np.argsort(np.diff(table.starts), kind="stable").tolist():
        row: dict[int, Any] = defaultdict(int, {a: Z[targets.index(a, starts[a])]})
        for arrow in range(starts[a], starts[a + 1]):
            z, later = Z[arrow], rows[targets[arrow]]
            products += len(later)
            for c, mu in later:
                row[c] -= z * mu
        if products > MAX_PRODUCTS:
            raise TooLarge(
                f"the Möbius function needs over {MAX_PRODUCTS:,} products: take fewer objects"
            )
        values = zip(row, tidy(object_array(row.values())).tolist(), strict=True)
        rows[a] = [(c, mu) for c, mu in values if not mu == 0]  # noqa: SIM201  (a ball may be neither)
    return {a * size + c: mu for a, row in enumerate(rows) for c, mu in sorted(row)}
