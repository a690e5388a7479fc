"""What users write, checked: labels and bases; matrices, vectors and weights; a channel's data."""

import reprlib
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from math import prod
from operator import itemgetter
from typing import Any

import numpy as np

from ... import scalars
from ...errors import InvalidInput, Undecided
from ...numerics import labelled
from ...scalars import EVERYWHERE, Domain, Scalar
from ...scalars.arrays import Array
from ...scalars.precision import Precision, coarsest, precision_of
from .amplitudes import Amplitudes, Rows
from .combination import require_in_range
from .parts import ExplicitMatrix, Label, Split, Vectors, canonical, real_if_possible

Basis = tuple[Label, ...]

MAX_UNKNOWN = 6  # the size of an operator in a proof for all values


class Unlabelled(tuple[int, ...]):
    """The basis 0, 1, … of a matrix that came without labels."""


class Axes(Unlabelled):
    """The basis of a space of word vectors. `space` tells learnt spaces apart."""

    space: int | None = None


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
    if a is b:
        return
    unlabelled = isinstance(a, Unlabelled) or isinstance(b, Unlabelled)
    if not unlabelled or not a or not b or a == b:
        return
    if type(a) is type(b):
        raise InvalidInput(f"unlabelled matrices of sizes {len(a)} and {len(b)} do not match")
    raise InvalidInput("one operator has labels and the other has none: give it a basis=")


def union(bases: Iterable[Basis]) -> Basis:
    distinct = {id(basis): basis for basis in bases if basis}  # most are one long tuple
    first, *others = distinct.values() or [()]
    for other in others:
        require_comparable(first, other)
    return first if all(other == first for other in others) else ordered(chain(first, *others))


def pairing(a: Basis, b: Basis) -> Callable[[Label, Label], Label]:
    """The label of x ⊗ y: the pair, or where neither has labels, its place in Kronecker's order."""
    if isinstance(a, Unlabelled) and isinstance(b, Unlabelled):
        return lambda x, y: x * len(b) + y
    return lambda x, y: (x, y)


def numbered_splitter(basis: Basis, keep: int | Sequence[int], dims: Iterable[int]) -> Split:
    """As `splitter`, where the label of a matrix without any is its place in a product."""
    sizes = list(dims) if isinstance(dims, Iterable) else []
    if not isinstance(basis, Unlabelled):
        raise InvalidInput("dims= is for a matrix without labels: this one has its own")
    whole = sizes and all(isinstance(n, int | np.integer) and n > 0 for n in sizes)
    if not whole or prod(sizes) != len(basis):
        raise InvalidInput(f"dims must be sizes whose product is {len(basis)}, not {dims!r}")
    digits = list(np.ndindex(*sizes))
    parts = list(map(splitter((digits[0],), keep), digits))
    place = {x: i for i, x in enumerate(sorted({kept for kept, _ in parts}))}
    return lambda x: (place[parts[x][0]], parts[x][1])


def splitter(basis: Basis, keep: int | Sequence[int]) -> Split:
    """The function that parts a label into its words at the places kept, and the others."""
    widths = {len(x) if isinstance(x, tuple) else 0 for x in basis}
    if len(widths) != 1 or 0 in widths:
        raise InvalidInput("a partial trace needs labels that are tuples of one length, or dims=")
    width, given = widths.pop(), list(keep) if isinstance(keep, Iterable) else [keep]
    if not all(isinstance(i, int | np.integer) and -width <= i < width for i in given):
        raise InvalidInput(f"keep must hold places from 0 to {width - 1}, not {keep!r}")
    kept = [i % width for i in given]
    if not 0 < len(set(kept)) == len(kept):
        raise InvalidInput(f"keep must name at least one place, and none twice, not {keep!r}")
    rest, pick = [i for i in range(width) if i not in kept], itemgetter(*kept)
    return lambda x: (pick(x), tuple(x[i] for i in rest))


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
    return np.asarray(rows) if hasattr(rows, "__array__") else rows


def table(rows: Any) -> tuple[Array, Precision]:
    """Rows of numbers as a fresh array of exact scalars or doubles, and the format they came in."""
    rows = _unwrapped(rows)
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "fc" and rows.ndim == 2:
        precision = precision_of(rows)
        array = real_if_possible(np.array(rows, complex if rows.dtype.kind == "c" else float))
    else:
        try:
            rows = [list(row) for row in (rows.tolist() if isinstance(rows, np.ndarray) else rows)]
        except TypeError:
            raise InvalidInput(f"expected rows of numbers, not {reprlib.repr(rows)}") from None
        if len(widths := set(map(len, rows))) > 1:
            raise InvalidInput("the rows have different lengths")
        cells = np.fromiter(chain(*rows), object).reshape(len(rows), max(widths, default=0))
        array, precision = canonical(cells), precision_of(cells)
    plain = [x for x in array.flat if isinstance(x, float)] if array.dtype == object else array
    if not np.isfinite(plain).all():
        raise InvalidInput("an entry is infinite or NaN")
    return array, precision


def hermitian(matrix: Any, basis: Iterable[Label] | None) -> tuple[ExplicitMatrix, Precision]:
    if labelled.is_frame(matrix):
        matrix, basis = labelled.square(matrix, None if basis is None else list(basis))
    array, precision = table(matrix)
    n, width = array.shape
    if n != width:
        raise InvalidInput(f"the matrix is {n}×{width}, not square")
    names = _basis(basis, n)
    wrong: tuple[int, ...] | None
    if array.dtype == object:
        pairs = ((i, j) for i in range(n) for j in range(i + 1))
        wrong = next((at for at in pairs if not _mirrored(array[at], array[at[::-1]])), None)
    else:
        array, wrong = _symmetrised(array, precision)
    if wrong is not None:
        x, y = (names[i] for i in wrong)
        raise InvalidInput(
            f"the matrix is not Hermitian: entry {(x, y)} is not the conjugate of entry {(y, x)}"
        )
    return ExplicitMatrix(names, array), precision


def _symmetrised(array: Array, precision: Precision) -> tuple[Array, tuple[int, ...] | None]:
    """The Hermitian part of floats, and a place where that is more than the tolerance away."""
    if (same := array == (mirror := array.conj().T)).all():
        return array, None
    gaps = abs(array - mirror) > precision.tolerance * abs(array).max() + precision.floor
    return np.where(same, array, array / 2 + mirror / 2), next(map(tuple, np.argwhere(gaps)), None)


def _mirrored(a: Scalar, b: Scalar) -> bool:
    return scalars.identical(a, scalars.conjugate(b))


def _keyed(row: Any) -> Any:
    """A Series as {label: number}, unless it only numbers its entries from 0."""
    if not labelled.is_series(row):
        return row
    named = labelled.as_mapping(row)
    return list(named.values()) if list(named) == list(range(len(named))) else named


def vectors(rows: Any, basis: Iterable[Label] | None) -> tuple[Vectors, Precision]:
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
    array, precision = table(rows)
    if not len(array) and basis is not None:
        basis = labels(basis)
        array = array.reshape(0, len(basis))
    if array.dtype != object:
        require_in_range(Fraction(abs(array).max(initial=0)) ** 2)
    return Vectors(_basis(basis, array.shape[1]), array), precision


def distribution(given: Any, *, pure: bool) -> tuple[Rows, Domain, Precision]:
    """The row of amplitudes of some weights, or one row for each. Also where they are positive."""
    if isinstance(given := _keyed(given), Mapping):
        named = dict(zip(labels(given), given.values(), strict=True))
        basis = ordered(named)
        given = [named[x] for x in basis]
    elif isinstance(given, Iterable):
        basis = Unlabelled(range(len(given := list(given))))
    else:
        raise InvalidInput(f"expected {{label: weight}}, not {reprlib.repr(given)}")
    (weights,), precision = table([given])
    for x, weight in zip(basis, weights, strict=True):
        if not scalars.is_symbolic(weight) and not is_nonnegative(weight):
            raise InvalidInput(f"the weight of {x!r} is {weight}, which is not a number ≥ 0")
    columns = np.flatnonzero([not scalars.identical(weight, 0) for weight in weights])
    indptr = np.array([0, len(columns)]) if pure and len(columns) else np.arange(len(columns) + 1)
    rows = Rows(Amplitudes(basis, indptr, columns, weights[columns]), range(len(indptr) - 1))
    symbolic = list(filter(scalars.is_symbolic, weights[columns]))
    return rows, Domain.where_positive(symbolic).without_poles(symbolic), precision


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


def kraus(
    given: Any, inputs: Iterable[Label] | None, outputs: Iterable[Label] | None
) -> tuple[Vectors, Basis, Precision]:
    """The rows of the Kraus operators, one below another; the outputs; and the precision."""
    given = given.tolist() if getattr(given, "is_Matrix", False) else given
    if not isinstance(given, Iterable) or labelled.is_frame(given) or not (given := list(given)):
        raise InvalidInput("a channel needs a list of one or more Kraus operators")
    if any(map(_is_flat, given)):
        raise InvalidInput("a channel needs a list of matrices: put a single one in brackets")
    inputs, outputs = (None if x is None else list(x) for x in (inputs, outputs))
    if labelled.is_frame(first := given[0]):
        inputs, outputs = inputs or labelled.columns(first), outputs or labelled.columns(first.T)
    tables = [table(_aligned(K, inputs, outputs or inputs)) for K in given]
    if len(shapes := {K.shape for K, _ in tables}) > 1 or not tables[0][0].size:
        sizes = " and ".join(f"{m}×{n}" for m, n in sorted(shapes))
        raise InvalidInput(f"the Kraus operators must have one size that is not 0, not {sizes}")
    (height, width), array = shapes.pop(), canonical(np.concatenate([K for K, _ in tables]))
    if outputs is None and inputs is not None and height != width:
        raise InvalidInput(f"the Kraus operators are {height}×{width}, so they need outputs=")
    columns, rows = _side(inputs, width, "inputs"), _side(outputs or inputs, height, "outputs")
    if array.dtype != object:
        require_in_range(Fraction(abs(array).max()) ** 2)
    return Vectors(columns, array), rows, coarsest(precision for _, precision in tables)


def _is_flat(K: Any) -> bool:
    """Whether it is a number or a row of them."""
    entries = K[:1] if isinstance(K, list | tuple | np.ndarray) and len(K) else [K]
    return scalars.is_number(entries[0])


def _aligned(K: Any, inputs: list[Label] | None, outputs: list[Label] | None) -> Any:
    if not labelled.is_frame(K):
        return K
    return labelled.entries(K, inputs)[labelled.places(K.T, outputs)]


def _side(given: list[Label] | None, size: int, name: str) -> Basis:
    if given is not None and len(given) != size:
        what = "columns" if name == "inputs" else "rows"
        raise InvalidInput(f"there are {len(given)} {name}, for Kraus operators with {size} {what}")
    return Unlabelled(range(size)) if given is None else labels(given)


def sized_basis(given: Iterable[Label] | int) -> Basis:
    """Labels, or the size of a matrix that has none."""
    found: Basis = ()
    if isinstance(given, int | np.integer):
        found = Unlabelled(range(given))
    elif isinstance(given, Iterable):
        found = given if isinstance(given, Unlabelled) else labels(given)
    if not found:
        raise InvalidInput(f"a basis is some labels or a size above 0, not {reprlib.repr(given)}")
    return found


def probability(p: Scalar) -> tuple[Scalar, Domain]:
    """The number, and where its symbols keep it between 0 and 1."""
    if scalars.is_symbolic(p := scalars.scalar(p)):
        return p, Domain.where_positive([p, 1 - p]).without_poles([p])
    if not (is_nonnegative(p) and is_nonnegative(1 - p)):
        raise InvalidInput(f"p must be between 0 and 1, not {p}")
    return p, EVERYWHERE


def renaming(given: Any) -> dict[Label, Label]:
    if not isinstance(given := labelled.as_mapping(given), Mapping):
        raise InvalidInput(f"relabel needs {{label: new label}}, not a {type(given).__name__}")
    images = [label(y.item() if isinstance(y, np.generic) else y) for y in given.values()]
    try:
        hash(tuple(images))
    except TypeError as error:
        raise InvalidInput(f"labels must be hashable: {error}") from None
    return {x: y for x, y in zip(labels(given), images, strict=True) if x != y}
