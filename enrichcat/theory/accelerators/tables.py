"""The homs of a category as arrays: a sparse matrix of codes, and the value of each code."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from ... import scalars
from ...errors import TooLarge
from ...scalars.arrays import Array
from ...scalars.coarse_arrays import doubles
from ...scalars.differences import Difference, has_difference
from ...scalars.precision import common_precision
from ..bases import MonoidalPreorder, Quantale
from ..structures.listing import object_array
from .array_bounds import CONJUNCTION, arithmetic_of
from .shortcuts import is_lawful

MAX_HOMS = 25_000_000  # that one table stores, and the entries of a dense matrix


def require_room(homs: float) -> None:
    if homs > MAX_HOMS:
        raise TooLarge(f"this needs a table of over {MAX_HOMS:,} homs: take fewer objects")


def encode(base: MonoidalPreorder, homs: Sequence[Any] | Array) -> tuple[Array, Array]:
    """(codes, values) with values[codes] = homs. Floats without ranges stay in an array."""
    floats = arithmetic_of(base) not in (None, CONJUNCTION)
    if isinstance(homs, np.ndarray) and homs.dtype.kind not in ("biuf" if floats else "biu"):
        homs = doubles(homs).tolist()
    if floats and not isinstance(homs, np.ndarray) and not has_difference(homs):
        kinds = set(map(type, homs))
        machine = all(kind is int or issubclass(kind, float | np.floating) for kind in kinds)
        if kinds == {int} or (machine and not scalars.is_exact(homs)):
            plain = np.array(homs)
            if plain.dtype.kind == ("i" if kinds == {int} else "f"):
                homs = plain if kinds <= {int, float} else doubles(plain, common_precision(homs))
    if not isinstance(homs, np.ndarray):
        codes, values = _intern(homs)
    elif homs.dtype.kind == "f":
        return np.arange(len(homs), dtype=np.int32), doubles(homs)
    else:
        distinct, codes = np.unique(homs, return_inverse=True)
        values = distinct.tolist()
    scalars.note(*values)  # now, since 1.0 leaves no trace once it is True
    return codes.astype(np.int32), object_array(map(base.canonical, values))


def _intern(homs: Sequence[Any]) -> tuple[Array, list[Any]]:
    seen: dict[Any, int] = {}
    values: list[Any] = []
    codes = []
    for hom in homs:
        kind = type(hom)
        key: Any = (
            hom.as_integer_ratio() if kind is Fraction else (kind, hom, scalars.is_exact(hom))
        )
        if isinstance(hom, Difference):
            key = (key, hom.low, hom.high)
        try:
            code = seen.setdefault(key, len(values))
        except TypeError:
            code = seen.setdefault((kind, frozenset(hom)) if kind is set else id(hom), len(values))
        if code == len(values):
            values.append(hom)
        codes.append(code)
    return np.array(codes, np.int32), values


@frozen(eq=False)
class Table:
    """The hom from objects[rows[e]] to objects[cols[e]] is values[codes[e]], for each arrow e.

    Arrows are sorted by row, then column. Between other objects the hom is values[0]: the bottom.
    """

    base: MonoidalPreorder
    objects: Sequence[Any]
    rows: Array
    cols: Array
    codes: Array
    values: Array

    @classmethod
    def of(
        cls, base: MonoidalPreorder, objects: Sequence[Any], rows: Any, cols: Any, homs: Any
    ) -> "Table":
        """From arrows in any order. Only a lawful base has its bottom homs left out."""
        return cls.coded(base, objects, rows, cols, *encode(base, homs))._sorted()

    @classmethod
    def square(cls, base: MonoidalPreorder, objects: Sequence[Any], homs: Any) -> "Table":
        """From every hom, row after row."""
        return cls.coded(base, objects, *_grid(len(objects)), *encode(base, homs))

    @classmethod
    def coded(
        cls,
        base: MonoidalPreorder,
        objects: Sequence[Any],
        rows: Any,
        cols: Any,
        codes: Array,
        values: Array,
    ) -> "Table":
        """From arrows that are in order, each with the hom values[code]."""
        rows, cols = np.ascontiguousarray(rows, np.int32), np.ascontiguousarray(cols, np.int32)
        absent = base.unit  # a placeholder, if every hom is there
        if isinstance(base, Quantale):
            lawful = is_lawful(base)
            absent = base.bottom if lawful or len(rows) < len(objects) ** 2 else absent
            if lawful and (empty := _bottoms(base, values)).any():
                absent = next((v for v in values[empty][:9] if not scalars.is_exact(v)), absent)
                kept = ~empty[codes]
                rows, cols, codes = rows[kept], cols[kept], _renumbered(codes[kept], ~empty)
                values = values[~empty]
        values = np.concatenate([object_array([absent]).astype(values.dtype), values])
        return cls(base, objects, rows, cols, (codes + 1).astype(np.int32, copy=False), values)

    def _sorted(self) -> "Table":
        if (self._keys[1:] > self._keys[:-1]).all():
            return self
        order = np.argsort(self._keys)
        return evolve(self, rows=self.rows[order], cols=self.cols[order], codes=self.codes[order])

    @cached_property
    def _keys(self) -> Array:
        return self.rows.astype(np.int64) * len(self.objects) + self.cols

    @cached_property
    def starts(self) -> Array:
        """The arrows from object a are those from starts[a] up to starts[a + 1]."""
        return np.searchsorted(self.rows, np.arange(len(self.objects) + 1, dtype=np.int32))

    @cached_property
    def transposed(self) -> "Table":
        if self.is_full():
            return evolve(self, codes=self.dense().T.ravel())
        return evolve(self, rows=self.cols, cols=self.rows)._sorted()

    def is_full(self) -> bool:
        return len(self.rows) == len(self.objects) ** 2

    def hom(self, a: int, b: int) -> Any:
        """Between the objects at two positions."""
        if self.is_full():
            return self.values.item(self.codes[a * len(self.objects) + b])
        stop = self.starts.item(a + 1)
        e = bisect_left(self.cols, b, self.starts.item(a), stop)
        return self.values.item(self.codes[e] if e < stop and self.cols[e] == b else 0)

    def row(self, a: int) -> tuple[Array, list[Any]]:
        """The ends of the arrows from a, and their homs."""
        span = slice(self.starts[a], self.starts[a + 1])
        return self.cols[span], self.values[self.codes[span]].tolist()

    def lookup(self, rows: Any, cols: Any) -> Array:
        """The codes of the homs between these positions."""
        wanted = np.asarray(rows, np.int64) * len(self.objects) + np.asarray(cols, np.int64)
        if self.is_full():
            return np.asarray(self.codes[wanted])
        if not len(self.rows):
            return np.zeros(wanted.shape, np.int32)
        found = np.minimum(self._keys.searchsorted(wanted), len(self.rows) - 1)
        return np.where(self._keys[found] == wanted, self.codes[found], 0)

    def dense(self) -> Array:
        """The square matrix of codes."""
        size = len(self.objects)
        if self.is_full():
            return self.codes.reshape(size, size)
        require_room(size**2)
        codes = np.zeros(size**2, np.int32)
        codes[self._keys] = self.codes
        return codes.reshape(size, size)

    def filled(self) -> "Table":
        """With an arrow for every pair, bottom or not."""
        if self.is_full():
            return self
        codes, (rows, cols) = self.dense().ravel(), _grid(len(self.objects))
        return evolve(self, rows=rows, cols=cols, codes=codes)

    def restricted(self, objects: Sequence[Any], positions: Sequence[int]) -> "Table":
        """Between some of the objects, which stand at these distinct positions."""
        if self.is_full():
            rows, cols = _grid(len(positions))
            codes = self.dense().take(positions, 0).take(positions, 1).ravel()
        else:
            place = np.full(len(self.objects), -1, np.int32)
            place[list(positions)] = np.arange(len(positions))
            kept = (place[self.rows] >= 0) & (place[self.cols] >= 0)
            rows, cols, codes = place[self.rows[kept]], place[self.cols[kept]], self.codes[kept]
        used = np.zeros(len(self.values), bool)
        used[0] = used[codes] = True
        table = Table(self.base, objects, rows, cols, _renumbered(codes, used), self.values[used])
        return table if self.is_full() else table._sorted()

    def revalued(self, base: MonoidalPreorder, homs: Sequence[Any]) -> "Table":
        """With these homs for its values. Those that are not stored become the new bottom."""
        codes, values = encode(base, homs)
        return Table.coded(base, self.objects, self.rows, self.cols, codes[self.codes], values)


def _grid(size: int) -> tuple[Array, Array]:
    """The row and the column of each entry of a square matrix."""
    each = np.arange(size, dtype=np.int32)
    return each.repeat(size), np.tile(each, size)


def _renumbered(codes: Array, kept: Array) -> Array:
    """The same values' codes, once only the marked values are kept."""
    return (np.cumsum(kept, dtype=np.int32) - 1).take(codes)


def _bottoms(base: Quantale, values: Array) -> Array:
    if values.dtype == object:
        return np.fromiter(map(base.is_bottom, values), bool, len(values))
    return np.asarray(values == float(base.bottom))
