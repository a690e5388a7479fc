"""Property-based verification in one line: every law of a thing, under Hypothesis."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import (
    combinations,
    combinations_with_replacement,
    islice,
    pairwise,
    permutations,
    starmap,
)
from typing import TYPE_CHECKING, Any

from attrs import evolve

from . import scalars, strategies
from .errors import InvalidInput, Undecided, require
from .theory import (
    Checkable,
    Counterexample,
    EnrichedCategory,
    Law,
    PowerSet,
    Report,
    Verdict,
    check,
    title,
)
from .theory.backends.protocol import doubted
from .theory.checking.cases import ranges
from .theory.checking.checker import backend_for, by_owner, failure_at, require_checkable, vacuous
from .theory.objects import listing
from .theory.sets import infinite

if TYPE_CHECKING:
    import hypothesis
else:
    hypothesis = require("hypothesis", "hypothesis")

st = hypothesis.strategies
Cases = Iterable[tuple[Any, ...]]

MAX_CASES = 30  # of each kind, taken from one draw
SPARE = 7  # further objects drawn, among which to look for a case whose premise holds


def assert_laws(
    thing: Checkable,
    objects: Any = None,
    *,
    chains: "hypothesis.strategies.SearchStrategy[Sequence[Any]] | None" = None,
    settings: hypothesis.settings | None = None,
) -> Report:
    """Raise ``AssertionError`` with a shrunk counterexample if a law fails, or if all of its
    cases were vacuous. Raise ``Undecided`` if a case could not be decided.

    With no strategy this is ``check``. Where that cannot prove a law on an infinite set, it draws
    from the set too.

    Parameters
    ----------
    thing
        A base, a category, a functor or a claim.
    objects
        A strategy of objects (for a base, of values), or {category: strategy}.
    chains
        A strategy of sequences of objects, each linked to the next in either direction.
    settings
        Hypothesis's settings. By default they are those of the current profile.

    >>> from enrichcat import EnrichedCategory, COST
    >>> class Squared(EnrichedCategory):
    ...     base = COST
    ...     def hom(self, a, b):
    ...         return (a - b) ** 2
    >>> assert_laws(Squared(), objects=st.integers(0, 2))
    Traceback (most recent call last):
    AssertionError: Squared: composition fails at (0, 1, 2): left 2, right 4
    """
    __tracebackhide__ = True
    require_checkable(thing)
    carrier = thing._carrier_()
    if objects is not None or chains is not None:
        return _accept(_drawn(thing, objects, chains, settings))
    if isinstance(carrier, PowerSet) and len(carrier.items) > 5:
        return _accept(_drawn(thing, strategies.values(carrier), None, settings))
    report = check(thing)
    if report.verdict is Verdict.TESTED and _is_infinite(thing):
        _accept(_drawn(thing, None, None, settings))
    return _accept(report)


def _is_infinite(thing: Checkable) -> bool:
    carrier = thing._carrier_()
    return any(infinite(each.objects()) for law in thing.laws() for each in ranges(law, carrier))


def _drawn(thing: Checkable, objects: Any, chains: Any, settings: Any) -> Report:
    reports, carrier = [], thing._carrier_()
    with scalars.scope(thing.domain) as seen:
        laws = thing.laws()
        given = by_owner(carrier, laws, objects)
        for law in laws:
            reports.append(_search(law, _cases(law, carrier, given, chains), settings))
            if reports[-1].counterexamples:
                break
    domain = "; ".join(map(str, seen.domains))
    return evolve(Report.merge(reports), claim=title(thing), domain=domain)


def _accept(report: Report) -> Report:
    __tracebackhide__ = True
    if not report:
        raise AssertionError(f"{report.claim}: {report.counterexamples[0]}")
    if report.vacuous:
        raise AssertionError(
            f"{report.claim}: every case that was tried was vacuous for {report.vacuous[0]}, "
            "so nothing was tested. Draw objects that are related, or pass chains="
        )
    return report


def _cases(law: Law, carrier: Checkable, given: dict[int, Any], chains: Any) -> Any:
    """A strategy of runs of cases."""
    owners = ranges(law, carrier)
    if not owners or not all(owner is carrier for owner in owners):
        return st.tuples(*(_objects(owner, given) for owner in owners)).map(lambda case: [case])
    arity, options = len(owners), []
    if chains is not None:
        options.append(_strategy(chains, "chains").map(partial(_along, arity)))
    if chains is None or given:
        most = arity + (SPARE if law.premise else 0)
        pools = st.lists(_objects(carrier, given), min_size=arity, max_size=most)
        options.append(pools.map(partial(_among, carrier, arity)))
    return st.one_of(options)


def _among(carrier: Checkable, arity: int, pool: list[Any]) -> Cases:
    """The first objects in every order, and then the chains that the spare ones make."""
    if _is_chain(carrier, pool[0]):
        yield from _along(arity, pool[0])
        return
    yield from islice(permutations(pool[:arity]), MAX_CASES)

    @cache
    def linked(i: int, j: int) -> bool:
        with suppress(Undecided):
            return carrier._linked_(pool[i], pool[j])
        return True

    spare = (places for places in permutations(range(len(pool)), arity) if max(places) >= arity)
    chained = (places for places in spare if all(starmap(linked, pairwise(places))))
    yield from (tuple(pool[i] for i in places) for places in islice(chained, MAX_CASES))


def _is_chain(carrier: Checkable, drawn: Any) -> bool:
    """Is this no object but a sequence of them, such as operators?"""
    return (
        isinstance(drawn, tuple | list)
        and isinstance(carrier, EnrichedCategory)
        and listing(carrier.objects) is None
        and drawn not in carrier
        and all(each in carrier for each in drawn)
    )


def _objects(owner: Checkable, given: dict[int, Any]) -> Any:
    if id(owner) in given:
        return _strategy(given[id(owner)], "objects")
    if described := infinite(owner.objects()):
        return st.randoms(use_true_random=False).map(described.draw)
    if not (own := listing(owner.objects)):
        raise InvalidInput(f"{title(owner)} lists no objects: pass a strategy as objects=")
    return st.integers(0, len(own) - 1).map(own.__getitem__)


def _strategy(given: object, name: str) -> Any:
    if not isinstance(given, st.SearchStrategy):
        raise InvalidInput(
            f"{name}= must be a Hypothesis strategy, not {type(given).__name__}: "
            "wrap a collection in sampled_from"
        )
    return given


def _along(arity: int, chain: Iterable[Any]) -> Cases:
    links = tuple(chain)
    choose: Any = combinations if len(links) >= arity else combinations_with_replacement
    forward = list(islice(choose(links, arity), MAX_CASES))
    return forward + [case[::-1] for case in forward if arity > 1]


def _search(law: Law, strategy: Any, settings: hypothesis.settings | None) -> Report:
    count, doubt, is_vacuous, decide = 0, "", True, backend_for(law).decider(law)
    found: list[Counterexample] = []

    def fails(cases: Cases) -> bool:
        nonlocal count, doubt, is_vacuous
        for case in cases:
            count += 1
            try:
                cleared = decide and not any(True for _ in doubted(law, decide, [case]))
                with scalars.only(
                    scalars.ambient()
                ):  # so that one case's large floats excuse no other
                    failure = None if cleared else failure_at(law, case)
                if failure:
                    found.append(failure)
                    return True
            except Undecided as error:
                doubt = doubt or f"{law.name}: {error}"
            is_vacuous = is_vacuous and law.is_vacuous(*case)
        return False

    try:
        # The last call of `fails` is on the smallest example.
        quiet = hypothesis.settings(settings, deadline=None, database=None)
        hypothesis.find(strategy, fails, settings=quiet)
    except hypothesis.errors.NoSuchExample:
        if doubt:
            return Report(Verdict.UNDECIDED, "Hypothesis", count, reason=doubt)
        report = Report(Verdict.TESTED, "Hypothesis", count, reason="only drawn objects were tried")
        return vacuous(report, law) if is_vacuous else report
    return Report(Verdict.REFUTED, "Hypothesis", count, (found[-1],))
