"""A corpus: a distribution π on sequences of one length, and its state ψ = Σ √π(x)·x."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from .. import scalars
from ..errors import InvalidInput
from ..markers import Phrase, Word, spell
from ..numerics.sorting import argsort
from ..operators import PositiveOperator
from ..scalars import EVERYWHERE, Domain, Scalar, arrays
from ..theory import Preorder
from .containment import SUFFIX, built_in
from .index.counting import Counts
from .index.forest import Forest
from .index.scan import ScanIndex
from .index.views import Views
from .reading import sequences
from .reading import sources as reading
from .reading.lines import Lines
from .reading.sequences import Sequences, admit
from .reading.sources import Source
from .reading.splitting import Splitter, Tokenizer
from .reading.vocabulary import UNSEEN, Vocabulary
from .state import PhraseIndex, State

AT_SPACES = Splitter("whitespace")


class Corpus(State):
    """Weighted sequences. Make one with ``from_sequences``, ``from_text``, ``read`` and the like.

    >>> Corpus.from_sequences(["big mountain", "cold winter", "big mountain"]).weights()
    {('big', 'mountain'): 2, ('cold', 'winter'): 1}
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        forest: Forest,
        length: int,
        splitter: Splitter,
        boundary: str | None = None,
        domain: Domain = EVERYWHERE,
    ) -> None:
        """The forest reads contexts backwards, with the last site open."""
        self.vocabulary, self.forest, self.length = vocabulary, forest, length
        self.splitter, self.boundary, self.domain = splitter, boundary, domain
        self._views = Views(vocabulary, forest, length, domain)

    @classmethod
    def from_table(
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
        cls, items: Iterable[Any], *, tokenize: Tokenizer = "whitespace"
    ) -> "Corpus":
        """Each string or list of words is one sequence, and counts once. Blanks are skipped."""
        lines = reading.lines(reading.text_blocks([items])) if isinstance(items, str) else items
        return cls._from_places(sequences.numbered(lines), Splitter(tokenize), "the sequences")

    @classmethod
    def read_sequences(
        cls, *paths: Source, encoding: str = "utf-8", tokenize: Tokenizer = "whitespace"
    ) -> "Corpus":
        """Each line of the files is one sequence."""
        places = (
            sequences.numbered(reading.lines(reading.file_blocks(path, encoding)), f"{path}, line")
            for path in reading.files(paths)
        )
        return cls._from_places(
            chain.from_iterable(places), Splitter(tokenize), reading.named(paths)
        )

    @classmethod
    def _from_places(
        cls, items: Iterable[tuple[str, Any]], splitter: Splitter, name: str
    ) -> "Corpus":
        trimmed = ((at, splitter.fold(x).strip() if isinstance(x, str) else x) for at, x in items)
        filled = ((place, s) for place, s in sequences.phrases(trimmed, splitter) if s)
        if not (first := next(filled, None)):
            raise InvalidInput(f"there is no word in {name}: a corpus needs at least one sequence")
        checked = sequences.equally_long(chain([first], filled))
        return cls.from_table(*sequences.tabulate(checked), splitter)

    @classmethod
    def from_weights(cls, weights: Mapping[Any, Any]) -> "Corpus":
        """π in proportion to the weights: integers, fractions, floats or expressions in symbols."""
        if not hasattr(weights, "items"):
            raise InvalidInput("from_weights needs a mapping from sequences to their weights")
        keys, values = [key for key, _ in weights.items()], [w for _, w in weights.items()]
        places = sequences.phrases(((f"{key!r:.60}", key) for key in keys), AT_SPACES)
        pairs = zip(sequences.equally_long(places), values, strict=True)
        checked = [(s, sequences.weight(s, w)) for s, w in pairs]
        kept = [(s, w) for s, w in checked if not sequences.vanishes(w)]
        positive = [w for _, w in kept]
        domain = sequences.domain(positive)
        return cls.from_table(*sequences.tabulate((s for s, _ in kept), positive), domain=domain)

    @classmethod
    def generic(cls, words: Iterable[Word], length: int) -> "Corpus":
        """Every sequence of the words, each with a positive symbol as its weight.

        A string gives its words, or its letters if it has only one word.
        """
        if isinstance(words, str):
            words = split if len(split := AT_SPACES(words)) > 1 else list(words.strip())
        return cls.from_weights(sequences.symbols(sorted(set(AT_SPACES.phrase(words))), length))

    @classmethod
    def from_text(
        cls,
        text: str | Iterable[Any],
        length: int = 5,
        *,
        tokenize: Tokenizer = "words",
        boundary: str = "line",
    ) -> "Corpus":
        """Count every window of each padded line: of a string, of strings, or of lists of words."""
        splitter, length = Splitter(tokenize), sequences.checked_length(length)
        boundary = reading.checked_boundary(boundary)
        items = [text] if isinstance(text, str) else [x for _, x in sequences.numbered(text)]
        if all(isinstance(item, str) for item in items):
            lines = Lines.from_text(reading.units(reading.text_blocks(items), boundary), splitter)
        else:
            split = (s for _, s in sequences.phrases(sequences.numbered(items), splitter))
            lines = Lines.from_words(reading.joined(split, boundary))
            splitter = splitter.agreeing(lines.vocabulary.words[1:-1])
        return cls._from_lines(lines, length, splitter, boundary, "the text")

    @classmethod
    def read(
        cls,
        *paths: Source,
        length: int = 5,
        encoding: str = "utf-8",
        tokenize: Tokenizer = "words",
        boundary: str = "line",
    ) -> "Corpus":
        """As ``from_text``, on files, ``.gz`` files, folders, and ``-`` for standard input."""
        splitter, length = Splitter(tokenize), sequences.checked_length(length)
        boundary = reading.checked_boundary(boundary)
        units, name = reading.file_units(paths, encoding, boundary), reading.named(paths)
        return cls._from_lines(Lines.from_text(units, splitter), length, splitter, boundary, name)

    @classmethod
    def _from_lines(
        cls, lines: Lines, length: int, splitter: Splitter, boundary: str, name: str
    ) -> "Corpus":
        if not (windows := lines.windows(length)):
            raise InvalidInput(f"there is no word in {name}")
        admit(windows, length)
        vocabulary, tokens = lines.vocabulary, lines.padded(length)
        del lines  # so that the index can have its memory
        return cls(vocabulary, Forest.from_padded(tokens, length), length, splitter, boundary)

    @classmethod
    def load(cls, path: Source, *, tokenize: Tokenizer | None = None) -> "Corpus":
        """Open a saved corpus. Its parts are mapped into memory, and verified on first use.

        A file cannot hold a function: if one split the text, pass it again as ``tokenize``.
        """
        from .storage import load

        return load(path, tokenize=tokenize)

    def save(self, path: Source) -> None:
        """Write the corpus whole or not at all, and only over another saved corpus."""
        from .storage import save

        save(self, path)

    @property
    def total(self) -> Scalar:
        """The sum of the weights: for running text, the number of windows."""
        return self.forest.total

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
        with scalars.scope(self.domain):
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

    def _number(self, word: Word) -> int:
        words = (word,) if self.vocabulary.number(word) != UNSEEN else self.splitter.phrase(word)
        if len(words) != 1:
            raise InvalidInput(f"a site holds one word, not {spell(words)!r}")
        return self.vocabulary.number(words[0])

    def subs(self, values: Mapping[Any, Any]) -> "Corpus":
        """The corpus with values for its symbols. They must keep the weights positive."""
        domain = self.domain.subs(values)
        columns, weights = self.table()
        with scalars.scope(domain):
            table = Sequences(
                columns, arrays.pack([scalars.substitute(w, values) for w in weights.tolist()])
            )
        return self.from_table(self.vocabulary, table, self.splitter, self.boundary, domain)

    def __add__(self, other: "Corpus") -> "Corpus":
        """The corpus whose weights are the sums."""
        if not isinstance(other, Corpus):
            return NotImplemented
        for what, one, two in (
            ("lengths", self.length, other.length),
            ("ways of splitting", self.splitter, other.splitter),
        ):
            if one != two:
                both = f"{one} and {'another ' * (str(one) == str(two))}{two}"
                raise InvalidInput(f"cannot add corpora with different {what}: {both}")
        admit(len(self) + len(other), self.length)
        vocabulary = Vocabulary.of(self.vocabulary.words + other.vocabulary.words)
        ours, theirs = self.table(), other.table()
        a, b = (vocabulary.encode(corpus.vocabulary.words) for corpus in (self, other))
        pairs = zip(ours.columns, theirs.columns, strict=True)
        columns = [np.concatenate([a[x], b[y]]) for x, y in pairs]
        table = Sequences(columns, arrays.join([ours.weights, theirs.weights]))
        boundary = self.boundary if self.boundary == other.boundary else "mixed"
        return self.from_table(
            vocabulary, table, self.splitter, boundary, self.domain & other.domain
        )

    def __eq__(self, other: object) -> bool:
        """The same sequences with the same weights."""
        if not isinstance(other, Corpus):
            return NotImplemented
        if (self.length, self.vocabulary.words) != (other.length, other.vocabulary.words):
            return False
        (ours, v), (theirs, w) = self.table(), other.table()
        return all(map(np.array_equal, (*ours, v), (*theirs, w)))

    def __hash__(self) -> int:
        return hash((self.length, len(self.vocabulary)))

    def __repr__(self) -> str:
        words = len(self.vocabulary) - 2
        return f"<Corpus: sequences of length {self.length} over {words:,} words>"

    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        if known := built_in(containment):
            return self._views.trie(known, open_sites, whole=False)
        return ScanIndex(self._views.trie(SUFFIX, open_sites, whole=True), containment)

    def known_words(self) -> Sequence[str]:
        return [word for word in self.vocabulary.words if isinstance(word, str)]

    def knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        """One look at each sequence, which costs far less than another index."""
        if UNSEEN in map(self.vocabulary.number, s):
            return False
        return bool(Counts(self.vocabulary, self.table(), open_sites).rows(s, containment).any())
