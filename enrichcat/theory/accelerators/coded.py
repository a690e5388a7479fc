"""Rectangular matrices of a quantale's values, held as codes."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from attrs import evolve, frozen

from ... import scalars
from ...errors import surely
from ...scalars.arrays import Array
from ...scalars.coarse_arrays import doubles
from ...scalars.differences import has_difference, high, low, ranged
from ...scalars.precision import Precision, coarsest, common_precision, precision_of
from ..bases import Quantale
from ..structures.listing import object_array
from .array_bounds import CONJUNCTION, MARGIN, SUM, Arithmetic, Fractions, arithmetic_of
from .tables import Table, encode, require_room


@frozen(eq=False, slots=False)
class Matrix:
    """The entry at (a, b) is values[codes[a, b]].

    Where the values are an array of floats that came from differences, `ranges` has their lows
    and their highs.
    """

    base: Quantale
    codes: Array
    values: Array
    ranges: tuple[Array, Array] | None = None

    @classmethod
    def of(cls, base: Quantale, entries: Any, shape: tuple[int, int]) -> "Matrix":
        """From every entry, row after row."""
        if not isinstance(entries, np.ndarray) and has_difference(entries):
            rows = [
                dict(enumerate(entries[a * shape[1] : (a + 1) * shape[1]])) for a in range(shape[0])
            ]
            return cls.of_rows(base, rows, range(shape[1]))
        codes, values = encode(base, entries)
        return cls(base, codes.reshape(shape), values)

    @classmethod
    def of_table(cls, base: Quantale, table: Table) -> "Matrix":
        return cls(base, table.dense(), table.values)

    @classmethod
    def of_rows(
        cls, base: Quantale, rows: Sequence[Mapping[Any, Any]], columns: Sequence[Any]
    ) -> "Matrix":
        """From a dictionary for each row. A column that is left out has bottom."""
        require_room(len(rows) * len(columns))
        place = {b: j for j, b in enumerate(columns)}
        entries = list(chain.from_iterable(row.values() for row in rows))
        in_floats = arithmetic_of(base) not in (None, CONJUNCTION) and _are_floats(entries)
        ranges = _ranges([base.bottom, *entries]) if in_floats else None
        if in_floats:
            codes = np.arange(len(entries), dtype=np.int32)
            values = doubles(np.array([base.bottom, *entries], float), common_precision(entries))
        else:
            codes, values = encode(base, entries)
            values = np.concatenate([object_array([base.bottom]).astype(values.dtype), values])
        cols = np.fromiter(map(place.__getitem__, chain.from_iterable(rows)), int, len(entries))
        dense = np.zeros((len(rows), len(columns)), np.int32)
        dense[np.arange(len(rows)).repeat(list(map(len, rows))), cols] = codes + 1
        return cls(base, dense, values, ranges)

    @property
    def T(self) -> "Matrix":
        return evolve(self, codes=self.codes.T)

    def entries(self) -> Array:
        entries: Array = self.values[self.codes]
        return entries

    def row(self, a: int, columns: Sequence[Any]) -> dict[Any, Any]:
        """{column: entry}, without the bottom entries."""
        codes = self.codes[a]
        kept = np.flatnonzero(~self.bottoms[codes])
        names = columns if len(kept) == len(codes) else map(columns.__getitem__, kept.tolist())
        codes = codes[kept]
        if self.ranges is None:
            return dict(zip(names, self.values[codes].tolist(), strict=True))
        values, lows, highs = (np.asarray(x)[codes].tolist() for x in (self.values, *self.ranges))
        return dict(zip(names, ranged(values, lows, highs, self.precision), strict=True))

    @cached_property
    def bottoms(self) -> Array:
        if self.values.dtype != object:
            return np.asarray(self.values == float(self.base.bottom))
        return np.fromiter(map(self.base.is_bottom, self.values), bool, len(self.values))

    @cached_property
    def arithmetic(self) -> Arithmetic | None:
        return arithmetic_of(self.base)

    @cached_property
    def precision(self) -> Precision:
        return precision_of(self.values)

    @cached_property
    def is_exact(self) -> bool:
        return self.values.dtype == object and all(map(scalars.is_exact, self.values.tolist()))

    @cached_property
    def fractions(self) -> Fractions:
        assert self.arithmetic is not None
        return Fractions.of(self.arithmetic, self.values)

    @cached_property
    def floats(self) -> Array | None:
        """The entries as floats of which the greater is the better, if the base has all such."""
        if (A := self.arithmetic) is None or not self.codes.size:
            return None
        x = (
            self.fractions.floats
            if self.values.dtype == object
            else A.sign * np.asarray(self.values)
        )
        if not ((A.bottom <= x) & (x <= A.top)).all():
            return None
        at_top = self.values[x == A.top] if self.values.dtype == object else ()
        if not all(map(self.base.contains, at_top)):  # a fraction may lie just past it
            return None
        return np.ascontiguousarray(x[self.codes])

    @cached_property
    def ends(self) -> tuple[Array, Array] | None:
        """The `floats` at their best and at their worst, if some costs have ranges."""
        ranges = _ranges(self.values.tolist()) if self.values.dtype == object else self.ranges
        if ranges is None or self.arithmetic is not SUM:
            return None
        return -ranges[0][self.codes], -ranges[1][self.codes]

    def exceeding(self, other: "Matrix") -> Array:
        """The places where this may not be below the other. Both have their floats."""
        x, y, A = self.floats, other.floats, self.arithmetic
        assert x is not None and y is not None and A is not None
        if not (self.is_exact and other.is_exact):
            slack = coarsest([self.precision, other.precision]).tolerance / 2
            x, y = self.ends[1] if self.ends else x, other.ends[0] if other.ends else y
            return np.argwhere(x + A.offset > A.bound(y, slack))
        near = np.argwhere((x >= A.bound(y, -MARGIN) - A.offset) & (x > A.bottom))
        i, j = (each.codes[near[:, 0], near[:, 1]] for each in (self, other))
        pairs, inverse = np.unique(i.astype(int) * len(other.values) + j, return_inverse=True)
        us, vs = self.values[pairs // len(other.values)], other.values[pairs % len(other.values)]
        below = [u == v or surely(self.base.leq, u, v) for u, v in zip(us, vs, strict=True)]
        return np.asarray(near[~np.array(below, bool)[inverse]])


def _ranges(values: Sequence[Any]) -> tuple[Array, Array] | None:
    if not has_difference(values):
        return None
    return np.array(list(map(low, values)), float), np.array(list(map(high, values)), float)


def _are_floats(entries: Sequence[Any]) -> bool:
    """Are they floats, but perhaps for some exact 0s and 1s?"""
    floats = {kind: issubclass(kind, float) for kind in set(map(type, entries))}
    if not any(floats.values()) or all(map(scalars.is_exact, entries)):
        return False
    return all(floats.values()) or all(floats[type(x)] or x in (0, 1) for x in entries)
