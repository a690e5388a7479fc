"""Where laws hold: the values of the parameters at which no case fails.

    holds(p)  =  for each law, there are no objects x with fails(p, x)

The prover gives the formula `fails`. Listed objects are tried one by one, and infinite sets of them
are quantified away.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from attrs import evolve

from ... import scalars
from ...errors import InvalidInput, Undecided
from ...progress import track
from ...scalars.allowance import SIMPLIFYING, OutOfWork, allowing, timed
from ..backends.protocol import FEW, sharing
from ..laws import Axiom, Case, Law
from ..objects import listed
from ..reports import Verdict
from ..structures import Checkable, Claim, title
from .cases import Cases
from .checker import BUDGET, by_owner, check, prover, require_checkable, work_for

if TYPE_CHECKING:
    from .universal import Failure

SEARCH, REST = 0.7, 0.1  # shares of the allowance: to find the region, and to settle doubts


class Unsettled(Undecided):
    """Only bounds were found: the laws surely hold where `holds`, and surely fail where `fails`."""

    holds: Any = False
    fails: Any = False


def where(thing: Checkable, objects: Iterable[Any] | None = None, *, budget: int = BUDGET) -> Any:
    """The condition on the parameters under which the laws hold, as a formula of sympy's.

    On the thing's domain, it is true just where `check` would prove the laws once the parameters
    had those values. With one parameter it is solved into intervals.

    If only bounds are found it raises `Undecided`, whose `holds` and `fails` say where the laws
    surely hold and where they surely fail.

    Parameters
    ----------
    thing
        A base, a category, a functor or a claim. Its sympy symbols are the parameters.
    objects
        The objects to try, in place of all, as in `check`.
    budget
        The most cases of each law that are tried one by one. It scales the limit of work too.

    Examples
    --------
    >>> from sympy import Symbol
    >>> from enrichcat import COST, FiniteCategory
    >>> p = Symbol("p", positive=True)
    >>> where(FiniteCategory("abc", [[0, 1, p], [1, 0, 1], [p, 1, 0]], COST))
    p <= 2
    """
    from .universal import Bounds

    require_checkable(thing)
    scale = work_for(budget)
    objects = listed(objects) if isinstance(objects, Iterator) else objects
    with scalars.only(scalars.ambient() & thing.domain) as seen, sharing():
        with allowing(SEARCH * scale):
            failures = list(dict.fromkeys(_failures(thing, objects, budget)))
            if doubt := _inexactness(seen):
                raise _unsettled(doubt, False, False)
            bounds = Bounds(failures, seen.footing().conditions)
        with allowing(REST * scale):
            reason = bounds.settle() or prover().disagreement()
        with allowing(SIMPLIFYING * scale):
            if not reason:
                return bounds.holds()
            if prover().disagreement():
                raise _unsettled(reason, False, False)
            raise _unsettled(reason, bounds.holds(), bounds.fails())


def _failures(thing: Checkable, objects: Any, budget: int) -> Iterator["Failure"]:
    """The ways in which a law fails, or could not be read."""
    from .universal import Failure

    carrier, laws = thing._carrier_(), thing.laws()
    chosen = {key: listed(x) for key, x in by_owner(carrier, laws, objects).items()}
    laws = claim.laws() if (claim := prover().as_read(thing, chosen, budget)) else laws
    scalars.note(thing)
    try:
        for law in track(laws, f"Reading {title(thing)}", len(laws)):
            for failure in _of_law(thing, law, Cases(law, carrier, chosen, budget), budget):
                yield failure
                if failure == Failure(True):
                    return
    except OutOfWork as error:
        yield Failure(True, str(error))


def _of_law(thing: Checkable, law: Law, cases: Cases, budget: int) -> Iterator["Failure"]:
    from .universal import Failure

    if regions := cases.regions():
        yield from prover().failures_on(law, regions)
        return
    is_few, is_affordable = map(cases.number_at_most, (min(FEW, budget), budget))
    if not is_few and is_affordable and type(law) is Law and law.key is Axiom.COMPOSITION:
        tried: Iterable[Case] = _distinct(law.of, cases.every())
    elif not is_few and _is_proved(Claim(law.name, thing, law)):
        return
    elif is_affordable:
        tried = cases.every()
    else:
        yield Failure(True, f"{law.name} has too many cases to try them all")
        return
    for case in tried:
        with timed():
            found = prover().failures_at(law, case)
        yield from found


def _distinct(C: Any, triples: Iterable[Case]) -> list[Case]:
    """One for each three homs, less those whose homs are constants that compose."""
    places, homs, found = dict[tuple[int, int], int](), dict[Any, int](), dict[Any, Case]()

    def place(a: Any, b: Any) -> int:
        if (pair := (id(a), id(b))) not in places:
            key: Any = object()  # unlike any other
            with suppress(Undecided, TypeError):
                key = (x, type(x)) if scalars.is_number(x := C.hom(a, b)) else key
            places[pair] = homs.setdefault(key, len(homs))
        return places[pair]

    def composes(*some: int) -> bool:
        if not all(i in constants for i in some):
            return False
        x, y, z = (constants[i] for i in some)
        seen.expressions.clear()  # which the base may bring in
        with suppress(Undecided, TypeError):
            return bool(V.leq(V.tensor(x, y), z)) and not seen.expressions
        return False

    with timed(), scalars.aside() as seen:
        for a, b, c in triples:
            found.setdefault((place(a, b), place(b, c), place(a, c)), (a, b, c))
        numbers = ((i, key[0]) for key, i in homs.items() if isinstance(key, tuple))
        V, constants = C.base, {i: x for i, x in numbers if not scalars.is_symbolic(x)}
        scalars.note(*constants.values())
        left = [case for some, case in found.items() if not composes(*some)]
    scalars.note(evolve(seen, expressions=set()))
    return left


def _is_proved(claim: Claim) -> bool:
    """By a backend: the budget leaves no room for cases."""
    try:
        with timed():
            return check(claim, budget=FEW).verdict is Verdict.PROVED
    except InvalidInput:  # its objects are not listed, or it rests on a law that fails
        return False


def _inexactness(seen: scalars.Scope) -> str:
    """Why no condition would be exact, or ""."""
    try:
        seen.footing().without_poles(seen.expressions)
    except Undecided as doubt:
        return str(doubt)
    floats = "floats took part, and an exact condition needs fractions"
    return min(seen.assumptions, default="") if seen.exact else floats


def _unsettled(reason: str, holds: Any, fails: Any) -> Unsettled:
    import sympy

    known = [(word, x) for word, x in (("hold", holds), ("fail", fails)) if x != sympy.false]
    said = (f"; the laws surely {word} where {x}" for word, x in known if len(str(x)) < 200)
    doubt = Unsettled(reason + "".join(said))
    doubt.holds, doubt.fails = sympy.S(holds), sympy.S(fails)
    return doubt
