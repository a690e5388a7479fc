"""Laws, and the things that have them.

A law is written once. The exhaustive checker, the sampler and Hypothesis all run it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property
from inspect import signature
from random import Random
from typing import Any, TypeAlias

from attrs import evolve, field, frozen

from .. import scalars
from ..errors import InvalidInput, Undecided
from .reports import Counterexample, Report
from .sequences import identical

GUESSES = [Fraction(n, 2) for n in (2, 4, -2, 0, 1)]  # values tried for a symbol with no domain

Route: TypeAlias = Callable[[Sequence[Any] | None, int], Report | None]

_comparing: ContextVar[tuple[tuple[int, int], ...]] = ContextVar("comparing", default=())


def same(left: Any, right: Any) -> bool:
    """Equality: of value for numbers, with a tolerance for floats, and ``==`` for the rest."""
    if scalars.is_number(left) and scalars.is_number(right):
        return scalars.equal(left, right)
    return identical(left, right)


def note_values(*values: Any) -> None:
    """Tell the check in progress of any floats in these, also in a plain object's attributes."""
    scalars.note(*values)


@frozen
class Law:
    """A named claim: ``holds(*sides(*objects))`` for all objects.

    >>> law = Law("commutativity", lambda a, b: (a - b, b - a))
    >>> print(law.failure(1, 2))
    commutativity fails at (1, 2): left -1, right 1

    ``over`` says where each argument ranges, by default over the objects of the law's owner.
    The law claims nothing where ``given(*objects)`` is false. Where ``premise(*objects)`` is
    false it is still tried, but the case is vacuous. ``decide(*objects)`` answers in place
    of ``holds`` where the sides are costly or inexact. ``route(objects, budget)`` may settle the
    law for all of those objects (None: the owner's own) by a shorter proof, or return None.
    The laws after a ``prerequisite`` mean nothing if it fails.
    """

    name: str
    sides: Callable[..., tuple[Any, Any]]
    holds: Callable[[Any, Any], bool] = same
    over: tuple["Checkable", ...] = field(default=(), kw_only=True)
    given: Callable[..., bool] | None = field(default=None, kw_only=True)
    premise: Callable[..., bool] | None = field(default=None, kw_only=True)
    decide: Callable[..., bool] | None = field(default=None, kw_only=True)
    route: Route | None = field(default=None, kw_only=True)
    prerequisite: bool = field(default=False, kw_only=True)

    @cached_property
    def arity(self) -> int:
        parameters = signature(self.sides).parameters.values()
        return len(self.over) or sum(p.default is p.empty for p in parameters)

    def is_vacuous(self, *objects: Any) -> bool:
        """Could this case hardly fail? A premise about one object with itself always holds."""
        if self.premise and len(objects) > 1 and all(identical(a, objects[0]) for a in objects):
            return True
        with suppress(Undecided):
            return not all(test(*objects) for test in (self.given, self.premise) if test)
        return False

    def failure(self, *objects: Any) -> Counterexample | None:
        """How the law fails at these objects, if it does. Raises ``Undecided`` if unknown."""
        if self.given and not self.given(*objects):
            return None
        try:
            if self._holds_at(objects):
                return None
        except Undecided as doubt:
            return self._failure_at(objects, doubt)
        left, right = self._sides(objects)
        return Counterexample(self.name, objects, left, right, _point((left, right), {}))

    def _sides(self, objects: tuple[Any, ...]) -> tuple[Any, Any]:
        sides = self.sides(*objects)
        if not isinstance(sides, tuple | list) or len(sides) != 2:
            raise InvalidInput(f"the law {self.name!r} must return its two sides, as a pair")
        return sides

    def _holds_at(self, objects: tuple[Any, ...]) -> bool:
        if self.decide:
            return self.decide(*objects)
        left, right = self._sides(objects)
        note_values(left, right)
        return self.holds(left, right)

    def _failure_at(self, objects: tuple[Any, ...], doubt: Undecided) -> Counterexample:
        """Confirm that the law fails at the values of the symbols that came with a doubt."""
        if doubt.values:
            sides = self._sides(objects)
            values = _point(sides, doubt.values)
            if not self.holds(*(scalars.substitute(x, values) for x in sides)):
                return Counterexample(self.name, objects, *sides, values)
        raise doubt


def despite_rounding(law: Law) -> Law:
    """A law about numbers, where a failure at floats counts only if their exact values fail too."""

    def exact(x: Any) -> Any:
        return Fraction(x) if isinstance(x, float) and math.isfinite(x) else x

    def decide(*values: Any) -> bool:
        return not (law.failure(*values) and law.failure(*map(exact, values)))

    return evolve(law, decide=decide)


def _point(sides: tuple[Any, Any], known: Mapping[Any, Any]) -> dict[Any, Any]:
    """The known values of symbols, and admissible ones for the others in these sides."""
    symbols = {s for x in sides if scalars.is_symbolic(x) for s in x.free_symbols} - set(known)
    values, left = dict(known), scalars.ambient()
    inside = (left.subs(known) if known and symbols else left).point()
    for symbol in sorted(symbols, key=str):
        guesses = [inside[symbol]] if symbol in inside else GUESSES
        for guess in guesses:
            with suppress(InvalidInput):
                for x in (symbol, *sides):
                    scalars.substitute(x, {**values, symbol: guess})
                values[symbol] = guess
                break
    return values


class Checkable(scalars.Holder, ABC):
    """Whatever ``check`` accepts: it has laws, and objects for them to range over."""

    domain: scalars.Domain = scalars.EVERYWHERE  # the values that its symbols may take

    @abstractmethod
    def laws(self) -> Sequence[Law]:
        """Its own laws. Extend them with ``(*super().laws(), Law(...))``."""

    def objects(self) -> Iterable[Any] | None:
        """All the objects, or None where they cannot be listed."""
        return None

    def carrier(self) -> "Checkable":
        """The thing over whose objects the laws range: for a functor, its source."""
        return self

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        """Random objects, each linked to the next, or None to have the checker search for some."""
        return None

    def linked(self, a: Any, b: Any) -> bool:
        """Does a case that has b after a test something?"""
        return True

    def _title_(self) -> str:
        """The claim that its laws make, as a report names it."""
        return type(self).__name__

    def __repr__(self) -> str:
        return f"<{title(self)}>"


def title(thing: Checkable) -> str:
    """What reports and messages call it."""
    return thing._title_()


def require_members(thing: Checkable) -> None:
    """Refuse a user's attribute that hides a member on which the package relies."""
    name = type(thing).__name__
    for method in ("objects", "laws", "carrier", "chain", "linked", "canonical"):
        if hasattr(thing, method) and not callable(getattr(thing, method)):
            raise InvalidInput(
                f"{name}.{method} must be a method: give your attribute another name"
            )
    if not isinstance(thing.domain, scalars.Domain):
        raise InvalidInput(
            f"{name}.domain is for the Domain of its symbols: give your attribute another name"
        )


class Structure(Checkable):
    """A base or a category. Two are equal if one class made them from equal parts."""

    def _parts(self) -> Any:
        state: Any = object.__getstate__(self)
        held, slots = state if isinstance(state, tuple) else (state, {})
        return {
            name: part
            for name, part in {**(held or {}), **slots}.items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self):
            return False
        if (pair := (id(self), id(other))) in _comparing.get():  # a part refers back to the whole
            return True
        token = _comparing.set((*_comparing.get(), pair))
        try:
            return identical(self._parts(), other._parts())
        finally:
            _comparing.reset(token)

    def __hash__(self) -> int:
        return hash(type(self))


class Claim(Checkable):
    """Some laws about the objects of another thing, under a name."""

    def __init__(self, title: str, about: Checkable, *laws: Law) -> None:
        self._title, self._about, self._laws = title, about, laws
        self.domain = about.domain

    def laws(self) -> Sequence[Law]:
        return self._laws

    def carrier(self) -> Checkable:
        return self._about.carrier()

    def _title_(self) -> str:
        return self._title
