"""Matrices, vectors and weights as users write them, checked and turned into parts."""

import reprlib
import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ... import scalars
from ...errors import InvalidInput, Undecided
from ...numerics import labelled
from ...scalars import Domain, Scalar
from ...scalars.arrays import Array
from ...scalars.coarse_arrays import doubles
from ...scalars.precision import precision_of
from ..order.floats import require_in_range
from ..terms.amplitudes import Amplitudes, Rows
from ..terms.parts import ExplicitMatrix, Label, Vectors, as_array, real_if_possible
from .bases import Basis, Unlabelled, label, labels, ordered


def _basis(given: Iterable[Label] | None, size: int) -> Basis:
    basis = Unlabelled(range(size)) if given is None else labels(given)
    if len(basis) != size:
        raise InvalidInput(f"the basis has {len(basis)} labels, for rows of length {size}")
    return basis


def _unwrapped(rows: Any) -> Any:
    """A matrix of scipy's, pandas' or sympy's as rows. One that is not loaded has made none."""
    if isinstance(rows, scalars.Holder):  # as an array it would lose its labels and exactness
        raise InvalidInput(f"expected rows of numbers, not a {type(rows).__name__}")
    if labelled.is_sparse(rows):
        return rows.toarray()
    if labelled.is_frame(rows):
        return labelled.entries(rows)
    if (sympy := sys.modules.get("sympy")) and isinstance(rows, sympy.MatrixBase | sympy.NDimArray):
        return rows.tolist()
    if isinstance(rows, np.ndarray):
        return doubles(np.asarray(rows), precision_of(rows))
    return np.asarray(rows) if isinstance(rows, _ArrayLike) else rows


@runtime_checkable
class _ArrayLike(Protocol):
    def __array__(self) -> Array: ...


def table(rows: Any) -> Array:
    """Rows of numbers as a fresh array, of canonical scalars or of floats."""
    rows = _unwrapped(rows)
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "fc" and rows.ndim == 2:
        array = real_if_possible(doubles(rows)).copy()
    else:
        try:
            rows = [list(row) for row in (rows.tolist() if isinstance(rows, np.ndarray) else rows)]
        except TypeError:
            raise InvalidInput(f"expected rows of numbers, not {reprlib.repr(rows)}") from None
        if len(widths := set(map(len, rows))) > 1:
            raise InvalidInput("the rows have different lengths")
        array = as_array(map(scalars.scalar, chain(*rows))).reshape(
            len(rows), max(widths, default=0)
        )
    plain = [x for x in array.flat if isinstance(x, float)] if array.dtype == object else array
    if not np.isfinite(plain).all():
        raise InvalidInput("an entry is infinite or NaN")
    return array


def hermitian(matrix: Any, basis: Iterable[Label] | None) -> ExplicitMatrix:
    if labelled.is_frame(matrix):
        matrix, basis = labelled.square(matrix, None if basis is None else list(basis))
    array = table(matrix)
    n, width = array.shape
    if n != width:
        raise InvalidInput(f"the matrix is {n}×{width}, not square")
    names = _basis(basis, n)
    wrong: tuple[int, ...] | None
    if array.dtype == object:
        pairs = ((i, j) for i in range(n) for j in range(i + 1))
        wrong = next((at for at in pairs if not _mirrored(array[at], array[at[::-1]])), None)
    else:
        array, wrong = _symmetrised(array)
    if wrong is not None:
        x, y = (names[i] for i in wrong)
        raise InvalidInput(
            f"the matrix is not Hermitian: entry {(x, y)} is not the conjugate of entry {(y, x)}"
        )
    return ExplicitMatrix(names, array)


def _symmetrised(array: Array) -> tuple[Array, tuple[int, ...] | None]:
    """The Hermitian part of floats, and a place where that is more than the tolerance away."""
    precision, own = precision_of(array), np.asarray(array)
    if (same := own == (mirror := own.conj().T)).all():
        return array, None
    gaps = abs(own - mirror) > precision.tolerance * abs(own).max() + precision.floor
    wrong = next(map(tuple, np.argwhere(gaps)), None)
    return doubles(np.where(same, own, own / 2 + mirror / 2), precision), wrong


def _mirrored(a: Scalar, b: Scalar) -> bool:
    return (
        bool(a == b)
        if type(a) is type(b) is Fraction
        else scalars.identical(a, scalars.conjugate(b))
    )


def _keyed(row: Any) -> Any:
    """A Series as {label: number}, unless it only numbers its entries from 0."""
    if not labelled.is_series(row):
        return row
    named = labelled.as_mapping(row)
    return list(named.values()) if list(named) == list(range(len(named))) else named


def vectors(rows: Any, basis: Iterable[Label] | None) -> Vectors:
    if labelled.is_frame(rows):
        basis = labelled.columns(rows) if basis is None else list(basis)
        rows = labelled.entries(rows, basis)
    rows = _unwrapped(rows)
    if isinstance(rows, Iterable) and not isinstance(rows, np.ndarray):
        rows = list(map(_keyed, rows))
        if rows and all(isinstance(row, Mapping) for row in rows):
            rows = [{label(x): value for x, value in row.items()} for row in rows]
            basis = ordered(chain(*rows)) if basis is None else labels(basis)
            if missing := set(chain(*rows)).difference(basis):
                raise InvalidInput(f"the basis lacks the label {missing.pop()!r}")
            rows = [[row.get(x, 0) for x in basis] for row in rows]
    array = table(rows)
    if not len(array) and basis is not None:
        basis = labels(basis)
        array = array.reshape(0, len(basis))
    if array.dtype != object:
        require_in_range(Fraction(abs(array).max(initial=0)) ** 2)
    return Vectors(_basis(basis, array.shape[1]), array)


def distribution(given: Any, *, pure: bool) -> tuple[Rows, Domain]:
    """The row of amplitudes of some weights, or one row for each. Also where they are positive."""
    if isinstance(given := _keyed(given), Mapping):
        named = dict(zip(labels(given), given.values(), strict=True))
        basis = ordered(named)
        given = [named[x] for x in basis]
    elif isinstance(given, Iterable):
        basis = Unlabelled(range(len(given := list(given))))
    else:
        raise InvalidInput(f"expected {{label: weight}}, not {reprlib.repr(given)}")
    weights = table([given])[0]
    for x, weight in zip(basis, weights, strict=True):
        if not scalars.is_symbolic(weight) and not is_nonnegative(weight):
            raise InvalidInput(f"the weight of {x!r} is {weight}, which is not a number ≥ 0")
    columns = np.flatnonzero([not scalars.identical(weight, 0) for weight in weights])
    indptr = np.array([0, len(columns)]) if pure and len(columns) else np.arange(len(columns) + 1)
    rows = Rows(Amplitudes(basis, indptr, columns, weights[columns]), range(len(indptr) - 1))
    symbolic = list(filter(scalars.is_symbolic, weights[columns]))
    return rows, Domain.where_positive(symbolic).without_poles(symbolic)


def is_nonnegative(x: Scalar) -> bool:
    """Whether x is finite and ≥ 0 on the whole ambient domain. Raises `Undecided` if unknown."""
    if isinstance(x, float):
        return 0 <= x < np.inf
    try:
        return scalars.is_real(x) and scalars.leq(0, x)
    except Undecided as doubt:
        if doubt.values is None:
            raise
        return False
