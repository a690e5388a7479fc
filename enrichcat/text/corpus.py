"""A corpus: a distribution π on sequences of one length, and its state ψ = Σ √π(x)·x."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, compress
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np

from .. import scalars
from ..errors import InvalidInput, surely
from ..markers import Phrase, Word, spell
from ..numerics.sorting import argsort
from ..operators import PositiveOperator, from_part
from ..scalars import EVERYWHERE, Domain, Scalar, arrays
from ..scalars.precision import DOUBLE, Precision, coarsest, precision_of
from ..theory import Profunctor
from . import storage
from .embedded import EmbeddedState, embed
from .embeddings.vectors import Lookup
from .index import needs
from .index.forest import Forest
from .index.views import IndexedState, PaddedText
from .reading import boundaries, formats, sequences, sources
from .reading.formats import Frame, Placed
from .reading.sequences import Sequences, admit
from .reading.sources import Source
from .reading.splitting import AT_SPACES, Splitter, Tokenizer
from .reading.vocabulary import UNSEEN, Vocabulary
from .relation import Label, relation
from .state import Wording

Texts: TypeAlias = str | Iterable[Wording | Iterable[int] | int | Mapping[str, Any]] | Frame


@runtime_checkable
class SupportsItems(Protocol):
    """A mapping, or something like one, such as a pandas Series."""

    def items(self) -> Iterable[tuple[Wording, Scalar]]: ...


class Corpus(IndexedState):
    """A distribution π on sequences of words of one length, and its state ψ = Σ √π(x)·x.

    Make one with ``from_text`` or ``read`` for running text, ``from_sequences`` for sequences that
    are already of one length, or ``from_weights`` for any weights, including symbols. A corpus
    cannot be changed. ``a + b`` adds the weights of two.

    >>> Corpus.from_sequences(["big mountain", "cold winter", "big mountain"]).weights()
    {('big', 'mountain'): 2, ('cold', 'winter'): 1}
    """

    @classmethod
    def _from_table(
        cls,
        vocabulary: Vocabulary,
        table: Sequences,
        splitter: Splitter = AT_SPACES,
        boundary: str | None = None,
        domain: Domain = EVERYWHERE,
        precision: Precision = DOUBLE,
    ) -> "Corpus":
        length = len(table.columns)
        forest = Forest.from_table(table, range(length - 2, -1, -1), [length - 1])
        return cls(vocabulary, forest, length, splitter, boundary, domain, precision)

    @classmethod
    def from_sequences(
        cls, items: Texts, *, tokenize: Tokenizer = "whitespace", field: str | int | None = None
    ) -> "Corpus":
        """Each string, list of words or record is one sequence. Blanks are skipped.

        Parameters
        ----------
        items
            The sequences, all of one length, or one string with a sequence on each line.
        tokenize
            How a string is split: "words", "whitespace", "characters", or a function of a line.
        field
            The field of a record that holds its text, by default "text". A number counts columns
            from 0, and says that a table has no header.

        Examples
        --------
        >>> Corpus.from_sequences(["big dog", ("big", "dog")]).weights()
        {('big', 'dog'): 2}
        """
        lines = sources.lines(sources.text_blocks([items])) if isinstance(items, str) else items
        places = formats.placed(formats.unpacked(lines, field)[0])
        return cls._from_places(places, Splitter(tokenize), "the sequences")

    @classmethod
    def read_sequences(
        cls,
        *paths: Source,
        encoding: str = "utf-8",
        tokenize: Tokenizer = "whitespace",
        field: str | int | None = None,
    ) -> "Corpus":
        """Each line or record of the files is one sequence.

        Parameters
        ----------
        *paths
            Files, compressed or not, folders, or ``-`` for standard input.
        encoding
            Any of Python's text encodings.
        tokenize
            How a string is split: "words", "whitespace", "characters", or a function of a line.
        field
            The field of a record that holds its text, by default "text". A number counts columns
            from 0, and says that a table has no header.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = pathlib.Path(folder, "a.txt").write_text("big dog")
        ...     Corpus.read_sequences(folder).weights()
        {('big', 'dog'): 1}
        """
        formats.check_field(files := list(sources.files(paths)), field)
        places = sources.each(files, lambda path: formats.items(path, encoding, field))
        return cls._from_places(places, Splitter(tokenize), sources.named(paths))

    @classmethod
    def read_counts(
        cls,
        *paths: Source,
        encoding: str = "utf-8",
        tokenize: Tokenizer = "whitespace",
        field: str | int | None = None,
    ) -> "Corpus":
        """Each row of the files is one sequence, and then its weight, which is read exactly.

        Parameters
        ----------
        *paths
            Files, compressed or not, folders, or ``-`` for standard input.
        encoding
            Any of Python's text encodings.
        tokenize
            How a string is split: "words", "whitespace", "characters", or a function of a line.
        field
            The column that holds the sequence, if the header leaves a choice.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = pathlib.Path(folder, "a.txt").write_text("big dog 0.25")
        ...     Corpus.read_counts(folder).weights()
        {('big', 'dog'): Fraction(1, 4)}
        """
        splitter = Splitter(tokenize)
        files = sources.files(paths)
        rows = list(sources.each(files, lambda path: formats.read_counts(path, encoding, field)))
        places = sequences.trimmed(((place, text) for place, text, _ in rows), splitter)
        phrases = list(sequences.equally_long(sequences.phrases(places, splitter)))
        weights = [weight for _, _, weight in rows]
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
        """π in proportion to the weights: integers, fractions, floats or expressions in symbols.

        Parameters
        ----------
        weights
            {sequence: weight}. A string is split at white space. Weights of 0 are left out, and
            symbols range over the values that keep every weight positive.

        Examples
        --------
        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.total
        4
        """
        if not isinstance(weights, SupportsItems):
            raise InvalidInput("from_weights needs a mapping from sequences to their weights")
        given = list(weights.items())
        places = ((f"{key!r:.60}", key) for key, _ in given)
        phrases = sequences.equally_long(sequences.phrases(places, AT_SPACES))
        kept, positive = [], []
        with scalars.only(EVERYWHERE):
            for s, (_, value) in zip(phrases, given, strict=True):
                if not surely(scalars.is_zero, weight := sequences.weight(s, value)):
                    kept.append(s)
                    positive.append(weight)
            domain = sequences.domain(positive)
            table, precision = (
                sequences.tabulate(kept, positive),
                precision_of(*(w for _, w in given)),
            )
            return cls._from_table(*table, domain=domain, precision=precision)

    @classmethod
    def generic(cls, words: Iterable[Word], length: int) -> "Corpus":
        """Every sequence of the words, each with a positive symbol as its weight.

        A string gives its words, or its letters if it has only one word.

        >>> Corpus.generic("ab", 2).total
        p_aa + p_ab + p_ba + p_bb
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
        field: str | int | None = None,
    ) -> "Corpus":
        """Count every window of a running text, padded with ``START`` and ``END``.

        Parameters
        ----------
        text
            A string, strings, lists of words, token numbers, records or a DataFrame.
        length
            The number of words in a window, from 2 to 128.
        tokenize
            How a string is split: "words", "whitespace", "characters", or a function of a line.
        boundary
            The unit that is padded with markers, and that no window leaves: "line", "sentence",
            "paragraph" or "file". By default it is a line, or a paragraph if the text is wrapped.
        field
            The field of a record that holds its text, by default "text". A number counts columns
            from 0, and says that a table has no header.

        Examples
        --------
        >>> Corpus.from_text("Red rose", length=2).weights()
        {(START, 'red'): 1, ('red', 'rose'): 1, ('rose', END): 1}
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
        field: str | int | None = None,
    ) -> "Corpus":
        """As ``from_text``, on files. JSON, CSV, TSV, CoNLL-U and Markdown are known by extension.

        Parameters
        ----------
        *paths
            Files, compressed or not, folders, or ``-`` for standard input.
        length
            The number of words in a window, from 2 to 128.
        encoding
            Any of Python's text encodings.
        tokenize
            How a string is split: "words", "whitespace", "characters", or a function of a line.
        boundary
            The unit that is padded with markers, and that no window leaves: "line", "sentence",
            "paragraph" or "file". By default it is a line, or a paragraph if the text is wrapped.
        field
            The field of a record that holds its text, by default "text". A number counts columns
            from 0, and says that a table has no header.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = pathlib.Path(folder, "a.txt").write_text("Red rose")
        ...     Corpus.read(folder, length=2).total
        3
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
        return cls(
            lines.vocabulary,
            PaddedText(lines.padded(length), windows, need),
            length,
            splitter,
            boundary,
        )

    @classmethod
    def load(cls, path: Source, *, tokenize: Tokenizer | None = None) -> "Corpus":
        """Open a saved corpus. Its parts are mapped into memory, and verified on first use.

        A file cannot hold a function: if one split the text, pass it again as ``tokenize``.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Corpus.from_text("Red rose", length=2).save(f"{folder}/roses")
        ...     Corpus.load(f"{folder}/roses").total
        3
        """
        return storage.read(cls, path, tokenize)

    def save(self, path: Source) -> None:
        """Write the corpus whole or not at all, and only over a saved corpus or network.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Corpus.from_text("Red rose", length=2).save(f"{folder}/roses")
        ...     Corpus.load(f"{folder}/roses").total
        3
        """
        storage.write(self, self._forest.shards, path)

    def __len__(self) -> int:
        """The number of distinct sequences."""
        return len(self._forest)

    def weights(self) -> dict[Phrase, Scalar]:
        """{sequence: weight}, sorted.

        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.weights()
        {('big', 'cat'): 3, ('big', 'dog'): 1}
        """
        columns, weights = self.table()
        scalars.note(self._precision_)
        order = argsort(columns)
        spelled = self.vocabulary.decode(column[order] for column in columns)
        return dict(zip(spelled, weights[order].tolist(), strict=True))

    def amplitudes(self) -> dict[Phrase, Scalar]:
        """ψ, as {sequence: √π}.

        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.amplitudes()
        {('big', 'cat'): sqrt(3)/2, ('big', 'dog'): Fraction(1, 2)}
        """
        amplitude = cache(lambda weight: scalars.sqrt(scalars.divide(weight, self.total)))
        with scalars.only(self.domain):
            return {s: amplitude(weight) for s, weight in self.weights().items()}

    def projector(self) -> PositiveOperator:
        """ψψ*, on the sequences that occur.

        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.projector().rank()
        1
        """
        return self.reduced_density(range(self.length))

    def reduced_density(
        self, sites: int | Iterable[int], given: Mapping[int, Word] | None = None
    ) -> PositiveOperator:
        """The partial trace of ψψ* over all the other sites.

        Parameters
        ----------
        sites
            The positions that stay open, counted from 0, or from the end if negative.
        given
            {site: word}, to keep only the sequences with those words. The trace is then their π.

        Examples
        --------
        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.reduced_density(1, given={0: "big"}).born()
        {'cat': Fraction(3, 4), 'dog': Fraction(1, 4)}
        """
        opened = self.sites(sites)
        pins = dict(zip(self.sites(given or ()), (given or {}).values(), strict=True))
        if not opened or not pins.keys().isdisjoint(opened):
            raise InvalidInput("a reduced density needs an open site, and cannot pin a word to one")
        rows = self._views.rows(opened, {at: self._number(w) for at, w in pins.items()})
        return from_part(rows, scalars.divide(1, self.total), self.domain, self._precision_)

    def relation(
        self, open_sites: int | Iterable[int] = (-1,), *, graded: bool = False
    ) -> Profunctor[Label, Label, Any]:
        """The profunctor from contexts to continuations that says which follow which.

        Parameters
        ----------
        open_sites
            The positions of a continuation, as in ``TextCategory``.
        graded
            If false, a value is true or false, over ``TRUTH``. If true, it is
            π(continuation | context), over ``UNIT_INTERVAL``.

        Examples
        --------
        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.relation(graded=True)("big", "cat")
        Fraction(3, 4)
        """
        return relation(self, self.weights(), self.sites(open_sites), graded)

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

        Parameters
        ----------
        vectors
            {word: vector}. By default they are those saved with the corpus, or are learnt from it.
        dimension
            That of the vectors to learn. By default it is up to 300.
        min_count
            How often a word must be seen for a vector to be learnt, by default 5 times.
        weighted
            Whether rare words weigh more in the sum.

        Examples
        --------
        >>> corpus = Corpus.from_weights({"big dog": 1, "big cat": 3})
        >>> corpus.embed({"dog": [1, 0], "cat": [0, 1]}).vectors
        <2 word vectors of dimension 2>
        """
        return embed(self, vectors, dimension, min_count, weighted)

    def subs(self, values: Mapping[Any, Scalar]) -> "Corpus":
        """The corpus with values for its symbols. They must keep the weights positive.

        >>> from sympy.abc import p
        >>> Corpus.from_weights({"big dog": p, "big cat": 1}).subs({p: 2}).total
        3
        """
        with scalars.only(EVERYWHERE):
            domain = self.domain.subs(values)
        columns, weights = self.table()
        precision = coarsest([self._precision_, precision_of(*values.values())])
        with scalars.only(domain):
            substituted = [scalars.substitute(w, values) for w in weights.tolist()]
            table = Sequences(columns, arrays.pack(substituted))
            made = self.splitter, self.boundary, domain, precision
            return self._from_table(self.vocabulary, table, *made)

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
        needs.admit_sum(self._forest, other._forest, self.length)
        vocabulary = Vocabulary.of(self.vocabulary.words + other.vocabulary.words)
        ours, theirs = self._numbered_in(vocabulary), other._numbered_in(vocabulary)
        columns = [np.concatenate(pair) for pair in zip(ours.columns, theirs.columns, strict=True)]
        table = Sequences(columns, arrays.join([ours.weights, theirs.weights]))
        boundary = self.boundary if self.boundary == other.boundary else "mixed"
        domain, precision = (
            self.domain & other.domain,
            coarsest([self._precision_, other._precision_]),
        )
        return self._from_table(vocabulary, table, splitter, boundary, domain, precision)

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
