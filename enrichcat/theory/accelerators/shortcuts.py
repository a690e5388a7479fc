"""An accelerator names the methods that it stands for, and goes when one of them is redefined."""

from collections.abc import Callable, Collection
from functools import cached_property, partial
from inspect import getattr_static
from operator import is_
from typing import Any, TypeVar, cast, overload

Method = TypeVar("Method", bound=Callable[..., Any])


class Pin:
    """Some members of a class, or else all that bear on its values, as they stand now."""

    def __init__(self, owner: type, names: Collection[str] = ()) -> None:
        self.owner, self._names = owner, tuple(names or _behaviour(owner))
        self._members = self._read(owner)
        self._methods = frozenset(names or filter(partial(_is_method, owner), self._names))

    def _read(self, kind: type) -> list[object]:
        members = [getattr(kind, name, None) for name in self._names]
        return [getattr(member, "__func__", member) for member in members]

    def holds(self, thing: object) -> bool:
        """Has the thing those members still? A subclass, a patch or the thing may change one."""
        return (
            isinstance(thing, self.owner)
            and self._methods.isdisjoint(getattr(thing, "__dict__", ()))
            and all(map(is_, self._read(type(thing)), self._members))
        )


def _behaviour(owner: type) -> list[str]:
    """Laws, names and pictures change no value."""
    bookkeeping = ("__", "_abc_", "_repr_", "_title_", "_shortcuts_")
    names = [name for name in dir(owner) if name != "laws" and not name.startswith(bookkeeping)]
    return [*names, *{"__call__", "__contains__"}.intersection(dir(owner))]


def _is_method(owner: type, name: str) -> bool:
    member = getattr_static(owner, name, None)
    return hasattr(member, "__get__") and not isinstance(member, cached_property)


class Shortcut:
    """A method that its class vouches for. Once that class is made, `pin` ties it down."""

    def __init__(self, method: Callable[..., Any], names: Collection[str]) -> None:
        self.method, self._names, self.name = method, names, method.__name__
        self._pin: Pin | None = None

    def pin(self, owner: type, name: str) -> None:
        self._pin, self.name = Pin(owner, self._names), name

    def stands(self, thing: object) -> bool:
        return self._pin is not None and self._pin.holds(thing)

    def __get__(self, thing: object, kind: type | None = None) -> Any:
        own = self.method.__get__(thing, kind)
        if thing is None or self._pin is None or self.stands(thing):
            return own
        return getattr(super(cast(Any, self._pin.owner), thing), self.name, own)


@overload
def shortcut(method: Method, /) -> Method: ...
@overload
def shortcut(*names: str) -> Callable[[Method], Method]: ...
def shortcut(*given: Any) -> Any:
    """Vouch for a method, so that a proof may use it.

    ``@shortcut("hom", "objects")`` names the methods that it stands for, and ``@shortcut`` alone
    means all those of its class. Once one of them is redefined, the shortcut is dropped.
    """
    if given and callable(given[0]):
        return Shortcut(given[0], ())
    return partial(Shortcut, names=given)


def vouched(thing: object, name: str) -> Callable[..., Any] | None:
    """The shortcut of this name, if one still stands. An unmarked method is never trusted."""
    for each in getattr(thing, "_shortcuts_", ()):
        if each.name == name and each.stands(thing):
            return cast(Callable[..., Any], each.method.__get__(thing))
    return None


def is_lawful(thing: object) -> bool:
    """Do its laws hold by a theorem, on which a proof may lean?"""
    vouches = vouched(thing, "is_lawful")
    return vouches is not None and bool(vouches())
