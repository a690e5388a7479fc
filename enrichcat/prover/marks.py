"""Whose code a function is, and so how it is read.

A user's function is translated. A library's needs a model. One of this package's goes by its mark,
and with no mark it is called as it is, on constants only.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from inspect import unwrap
from types import CodeType, FunctionType
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")

OURS = __name__.partition(".")[0]
LIBRARIES = {
    *(sys.stdlib_module_names - {"functools"}),  # whose `total_ordering` is worth translating
    *("sympy", "mpmath", "flint", "numpy", "scipy", "pandas", "networkx"),
}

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


def package_of(x: Any) -> str:
    """The package that defines a function or a class, or "" if it has no place in a module.

    A copy of a module's names, as in a doctest, is not that module.
    """
    if isinstance(x, FunctionType):
        module = x.__globals__.get("__name__")
        is_there = _names_in(module) is x.__globals__
    else:
        module = getattr(getattr(x, "__objclass__", x), "__module__", None) or type(x).__module__
        is_local = isinstance(x, type) and _names_in(module).get(x.__name__) is not x
        is_there = module == "builtins" or not is_local
    return str(module).partition(".")[0] if is_there else ""


def _names_in(module: Any) -> dict[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})


def is_users(definition: object) -> bool:
    return (package := package_of(definition)) != OURS and package not in LIBRARIES


def name_of(function: Any) -> str:
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
    return str(name or type(function).__name__).rpartition("<locals>.")[2]
