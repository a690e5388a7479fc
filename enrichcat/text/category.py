"""The text category 𝓛 (Proposition 5.1), and the operator ρ̂_s of a phrase (Definition 3.1).

A phrase s selects the contexts E(s) that contain it. With m_c the row of amplitudes of a context,

    π(s) = Σ π(c)        ρ̂_s = Σ m_c m_cᵀ        over c in E(s)
    𝓛(s, t) = π(t)/π(s) if s ≤ t, and 0 otherwise
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from .. import scalars
from ..errors import InvalidInput
from ..markers import Phrase, spell
from ..operators import PositiveOperator, from_part
from ..prover import by_value
from ..scalars import Scalar, divide
from ..theory import EnrichedCategory, Preorder
from .backends import OrderBackend, TextBackend
from .containment import built_in, named
from .state import PhraseIndex, State, UnknownPhrase, Wording


class TextCategory(EnrichedCategory[Phrase, Scalar]):
    """The phrases of a state, with 𝓛(s, t) = π(t)/π(s) if s ≤ t, and 0 otherwise.

    Each sequence of the state is cut in two. The words at the *open sites* are its continuation,
    and the other words, closed up, are its *context*. A phrase is a part of a context, and its
    operator acts on the continuations. A phrase is a tuple of words, and wherever one is wanted
    you may give a string, which is split as the corpus was.

    Parameters
    ----------
    state
        A ``Corpus``, an ``EmbeddedState`` or a ``MatrixProductState``.
    containment
        When s ≤ t: "suffix" if t ends with s, "prefix" if t starts with s, or "anywhere" if s is a
        run inside t. It may also be a ``Preorder``, or a function of two tuples of words.
    open_sites
        The positions in a sequence that hold its continuation, counted from 0, or from the end if
        negative. The default is the last word. ``(-2, -1)`` is the last two, and ``(0, -1)`` a
        word on each side. With several sites, an operator's labels are tuples of words.

    Examples
    --------
    >>> from enrichcat import Corpus
    >>> corpus = Corpus.from_sequences(["black dog barks", "white dog runs"])
    >>> TextCategory(corpus).hom("dog", "black dog")
    Fraction(1, 2)
    >>> TextCategory(corpus, open_sites=(0, -1)).operator("dog").born()
    {('black', 'barks'): Fraction(1, 2), ('white', 'runs'): Fraction(1, 2)}
    """

    _fixed_ = ("state", "containment", "open_sites", "depth", "domain", "index")
    _backend_ = TextBackend

    def __init__(
        self,
        state: State,
        containment: str | Preorder[Phrase] | Callable[[Phrase, Phrase], bool] = "suffix",
        open_sites: int | Iterable[int] = (-1,),
    ) -> None:
        if not isinstance(state, State):
            raise InvalidInput(
                f"a text category needs a corpus or a network, not {type(state).__name__}"
            )
        self.state, self.domain = state, state.domain
        self.containment, self.open_sites = named(containment), state.sites(open_sites)
        self.depth = state.length - len(self.open_sites)  # the length of a context
        if not self.open_sites:
            raise InvalidInput("open_sites needs at least one site")
        if not self.depth:
            raise InvalidInput(f"the open sites {self.open_sites} leave no context")
        self._exact_, self._precision_ = scalars.is_exact(self.index.total), state._precision_

    def hom(self, a: Wording, b: Wording) -> Scalar:
        """𝓛(s, t) = π(t)/π(s) if s ≤ t, and 0 otherwise.

        An unseen ``b`` gives 0, and an unseen ``a`` raises ``UnknownObject``.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.hom("dog", "black dog"), text.hom("black dog", "dog")
        (Fraction(1, 2), Fraction(0, 1))
        """
        s, t = self.canonical(a), self.canonical(b)
        return divide(self.weight(t) if self.containment.leq(s, t) else 0, self._seen_weight(s))

    def probability(self, s: Wording) -> Scalar:
        """π(s), the probability of the contexts that contain s.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.probability("black dog")
        Fraction(1, 2)
        """
        return divide(self.weight(s), self.index.total)

    def weight(self, s: Wording) -> Scalar:
        """π(s) before it is normalised: for a text, the phrase's count.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.weight("dog"), text.weight("cat")
        (2, 0)
        """
        scalars.note(self._precision_)
        return self.index.weight(self.canonical(s))

    def operator(self, s: Wording, normalized: bool = False) -> PositiveOperator:
        """ρ̂_s = Σ m_c m_cᵀ over the contexts c in E(s), or if normalised, ρ_s = ρ̂_s/π(s).

        Parameters
        ----------
        s
            A phrase that was seen.
        normalized
            Whether to divide by π(s), so that the trace is 1.

        Examples
        --------
        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.operator("black dog").trace(), text.operator("black dog", True).trace()
        (Fraction(1, 2), Fraction(1, 1))
        """
        s = self.canonical(s)
        if (rows := self.index.rows(s)) is None:  # each m_c, before it is normalised
            raise UnknownPhrase(self.state, self.containment, self.open_sites, s)
        whole = self.weight(s) if normalized else self.index.total
        return from_part(rows, divide(1, whole), self.domain, self._precision_)

    @by_value
    def contexts(self, s: Wording) -> list[Phrase]:
        """E(s), the contexts that contain s.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.contexts("dog")
        [('black', 'dog'), ('white', 'dog')]
        """
        self._seen_weight(s := self.canonical(s))
        return sorted(self.index.contexts(s))

    @by_value
    def extensions(self, s: Wording) -> list[Phrase]:
        """The phrases that contain s and are one word longer.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.extensions("dog")
        [('black', 'dog'), ('white', 'dog')]
        """
        self._seen_weight(s := self.canonical(s))
        return self.index.extensions(s)

    @by_value
    def objects(self) -> Sequence[Phrase] | None:
        """The phrases with π(s) > 0, shortest first.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> list(text.objects())
        [('dog',), ('black', 'dog'), ('white', 'dog')]
        """
        return self.index.objects()

    @by_value
    def __contains__(self, a: Any) -> bool:
        try:
            return bool(self.weight(a) != 0)
        except InvalidInput:
            return False

    @by_value
    def canonical(self, a: Wording) -> Phrase:
        """The phrase as a tuple of words. A string is split as the corpus was.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.canonical("black dog")
        ('black', 'dog')
        """
        s = self.state.splitter.phrase(a)
        if not s:
            raise InvalidInput(f"a phrase needs at least one word, and {a!r} has none")
        if len(s) > self.depth:
            raise InvalidInput(
                f"the phrase {spell(s)!r:.60} has {len(s)} words and a context only {self.depth}: "
                f"it needs a corpus with length {len(s) + len(self.open_sites)}"
            )
        return s

    def are_apart(self, contexts: Iterable[Phrase]) -> bool:
        """Does each context select itself alone? A user's containment need not give that.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.are_apart(text.contexts("dog"))
        True
        """
        return built_in(self.containment) is not None or all(
            self.index.contexts(c) == [c] for c in set(contexts)
        )

    @property
    def order(self) -> "PhraseOrder":
        """The containment, as a preorder on these phrases.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.order.leq("dog", "black dog")
        True
        """
        return PhraseOrder(self)

    @cached_property
    def index(self) -> PhraseIndex:
        """Where the state looks its phrases up.

        >>> from enrichcat import Corpus
        >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
        >>> text.index.total
        2
        """
        return self.state.index(self.containment, self.open_sites)

    def _seen_weight(self, s: Phrase) -> Scalar:
        if (weight := self.weight(s)) == 0:
            raise UnknownPhrase(self.state, self.containment, self.open_sites, s)
        return weight

    def __repr__(self) -> str:
        name = built_in(self.containment) or type(self.containment).__name__
        return f"<{type(self).__name__}: {name}, open sites {self.open_sites}, of {self.state!r}>"


class PhraseOrder(Preorder[Phrase]):
    """The containment, on the phrases of a text category (Proposition 4.1)."""

    _fixed_ = ("text",)
    _backend_ = OrderBackend

    def __init__(self, text: TextCategory) -> None:
        self.text = text

    def leq(self, a: Wording, b: Wording) -> bool:
        return bool(self.text.containment.leq(self.canonical(a), self.canonical(b)))

    @by_value
    def canonical(self, a: Wording) -> Phrase:
        return self.text.canonical(a)

    @by_value
    def objects(self) -> Sequence[Phrase] | None:
        return self.text.objects()

    @by_value
    def __contains__(self, a: Any) -> bool:
        return a in self.text

    def __repr__(self) -> str:
        return f"<the containment of {self.text!r}>"
