"""What users write for a channel, checked."""

import reprlib
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from ... import scalars
from ...errors import InvalidInput
from ...numerics import labelled
from ...scalars import EVERYWHERE, Domain, Scalar
from ...scalars.arrays import Array
from ..inputs import Basis, Unlabelled, is_nonnegative, labels, numbers
from ..inputs.bases import label
from ..order.floats import require_in_range
from ..terms.parts import Label, as_array
from .kraus import Kraus


def kraus(
    given: Any, inputs: Iterable[Label] | None, outputs: Iterable[Label] | None, domain: Domain
) -> Kraus:
    given = given.tolist() if getattr(given, "is_Matrix", False) else given
    if not isinstance(given, Iterable) or labelled.is_frame(given) or not (given := list(given)):
        raise InvalidInput("a channel needs a list of one or more Kraus operators")
    if any(map(_is_flat, given)):
        raise InvalidInput("a channel needs a list of matrices: put a single one in brackets")
    inputs, outputs = (None if x is None else list(x) for x in (inputs, outputs))
    if labelled.is_frame(first := given[0]):
        inputs, outputs = inputs or labelled.columns(first), outputs or labelled.columns(first.T)
    with scalars.scope(domain) as here:
        array = _stacked([numbers.table(_aligned(K, inputs, outputs or inputs)) for K in given])
    _, height, width = array.shape
    if outputs is None and inputs is not None and height != width:
        raise InvalidInput(f"the Kraus operators are {height}×{width}, so they need outputs=")
    ends = _side(inputs, width, "inputs"), _side(outputs or inputs, height, "outputs")
    if array.dtype != object:
        require_in_range(Fraction(abs(array).max()) ** 2)
        return Kraus(array, *ends, domain)
    symbolic = list(filter(scalars.is_symbolic, array.flat))
    return Kraus(array, *ends, here.domain.without_poles(symbolic) if symbolic else domain)


def _is_flat(K: Any) -> bool:
    """Whether it is a number or a row of them."""
    entries = K[:1] if isinstance(K, list | tuple | np.ndarray) and len(K) else [K]
    return scalars.is_number(entries[0])


def _aligned(K: Any, inputs: list[Label] | None, outputs: list[Label] | None) -> Any:
    if not labelled.is_frame(K):
        return K
    return labelled.entries(K, inputs)[labelled.places(K.T, outputs)]


def _stacked(matrices: list[Array]) -> Array:
    if len(shapes := {K.shape for K in matrices}) > 1 or not matrices[0].size:
        sizes = " and ".join(f"{m}×{n}" for m, n in sorted(shapes))
        raise InvalidInput(f"the Kraus operators must have one size that is not 0, not {sizes}")
    shape = len(matrices), *matrices[0].shape
    if all(K.dtype != object for K in matrices):
        return np.concatenate(matrices).reshape(shape)
    entries = chain.from_iterable(K.ravel().tolist() for K in matrices)
    return as_array(map(scalars.scalar, entries)).reshape(shape)


def _side(given: list[Label] | None, size: int, name: str) -> Basis:
    if given is not None and len(given) != size:
        what = "columns" if name == "inputs" else "rows"
        raise InvalidInput(f"there are {len(given)} {name}, for Kraus operators with {size} {what}")
    return Unlabelled(range(size)) if given is None else labels(given)


def basis(given: Iterable[Label] | int) -> Basis:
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


def names(given: Any) -> dict[Label, Label]:
    if not isinstance(given := labelled.as_mapping(given), Mapping):
        raise InvalidInput(f"relabel needs {{label: new label}}, not a {type(given).__name__}")
    images = [label(y.item() if isinstance(y, np.generic) else y) for y in given.values()]
    try:
        hash(tuple(images))
    except TypeError as error:
        raise InvalidInput(f"labels must be hashable: {error}") from None
    return {x: y for x, y in zip(labels(given), images, strict=True) if x != y}
