"""The backends of a text category and of its density functor, on the arrays of its index."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import chain
from random import Random
from typing import Any

from attrs import evolve

from ..errors import EnrichcatError
from ..markers import Phrase
from ..operators import GradedOperatorCategory, OperatorCategory
from ..scalars import Scalar, divide
from ..theory import (
    CategoryBackend,
    Law,
    Proposal,
    Report,
    Verdict,
    backend_of,
    is_lawful,
    proposal,
)
from ..theory.backends.categories import Branches
from ..theory.backends.functors import FunctorBackend
from ..theory.backends.protocol import FEW, Objects, once, redefines
from ..theory.checking.checker import SAMPLE
from ..theory.laws import Case
from .containment import ANYWHERE, Containment, built_in
from .embeddings.index import EmbeddedIndex
from .state import Audit, PhraseIndex

BY_COUNTS = "whole arrays: counts are positive and shrink along extensions, and their ratios cancel"
BY_ARRAYS = (
    "generating arrows (one-word extensions) on whole arrays: "
    "counts equal traces, rows nest, and the target is a category"
)

# Cases for the plain law
SAMPLES = 8  # about operators, each of which costs as much as 10,000 phrases in arrays
CATEGORY_SAMPLES = 40
DENSE_SAMPLES = 300  # about embedded operators


class Identity(Enum):
    """The paper's equations, as backends know them."""

    AMBIANCE, TRACE, DIAGONAL, SUM, MIXTURE, RANK = range(6)


class TextBackend(CategoryBackend):
    """A text category's homs in batches, by rows, and along one-word extensions."""

    definitions = (
        *("hom", "objects", "canonical", "__contains__", "base"),
        *("weight", "_seen_weight", "probability", "operator"),
    )

    def __init__(self, text: Any) -> None:
        super().__init__(text)
        self.index: PhraseIndex = text.index
        self.order = built_in(text.containment)

    def homs(self, pairs: Iterable[tuple[Phrase, Phrase]]) -> list[Scalar]:
        phrases, weights = self._weigh([s for a, b in pairs for s in (a, b)])
        ratio, leq = cache(divide), self.structure.containment.leq  # ratios repeat often
        homs = []
        for i in range(0, len(phrases), 2):
            s, t = phrases[i], phrases[i + 1]
            whole = weights[i] or self.structure._seen_weight(s)  # which refuses it
            homs.append(ratio(weights[i + 1] if leq(s, t) else 0, whole))
        return homs

    def _weigh(self, given: list[Any]) -> tuple[list[Phrase], list[Scalar]]:
        """Phrases and their weights. A tuple that is seen as it stands needs no tidying."""
        canonical, fits = self.structure.canonical, range(1, self.structure.depth + 1)
        phrases = [s if type(s) is tuple and len(s) in fits else canonical(s) for s in given]
        weights = self.index.weights(phrases)
        for i in [i for i, weight in enumerate(weights) if weight == 0]:
            if (s := canonical(phrases[i])) != phrases[i]:
                phrases[i], weights[i] = s, self.index.weight(s)
        return phrases, weights

    def is_sparse(self) -> bool:
        return self.order is not None and self.index.objects() is not None

    def homs_from(self, a: Phrase) -> dict[Phrase, Scalar]:
        if self.order is None or self.index.objects() is None:
            return super().homs_from(a)
        self.structure._seen_weight(s := self.structure.canonical(a))
        parts = set(chain.from_iterable(map(self.order.parts, self.index.contexts(s))))
        above = sorted((t for t in parts if self.order.leq(s, t)), key=lambda t: (len(t), t))
        return dict(zip(above, self.homs((s, t) for t in above), strict=True))

    def homs_to(self, b: Phrase) -> dict[Phrase, Scalar]:
        if self.order is None:
            return super().homs_to(b)
        t = self.structure.canonical(b)
        below = self.order.parts(t) if self.index.weight(t) != 0 else []
        return dict(zip(below, self.homs((s, t) for s in below), strict=True))

    def theorem(self, law: Law) -> Proposal | None:
        """Counts are positive traces of nested rows, so homs are ratios in (0, 1] that cancel."""
        is_large = self.order is not None and len(self.index.objects() or ()) > FEW
        if not (is_large and is_lawful(self.structure.base)):
            return None
        audit = once(self.index, self.index.audit)
        return audit and evolve(by_audit(law, audit, BY_COUNTS), samples=CATEGORY_SAMPLES)

    def generators(self) -> Collection[tuple[Phrase, Phrase]] | None:
        if self.order is None or (objects := self.index.objects()) is None:
            return None
        return Extensions(objects, self.order)

    def branches(self) -> Branches | None:
        return None if self.order is None else self.index.branches()

    def chain(self, random: Random, length: int) -> Case | None:
        """Random parts of a random context, each inside the next."""
        t, links = self.index.random_context(random), []
        for _ in range(length):
            if self.order:
                t = self.order.random_part(t, random)
            elif parts := self._own_parts(t):
                t = random.choice(parts)
            else:
                return None
            links.append(t)
        return tuple(reversed(links))

    def _own_parts(self, t: Phrase) -> list[Phrase]:
        text = self.structure
        text.objects()  # refuses a corpus that is too large to scan for each sample
        return [s for s in ANYWHERE.parts(t) if text.containment.leq(s, t) and s in text]


class Extensions(Collection[tuple[Phrase, Phrase]]):
    """The one-word extensions s ≤ t among phrases listed shortest first, as a lazy collection."""

    def __init__(self, phrases: Sequence[Phrase], order: Containment) -> None:
        self._phrases, self._order = phrases, order

    def __iter__(self) -> Iterator[tuple[Phrase, Phrase]]:
        return ((s, t) for t in self._phrases for s in self._order.shortenings(t))

    def __len__(self) -> int:
        longer = len(self._phrases) - bisect_right(self._phrases, 1, key=len)
        return longer * len(self._order.ends)

    def __contains__(self, arrow: Any) -> bool:
        s, t = arrow
        return t in self._phrases and s in self._order.shortenings(t)


class OrderBackend(CategoryBackend):
    """The order has the text category's arrows, while that is as it was defined."""

    definitions = ("hom", "objects", "canonical", "leq", "base")

    def __init__(self, order: Any) -> None:
        super().__init__(order)
        self.text: CategoryBackend = backend_of(order.text, ["homs_from", "homs_to", "generators"])

    def is_sparse(self) -> bool:
        return isinstance(self.text, TextBackend) and self.text.is_sparse()

    def homs_from(self, a: Phrase) -> dict[Phrase, bool]:
        if not self.is_sparse():
            return super().homs_from(a)
        return dict.fromkeys(self.text.homs_from(a), True)

    def homs_to(self, b: Phrase) -> dict[Phrase, bool]:
        if not self.is_sparse():
            return super().homs_to(b)
        return dict.fromkeys(self.text.homs_to(b), True)

    def generators(self) -> Collection[tuple[Phrase, Phrase]] | None:
        return self.text.generators()

    def chain(self, random: Random, length: int) -> Case | None:
        return self.text.chain(random, length)


class DensityBackend(FunctorBackend):
    """Theorem 5.1 for a whole corpus, by one pass over its index's arrays."""

    definitions = ("__call__", "image")

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        index = self.structure.text.index
        if objects is None and _is_dense(index):  # floats prove nothing, so a sample will do
            count = min(DENSE_SAMPLES, budget)
            report = Report(Verdict.TESTED, SAMPLE, count, reason="floats took part")
            return Proposal(report, samples=count)
        audit = objects is None and self.is_as_audited() and once(index, index.audit)
        return by_audit(law, audit, BY_ARRAYS) if audit else super().prove(law, objects, budget)

    def is_as_audited(self) -> bool:
        """Are the homs and the operators those that the index's arrays define?"""
        rho, homs = self.structure, backend_of(self.structure.text)
        target = GradedOperatorCategory if rho.normalized else OperatorCategory
        return (
            isinstance(homs, TextBackend)
            and homs.order is not None
            and is_lawful(rho.text.base)
            and not redefines(rho.target, target, ("hom", "base", "__contains__"))
        )


def _is_dense(index: PhraseIndex) -> bool:
    """Has it many embedded operators of floats? Each case then costs an eigenproblem."""
    if not isinstance(index, EmbeddedIndex) or index.directions.exact or index.directions.symbolic:
        return False
    return index.select.order is not None and len(index.objects() or ()) > FEW


def by_audit(law: Law, audit: Audit, method: str, flaw: str = "") -> Proposal:
    """For a law that follows from a clean audit, unless a further pass has found a flaw."""
    cases = audit.arrows if law.arity > 1 and audit.arrows else audit.phrases
    if not (flaw := damage(audit) or flaw):
        return proposal(method, cases, samples=SAMPLES)
    doubted: dict[int, Iterable[Case]] = {1: zip(audit.miscounted), 2: audit.unnested}
    return damaged(method, cases, flaw, [c for c in doubted.get(law.arity, ()) if _fails(law, c)])


def damage(audit: Audit) -> str:
    """What the audit found wrong, or ""."""
    disagree = audit.miscounted or audit.unnested
    return audit.flaw or ("its counts and its rows disagree" if disagree else "")


def damaged(method: str, cases: int, flaw: str, suspects: Sequence[Case] = ()) -> Proposal:
    report = Report(Verdict.UNDECIDED, method, cases, reason=f"the index is damaged: {flaw}")
    return Proposal(report, suspects)


def _fails(law: Law, case: Case) -> bool:
    try:
        return law.failure(*case) is not None
    except (EnrichcatError, ZeroDivisionError):  # the damage may hide the phrase
        return False
