"""The dense parts that operators are sums of: a matrix, vectors, or coordinates in a frame.

A part holds exact numbers or plain doubles. Their precision belongs to the operator.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from ... import scalars
from ...errors import surely
from ...numerics.eigen import Sparse as Sparse
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.kinds import is_expression
from ...scalars.precision import DOUBLE, Precision

Label: TypeAlias = Any  # whatever can be hashed
Vector: TypeAlias = dict[Label, Scalar]
Split: TypeAlias = Callable[[Label], tuple[Label, Hashable]]  # what is kept, and what is not
Entries: TypeAlias = dict[tuple[Label, Label], Scalar]

SAMPLED = 256  # entries of a long array that its hash looks at
FAINT = 1e-24  # a label with less than this share of the trace holds only rounding error


def as_array(values: Iterable[Scalar]) -> Array:
    """Canonical scalars in a flat array: of doubles, if one is a float and none has symbols."""
    array = np.fromiter(values, dtype=object)
    if scalars.is_exact(array) or any(map(scalars.is_symbolic, array)):
        return array
    return real_if_possible(_rounded(array))


def canonical(array: Array) -> Array:
    """The same for an array of any shape, whose entries may be any numbers."""
    if array.dtype != object:
        return real_if_possible(array)
    return as_array(map(scalars.scalar, array.flat)).reshape(array.shape)


def as_floats(array: Array, scale: Scalar) -> Array:
    """scale · array, rounded once if the array is exact."""
    if array.dtype != object:
        return np.asarray(array * float(scalars.rounded(scale)))
    floats = _rounded(array) * scale if isinstance(scale, float) else _rounded(array * scale)
    return real_if_possible(floats)


def _rounded(array: Array) -> Array:
    return np.array(list(map(scalars.rounded, array.flat)), complex).reshape(array.shape)


def real_if_possible(array: Array) -> Array:
    return array.real.copy() if array.dtype.kind == "c" and not array.imag.any() else array


def length(array: Array) -> float:
    """The root of the sum of the squares, without overflow."""
    peak = float(abs(array).max(initial=0))
    return peak and peak * float(np.linalg.norm(array / peak))


class ByValue(ABC):
    """Equal to any other of its class with equal labels, exactness and arrays."""

    basis: tuple[Label, ...]
    exact: bool

    @abstractmethod
    def _arrays(self) -> tuple[Array, ...]: ...

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self) or self._hash != other._hash:
            return False
        alike = self.exact == other.exact and self.basis == other.basis
        return alike and all(map(np.array_equal, self._arrays(), other._arrays()))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        samples = (x.flat[:: 1 + x.size // SAMPLED].tolist() for x in self._arrays())
        return hash((self.basis[:: 1 + len(self.basis) // SAMPLED], *map(tuple, samples)))

    def __getstate__(self) -> dict[str, object]:
        """Without the hash, which differs from one process to the next."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}


class Part(ABC):
    """A Hermitian operator on `basis`, which is zero outside `labels`."""

    basis: tuple[Label, ...]
    labels: Sequence[Label]
    exact: bool
    symbolic: bool
    is_diagonal = False  # whether it is known to be
    has_positive_diagonal = False  # on its labels, whatever the values of its symbols

    @abstractmethod
    def diagonal(self) -> Mapping[Label, Scalar]:
        """Without the entries that are 0 on every domain."""

    def trace(self) -> Scalar:
        return scalars.total(self.diagonal().values())

    @abstractmethod
    def entries(self, xs: Collection[Label], ys: Collection[Label]) -> Entries:
        """Those in rows xs and columns ys. Zeros may be left out."""

    @abstractmethod
    def factor(self, scale: Scalar, precision: Precision = DOUBLE) -> tuple[Array | Sparse, Array]:
        """Float rows F over the labels, and signs s, with scale · self = Σ sᵢ Fᵢ Fᵢ*.

        Rows that are only the rounding of entries to this precision may be left out.
        """

    def size(self) -> int:
        """A bound on the number of non-zero entries."""
        return len(self.labels) ** 2

    def norm(self) -> float:
        """About the root of the sum of its entries' squares, by which their rounding adds up."""
        return length((abs(self.factor(1)[0]) ** 2).sum(axis=1))

    def floats(self, scale: Scalar, kept: Array) -> Array | Sparse:
        """scale · self on the labels at these places, as a dense or a sparse array."""
        rows = self.factor(scale)[0][:, kept]
        return rows.T @ rows.conj()

    @abstractmethod
    def subs(self, values: Mapping[Any, Any]) -> "Part": ...

    @abstractmethod
    def traced(self, split: Split, basis: tuple[Label, ...]) -> "Part":
        """The partial trace. A label is dropped if what is kept of it is not in the new basis."""


class Dense(ByValue, Part):
    """A part held in an array whose columns are its basis."""

    def __init__(self, basis: tuple[Label, ...], array: Array) -> None:
        self.basis, self.labels, self.array = basis, basis, array
        self.exact = array.dtype == object and scalars.is_exact(array)
        self.symbolic = array.dtype == object and any(map(scalars.is_symbolic, array.flat))

    def _arrays(self) -> tuple[Array, ...]:
        return (self.array,)

    def diagonal(self) -> Mapping[Label, Scalar]:
        return self._nonzero_diagonal

    @cached_property
    def _nonzero_diagonal(self) -> Mapping[Label, Scalar]:
        pairs = zip(self.basis, self._diagonal(), strict=True)
        if self.array.dtype != object:
            return {x: value for x, value in pairs if value}
        with scalars.only(scalars.EVERYWHERE):
            return {x: value for x, value in pairs if not surely(scalars.identical, value, 0)}

    def entries(self, xs: Collection[Label], ys: Collection[Label]) -> Entries:
        rows, columns = ([self._place[x] for x in zs if x in self._place] for zs in (xs, ys))
        return {
            (self.basis[i], self.basis[j]): value
            for i, row in zip(rows, self._block(rows, columns).tolist(), strict=True)
            for j, value in zip(columns, row, strict=True)
            if value
        }

    @cached_property
    def _place(self) -> dict[Label, int]:
        return {label: i for i, label in enumerate(self.basis)}

    @abstractmethod
    def _diagonal(self) -> Iterable[Scalar]: ...

    @abstractmethod
    def _block(self, rows: list[int], columns: list[int]) -> Array: ...

    def subs(self, values: Mapping[Any, Any]) -> Part:
        array = as_array(scalars.substitute(x, values) for x in self.array.flat)
        return type(self)(self.basis, array.reshape(self.array.shape))

    def _fibres(self, split: Split, basis: tuple[Label, ...]) -> list[Array]:
        """For each value of what is traced out, its old places and their new ones."""
        place, fibres = {label: i for i, label in enumerate(basis)}, defaultdict(list)
        for i, (kept, rest) in enumerate(map(split, self.basis)):
            if kept in place:
                fibres[rest].append((i, place[kept]))
        return [np.array(pairs).T for pairs in fibres.values()]


class ExplicitMatrix(Dense):
    """Explicit entries."""

    def _diagonal(self) -> Iterable[Scalar]:
        return map(scalars.scalar, self.array.diagonal().tolist())

    def trace(self) -> Scalar:
        return super().trace() if self.array.dtype == object else float(self.array.trace().real)

    def _block(self, rows: list[int], columns: list[int]) -> Array:
        return self.array[np.ix_(rows, columns)]

    def norm(self) -> float:
        return length(as_floats(self.array, 1))

    def floats(self, scale: Scalar, kept: Array) -> Array | Sparse:
        return as_floats(self.array[np.ix_(kept, kept)], scale)

    def factor(self, scale: Scalar, precision: Precision = DOUBLE) -> tuple[Array | Sparse, Array]:
        matrix = as_floats(self.array, scale)
        scales = np.sqrt(abs(matrix).max(axis=0, initial=0))  # so that light labels are not lost
        divisors = np.where(scales > 0, scales, 1)
        values, vectors = np.linalg.eigh(matrix / divisors / divisors[:, None])
        of_work = abs(values).max(initial=0) * len(values) * DOUBLE.epsilon
        kept = abs(values) > max(of_work, length(values) * precision.epsilon)
        rows = (vectors[:, kept] * np.sqrt(abs(values[kept]))).T
        return rows * scales, np.sign(values[kept])

    def traced(self, split: Split, basis: tuple[Label, ...]) -> Part:
        array = np.full((len(basis), len(basis)), Fraction(0), self.array.dtype)
        for old, new in self._fibres(split, basis):
            array[np.ix_(new, new)] += self.array[np.ix_(old, old)]
        return ExplicitMatrix(basis, canonical(array))


class Vectors(Dense):
    """Σ v v* over the rows v of the array."""

    def __init__(self, basis: tuple[Label, ...], array: Array) -> None:
        super().__init__(basis, array)
        if self.symbolic:
            _ = self.conjugate  # it depends on the domain, which is the ambient one only now

    @cached_property
    def conjugate(self) -> Array:
        if self.array.dtype != object:
            return self.array.conj()
        return as_array(map(scalars.conjugate, self.array.flat)).reshape(self.array.shape)

    def _diagonal(self) -> Iterable[Scalar]:
        if self.array.dtype != object:
            return list((abs(self.array) ** 2).sum(axis=0).tolist())
        return map(inner, self.array.T, self.conjugate.T)

    def _block(self, rows: list[int], columns: list[int]) -> Array:
        left, right = self.array.T[rows], self.conjugate.T[columns]
        if self.array.dtype == object:
            return np.array([[inner(u, v) for v in right] for u in left], dtype=object)
        return np.asarray(left @ right.T)

    def factor(self, scale: Scalar, precision: Precision = DOUBLE) -> tuple[Array | Sparse, Array]:
        root = float(scalars.rounded(scale)) ** 0.5
        return as_floats(self.array, 1) * root, np.ones(len(self.array))

    def traced(self, split: Split, basis: tuple[Label, ...]) -> Part:
        fibres = self._fibres(split, basis)
        array = np.full((len(fibres), len(self.array), len(basis)), Fraction(0), self.array.dtype)
        for layer, (old, new) in zip(array, fibres, strict=True):
            layer[:, new] = self.array[:, old]
        return Vectors(basis, array.reshape(-1, len(basis)))


@frozen(eq=False, slots=False)
class Frame(ByValue):
    """Real orthonormal axes: a row for each, with a column for each label. Nothing is checked."""

    basis: tuple[Label, ...]
    axes: Array

    exact = False

    def _arrays(self) -> tuple[Array, ...]:
        return (self.axes,)


class Framed(Vectors):
    """Σ v vᵀ over the rows v of coordinates · axes, which are written out only on demand.

    The operators of a tensor network lie in one small subspace. They are held and compared in its
    coordinates, so the number of labels hardly matters.
    """

    exact = symbolic = False

    def __init__(self, frame: Frame, coordinates: Array) -> None:
        self.basis = self.labels = frame.basis
        self.frame, self.coordinates = frame, coordinates

    def _arrays(self) -> tuple[Array, ...]:
        return self.coordinates, self.frame.axes

    @cached_property
    def array(self) -> Array:  # type: ignore[override]
        rows: Array = self.coordinates @ self.frame.axes
        rows[:, (rows**2).sum(axis=0) < FAINT * self.trace()] = 0
        return rows

    def trace(self) -> Scalar:
        return float(np.vdot(self.coordinates, self.coordinates))


def inner(u: Array, v: Array) -> Scalar:
    """Σ uᵢ·vᵢ, multiplied out."""
    products = (a * b for a, b in zip(u, v, strict=True) if a != 0 and b != 0)
    return scalars.total(x.expand() if is_expression(x) else x for x in products)
