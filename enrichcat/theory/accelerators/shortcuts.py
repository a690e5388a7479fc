"""A shortcut belongs to the class that justifies it.

A batch method, a list of generating arrows or a fast proof is right only for the homs that its
author had in mind. An object that redefines any method of that class gets the plain definition.
"""

from collections.abc import Callable
from functools import cache, cached_property
from inspect import getattr_static
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


@cache
def _behaviour(owner: type) -> frozenset[str]:
    """The names that a shortcut of this class may rely on. Laws and titles change nothing."""
    names = {name for name in dir(owner) if not name.startswith(("__", "_abc_", "_repr_"))}
    return frozenset(names - {"laws", "_title_"} | {"__call__", "__contains__"})


@cache
def _methods(owner: type) -> frozenset[str]:
    members = {name: getattr_static(owner, name, None) for name in _behaviour(owner)}
    return frozenset(
        name
        for name, member in members.items()
        if hasattr(member, "__get__") and not isinstance(member, cached_property)
    )


@cache
def _inherits_whole(kind: type, owner: type) -> bool:
    return issubclass(kind, owner) and all(
        getattr_static(kind, name, None) is getattr_static(owner, name, None)
        for name in _behaviour(owner)
    )


def intact(thing: object, owner: type) -> bool:
    """Is the thing an ``owner`` with none of its methods redefined, by a subclass or on itself?"""
    kind: type = type(thing)
    return _inherits_whole(kind, owner) and _methods(owner).isdisjoint(
        getattr(thing, "__dict__", ())
    )


class _Shortcut:
    def __init__(self, method: Any) -> None:
        self.method = method

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner: Any = owner
        self.name = name

    def __get__(self, thing: object, kind: type | None = None) -> Any:
        if thing is None or intact(thing, self.owner):
            return self.method.__get__(thing, kind)
        return getattr(super(self.owner, thing), self.name)


def shortcut(method: Method) -> Method:
    """Mark an override that gives way to the inherited method unless the object is intact."""
    return cast(Method, _Shortcut(method))


@cache
def _definitions(kind: type, name: str) -> tuple[list[_Shortcut], Any]:
    members = [vars(each)[name] for each in kind.__mro__ if name in vars(each)]
    return [member for member in members if isinstance(member, _Shortcut)], members[-1]


def vouched(thing: object, name: str) -> Any:
    """The method that a proof may use: an intact shortcut, or else the original definition.

    An override that is not marked as a shortcut is never taken on trust.
    """
    kind: type = type(thing)
    shortcuts, original = _definitions(kind, name)
    for each in shortcuts:
        if intact(thing, each.owner):
            return each.method.__get__(thing)
    return original.__get__(thing)


def has_shortcut(thing: object, name: str) -> bool:
    """Is the method of this name a shortcut, and still in force?"""
    kind: type = type(thing)
    return any(intact(thing, each.owner) for each in _definitions(kind, name)[0])
