"""What the copy of a function gets in place of objects and collections from outside."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import permutations
from typing import Any, NamedTuple, Protocol

from ..scalars.exact.terms import Node
from .numbers import Number
from .paths import current

_BINARY = "add sub mul matmul truediv floordiv mod divmod pow and or xor lshift rshift"
_OTHERS = (
    "eq ne le lt ge gt neg pos abs invert floor ceil round trunc call enter exit"
    " getitem setitem delitem contains iter next reversed"
)
# Python wants the results of these as plain values.
CONVERSIONS = {
    f"__{name}__"
    for name in ["bool", "len", "hash", "index", "int", "float", "str", "repr", "format"]
}
DUNDERS = (
    {f"__{side}{name}__" for name in _BINARY.split() for side in ("", "r", "i")}
    | {f"__{name}__" for name in _OTHERS.split()}
    | CONVERSIONS
)
REFLECTED = {f"__{name}__": f"__r{name}__" for name in _BINARY.split()}
REFLECTED |= {f"__{a}__": f"__{b}__" for a, b in permutations(["le", "ge"])}
REFLECTED |= {f"__{a}__": f"__{b}__" for a, b in permutations(["lt", "gt"])}
REFLECTED |= {"__eq__": "__eq__", "__ne__": "__ne__"}
UNMADE = object()  # the target of an instance that the copy has made itself


class Agent(Protocol):
    """What a view needs of the translator."""

    def attribute(self, view: Any, name: str, after: type | None = None) -> Any: ...
    def assign(self, view: "View", name: str, value: Any) -> None: ...
    def operate(self, view: "View", name: str, /, *arguments: Any, **options: Any) -> Any: ...


class Subject(NamedTuple):
    """What is behind a view. `fields` has the attributes that the copy has set."""

    agent: Agent
    kind: Any
    target: Any
    fields: dict[str, Any]


class View:
    """An object, a class, a function or a module. All that is done to it goes to the translator."""

    __slots__ = ("_subject",)

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return type(self)
        return subject(self).agent.attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        subject(self).agent.assign(self, name, value)


def subject(view: Any) -> Subject:
    found: Subject = object.__getattribute__(view, "_subject")
    return found


def view_of(agent: Agent, kind: type, target: object) -> View:
    made: View = object.__new__(_view_class(kind, _operations(kind)))
    object.__setattr__(made, "_subject", Subject(agent, kind, target, {}))
    return made


def _operations(kind: type) -> frozenset[str]:
    return frozenset(name for each in kind.__mro__[:-1] for name in DUNDERS & vars(each).keys())


@cache
def _view_class(kind: type, operations: frozenset[str]) -> type:
    """A class for each kind, with the same operations, so that Python picks them as it would."""

    def forwarded(name: str) -> Callable[..., Any]:
        def operation(self: View, /, *arguments: Any, **options: Any) -> Any:
            return subject(self).agent.operate(self, name, *arguments, **options)

        return operation

    always = {"__bool__", "__str__", "__repr__", "__format__"}
    members = {name: forwarded(name) for name in operations | always}
    made = type(kind.__name__, (View,), {"__slots__": (), "__hash__": object.__hash__, **members})
    is_matched = issubclass(kind, Sequence) and not issubclass(kind, str | bytes | bytearray)
    return Sequence.register(made) if is_matched else made  # as `match` asks


class Record(tuple[Any, ...]):
    """A named tuple, or another tuple of a class that leaves the operations of tuples alone."""

    _subject: Subject

    def __getattr__(self, name: str) -> Any:
        fields = getattr(self._subject.kind, "_fields", ())
        if name in fields:
            return self[fields.index(name)]
        if name == "_replace":
            return lambda **new: like(self, (dict(zip(fields, self, strict=True)) | new).values())
        return self._subject.agent.attribute(self, name)


def is_record(kind: type) -> bool:
    own = (vars(each).keys() for each in kind.__mro__ if each not in (tuple, object))
    changes = (DUNDERS | {"count", "index"}) - {"__repr__"}
    return issubclass(kind, tuple) and all(map(changes.isdisjoint, own))


def like(original: tuple[Any, ...], items: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple of the same class."""
    if type(original) is not Record:
        return tuple(items)
    made = Record(items)
    made._subject = original._subject
    return made


# Collections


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


ReadOnlyFrozenSet = _read_only(frozenset, frozenset, "__contains__")
READ_ONLY: dict[type, Any] = {
    list: _read_only(list, tuple),
    set: _read_only(set, frozenset, "__contains__"),
    frozenset: ReadOnlyFrozenSet,
    dict: _read_only(dict, _Mapping, "__contains__", "__getitem__", "get"),
}
WRITABLE = {frozen: kind for kind, frozen in READ_ONLY.items()}
