"""Marks on this package's own functions. One with no mark is called as it is, on constants only."""

from collections.abc import Callable, Iterator
from functools import cached_property
from inspect import unwrap
from types import CodeType
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")

# By the ids of code objects and of functions, which the values keep alive
SYMBOLIC: dict[int, object] = {}
BY_VALUE: dict[int, object] = {}
MODELLED: dict[int, Callable[..., Any]] = {}


def symbolic(definition: T) -> T:
    """Translate this function, or each method of this class, as a user's would be."""
    members = vars(definition).values() if isinstance(definition, type) else [definition]
    for member in members:
        if code := getattr(_function(member), "__code__", None):
            SYMBOLIC.update((id(each), each) for each in nested(code))
    return definition


def modelled(model: Callable[..., Any]) -> Callable[[T], T]:
    """Where an argument is symbolic, the model is called in the place of this function."""

    def mark(function: T) -> T:
        MODELLED[id(function)] = model
        return function

    return mark


def by_value(function: T) -> T:
    """Its answer holds for every value of the symbols, and is not about how they are written."""
    BY_VALUE[id(function)] = function
    return function


class Compound:
    """A symbolic value of another kind than a number. It is made from its `parts`."""

    kind: ClassVar[type]  # of the values that it stands for

    def __init__(self, *parts: Any) -> None:
        self.parts = parts

    @staticmethod
    def concrete(*parts: Any) -> Any:
        """The value itself, from parts that are plain numbers."""
        raise TypeError("this value has no concrete form")


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _function(member: Any) -> Any:
    if isinstance(member, property):
        return member.fget
    return member.func if isinstance(member, cached_property) else unwrap(member)
