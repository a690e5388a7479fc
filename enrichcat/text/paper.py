"""The statements of Bradley and Vlassopoulos's paper, each as laws for the checker."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from attrs import evolve

from .. import scalars
from ..markers import Phrase
from ..operators import OperatorCategory, PositiveOperator
from ..progress import track
from ..scalars import Scalar
from ..theory import Checkable, Claim, EnrichedCategory, Law, Report, check
from .category import TextCategory
from .containment import PREFIX, SUFFIX
from .corpus import Corpus
from .functor import DensityFunctor
from .index.counting import Counts

# One case may add up thousands of operators, so the budgets are smaller than the checker's own.
SMALL, BUDGET, SAMPLES = 2_000, 40_000, 200  # phrases; cases up to that size; cases past it
TERMS = 50_000  # in all of a law's sums, where every phrase has many extensions
RARE, DRAWS = 1_000, 20  # the most contexts of a rare phrase; tries at drawing one


def check_paper(text: TextCategory, *, seed: int = 0) -> dict[str, Report]:
    """A report on each statement that applies to this text category, keyed by its name."""
    statements = list(_statements(text))
    objects = text.objects()
    budget = BUDGET if objects is not None and len(objects) <= SMALL else SAMPLES
    sums = min(budget, max(4, TERMS // text.index.breadth))
    budgets = {"Lemma 3.1": sums, "Proposition 3.2": sums}
    return {
        name: evolve(check(claim, budget=budgets.get(name, budget), seed=seed), claim=name)
        for name, claim in track(statements, "Checking the paper", len(statements))
    }


def _statements(text: TextCategory) -> Iterator[tuple[str, Checkable]]:
    hat, rho = DensityFunctor(text), DensityFunctor(text, normalized=True)
    close = PositiveOperator.isclose

    def mixture(s: Phrase, parts: Sequence[Phrase]) -> tuple[PositiveOperator, PositiveOperator]:
        """ρ_s, and Σ π(t|s)·ρ_t over the parts."""
        weights = text.homs((s, t) for t in parts)
        return rho(s), PositiveOperator.sum(w * rho(t) for w, t in zip(weights, parts, strict=True))

    def parts(s: Phrase) -> Sequence[Phrase]:
        return text.extensions(s) if len(s) < text.depth else [s]

    def claim(name: str, *laws: Law) -> tuple[str, Checkable]:
        return name, Claim(name, text, *laws)

    first = [law for law in hat.laws() if law.name == "trace"]
    if isinstance(corpus := text.state, Corpus):
        tally = Counts(corpus.vocabulary, corpus.table(), text.open_sites)
        yield "Proposition 2.1", _Ambiance(corpus.reduced_density(text.open_sites), tally)
        born = lambda s: (rho(s).born(), tally.distribution(s, text.containment))  # noqa: E731
        first.append(Law("the diagonal is the distribution of continuations", born, _alike))
    if apart := text.containment in (SUFFIX, PREFIX):
        summed = lambda s: (hat(s), PositiveOperator.sum(map(hat, parts(s))))  # noqa: E731
        yield claim("Lemma 3.1", Law("sum over extensions", summed, close))
    yield claim("Proposition 3.1", *first)
    if apart:
        yield claim(
            "Proposition 3.2", Law("mixture of extensions", lambda s: mixture(s, parts(s)), close)
        )
    objects = text.objects()
    if objects is not None and text.are_apart(c for s in objects for c in text.contexts(s)):
        mixed = Law("mixture of contexts", lambda s: mixture(s, text.contexts(s)), close)
        pure = Law(
            "a context has rank 1", lambda s: (rho(s).rank() if len(s) == text.depth else 1, 1)
        )
        yield "Corollary 3.1", _OnRare(text, mixed, pure)
    yield "Proposition 4.1", text.order
    yield "Proposition 4.2", hat.monotone_map()
    yield "Proposition 5.1", text
    yield "Proposition 5.2", _Operators(text)
    yield "Inequality 11", rho
    yield "Theorem 5.1", hat


def _alike(p: dict[Any, Scalar], q: dict[Any, Scalar]) -> bool:
    return p.keys() == q.keys() and all(scalars.equal(p[y], q[y]) for y in p)


class _Ambiance(Checkable):
    """Proposition 2.1: the reduced density ρ has equal columns just where M has.

    The law is ρ[y,z] = ⟨M_y, M_z⟩. It gives (y − z)ᵀρ(y − z) = ‖M_y − M_z‖², and the left side
    is 0 just when ρ's columns are equal, since ρ is positive. Unlike the equivalence itself, it
    says something about every pair, and for every value of the symbols.
    """

    def __init__(self, density: PositiveOperator, tally: Counts) -> None:
        self._density, self._tally, self.domain = density, tally, density.domain

    def objects(self) -> Iterable[Any]:
        return self._density.basis

    def chain(self, random: Random, length: int) -> tuple[Any, ...]:
        rows = self._tally.neighbours(random.randrange(len(self._tally)))
        return tuple(random.choices(self._tally.continuations(rows), k=length))

    def laws(self) -> Sequence[Law]:
        def sides(y: Any, z: Any) -> tuple[Scalar, Scalar]:
            return self._density[y, z], self._tally.inner(y, z)

        return (Law("ambiance vectors have the inner products of M's columns", sides),)


class _OnRare(Checkable):
    """Laws of all phrases. A sample favours those with few contexts, whose sums are short."""

    def __init__(self, text: TextCategory, *laws: Law) -> None:
        self._text, self._laws, self.domain = text, laws, text.domain

    def objects(self) -> Iterable[Any] | None:
        return self._text.objects()

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        for _ in range(DRAWS):
            links = self._text.chain(random, length)
            if not links or len(self._text.index.contexts(links[0])) <= RARE:
                break
        return links

    def laws(self) -> Sequence[Law]:
        return self._laws


class _Operators(EnrichedCategory):
    """Proposition 5.2: the operators ρ̂_s, each named by its phrase, with the homs of 𝓓."""

    def __init__(self, text: TextCategory) -> None:
        self._text, self._homs, self.domain = text, OperatorCategory(), text.domain
        self._operator = lru_cache(SMALL)(text.operator)

    def hom(self, a: Any, b: Any) -> Scalar:
        return self._homs.hom(self._operator(a), self._operator(b))

    def objects(self) -> Iterable[Any] | None:
        return self._text.objects()

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        return self._text.chain(random, length)
