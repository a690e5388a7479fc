"""What a text category needs of a state ψ on sequences of words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from operator import index
from random import Random
from typing import NamedTuple, TypeAlias

from ..errors import InvalidInput
from ..markers import Phrase
from ..operators import PositiveOperator
from ..scalars import EVERYWHERE, Domain, Scalar
from ..scalars.arrays import Array
from ..theory import Preorder
from .index.catalogue import Catalogue
from .reading.splitting import Splitter

Branches: TypeAlias = tuple[int, Iterable[tuple[Array, Array]]]  # edges as (child, parent)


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
    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        """The weight of each phrase: 0 if it is unseen."""

    @abstractmethod
    def operator(self, s: Phrase, normalized: bool) -> PositiveOperator | None:
        """ρ̂_s, or ρ_s if normalised. None if the phrase is unseen."""

    @abstractmethod
    def extensions(self, s: Phrase) -> list[Phrase]:
        """The seen phrases that contain a seen phrase and are one word longer, sorted."""

    @abstractmethod
    def contexts(self, s: Phrase) -> list[Phrase]:
        """E(s), the contexts that a seen phrase selects."""

    @abstractmethod
    def random_context(self, random: Random) -> Phrase: ...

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
        return bool(self.index(containment, open_sites).weights([s])[0] != 0)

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
