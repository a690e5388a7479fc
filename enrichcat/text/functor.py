"""The density functor s ↦ ρ̂_s from 𝓛 to 𝓓 (Theorem 5.1), and s ↦ ρ_s to 𝓖 (Inequality 11)."""

from collections.abc import Iterable, Sequence

from ..errors import InvalidInput
from ..markers import Phrase
from ..operators import GradedOperatorCategory, LoewnerOrder, OperatorCategory, PositiveOperator
from ..operators.cosine import NEEDS_EMBEDDING
from ..scalars import Scalar
from ..theory import EnrichedFunctor, Law, MonotoneMap, title
from .category import TextCategory
from .containment import PREFIX, SUFFIX
from .derivation import Derivation
from .embedded import EmbeddedState
from .embeddings.index import EmbeddedIndex
from .embeddings.nearest import nearest
from .embeddings.vectors import whole
from .search.loewner_search import Found, Lengths, search
from .senses import Sense, senses
from .state import Wording


class DensityFunctor(EnrichedFunctor[Phrase, PositiveOperator, Scalar]):
    """Takes a phrase to its reduced density: ρ̂_s in 𝓓, or if normalised, ρ_s in 𝓖.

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

    def __init__(self, text: TextCategory, normalized: bool = False) -> None:
        if not isinstance(text, TextCategory):
            raise InvalidInput(f"a density functor needs a TextCategory, not {type(text).__name__}")
        self.source = self.text = text
        self.normalized = bool(normalized)
        self.target = GradedOperatorCategory() if normalized else OperatorCategory()

    def __call__(self, a: Wording) -> PositiveOperator:
        return self.text.operator(a, self.normalized)

    def laws(self) -> Sequence[Law]:
        """𝓛(s, t) ≤ 𝓓(ρ̂_s, ρ̂_t). That survives some wrong counts, so tr ρ̂_s = π(s) is a law too."""

        def trace(s: Phrase) -> tuple[Scalar, Scalar]:
            return self(s).trace(), 1 if self.normalized else self.text.probability(s)

        return (*super().laws(), Law("trace", trace, of=self))

    def decompose(self, s: Wording) -> dict[Phrase, Scalar]:
        """{t: π(t|s)} with ρ_s = Σ π(t|s)·ρ_t (Proposition 3.2, Corollary 3.1).

        The t are the one-word extensions, or the contexts where those overlap or there are none.
        """
        text = self.text
        apart = text.containment in (SUFFIX, PREFIX)
        parts = (text.extensions(s) if apart else []) or text.contexts(s)
        if not text.are_apart(parts):
            raise InvalidInput("ρ does not decompose: this containment relates distinct contexts")
        s = text.canonical(s)
        return dict(zip(parts, text.homs((s, t) for t in parts), strict=True))

    def monotone_map(self) -> MonotoneMap:
        """Proposition 4.2: s ≤ t gives ρ̂_t ≤ ρ̂_s."""
        function = self.text.operator if self.normalized else self
        return MonotoneMap(self.text.order, LoewnerOrder().op(), function)

    def proof(self, s: Wording, t: Wording) -> Derivation:
        """The functor law at one pair of phrases, as a derivation in text and in LaTeX."""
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

        Largest hom first, ties in phrase order. ``length`` is a number of words or a pair (least,
        most). The order compares what follows the phrases; it is not entailment of meanings.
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
        """{t: 𝓓(ρ̂_t, ρ̂_s)} for the phrases with ρ̂_s ≤ ρ̂_t but not t ≤ s, as in ``below``."""
        return search(self.text, s, False, limit, length, min_count, markers)

    def similar(
        self, s: Wording, limit: int | None = 10, *, among: Iterable[Wording] | None = None
    ) -> dict[Phrase, float]:
        """{t: similarity(ρ_s, ρ_t)} for the words t most like s, nearest first. Needs ``embed()``.

        The search may miss a word. ``among`` names phrases to compare instead, and ``limit=None``
        compares every word that has a vector. A phrase in over 16,384 sequences is judged by a
        sample of them. Similarity is not entailment.
        """
        _, index = self._embedded()
        limit = None if limit is None else whole("limit", limit, 0)
        if among is not None and (isinstance(among, str) or not isinstance(among, Iterable)):
            raise InvalidInput(f"among is a list of phrases, not {among!r:.40}")
        others = None if among is None else list(map(self._seen, among))
        return nearest(index, self._seen(s), limit, others)

    def senses(self, s: Wording, count: int | None = None) -> list[Sense]:
        """Clusters of the uses of s, largest first, whose operators add up to ρ̂_s.

        Without ``count``, it is the clearest split into at most 6. Needs ``embed()``.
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
