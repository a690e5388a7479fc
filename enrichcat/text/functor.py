"""The density functor s ↦ ρ̂_s from 𝓛 to 𝓓 (Theorem 5.1), and s ↦ ρ_s to 𝓖 (Inequality 11)."""

from collections.abc import Iterable, Sequence

from ..errors import InvalidInput
from ..markers import Phrase
from ..operators import GradedOperatorCategory, LoewnerOrder, OperatorCategory, PositiveOperator
from ..operators.categories import NEEDS_EMBEDDING
from ..scalars import Scalar
from ..theory import EnrichedFunctor, Law, MonotoneMap, title
from .backends import DensityBackend, Identity
from .category import TextCategory
from .containment import PREFIX, SUFFIX
from .derivation import Derivation
from .embedded import EmbeddedState
from .embeddings.index import EmbeddedIndex, nearest
from .embeddings.vectors import whole
from .search import Found, Lengths, search
from .senses import Sense, senses
from .state import Wording


class DensityFunctor(EnrichedFunctor[Phrase, PositiveOperator, Scalar]):
    """Takes a phrase to its reduced density: ρ̂_s in 𝓓, or if normalised, ρ_s in 𝓖.

    It is a functor because 𝓛(s, t) ≤ 𝓓(ρ̂_s, ρ̂_t), which is Theorem 5.1. ``check`` proves that.

    Parameters
    ----------
    text
        The text category 𝓛.
    normalized
        Whether to give ρ_s = ρ̂_s/π(s), of trace 1. The law is then Inequality 11.

    Examples
    --------
    >>> from enrichcat import Corpus, check
    >>> corpus = Corpus.from_sequences(["black dog barks", "white dog runs"])
    >>> rho = DensityFunctor(TextCategory(corpus))
    >>> rho("dog").born()
    {'barks': Fraction(1, 2), 'runs': Fraction(1, 2)}
    >>> print(check(rho).verdict)
    proved
    """

    source: TextCategory
    _fixed_ = ("source", "text", "normalized")
    _backend_ = DensityBackend

    def __init__(self, text: TextCategory, normalized: bool = False) -> None:
        if not isinstance(text, TextCategory):
            raise InvalidInput(f"a density functor needs a TextCategory, not {type(text).__name__}")
        self.source = self.text = text
        self.normalized, self._precision_ = bool(normalized), text._precision_
        self.target = GradedOperatorCategory() if normalized else OperatorCategory()

    def __call__(self, a: Wording) -> PositiveOperator:
        return self.text.operator(a, self.normalized)

    def laws(self) -> Sequence[Law]:
        """𝓛(s, t) ≤ 𝓓(ρ̂_s, ρ̂_t). That survives some wrong counts, so tr ρ̂_s = π(s) is a law too.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "a cat runs"])
        >>> rho = DensityFunctor(TextCategory(corpus))
        >>> [law.name for law in rho.laws()][-2:]
        ['functoriality', 'trace']
        """

        def trace(s: Phrase) -> tuple[Scalar, Scalar]:
            return self(s).trace(), 1 if self.normalized else self.text.probability(s)

        return (*super().laws(), Law("trace", trace).as_axiom(Identity.TRACE, self))

    def decompose(self, s: Wording) -> dict[Phrase, Scalar]:
        """{t: π(t|s)} with ρ_s = Σ π(t|s)·ρ_t (Proposition 3.2, Corollary 3.1).

        The t are the one-word extensions, or the contexts where those overlap or there are none.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "a cat runs"])
        >>> rho = DensityFunctor(TextCategory(corpus))
        >>> rho.decompose("dog")
        {('black', 'dog'): Fraction(1, 2), ('white', 'dog'): Fraction(1, 2)}
        """
        text = self.text
        apart = text.containment in (SUFFIX, PREFIX)
        parts = (text.extensions(s) if apart else []) or text.contexts(s)
        if not text.are_apart(parts):
            raise InvalidInput("ρ does not decompose: this containment relates distinct contexts")
        s = text.canonical(s)
        return dict(zip(parts, text.homs((s, t) for t in parts), strict=True))

    def monotone_map(self) -> MonotoneMap:
        """Proposition 4.2: s ≤ t gives ρ̂_t ≤ ρ̂_s.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "a cat runs"])
        >>> rho = DensityFunctor(TextCategory(corpus))
        >>> rho.monotone_map()("black dog") <= rho("dog")
        True
        """
        function = self.text.operator if self.normalized else self
        return MonotoneMap(self.text.order, LoewnerOrder().op(), function)

    def proof(self, s: Wording, t: Wording) -> Derivation:
        """The functor law at one pair of phrases, as a derivation in text and in LaTeX.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "a cat runs"])
        >>> rho = DensityFunctor(TextCategory(corpus))
        >>> print(str(rho.proof("dog", "black dog")).splitlines()[2])
        Since s ≤ t, 𝓛(s,t) = π(t)/π(s) = 1/2
        """
        s, t = self.text.canonical(s), self.text.canonical(t)
        return Derivation(title(self), self, self.text, self.normalized, s, t, self.text.hom(s, t))

    def below(
        self,
        s: Wording,
        limit: int | None = 20,
        *,
        length: Lengths = None,
        min_count: Scalar = None,
        markers: bool = False,
    ) -> Found:
        """{t: 𝓓(ρ̂_s, ρ̂_t)} for the phrases with ρ̂_t ≤ ρ̂_s but not s ≤ t.

        The largest hom comes first, with ties in phrase order. The order compares what follows
        the phrases; it is not entailment of meanings.

        Parameters
        ----------
        s
            A phrase that was seen.
        limit
            The most phrases to return, or None for all.
        length
            The number of words in t, or a pair (least, most).
        min_count
            The least weight of t: for a text, its count.
        markers
            Whether phrases with ``START`` or ``END`` take part.

        Examples
        --------
        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "a cat runs"])
        >>> rho = DensityFunctor(TextCategory(corpus))
        >>> rho.below("dog", length=1)
        {('cat',): Fraction(1, 2)}
        """
        return search(self.text, s, True, limit, length, min_count, markers)

    def above(
        self,
        s: Wording,
        limit: int | None = 20,
        *,
        length: Lengths = None,
        min_count: Scalar = None,
        markers: bool = False,
    ) -> Found:
        """{t: 𝓓(ρ̂_t, ρ̂_s)} for the phrases with ρ̂_s ≤ ρ̂_t but not t ≤ s, as in ``below``.

        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "a cat runs"])
        >>> rho = DensityFunctor(TextCategory(corpus))
        >>> rho.above("cat", length=1)
        {('dog',): Fraction(1, 2)}
        """
        return search(self.text, s, False, limit, length, min_count, markers)

    def similar(
        self, s: Wording, limit: int | None = 10, *, among: Iterable[Wording] | None = None
    ) -> dict[Phrase, float]:
        """{t: similarity(ρ_s, ρ_t)} for the words t most like s, nearest first. Needs ``embed()``.

        The search may miss a word. A phrase in over 16,384 sequences is judged by a sample of
        them. Similarity is not entailment.

        Parameters
        ----------
        s
            A phrase that was seen.
        limit
            The most words to return. None compares every word that has a vector.
        among
            Phrases to compare, in place of the words that the search would choose.

        Examples
        --------
        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["river bank .", "river shore .", "city bank ."])
        >>> state = corpus.embed({"river": [1, 0, 0], "city": [0, 1, 0]})
        >>> rho = DensityFunctor(TextCategory(state, "anywhere"))
        >>> list(rho.similar("shore", limit=1))
        [('river',)]
        """
        _, index = self._embedded()
        limit = None if limit is None else whole("limit", limit, 0)
        if among is not None and (isinstance(among, str) or not isinstance(among, Iterable)):
            raise InvalidInput(f"among is a list of phrases, not {among!r:.40}")
        others = None if among is None else list(map(self._seen, among))
        return nearest(index, self._seen(s), limit, others)

    def senses(self, s: Wording, count: int | None = None) -> list[Sense]:
        """Clusters of the uses of s, largest first, whose operators add up to ρ̂_s.

        It needs a state from ``Corpus.embed``.

        Parameters
        ----------
        s
            A phrase that was seen.
        count
            The number of senses. By default it is that of the clearest split into at most 6.

        Examples
        --------
        >>> from enrichcat import Corpus
        >>> corpus = Corpus.from_sequences(["river bank .", "river shore .", "city bank ."])
        >>> state = corpus.embed({"river": [1, 0, 0], "city": [0, 1, 0]})
        >>> rho = DensityFunctor(TextCategory(state, "anywhere"))
        >>> sorted(sense.words for sense in rho.senses("bank", 2))
        [('city',), ('river',)]
        """
        state, index = self._embedded()
        return senses(state, index, self._seen(s), None if count is None else whole("count", count))

    def _embedded(self) -> tuple[EmbeddedState, EmbeddedIndex]:
        state, index = self.text.state, self.text.index
        if not (isinstance(state, EmbeddedState) and isinstance(index, EmbeddedIndex)):
            raise InvalidInput(NEEDS_EMBEDDING)
        if index.directions.symbolic:
            raise InvalidInput(
                "this needs numbers for weights: give the symbols values with subs()"
            )
        return state, index

    def _seen(self, s: Wording) -> Phrase:
        self.text._seen_weight(phrase := self.text.canonical(s))
        return phrase

    def _title_(self) -> str:
        return "Inequality 11" if self.normalized else "Theorem 5.1"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{', normalised,' * self.normalized} on {self.text!r}>"
