"""What a text category needs of a state ψ: the weight of a phrase, and the rows that it selects."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice, product
from operator import index
from random import Random
from typing import NamedTuple, TypeAlias

from ..errors import InvalidInput, UnknownObject
from ..escape import plain
from ..markers import Phrase, Word, spell
from ..operators import Part
from ..scalars import EVERYWHERE, Domain, Scalar
from ..scalars.precision import DOUBLE, Precision
from ..theory import Preorder
from ..theory.backends.categories import Branches
from .containment import ANYWHERE, BUILT_IN
from .index.catalogue import Catalogue
from .reading.splitting import Splitter


class Audit(NamedTuple):
    """What a pass over all of an index's phrases and one-word extensions found."""

    phrases: int
    arrows: int
    miscounted: Sequence[Phrase] = ()  # their weight is not their operator's trace
    unnested: Sequence[tuple[Phrase, Phrase]] = ()  # the longer has a row that the shorter lacks
    flaw: str = ""  # what is wrong with the arrays themselves


class PhraseIndex(ABC):
    """A state's phrases, for one containment and one choice of open sites.

    The phrases passed in are tuples, no longer than a context.
    """

    total: Scalar  # π(s) is the weight of s over this
    breadth = 1  # about how many extensions every phrase has, where that is large

    @abstractmethod
    def weight(self, s: Phrase) -> Scalar:
        """The weight of the contexts in E(s): 0 if the phrase is unseen."""

    @abstractmethod
    def rows(self, s: Phrase) -> Part | None:
        """Rows whose squares add up to `total` · ρ̂_s. None if the phrase is unseen."""

    @abstractmethod
    def extensions(self, s: Phrase) -> list[Phrase]:
        """The seen phrases that contain a seen phrase and are one word longer, sorted."""

    @abstractmethod
    def contexts(self, s: Phrase) -> list[Phrase]:
        """E(s), the contexts that a seen phrase selects."""

    @abstractmethod
    def random_context(self, random: Random) -> Phrase:
        """Any seen context, for drawing samples."""

    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        """The weight of each phrase."""
        return list(map(self.weight, phrases))

    def objects(self) -> Sequence[Phrase] | None:
        """The seen phrases, where they can be listed."""
        return None

    def catalogue(self) -> Catalogue:
        """All the phrases, arranged for a search."""
        raise InvalidInput("a search needs a corpus: this state cannot list its phrases")

    def branches(self) -> Branches | None:
        """Where the one-word extensions form a forest: its size, and its edges' weights."""
        return None

    def audit(self) -> Audit | None:
        """Compare every weight with a trace, and every extension's rows with its parent's."""
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: phrases of total weight {self.total}>"


Wording: TypeAlias = str | Iterable[Word]  # a string to split, or its words


class State(ABC):
    """A unit vector on the sequences of one length.

    ``Corpus``, ``EmbeddedState`` and ``MatrixProductState`` are states, and ``TextCategory`` takes
    any of them. A subclass sets ``length`` and ``splitter``, and defines ``index``.

    >>> from enrichcat import Corpus
    >>> corpus = Corpus.from_sequences(["big black dog"])
    >>> isinstance(corpus, State), corpus.length
    (True, 3)
    """

    length: int
    splitter: Splitter  # how a string becomes a phrase
    domain: Domain = EVERYWHERE
    _precision_: Precision = DOUBLE  # the format in which its floats came

    @abstractmethod
    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        """The phrases under a containment. The sites are distinct, and counted from 0.

        >>> from enrichcat import Corpus, TextCategory
        >>> text = TextCategory(Corpus.from_sequences(["big black dog"]))
        >>> text.state.index(text.containment, (2,)).weight(("black",))
        1
        """

    def known_words(self) -> Sequence[str]:
        """The words from which to suggest a spelling.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["big black dog"])
        >>> corpus.known_words()
        ['big', 'black', 'dog']
        """
        return ()

    def _knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        """Is the phrase seen under that containment?"""
        return bool(self.index(containment, open_sites).weight(s) != 0)

    def sites(self, sites: int | Iterable[int]) -> tuple[int, ...]:
        """Distinct sites, counted from 0. Negative ones count from the end.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["big black dog"])
        >>> corpus.sites([0, -1])
        (0, 2)
        """
        try:
            given = tuple(map(index, sites if isinstance(sites, Iterable) else [sites]))
        except TypeError:
            raise InvalidInput(f"sites are whole numbers, not {sites!r}") from None
        for site in given:
            if not -self.length <= site < self.length:
                raise InvalidInput(f"there is no site {site} in sequences of length {self.length}")
        counted = tuple(site % self.length for site in given)
        if len(set(counted)) < len(counted):
            raise InvalidInput(f"the sites {given} repeat")
        return counted


SUGGESTIONS = 3


class UnknownPhrase(UnknownObject):
    """A phrase is unseen. The advice takes a search, so it waits until the message is read."""

    def __init__(
        self, state: State, containment: Preorder, sites: tuple[int, ...], phrase: Phrase
    ) -> None:
        super().__init__(phrase)
        self._state, self._containment, self._sites, self.phrase = state, containment, sites, phrase

    def __str__(self) -> str:
        message = f'the phrase "{spell(self.phrase)}" is unseen'
        if others := [name for name, other in BUILT_IN.items() if self._is_known_under(other)]:
            message += f" under this containment, but known under {', '.join(others)}"
        if near := self._nearest():
            message += "; the nearest known: " + ", ".join(f'"{spell(s)}"' for s in near)
        return plain(message)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return UnknownObject, (str(self),)

    def _is_known_under(self, other: Preorder) -> bool:
        try:
            return other != self._containment and self._state._knows(
                self.phrase, other, self._sites
            )
        except InvalidInput:  # a state need not offer every containment
            return False

    def _nearest(self) -> list[Phrase]:
        """Seen phrases that are spelled like this one, and then its longest seen parts."""
        words = self._state.known_words()
        known = set(words)

        def spellings(word: Word) -> list[Word]:
            if not isinstance(word, str) or word in known:
                return [word]
            return [*get_close_matches(word, words, SUGGESTIONS)]

        respelled = islice(product(*map(spellings, self.phrase)), 100)
        candidates = dict.fromkeys([*respelled, *ANYWHERE.parts(self.phrase)[::-1][:100]])
        index = self._state.index(self._containment, self._sites)
        return list(islice((t for t in candidates if index.weight(t) != 0), SUGGESTIONS))
