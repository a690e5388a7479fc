"""The checker. It knows laws, and nothing of what they are about.

A plain law is tried on every case if they fit the budget, and else on a seeded sample. A
backend may answer for it instead, and `_Trial.accept` is the one place that takes its word.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, takewhile
from math import inf
from random import Random
from time import monotonic
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from ... import scalars
from ...errors import InvalidInput, TooLarge, Undecided
from ...progress import track
from ...scalars.allowance import OutOfWork, allowing
from ..backends.protocol import FEW, Backend, backend_of, doubted, once, sharing
from ..laws import Case, Conjecture, GaveUp, Law, Proposal
from ..objects import alike, listed, listing
from ..reports import MAX_COUNTEREXAMPLES, Counterexample, Deferred, Report, Verdict
from ..sets import Region, infinite
from ..structures import Checkable, require_members, title
from .cases import Cases, ranges

if TYPE_CHECKING:
    from .universal import Prover

BUDGET = 250_000  # the most cases of one law that are tried one by one
SAMPLES = 2_000  # the cases of one law that are drawn past the budget
SAMPLING_TIME, LEAST_SAMPLE = 3, 20  # seconds for one check to sample infinite sets; cases anyway
LEAST_WORK = 0.2  # the share of its default allowance that the solver has under any budget
PATIENCE = 3  # cases whose sides are undecided, after which a decider is left to answer

EVERY_CASE, SAMPLE = "every case", "a seeded sample of chains"
TOO_MANY = "there were too many cases to try them all"


def check(
    thing: Checkable,
    objects: Iterable[Any] | None = None,
    *,
    budget: int = BUDGET,
    seed: int = 0,
    plain: bool = False,
) -> Report:
    """Prove, test or refute the laws of a base, a category, a functor or a claim.

    The report's verdict is `proved` if every case holds in exact arithmetic, `tested` if nothing
    failed in a sample, a subset or floats, `refuted` with a counterexample, or `undecided`.

    Parameters
    ----------
    thing
        What has the laws. Only its own are checked: a functor's do not include its categories'.
    objects
        The objects to try, in place of all. For two categories it may be {category: objects}.
    budget
        The most cases of each law that are tried one by one. It scales the solver's limit too.
    seed
        Picks the sample that is drawn past the budget.
    plain
        Use the definitions alone, with no backend or shortcut.

    >>> from enrichcat.theory import COST, TRUTH
    >>> print(check(TRUTH).verdict, check(COST, objects=[0, 1, 5]).verdict)
    proved tested
    """
    require_checkable(thing)
    scale = work_for(budget)
    objects = listed(objects) if isinstance(objects, Iterator) else objects
    start = scalars.Origin(scalars.ambient() & thing.domain)
    with allowing(scale):
        # A failure counts only on all the domains and with all the floats that it meets.
        while True:
            with scalars.only(start.domain) as seen, sharing() as shared:
                scalars.note(start)
                trial = partial(_Trial, budget, seed, seen)
                reports = list(_each_law(thing, objects, plain, trial))
            start, before = seen.origin(), start
            if start == before or all(map(_holds, reports)):
                break
    # Python's run takes `if s` one way for all values of s.
    if start.domain or (seen.expressions and seen.expressions - _names(thing._carrier_())):
        given = by_owner(thing._carrier_(), thing.laws(), objects)
        if claim := prover().as_read(thing, given, budget):
            return check(claim, objects, budget=budget, seed=seed)
    domain = start.domain
    doubts = {
        "only the given objects were tried": objects is not None,
        "floats took part": not seen.exact,
        "there was no case to try": not any(report.cases for report in reports),
        **dict.fromkeys(sorted(seen.assumptions), True),
    }
    limits = [Report(Verdict.TESTED, "", 0, reason=why) for why, so in doubts.items() if so]
    try:
        domain.without_poles(seen.expressions)
    except Undecided as doubt:
        limits.append(Report(Verdict.UNDECIDED, "", 0, reason=str(doubt)))
    return evolve(
        Report.merge([*reports, *limits]),
        claim=title(thing),
        domain=str(domain) if domain else "",
        formulas=Deferred(shared[prover].formulas) if prover in shared else {},
    )


def _names(carrier: Checkable) -> set[Any]:
    """The expressions that a base lists. They are its values, and stand for no numbers."""
    tables = getattr(getattr(carrier, "base", carrier), "_tables_", None)
    return set(filter(scalars.is_symbolic, tables.values if tables else ()))


def work_for(budget: int) -> float:
    """The multiple of its default allowance that the solver has under a budget."""
    if budget < 1:
        raise InvalidInput(f"the budget must be at least 1, not {budget}")
    return max(budget / BUDGET, LEAST_WORK)


def _holds(report: Report) -> bool:
    return report.verdict in (Verdict.PROVED, Verdict.TESTED)


def _each_law(
    thing: Checkable, objects: Any, plain: bool, terms: Callable[..., "_Trial"]
) -> Iterator[Report]:
    carrier, laws = thing._carrier_(), thing.laws()
    trial = terms(carrier, {key: listed(x) for key, x in by_owner(carrier, laws, objects).items()})
    for law in track(laws, f"Checking {title(thing)}", len(laws)):
        try:
            answer = None if plain else trial.by_backend(law)
            reports = trial.plainly(law) if answer is None else [answer]
        except OutOfWork as error:
            reports = [Report(Verdict.UNDECIDED, "", 0, reason=str(error))]
        yield from reports
        if law.prerequisite and any(each.counterexamples for each in reports):
            return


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
    try:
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
    except GaveUp:
        if not failures:
            raise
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

    def plainly(self, law: Law) -> list[Report]:
        """By the definitions alone."""
        if regions := self._cases(law).regions():
            return self._for_all(law, regions)
        if not law.arity and infinite(self.carrier.objects()):  # to be read as its fellows are
            proof, _ = prover().for_all(law, ())
            if proof.verdict is Verdict.PROVED:
                return [proof]
        cases, best = self._affordable(law)
        found = run(law, cases, best.method)
        return [best if found.verdict is Verdict.PROVED else found]

    def _for_all(self, law: Law, regions: Sequence[Region]) -> list[Report]:
        """By formulas. Where that proof stops, on the cases in its way, and then on a sample."""
        proof, suspects = prover().for_all(law, regions)
        if proof.verdict is Verdict.PROVED:
            return [proof]
        found = run(law, suspects, proof.method, 1, prover().failure_or_crash)
        if found.verdict is Verdict.REFUTED:
            return [evolve(found, cases=proof.cases)]
        sample = self._cases(law).sample(min(SAMPLES, self.budget), Random(self.seed))
        end = once(SAMPLE, lambda: monotonic() + SAMPLING_TIME * max(1, self.budget / BUDGET))
        timely = chain(islice(sample, LEAST_SAMPLE), takewhile(lambda _: monotonic() < end, sample))
        examine = partial(prover().failure_or_crash, is_sample=True)
        return [proof, found, run(law, timely, SAMPLE, examine=examine)]

    def _cases(self, law: Law) -> Cases:
        return Cases(law, self.carrier, self.chosen, self.budget)

    def _affordable(self, law: Law) -> tuple[list[Case], Report]:
        """The cases to try one by one, and the report if all of them hold."""
        cases = self._cases(law)
        if cases.number_at_most(self.budget):
            every = list(cases.every())
            return every, Report(Verdict.PROVED, EVERY_CASE, len(every))
        sample = list(cases.sample(min(SAMPLES, self.budget), Random(self.seed)))
        report = Report(Verdict.TESTED, SAMPLE, len(sample), reason=TOO_MANY)
        return sample, vacuous(report, law) if all(law.is_vacuous(*c) for c in sample) else report

    def by_backend(self, law: Law) -> Report | None:
        """By a proof of all cases at once, or else by a decider of each, if there is either."""
        backend, owner = backend_for(law), self.carrier if law.of is None else law.of._carrier_()
        decide = backend.decider(law)
        answer = backend.prove(law, self.chosen.get(id(owner)), self.budget)
        if not isinstance(answer, Proposal | None):
            raise InvalidInput(
                f"the backend or the route for {law.name} gave a {type(answer).__name__}: "
                "`prove` returns a Proposal or None, and a route may return a Report too"
            )
        report = None if answer is None else self.accept(law, answer, decide is not None)
        if report is None and decide and not self._cases(law).regions():
            cases, best = self._affordable(law)
            best = evolve(best, method=f"{best.method}, by a decider")
            return self.accept(law, Proposal(best, doubted(law, decide, cases)), True)
        return report

    def accept(self, law: Law, answer: Proposal, has_decider: bool) -> Report | None:
        """A backend's answer, as far as the plain law bears it out. None if it shows nothing."""
        claim = answer.report
        try:
            suspects = run(law, _suspects(law, answer, self.budget), claim.method)
        except GaveUp:
            return None
        if failures := suspects.counterexamples:  # one that is no case of the law shows nothing
            has = self._cases(law).has
            real = tuple(each for each in failures if has(each.objects))
            return evolve(suspects, cases=claim.cases, counterexamples=real) if real else None
        if suspects.verdict is not Verdict.PROVED:
            return evolve(suspects, cases=claim.cases)
        if not _holds(claim):  # it has no counterexample to show
            return claim if claim.verdict is Verdict.UNDECIDED else None
        own = self._spot_check(law, answer.samples, has_decider)
        if own is not None and own.verdict is not Verdict.PROVED:
            return own
        for premise in answer.premises:
            found = self._spot_check(premise, answer.samples, premise.key is not None)
            if found is not None and found.verdict is not Verdict.PROVED:
                return _disputed(law, found)
        return own if own is not None and own.method == EVERY_CASE else claim

    def _spot_check(self, law: Law, samples: int, has_decider: bool) -> Report | None:
        """The plain law, on every case if they are few, and else on a sample.

        None if that says nothing: it is undecided, or it needs floats where a decider needs none.
        """
        cases = self._cases(law)
        if cases.number_at_most(min(FEW, self.budget)):
            tried, method = cases.every(), EVERY_CASE
        else:
            tried, method = cases.sample(min(samples, self.budget), Random(self.seed)), SAMPLE
        try:
            with scalars.aside() as seen:
                found = run(law, tried, method, PATIENCE if has_decider else inf)
        except TooLarge:
            return None
        if found.verdict is not Verdict.UNDECIDED and (seen.exact or not has_decider):
            scalars.note(seen)
            return found
        return _disputed(law, found) if found.counterexamples and self.seen.exact else None


def _disputed(law: Law, found: Report) -> Report:
    why = found.reason or f"a shortcut disagrees with the definitions: {found.counterexamples[0]}"
    return Report(Verdict.UNDECIDED, found.method, found.cases, reason=f"{law.name}: {why}")


def _suspects(law: Law, answer: Proposal, budget: int) -> Iterator[Case]:
    for case in islice(rest := iter(answer.suspects), budget):
        if not (isinstance(case, tuple | list) and len(case) == law.arity):
            raise InvalidInput(
                f"a suspect for {law.name} is a tuple of {law.arity} objects, not {case!r:.80}"
            )
        yield case
    if next(rest, None) is not None:
        raise GaveUp


def vacuous(report: Report, law: Law) -> Report:
    reason = f"every case that was tried was vacuous for {law.name}"
    return evolve(report, reason=reason, vacuous=(law.name,))


class _Options(Backend):
    """The `route` and the `decide` of a law that is no axiom, as a backend."""

    def prove(self, law: Law, objects: Sequence[Any] | None, budget: int) -> Proposal | None:
        answer = None if law.route is None else law.route(objects, budget)
        if isinstance(answer, Report):
            return Proposal(answer, [each.objects for each in answer.counterexamples])
        return answer

    def decider(self, law: Law) -> Callable[..., bool] | None:
        return law.decide


def backend_for(law: Law) -> Backend:
    return _Options(law) if law.key is None or law.of is None else backend_of(law.of)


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
