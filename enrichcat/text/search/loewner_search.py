"""Searching the Loewner order for relations that the text itself does not give.

The diagonal picks the candidates, a sieve refutes most of them in batches, and ``loewner``
decides the rest exactly, in order of their homs, until there are enough.
"""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from ... import scalars
from ...errors import InvalidInput
from ...markers import Phrase
from ...numerics.sorting import argsort, changes
from ...numerics.threads import serial_blas
from ...operators import loewner
from ...progress import track
from ...scalars import Scalar
from ...scalars.arrays import Array
from ..category import TextCategory
from ..index.catalogue import Catalogue
from .corners import Corner
from .prefilter import Sieve

Lengths: TypeAlias = int | tuple[int, int] | None


class Found(dict[Phrase, Scalar]):
    """{phrase: hom}. ``undecided`` has each candidate that could not be decided, and why."""

    def __init__(self) -> None:
        self.undecided: dict[Phrase, str] = {}

    def __repr__(self) -> str:
        return super().__repr__() + (f", undecided: {self.undecided}" if self.undecided else "")


@serial_blas()
def search(
    text: TextCategory,
    phrase: Any,
    below: bool,
    limit: int | None,
    length: Lengths,
    min_count: Scalar,
    markers: bool,
) -> Found:
    if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
        raise InvalidInput(f"limit is a whole number from 1, or None for all, not {limit!r}")
    if min_count is not None and not scalars.is_real(min_count):
        raise InvalidInput(f"min_count is a number, not {min_count!r:.40}")
    least, most = _lengths(length, text.depth)
    own, s = text.operator(phrase), text.canonical(phrase)
    catalogue, found = text.index.catalogue(), Found()
    number = catalogue.number(s)
    near = catalogue.dominated(number, below=below)
    sizes = catalogue.lengths[near]
    near = near[(least <= sizes) & (sizes <= most) & (bool(markers) | ~catalogue.marked[near])]
    if min_count is not None:
        near = near[catalogue.weights[near] >= min_count]
    if below:
        sifted = _sifted(text, catalogue, number, near)
    else:
        sifted = map(Corner(catalogue, number).survivors, _by_hom(catalogue, near, False))
    for t in track((t for batch in sifted for t in catalogue.phrases(batch)), "Searching"):
        upper, lower = (s, t) if below else (t, s)
        if text.containment.leq(upper, lower):
            continue
        answer = loewner(text.operator(t), own) if below else loewner(own, text.operator(t))
        if answer.holds is None:
            found.undecided[t] = answer.reason
        elif answer.holds:
            found[t] = scalars.divide(text.weight(lower), text.weight(upper))
            if len(found) == limit:
                break
    return found


def _lengths(length: Any, depth: int) -> tuple[int, int]:
    match (1, depth) if length is None else length:
        case Integral() as n if int(n) >= 1:
            return int(n), int(n)
        case (Integral() as least, Integral() as most) if 1 <= int(least) <= int(most):
            return int(least), int(most)
    raise InvalidInput(f"length is a number of words, or a pair (least, most), not {length!r}")


def _by_hom(catalogue: Catalogue, phrases: Array, heaviest: bool) -> Iterator[Array]:
    """The phrases by weight and then in phrase order, in growing batches, sorted on demand."""
    weights = catalogue.weights[phrases]
    order = np.argsort(weights)[:: -1 if heaviest else 1]
    [begins] = changes([weights[order]])
    tiers, starts = np.cumsum(begins), np.flatnonzero(begins)
    start, size = 0, 32
    while start < len(phrases):
        stop = starts[starts.searchsorted(min(start + size, len(phrases)))]
        batch = phrases[order[start:stop]]
        batch = batch[argsort([tiers[start:stop], *catalogue.words[batch].T])]
        while len(batch):
            yield batch[:size]
            batch, size = batch[size:], size * 2 if len(batch) >= size else size
        start = stop


def _sifted(text: TextCategory, catalogue: Catalogue, s: int, near: Array) -> Iterator[Array]:
    """Without the phrases that the sieve refutes, nor the extensions of s, which it never could."""
    sieve, rows, [phrase] = Sieve(catalogue, s), catalogue.rows(s), catalogue.phrases(np.array([s]))
    selection = catalogue.selection
    for batch in _by_hom(catalogue, sieve.in_range(near), True):
        inside = np.isin(selection.indices[selection.indptr[batch]], rows)
        inside[inside] = [text.containment.leq(phrase, t) for t in catalogue.phrases(batch[inside])]
        others = batch[~inside]
        for start in range(0, len(others), sieve.batch):
            yield sieve.survivors(others[start : start + sieve.batch])
