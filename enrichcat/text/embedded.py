"""An embedded state gives each sequence x a unit vector v_x, and leaves that factor open.

    ψ = Σ √π(x)·x ⊗ v_x        ρ̂_s = Σ π(x)·v_x v_xᵀ   over the x whose context contains s

v_x is the sum of the vectors of x's words, each over 1 + 2000·its frequency, brought to length 1.
The text category is the corpus's own, and the proof of Theorem 5.1 is unchanged.
"""

from collections.abc import Sequence
from functools import cached_property, partial

from attrs import evolve, frozen

from ..errors import InvalidInput
from ..markers import Phrase
from ..scalars import Holder
from ..theory import Preorder
from . import storage
from .containment import built_in
from .embeddings import vectors as word_vectors
from .embeddings.index import Directions, EmbeddedIndex, Selector, Windows
from .embeddings.learning import learn
from .embeddings.vectors import SAVED, Lookup, WordVectors
from .index.views import IndexedState
from .reading.sources import Source
from .state import State


@frozen(repr=False, slots=False)
class EmbeddedState(State, Holder):
    """The state ψ = Σ √π(x)·x ⊗ v_x, with a unit vector v_x for each sequence x.

    Make one with ``Corpus.embed``. Its operators act on the space of the vectors.

    Parameters
    ----------
    corpus
        The plain corpus.
    vectors
        {word: vector}, for the words that have one.
    weighted
        Whether rare words weigh more in v_x.

    Examples
    --------
    >>> from enrichcat import Corpus, DensityFunctor, TextCategory
    >>> corpus = Corpus.from_sequences(["river bank .", "city bank .", "city bank ."])
    >>> state = corpus.embed({"river": [1, 0], "city": [0, 1]})
    >>> DensityFunctor(TextCategory(state))("bank").born()
    {0: Fraction(1, 3), 1: Fraction(2, 3)}
    """

    corpus: IndexedState
    vectors: WordVectors
    weighted: bool = True

    def __attrs_post_init__(self) -> None:
        corpus = self.corpus
        vars(self).update(length=corpus.length, splitter=corpus.splitter, domain=corpus.domain)
        vars(self).update(
            _exact_=corpus._exact_ and self.vectors.exact, _precision_=corpus._precision_
        )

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

    def _knows(self, s: Phrase, containment: Preorder, open_sites: tuple[int, ...]) -> bool:
        return self.corpus._knows(s, containment, open_sites)

    def save(self, path: Source) -> None:
        """Save the corpus with these vectors, which ``Corpus.load(path).embed()`` then uses.

        >>> import tempfile
        >>> from enrichcat import Corpus
        >>> state = Corpus.from_sequences(["big dog"]).embed({"dog": [1, 0]})
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     state.save(f"{folder}/dogs")
        ...     Corpus.load(f"{folder}/dogs").embed() == state
        True
        """
        corpus, extras = self.corpus, {**self.corpus._extras, SAVED: self.vectors.extra()}
        storage.write(
            evolve(corpus, source=corpus._forest, extras=extras), corpus._forest.shards, path
        )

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
    corpus: IndexedState,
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
    if SAVED in corpus._extras and min_count is None:
        found = word_vectors.saved(corpus._extras[SAVED], corpus.vocabulary)
        if dimension in (None, found.dimension):
            return EmbeddedState(corpus, found, bool(weighted))
    windows = _windows(corpus)
    state = EmbeddedState(corpus, learn(windows, dimension, min_count), bool(weighted))
    vars(state)["_windows"] = windows
    return state


def _windows(corpus: IndexedState) -> Windows:
    return Windows(corpus.vocabulary, corpus.table(), running=corpus.boundary is not None)
