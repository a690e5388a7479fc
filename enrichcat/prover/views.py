"""What the copy of a function gets in place of objects and collections from outside.

A view finds attributes and operators where Python would, and hands out nothing that has not passed
through the translator's table.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from inspect import getattr_static
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

import sympy

from .. import scalars
from ..scalars.exact.terms import Node
from .marks import Compound
from .numbers import Number
from .paths import Host, current, stop


def _dunders(names: str, prefix: str = "") -> list[str]:
    return [f"__{prefix}{name}__" for name in names.split()]


_BINARY = "add sub mul matmul truediv floordiv mod divmod pow and or xor lshift rshift"
_REFLECTED = dict(zip(_dunders(_BINARY), _dunders(_BINARY, "r"), strict=True))
_REFLECTED |= zip(_dunders("eq ne le lt ge gt"), _dunders("eq ne ge gt le lt"), strict=True)
_CONVERSIONS = _dunders("bool len hash index int float str repr format")  # these give plain values
DUNDERS = {
    *(*_REFLECTED, *_REFLECTED.values(), *_dunders(_BINARY, "i"), *_CONVERSIONS),
    *_dunders("neg pos abs invert floor ceil round trunc call enter exit"),
    *_dunders("getitem setitem delitem contains iter next reversed"),
}
UNMADE = object()  # the target of an instance that the copy has made itself
_MISSING = object()


class Subject(NamedTuple):
    """What is behind a view. `fields` has the attributes that the copy has set."""

    host: Host
    kind: Any
    target: Any
    fields: dict[str, Any]


class View:
    """An object, a class, a function or a module."""

    __slots__ = ("_subject",)

    def __getattribute__(self, name: str) -> Any:
        return type(self) if name == "__class__" else attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        host, kind, target, _ = subject(self)
        if target is not UNMADE:
            host.improvise("assigning to an attribute keeps state")
        if target is UNMADE and (setter := python_method(kind, "__setattr__")):
            host.lift(setter)(self, name, value)
        else:
            store(self, name, value)


def subject(view: Any) -> Subject:
    found: Subject = object.__getattribute__(view, "_subject")
    return found


def view_of(host: Host, kind: type, target: object) -> View:
    operations = frozenset(name for c in kind.__mro__[:-1] for name in DUNDERS & vars(c).keys())
    made: View = object.__new__(_view_class(kind, operations))
    object.__setattr__(made, "_subject", Subject(host, kind, target, {}))
    return made


@cache
def _view_class(kind: type, operations: frozenset[str]) -> type:
    """A class for each kind, with the same operations, so that Python picks them as it would."""

    def forwarded(name: str) -> Callable[..., Any]:
        return lambda self, /, *arguments, **options: _operate(self, name, *arguments, **options)

    always = {"__bool__", "__str__", "__repr__", "__format__"}
    members = {name: forwarded(name) for name in operations | always}
    made = type(kind.__name__, (View,), {"__slots__": (), "__hash__": object.__hash__, **members})
    is_matched = issubclass(kind, Sequence) and not issubclass(kind, str | bytes | bytearray)
    return Sequence.register(made) if is_matched else made  # as `match` asks


def kind_of(x: Any) -> Any:
    """The class of the value that x stands for. None for a number, which may have several."""
    if isinstance(x, View | Record):
        return subject(x).kind
    if isinstance(x, Number):
        return None
    return x.kind if isinstance(x, Compound) else ORIGINAL.get(type(x), type(x))


# Attributes and operators


def inherited(kind: type, name: str, after: type | None = None) -> Any:
    """A member of a class. With `after`, the search starts behind that class, as `super` does."""
    classes = kind.__mro__[kind.__mro__.index(after) + 1 :] if after else kind.__mro__
    return next((vars(each)[name] for each in classes if name in vars(each)), _MISSING)


def python_method(kind: type, name: str) -> FunctionType | None:
    """The method of that name, if it is written in Python."""
    return member if isinstance(member := inherited(kind, name), FunctionType) else None


def attribute(view: Any, name: str, after: type | None = None) -> Any:
    """`getattr`, of a module, a class or an instance."""
    host, kind, target, fields = subject(view)
    if issubclass(kind, ModuleType):
        return host.lift(getattr(target, name))
    if name == "_make" and issubclass(kind, type) and is_record(target):
        return lambda items: view(*items)
    if name in fields and after is None:
        return fields[name]
    if issubclass(kind, type):
        member = getattr_static(target, name, _MISSING)
        if member is not _MISSING and inherited(target, name) is member:
            return _bound(member, None, view)
    elif not python_method(kind, "__getattribute__"):
        return _of_instance(view, name, after)
    return host.unmodelled(getattr, view, name)


def _of_instance(view: Any, name: str, after: type | None) -> Any:
    """`object.__getattribute__`, and then `__getattr__`."""
    host, kind, target, _ = subject(view)
    member = inherited(kind, name, after)
    is_class_first = after or hasattr(type(member), "__set__")
    if not is_class_first and name in (own := getattr(target, "__dict__", {})):
        return host.lift(own[name])
    if member is not _MISSING:
        return _bound(member, view, host.lift(kind))
    if (fallback := inherited(kind, "__getattr__")) is not _MISSING:
        return host.lift(fallback)(view, name)
    raise AttributeError(f"{kind.__name__!r} object has no attribute {name!r}")


def _bound(member: Any, instance: Any, owner: View) -> Any:
    """The descriptor protocol, for a member of a class."""
    lift = subject(owner).host.lift
    if isinstance(member, staticmethod):
        return lift(member.__func__)
    if isinstance(member, classmethod):
        return MethodType(lift(member.__func__), owner)
    if not hasattr(type(member), "__get__") or (instance is None and callable(member)):
        return lift(member)
    if instance is not None and type(member) in (property, cached_property):
        return lift(member.fget if type(member) is property else member.func)(instance)
    if callable(member):
        return MethodType(lift(member), instance)
    if type(member) is MemberDescriptorType and instance is not None:  # one of `__slots__`
        return lift(member.__get__(subject(instance).target))
    return lift(type(member).__get__)(lift(member), instance, owner)


def store(view: View, name: str, value: Any) -> None:
    """`object.__setattr__`."""
    host, kind, _, fields = subject(view)
    member = inherited(kind, name)
    if type(member) is property and member.fset:
        host.lift(member.fset)(view, value)
    elif hasattr(type(member), "__set__") and type(member) is not MemberDescriptorType:
        stop(f"setting `{name}` is not modelled")
    else:
        fields[name] = value


def _operate(view: Any, name: str, /, *arguments: Any, **options: Any) -> Any:
    """One of `DUNDERS`."""
    host, kind, target, _ = subject(view)
    if name == "__call__":
        return host.call(view, *arguments, **options)
    if name == "__bool__" and issubclass(kind, sympy.Basic):  # which Python takes for true
        return host.lift(scalars.truth)(view)
    if (member := inherited(kind, name)) is _MISSING:  # only `__bool__` can be
        return inherited(kind, "__len__") is _MISSING or len(view) > 0
    if member is None:
        raise TypeError(f"a {kind.__name__} has no {name}")
    if any(isinstance(x, Compound) and isinstance(target, x.kind) for x in arguments):
        return NotImplemented  # for the compound's reflected method to answer
    if name in _REFLECTED and (other := kind_of(arguments[0])) and issubclass(other, kind):
        reflected = _REFLECTED[name]  # which a subclass may have Python try first
        if inherited(other, reflected) is not inherited(kind, reflected):
            host.improvise(f"`{reflected}` of a subclass is not modelled")
    result = _bound(member, view, host.lift(kind))(*arguments, **options)
    return host.lower(result) if name in _CONVERSIONS else result


class Super:
    """What `super()` gives, in a method of the class `after`."""

    def __init__(self, instance: View, after: type) -> None:
        self._look_up = partial(attribute, instance, after=after)

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, "_look_up")(name)


# Collections


class Record(tuple[Any, ...]):
    """A named tuple, or another tuple of a class that leaves the operations of tuples alone."""

    _subject: Subject

    def __getattr__(self, name: str) -> Any:
        fields = getattr(self._subject.kind, "_fields", ())
        if name in fields:
            return self[fields.index(name)]
        if name == "_replace":
            return lambda **new: like(self, (dict(zip(fields, self, strict=True)) | new).values())
        return attribute(self, name)


def is_record(kind: type) -> bool:
    own = (vars(each).keys() for each in kind.__mro__ if each not in (tuple, object))
    changes = (DUNDERS | {"count", "index"}) - {"__repr__"}
    return issubclass(kind, tuple) and all(map(changes.isdisjoint, own))


def record_of(host: Host, kind: type, items: Iterable[Any]) -> Record:
    made = Record(items)
    made._subject = Subject(host, kind, UNMADE, {})
    return made


def like(original: tuple[Any, ...], items: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple of the same class."""
    if type(original) is not Record:
        return tuple(items)
    return record_of(subject(original).host, subject(original).kind, items)


@Sequence.register
class Range:
    def __init__(self, *bounds: Any) -> None:
        self._range = bounds[0] if type(bounds[0]) is range else range(*bounds)

    def __iter__(self) -> Iterator[Number]:
        return map(Number, self._range)

    def __reversed__(self) -> Iterator[Number]:
        return map(Number, reversed(self._range))

    def __len__(self) -> int:
        return len(self._range)

    def __getitem__(self, at: Any) -> Any:
        return (Range if type(at) is slice else Number)(self._range[at])

    def __contains__(self, x: Any) -> bool:
        steps = self._range
        if not (steps and isinstance(x, Number | int)):
            return False
        low, high = sorted([steps[0], steps[-1]])
        return bool(low <= x <= high and (x - steps.start) % steps.step == 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._range == other._range

    def __hash__(self) -> int:
        return hash(self._range)

    def __getattr__(self, name: str) -> Any:
        stop(f"`range.{name}` is not modelled")


def varies(key: object) -> bool:
    if isinstance(key, tuple):
        return any(map(varies, key))
    return isinstance(key, Number) and type(key._term) is Node


def _as_listed(keys: Any, key: object) -> object:
    """A symbolic key cannot be hashed, so it is compared with each one there."""
    return next((each for each in keys if each == key), UNMADE) if varies(key) else key


def _read_only(kind: Any, frozen: type, *looking_up: str) -> Any:
    def look_up(name: str) -> Callable[..., Any]:
        return lambda self, key, *more: getattr(kind, name)(self, _as_listed(self, key), *more)

    def change(name: str) -> Callable[..., Any]:
        def method(self: Any, *arguments: Any, **options: Any) -> Any:
            current().host.improvise("changing a collection from outside the call keeps state")
            return getattr(kind, name)(self, *arguments, **options)

        return method

    changes = set(dir(kind)) - set(dir(frozen)) - {"copy", "__reversed__", "__or__", "__ror__"}
    members = {name: change(name) for name in changes - {"fromkeys"}}
    members |= {name: look_up(name) for name in looking_up}
    return type(kind.__name__, (kind,), members)


class _Mapping:
    """The operations of a dictionary that leave it as it is."""

    __contains__ = __getitem__ = __iter__ = __len__ = get = keys = values = items = None


READ_ONLY: dict[type, Any] = {
    list: _read_only(list, tuple),
    set: _read_only(set, frozenset, "__contains__"),
    frozenset: _read_only(frozenset, frozenset, "__contains__"),
    dict: _read_only(dict, _Mapping, "__contains__", "__getitem__", "get"),
}
WRITABLE = {frozen: kind for kind, frozen in READ_ONLY.items()}
ORIGINAL = WRITABLE | {Range: range}
