"""A base that lists its values, compiled into tables of small integers.

Each value is numbered by its place in the list. The base is asked for ≤ and ⊗ once at each pair,
when they are first needed, and its joins, meets and implications are read off those two tables.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from itertools import product, starmap
from typing import Any

import numpy as np

from ... import scalars
from ...prover import by_value, modelled
from ...scalars.arrays import Array
from ..objects import Roster, listing, object_array

MAX_VALUES = 512  # of a base that is compiled
MAX_UNHASHABLE = 64  # the same, where a value has to be searched for
FEW = 8  # rows or columns of a product, below which all its terms are gathered at once


def tables_for(base: Any) -> "Tables | None":
    """None unless it lists few enough values, each of them once."""
    with suppress(Exception):  # the same error will meet whoever needs that value
        values = listing(base.values)
        if values and len(values) <= MAX_VALUES:
            roster = Roster(map(_key, values))
            is_searchable = roster.is_hashable() or len(values) <= MAX_UNHASHABLE
            if len(roster) == len(values) and is_searchable:
                return Tables(base, values, roster)
    return None


def _key(value: Any) -> Any:
    return frozenset(value) if isinstance(value, set) else value


class Semilattice:
    """The joins of a finite preorder that has them all. Those of the reversed order are meets.

    On arrays each value has a *mark*, and `combine` takes marks to that of the join. In a chain
    the mark is the rank. Otherwise it has a bit for each meet-irreducible that is not above it.
    """

    def __init__(self, leq: Array) -> None:
        self.empty = _least(leq, np.ones((1, len(leq)), bool)).item()
        self.table = np.array([_least(leq, above & leq) for above in leq])  # −1 for no join
        self._leq = leq

    def item(self, *numbers: int) -> int:
        """The join of these."""
        return int(reduce(self.table.item, numbers, self.empty))

    @cached_property
    def irreducibles(self) -> Array:
        """The values that are no join of lesser ones: one of those lies above all the rest."""
        return _irreducibles(self._leq)

    @cached_property
    def marks(self) -> Array:
        if self.combine is np.maximum:
            ranks: Array = self._leq.sum(axis=0)[:, None] - 1
            return ranks.astype(np.min_scalar_type(len(ranks) - 1))
        bits = np.packbits(~self._leq[:, _irreducibles(self._leq.T)], axis=1)
        padding = 2 ** (bits.shape[1] - 1).bit_length() - bits.shape[1]
        return np.ascontiguousarray(np.pad(bits, [(0, 0), (0, padding)]))

    @cached_property
    def combine(self) -> np.ufunc:
        return np.maximum if (self._leq | self._leq.T).all() else np.bitwise_or

    def numbers(self, marks: Array) -> Array:
        """The values that have these marks."""
        size = self.marks[0].nbytes
        keys, wanted = (
            np.ascontiguousarray(each).view(f"u{size}" if size <= 8 else f"S{size}")[..., 0]
            for each in (self.marks, marks)
        )
        order = np.argsort(keys, kind="stable")
        return order[keys[order].searchsorted(wanted)]

    def fold(self, operation: Array, x: Array, y: Array) -> Array:
        """The join of operation[x[a, b], y[b, c]] over b, for each a and c."""
        terms = self.marks[operation]
        if min(len(x), y.shape[1]) < FEW:
            flat = terms.reshape(operation.size, -1)
            each = (flat.take(row[:, None] * operation.shape[1] + y, axis=0) for row in x)
            return self.numbers(np.array([self.combine.reduce(row) for row in each]))
        found = self.marks[np.full((len(x), y.shape[1]), self.empty)]
        for column, row in zip(np.ascontiguousarray(x.T), y, strict=True):
            self.combine(found, _outer(terms, column, row), out=found)
        return self.numbers(found)


def _outer(table: Array, rows: Array, cols: Array) -> Array:
    """table[rows[i], cols[j]]. A gather along a row is slow, so each distinct row has one."""
    used = np.bincount(rows, minlength=len(table)) > 0
    return np.asarray(table[used].take(cols, axis=1).take((used.cumsum() - 1)[rows], axis=0))


def _least(leq: Array, sets: Array) -> Array:
    """For each set, the first value that has just those above it, or else −1."""
    found = (sets * leq.sum(axis=1, dtype=np.uint16)).argmax(axis=1)
    return np.where((leq[found] == sets).all(axis=1), found, -1)


def _irreducibles(leq: Array) -> Array:
    lesser = leq & ~leq.T
    is_last = lesser & (leq.sum(axis=0)[:, None] == lesser.sum(axis=0))
    is_first = (leq & leq.T).argmax(axis=0) == np.arange(len(leq))  # of its equivalents
    return np.flatnonzero(is_last.any(axis=0) & is_first)


class Tables:
    """Each table is None where the base does not have that operation, on its listed values."""

    def __init__(self, base: Any, values: Sequence[Any], roster: Roster) -> None:
        self.base, self.values, self._roster = base, object_array(values), roster

    def number(self, value: Any) -> int | None:
        return self._roster.find(_key(value))

    def numbers(self, values: Iterable[Any]) -> list[int] | None:
        """None if one is not listed."""
        found: list[Any] = list(map(self._roster.find, map(_key, values)))
        return None if None in found else found

    def is_worth(self, terms: float) -> bool:
        """Is the product compiled already, or would so many terms cost about as much?"""
        return "tensor" in vars(self) or 10 * terms >= len(self.values) ** 2

    def at_each_pair(self, function: Callable[[Any, Any], Any], read: Any = None) -> Array | None:
        """The results as numbers, or as `read` has them. None if the function fails or strays."""
        with suppress(Exception), scalars.aside(), scalars.only(self.base.domain):
            results = starmap(function, product(self.values.tolist(), repeat=2))
            return np.array((read or self.numbers)(results)).reshape(len(self.values), -1)
        return None

    @cached_property
    def leq(self) -> Array | None:
        return self.at_each_pair(self.base.leq, lambda results: list(map(bool, results)))

    @cached_property
    def tensor(self) -> Array | None:
        return None if self.leq is None else self.at_each_pair(self.base.tensor)

    @cached_property
    def joins(self) -> Semilattice | None:
        return None if self.leq is None else _complete(self.leq)

    @cached_property
    def meets(self) -> Semilattice | None:
        return None if self.leq is None else _complete(np.ascontiguousarray(self.leq.T))

    @cached_property
    def implies(self) -> Array | None:
        """The greatest x with x ⊗ a ≤ b."""
        return None if self.tensor is None else self._adjoint(self.tensor.T)

    @cached_property
    def under(self) -> Array | None:
        """The greatest x with a ⊗ x ≤ b."""
        return None if self.tensor is None else self._adjoint(self.tensor)

    def _adjoint(self, times: Array) -> Array | None:
        assert self.leq is not None
        geq = np.ascontiguousarray(self.leq.T)
        table = np.array([_least(geq, geq.take(row, axis=1)) for row in times])
        return table if self.joins and (table >= 0).all() else None

    def closure(self, homs: Array) -> Array:
        """The least category above a graph, over a quantale. This is Kleene's algorithm."""
        joins, times, unit = self.joins, self.tensor, self.number(self.base.unit)
        assert joins and times is not None and unit is not None
        each, homs = np.arange(len(homs)), homs.copy()
        homs[each, each] = joins.table[unit, homs[each, each]]
        best, terms = joins.marks[homs], joins.marks[times]
        for k in each:
            into, onward = joins.numbers(best[:, k]), joins.numbers(best[k])
            loop = into[k]
            for _ in range(len(times).bit_length()):  # as 1 ≤ loop, squares reach all its powers
                loop = times[loop, loop]
            joins.combine(best, _outer(terms, times[into, loop], onward), out=best)
        return joins.numbers(best)


def _complete(leq: Array) -> Semilattice | None:
    joins = Semilattice(leq)
    return None if min(joins.empty, joins.table.min()) < 0 or any(disorders(leq)) else joins


def where_not(holds: Array, *more: Any) -> Iterator[tuple[int, ...]]:
    """The first place where a test fails, if there is one."""
    if not holds.all():
        yield (*np.argwhere(~holds)[0].tolist(), *more)


def disorders(leq: Array) -> Iterator[tuple[int, ...]]:
    """Values at which a relation is no preorder."""
    yield from where_not(leq.diagonal())
    for a, above in enumerate(leq):
        yield from where_not(~above[:, None] | ~leq | above, a)


# Single values. A proof on symbolic ones finds nothing here, and takes the definitions instead.


@by_value
@modelled(lambda *_: False)
def is_listed(base: Any, value: object) -> bool:
    return base._tables_ is not None and base._tables_.number(value) is not None


@by_value
@modelled(lambda *_: False)
def is_stray(base: Any, value: object) -> bool:
    return base._tables_ is not None and not base.contains(value)


@by_value
@modelled(lambda *_: [])
def looked_up(base: Any, kind: str, values: Sequence[Any]) -> list[Any]:
    """Their join, meet or implication, in a list that is empty if the tables do not have it."""
    numbers = (tables := base._tables_) and tables.numbers(values)
    if numbers is None or (table := getattr(tables, kind)) is None:
        return []
    return [tables.values[table.item(*numbers)]]
