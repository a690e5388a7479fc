"""What a text category needs of a state ψ on sequences of words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from operator import index
from typing import TypeAlias

from ..errors import InvalidInput
from ..markers import Phrase, Word
from ..scalars import EVERYWHERE, Domain
from ..theory import Preorder
from .index.phrases import PhraseIndex
from .reading.splitting import Splitter

Wording: TypeAlias = str | Iterable[Word]  # a string to split, or its words


class State(ABC):
    """A unit vector on the sequences of one length."""

    length: int
    splitter: Splitter  # how a string becomes a phrase
    domain: Domain = EVERYWHERE

    @abstractmethod
    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        """The phrases under a containment. The sites are distinct, and counted from 0."""

    def known_words(self) -> Sequence[str]:
        """The words from which to suggest a spelling."""
        return ()

    def knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        """Is the phrase seen under that containment?"""
        return bool(self.index(containment, open_sites).weight(s) != 0)

    def sites(self, sites: int | Iterable[int]) -> tuple[int, ...]:
        """Distinct sites, counted from 0. Negative ones count from the end."""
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
