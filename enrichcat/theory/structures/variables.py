"""The type variables of the theory. Each is `Any` where it is left out."""

from typing import Any

from typing_extensions import TypeVar

A = TypeVar("A", default=Any)  # the objects of a category
B = TypeVar("B", default=Any)  # those of a second
X = TypeVar("X", default=Any)  # those of a third
V = TypeVar("V", default=Any)  # the values of a base
W = TypeVar("W", default=Any)  # those of a second
