"""Equality by value."""

import operator
from contextvars import ContextVar
from functools import cached_property, partial
from types import MethodType
from typing import Any, ClassVar

import numpy as np

from ...prover import modelled, symbolic
from ...scalars import Memo
from ...scalars.kinds import PLAIN

_comparing: ContextVar[tuple[tuple[int, int], ...]] = ContextVar("comparing", default=())


@modelled(operator.eq)
def alike(a: object, b: object) -> bool:
    """``==``, made safe for arrays and containers of them, and by value for bound functions."""
    if a is b:
        return True
    if type(a) in PLAIN and type(b) in PLAIN:
        return a == b
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(alike(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple) and type(a) is type(b):
        return len(a) == len(b) and all(map(alike, a, b))
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and np.array_equal(a, b)
    if isinstance(a, partial) and isinstance(b, partial):
        return alike((a.func, a.args, a.keywords), (b.func, b.args, b.keywords))
    if isinstance(a, Memo) and isinstance(b, Memo):
        return alike(a.function, b.function)
    if isinstance(a, MethodType) and isinstance(b, MethodType):
        return alike((a.__func__, a.__self__), (b.__func__, b.__self__))
    try:
        return bool(a == b)
    except (TypeError, ValueError):  # other tables, which compare entry by entry
        return False


class Value:
    """Two are equal if one class made them from equal parts. Caches are no part of either."""

    _fixed_: ClassVar[tuple[str, ...]] = ()  # the attributes that are set only once

    @symbolic
    def __setattr__(self, name: str, value: object) -> None:
        if name in self._fixed_ and name in vars(self):
            raise AttributeError(f"{type(self).__name__}.{name} cannot change: make another")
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
