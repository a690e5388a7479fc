"""The parts that operators are sums of: rows of an amplitude matrix, vectors, or a matrix."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ... import scalars
from ...errors import surely
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.coarse_arrays import doubles
from ...scalars.kinds import is_expression
from ...scalars.precision import DOUBLE, Precision, precision_of
from .values import ByValue

Label: TypeAlias = Any  # whatever can be hashed
Sparse: TypeAlias = Any  # a scipy.sparse array, whose stubs lose its type at each selection
Split: TypeAlias = Callable[[Label], tuple[Label, Hashable]]  # what is kept, and what is not
Entries: TypeAlias = dict[tuple[Label, Label], Scalar]


def as_array(values: Iterable[Scalar]) -> Array:
    """Canonical scalars in a flat array: of floats, if one is a float and none has symbols."""
    array = np.fromiter(values, dtype=object)
    if scalars.is_exact(array) or any(map(scalars.is_symbolic, array)):
        return array
    floats = _rounded(array)
    return doubles(real_if_possible(floats), precision_of(array))


def as_floats(array: Array, scale: Scalar) -> Array:
    """scale · array, rounded once if the array is exact."""
    if array.dtype != object:
        return np.asarray(np.asarray(array) * float(scalars.rounded(scale)))
    floats = _rounded(array) * scale if isinstance(scale, float) else _rounded(array * scale)
    return floats if floats.imag.any() else floats.real


def _rounded(array: Array) -> Array:
    return np.array(list(map(scalars.rounded, array.flat)), complex).reshape(array.shape)


def real_if_possible(array: Array) -> Array:
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real.copy()
    return array


def length(array: Array) -> float:
    """The root of the sum of the squares, without overflow."""
    peak = float(abs(array).max(initial=0))
    return peak and peak * float(np.linalg.norm(array / peak))


class Part(ABC):
    """A Hermitian operator on `basis`, which is zero outside `labels`."""

    basis: tuple[Label, ...]
    is_diagonal = False  # whether it is known to be
    has_positive_diagonal = False  # on its labels, whatever the values of its symbols

    @property
    @abstractmethod
    def labels(self) -> Sequence[Label]: ...

    @property
    @abstractmethod
    def exact(self) -> bool: ...

    @property
    @abstractmethod
    def symbolic(self) -> bool: ...

    @property
    def precision(self) -> Precision:
        """That of the floats from which it was made."""
        return DOUBLE

    @abstractmethod
    def diagonal(self) -> Mapping[Label, Scalar]:
        """Without the entries that are 0 on every domain."""

    def trace(self) -> Scalar:
        return scalars.total(self.diagonal().values())

    @abstractmethod
    def entries(self, xs: Collection[Label], ys: Collection[Label]) -> Entries:
        """Those in rows xs and columns ys. Zeros may be left out."""

    @abstractmethod
    def factor(self, scale: Scalar) -> tuple[Array | Sparse, Array]:
        """Float rows F over the labels, and signs s, with scale · self = Σ sᵢ Fᵢ Fᵢ*."""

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
        """The partial trace."""

    @abstractmethod
    def block(self, keep: Callable[[Label], bool]) -> "Part":
        """Its entries between the labels to keep."""


class Dense(ByValue, Part):
    """A part held in an array whose columns are its basis."""

    def __init__(self, basis: tuple[Label, ...], array: Array) -> None:
        self.basis, self.array = basis, array

    def _arrays(self) -> tuple[Array, ...]:
        return (self.array,)

    @property
    def labels(self) -> Sequence[Label]:
        return self.basis

    @cached_property
    def exact(self) -> bool:
        return self.array.dtype == object and scalars.is_exact(self.array)

    @cached_property
    def symbolic(self) -> bool:
        return self.array.dtype == object and any(map(scalars.is_symbolic, self.array.flat))

    @cached_property
    def precision(self) -> Precision:
        return precision_of(self.array)

    def diagonal(self) -> Mapping[Label, Scalar]:
        return self._nonzero_diagonal

    @cached_property
    def _nonzero_diagonal(self) -> Mapping[Label, Scalar]:
        pairs = zip(self.basis, self._diagonal(), strict=True)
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
            fibres[rest].append((i, place[kept]))
        return [np.array(pairs).T for pairs in fibres.values()]

    def _kept(self, keep: Callable[[Label], bool]) -> tuple[tuple[Label, ...], list[int]]:
        places = [i for i, x in enumerate(self.basis) if keep(x)]
        return tuple(self.basis[i] for i in places), places

    def _zeros(self, *shape: int) -> Array:
        return doubles(np.full(shape, Fraction(0), dtype=self.array.dtype), self.precision)


class ExplicitMatrix(Dense):
    """Explicit entries."""

    @cached_property
    def peak(self) -> float:
        """The size of the largest entry on a diagonal of floats."""
        return float(max(map(abs, np.asarray(self.array).diagonal().tolist()), default=0))

    def _diagonal(self) -> Iterable[Scalar]:
        return map(scalars.scalar, self.array.diagonal().tolist())

    def _block(self, rows: list[int], columns: list[int]) -> Array:
        return self.array[np.ix_(rows, columns)]

    def norm(self) -> float:
        return length(as_floats(self.array, 1))

    def floats(self, scale: Scalar, kept: Array) -> Array | Sparse:
        return as_floats(self.array[np.ix_(kept, kept)], scale)

    def factor(self, scale: Scalar) -> tuple[Array | Sparse, Array]:
        matrix = as_floats(self.array, scale)
        scales = np.sqrt(abs(matrix).max(axis=0, initial=0))  # so that light labels are not lost
        divisors = np.where(scales > 0, scales, 1)
        values, vectors = np.linalg.eigh(matrix / divisors / divisors[:, None])
        of_work = abs(values).max(initial=0) * len(values) * DOUBLE.epsilon
        kept = abs(values) > max(of_work, length(values) * self.precision.epsilon)
        rows = (vectors[:, kept] * np.sqrt(abs(values[kept]))).T
        return rows * scales, np.sign(values[kept])

    def traced(self, split: Split, basis: tuple[Label, ...]) -> Part:
        array = self._zeros(len(basis), len(basis))
        for old, new in self._fibres(split, basis):
            array[np.ix_(new, new)] += self.array[np.ix_(old, old)]
        if array.dtype == object:
            array = as_array(map(scalars.scalar, array.flat)).reshape(array.shape)
        return ExplicitMatrix(basis, real_if_possible(array))

    def block(self, keep: Callable[[Label], bool]) -> Part:
        basis, places = self._kept(keep)
        return ExplicitMatrix(basis, self.array[places][:, places])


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
        block: Array = left @ right.T
        return block

    def factor(self, scale: Scalar) -> tuple[Array | Sparse, Array]:
        root = float(scalars.rounded(scale)) ** 0.5
        return as_floats(self.array, 1) * root, np.ones(len(self.array))

    def traced(self, split: Split, basis: tuple[Label, ...]) -> Part:
        fibres = self._fibres(split, basis)
        array = self._zeros(len(fibres), len(self.array), len(basis))
        for layer, (old, new) in zip(array, fibres, strict=True):
            layer[:, new] = self.array[:, old]
        return Vectors(basis, array.reshape(-1, len(basis)))

    def block(self, keep: Callable[[Label], bool]) -> Part:
        basis, places = self._kept(keep)
        return Vectors(basis, self.array[:, places])


def inner(u: Array, v: Array) -> Scalar:
    """Σ uᵢ·vᵢ, multiplied out."""
    products = (a * b for a, b in zip(u, v, strict=True) if a != 0 and b != 0)
    return scalars.total(x.expand() if is_expression(x) else x for x in products)
