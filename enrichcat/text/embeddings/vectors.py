"""Word vectors as a value: from a user's mapping, and to and from a saved corpus."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol, cast, runtime_checkable

import numpy as np
from attrs import frozen

from ... import scalars
from ...errors import DamagedCorpus, InvalidInput, TooLarge, UnknownObject
from ...markers import Word
from ...numerics import labelled
from ...operators.terms.inputs import Axes
from ...operators.terms.parts import as_array
from ...scalars.arrays import Array
from ..index.views import Extra
from ..reading.splitting import Splitter
from ..reading.vocabulary import Vocabulary

MAX_DIMENSION = 4096
SAVED = "vectors"  # their name among a saved corpus's extras


@runtime_checkable
class Lookup(Protocol):
    """A mapping from words to vectors, or something like one, such as gensim's."""

    def __contains__(self, word: Any, /) -> bool: ...

    def __getitem__(self, word: Any, /) -> Any: ...


@frozen(eq=False, repr=False, slots=False)
class WordVectors(Mapping[Word, Array]):
    """{word: vector}, for those of a corpus's words that have one."""

    vocabulary: Vocabulary
    numbers: Array  # of the words, increasing
    rows: Array  # floats, or exact scalars
    space: int | None = None  # a checksum that follows learnt vectors from corpus to corpus

    @property
    def dimension(self) -> int:
        return int(self.rows.shape[1])

    @property
    def exact(self) -> bool:
        return bool(self.rows.dtype == object)

    @cached_property
    def basis(self) -> Axes:
        basis = Axes(range(self.dimension))
        basis.space = self.space
        return basis

    def __getitem__(self, word: Word) -> Array:
        number = self.vocabulary.number(word)
        place = self.numbers[:-1].searchsorted(np.array(number, self.numbers.dtype))
        if self.numbers[place] != number:
            raise UnknownObject(f"{word!r:.60} has no vector")
        return np.array(self.rows[place])

    def __iter__(self) -> Iterator[Word]:
        return iter(self.vocabulary.spell(self.numbers))

    def __len__(self) -> int:
        return len(self.numbers)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WordVectors):
            return NotImplemented
        alike = self.exact == other.exact and np.array_equal(self.rows, other.rows)
        return alike and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(self.rows.shape)

    def __repr__(self) -> str:
        return f"<{len(self):,} word vectors of dimension {self.dimension}>"

    def extra(self) -> Extra:
        return Extra({"space": self.space}, {"numbers": self.numbers, "rows": self.rows})


def saved(extra: Extra, vocabulary: Vocabulary) -> WordVectors:
    """The vectors that were saved with a corpus."""
    numbers, rows = (extra.arrays.get(name, np.empty(0)) for name in ("numbers", "rows"))
    fits = numbers.dtype.kind == "i" and rows.ndim == 2 and numbers.shape == rows.shape[:1]
    if not (fits and rows.size and (np.diff([0, *numbers, len(vocabulary) - 1]) > 0).all()):
        raise DamagedCorpus("the vectors that were saved with this corpus do not fit its words")
    return WordVectors(vocabulary, numbers, rows, extra.about.get("space"))


def given(vectors: object, vocabulary: Vocabulary) -> WordVectors:
    """A user's vectors for the words of a corpus. The others are not looked at."""
    if labelled.is_frame(frame := cast(Any, vectors)):  # with a row for each word
        vectors = dict(zip(frame.index, frame.to_numpy(), strict=True))
    if not isinstance(vectors, Lookup) or isinstance(vectors, Sequence | np.ndarray):
        raise InvalidInput(
            f"vectors is a mapping from words to their vectors, not {type(vectors).__name__}"
        )
    keys = _keys(vectors, list(map(str, vocabulary.words[1:-1])))
    if not (words := sorted(keys)):
        examples = ", ".join(f"{word!r:.30}" for word in vocabulary.words[1:-1][:3])
        raise InvalidInput(f"the vectors cover none of the corpus's words, such as {examples}")
    rows = [_row(word, vectors[keys[word]]) for word in words]
    for word, row in zip(words, rows, strict=True):
        if len(row) != len(rows[0]):
            raise InvalidInput(
                f"the vectors are ragged: {words[0]!r:.40} has {len(rows[0])} numbers, "
                f"and {word!r:.40} has {len(row)}"
            )
    exact = all(row.dtype == object for row in rows)
    table = np.array([row if exact or row.dtype != object else row.astype(float) for row in rows])
    if not (table != 0).any():
        raise InvalidInput("the vectors of the corpus's words are all zero")
    space = vectors.space if isinstance(vectors, WordVectors) else None
    return WordVectors(vocabulary, vocabulary.encode(words), table, space)


def _keys(vectors: Any, words: Sequence[str]) -> dict[str, str]:
    """Each word's own key. In a corpus without capitals, else the first that folds to it."""
    keys = {word: word for word in words if word in vectors}
    missing, fold = set(words) - set(keys), Splitter("words").fold
    if missing and all(word == word.lower() for word in words):
        guesses = (key for word in missing for key in (word.capitalize(), word.upper()))
        listed = getattr(vectors, "key_to_index", vectors)  # gensim's
        for key in listed if isinstance(listed, Mapping) else guesses:
            if isinstance(key, str) and (word := fold(key)) in missing and key in vectors:
                keys.setdefault(word, key)
    return keys


def _row(word: Word, vector: Any) -> Array:
    """One vector, as floats or as exact real numbers."""
    name = f"the vector of {word!r:.40}"
    try:
        row = np.asarray(vector)
        if row.ndim != 1 or not len(row) or row.dtype.kind not in "biufO":
            raise ValueError
        if row.dtype.kind != "f":
            row = as_array(map(scalars.scalar, row.tolist()))
        if row.dtype.kind == "c":
            raise ValueError
        floats = row.astype(float)  # which refuses symbols, and complex constants
    except (TypeError, ValueError, OverflowError):
        raise InvalidInput(f"{name} is not a list of finite real numbers") from None
    if len(row) > MAX_DIMENSION:
        raise TooLarge(f"{name} has {len(row):,} numbers, past the limit of {MAX_DIMENSION:,}")
    if not np.isfinite(floats).all():
        raise InvalidInput(f"{name} is not finite")
    return row if row.dtype in (np.float32, object) else floats


def whole(name: str, value: object, least: int = 1) -> int:
    """An argument that counts something."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InvalidInput(f"{name} is a whole number from {least}, not {value!r:.40}")
    return int(value)


def lengths(rows: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...j,...j->...", rows, rows)))


def unit(rows: Array) -> Array:
    """Each row of floats at length 1. A zero row stays."""
    sizes = lengths(rows)
    return np.asarray(rows / np.where(sizes > 0, sizes, 1)[..., None])
