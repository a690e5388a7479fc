"""Structures: whatever has laws, and objects for them to range over. They compare by value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from functools import cached_property
from inspect import isfunction
from random import Random
from typing import Any, ClassVar, Self

from .. import scalars
from ..errors import InvalidInput
from ..prover import symbolic
from .backends.protocol import Backend, Shortcut, backend_of
from .laws import Case, Law
from .objects import alike

_comparing: ContextVar[tuple[tuple[int, int], ...]] = ContextVar("comparing", default=())


class Value:
    """Two are equal if one class made them from equal parts. Caches are no part of either."""

    _fixed_: ClassVar[tuple[str, ...]] = ()  # the attributes that are set only once

    @symbolic
    def __setattr__(self, name: str, value: object) -> None:
        if name in self._fixed_ and name in vars(self):
            raise AttributeError(f"{type(self).__name__}.{name} cannot change: make another")
        if name == "domain" and scalars.is_condition(value):
            value = scalars.Domain.of(value)
        super().__setattr__(name, value)

    def __getstate__(self) -> Any:
        state = object.__getstate__(self)
        return self._uncached_(state) if isinstance(state, dict) else state

    def _uncached_(self, attributes: dict[str, Any]) -> dict[str, Any]:
        return {
            name: part
            for name, part in attributes.items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def _parts_(self) -> dict[str, Any]:
        state: Any = object.__getstate__(self)
        held, slots = state if isinstance(state, tuple) else (state, {})
        return self._uncached_({**(held or {}), **slots})

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self):
            return False
        if (pair := (id(self), id(other))) in _comparing.get():  # a part refers back to the whole
            return True
        token = _comparing.set((*_comparing.get(), pair))
        try:
            return alike(self._parts_(), other._parts_())
        finally:
            _comparing.reset(token)

    def __hash__(self) -> int:
        return hash(type(self))


class Checkable(Value, scalars.Holder, ABC):
    """Whatever ``check`` accepts: it has laws, and objects for them to range over."""

    domain: scalars.Domain = scalars.EVERYWHERE  # the values that its symbols may take
    _backend_: ClassVar[Any] = Backend
    _shortcuts_: ClassVar[tuple[Shortcut, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        """Note every hom and every image, so that no float or domain gets past a check."""
        super().__init_subclass__(**options)
        for name in ("hom", "__call__"):
            if isfunction(method := vars(cls).get(name)):
                setattr(cls, name, scalars.noting(method))
        members = (member for kind in cls.__mro__ for member in vars(kind).values())
        cls._shortcuts_ = tuple(member for member in members if isinstance(member, Shortcut))
        if scalars.is_condition(own := vars(cls).get("domain")):
            cls.domain = scalars.Domain.of(own)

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
        found: Case | None = backend_of(self).chain(random, length)
        return found

    def _rests_on_(self, *origins: scalars.Holder) -> Self:
        """Take on the domains and the floats of what it was made from, if they left no trace."""
        for origin in origins:
            vars(self)["domain"] = self.domain & origin.domain
            if not origin._exact_:
                self._precision_ = scalars.coarsest([self._precision_, origin._precision_])
                self._exact_, self._slack_ = False, max(self._slack_, origin._slack_)
        return self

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

    def _title_(self) -> str:
        return self._name
