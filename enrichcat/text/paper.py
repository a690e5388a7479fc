"""The statements of Bradley and Vlassopoulos's paper, each as laws for the checker."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeAlias

from attrs import evolve

from .. import scalars
from ..markers import Phrase
from ..operators import OperatorCategory, Operators, PositiveOperator
from ..operators.terms.inputs import MAX_UNKNOWN
from ..progress import track
from ..scalars import Memo, Scalar
from ..theory import Checkable, Claim, EnrichedCategory, Law, Report, check
from ..theory.laws import Case
from .backends import Identity
from .category import TextCategory
from .containment import PREFIX, SUFFIX
from .corpus import Corpus
from .embedded import EmbeddedState
from .functor import DensityFunctor
from .index.counting import Counts
from .statements import array_proofs

# One case may add up thousands of operators, so the budgets are smaller than the checker's own.
SMALL, BUDGET, SAMPLES = 2_000, 40_000, 200  # phrases; cases up to that size; cases past it
TERMS = 50_000  # in all of a law's sums, where every phrase has many extensions
RARE, DRAWS = 1_000, 20  # the most contexts of a rare phrase; tries at drawing one

Statement: TypeAlias = Checkable | None  # None where it does not apply
Sides: TypeAlias = tuple[PositiveOperator, PositiveOperator]


def check_paper(text: TextCategory, *, seed: int = 0) -> dict[str, Report]:
    """A report on each statement that applies to this text category, keyed by its name.

    Parameters
    ----------
    text
        The text category. Its containment decides which statements apply.
    seed
        Picks the sample for a statement that has too many cases.

    >>> from enrichcat import Corpus
    >>> text = TextCategory(Corpus.from_sequences(["black dog barks", "white dog runs"]))
    >>> print(check_paper(text)["Theorem 5.1"].verdict)
    proved
    """
    objects = text.objects()
    budget = BUDGET if objects is not None and len(objects) <= SMALL else SAMPLES
    sums = min(budget, max(4, TERMS // text.index.breadth))
    contexts = min(budget, max(4, 4 * TERMS // text.depth**2))  # each is looked up word by word
    budgets = {"Lemma 3.1": sums, "Proposition 3.2": sums, "Corollary 3.1": contexts}
    reports = {}
    proofs = array_proofs(text) if objects is not None and len(objects) > SMALL else None
    for name, state in track(STATEMENTS.items(), "Checking the paper", len(STATEMENTS)):
        if (claim := state(text)) is not None:
            claim = proofs.routed(claim) if proofs else claim
            report = check(claim, budget=budgets.get(name, budget), seed=seed)
            reports[name] = evolve(report, claim=name)
    return reports


def proposition_2_1(text: TextCategory) -> Statement:
    """The reduced density has equal columns just where M has."""
    if not isinstance(corpus := text.state, Corpus):
        return None
    return _Ambiance(corpus.reduced_density(text.open_sites), _counts(corpus, text))


def lemma_3_1(text: TextCategory) -> Statement:
    """ρ̂_s = Σ ρ̂_t, over the one-word extensions t of s."""

    def sides(s: Phrase) -> Sides:
        return text.operator(s), PositiveOperator.sum(map(text.operator, _parts(text, s)))

    return _of_extensions(
        text, Law("sum over extensions", sides, PositiveOperator.isclose).as_axiom(Identity.SUM)
    )


def proposition_3_1(text: TextCategory) -> Statement:
    """tr ρ̂_s = π(s), and the diagonal of ρ_s is the distribution of what follows s."""
    traces = [law for law in DensityFunctor(text).laws() if law.key is Identity.TRACE]
    if not isinstance(corpus := text.state, Corpus):
        return Claim("", text, *traces)
    counts = _counts(corpus, text)

    def sides(s: Phrase) -> tuple[dict[Any, Scalar], dict[Any, Scalar]]:
        return text.operator(s, normalized=True).born(), counts.distribution(s, text.containment)

    def same(p: dict[Any, Scalar], q: dict[Any, Scalar]) -> bool:
        return p.keys() == q.keys() and all(scalars.equal(p[y], q[y]) for y in p)

    diagonals = Law("the diagonal is the distribution of continuations", sides, same)
    return Claim("", text, *traces, diagonals.as_axiom(Identity.DIAGONAL))


def proposition_3_2(text: TextCategory) -> Statement:
    """ρ_s = Σ π(t|s)·ρ_t, over the one-word extensions t of s."""
    law = Law(
        "mixture of extensions",
        lambda s: _mixture(text, s, _parts(text, s)),
        PositiveOperator.isclose,
    )
    return _of_extensions(text, law.as_axiom(Identity.MIXTURE))


def corollary_3_1(text: TextCategory) -> Statement:
    """ρ_s = Σ π(c|s)·ρ_c, over the contexts c in E(s), and each ρ_c has rank 1."""
    objects = text.objects()
    if objects is None or not text.are_apart(c for s in objects for c in text.contexts(s)):
        return None
    mixed = Law(
        "mixture of contexts",
        lambda s: _mixture(text, s, text.contexts(s)),
        PositiveOperator.isclose,
    ).as_axiom(Identity.MIXTURE)
    pure = Law(
        "a context has rank 1",
        lambda s: (text.operator(s).rank() if len(s) == text.depth else 1, 1),
    ).as_axiom(Identity.RANK)
    if isinstance(text.state, EmbeddedState):  # a context's sequences have different vectors
        return _OnRare(text, mixed)
    return _OnRare(text, mixed, pure)


def proposition_5_2(text: TextCategory) -> Statement:
    """The operators ρ̂_s form a category. With symbols and a few labels, all such operators do."""
    objects = text.objects()
    if not (text.domain and objects and isinstance(text.state, Corpus)):
        return _Operators(text)
    size = len(text.operator(objects[0]).basis)
    return OperatorCategory().restrict(Operators(size)) if size <= MAX_UNKNOWN else _Operators(text)


STATEMENTS: dict[str, Callable[[TextCategory], Statement]] = {
    "Proposition 2.1": proposition_2_1,
    "Lemma 3.1": lemma_3_1,
    "Proposition 3.1": proposition_3_1,
    "Proposition 3.2": proposition_3_2,
    "Corollary 3.1": corollary_3_1,
    "Proposition 4.1": lambda text: text.order,
    "Proposition 4.2": lambda text: DensityFunctor(text).monotone_map(),
    "Proposition 5.1": lambda text: text,
    "Proposition 5.2": proposition_5_2,
    "Inequality 11": lambda text: DensityFunctor(text, normalized=True),
    "Theorem 5.1": DensityFunctor,
}


def _of_extensions(text: TextCategory, law: Law) -> Statement:
    """Under any other containment, the one-word extensions may overlap."""
    return Claim("", text, law) if text.containment in (SUFFIX, PREFIX) else None


def _parts(text: TextCategory, s: Phrase) -> Sequence[Phrase]:
    """A whole context has no extension, and is its own part."""
    return text.extensions(s) if len(s) < text.depth else [s]


def _mixture(text: TextCategory, s: Phrase, parts: Sequence[Phrase]) -> Sides:
    """ρ_s, and Σ π(t|s)·ρ_t over the parts."""
    terms = (text.hom(s, t) * text.operator(t, normalized=True) for t in parts)
    return text.operator(s, normalized=True), PositiveOperator.sum(terms)


def _counts(corpus: Corpus, text: TextCategory) -> Counts:
    return Counts(corpus.vocabulary, corpus.table(), text.open_sites)


class _Ambiance(Checkable):
    """The law is ρ[y,z] = ⟨M_y, M_z⟩.

    It gives (y − z)ᵀρ(y − z) = ‖M_y − M_z‖², and the left side is 0 just when ρ's columns are
    equal, since ρ is positive. Unlike the equivalence itself, it says something about every pair,
    and for every value of the symbols.
    """

    def __init__(self, density: PositiveOperator, counts: Counts) -> None:
        self._density, self._counts, self.domain = density, counts, density.domain

    def objects(self) -> Iterable[Any]:
        return self._density.basis

    def laws(self) -> Sequence[Law]:
        def sides(y: Any, z: Any) -> tuple[Scalar, Scalar]:
            return self._density[y, z], self._counts.inner(y, z)

        law = Law("ambiance vectors have the inner products of M's columns", sides)
        return (law.as_axiom(Identity.AMBIANCE),)

    def _chain_(self, random: Random, length: int) -> Case:
        rows = self._counts.neighbours(random.randrange(len(self._counts)))
        return tuple(random.choices(self._counts.continuations(rows), k=length))


class _OnRare(Checkable):
    """Laws of all phrases. A sample favours those with few contexts, whose sums are short."""

    def __init__(self, text: TextCategory, *laws: Law) -> None:
        self._text, self._laws, self.domain = text, laws, text.domain

    def objects(self) -> Iterable[Phrase] | None:
        return self._text.objects()

    def laws(self) -> Sequence[Law]:
        return self._laws

    def _chain_(self, random: Random, length: int) -> Case | None:
        for _ in range(DRAWS):
            links = self._text._chain_(random, length)
            if not links or len(self._text.index.contexts(links[0])) <= RARE:
                break
        return links


class _Operators(EnrichedCategory[Phrase, Scalar]):
    """The operators ρ̂_s, each named by its phrase, with the homs of 𝓓."""

    def __init__(self, text: TextCategory) -> None:
        self._text, self.domain = text, text.domain

    def hom(self, a: Phrase, b: Phrase) -> Scalar:
        if self.domain:  # a proof follows the cases of the symbols, which a kept hom would hide
            return OperatorCategory().hom(self._operator(a), self._operator(b))
        return self._homs(a, b)

    def objects(self) -> Iterable[Phrase] | None:
        return self._text.objects()

    @cached_property
    def _operator(self) -> Memo[PositiveOperator]:
        return Memo(self._text.operator, self.domain, SMALL)

    @cached_property
    def _homs(self) -> Memo[Scalar]:
        D, operator = OperatorCategory(), self._operator
        return Memo(lambda s, t: D.hom(operator(s), operator(t)), self.domain, BUDGET)

    def _chain_(self, random: Random, length: int) -> Case | None:
        return self._text._chain_(random, length)
