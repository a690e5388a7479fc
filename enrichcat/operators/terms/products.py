"""The tensor product of two parts. Rows stay sparse, and vectors stay vectors."""

from collections.abc import Callable

import numpy as np

from ... import scalars
from ...errors import TooLarge
from ...scalars.arrays import Array, pack
from ...scalars.coarse_arrays import doubles
from ...scalars.precision import coarsest
from .amplitudes import Amplitudes, Rows, pointers
from .parts import ExplicitMatrix, Label, Part, Vectors, as_array, as_floats

MAX_FLOATS = 25_000_000  # numbers that one product stores
MAX_EXACT = 1_000_000  # the same, where each is a Python object


def tensor(a: Part, b: Part, pair: Callable[[Label, Label], Label]) -> Part:
    """a ⊗ b, on the labels pair(x, y)."""
    floats = not (a.symbolic or b.symbolic or (a.exact and b.exact))
    if isinstance(a, Rows) and isinstance(b, Rows):
        _admit(len(a.data()[0]) * len(b.data()[0]), MAX_EXACT)
        return _of_rows(a, b, tuple(pair(x, y) for x in a.labels for y in b.labels))
    limit, width = MAX_FLOATS if floats else MAX_EXACT, len(a.labels) * len(b.labels)
    kind: type[Vectors | ExplicitMatrix]
    if isinstance(a, Vectors) and isinstance(b, Vectors) and len(a.array) * len(b.array) <= width:
        _admit(a.array.size * b.array.size, limit)
        kind, left, right = Vectors, a.array, b.array
    else:
        _admit(width**2, limit)
        kind, left, right = ExplicitMatrix, _matrix(a), _matrix(b)
    basis = tuple(pair(x, y) for x in a.labels for y in b.labels)
    if floats:
        array = np.kron(as_floats(left, 1), as_floats(right, 1))
        return kind(basis, doubles(array, coarsest([a.precision, b.precision])))
    array = np.kron(left.astype(object), right.astype(object))
    return kind(basis, as_array(map(scalars.scalar, array.flat)).reshape(array.shape))


def _admit(count: int, limit: int) -> None:
    if count > limit:
        raise TooLarge(f"the tensor product needs {count:,} numbers, past the limit of {limit:,}")


def _matrix(part: Part) -> Array:
    if isinstance(part, ExplicitMatrix):
        return part.array
    labels = part.labels
    entries = part.entries(labels, labels)
    cells = (scalars.scalar(entries.get((x, y), 0)) for x in labels for y in labels)
    return as_array(cells).reshape(len(labels), len(labels))


def _of_rows(a: Rows, b: Rows, basis: tuple[Label, ...]) -> Rows:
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
