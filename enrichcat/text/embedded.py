"""An embedded state gives each sequence x a unit vector v_x, and leaves that factor open.

    ψ = Σ √π(x)·x ⊗ v_x        ρ̂_s = Σ π(x)·v_x v_xᵀ   over the x whose context contains s

v_x is the sum of the vectors of x's words, each over 1 + 2000·its frequency, brought to length 1.
The text category is the corpus's own, and the proof of Theorem 5.1 is unchanged.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Protocol, Self

from attrs import frozen

from ..errors import InvalidInput
from ..markers import Phrase
from ..scalars import Domain, Scalar
from ..theory import Preorder
from .containment import built_in
from .embeddings import vectors as word_vectors
from .embeddings.index import Directions, EmbeddedIndex, Selector, Windows
from .embeddings.learning import learn
from .embeddings.vectors import SAVED, Lookup, WordVectors
from .reading.sequences import Sequences
from .reading.sources import Source
from .reading.splitting import Splitter
from .reading.vocabulary import Vocabulary
from .state import PhraseIndex, State
from .storage import Extra


class Embeddable(Protocol):
    """What is needed of a corpus."""

    @property
    def length(self) -> int: ...
    @property
    def splitter(self) -> Splitter: ...
    @property
    def domain(self) -> Domain: ...
    @property
    def vocabulary(self) -> Vocabulary: ...
    @property
    def boundary(self) -> str | None: ...
    @property
    def total(self) -> Scalar: ...
    @property
    def extras(self) -> Mapping[str, Extra]: ...
    def table(self) -> Sequences: ...
    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex: ...
    def known_words(self) -> Sequence[str]: ...
    def knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool: ...
    def save(self, path: Source) -> None: ...
    def _with_extra(self, name: str, extra: Extra) -> Self: ...


@frozen(repr=False, slots=False)
class EmbeddedState(State):
    """A corpus whose sequences carry unit vectors. Make one with ``Corpus.embed``.

    ``vectors`` maps the words that have a vector to it, and ``corpus`` is the plain corpus.
    """

    corpus: Embeddable
    vectors: WordVectors
    weighted: bool = True

    def __attrs_post_init__(self) -> None:
        corpus = self.corpus
        vars(self).update(length=corpus.length, splitter=corpus.splitter, domain=corpus.domain)

    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> EmbeddedIndex:
        known = built_in(containment)
        if known and (known.name, open_sites) in self._indexes:
            return self._indexes[known.name, open_sites]
        index = EmbeddedIndex(
            self._directions,
            Selector(self._windows, containment, open_sites),
            partial(self.corpus.index, containment, open_sites),
            self.corpus.total,
        )
        return self._indexes.setdefault((known.name, open_sites), index) if known else index

    def known_words(self) -> Sequence[str]:
        return self.corpus.known_words()

    def knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        return self.corpus.knows(s, containment, open_sites)

    def save(self, path: Source) -> None:
        """Save the corpus with these vectors, which ``Corpus.load(path).embed()`` then uses."""
        self.corpus._with_extra(SAVED, self.vectors.extra()).save(path)

    @cached_property
    def _indexes(self) -> dict[tuple[str, tuple[int, ...]], EmbeddedIndex]:
        return {}

    @cached_property
    def _windows(self) -> Windows:
        return _windows(self.corpus)

    @cached_property
    def _directions(self) -> Directions:
        return Directions(self._windows, self.vectors, self.weighted)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.corpus, self.vectors, self.weighted)

    def __repr__(self) -> str:
        return f"<EmbeddedState: {self.vectors!r} on {self.corpus!r}>"


def embed(
    corpus: Embeddable,
    vectors: Lookup | None,
    dimension: int | None,
    min_count: int | None,
    weighted: bool,
) -> EmbeddedState:
    """With the vectors that are given, or else saved, or else learnt."""
    if vectors is not None:
        found = word_vectors.given(vectors, corpus.vocabulary)
        if min_count is not None:
            raise InvalidInput("min_count is for learning vectors: leave it out with your own")
        if dimension not in (None, found.dimension):
            raise InvalidInput(f"the vectors have dimension {found.dimension}, not {dimension}")
        return EmbeddedState(corpus, found, bool(weighted))
    if SAVED in corpus.extras and min_count is None:
        found = word_vectors.saved(corpus.extras[SAVED], corpus.vocabulary)
        if dimension in (None, found.dimension):
            return EmbeddedState(corpus, found, bool(weighted))
    windows = _windows(corpus)
    state = EmbeddedState(corpus, learn(windows, dimension, min_count), bool(weighted))
    vars(state)["_windows"] = windows
    return state


def _windows(corpus: Embeddable) -> Windows:
    return Windows(corpus.vocabulary, corpus.table(), running=corpus.boundary is not None)
