"""Labels, and the bases that they form."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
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


def splitter(basis: Basis, keep: int | Sequence[int]) -> Split:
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
