"""Sequences and weights as users give them, checked and numbered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import inf
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ... import scalars
from ...errors import InvalidInput, TooLarge
from ...markers import Phrase, Word, spell
from ...scalars import Domain, Scalar, arrays
from ...scalars.arrays import Array
from .formats import Placed
from .splitting import Splitter
from .vocabulary import Lines, Vocabulary

MAX_LENGTH = 128
MAX_SYMBOLS = 4096  # in a generic corpus
MAX_CELLS = 10**9  # sequences times their length, indexed in one process


class Sequences(NamedTuple):
    """Weighted sequences: the word numbers at each site, and the weights."""

    columns: Sequence[Array]
    weights: Array


def admit(sequences: int, length: int) -> None:
    if sequences * length > MAX_CELLS:
        raise TooLarge(
            f"{sequences:,} sequences of length {length} pass the limit of {MAX_CELLS:,} words "
            "in one process: lower the length, or build on a cluster"
        )


def checked_length(length: int, name: str = "length") -> int:
    if not isinstance(length, int | Integral):
        raise InvalidInput(f"length is a whole number, not {length!r}")
    if length < 2:
        raise InvalidInput(f"{name} must be at least 2, for a context and its sequel, not {length}")
    if length > MAX_LENGTH:
        raise TooLarge(f"{name} {length} is past the limit of {MAX_LENGTH}")
    return int(length)


def phrases(items: Iterable[Placed], splitter: Splitter) -> Iterator[tuple[str, Phrase]]:
    """Each item as a phrase, beside its place, which an error names."""
    for place, item in items:
        try:
            if isinstance(item, Integral | Mapping):  # a lone number is no line, nor is a record
                raise InvalidInput(f"{item!r:.40} is not text")
            yield place, splitter.phrase(item)
        except InvalidInput as error:
            raise InvalidInput(f"{place}: {error}") from None


def trimmed(items: Iterable[Placed], splitter: Splitter) -> Iterator[Placed]:
    return ((at, splitter.fold(x).strip() if isinstance(x, str) else x) for at, x in items)


def equally_long(sequences: Iterable[tuple[str, Phrase]]) -> Iterator[Phrase]:
    first, length = "", 0
    for place, sequence in sequences:
        if not first:
            first, length = place, checked_length(len(sequence), f"{place}: the length")
        if len(sequence) != length:
            raise InvalidInput(
                f"sequences must have one length: {place} has {len(sequence)} words, "
                f"and {first} has {length}"
            )
        yield sequence


def tabulate(
    sequences: Iterable[Phrase], weights: Sequence[Scalar] | None = None
) -> tuple[Vocabulary, Sequences]:
    vocabulary, [(words, lengths)] = Lines.from_words(sequences)
    if not len(lengths):
        raise InvalidInput("a corpus needs at least one sequence of positive weight")
    admit(len(lengths), int(lengths[0]))
    packed = np.ones(len(lengths), dtype=np.int32) if weights is None else arrays.pack(weights)
    columns = words.reshape(len(lengths), -1).T.copy()
    return vocabulary, Sequences(list(columns), packed)


def weight(sequence: Phrase, value: Scalar) -> Scalar:
    """A weight is a finite real number that is not negative, or an expression in symbols."""
    if not scalars.is_symbolic(value):
        if not scalars.is_real(value) or scalars.scalar(value) == inf:
            raise InvalidInput(
                f"the weight of {spell(sequence)!r} is {value!r}, not a finite number"
            )
        if scalars.sign(value) < 0:
            raise InvalidInput(f"the weight of {spell(sequence)!r} is negative: {value}")
    return scalars.scalar(float(value) if isinstance(value, float | np.floating) else value)


def symbols(words: Sequence[Word], length: int) -> dict[Phrase, Scalar]:
    """A positive symbol for each sequence, named after it if that is safe, or else numbered."""
    from sympy import Symbol

    if (count := len(words) ** checked_length(length)) > MAX_SYMBOLS:
        raise TooLarge(f"that needs {count:,} symbols, past the limit of {MAX_SYMBOLS:,}")
    every = list(product(words, repeat=length))
    names = ["".join(map(str, s)) for s in every]
    if len(set(names)) < count or not all(name.isascii() and name.isalnum() for name in names):
        names = list(map(str, range(count)))
    return {s: Symbol(f"p_{name}", positive=True) for s, name in zip(every, names, strict=True)}


def domain(weights: Sequence[Scalar]) -> Domain:
    """Where the weights are all positive."""
    if sum(w for w in weights if isinstance(w, float)) == inf:
        raise TooLarge("the weights add up to more than a float holds: scale them down")
    symbolic = list(filter(scalars.is_symbolic, weights))
    return Domain.where_positive(symbolic) if symbolic else scalars.EVERYWHERE
