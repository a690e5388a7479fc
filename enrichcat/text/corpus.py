"""A corpus: a distribution π on sequences of one length, and its state ψ = Σ √π(x)·x."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, compress
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from attrs import evolve, field, frozen

from .. import scalars
from ..errors import InvalidInput
from ..markers import Phrase, Word, spell
from ..numerics.sorting import argsort
from ..operators import PositiveOperator
from ..scalars import EVERYWHERE, Domain, Scalar, arrays
from ..theory import Preorder, Profunctor
from . import storage
from .containment import SUFFIX, built_in
from .embedded import EmbeddedState, embed
from .embeddings.vectors import Lookup
from .index import needs
from .index.counting import Counts
from .index.forest import Forest
from .index.trie import ScanIndex
from .index.views import Views, Windows, forest_of
from .reading import boundaries, formats, sequences, sources
from .reading.formats import Frame, Placed
from .reading.sequences import Sequences, admit
from .reading.sources import Source
from .reading.splitting import Splitter, Tokenizer
from .reading.vocabulary import UNSEEN, Vocabulary
from .relation import Label, relation
from .state import PhraseIndex, State, Wording

Texts: TypeAlias = str | Iterable[Wording | Iterable[int] | int | Mapping[str, Any]] | Frame

AT_SPACES = Splitter("whitespace")


@runtime_checkable
class SupportsItems(Protocol):
    """A mapping, or something like one, such as a pandas Series."""

    def items(self) -> Iterable[tuple[Wording, Scalar]]: ...


@frozen(eq=False, repr=False, slots=False)
class Corpus(State):
    """Weighted sequences. Make one with ``from_sequences``, ``from_text``, ``read`` and the like.

    >>> Corpus.from_sequences(["big mountain", "cold winter", "big mountain"]).weights()
    {('big', 'mountain'): 2, ('cold', 'winter'): 1}
    """

    vocabulary: Vocabulary
    _forest: Forest | Windows  # running text is sorted on first use
    length: int
    splitter: Splitter
    boundary: str | None = None
    domain: Domain = EVERYWHERE
    extras: Mapping[str, storage.Extra] = field(factory=dict)  # saved with it, such as word vectors

    @property
    def forest(self) -> Forest:
        """The index that reads contexts backwards, with the last site open."""
        return forest_of(self._forest)

    @cached_property
    def _views(self) -> Views:
        return Views(self.vocabulary, self._forest, self.length, self.domain)

    def __getstate__(self) -> dict[str, object]:
        # A copy builds its own views.
        return {name: value for name, value in vars(self).items() if name != "_views"}

    @classmethod
    def _from_table(
        cls,
        vocabulary: Vocabulary,
        table: Sequences,
        splitter: Splitter = AT_SPACES,
        boundary: str | None = None,
        domain: Domain = EVERYWHERE,
    ) -> "Corpus":
        length = len(table.columns)
        forest = Forest.from_table(table, range(length - 2, -1, -1), [length - 1])
        return cls(vocabulary, forest, length, splitter, boundary, domain)

    @classmethod
    def from_sequences(
        cls, items: Texts, *, tokenize: Tokenizer = "whitespace", field: str | None = None
    ) -> "Corpus":
        """Each string, list of words or record is one sequence. Blanks are skipped."""
        lines = sources.lines(sources.text_blocks([items])) if isinstance(items, str) else items
        places = formats.placed(formats.unpacked(lines, field)[0])
        return cls._from_places(places, Splitter(tokenize), "the sequences")

    @classmethod
    def read_sequences(
        cls,
        *paths: Source,
        encoding: str = "utf-8",
        tokenize: Tokenizer = "whitespace",
        field: str | None = None,
    ) -> "Corpus":
        """Each line or record of the files is one sequence."""
        formats.check_field(files := list(sources.files(paths)), field)
        places = chain.from_iterable(formats.items(path, encoding, field) for path in files)
        return cls._from_places(places, Splitter(tokenize), sources.named(paths))

    @classmethod
    def read_counts(
        cls,
        *paths: Source,
        encoding: str = "utf-8",
        tokenize: Tokenizer = "whitespace",
        field: str | None = None,
    ) -> "Corpus":
        """Each row of the files is one sequence, and then its weight, which is read exactly."""
        splitter = Splitter(tokenize)
        rows = [
            row
            for path in sources.files(paths)
            for row in formats.read_counts(path, encoding, field)
        ]
        places = sequences.trimmed(((row.place, row.sequence) for row in rows), splitter)
        phrases = list(sequences.equally_long(sequences.phrases(places, splitter)))
        weights = [row.weight for row in rows]
        table = sequences.tabulate(compress(phrases, weights), list(filter(None, weights)))
        return cls._from_table(*table, splitter)

    @classmethod
    def _from_places(cls, items: Iterable[Placed], splitter: Splitter, name: str) -> "Corpus":
        trimmed = sequences.trimmed(items, splitter)
        filled = ((place, s) for place, s in sequences.phrases(trimmed, splitter) if s)
        if not (first := next(filled, None)):
            raise InvalidInput(f"there is no word in {name}: a corpus needs at least one sequence")
        checked = sequences.equally_long(chain([first], filled))
        return cls._from_table(*sequences.tabulate(checked), splitter)

    @classmethod
    def from_weights(cls, weights: SupportsItems) -> "Corpus":
        """π in proportion to the weights: integers, fractions, floats or expressions in symbols."""
        if not isinstance(weights, SupportsItems):
            raise InvalidInput("from_weights needs a mapping from sequences to their weights")
        given = list(weights.items())
        places = ((f"{key!r:.60}", key) for key, _ in given)
        phrases = sequences.equally_long(sequences.phrases(places, AT_SPACES))
        kept, positive = [], []
        with scalars.only(EVERYWHERE):
            for s, (_, value) in zip(phrases, given, strict=True):
                if not sequences.vanishes(weight := sequences.weight(s, value)):
                    kept.append(s)
                    positive.append(weight)
            domain = sequences.domain(positive)
            return cls._from_table(*sequences.tabulate(kept, positive), domain=domain)

    @classmethod
    def generic(cls, words: Iterable[Word], length: int) -> "Corpus":
        """Every sequence of the words, each with a positive symbol as its weight.

        A string gives its words, or its letters if it has only one word.
        """
        if isinstance(words, str):
            split = AT_SPACES(words)
            words = split if len(split) > 1 else list(words.strip())
        alphabet = sorted(set(AT_SPACES.phrase(words)))
        return cls.from_weights(sequences.symbols(alphabet, length))

    @classmethod
    def from_text(
        cls,
        text: Texts,
        length: int = 5,
        *,
        tokenize: Tokenizer = "words",
        boundary: str | None = None,
        field: str | None = None,
    ) -> "Corpus":
        """Count every window of a string, strings, lists of words or numbers, or records.

        Each line is padded, or each paragraph if the text is hard-wrapped, unless ``boundary`` is
        "line", "sentence", "paragraph" or "file". A record gives its ``field``, by default "text".
        """
        splitter, length = Splitter(tokenize), sequences.checked_length(length)
        return cls._from_running(
            boundaries.from_values(text, field, splitter, boundary), length, "the text"
        )

    @classmethod
    def read(
        cls,
        *paths: Source,
        length: int = 5,
        encoding: str = "utf-8",
        tokenize: Tokenizer = "words",
        boundary: str | None = None,
        field: str | None = None,
    ) -> "Corpus":
        """As ``from_text``, on files, compressed or not, folders, and ``-`` for standard input.

        JSON Lines, CSV, TSV and CoNLL-U are known by their extensions.
        """
        splitter, length = Splitter(tokenize), sequences.checked_length(length)
        files = boundaries.Files(paths, encoding, field, splitter, boundary)
        return cls._from_running(files.read(), length, sources.named(paths))

    @classmethod
    def _from_running(cls, text: boundaries.Running, length: int, name: str) -> "Corpus":
        lines, splitter, boundary = text
        if not (windows := lines.windows(length)):
            raise InvalidInput(f"there is no word in {name}")
        admit(windows, length)
        need = needs.admit_text(lines, length)
        unsorted = Windows(lines.padded(length), length, need)
        return cls(lines.vocabulary, unsorted, length, splitter, boundary)

    @classmethod
    def load(cls, path: Source, *, tokenize: Tokenizer | None = None) -> "Corpus":
        """Open a saved corpus. Its parts are mapped into memory, and verified on first use.

        A file cannot hold a function: if one split the text, pass it again as ``tokenize``.
        """
        return cls(*storage.read(path, tokenize))

    def save(self, path: Source) -> None:
        """Write the corpus whole or not at all, and only over another saved corpus."""
        parts = storage.Parts(
            self.vocabulary,
            self.forest,
            self.length,
            self.splitter,
            self.boundary,
            self.domain,
            self.extras,
        )
        storage.write(parts, self.forest.shards, path)

    @property
    def total(self) -> Scalar:
        """The sum of the weights: for running text, the number of windows."""
        return self._forest.total

    def __len__(self) -> int:
        """The number of distinct sequences."""
        return sum(len(shard.matrix.weights) for shard in self.forest.shards)

    def table(self) -> Sequences:
        """The distinct sequences as word numbers, sorted by their contexts read backwards."""
        return self.forest.table()

    def weights(self) -> dict[Phrase, Scalar]:
        """{sequence: weight}, sorted."""
        columns, weights = self.table()
        order = argsort(columns)
        spelled = self.vocabulary.decode(column[order] for column in columns)
        return dict(zip(spelled, weights[order].tolist(), strict=True))

    def amplitudes(self) -> dict[Phrase, Scalar]:
        """ψ, as {sequence: √π}."""
        amplitude = cache(lambda weight: scalars.sqrt(scalars.divide(weight, self.total)))
        with scalars.only(self.domain):
            return {s: amplitude(weight) for s, weight in self.weights().items()}

    def projector(self) -> PositiveOperator:
        """ψψ*, on the sequences that occur."""
        return self.reduced_density(range(self.length))

    def reduced_density(
        self, sites: int | Iterable[int], given: Mapping[int, Word] | None = None
    ) -> PositiveOperator:
        """Trace out the other sites. ``given`` pins words to some; the trace is then their π."""
        opened = self.sites(sites)
        pins = dict(zip(self.sites(given or ()), (given or {}).values(), strict=True))
        if not opened or not pins.keys().isdisjoint(opened):
            raise InvalidInput("a reduced density needs an open site, and cannot pin a word to one")
        return self._views.density(opened, {at: self._number(w) for at, w in pins.items()})

    def relation(
        self, open_sites: int | Iterable[int] = (-1,), *, graded: bool = False
    ) -> Profunctor[Label, Label, Any]:
        """From contexts to continuations: whether one follows the other, over ``TRUTH``.

        If it is ``graded``, the value is π(continuation | context), over ``UNIT_INTERVAL``.
        """
        sites = self.sites(open_sites)
        return relation(self.weights(), self.length, sites, self.splitter, self.domain, graded)

    def _number(self, word: Word) -> int:
        words = (word,) if self.vocabulary.number(word) != UNSEEN else self.splitter.phrase(word)
        if len(words) != 1:
            raise InvalidInput(f"a site holds one word, not {spell(words)!r}")
        return self.vocabulary.number(words[0])

    def embed(
        self,
        vectors: Lookup | None = None,
        dimension: int | None = None,
        *,
        min_count: int | None = None,
        weighted: bool = True,
    ) -> EmbeddedState:
        """The state in which each sequence carries a unit vector, the direction of its words' sum.

        ``vectors`` maps words to vectors. Without it they are those saved with the corpus, or are
        learnt from it: in up to 300 dimensions, for the words seen ``min_count`` (5) times.
        Rare words weigh more in the sum, unless ``weighted`` is false.
        """
        return embed(self, vectors, dimension, min_count, weighted)

    def _with_extra(self, name: str, extra: storage.Extra) -> "Corpus":
        return evolve(self, extras={**self.extras, name: extra})

    def subs(self, values: Mapping[Any, Scalar]) -> "Corpus":
        """The corpus with values for its symbols. They must keep the weights positive."""
        with scalars.only(EVERYWHERE):
            domain = self.domain.subs(values)
        columns, weights = self.table()
        with scalars.only(domain):
            substituted = [scalars.substitute(w, values) for w in weights.tolist()]
            table = Sequences(columns, arrays.pack(substituted))
            return self._from_table(self.vocabulary, table, self.splitter, self.boundary, domain)

    def __add__(self, other: "Corpus") -> "Corpus":
        """The corpus whose weights are the sums."""
        if not isinstance(other, Corpus):
            return NotImplemented
        splitter, other_splitter = self._splitter_beside(other), other._splitter_beside(self)
        for what, one, two in (
            ("lengths", self.length, other.length),
            ("ways of splitting", splitter, other_splitter),
        ):
            if one != two:
                both = f"{one} and another {two}" if str(one) == str(two) else f"{one} and {two}"
                raise InvalidInput(f"cannot add corpora with different {what}: {both}")
        admit(len(self) + len(other), self.length)
        needs.admit_sum(self.forest, other.forest, self.length)
        vocabulary = Vocabulary.of(self.vocabulary.words + other.vocabulary.words)
        ours, theirs = self._numbered_in(vocabulary), other._numbered_in(vocabulary)
        columns = [np.concatenate(pair) for pair in zip(ours.columns, theirs.columns, strict=True)]
        table = Sequences(columns, arrays.join([ours.weights, theirs.weights]))
        boundary = self.boundary if self.boundary == other.boundary else "mixed"
        return self._from_table(vocabulary, table, splitter, boundary, self.domain & other.domain)

    def _splitter_beside(self, other: "Corpus") -> Splitter:
        if self.splitter == other.splitter:
            return self.splitter
        return self.splitter.renewed(self.known_words())

    def _numbered_in(self, vocabulary: Vocabulary) -> Sequences:
        numbers = vocabulary.encode(self.vocabulary.words)
        columns, weights = self.table()
        return Sequences([numbers[column] for column in columns], weights)

    def __eq__(self, other: object) -> bool:
        """The same sequences with the same weights."""
        if not isinstance(other, Corpus):
            return NotImplemented
        if self is other:  # spares a pass over the whole corpus
            return True
        if (self.length, self.vocabulary) != (other.length, other.vocabulary):
            return False
        ours, theirs = self.table(), other.table()
        same_words = all(map(np.array_equal, ours.columns, theirs.columns))
        return same_words and np.array_equal(ours.weights, theirs.weights)

    def __hash__(self) -> int:
        return hash((self.length, len(self.vocabulary)))

    def __repr__(self) -> str:
        words = len(self.vocabulary) - 2
        return f"<Corpus: sequences of length {self.length} over {words:,} words>"

    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        if (known := built_in(containment)) is not None:
            return self._views.trie(known, open_sites, whole=False)
        return ScanIndex(self._views.trie(SUFFIX, open_sites, whole=True), containment)

    def known_words(self) -> Sequence[str]:
        return [word for word in self.vocabulary.words if isinstance(word, str)]

    def knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        # One look at each sequence, which costs far less than another index.
        if UNSEEN in map(self.vocabulary.number, s):
            return False
        return bool(Counts(self.vocabulary, self.table(), open_sites).rows(s, containment).any())
