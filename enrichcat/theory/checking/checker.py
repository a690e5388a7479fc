"""The checker. It knows laws, and nothing of what they are about.

A plain law is tried on every case if they fit the budget, and else on a seeded sample. An
accelerator may answer for it instead, and `_Trial.accept` is the one place that takes its word.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import partial, singledispatch
from itertools import chain, islice, takewhile
from math import inf
from random import Random
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import evolve, frozen

from ... import scalars
from ...errors import InvalidInput, TooLarge, Undecided
from ...progress import track
from ...scalars.allowance import OutOfWork, allowing
from ..laws import Case, Checkable, Conjecture, GaveUp, Law, Screening, require_members, title
from ..sets import Region, infinite
from ..structures.equality import alike
from ..structures.listing import listed, listing
from .cases import Cases, ranges
from .reports import MAX_COUNTEREXAMPLES, Counterexample, Deferred, Report, Verdict

if TYPE_CHECKING:
    from .universal import Prover

BUDGET = 250_000  # the most cases of one law that are tried one by one
SAMPLES = 2_000  # the cases of one law that are drawn past the budget
FEW = 2_000  # up to this many cases, an accelerator's answer is checked on every one
SAMPLING_TIME, LEAST_SAMPLE = 3, 20  # seconds for one check to sample infinite sets; cases anyway
LEAST_WORK = 0.2  # the share of its default allowance that the solver has under any budget
PATIENCE = 3  # cases whose sides are undecided, after which a decider is left to answer

EVERY_CASE, SAMPLE = "every case", "a seeded sample of chains"
VACUOUS = "every case that was tried was vacuous for"

T = TypeVar("T")

_shared: ContextVar[dict[object, Any]] = ContextVar("shared")


def check(
    thing: Checkable,
    objects: Iterable[Any] | None = None,
    *,
    budget: int = BUDGET,
    seed: int = 0,
    plain: bool = False,
) -> Report:
    """Prove, test or refute the thing's own laws, on all of its objects or on those given.

    ``budget`` bounds the cases of each law that are tried one by one. Past it, ``seed`` picks
    a sample. Where laws range over two categories, ``objects`` may be {category: its objects}.
    ``plain`` uses the definitions alone, with no route or shortcut.

    >>> from enrichcat.theory import COST, TRUTH
    >>> print(check(TRUTH).verdict, check(COST, objects=[0, 1, 5]).verdict)
    proved tested
    """
    require_checkable(thing)
    if budget < 1:
        raise InvalidInput(f"the budget must be at least 1, not {budget}")
    objects = listed(objects) if isinstance(objects, Iterator) else objects
    domain, precision = thing.domain, thing._precision_
    with allowing(max(budget / BUDGET, LEAST_WORK)):
        while True:  # a failure counts only on all the domains and precisions that it meets
            with scalars.only(scalars.ambient() & domain) as seen:
                scalars.note(precision)
                report = _all_laws(thing, objects, plain, partial(_Trial, budget, seed, seen))
            domain, start, precision = seen.footing(), (seen.domain, precision), seen.precision
            if (domain, precision) == start or report.verdict in (Verdict.PROVED, Verdict.TESTED):
                break
    doubts = {
        "only the given objects were tried": objects is not None,
        "floats took part": not seen.exact,
        "there was no case to try": not report.cases,
        **dict.fromkeys(sorted(seen.assumptions), True),
    }
    limits = [Report(Verdict.TESTED, "", 0, reason=why) for why, so in doubts.items() if so]
    try:
        domain.without_poles(seen.expressions)
    except Undecided as doubt:
        limits.append(Report(Verdict.UNDECIDED, "", 0, reason=str(doubt)))
    report = Report.merge([report, *limits])
    return evolve(report, claim=title(thing), domain=str(domain) if domain else "")


def _all_laws(
    thing: Checkable, objects: Any, plain: bool, terms: Callable[..., "_Trial"]
) -> Report:
    reports, token = [], _shared.set({})
    try:
        carrier, laws = thing._carrier_(), thing.laws()
        chosen = {key: listed(x) for key, x in by_owner(carrier, laws, objects).items()}
        trial = terms(carrier, chosen)
        for law in track(laws, f"Checking {title(thing)}", len(laws)):
            try:
                reports.append(trial.plainly(law) if plain else trial.settle(equipped(law)))
            except OutOfWork as error:
                reports.append(Report(Verdict.UNDECIDED, "", 0, reason=str(error)))
            if law.prerequisite and reports[-1].verdict is Verdict.REFUTED:
                break
        formulas = Deferred(prover().formulas) if prover in _shared.get() else {}
    finally:
        _shared.reset(token)
    return evolve(Report.merge(reports), formulas=formulas)


def prover() -> "Prover":
    """That of the present check."""
    from .universal import Prover

    return once(prover, Prover)


def run(
    law: Law,
    cases: Iterable[Case],
    method: str,
    patience: float = inf,
    examine: Callable[[Law, Case], Counterexample | None] | None = None,
) -> Report:
    """Try the plain law on each case, or else quickly, until so many have been undecided."""
    count, doubts = 0, list[str]()
    failures: list[Counterexample] = []
    for case in cases:
        count += 1
        try:
            is_worth_cases = patience == inf and len(doubts) < PATIENCE
            failure = (examine or partial(failure_at, quickly=not is_worth_cases))(law, case)
        except Undecided as doubt:
            failure = None
            doubts.append(f"{law.name}: {doubt}")
        if failure and not any(alike(failure.objects, seen.objects) for seen in failures):
            failures.append(failure)
        if len(failures) == MAX_COUNTEREXAMPLES or len(doubts) >= patience:
            break
    if failures:
        return Report(Verdict.REFUTED, method, count, tuple(failures))
    if doubts:
        return Report(Verdict.UNDECIDED, method, count, reason=doubts[0])
    return Report(Verdict.PROVED, method, count)


def failure_at(law: Law, case: Case, *, quickly: bool = False) -> Counterexample | None:
    """How the plain law fails, if it does. What varies with the symbols is split into cases."""
    if isinstance(law, Conjecture):
        return prover().failure(law, case)
    try:
        return law.failure(*case)
    except Undecided as doubt:
        if quickly or scalars.current_path():
            raise
        hint = doubt
    except TypeError:  # which Python raises if it is to branch on a symbol
        hint = None
    return prover().by_cases(law, case, hint) if hint else prover().failure(law, case)


@frozen
class _Trial:
    """The terms on which one check tries its laws."""

    budget: int
    seed: int
    seen: scalars.Scope
    carrier: Checkable
    chosen: Mapping[int, Sequence[Any]]

    def plainly(self, law: Law) -> Report:
        if regions := self._cases(law).regions():
            return self._for_all(law, regions)
        if not law.arity and infinite(self.carrier.objects()):  # to be read as its fellows are
            proof, _ = prover().for_all(law, ())
            if proof.verdict is Verdict.PROVED:
                return proof
        cases, best = self._affordable(law)
        found = run(law, cases, best.method)
        return best if found.verdict is Verdict.PROVED else found

    def _for_all(self, law: Law, regions: Sequence[Region]) -> Report:
        """By formulas. Where that proof stops, on the cases in its way, and then on a sample."""
        proof, suspects = prover().for_all(law, regions)
        if proof.verdict is Verdict.PROVED:
            return proof
        found = run(law, suspects, proof.method, 1, prover().failure_or_crash)
        if found.verdict is Verdict.REFUTED:
            return evolve(found, cases=proof.cases)
        sample = self._cases(law).sample(min(SAMPLES, self.budget), Random(self.seed))
        end = once(SAMPLE, lambda: monotonic() + SAMPLING_TIME * max(1, self.budget / BUDGET))
        timely = chain(islice(sample, LEAST_SAMPLE), takewhile(lambda _: monotonic() < end, sample))
        examine = partial(prover().failure_or_crash, is_sample=True)
        return Report.merge([proof, found, run(law, timely, SAMPLE, examine=examine)])

    def _cases(self, law: Law) -> Cases:
        return Cases(law, self.carrier, self.chosen, self.budget)

    def _affordable(self, law: Law) -> tuple[list[Case], Report]:
        """The cases to try one by one, and the report if all of them hold."""
        cases = self._cases(law)
        if cases.number_at_most(self.budget):
            every = list(cases.every())
            return every, Report(Verdict.PROVED, EVERY_CASE, len(every))
        sample = list(cases.sample(min(SAMPLES, self.budget), Random(self.seed)))
        reason = "there were too many cases to try them all"
        if all(law.is_vacuous(*case) for case in sample):
            reason += f"; {VACUOUS} {law.name}"
        return sample, Report(Verdict.TESTED, SAMPLE, len(sample), reason=reason)

    def settle(self, law: Law) -> Report:
        """By the law's route, or else by its decider, or else plainly."""
        if law.route:
            owner = self.carrier if law.of is None else law.of._carrier_()
            answer = law.route(self.chosen.get(id(owner)), self.budget)
            if isinstance(answer, Report):
                answer = Screening(answer, [each.objects for each in answer.counterexamples])
            if answer is not None and (report := self.accept(law, answer)) is not None:
                return report
        if law.decide and not self._cases(law).regions():
            cases, best = self._affordable(law)
            if (report := self.accept(law, Screening(best, doubted(law, cases)))) is not None:
                return report
        return self.plainly(law)

    def accept(self, law: Law, answer: Screening) -> Report | None:
        """An accelerator's answer, as far as the plain law bears it out. None if it gave up."""
        claim, suspects = answer.report, _Finished(answer.suspects)
        found = run(law, suspects, claim.method)
        if found.verdict is not Verdict.PROVED:
            return evolve(found, cases=claim.cases)
        if claim.verdict is Verdict.UNDECIDED:
            return claim
        if not suspects.finished or (found.cases and self.seen.expressions):
            return None  # with symbols, a doubt may be one that only cases could settle
        disputes = []
        if found.cases or claim.verdict is Verdict.REFUTED:
            disputes.append("it finds a failure where there is none")
        for each in (law, *answer.premises):
            found, is_sure = self._confront(each, answer.examples if each is law else (), answer)
            if each is law and is_sure and found.verdict is Verdict.REFUTED:
                return found
            if each is law and is_sure and found.method == EVERY_CASE:
                claim = found
            if is_sure or self.seen.exact:  # floats may differ from floats, and prove nothing
                disputes += map(str, found.counterexamples[:1])
        if disputes:
            reason = f"{law.name}: a shortcut disagrees with the definitions: {disputes[0]}"
            return Report(Verdict.UNDECIDED, answer.report.method, claim.cases, reason=reason)
        return claim

    def _confront(
        self, law: Law, examples: Sequence[Case], answer: Screening
    ) -> tuple[Report, bool]:
        """The plain law, on every case if they are few and else on a sample; and if that counts.

        It does not if it is undecided, or if it needed floats where a decider needs none.
        """
        cases = self._cases(law)
        if cases.number_at_most(min(FEW, self.budget)):
            tried, method = cases.every(), EVERY_CASE
        else:
            sample = cases.sample(min(answer.samples, self.budget), Random(self.seed), light=True)
            tried, method = chain(examples, sample), SAMPLE
        with scalars.aside() as seen:
            try:
                found = run(law, tried, method, PATIENCE if law.decide else inf)
            except TooLarge as error:
                found = Report(Verdict.UNDECIDED, method, 0, reason=str(error))
        is_sure = found.verdict is not Verdict.UNDECIDED and (seen.exact or not law.decide)
        if is_sure:
            scalars.note(seen)
        return found, is_sure


class _Finished(Iterable[Case]):
    """Suspects, and afterwards whether they were all listed."""

    def __init__(self, suspects: Iterable[Case]) -> None:
        self._suspects, self.finished = suspects, False

    def __iter__(self) -> Iterator[Case]:
        try:
            yield from self._suspects
        except GaveUp:
            return
        self.finished = True


def doubted(law: Law, cases: Iterable[Case]) -> Iterator[Case]:
    """The cases that the law's decider does not pass. Where it cannot tell, the sides may."""
    assert law.decide is not None
    decide = scalars.noting(law.decide)
    for case in cases:
        try:
            passed = (law.given and not law.given(*case)) or decide(*case)
        except Undecided:
            passed = run(law, [case], "").verdict is Verdict.PROVED
        if not passed:
            yield case


@singledispatch
def equip(structure: object, axiom: Law) -> Law:
    """An axiom with its route and its decider. Each kind of structure registers its own."""
    return axiom


def equipped(law: Law) -> Law:
    return law if law.route or law.decide or not law.is_axiom() else equip(law.of, law)


def once(key: object, make: Callable[[], T]) -> T:
    """``make()``, kept until the present check ends, so that its laws can share the work."""
    shared: dict[object, T] = _shared.get({})
    if key not in shared:
        shared[key] = make()
    return shared[key]


def require_checkable(thing: object) -> None:
    if isinstance(thing, type) and issubclass(thing, Checkable):
        raise InvalidInput(f"{thing.__name__} is a class: check an instance of it")
    if not isinstance(thing, Checkable):
        raise InvalidInput(
            f"only a base, a category, a functor or a claim has laws, not {type(thing).__name__}"
        )
    require_members(thing)


def by_owner(carrier: Checkable, laws: Sequence[Law], objects: Any) -> dict[int, Any]:
    """What was passed as ``objects``, under the id of each category or base that it is for.

    Unless it names them, it is for the carrier, and for any other that lists no objects.
    """
    if objects is None:
        return {}
    every = [carrier, *(owner for law in laws for owner in ranges(law, carrier))]
    if isinstance(objects, dict) and objects and all(isinstance(x, Checkable) for x in objects):
        return {id(x): each for x in every for key, each in objects.items() if key == x}
    return {id(x): objects for x in every if x == carrier or listing(x.objects) is None}
