"""The axioms of copresheaves and profunctors, settled on their supports."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any

from attrs import evolve

from ..accelerators.homs import accelerator
from ..accelerators.shortcuts import Pin, is_lawful
from ..accelerators.supports import BY_SUPPORT, arrows_from, respects
from ..copresheaves import Copresheaf
from ..laws import Case, Law, Screening
from ..profunctors import LEFT_ACTION, RIGHT_ACTION, Profunctor
from ..structures.listing import listing
from .checker import doubted, equip
from .reports import Report, Verdict

EXAMPLES = 100  # arrows from the support, on which the checker is to try the plain law

_AS_TABULATED = Pin(Copresheaf, ("__call__", "at", "support"))


@equip.register
def _equip_copresheaf(f: Copresheaf, axiom: Law) -> Law:
    return evolve(axiom, route=partial(_on_support, f, axiom))


def _on_support(
    f: Copresheaf, law: Law, chosen: Sequence[Any] | None, budget: int
) -> Screening | None:
    objects = listing(f.category.objects)
    if chosen is not None or objects is None or not (is_lawful(f.base) and _AS_TABULATED.holds(f)):
        return None
    if not (f.is_tabulated() or len(objects) <= budget) or not 0 < len(f.support) <= budget:
        return None
    if law.arity == 1:
        return _only(law, list(zip(f.support)))
    support, (method, every) = f.support, arrows_from(f.category, f.support)
    if len(arrows := list(islice(every, budget + 1))) > budget:
        return None
    suspects = (arrow[:2] for arrow in arrows if not respects(f.base, support, arrow))
    examples = [arrow[:2] for arrow in Random(0).sample(arrows, min(EXAMPLES, len(arrows)))]
    return Screening(Report(Verdict.PROVED, method, len(arrows)), suspects, examples=examples)


@equip.register
def _equip_profunctor(P: Profunctor, axiom: Law) -> Law:
    acts = axiom.name in (LEFT_ACTION, RIGHT_ACTION)
    return evolve(axiom, route=partial(_around_support, P, axiom)) if acts else axiom


def _around_support(
    P: Profunctor, law: Law, chosen: Sequence[Any] | None, budget: int
) -> Screening | None:
    A, B = listing(P.source.objects), listing(P.target.objects)
    if chosen is not None or A is None or B is None or len(A) * len(B) > budget:
        return None
    if not is_lawful(P.base):
        return None
    before, after = cache(accelerator(P.source).homs_to), cache(accelerator(P.target).homs_from)

    def around(a: object, b: object) -> Iterator[Case]:
        if law.name == LEFT_ACTION:
            return ((x, a, b) for x in before(a))
        return ((a, b, y) for y in after(b))

    support = ((a, b) for a in A for b in B if not P.base.is_bottom(P(a, b)))
    cases = list(islice((case for pair in support for case in around(*pair)), budget + 1))
    return _only(law, cases) if len(cases) <= budget else None


def _only(law: Law, cases: Sequence[Case]) -> Screening:
    """The answer that no other case can fail."""
    plainly = evolve(law, decide=lambda *case: not law.failure(*case))
    return Screening(Report(Verdict.PROVED, BY_SUPPORT, len(cases)), doubted(plainly, cases))
