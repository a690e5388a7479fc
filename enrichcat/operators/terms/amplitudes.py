"""Sparse matrices of square roots, and the operators Σ m_c m_cᵀ over some of their rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any

import attrs
import numpy as np

from ... import scalars
from ...errors import TooLarge
from ...numerics.eigen import Sparse
from ...scalars import Scalar
from ...scalars.arrays import Array, pack, spans
from ...scalars.precision import DOUBLE, Precision
from .parts import ByValue, Entries, Label, Part, Split, Vector, as_array, as_floats

FEW = 64  # up to this many entries, Python's loops beat numpy's calls

_root = lru_cache(maxsize=1 << 14, typed=True)(scalars.sqrt)


@attrs.frozen(eq=False, repr=False, slots=False)
class Amplitudes(ByValue):
    """A matrix in compressed rows, whose entries are the square roots of positive `weights`.

    Columns index `basis` and increase within a row. `context` names a row, given its number.
    """

    basis: tuple[Label, ...]
    indptr: Array
    columns: Array
    weights: Array
    context: Callable[[int], Label] | None = None

    def _arrays(self) -> tuple[Array, ...]:
        return self.indptr, self.columns, self.weights

    @cached_property
    def rational(self) -> bool:
        if self.weights.dtype != object:
            return self.weights.dtype.kind in "iu"
        return set(map(type, self.weights)) <= {int, Fraction}

    @cached_property
    def exact(self) -> bool:  # type: ignore[override]
        return self.rational or (self.weights.dtype == object and scalars.is_exact(self.weights))

    @cached_property
    def symbolic(self) -> bool:
        plain = self.rational or self.weights.dtype != object
        return not plain and any(map(scalars.is_symbolic, self.weights))

    def vector(self, row: int) -> Vector:
        """A row, as {label: amplitude}."""
        span = slice(self.indptr[row], self.indptr[row + 1])
        pairs = zip(self.columns[span].tolist(), self.weights[span].tolist(), strict=True)
        return {self.basis[column]: _root(weight) for column, weight in pairs}


def pointers(lengths: Array) -> Array:
    """Where each of some consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _summable(weights: Array) -> Array:
    """The weights in a type that holds their sum."""
    if weights.dtype.kind not in "iu":
        return weights
    safe = weights.itemsize < 8 or int(weights.max(initial=0)) * len(weights) < 1 << 63
    return weights.astype(np.int64 if safe else object, copy=False)


def add_by_column(columns: Array, weights: Array, width: int) -> tuple[Array, Array]:
    """The columns that occur, in order, and the total weight of each."""
    weights = _summable(weights)
    if width > 8 * len(columns):
        used, columns = np.unique(columns, return_inverse=True)
    else:
        used = np.arange(width)
    sums = np.zeros(len(used), weights.dtype)
    np.add.at(sums, columns, np.asarray(weights))
    kept = np.flatnonzero(np.bincount(columns))
    return used[kept], sums[kept]


def _context(name: Callable[[int], Label], rows: range | Array, row: int) -> Label:
    return name(int(rows[row]))


class Rows(Part):
    """Σ m_c m_cᵀ over a range, or an increasing array, of rows c."""

    has_positive_diagonal = True

    def __init__(self, matrix: Amplitudes, rows: range | Array) -> None:
        self.matrix, self.rows, self.basis = matrix, rows, matrix.basis
        self.exact, self.symbolic = matrix.exact, matrix.symbolic

    def numbers(self) -> Array:
        rows = self.rows
        return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows

    def lengths(self) -> Array:
        numbers = self.numbers()
        lengths: Array = self.matrix.indptr[numbers + 1] - self.matrix.indptr[numbers]
        return lengths.astype(np.int64)

    def data(self) -> tuple[Array, Array]:
        """The columns and the weights, row after row."""
        matrix, rows = self.matrix, self.rows
        span: slice | Array
        if isinstance(rows, range):
            span = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
        else:
            span = spans(matrix.indptr[rows], self.lengths())
        return matrix.columns[span], matrix.weights[span]

    @cached_property
    def is_diagonal(self) -> bool:  # type: ignore[override]
        return bool((self.lengths() <= 1).all())

    def size(self) -> int:
        return int((self.lengths() ** 2).sum())

    def within(self, other: "Rows") -> bool:
        """Whether the other has each of these rows."""
        mine, theirs = self.rows, other.rows
        if mine[0] < theirs[0] or mine[-1] > theirs[-1] or self.matrix != other.matrix:
            return False
        if isinstance(theirs, range):
            return True
        return bool((theirs[np.searchsorted(theirs, self.numbers())] == self.numbers()).all())

    @cached_property
    def column_sums(self) -> tuple[Array, Array]:
        """The columns in use, in order, and the total weight of each."""
        return add_by_column(*self.data(), len(self.basis))

    @cached_property
    def labels(self) -> Sequence[Label]:  # type: ignore[override]
        return [self.basis[column] for column in self.column_sums[0].tolist()]

    def diagonal(self) -> Mapping[Label, Scalar]:
        if len(self.rows) <= FEW:
            columns, weights = self.data()
            if len(columns) <= FEW:
                sums: dict[int, Scalar] = {}
                for column, weight in zip(columns.tolist(), weights.tolist(), strict=True):
                    sums[column] = sums.get(column, 0) + weight
                return {self.basis[column]: sums[column] for column in sorted(sums)}
        return dict(zip(self.labels, self.column_sums[1].tolist(), strict=True))

    def trace(self) -> Scalar:
        return self._trace

    @cached_property
    def _trace(self) -> Scalar:
        _, weights = self.data()
        if weights.dtype == object:
            return scalars.total(weights)
        if len(weights) <= FEW:
            return sum(weights.tolist())
        return _summable(weights).sum(keepdims=True).item()

    @cached_property
    def local(self) -> tuple[Array, Array, Array]:
        """For each entry, its row and its column among those in use, and its weight."""
        columns, weights = self.data()
        rows = np.repeat(np.arange(len(self.rows)), self.lengths())
        return rows, self.column_sums[0].searchsorted(columns), weights

    @cached_property
    def _place(self) -> dict[Label, int]:
        return {label: i for i, label in enumerate(self.labels)}

    def _under(self, labels: Collection[Label]) -> Array:
        """The positions of the entries in these columns."""
        wanted = np.zeros(len(self.labels), dtype=bool)
        wanted[[self._place[x] for x in labels if x in self._place]] = True
        return np.flatnonzero(wanted.take(self.local[1]))

    def entries(self, xs: Collection[Label], ys: Collection[Label]) -> Entries:
        rows, columns, weights = self.local
        left, right = self._under(xs), self._under(ys)
        starts, stops = (rows[right].searchsorted(rows[left], side) for side in ("left", "right"))
        # Each entry on the left, beside each entry on the right that is in its row.
        left, right = left.repeat(stops - starts), right[spans(starts, stops - starts)]
        fields = columns[left], weights[left], columns[right], weights[right]
        pairs = Counter(zip(*(field.tolist() for field in fields), strict=True))
        terms = defaultdict(list)
        for (i, a, j, b), count in pairs.items():
            terms[self.labels[i], self.labels[j]].append(count * (a if a == b else _root(a * b)))
        return {place: scalars.total(values) for place, values in terms.items()}

    def factor(self, scale: Scalar, precision: Precision = DOUBLE) -> tuple[Sparse, Array]:
        from scipy.sparse import csr_array

        _, columns, weights = self.local
        data = np.sqrt(as_floats(weights, scale)), columns, pointers(self.lengths())
        return csr_array(data, shape=(len(self.rows), len(self.labels))), np.ones(len(self.rows))

    def subs(self, values: Mapping[Any, Any]) -> Part:
        columns, weights = self.data()
        weights = as_array(scalars.scalar(scalars.substitute(w, values)) for w in weights)
        name, rows = self.matrix.context, self.rows
        context = None if name is None else partial(_context, name, rows)
        matrix = Amplitudes(self.basis, pointers(self.lengths()), columns, weights, context)
        return Rows(matrix, range(len(rows)))

    def traced(self, split: Split, basis: tuple[Label, ...]) -> Part:
        place, fibre = {label: i for i, label in enumerate(basis)}, dict[Hashable, int]()
        halves = map(split, self.labels)
        table = [(place.get(x, -1), fibre.setdefault(y, len(fibre))) for x, y in halves]
        rows, columns, weights = self.local
        kept, rest = np.array(table).T[:, columns]
        rows = rows * len(fibre) + rest  # a row splits into one for each value traced out
        order = np.flatnonzero(kept >= 0)
        order = order[np.lexsort((kept[order], rows[order]))]
        lengths = np.unique(rows[order], return_counts=True)[1]
        matrix = Amplitudes(basis, pointers(lengths), kept[order], weights[order])
        return Rows(matrix, range(len(lengths)))


def diagonal_rows(
    basis: tuple[Label, ...], columns: Sequence[int], weights: Sequence[Scalar]
) -> Rows:
    """A diagonal with positive weights at these increasing places."""
    count = len(columns)
    matrix = Amplitudes(basis, np.arange(count + 1), np.array(columns, np.int64), pack(weights))
    return Rows(matrix, range(count))


def tensor_of_rows(a: Rows, b: Rows, basis: tuple[Label, ...]) -> Rows:
    """A row m ⊗ n for each two rows. Its weights are the products of theirs."""
    (rows, columns, weights), (other_rows, other_columns, other_weights) = a.local, b.local
    order = np.argsort(np.add.outer(rows * len(b.rows), other_rows).ravel(), kind="stable")
    i, j = np.divmod(order, len(other_rows))
    pairs = zip(weights[i].tolist(), other_weights[j].tolist(), strict=True)
    products = [scalars.scalar(v * w) for v, w in pairs]
    if 0 in products or np.inf in products:
        raise TooLarge("a product of two weights is beyond the range of floats: rescale first")
    lengths = np.outer(a.lengths(), b.lengths()).ravel()
    places = columns[i] * len(b.labels) + other_columns[j]
    return Rows(Amplitudes(basis, pointers(lengths), places, pack(products)), range(len(lengths)))
