"""Maxima and minima of numbers. Where symbols leave one open, it is sympy's Max or Min."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

from .. import scalars
from ..errors import Undecided
from . import Scalar, scalar


def is_float(x: Scalar) -> bool:
    return not (scalars.is_exact(x) or scalars.is_symbolic(x))


def branches(x: Any, kind: str) -> tuple[Any, ...]:
    """The arguments of x, if it is a "Max" or a "Min"."""
    return x.args if type(x).__name__ == kind and scalars.is_symbolic(x) else ()


def leq(a: Scalar, b: Scalar) -> bool:
    """a ≤ b, by the rules of a lattice where those settle it.

    >>> from sympy import Min
    >>> from sympy.abc import p, q
    >>> leq(Min(p, q, 1), Min(p, 2))
    True
    """
    rules: list[tuple[Callable[..., bool], list[tuple[Any, Any]]]] = []
    if scalars.is_symbolic(a) or scalars.is_symbolic(b):
        rules = [
            (all, [(x, b) for x in branches(a, "Max")] or [(a, y) for y in branches(b, "Min")]),
            (any, [(x, b) for x in branches(a, "Min")] + [(a, y) for y in branches(b, "Max")]),
        ]
    if any(pairs and some(_surely(*pair) for pair in pairs) for some, pairs in rules):
        scalars.note(a, b)
        return True
    return scalars.leq(a, b)


def _surely(a: Scalar, b: Scalar) -> bool:
    with suppress(Undecided):
        return leq(a, b)
    return False


def _extreme(a: Scalar, b: Scalar, greater: bool) -> Scalar:
    a, b = scalar(a), scalar(b)
    if (is_float(a) or is_float(b)) and not (scalars.is_symbolic(a) or scalars.is_symbolic(b)):
        scalars.note(a, b)
        return (max if greater else min)(a, b)  # no tolerance here
    for low, high in ((a, b), (b, a)):
        if _surely(low, high):
            return high if greater else low
    import sympy

    return (sympy.Max if greater else sympy.Min)(scalars.to_sympy(a), scalars.to_sympy(b))


def greatest(values: Iterable[Scalar], default: Scalar = None) -> Scalar:
    values = list(values)
    return scalar(reduce(lambda a, b: _extreme(a, b, True), values)) if values else default


def least(values: Iterable[Scalar], default: Scalar = None) -> Scalar:
    values = list(values)
    return scalar(reduce(lambda a, b: _extreme(a, b, False), values)) if values else default
