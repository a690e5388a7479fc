"""The checker. It knows laws, and nothing of what they are about.

Each law is settled by its own route if it has one, else on every case if they fit the budget,
else on a seeded sample.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from itertools import product
from math import prod
from random import Random
from typing import Any, TypeVar

from attrs import evolve

from ... import scalars
from ...errors import InvalidInput, Undecided
from ..laws import Checkable, Law, require_members, title
from ..reports import MAX_COUNTEREXAMPLES, Counterexample, Report, Verdict
from ..sequences import identical, listed, listing

BUDGET = 250_000  # the most cases of one law that are tried one by one
SAMPLES = 2_000  # the cases of one law that are drawn past the budget
PROBES = 20  # the random objects tried as the next link of a chain

VACUOUS = "every case that was tried was vacuous for"

T = TypeVar("T")

_shared: ContextVar[dict[Hashable, Any]] = ContextVar("shared")


def check(
    thing: Checkable, objects: Iterable[Any] | None = None, *, budget: int = BUDGET, seed: int = 0
) -> Report:
    """Prove, test or refute the thing's own laws, on all of its objects or on those given.

    ``budget`` bounds the cases of each law that are tried one by one. Past it, ``seed`` picks
    a sample. Where laws range over two categories, ``objects`` may be {category: its objects}.

    >>> from enrichcat.theory import COST, TRUTH
    >>> print(check(TRUTH).verdict, check(COST, objects=[0, 1, 5]).verdict)
    proved tested
    """
    require_checkable(thing)
    if budget < 1:
        raise InvalidInput(f"the budget must be at least 1, not {budget}")
    objects = listed(objects) if isinstance(objects, Iterator) else objects
    reports, token = [], _shared.set({})
    try:
        with scalars.scope(thing.domain) as seen:
            carrier, laws = thing.carrier(), thing.laws()
            chosen = {key: listed(x) for key, x in by_owner(carrier, laws, objects).items()}
            for law in laws:
                reports.append(_settle(law, carrier, chosen, budget, Random(seed)))
                if law.prerequisite and reports[-1].verdict is Verdict.REFUTED:
                    break
    finally:
        _shared.reset(token)
    doubts = {
        "only the given objects were tried": objects is not None,
        "floats took part": not seen.exact,
        "there was no case to try": not any(report.cases for report in reports),
    }
    reports += [Report(Verdict.TESTED, "", 0, reason=why) for why, so in doubts.items() if so]
    domain = str(seen.domain) if seen.domain else ""
    return evolve(Report.merge(reports), claim=title(thing), domain=domain)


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
    owners = [carrier, *(owner for law in laws for owner in law.over)]
    if isinstance(objects, dict) and objects and all(isinstance(x, Checkable) for x in objects):
        return {id(x): each for x in owners for key, each in objects.items() if key == x}
    if objects is None:
        return {}
    return {id(x): objects for x in owners if x is carrier or x.objects() is None}


def once(key: Hashable, make: Callable[[], T]) -> T:
    """``make()``, kept until the present check ends, so that its laws can share the work."""
    shared: dict[Hashable, T] = _shared.get({})
    if key not in shared:
        shared[key] = make()
    return shared[key]


def run(law: Law, cases: Iterable[Sequence[Any]], method: str, *, complete: bool) -> Report:
    """Try a law on each case. ``complete`` says that together they would prove it."""
    count, doubt, vacuous = 0, "", not complete
    failures: list[Counterexample] = []
    for case in cases:
        count += 1
        try:
            failure = law.failure(*case)
        except Undecided as error:
            failure, doubt = None, doubt or f"{law.name}: {error}"
        vacuous = vacuous and law.is_vacuous(*case)
        if failure and not any(identical(failure.objects, seen.objects) for seen in failures):
            failures.append(failure)
            if len(failures) == MAX_COUNTEREXAMPLES:
                break
    if failures:
        return Report(Verdict.REFUTED, method, count, tuple(failures))
    if doubt:
        return Report(Verdict.UNDECIDED, method, count, reason=doubt)
    if complete:
        return Report(Verdict.PROVED, method, count)
    reason = "there were too many cases to try them all"
    if vacuous:
        reason += f"; {VACUOUS} {law.name}"
    return Report(Verdict.TESTED, method, count, reason=reason)


def _settle(
    law: Law, carrier: Checkable, chosen: Mapping[int, Sequence[Any]], budget: int, random: Random
) -> Report:
    if law.route and (report := law.route(chosen.get(id(carrier)), budget)) is not None:
        return report
    owners = law.over or (carrier,) * law.arity
    space = {
        key: _Space(x, chosen.get(key), budget) for key, x in {id(x): x for x in owners}.items()
    }
    spaces = [space[id(owner)] for owner in owners]
    pools = [each.objects for each in spaces if each.objects is not None]
    if len(pools) == len(spaces) and (size := prod(map(len, pools))) <= budget:
        if size:
            scalars.note(*map(tuple, pools))
        return run(law, product(*pools) if size else (), "every case", complete=True)
    samples = _sample(spaces, min(SAMPLES, budget), random)
    return run(law, samples, "a seeded sample of chains", complete=False)


class _Space:
    """Where one argument of a law ranges."""

    def __init__(self, owner: Checkable, chosen: Sequence[Any] | None, probes: int) -> None:
        self.owner, self.probes, self.whole = owner, probes, chosen is None
        self.objects = listing(owner.objects) if chosen is None else chosen
        if self.objects is None and owner.chain(Random(0), 1) is None:
            raise InvalidInput(
                f"{title(owner)} does not list what its laws range over, so not every case can "
                "be tried: pass some as objects=, or a strategy to enrichcat.testing.assert_laws"
            )

    def chain(self, random: Random, length: int) -> tuple[Any, ...]:
        if self.whole and (chain := self.owner.chain(random, length)) is not None:
            return chain
        assert self.objects is not None
        links = [random.choice(self.objects)]
        while len(links) < length:
            probes = (random.choice(self.objects) for _ in range(PROBES))
            links.append(next((b for b in probes if self._will_do(links[-1], b)), links[-1]))
        return tuple(links)

    def _will_do(self, a: Any, b: Any) -> bool:
        """Is b linked to a? Once the budget is spent on asking, any object will do."""
        self.probes -= 1
        try:
            return self.probes < 0 or self.owner.linked(a, b)
        except Undecided:
            return True


def _sample(spaces: Sequence[_Space], count: int, random: Random) -> Iterator[tuple[Any, ...]]:
    """Chains, so that premises hold. Every fourth case is of unrelated objects."""
    alike = all(space is spaces[0] for space in spaces)
    for turn in range(count):
        if alike and turn % 4 < 3:
            yield spaces[0].chain(random, len(spaces))
        else:
            yield tuple(space.chain(random, 1)[0] for space in spaces)
