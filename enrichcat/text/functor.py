"""The density functor s ↦ ρ̂_s of Theorem 5.1, and its normalised form of Inequality 11."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from attrs import evolve

from ..errors import EnrichcatError, InvalidInput
from ..markers import Phrase
from ..operators import GradedOperatorCategory, LoewnerOrder, OperatorCategory, PositiveOperator
from ..scalars import Scalar
from ..theory import UNIT_INTERVAL, EnrichedFunctor, Law, MonotoneMap, Report, Verdict, intact, run
from .category import TextCategory
from .containment import PREFIX, SUFFIX
from .derivation import Derivation
from .search.loewner_search import Found, Lengths, search
from .state import Audit

BY_ARRAYS = (
    "generating arrows (one-word extensions) on whole arrays: "
    "counts equal traces, rows nest, and the target is a category"
)


class DensityFunctor(EnrichedFunctor):
    """Takes a phrase to its reduced density: ρ̂_s in 𝓓, or if normalised, ρ_s in 𝓖.

    >>> from enrichcat import Corpus, check
    >>> corpus = Corpus.from_sequences(["black dog barks", "white dog runs"])
    >>> rho = DensityFunctor(TextCategory(corpus))
    >>> rho("dog").born()
    {'barks': Fraction(1, 2), 'runs': Fraction(1, 2)}
    >>> print(check(rho).verdict)
    proved
    """

    def __init__(self, text: TextCategory, normalized: bool = False) -> None:
        if not isinstance(text, TextCategory):
            raise InvalidInput(f"a density functor needs a TextCategory, not {type(text).__name__}")
        self.source = self.text = text
        self.normalized, self.domain = normalized, text.domain
        self.target = GradedOperatorCategory() if normalized else OperatorCategory()

    def __call__(self, a: Any) -> PositiveOperator:
        return self.text.operator(a, self.normalized)

    def decompose(self, s: Any) -> dict[Phrase, Scalar]:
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

    def proof(self, s: Any, t: Any) -> Derivation:
        """The functor law at one pair of phrases, as a derivation in text and in LaTeX."""
        s, t = self.text.canonical(s), self.text.canonical(t)
        return Derivation(self, s, t, self.text.hom(s, t))

    def below(
        self,
        s: Any,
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
        s: Any,
        limit: int | None = 20,
        *,
        length: Lengths = None,
        min_count: Scalar = None,
        markers: bool = False,
    ) -> Found:
        """{t: 𝓓(ρ̂_t, ρ̂_s)} for the phrases with ρ̂_s ≤ ρ̂_t but not t ≤ s, as in ``below``."""
        return search(self.text, s, False, limit, length, min_count, markers)

    def _title_(self) -> str:
        return "Inequality 11" if self.normalized else "Theorem 5.1"

    def laws(self) -> Sequence[Law]:
        """The theorem is an inequality and survives some wrong counts, so traces are a law too."""

        def trace(s: Phrase) -> tuple[Scalar, Scalar]:
            return self(s).trace(), 1 if self.normalized else self.text.probability(s)

        laws = (*super().laws(), Law("trace", trace))
        if not self._is_as_audited():
            return laws
        audit = cache(self.text.index.audit)
        return [evolve(law, route=partial(_by_audit, law, audit)) for law in laws]

    def _is_as_audited(self) -> bool:
        """Are the homs and operators those that the index's arrays define?"""
        target = GradedOperatorCategory if self.normalized else OperatorCategory
        return (
            intact(self, DensityFunctor)
            and intact(self.text, TextCategory)
            and intact(self.target, target)
            and self.source is self.text
            and self.source.base is self.target.base is UNIT_INTERVAL
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{', normalised,' * self.normalized} on {self.text!r}>"


def _by_audit(
    law: Law, audit: Callable[[], Audit | None], objects: Sequence[Any] | None, budget: int
) -> Report | None:
    """Settle a law by the arrays. Whatever they cast doubt on goes to the law itself."""
    if objects is not None or (found := audit()) is None:
        return law.route(objects, budget) if law.route else None
    cases = {"trace": found.phrases, "functoriality": found.arrows}[law.name]
    if not (found.flaw or found.miscounted or found.unnested):
        return Report(Verdict.PROVED, BY_ARRAYS, cases)
    suspects = {"trace": [(s,) for s in found.miscounted], "functoriality": found.unnested}
    try:
        report = run(law, suspects[law.name], BY_ARRAYS, complete=False)
        if report.verdict is Verdict.REFUTED:
            return evolve(report, cases=cases)
    except (EnrichcatError, ZeroDivisionError):
        pass
    reason = f"the index is damaged: {found.flaw or 'its counts and its rows disagree'}"
    return Report(Verdict.UNDECIDED, BY_ARRAYS, cases, reason=reason)
