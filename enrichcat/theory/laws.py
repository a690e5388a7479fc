"""Laws, and what a backend may propose about one.

A law is written once. The exhaustive checker, the sampler and Hypothesis all run it, and it has
the last word over every backend.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from functools import cached_property
from inspect import signature
from typing import Any, TypeAlias

from attrs import asdict, evolve, field, frozen

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..prover import symbolic
from ..scalars import Scalar
from .objects import alike
from .reports import Counterexample, Report, Verdict

GUESSES = [Fraction(n, 2) for n in (2, 4, -2, 0, 1)]  # values tried for a symbol with no domain

Case: TypeAlias = tuple[Any, ...]  # the objects at which a law is tried


@symbolic
def same(left: object, right: object) -> bool:
    """Equality: of value for numbers, with a tolerance for floats, and ``==`` for the rest."""
    if scalars.is_number(left) and scalars.is_number(right):
        return scalars.equal(left, right)
    if isinstance(left, tuple | list) and isinstance(right, tuple | list):
        is_alike = isinstance(left, tuple) == isinstance(right, tuple) and len(left) == len(right)
        return is_alike and all(map(same, left, right))
    return alike(left, right)


class Axiom(Enum):
    """The identifiers by which a backend knows the laws that it is asked about."""

    MEMBERSHIP, IDENTITY, COMPOSITION, FUNCTORIALITY, FULL_FAITHFULNESS = range(5)
    ACTION, LEFT_ACTION, RIGHT_ACTION = range(5, 8)


@frozen
class Proposal:
    """A backend's answer: the `report` is right, if the law holds at the `suspects`.

    The checker tries the plain law on those, and on so many `samples` of its own choosing. It
    samples the `premises` too, which are other laws that the answer leans on.
    """

    report: Report
    suspects: Iterable[Case] = ()
    premises: Sequence["Law"] = ()
    samples: int = 200


def proposal(method: str, cases: int, **rest: Any) -> Proposal:
    """That this method proves the law, in so many cases."""
    return Proposal(Report(Verdict.PROVED, method, cases), **rest)


class GaveUp(Exception):
    """A backend passed the budget as it listed its suspects, and so proves nothing."""


Route: TypeAlias = Callable[[Sequence[Any] | None, int], Proposal | Report | None]


@frozen
class Law:
    """A named claim: ``holds(*sides(*objects))`` for all objects.

    Parameters
    ----------
    name
        What a counterexample calls the law.
    sides
        A function of some objects that returns the two sides, as a pair.
    holds
        The comparison of the two sides. By default they must be equal.
    over
        Where each argument ranges: a category or a base. By default, over the owner's objects.
    given
        A test of the objects. The law claims nothing where it is false.
    premise
        A test of the objects. Where it is false the law is still tried, but the case is vacuous.
    prerequisite
        Whether the laws after this one mean nothing if it fails.
    of
        The structure over whose objects it ranges, if that is not the one that is checked.
    decide
        A quicker or more exact answer for one case. The checker holds it against the sides.
    route
        A function of ``(objects, budget)`` that returns a ``Report`` by a shorter proof, or None.

    >>> law = Law("commutativity", lambda a, b: (a - b, b - a))
    >>> print(law.failure(1, 2))
    commutativity fails at (1, 2): left -1, right 1
    """

    name: str
    sides: Callable[..., tuple[Any, Any]]
    holds: Callable[[Any, Any], bool] = same
    over: tuple[Any, ...] = field(default=(), kw_only=True)
    given: Callable[..., bool] | None = field(default=None, kw_only=True)
    premise: Callable[..., bool] | None = field(default=None, kw_only=True)
    prerequisite: bool = field(default=False, kw_only=True)
    of: Any = field(default=None, kw_only=True)
    decide: Callable[..., bool] | None = field(default=None, kw_only=True)
    route: Route | None = field(default=None, kw_only=True)
    key: Enum | None = field(default=None, init=False)  # which a changed copy of the law loses

    def as_axiom(self, key: Enum, of: Any = None) -> "Law":
        """This law as an axiom of a structure, whose backend may know it by the key."""
        axiom = evolve(self, of=of)
        object.__setattr__(axiom, "key", key)
        return axiom

    @cached_property
    def arity(self) -> int:
        """How many objects a case has."""
        return len(self.over) or sum(
            p.default is p.empty for p in signature(self.sides).parameters.values()
        )

    def is_vacuous(self, *objects: Any) -> bool:
        """Could this case hardly fail? A premise about one object with itself always holds."""
        if self.premise and len(objects) > 1 and all(alike(a, objects[0]) for a in objects):
            return True
        with suppress(Undecided):
            return not all(test(*objects) for test in (self.given, self.premise) if test)
        return False

    def sides_at(self, *objects: Any) -> Sequence[Any] | None:
        """The two sides at these objects, or None where the law claims nothing."""
        scalars.note(*objects)
        if self.given and not self.given(*objects):
            return None
        sides = self.sides(*objects)
        if not isinstance(sides, tuple | list) or len(sides) != 2:
            raise InvalidInput(f"the law {self.name!r} must return its two sides, as a pair")
        scalars.note(*sides)
        return sides

    def failure(self, *objects: Any) -> Counterexample | None:
        """How the law fails at these objects, if it does. Raises ``Undecided`` if unknown."""
        if (sides := self.sides_at(*objects)) is None:
            return None
        try:
            if self.holds(*sides):
                return None
            values = completed(sides, {})
        except Undecided as doubt:  # it may come with values of the symbols at which to try again
            if not doubt.values:
                raise
            values = completed(sides, doubt.values)
            if self.holds(*(scalars.substitute(side, values) for side in sides)):
                raise
        return self.counterexample(objects, sides, values)

    def counterexample(
        self, objects: Case, sides: Sequence[Any], values: Mapping[Any, Any]
    ) -> Counterexample:
        """The report of a failure, which a subclass may word in its own way."""
        return Counterexample(self.name, objects, sides[0], sides[1], values)


@frozen
class Conjecture(Law):
    """A law that is Python's own answer. Each case is read exactly too, as that may round."""

    @property
    def arity(self) -> int:
        return len(self.over)


@frozen
class _Forgiving(Law):
    def failure(self, *objects: object) -> Counterexample | None:
        found = super().failure(*objects)
        return found if found and super().failure(*map(_exact, objects)) else None


def _exact(x: object) -> object:
    return Fraction(x) if isinstance(x, float) and math.isfinite(x) else x


def despite_rounding(law: Law) -> Law:
    """The law, where a failure at floats counts only if their exact values fail too."""
    return _Forgiving(**asdict(law, recurse=False, filter=lambda field, _: field.init))


def completed(sides: Sequence[Any], known: Mapping[Any, Scalar]) -> dict[Any, Scalar]:
    """The known values of symbols, and admissible ones for the others in a law's sides."""
    symbols = {s for x in sides if scalars.is_symbolic(x) for s in x.free_symbols} - set(known)
    values, domain = dict(known), scalars.ambient()
    inside = (domain.subs(known) if known and symbols else domain).point()
    for symbol in sorted(symbols, key=str):
        for guess in [inside[symbol]] if symbol in inside else GUESSES:
            with suppress(InvalidInput):
                for x in (symbol, *sides):
                    scalars.substitute(x, {**values, symbol: guess})
                values[symbol] = guess
                break
    return values
