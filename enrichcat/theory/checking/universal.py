"""Laws for all values: of the elements of infinite sets, and of symbols.

The law runs on stand-ins, once for each path through it. Each path is then run again on one of
its real points, through the plain law. Only that run may refute, and the two must agree.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ... import scalars
from ...errors import EnrichcatError, Undecided
from ...scalars.cases.forms import questions
from ...scalars.cases.frames import blamed
from ...scalars.cases.paths import Path, Pinned, explore
from ...scalars.cases.unknowns import StandIns, Values, value_at
from ...scalars.cases.watching import watched
from ...scalars.exact.points import inhabitant, inside
from ...scalars.kinds import Stopped, to_sympy
from ..laws import Case, Law, same
from ..sets import Picker, Region
from .reports import Counterexample, Report, Verdict, show
from .witnesses import completed

BY_CASES = "all values, by cases"
MAX_STOPS = 50  # paths that cannot be followed to their end, each of which still gives a point
MAX_SHOWN = 32  # symbols of a domain to which a counterexample gives values, needed or not
CRASHES = (ArithmeticError, ValueError, LookupError, TypeError, AssertionError, RuntimeError)


class _Run(NamedTuple):
    """One run of a law. It has no sides where it claims nothing."""

    sides: Sequence[Any] = ()
    holds: bool = True


class _Finding(NamedTuple):
    failure: Counterexample | None = None
    crash: str = ""  # what the plain law raised
    stop: str = ""  # why the path shows nothing


def for_all(law: Law, regions: Sequence[Region]) -> Report:
    """Prove or refute a law on infinite sets. If it is only tested, the reason says why."""
    count, stops, crashes = 0, list[str](), list[str]()
    try:
        for finding in explore(partial(_along, law, regions)):
            count += 1
            if finding.failure:
                return Report(Verdict.REFUTED, BY_CASES, count, (finding.failure,))
            crashes += [finding.crash] if finding.crash else []
            stops += [finding.stop] if finding.stop else []
            if len(stops) + len(crashes) > MAX_STOPS:
                break
    except Stopped as stop:
        stops.append(_explained(stop))
    if crashes:
        return Report(Verdict.UNDECIDED, BY_CASES, count, reason=crashes[0])
    if stops:
        return Report(Verdict.TESTED, BY_CASES, count, reason=stops[0])
    return Report(Verdict.PROVED, BY_CASES, count)


def _along(law: Law, regions: Sequence[Region], path: Path) -> _Finding:
    general, stop = _Run(), ""
    with scalars.along(path) as seen:
        case = _elements(regions, picker := StandIns(path))
        try:
            with watched(picker.stand_in):
                general = _run(law, case)
            path.require_footing(seen)
        except (Stopped, Exception) as error:  # the real point will tell whose fault it is
            stop = _explained(error)
    pinned = path.pinned(simplest=bool(stop) or not general.holds)
    case = _elements(regions, Values(pinned.afresh()))
    try:
        particular = _run_at(law, regions, case, pinned)
    except (Stopped, Undecided) as error:
        return _Finding(stop=stop or _explained(error))
    except EnrichcatError:
        raise
    except CRASHES as error:
        return _Finding(crash=crashed(law, case, error))
    if general.holds != particular.holds and _misjudges(law, case, pinned):
        if stop:
            return _Finding(stop=stop)
        with scalars.along(pinned):
            particular = _run(law, _elements(regions, StandIns(pinned.afresh())))
    if not particular.holds:
        return _Finding(_counterexample(law, case, particular, pinned))
    if not stop and not _agree(general, particular, pinned):
        stop = f"the proof stopped: {law.name} differs on stand-ins and at {_shown(case)}"
    if not stop:
        scalars.note(seen)
    return _Finding(stop=stop)


def _elements(regions: Sequence[Region], picker: Picker) -> Case:
    return tuple(region.element(picker) for region in regions)


def _run(law: Law, case: Case) -> _Run:
    sides = law.sides_at(*case)
    return _Run() if sides is None else _Run(sides, bool(law.holds(*sides)))


def _run_at(law: Law, regions: Sequence[Region], case: Case, pinned: Pinned) -> _Run:
    """The plain law at a point."""
    with scalars.along(pinned) as seen:
        try:
            run = _run(law, case)
        except TypeError:  # Python cannot compare a parameter, unless with a number that knows it
            if not pinned.parameters:
                raise
            run = _run(law, _elements(regions, StandIns(pinned.afresh())))
    scalars.note(seen)
    return run


def _misjudges(law: Law, case: Case, pinned: Pinned) -> bool:
    """Whether the plain law takes equal numbers for unequal, such as (√2 + 1)(√2 − 1) and 1."""
    with scalars.along(pinned):
        with questions() as asked, suppress(TypeError):
            _run(law, case)
        return asked.equates_forms()


def _agree(general: _Run, particular: _Run, pinned: Pinned) -> bool:
    """In the verdict, and in those of the sides that are numbers."""
    if general.holds != particular.holds or len(general.sides) != len(particular.sides):
        return False
    pairs = (
        (value_at(one, pinned.point), value_at(other, pinned.point))
        for one, other in zip(general.sides, particular.sides, strict=True)
    )
    return all(same(*pair) for pair in pairs if all(map(_is_constant, pair)))


def _is_constant(x: object) -> bool:
    if isinstance(x, tuple):
        return all(map(_is_constant, x))
    return scalars.is_number(x) and not scalars.is_symbolic(x)


def _counterexample(law: Law, case: Case, run: _Run, pinned: Pinned) -> Counterexample:
    sides = [value_at(side, {}) for side in run.sides]
    values = {symbol: scalars.scalar(value) for symbol, value in pinned.parameters.items()}
    if values and len(others := scalars.ambient().point()) <= MAX_SHOWN:
        values = others | values
    return Counterexample(law.name, case, sides[0], sides[1], completed(sides, values))


def _explained(error: BaseException) -> str:
    place = error.place if isinstance(error, Stopped) else ""
    place = place or blamed(error.__traceback__)
    cause = str(error) if isinstance(error, Stopped | Undecided) else _named(error)
    if "unhashable type: 'Unknown'" in cause:
        cause = "a look-up needs the value of a number"
    return f"the proof stopped{f' at {place}' if place else ''}: {cause.replace('; ', ', ')}"


def crashed(law: Law, case: Case, error: Exception) -> str:
    place = blamed(error.__traceback__)
    return f"{law.name} raises {_named(error)} at {_shown(case)}{f', on {place}' if place else ''}"


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}({str(error)[:80]!r})"


def _shown(case: Case) -> str:
    return f"({', '.join(map(show, case))})"


def by_cases(law: Law, case: Case, hint: Mapping[Any, Any] | None) -> Counterexample | None:
    """How a law fails at objects with symbols, where its sides or their order vary with those.

    The `hint` is a point at which some comparison goes the other way. It is tried first.
    """

    def at(pinned: Pinned) -> Counterexample | None:
        with scalars.along(pinned) as seen:
            run = _run(law, case)
        scalars.note(seen)
        return None if run.holds else _counterexample(law, case, run, pinned)

    def on(path: Path) -> Counterexample | None:
        with scalars.along(path) as seen:
            holds = _run(law, case).holds
        scalars.note(seen)
        if holds:
            return None
        if (failure := at(path.pinned(simplest=True))) is None:
            raise Stopped("a case that fails has no point that does")
        return failure

    conditions = scalars.ambient().conditions
    point = inhabitant(conditions) | {s: to_sympy(x) for s, x in (hint or {}).items()}
    with suppress(Stopped, Undecided):
        if inside(point, conditions) and (failure := at(Pinned(point, (), point))):
            return failure
    try:
        return next(filter(None, explore(on, wary=True)), None)
    except Stopped as stop:
        raise Undecided(f"its cases could not be settled: {stop}") from None
