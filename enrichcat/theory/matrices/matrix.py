"""A matrix over a base: sparse codes for its entries, and the value of each code."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve, frozen

from ... import scalars
from ...errors import InvalidInput, TooLarge, Undecided, surely
from ...scalars.arrays import Array, spans
from ..backends.bases import numbers_of, tables_of
from ..backends.protocol import is_lawful
from ..bases import MonoidalPreorder, Quantale, admitted, require_base
from ..objects import Roster, alike, as_key, object_array
from .arithmetic import MARGIN, Arithmetic, Fractions, arithmetic_of, screen_for

MAX_HOMS = 25_000_000  # that one matrix stores, and the entries of a dense one
DENSE = range(256, 4_000_001)  # the numbers of entries for which a whole matrix is worth having

Labels = Sequence[Any]


def require_room(homs: float) -> None:
    if homs > MAX_HOMS:
        raise TooLarge(f"this needs a table of over {MAX_HOMS:,} homs: take fewer objects")


@frozen(eq=False, slots=False)
class Matrix:
    """The entry from objects[rows[e]] to columns[cols[e]] is values[codes[e]], for each e.

    Entries are sorted by row, then column. Any other entry is values[0], which is the bottom. Only
    a lawful base has its bottom entries left out. The values are doubles, or else Python objects.
    """

    base: Any
    objects: Labels
    columns: Labels
    rows: Array
    cols: Array
    codes: Array
    values: Array

    # Making one

    @classmethod
    def of_entries(
        cls, base: MonoidalPreorder, objects: Labels, columns: Labels, entries: Any
    ) -> "Matrix":
        """From every entry, row after row."""
        return cls.of_codes(base, objects, columns, *encode(base, entries))

    @classmethod
    def of_codes(
        cls, base: MonoidalPreorder, objects: Labels, columns: Labels, codes: Array, values: Array
    ) -> "Matrix":
        """From the code of every entry, row after row."""
        places = _grid(len(objects), len(columns))
        return cls.coded(base, objects, columns, *places, codes.ravel(), values)

    @classmethod
    def of_numbers(cls, base: Any, objects: Labels, columns: Labels, numbers: Array) -> "Matrix":
        """From the place of every entry in the list of a compiled base's values."""
        values = base._tables_.values
        used = np.bincount(numbers.ravel(), minlength=len(values)) > 0
        values = object_array(map(base.canonical, values[used].tolist()))
        scalars.note(*values.tolist())
        return cls.of_codes(base, objects, columns, _renumbered(numbers, used), values)

    @classmethod
    def of_places(
        cls,
        base: MonoidalPreorder,
        objects: Labels,
        columns: Labels,
        rows: Any,
        cols: Any,
        entries: Any,
    ) -> "Matrix":
        """From some entries and their places, in any order."""
        return cls.coded(base, objects, columns, rows, cols, *encode(base, entries))._sorted()

    @classmethod
    def of_rows(
        cls,
        base: MonoidalPreorder,
        objects: Labels,
        columns: Labels,
        rows: Sequence[Mapping[Any, Any]],
    ) -> "Matrix":
        """From {column: entry} for each object."""
        entries = list(chain.from_iterable(row.values() for row in rows))
        place = {b: j for j, b in enumerate(columns)}
        cols = np.fromiter(map(place.__getitem__, chain.from_iterable(rows)), int, len(entries))
        owners = np.arange(len(rows)).repeat(list(map(len, rows)))
        if arithmetic_of(base) and any(issubclass(kind, float) for kind in set(map(type, entries))):
            entries = [int(x) if type(x) is Fraction and x in (0, 1) else x for x in entries]
        return cls.of_places(base, objects, columns, owners, cols, entries)

    @classmethod
    def of_edges(cls, base: Any, edges: Mapping[Any, Any], objects: Roster | None) -> "Matrix":
        """From {(a, b): weight}. The objects are by default the ends of the edges, sorted."""
        require_base(base, Quantale)
        are_pairs = isinstance(edges, Mapping) and all(
            issubclass(k, tuple) for k in {*map(type, edges)}
        )
        if not (are_pairs and set(map(len, edges)) <= {2}):
            raise InvalidInput("a graph must be a dictionary {(a, b): weight}")
        ends = list(chain.from_iterable(edges))
        nodes = list(dict.fromkeys(ends))
        if objects is None:
            with suppress(TypeError, Undecided):  # objects need have no order
                nodes = sorted(nodes)
            objects = Roster(nodes)
        place = {a: objects.position(a) for a in nodes}
        at = np.fromiter(map(place.__getitem__, ends), np.int32, len(ends))
        return cls.of_places(base, objects, objects, at[::2], at[1::2], list(edges.values()))

    @classmethod
    def coded(
        cls,
        base: Any,
        objects: Labels,
        columns: Labels,
        rows: Any,
        cols: Any,
        codes: Array,
        values: Array,
    ) -> "Matrix":
        """From entries that are in order, each with the value values[code]."""
        rows, cols = np.ascontiguousarray(rows, np.int32), np.ascontiguousarray(cols, np.int32)
        absent = base.unit  # a placeholder, if every entry is there
        if isinstance(base, Quantale):
            lawful = is_lawful(base)
            absent = base.bottom if lawful or len(rows) < len(objects) * len(columns) else absent
            if lawful and (empty := _bottoms(base, values)).any():
                absent = next((v for v in values[empty][:9] if not scalars.is_exact(v)), absent)
                kept = ~empty[codes]
                rows, cols, codes = rows[kept], cols[kept], _renumbered(codes[kept], ~empty)
                values = values[~empty]
        values = np.concatenate([object_array([absent]).astype(values.dtype), values])
        return cls(base, objects, columns, rows, cols, (codes + 1).astype(np.int32), values)

    def _sorted(self) -> "Matrix":
        if (self._keys[1:] > self._keys[:-1]).all():
            return self
        order = np.argsort(self._keys)
        return evolve(self, rows=self.rows[order], cols=self.cols[order], codes=self.codes[order])

    # Reading it

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.objects), len(self.columns)

    def is_full(self) -> bool:
        return len(self.rows) == math.prod(self.shape)

    @cached_property
    def _keys(self) -> Array:
        return self.rows.astype(np.int64) * len(self.columns) + self.cols

    @cached_property
    def starts(self) -> Array:
        """The entries of row a are those from starts[a] up to starts[a + 1]."""
        return np.searchsorted(self.rows, np.arange(len(self.objects) + 1, dtype=np.int32))

    @cached_property
    def find(self) -> Callable[[Any], Any]:
        """The place of an object's row, or None. An object may have several, which are alike."""
        if isinstance(self.objects, Roster):
            return self.objects.find
        roster = Roster(self.objects)
        places = {roster.find(a): i for i, a in enumerate(self.objects)}
        return lambda a: places.get(roster.find(a))

    def hom(self, a: int, b: int) -> Any:
        """The entry at a place."""
        if self.is_full():
            return self.values.item(self.codes[a * len(self.columns) + b])
        stop = self.starts.item(a + 1)
        e = bisect_left(self.cols, b, self.starts.item(a), stop)
        return self.values.item(self.codes[e] if e < stop and self.cols[e] == b else 0)

    def row(self, a: int) -> tuple[Array, list[Any]]:
        """The places of the entries that are stored in a row, and their values."""
        span = slice(self.starts[a], self.starts[a + 1])
        return self.cols[span], self.values[self.codes[span]].tolist()

    def support(self, a: int | None) -> dict[Any, Any]:
        """{column: entry} for a row, without the bottom entries. No row has none."""
        cols, entries = ((), ()) if a is None else self.row(a)
        is_whole = len(cols) == len(self.columns)
        names = (
            self.columns if is_whole else map(self.columns.__getitem__, np.asarray(cols).tolist())
        )
        pairs = zip(names, entries, strict=True)
        if self._is_pruned:
            return dict(pairs)
        return {as_key(b): value for b, value in pairs if not self.base.is_bottom(value)}

    @cached_property
    def _is_pruned(self) -> bool:
        is_hashable = not isinstance(self.columns, Roster) or self.columns.is_hashable()
        return is_hashable and is_lawful(self.base)

    def lookup(self, rows: Any, cols: Any) -> Array:
        """The codes of the entries at these places."""
        wanted = np.asarray(rows, np.int64) * len(self.columns) + np.asarray(cols, np.int64)
        if self.is_full():
            return np.asarray(self.codes[wanted])
        if not len(self.rows):
            return np.zeros(wanted.shape, np.int32)
        found = np.minimum(self._keys.searchsorted(wanted), len(self.rows) - 1)
        return np.where(self._keys[found] == wanted, self.codes[found], 0)

    def dense(self) -> Array:
        """The code of every entry."""
        if self.is_full():
            return self.codes.reshape(self.shape)
        require_room(math.prod(self.shape))
        codes = np.zeros(math.prod(self.shape), np.int32)
        codes[self._keys] = self.codes
        return codes.reshape(self.shape)

    def entries(self, precision: scalars.Precision = scalars.DOUBLE) -> Array:
        """Every entry: Python objects, or floats in the format of this precision."""
        entries: Array = self.values[self.dense()]
        return entries if entries.dtype == object else entries.astype(precision.dtype, copy=False)

    def __getstate__(self) -> dict[str, Any]:
        return {name: x for name, x in vars(self).items() if not hasattr(Matrix, name)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and alike(self._parts(), other._parts())

    __hash__ = object.__hash__

    def _parts(self) -> tuple[Any, ...]:
        whole = self if is_lawful(self.base) else self.filled()
        labels = list(self.objects), list(self.columns)
        return *labels, whole._keys.tobytes(), whole.values[whole.codes].tolist()

    # New matrices from old

    @cached_property
    def transposed(self) -> "Matrix":
        turned = evolve(self, objects=self.columns, columns=self.objects)
        if not self.is_full():
            return evolve(turned, rows=self.cols, cols=self.rows)._sorted()
        rows, cols = _grid(*turned.shape)
        return evolve(turned, rows=rows, cols=cols, codes=self.dense().T.ravel())

    def op(self) -> "Matrix":
        """The transpose, over the reversed base."""
        V = self.base.op()
        return self.transposed if V is self.base else evolve(self.transposed, base=V)

    def filled(self) -> "Matrix":
        """With every entry stored, bottom or not."""
        if self.is_full():
            return self
        codes, (rows, cols) = self.dense().ravel(), _grid(*self.shape)
        return evolve(self, rows=rows, cols=cols, codes=codes)

    def selected(self, objects: Labels, columns: Labels) -> "Matrix":
        """The rows and the columns with these labels. One that it lacks is bottom throughout."""
        if objects is self.objects and columns is self.columns:
            return self
        chosen = self.with_rows(objects).transposed.with_rows(columns).transposed
        used = np.zeros(len(self.values), bool)
        used[0] = used[chosen.codes] = True
        return evolve(chosen, codes=_renumbered(chosen.codes, used), values=self.values[used])

    def with_rows(self, objects: Labels) -> "Matrix":
        if objects is self.objects:
            return self
        places = np.array(
            [len(self.objects) if i is None else i for i in map(self.find, objects)], int
        )
        bounds = np.append(self.starts, len(self.rows))
        counts = bounds[places + 1] - bounds[places]
        kept, rows = spans(bounds[places], counts), np.arange(len(places), dtype=np.int32)
        entries = rows.repeat(counts), self.cols[kept], self.codes[kept]
        return Matrix(self.base, objects, self.columns, *entries, self.values)

    def revalued(self, base: MonoidalPreorder, values: Sequence[Any]) -> "Matrix":
        """With these values for its own. Entries that are not stored become the new bottom."""
        codes, encoded = encode(base, values)
        labels = self.objects, self.columns
        return Matrix.coded(base, *labels, self.rows, self.cols, codes[self.codes], encoded)

    # As numbers

    def require_values(self) -> None:
        """Refuse an entry that the base surely lacks."""
        for value in self.strays:
            admitted(self.base, value)

    @cached_property
    def strays(self) -> list[Any]:
        """The values that are not known to lie in the base."""
        with scalars.aside():
            doubtful = self.values[~screen_for(self.base, self.values).inside].tolist()
            return [value for value in doubtful if not surely(self.base.contains, value)]

    @cached_property
    def numbers(self) -> Array | None:
        """The entries as places in the list of a compiled quantale, if it has them all."""
        if self.arithmetic or not math.prod(self.shape) or tables_of(self.base) is None:
            return None
        numbers = numbers_of(self.base, self.values)
        return None if numbers is None else numbers[self.dense()]

    def numbers_in(self, tables: Any) -> Array | None:
        """The same, in the list of an equal base, which may be in another order."""
        if self.numbers is None or tables is self.base._tables_:
            return self.numbers
        order = np.array(tables.numbers(self.base._tables_.values))
        return self.numbers if (np.diff(order) == 1).all() else np.asarray(order[self.numbers])

    def has_array(self) -> bool:
        """Are all the entries in the base, and at hand as floats or as numbers?"""
        return self.floats is not None or self.numbers is not None

    @cached_property
    def arithmetic(self) -> Arithmetic | None:
        return arithmetic_of(self.base)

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
        if (A := self.arithmetic) is None or not math.prod(self.shape):
            return None
        is_boxed = self.values.dtype == object
        x = self.fractions.floats if is_boxed else A.sign * self.values
        if not ((A.bottom <= x) & (x <= A.top)).all():
            return None
        if is_boxed and not all(map(self.base.contains, self.values[x == A.top])):
            return None  # a fraction may lie just past the top
        return np.ascontiguousarray(x[self.dense()])

    def exceeding(self, other: "Matrix") -> Array:
        """The places where this may not be below the other. Both have their arrays."""
        if self.numbers is not None:
            tables = self.base._tables_
            return np.argwhere(~tables.leq[self.numbers, other.numbers_in(tables)])
        x, y, A = self.floats, other.floats, self.arithmetic
        assert x is not None and y is not None and A is not None
        if not (self.is_exact and other.is_exact):
            return np.argwhere(x + A.offset > A.tolerated(y))
        near = np.argwhere((x >= A.bound(y, -MARGIN) - A.offset) & (x > A.bottom))
        i, j = (each.lookup(near[:, 0], near[:, 1]) for each in (self, other))
        pairs, inverse = np.unique(i.astype(int) * len(other.values) + j, return_inverse=True)
        us, vs = self.values[pairs // len(other.values)], other.values[pairs % len(other.values)]
        below = [u == v or surely(self.base.leq, u, v) for u, v in zip(us, vs, strict=True)]
        return np.asarray(near[~np.array(below, bool)[inverse]])


class LazyMatrix(NamedTuple):
    """One whose rows are computed on request. `whole` is a quicker way to all of them."""

    row: Callable[[Any], Any]
    whole: Callable[[], Matrix] | None = None


def encode(base: MonoidalPreorder, entries: Sequence[Any] | Array) -> tuple[Array, Array]:
    """(codes, values) with values[codes] = entries. Floats stay in an array of doubles."""
    floats = arithmetic_of(base) is not None
    if isinstance(entries, np.ndarray):
        scalars.note(scalars.precision_of(entries))
        entries = (
            entries if entries.dtype.kind in ("biuf" if floats else "biu") else entries.tolist()
        )
    if floats and not isinstance(entries, np.ndarray):
        entries = _packed(entries)
    if not isinstance(entries, np.ndarray):
        codes, values = _intern(entries)
    elif entries.dtype.kind == "f":
        return np.arange(len(entries), dtype=np.int32), entries.astype(float)
    else:
        distinct, codes = np.unique(entries, return_inverse=True)
        values = distinct.tolist()
    scalars.note(*values)  # now, since 1.0 leaves no trace once it is True
    return codes.astype(np.int32), object_array(map(base.canonical, values))


def _packed(entries: Sequence[Any]) -> Sequence[Any] | Array:
    """As an array, if they are machine integers, or else floats and integers."""
    examples = dict(zip(map(type, entries), entries, strict=True))
    are_integers = examples.keys() == {int}
    is_machine = all(kind is int or issubclass(kind, float | np.floating) for kind in examples)
    if not (are_integers or (is_machine and not scalars.is_exact(entries))):
        return entries
    scalars.note(scalars.precision_of(*examples.values()))
    array = np.array(entries)
    return array if array.dtype.kind == ("i" if are_integers else "f") else entries


def _intern(entries: Sequence[Any]) -> tuple[Array, list[Any]]:
    """Most entries of a large table are the very same object as another, and are read once."""
    entries = list(entries)
    ids = list(map(id, entries))
    distinct = dict(zip(ids, entries, strict=True))
    codes, values = _by_value(distinct.values())
    if len(distinct) < len(ids):
        code = dict(zip(distinct, codes.tolist(), strict=True))
        codes = np.fromiter(map(code.__getitem__, ids), np.int32, len(ids))
    return codes, values


def _by_value(entries: Iterable[Any]) -> tuple[Array, list[Any]]:
    seen: dict[Any, int] = {}
    values: list[Any] = []
    codes = []
    for x in entries:
        kind = type(x)
        key: Any = x.as_integer_ratio() if kind is Fraction else (kind, x, scalars.is_exact(x))
        try:
            code = seen.setdefault(key, len(values))
        except TypeError:
            code = seen.setdefault((kind, frozenset(x)) if kind is set else id(x), len(values))
        if code == len(values):
            values.append(x)
        codes.append(code)
    return np.array(codes, np.int32), values


def _grid(height: int, width: int) -> tuple[Array, Array]:
    """The row and the column of each entry."""
    rows, cols = np.arange(height, dtype=np.int32), np.arange(width, dtype=np.int32)
    return rows.repeat(width), np.tile(cols, height)


def _renumbered(codes: Array, kept: Array) -> Array:
    """The same values' codes, once only the marked values are kept."""
    return (np.cumsum(kept, dtype=np.int32) - 1).take(codes)


def _bottoms(base: Quantale, values: Array) -> Array:
    if values.dtype == object:
        each = (base.is_bottom(x) and surely(base.contains, x) for x in values)
        return np.fromiter(each, bool, len(values))
    return np.asarray(values == float(base.bottom))
