"""Theorem 5.1 for a whole corpus, by one pass over its index's arrays."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from ...errors import EnrichcatError
from ...operators import GradedOperatorCategory, OperatorCategory
from ...theory import Law, Report, Screening, Verdict, accelerator, is_lawful
from ...theory.accelerators.shortcuts import Pin
from ...theory.checking.checker import FEW, SAMPLE, equip, once
from ...theory.checking.routes import equip_functor
from ...theory.laws import Case, Route
from ..category import TextCategory
from ..embeddings.index import EmbeddedIndex
from ..functor import DensityFunctor
from ..index.phrases import Audit
from .homs import TextHoms

BY_ARRAYS = (
    "generating arrows (one-word extensions) on whole arrays: "
    "counts equal traces, rows nest, and the target is a category"
)
SAMPLES = 8  # cases for the plain law, each of which costs as much as 10,000 phrases in arrays
DENSE_SAMPLES = 300

_FUNCTOR = Pin(DensityFunctor, ("__call__", "image"))
_TEXT = Pin(TextCategory, ("operator", "probability"))
_TARGETS = {
    False: Pin(OperatorCategory, ("hom", "base", "__contains__")),
    True: Pin(GradedOperatorCategory, ("hom", "base", "__contains__")),
}


@equip.register
def _equip(rho: DensityFunctor, axiom: Law) -> Law:
    law = equip_functor(rho, axiom)
    if _is_dense(rho.text):
        return evolve(law, route=_by_sample)
    if not is_as_audited(rho) or axiom.name not in ("functoriality", "trace"):
        return law
    return evolve(law, route=partial(_by_audit, rho.text, axiom, law.route))


def _is_dense(text: TextCategory) -> bool:
    """Has it many embedded operators of floats? Each case then costs an eigenproblem."""
    index = text.index
    if not isinstance(index, EmbeddedIndex) or index.directions.exact or index.directions.symbolic:
        return False
    return index.select.order is not None and len(index.objects() or ()) > FEW


def _by_sample(objects: Sequence[Any] | None, budget: int) -> Screening | None:
    """Floats prove nothing, however many cases hold. The checker draws the sample and tries it."""
    count = min(DENSE_SAMPLES, budget)
    report = Report(Verdict.TESTED, SAMPLE, count, reason="floats took part")
    return Screening(report, samples=count) if objects is None else None


def is_as_audited(rho: DensityFunctor) -> bool:
    """Are the homs and the operators those that the index's arrays define?"""
    homs = accelerator(rho.text)
    return (
        isinstance(homs, TextHoms)
        and homs.order is not None
        and is_lawful(rho.text.base)
        and _FUNCTOR.holds(rho)
        and _TEXT.holds(rho.text)
        and _TARGETS[rho.normalized].holds(rho.target)
    )


def _by_audit(
    text: TextCategory,
    law: Law,
    otherwise: Route | None,
    objects: Sequence[Any] | None,
    budget: int,
) -> Screening | Report | None:
    audit = once(text.index, text.index.audit) if objects is None else None
    if audit is None:
        return otherwise and otherwise(objects, budget)
    return screening(law, audit, BY_ARRAYS)


def screening(law: Law, audit: Audit, method: str, flaw: str = "") -> Screening:
    """For a law that follows from a clean audit, unless a further pass has found a flaw."""
    cases = audit.arrows if law.arity > 1 and audit.arrows else audit.phrases
    if not (flaw := damage(audit) or flaw):
        return Screening(Report(Verdict.PROVED, method, cases), samples=SAMPLES)
    doubted: dict[int, Iterable[Case]] = {1: zip(audit.miscounted), 2: audit.unnested}
    return damaged(method, cases, flaw, [c for c in doubted.get(law.arity, ()) if _fails(law, c)])


def damage(audit: Audit) -> str:
    """What the audit found wrong, or ""."""
    disagree = audit.miscounted or audit.unnested
    return audit.flaw or ("its counts and its rows disagree" if disagree else "")


def damaged(method: str, cases: int, flaw: str, suspects: Sequence[Case] = ()) -> Screening:
    report = Report(Verdict.UNDECIDED, method, cases, reason=f"the index is damaged: {flaw}")
    return Screening(report, suspects)


def _fails(law: Law, case: Case) -> bool:
    try:
        return law.failure(*case) is not None
    except (EnrichcatError, ZeroDivisionError):  # the damage may hide the phrase
        return False
