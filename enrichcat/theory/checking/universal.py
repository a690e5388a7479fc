"""Laws for all values: of the elements of infinite sets, and of symbols.

A law is translated into the condition under which it fails, and is proved if that has no solution.
A solution refutes nothing by itself. It is a case, which is tried like any other.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, pairwise
from random import Random
from typing import Any, NamedTuple

import sympy
from attrs import evolve

from ... import scalars
from ...errors import EnrichcatError, InvalidInput, Undecided
from ...prover.formulas import as_lambda
from ...prover.marks import is_users
from ...prover.numbers import Number
from ...prover.paths import (
    Ambiguous,
    Outcome,
    Pole,
    Stop,
    current,
    is_unknown,
    unknown,
    unknowns_in,
)
from ...prover.translator import Translator
from ...prover.validation import disagreement
from ...scalars.allowance import OutOfWork
from ...scalars.exact import solver, terms
from ...scalars.exact.conditions import of_term, readable, simplified
from ...scalars.exact.projection import cells
from ...scalars.exact.signs import related
from ...scalars.exact.solving import inhabitant, inside
from ...scalars.exact.terms import Term
from ...scalars.kinds import Conditions, Point, to_sympy
from ..backends.protocol import is_lawful
from ..laws import Axiom, Case, Conjecture, Law, completed
from ..objects import listed, listing
from ..reports import Counterexample, Report, Verdict, show
from ..sets import Region
from ..structures import Checkable, Claim, title
from .cases import Cases, ranges

BY_FORMULAS = "all values, by formulas"
MAX_SHOWN = 32  # symbols of a domain to which a counterexample gives values, needed or not
MAX_READ = 10_000  # cases of a law that are all searched for a branch on a symbol's form
MAX_VIEWS = 50_000  # that the lenient translator remembers from one case to the next
GUESSES, GUESS = (None, -1, 0, 1, None), 1 / 40  # the ends of intervals; the allowance for each
CRASHES = (ArithmeticError, ValueError, LookupError, TypeError, AssertionError, RuntimeError)
_UNCONFIRMED = "the solver's counterexample could not be confirmed"


class _Witness(NamedTuple):
    """An outcome, and a point of the domain that has it."""

    outcome: Outcome
    point: Point


class Failure(NamedTuple):
    """A law fails where the `guard` holds. If there is a `doubt`, it could not be read there."""

    guard: Term
    doubt: str = ""


class _Run(NamedTuple):
    """One run of a law. It has no sides where it claims nothing."""

    holds: bool = True
    sides: Sequence[Any] = ()


def _run(law: Law, case: Case) -> _Run:
    sides = law.sides_at(*case)
    return _Run() if sides is None else _Run(bool(law.holds(*sides)), sides)


def _run_copy(translator: Translator, law: Law, case: Case) -> _Run:
    given, sides_at, holds = map(translator.lift, (law.given, law.sides, law.holds))
    if given is not None and not given(*case):
        return _Run()
    left, right = sides_at(*case)
    return _Run(bool(holds(left, right)), (left, right))


def _read(translator: Translator, law: Law, case: Case) -> list[Outcome]:
    return translator.run(lambda: _run_copy(translator, law, translator.lift(case)))


def _fails(outcome: Outcome) -> bool:
    return isinstance(outcome.value, _Run) and not outcome.value.holds


def _ends(outcome: Outcome) -> bool:
    return isinstance(outcome.value, BaseException)


class _Unknowns:
    """Gives the elements of sets their numbers."""

    def __init__(self, translator: Translator) -> None:
        self._translator, self._indices = translator, count()
        self.choose, self.assume = current().choose, current().assume

    def number(self, assumption: str) -> Number:
        return Number(terms.symbol(unknown(next(self._indices), assumption)))

    def known(self, x: Any) -> Any:
        scalars.note(x)
        return self._translator.lift(x, computed=True)


class Prover:
    """The translations of one check. Proofs are strict, and single cases are lenient."""

    def __init__(self) -> None:
        self._strict, self._lenient = Translator(strict=True), Translator(strict=False)
        self._reporting: set[object] = set()  # claims that return reports, which need no reading
        self._validated: dict[object, str] = {}

    # All values

    def for_all(self, law: Law, regions: Sequence[Region]) -> tuple[Report, list[Case]]:
        """A proof on infinite sets, or else why there is none, and the cases in its way."""
        with scalars.scope() as seen:
            outcomes, cases = self._translate(law, regions)
            outcomes = _off_poles(outcomes, seen)
        find = partial(_witness, outcomes, conditions=seen.footing().conditions)
        witnesses, reason = [], _UNCONFIRMED
        try:
            if first := find(lambda outcome: _fails(outcome) or _ends(outcome)):
                witnesses.append(first)
            elif not (reason := self.disagreement()):
                return Report(Verdict.PROVED, BY_FORMULAS, len(outcomes)), []
        except (Undecided, OutOfWork) as doubt:
            reason = str(doubt)
        if witnesses and _ends(witnesses[0].outcome):  # it may also fail where it can be read
            reason = _explained(witnesses[0].outcome.value)
            with suppress(Undecided, OutOfWork):
                witnesses += filter(None, [find(_fails)])
        suspects = [self._at(cases[id(outcome)], point) for outcome, point in witnesses]
        reason = f"the proof stopped: {reason.replace('; ', ', ')}"
        report = Report(Verdict.TESTED, BY_FORMULAS, len(outcomes), reason=reason)
        return report, [case for case in suspects if isinstance(case, tuple)]

    def _translate(
        self, law: Law, regions: Sequence[Region]
    ) -> tuple[list[Outcome], dict[int, Any]]:
        """What comes of the law on each path, and by the id of each outcome, its case."""
        translator, outcomes, cases = self._strict, list[Outcome](), {}

        def elements() -> Case:
            unknowns = _Unknowns(translator)
            return tuple(region.element(unknowns) for region in regions)

        def attempt(is_inside: Term, case: Any) -> _Run:
            current().assume(is_inside)
            if isinstance(case, BaseException):
                raise case
            return _run_copy(translator, law, case)

        for is_inside, case in translator.run(elements):
            for outcome in translator.run(partial(attempt, is_inside, case)):
                outcomes.append(outcome)
                cases[id(outcome)] = case
        return outcomes, cases

    def _at(self, case: Any, point: Point) -> Any:
        """The case at a point. An unknown that has no value there does not matter, and is 0."""

        def evaluate(x: Term) -> Term:
            return terms.at(dict.fromkeys(unknowns_in(x), sympy.S.Zero) | point)(x)

        return self._strict.concrete(case, evaluate)

    def _users_formulas(self) -> list[tuple[Any, Any]]:
        made = self._strict.formulas.items()
        return [(key, formula) for key, formula in made if formula and is_users(key[0])]

    def disagreement(self) -> str:
        """How a formula differs from the user's function, or ""."""
        for key, formula in self._users_formulas():
            if key not in self._validated:
                self._validated[key] = disagreement(self._strict, key[0], formula)
        return next(filter(None, self._validated.values()), "")

    def formulas(self) -> dict[str, Any]:
        """Those of users' functions, by name. One that has several says what sets them apart."""
        found: dict[str, Any] = {}
        for (function, _), formula in self._users_formulas():
            code, given = function.__code__, formula.arguments[0]
            names = [*code.co_varnames[: code.co_argcount], *(f"x{i}" for i in range(len(given)))]
            fixed, written = as_lambda(formula, names) or ("", None)
            is_a_case = fixed and "oo" not in fixed and function.__name__ in found
            if written is not None and not is_a_case and written not in found.values():
                name = function.__name__ + f" at {fixed}" * bool(fixed)
                names = [name, *(f"{name} ({n})" for n in range(2, len(found) + 2))]
                found[next(each for each in names if each not in found)] = written
        return found

    # Listed objects

    def as_read(self, thing: Checkable, given: Mapping[int, Any], budget: int) -> Claim | None:
        """Its laws, to be read exactly at each case, if Python would take one branch for all.

        That is so where users' code asks `if s` or `s == 0` of a symbol.
        """
        carrier, laws = thing._carrier_(), thing.laws()
        chosen = {key: listed(x) for key, x in given.items()}
        with scalars.aside(), scalars.only(scalars.ambient() & thing.domain):
            if not any(_sees_forms(law, carrier, chosen, budget) for law in laws):
                return None
        return Claim(title(thing), thing, *(_to_be_read(law, carrier) for law in laws))

    # One case

    def failure(self, law: Law, case: Case, *, is_sample: bool = False) -> Counterexample | None:
        """How the law fails at a case, by Python's run and by the exact reading together.

        Where they differ the reading stands, if it was exact throughout and Python's run may not
        have been. In a sample, a case that Python passes is not read.
        """
        plain = _caught(law, case) if is_sample or law.sides in self._reporting else None
        is_passed = is_sample and isinstance(plain, _Run) and plain.holds
        if is_passed or (law.sides in self._reporting and _is_report(plain)):
            return _as_reported(law, case, plain)
        if len(self._lenient.lifted) > MAX_VIEWS:
            self._lenient = Translator(strict=False)
        translator = self._lenient
        with scalars.scope() as seen:  # first, as Python's run may change the data
            outcomes = _off_poles(_read(translator, law, case), seen)
        if _is_report(plain := _caught(law, case) if plain is None else plain):
            self._reporting.add(law.sides)
            return _as_reported(law, case, plain)
        return _reconciled(translator, law, case, plain, outcomes, seen.footing().conditions)

    def failure_or_crash(
        self, law: Law, case: Case, *, is_sample: bool = False
    ) -> Counterexample | None:
        """The same, at a case that the user did not choose: an error there is no verdict."""
        try:
            return self.failure(law, case, is_sample=is_sample)
        except EnrichcatError:
            raise
        except CRASHES as error:
            raise Undecided(f"it raises {_named(error)} at {_shown(case)}") from None

    def by_cases(self, law: Law, case: Case, doubt: Undecided) -> Counterexample | None:
        """How a law fails at objects with symbols, where its sides or their order vary."""
        with scalars.scope() as seen:
            outcomes = _off_poles(self._lenient.run(partial(_run, law, case)), seen)
        if (found := _settled(outcomes, seen.footing().conditions, doubt)) is None:
            return None
        if isinstance(value := found.outcome.value, Stop):
            raise Undecided(f"its cases could not be settled: {value}")
        if isinstance(value, BaseException):
            raise value
        return _counterexample(law, case, value.sides, found.point)

    # Where a law fails

    def failures_on(self, law: Law, regions: Sequence[Region]) -> list[Failure]:
        """In terms of the parameters, and of unknown elements of the sets."""
        return _failures(law, self._translate(law, regions)[0], is_one_case=False)

    def failures_at(self, law: Law, case: Case) -> list[Failure]:
        """In terms of the parameters. The case is read as `check` would read it."""
        translator = self._lenient
        if not isinstance(law, Conjecture):
            outcomes = translator.run(partial(_run, law, case))
            if not any(isinstance(each.value, TypeError) for each in outcomes):
                return _failures(law, outcomes)
        outcomes = _read(translator, law, case)
        if len(outcomes) > 1:
            scalars.note(0.5 if translator.has_rounded else None, *case)
            doubt = translator.improvised
            return [Failure(True, f"{law.name}: {doubt}")] if doubt else _failures(law, outcomes)
        try:
            found = self.failure(law, case)
        except Undecided as error:
            return [Failure(True, f"{law.name}: {error}")]
        if found and any(each.values for each in getattr(found.left, "counterexamples", ())):
            return [Failure(True, "a report is about all values of the symbols at once")]
        return [Failure(True)] if found else []


def _to_be_read(law: Law, carrier: Checkable) -> Law:
    if type(law) is not Law:
        return law
    kept: Any = {"given": law.given, "premise": law.premise, "prerequisite": law.prerequisite}
    return Conjecture(law.name, law.sides, law.holds, over=ranges(law, carrier), **kept)


def _sees_forms(law: Law, carrier: Checkable, chosen: Mapping[int, Any], budget: int) -> bool:
    """Of many cases, those are read at which Python's run meets new expressions."""
    try:
        cases = Cases(law, carrier, chosen, budget)
    except InvalidInput:  # its objects are not listed
        return False
    if type(law) is not Law or cases.regions():
        return False
    if law.key is Axiom.COMPOSITION and is_lawful(law.of.base):  # an earlier law has read its homs
        return False
    translator, met = Translator(strict=False, wary=False), set[frozenset[Any]]()
    owners = [x for owner in (carrier, *law.over) for x in (owner, getattr(owner, "base", owner))]
    names = set().union(*map(_names, owners))
    is_few, is_affordable = map(cases.number_at_most, (MAX_READ, budget))
    for case in cases.every() if is_affordable else cases.sample(MAX_READ // 10, Random(0)):
        if not is_few:
            with scalars.aside() as seen, suppress(EnrichcatError, *CRASHES):
                law.sides_at(*case)
            if (expressions := frozenset(seen.expressions)) in met:
                continue
            met.add(expressions)
        _read(translator, law, case)
        if translator.equated - names or not translator.has_read_users:
            break
    return bool(translator.equated - names) and translator.has_read_users


def _names(owner: Any) -> set[Any]:
    """What it lists, if that is symbols alone. They name objects or values, and are no numbers."""
    some = listing(owner.objects) or ()
    return set(some) if all(isinstance(x, sympy.Symbol) for x in some) else set()


def _off_poles(outcomes: Sequence[Outcome], seen: scalars.Scope) -> list[Outcome]:
    """The other outcomes. The parameters at which some objects meet a pole leave the domain."""
    poles = terms.some(each.guard for each in outcomes if isinstance(each.value, Pole))
    if poles is False:
        return list(outcomes)
    known = seen.footing().conditions
    try:
        if unknowns := unknowns_in(poles):
            poles = terms.some(cells(poles, unknowns, readable(known)))
        scalars.note(scalars.Domain.of(simplified(of_term(terms.negation(poles)), known)))
    except (Undecided, OutOfWork):
        return list(outcomes)
    return [each for each in outcomes if not isinstance(each.value, Pole)]


def _failures(law: Law, outcomes: Sequence[Outcome], *, is_one_case: bool = True) -> list[Failure]:
    """The paths of one case exclude each other and leave no gap, so the fewer can say it.

    A law does not hold at a pole that it meets.
    """
    outcomes = [Outcome(x, _Run(False) if isinstance(y, Pole) else y) for x, y in outcomes]
    failing = [each.guard for each in outcomes if _fails(each)]
    others = [each.guard for each in outcomes if not _fails(each)]
    if is_one_case and len(others) < len(failing):
        failing = [terms.negation(terms.some(others))]
    found = [Failure(terms.some(failing))] if failing else []
    for guard, error in filter(_ends, outcomes):
        if not isinstance(error, (Stop, EnrichcatError, *CRASHES)):
            raise error
        found.append(Failure(guard, f"{law.name}: {_explained(error)}"))
    return found


class Bounds:
    """The parameters at which some failures occur, and those at which none does."""

    def __init__(self, failures: Sequence[Failure], conditions: Conditions) -> None:
        self._conditions = conditions
        self._open = [each for each in failures if each.doubt]
        guards = sorted(
            (x for x, doubt in failures if not doubt), key=lambda x: getattr(x, "size", 0)
        )
        self._failing = [x for x in guards if not unknowns_in(x)]
        self._doubtful: list[Term] = []
        for guard in filter(unknowns_in, guards):
            if doubt := self._cover(guard, self._failing):
                self._open.append(Failure(guard, doubt))

    def _rest(self, guard: Term) -> Term:
        """What is left of the domain, as far as it bears on a guard."""
        left = terms.negation(terms.some(self._failing))
        near = related(terms.symbols(guard) | terms.symbols(left), self._conditions)
        return terms.every([readable(near), left])

    def _cover(self, guard: Term, found: list[Term]) -> str:
        """Add the cells in which some objects meet the guard. Say why, if there may be more."""
        try:
            for cell in cells(guard, unknowns_in(guard), self._rest(guard)):
                found.append(cell)
        except (Undecided, OutOfWork) as doubt:
            return str(doubt)
        return ""

    def _is_excluded(self, guard: Term, share: float | None = None) -> bool:
        with suppress(Undecided, OutOfWork):
            return solver.solve(terms.every([self._rest(guard), guard]), share) is None
        return False

    def settle(self) -> str:
        """Why the bounds differ, or "". A doubt does not matter where another law fails."""
        left = [each for each in self._open if not self._is_excluded(each.guard)]
        self._doubtful = [self._outer(x) if unknowns_in(x) else x for x, _ in left]
        return left[0].doubt if left else ""

    def _outer(self, guard: Term) -> Term:
        """A condition that holds wherever objects meet the guard, from a few simple guesses."""
        guesses = [
            guess
            for p in map(terms.symbol, terms.ordered(terms.symbols(guard) - unknowns_in(guard)))
            for low, high in pairwise(GUESSES)
            for guess in (
                terms.every(
                    [low is None or terms.less(low, p), high is None or terms.less(p, high)]
                ),
                high is not None and terms.equal(p, high),
            )
        ]
        safe = (x for x in guesses if self._is_excluded(terms.every([x, guard]), GUESS))
        return terms.negation(terms.some(safe))

    def holds(self) -> Any:
        unsafe = terms.some([*self._failing, *self._doubtful])
        return simplified(of_term(terms.negation(unsafe)), self._conditions)

    def fails(self) -> Any:
        return simplified(of_term(terms.some(self._failing)), self._conditions)


def _reconciled(
    translator: Translator,
    law: Law,
    case: Case,
    plain: Any,
    outcomes: Sequence[Outcome],
    conditions: Conditions,
) -> Counterexample | None:
    """What follows from Python's run, which is `plain`, and the outcomes of the exact reading."""
    is_exact = scalars.is_exact(case) and not (translator.improvised or translator.has_rounded)
    may_differ = translator.may_differ or isinstance(plain, Undecided)
    if translator.has_rounded:
        scalars.note(0.5)  # any float: the answer is no proof
    found = _settled(outcomes, conditions, plain)
    agrees = isinstance(plain, _Run) and plain.holds == (found is None)
    if found and _ends(found.outcome):
        _unread(plain, found.outcome.value, case, may_differ=may_differ)
    elif not (agrees or (is_exact and may_differ)):
        why = Stop(translator.improvised or "its exact reading differs")
        _unread(plain, why, case, may_differ=may_differ)
    elif found:
        sides = plain.sides if agrees else translator.concrete(found.outcome.value.sides)
        return _counterexample(law, case, sides, found.point)
    return None


def _is_report(run: Any) -> bool:
    return isinstance(run, _Run) and any(isinstance(side, Report) for side in run.sides)


def _as_reported(law: Law, case: Case, run: Any) -> Counterexample | None:
    return None if run.holds else law.counterexample(case, run.sides, {})


def _caught(law: Law, case: Case) -> Any:
    """Python's run, or an error that exact reading might not raise.

    It takes one branch for all values of a symbol, so the poles that it meets are not recorded.
    """
    with scalars.aside() as seen:
        try:
            found: Any = _run(law, case)
        except (Undecided, TypeError, ArithmeticError, ValueError) as error:
            if isinstance(error, EnrichcatError) and not isinstance(error, Undecided):
                raise
            found = error
    scalars.note(evolve(seen, expressions=set()))
    return found


def _unread(plain: Any, why: BaseException, case: Case, *, may_differ: bool) -> None:
    """Python's run alone neither proves nor refutes."""
    if isinstance(plain, TypeError) and may_differ and not isinstance(why, TypeError):
        raise Undecided(f"Python cannot branch on symbols, and {_explained(why)}")
    if isinstance(plain, BaseException):
        raise plain
    if isinstance(why, Ambiguous):
        raise Undecided(str(why))
    if not plain.holds:
        raise Undecided(f"Python has it fail at {_shown(case)}, but {_explained(why)}")
    scalars.note(scalars.Assumed(f"it may rest on rounding or on a form, as {_explained(why)}"))


def _settled(outcomes: Sequence[Outcome], conditions: Conditions, doubt: object) -> _Witness | None:
    """A failure that some values of the symbols give; or else an ending; or else None."""
    hint = {s: to_sympy(x) for s, x in (getattr(doubt, "values", None) or {}).items()}
    find = partial(_witness, outcomes, conditions=conditions, share=solver.QUESTION, hint=hint)
    return find(_fails) or find(_ends)


def _witness(
    outcomes: Sequence[Outcome],
    is_wanted: Callable[[Outcome], bool],
    conditions: Conditions,
    share: float | None = None,
    hint: Point | None = None,
) -> _Witness | None:
    """For one of the wanted outcomes, or None if no point of the domain has any.

    Raises `Undecided` if the solver's point could not be confirmed.
    """
    wanted = list(filter(is_wanted, outcomes))
    if not (somewhere := terms.some(each.guard for each in wanted)):
        return None
    near = related(terms.symbols(somewhere), conditions)
    whole = terms.every([somewhere, readable(near)])
    point: Any = (inhabitant(near) | hint) if hint else {}
    if not (terms.symbols(whole) <= point.keys() and solver.is_solution(whole, point)):
        if (found := solver.solve(whole, share)) is None:
            return None
        point = solver.simplest(whole, found)
    if point is None or not inside({x: v for x, v in point.items() if not is_unknown(x)}, near):
        raise Undecided(_UNCONFIRMED)
    at = terms.at(point)
    return _Witness(next(each for each in wanted if at(each.guard)), point)


def _counterexample(law: Law, case: Case, sides: Sequence[Any], point: Point) -> Counterexample:
    values: Mapping[Any, Any] = {symbol: scalars.scalar(x) for symbol, x in point.items()}
    if values and len(others := scalars.ambient().point()) <= MAX_SHOWN:
        values = {**others, **values}
    return law.counterexample(case, sides, completed(sides, values))


def _explained(error: BaseException) -> str:
    """An error of the copy's may hold symbolic values, which cannot be printed outside its run."""
    if not all(type(argument) is str for argument in error.args):
        return f"it raises {type(error).__name__}"
    return str(error) if isinstance(error, Stop | Undecided) else f"it raises {_named(error)}"


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}({str(error)[:80]!r})"


def _shown(case: Case) -> str:
    return f"({', '.join(map(show, case))})"
