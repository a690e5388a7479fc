"""The backend protocol: how a structure offers faster ways to what its definitions say.

A class names its backend as `_backend_`. The backend lists the `definitions` that it stands for,
and a subclass that redefines one of those does not inherit it. One that lists none of its own
stands for all the methods of the class. A backend only proposes: `_Trial.accept` in the checker is
the one place that takes its word.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from inspect import ismethod
from random import Random
from typing import Any, ClassVar, TypeAlias, TypeVar, cast, overload

from ... import scalars
from ...errors import surely
from ..laws import Case, Law, Proposal

CELLS = 16  # entries of a table that count as one case against the budget

_NOTED = scalars.noting(lambda: None).__code__  # which all such wrappers share

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])
Objects: TypeAlias = Sequence[Any] | None  # those that a check was given, or None for all

FEW = 2_000  # up to this many cases, a backend's answer is checked on every one


class Backend:
    """As it stands here it knows nothing. Each method may be overridden on its own."""

    definitions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, structure: Any) -> None:
        self.structure = structure

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        """An answer for all the cases of one of the structure's axioms, which `law.key` names."""
        return None

    def decider(self, law: Law) -> Callable[..., bool] | None:
        """A test of one case of that axiom, where its sides are costly or inexact."""
        return None

    def is_lawful(self) -> bool:
        """Do the structure's laws hold by a theorem, on which other proofs may lean?"""
        return False

    def chain(self, random: Random, length: int) -> Case | None:
        """Random objects, each with a hom to the next. None leaves the search to the checker."""
        return None


def redefines(thing: object, owner: type, names: Collection[str]) -> bool:
    """Has the thing, or a subclass of the owner on the way to it, its own of one of these?"""
    classes = type(thing).__mro__
    if owner not in classes:
        return True
    spaces = (getattr(thing, "__dict__", {}), *map(vars, classes[: classes.index(owner)]))
    return any(not space.keys().isdisjoint(names) for space in spaces)


def backend_of(thing: Any, without: Collection[str] = ()) -> Any:
    """The nearest backend that still stands for the thing, with the thing's own shortcuts."""
    scalars.note(thing)
    named = ((owner, vars(owner).get("_backend_")) for owner in type(thing).__mro__)
    kind = next(k for owner, k in named if k and not redefines(thing, owner, _stands_for(k, owner)))
    backend = kind(thing)
    for each in reversed(thing._shortcuts_):
        if each.name not in without and each.stands(thing):
            setattr(backend, each.name, scalars.noting(each.method.__get__(thing)))
    return backend


@lru_cache(maxsize=1024)
def _stands_for(kind: type[Backend], owner: type) -> Collection[str]:
    return (
        kind.definitions if "definitions" in vars(kind) else {*kind.definitions, *_methods(owner)}
    )


def unnoted(method: Any) -> Any:
    """A bound method without its wrapper, for a caller that notes a whole batch at once."""
    is_ours = ismethod(method) and getattr(method, "__code__", None) is _NOTED
    return method.__func__.__wrapped__.__get__(method.__self__) if is_ours else method


def is_lawful(thing: object) -> bool:
    """Do its laws hold by a theorem, on which a proof may lean?"""
    return bool(backend_of(thing).is_lawful())


def doubted(law: Law, decide: Callable[..., bool], cases: Iterable[Case]) -> Iterator[Case]:
    """The cases that a decider does not surely pass."""
    decide = scalars.noting(decide)

    def passes(*case: Any) -> bool:
        return bool(law.given and not law.given(*case)) or decide(*case)

    return (case for case in cases if not surely(passes, *case))


# Work that the laws of one check share

_shared: ContextVar[dict[object, Any]] = ContextVar("shared")


@contextmanager
def sharing() -> Iterator[dict[object, Any]]:
    token = _shared.set({})
    try:
        yield _shared.get()
    finally:
        _shared.reset(token)


def once(key: object, make: Callable[[], T]) -> T:
    """`make()`, kept until the present check ends."""
    shared: dict[object, T] = _shared.get({})
    if key not in shared:
        shared[key] = make()
    return shared[key]


# Shortcuts: a class's own methods, in the place of its backend's


class Shortcut:
    """A method that its class vouches for, until one of the `names` is redefined."""

    def __init__(self, method: Callable[..., Any], names: Collection[str] = ()) -> None:
        self.method, self._names, self.__doc__ = method, names, method.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self.name = owner, name
        self._names = self._names or _methods(owner)

    def stands(self, thing: object) -> bool:
        return not redefines(thing, self._owner, self._names)

    def __get__(self, thing: object, kind: type | None = None) -> Any:
        own = self.method.__get__(thing, kind)
        if thing is None or self.stands(thing):
            return own
        return getattr(super(cast(Any, self._owner), thing), self.name, own)


def _methods(owner: type) -> set[str]:
    return set(filter(partial(_bears_on_values, owner), dir(owner)))


def _bears_on_values(owner: type, name: str) -> bool:
    is_method = callable(getattr(owner, name, None)) and name != "laws"
    is_private = name.startswith(("__", "_repr_", "_title_", "_backend_"))
    return is_method and (not is_private or name in ("__call__", "__contains__"))


@overload
def shortcut(method: Method, /) -> Method: ...
@overload
def shortcut(*names: str) -> Callable[[Method], Method]: ...
def shortcut(*given: Any) -> Any:
    """Vouch for a method, so that a proof may use it.

    ``@shortcut("hom", "objects")`` names the methods that it stands for, and ``@shortcut`` alone
    means all those of its class. A subclass or an instance that redefines one loses the shortcut.

    >>> import enrichcat as ec
    >>> class Discrete(ec.EnrichedCategory):
    ...     def hom(self, a, b):
    ...         return int(a == b)
    ...     @shortcut("hom")
    ...     def homs_from(self, a):
    ...         return {a: 1}
    >>> Discrete().op().homs_to("x")
    {'x': 1}
    """
    return Shortcut(given[0]) if given and callable(given[0]) else partial(Shortcut, names=given)


def vouched(thing: Any, name: str) -> Callable[..., Any] | None:
    """The shortcut of this name, if one still stands. An unmarked method is never trusted."""
    standing = (each for each in thing._shortcuts_ if each.name == name and each.stands(thing))
    return next((each.method.__get__(thing) for each in standing), None)
