"""What users write, checked and turned into bases and parts."""

import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..scalars import Domain, Scalar
from .terms.amplitudes import Amplitudes, Rows
from .terms.parts import Array, Label, Matrix, Vectors, as_array

Basis = tuple[Label, ...]


class Unlabelled(tuple[int, ...]):
    """The basis 0, 1, … of a matrix that came without labels."""


def label(x: Label) -> Label:
    """A label with its words in NFC."""
    if isinstance(x, str):
        return unicodedata.normalize("NFC", x)
    return tuple(map(label, x)) if type(x) is tuple else x


def labels(given: Iterable[Label]) -> Basis:
    basis = tuple(map(label, given))
    try:
        if len(set(basis)) < len(basis):
            raise InvalidInput("a basis must not repeat a label")
    except TypeError as error:
        raise InvalidInput(f"labels must be hashable: {error}") from None
    return basis


def ordered(given: Iterable[Label]) -> Basis:
    """The distinct labels: sorted, or as they came if they have no order."""
    distinct = tuple(dict.fromkeys(given))
    try:
        return tuple(sorted(distinct))
    except TypeError:
        return distinct


def require_comparable(a: Basis, b: Basis) -> None:
    if (
        a is b
        or not (isinstance(a, Unlabelled) or isinstance(b, Unlabelled))
        or not (a and b)
        or a == b
    ):
        return
    if type(a) is type(b):
        raise InvalidInput(f"unlabelled matrices of sizes {len(a)} and {len(b)} do not match")
    raise InvalidInput("one operator has labels and the other has none: give it a basis=")


def union(bases: Iterable[Basis]) -> Basis:
    first, *others = [*{id(basis): basis for basis in bases if basis}.values()] or [()]
    for other in others:
        require_comparable(first, other)
    return first if all(other == first for other in others) else ordered(chain(first, *others))


def _basis(given: Iterable[Label] | None, size: int) -> Basis:
    basis = Unlabelled(range(size)) if given is None else labels(given)
    if len(basis) != size:
        raise InvalidInput(f"the basis has {len(basis)} labels, for rows of length {size}")
    return basis


def _table(rows: Any) -> Array:
    """Rows of numbers as a fresh array, of canonical scalars or of floats."""
    rows = rows.toarray() if hasattr(rows, "toarray") else rows
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "fc" and rows.ndim == 2:
        array = np.array(rows, dtype=complex if rows.imag.any() else None)
        array = array if array.imag.any() else array.real.astype(float)
    else:
        try:
            rows = [list(row) for row in (rows.tolist() if hasattr(rows, "tolist") else rows)]
        except TypeError:
            raise InvalidInput(f"expected rows of numbers, not {reprlib.repr(rows)}") from None
        if len(widths := set(map(len, rows))) > 1:
            raise InvalidInput("the rows have different lengths")
        array = as_array(map(scalars.scalar, chain(*rows))).reshape(
            len(rows), max(widths, default=0)
        )
    plain = [x for x in array.flat if type(x) is float] if array.dtype == object else array
    if not np.isfinite(plain).all():
        raise InvalidInput("an entry is infinite or NaN")
    return array


def hermitian(matrix: Any, basis: Iterable[Label] | None) -> Matrix:
    array = _table(matrix)
    n, width = array.shape
    if n != width:
        raise InvalidInput(f"the matrix is {n}×{width}, not square")
    names = _basis(basis, n)
    if array.dtype == object:
        pairs = ((i, j) for i in range(n) for j in range(i + 1))
        wrong = next((at for at in pairs if not _mirrored(array[at], array[at[::-1]])), None)
    else:
        gaps = abs(array - array.conj().T) > scalars.TOLERANCE * abs(array).max(initial=0)
        wrong = next(map(tuple, np.argwhere(gaps)), None)
        array = np.where(array == array.conj().T, array, array / 2 + array.conj().T / 2)
    if wrong is not None:
        x, y = (names[i] for i in wrong)
        raise InvalidInput(
            f"the matrix is not Hermitian: entry {(x, y)} is not the conjugate of entry {(y, x)}"
        )
    return Matrix(names, array)


def _mirrored(a: Scalar, b: Scalar) -> bool:
    return (
        bool(a == b)
        if type(a) is type(b) is Fraction
        else scalars.identical(a, scalars.conjugate(b))
    )


def vectors(rows: Any, basis: Iterable[Label] | None) -> Vectors:
    if isinstance(rows, Iterable) and not hasattr(rows, "shape"):
        rows = list(rows)
        if rows and all(isinstance(row, Mapping) for row in rows):
            rows = [{label(x): value for x, value in row.items()} for row in rows]
            basis = ordered(chain(*rows)) if basis is None else labels(basis)
            if missing := set(chain(*rows)).difference(basis):
                raise InvalidInput(f"the basis lacks the label {missing.pop()!r}")
            rows = [[row.get(x, 0) for x in basis] for row in rows]
    array = _table(rows)
    if not len(array) and basis is not None:
        basis = labels(basis)
        array = array.reshape(0, len(basis))
    return Vectors(_basis(basis, array.shape[1]), array)


def distribution(given: Any, *, pure: bool) -> tuple[Rows, Domain]:
    """The row of amplitudes of some weights, or one row for each. Also where they are positive."""
    if isinstance(given, Mapping):
        named = dict(zip(labels(given), given.values(), strict=True))
        basis = ordered(named)
        given = [named[x] for x in basis]
    elif isinstance(given, Iterable):
        basis = Unlabelled(range(len(given := list(given))))
    else:
        raise InvalidInput(f"expected {{label: weight}}, not {reprlib.repr(given)}")
    weights = _table([given])[0]
    for x, weight in zip(basis, weights, strict=True):
        if not scalars.is_symbolic(weight) and not is_nonnegative(weight):
            raise InvalidInput(f"the weight of {x!r} is {weight}, which is not a number ≥ 0")
    columns = np.flatnonzero([not scalars.identical(weight, 0) for weight in weights])
    indptr = np.array([0, len(columns)]) if pure and len(columns) else np.arange(len(columns) + 1)
    rows = Rows(Amplitudes(basis, indptr, columns, weights[columns]), range(len(indptr) - 1))
    return rows, Domain.where_positive(filter(scalars.is_symbolic, weights[columns]))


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


def splitter(basis: Basis, keep: int | Sequence[int]) -> Callable[[Label], tuple[Label, Any]]:
    """The function that parts a label into its words at the places kept, and the others."""
    widths = {len(x) if isinstance(x, tuple) else 0 for x in basis}
    if len(widths) != 1 or 0 in widths:
        raise InvalidInput("a partial trace needs labels that are tuples of one length")
    width, given = widths.pop(), list(keep) if isinstance(keep, Iterable) else [keep]
    if not all(isinstance(i, int | np.integer) and -width <= i < width for i in given):
        raise InvalidInput(f"keep must hold places from 0 to {width - 1}, not {keep!r}")
    kept = [i % width for i in given]
    if not 0 < len(set(kept)) == len(kept):
        raise InvalidInput(f"keep must name at least one place, and none twice, not {keep!r}")
    rest, pick = [i for i in range(width) if i not in kept], itemgetter(*kept)
    return lambda x: (pick(x), tuple(x[i] for i in rest))
