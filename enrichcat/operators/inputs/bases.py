"""Labels, and the bases that they form."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import prod
from operator import itemgetter

import numpy as np

from ...errors import InvalidInput
from ..terms.parts import Label, Split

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
