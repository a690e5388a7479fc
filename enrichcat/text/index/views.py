"""A corpus's data, and its index for each containment and open sites, built on first use."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from attrs import field, frozen

from ... import scalars
from ...markers import Phrase
from ...numerics import memory
from ...operators import Rows
from ...scalars import EVERYWHERE, Domain, Holder, Scalar
from ...scalars.arrays import Array
from ...scalars.precision import DOUBLE, Precision
from ...theory import Preorder
from ..containment import ANYWHERE, PREFIX, SUFFIX, Containment, built_in
from ..reading.sequences import Sequences
from ..reading.splitting import Splitter
from ..reading.vocabulary import UNSEEN, Vocabulary
from ..state import PhraseIndex, State
from . import needs
from .counting import Counts
from .forest import Forest
from .substrings import with_runs
from .trie import ScanIndex, TrieIndex


class Extra(NamedTuple):
    """Something that is saved beside a corpus: named arrays, and facts that JSON can hold."""

    about: Mapping[str, Any]
    arrays: Mapping[str, Array]


class PaddedText(NamedTuple):
    """Running text that is not yet sorted, since the order depends on the containment."""

    tokens: Array  # padded lines, end to end
    total: int  # its windows
    need: int  # bytes, to grow a forest


@frozen(eq=False, repr=False, slots=False)
class IndexedState(State, Holder):
    """The part of ``Corpus`` that files and embedded states are built on."""

    vocabulary: Vocabulary
    _source: Forest | PaddedText
    length: int
    splitter: Splitter
    boundary: str | None = None
    domain: Domain = EVERYWHERE
    _precision_: Precision = field(default=DOUBLE, alias="precision")
    _extras: Mapping[str, Extra] = field(factory=dict)  # such as word vectors

    @property
    def total(self) -> Scalar:
        """The sum of the weights: for running text, the number of windows.

        >>> from enrichcat import Corpus
        >>> Corpus.from_weights({"big dog": 2, "big cat": 3}).total
        5
        """
        return self._source.total

    @property
    def _exact_(self) -> bool:
        return scalars.is_exact(self.total)

    def table(self) -> Sequences:
        """The distinct sequences as word numbers, sorted by their contexts read backwards.

        >>> from enrichcat import Corpus
        >>> columns, weights = Corpus.from_weights({"big dog": 2, "big cat": 3}).table()
        >>> [column.tolist() for column in columns], weights.tolist()
        ([[1, 1], [2, 3]], [3, 2])
        """
        return self._forest.table()

    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        if (known := built_in(containment)) is not None:
            return self._views.trie(known, open_sites, whole=False)
        return ScanIndex(self._views.trie(SUFFIX, open_sites, whole=True), containment)

    def known_words(self) -> Sequence[str]:
        return [word for word in self.vocabulary.words if isinstance(word, str)]

    def _knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        # One look at each sequence, which takes far less memory than another index.
        if UNSEEN in map(self.vocabulary.number, s):
            return False
        return bool(Counts(self.vocabulary, self.table(), open_sites).rows(s, containment).any())

    @property
    def _forest(self) -> Forest:
        """The index that reads contexts backwards, with the last site open."""
        return self._views.trie(SUFFIX, (self.length - 1,), whole=False).forest

    @cached_property
    def _views(self) -> "Views":
        return Views(self.vocabulary, self._source, self.length)

    def __getstate__(self) -> dict[str, object]:
        # A copy builds its own views.
        return {name: value for name, value in vars(self).items() if name != "_views"}


class Views:
    """The indexes of one corpus."""

    def __init__(self, vocabulary: Vocabulary, source: Forest | PaddedText, length: int) -> None:
        self._vocabulary, self._source, self._length = vocabulary, source, length
        # By containment, open sites, and whether there must be a single shard.
        self._built: dict[tuple[str, tuple[int, ...], bool], TrieIndex] = {}

    def trie(self, containment: Containment, opened: tuple[int, ...], *, whole: bool) -> TrieIndex:
        """``whole`` asks for a single shard."""
        whole = whole or containment == ANYWHERE
        if (key := (containment.name, opened, whole)) not in self._built:
            if containment == ANYWHERE:
                forest = with_runs(self._sorted(SUFFIX, opened, whole=False))
            else:
                forest = self._sorted(containment, opened, whole=whole)
            self._built[key] = TrieIndex(forest, self._vocabulary, containment)
        return self._built[key]

    def _sorted(self, containment: Containment, opened: tuple[int, ...], *, whole: bool) -> Forest:
        """The contexts in the containment's order of reading. A new forest is not kept here."""
        if built := self._built.get((containment.name, opened, whole)):
            return built.forest
        source, forwards = self._source, containment == PREFIX
        if opened == (self._length - 1,) and not whole:
            if isinstance(source, PaddedText):
                memory.require(source.need, "indexing this text", "lower the length")
                return Forest.from_padded(source.tokens, self._length, forwards=forwards)
            if not forwards:
                return source
        needs.admit_view(own := self._own(), self._length, containment.name)
        closed = [site for site in range(self._length) if site not in opened]
        return Forest.from_table(own.table(), closed[:: 1 if forwards else -1], opened, whole=whole)

    def _own(self) -> Forest:
        return self.trie(SUFFIX, (self._length - 1,), whole=False).forest

    def rows(self, opened: tuple[int, ...], pins: Mapping[int, int]) -> Rows:
        """The rows of the contexts that have these word numbers at these sites."""
        if len(opened) == self._length:  # ψ is one row, under a context that says nothing
            columns, weights = self._own().table()
            table = Sequences([*columns, np.zeros_like(columns[0])], weights)
            forest = Forest.from_table(table, [-1], opened, whole=True)
            return Rows(TrieIndex(forest, self._vocabulary, SUFFIX).amplitudes(0), range(1))
        index = self.trie(SUFFIX, opened, whole=True)
        contexts = index.forest.shards[0].contexts()[::-1]
        closed = [site for site in range(self._length) if site not in opened]
        kept = np.ones(len(contexts[0]), dtype=bool)
        for site, word in pins.items():
            kept &= contexts[closed.index(site)] == word
        return Rows(index.amplitudes(0), np.flatnonzero(kept))
