"""Laws, and the things that have them.

A law is written once. The exhaustive checker, the sampler and Hypothesis all run it, and it has
the last word over every accelerator.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from inspect import isfunction, signature
from operator import is_
from random import Random
from typing import Any, ClassVar, TypeAlias

from attrs import field, frozen

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..prover import symbolic
from .accelerators.shortcuts import Shortcut
from .checking.reports import Counterexample, Report
from .checking.witnesses import completed
from .structures.equality import Value, alike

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


@frozen
class Screening:
    """An accelerator's answer: the `report` is right, but for the `suspects`, which seem to fail.

    The checker tries the plain law on those, on the `examples`, and on so many `samples` of its
    own choosing. It tries the `premises` in the same way: other laws that the answer leans on.
    """

    report: Report
    suspects: Iterable[Case] = ()
    premises: Sequence["Law"] = ()
    examples: Sequence[Case] = ()
    samples: int = 200


class GaveUp(Exception):
    """An accelerator passed the budget as it listed its suspects, and so proves nothing."""


Route: TypeAlias = Callable[[Sequence[Any] | None, int], Screening | Report | None]


@frozen
class Law:
    """A named claim: ``holds(*sides(*objects))`` for all objects.

    >>> law = Law("commutativity", lambda a, b: (a - b, b - a))
    >>> print(law.failure(1, 2))
    commutativity fails at (1, 2): left -1, right 1

    ``over`` says where each argument ranges, by default over the objects of the law's owner.
    The law claims nothing where ``given(*objects)`` is false. Where ``premise(*objects)`` is
    false it is still tried, but the case is vacuous. The laws after a ``prerequisite`` mean
    nothing if it fails. ``of`` is the structure whose axiom it is.

    Two options accelerate it. ``decide(*objects)`` answers for one case, where the sides are
    costly or inexact. ``route(objects, budget)`` may answer for all of those objects (None: the
    owner's own) by a shorter proof, or return None.
    """

    name: str
    sides: Callable[..., tuple[Any, Any]]
    holds: Callable[[Any, Any], bool] = same
    over: tuple["Checkable", ...] = field(default=(), kw_only=True)
    given: Callable[..., bool] | None = field(default=None, kw_only=True)
    premise: Callable[..., bool] | None = field(default=None, kw_only=True)
    prerequisite: bool = field(default=False, kw_only=True)
    of: "Checkable | None" = field(default=None, kw_only=True)
    decide: Callable[..., bool] | None = field(default=None, kw_only=True)
    route: Route | None = field(default=None, kw_only=True)
    _as_made: tuple[object, ...] = field(kw_only=True, eq=False, repr=False, alias="_as_made")

    @_as_made.default
    def _statement(self) -> tuple[object, ...]:
        return self.name, self.sides, self.holds, self.given, self.over, self.of

    def is_axiom(self) -> bool:
        """Is it one of this package's own, and does it still say what it said?"""
        ours = str(getattr(self.sides, "__module__", "")).startswith("enrichcat.")
        return ours and all(map(is_, self._as_made, self._statement()))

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
        return Counterexample(self.name, objects, sides[0], sides[1], values)


@frozen
class Conjecture(Law):
    """A law that is Python's own answer. Each case is read exactly too, as that may round."""

    @property
    def arity(self) -> int:
        return len(self.over)


class Checkable(Value, scalars.Holder, ABC):
    """Whatever ``check`` accepts: it has laws, and objects for them to range over."""

    domain: scalars.Domain = scalars.EVERYWHERE  # the values that its symbols may take
    _shortcuts_: ClassVar[tuple[Shortcut, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        """Note every hom and every image, so that no float or domain gets past a check."""
        super().__init_subclass__(**options)
        for name in ("hom", "__call__"):
            if isfunction(method := vars(cls).get(name)):
                setattr(cls, name, scalars.noting(method))
        for name, member in vars(cls).items():
            if isinstance(member, Shortcut):
                member.pin(cls, name)
        members = (member for kind in cls.__mro__ for member in vars(kind).values())
        cls._shortcuts_ = tuple(member for member in members if isinstance(member, Shortcut))

    @abstractmethod
    def laws(self) -> Sequence[Law]:
        """Its own laws. Extend them with ``(*super().laws(), Law(...))``."""

    def objects(self) -> Iterable[Any] | None:
        """All the objects: a collection, a set of sympy's, or None where they are not known."""
        return None

    def _carrier_(self) -> "Checkable":
        """The thing over whose objects the laws range: for a functor, its source."""
        return self

    def _linked_(self, a: Any, b: Any) -> bool:
        """Does a case that has b after a test something?"""
        return True

    def _chain_(self, random: Random, length: int) -> Case | None:
        """Random objects, each linked to the next, or None to have the checker find some."""
        return None

    def _title_(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return f"<{title(self)}>"


def title(thing: Checkable) -> str:
    """What reports and messages call it."""
    return thing._title_()


def require_members(thing: Checkable) -> None:
    """Refuse a user's attribute that hides a part of the mathematics."""
    name = type(thing).__name__
    for method in ("objects", "laws", "canonical"):
        if not callable(getattr(thing, method, id)):
            raise InvalidInput(
                f"{name}.{method} must be a method: give your attribute another name"
            )
    if not isinstance(thing.domain, scalars.Domain):
        raise InvalidInput(
            f"{name}.domain is for the Domain of its symbols: give your attribute another name"
        )


class Claim(Checkable):
    """Some laws about the objects of another thing, under a name."""

    def __init__(self, title: str, about: Checkable, *laws: Law) -> None:
        self._name, self._about, self._laws = title, about, laws
        self.domain = about.domain

    def laws(self) -> Sequence[Law]:
        return self._laws

    def _carrier_(self) -> Checkable:
        return self._about._carrier_()

    def _chain_(self, random: Random, length: int) -> Case | None:
        """Random objects, each linked to the next, or None to have the checker find some."""
        return None

    def _title_(self) -> str:
        return self._name
