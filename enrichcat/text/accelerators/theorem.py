"""Theorem 5.1 for a whole corpus, by one pass over its index's arrays."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import evolve

from ...operators import GradedOperatorCategory, OperatorCategory
from ...theory import Law, Report, Screening, Verdict, accelerator, is_lawful
from ...theory.accelerators.shortcuts import Pin
from ...theory.checking.checker import FEW, SAMPLE, equip, once
from ...theory.checking.routes import equip_functor
from ...theory.laws import Route
from ..category import TextCategory
from ..embeddings.index import EmbeddedIndex
from ..functor import DensityFunctor
from .audited import screening
from .homs import TextHoms

BY_ARRAYS = (
    "generating arrows (one-word extensions) on whole arrays: "
    "counts equal traces, rows nest, and the target is a category"
)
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
