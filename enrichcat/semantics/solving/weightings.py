"""Solving Zw = 1 by substitution where Z is triangular, and in fractions."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ... import scalars
from ...errors import TooLarge
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...theory.accelerators.tables import Table
from ...theory.structures.listing import object_array

MAX_FRACTIONS = 1_000  # objects of a dense system in fractions

Entries = Callable[[Array], Array]  # the entries of Z that some codes of a table stand for


def is_triangular(table: Table, entries: Entries) -> bool:
    """Is the diagonal 1, and does every other arrow lead to an object with fewer arrows?"""
    size = len(table.objects)
    if len(table.rows) > size * (size + 1) // 2:
        return False
    loops, degrees = table.rows == table.cols, np.diff(table.starts)
    descends = (loops | (degrees[table.rows] > degrees[table.cols])).all()
    return bool(descends and np.count_nonzero(entries(table.codes[loops]) == 1) == size)


def substituted(table: Table, entries: Entries, tidy: Entries = np.asarray) -> Array:
    """The weighting of a triangular Z, found at once for all objects with equally many arrows."""
    degrees = np.diff(table.starts)
    order = np.argsort(degrees, kind="stable")
    w = np.zeros(len(order), entries(table.codes[:0]).dtype)
    levels = np.split(order, np.flatnonzero(np.diff(degrees[order])) + 1)
    for objects in filter(len, levels):
        arrows = table.starts[objects, None] + np.arange(degrees[objects[0]])
        w[objects] = tidy(1 - (entries(table.codes[arrows]) * w[table.cols[arrows]]).sum(axis=1))
    return w


def require_few(table: Table, limit: int, kind: str) -> None:
    if len(table.objects) > limit:
        raise TooLarge(
            f"an exact magnitude in {kind} is limited to {limit:,} objects, and here are "
            f"{len(table.objects):,}: pass a float such as t=1.0"
        )


def in_fractions(table: Table, entries: list[Fraction]) -> Scalar | None:
    """The sum of a weighting, or None if that or a coweighting is missing."""
    plain = object_array(x.numerator if x.denominator == 1 else x for x in entries)
    if is_triangular(table, plain.take):
        return scalars.total(substituted(table, plain.take).tolist())
    import flint

    require_few(table, MAX_FRACTIONS, "fractions")
    size, values = len(table.objects), [flint.fmpq(*x.as_integer_ratio()) for x in entries]
    Z: Any = flint.fmpq_mat(size, size, [values[code] for code in table.dense().ravel().tolist()])

    def weights(M: Any) -> list[Any] | None:
        reduced, rank = flint.fmpq_mat([[*row, 1] for row in M.tolist()]).rref()
        rows = reduced.tolist()[:rank]
        consistent = any(rows[-1][:-1])  # the last equation is not 0 = 1
        return [row[-1] for row in rows] if consistent else None

    try:
        w = Z.solve(flint.fmpq_mat(size, 1, [1] * size)).entries()
    except ZeroDivisionError:
        if (w := weights(Z)) is None or weights(Z.transpose()) is None:
            return None
    total: Any = sum(w)
    return Fraction(int(total.p), int(total.q))
