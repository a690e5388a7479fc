"""The table of what the copy of a function may call, keyed by identity.

A model does exactly what the mathematics says. It raises `Unmodelled` for arguments that it does
not cover, and the call then counts as one with no model.
"""

import builtins
import contextlib
import functools
import itertools
import math
import numbers
import operator
import statistics
import typing
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from types import UnionType
from typing import Any

import sympy

from .. import errors, scalars
from ..scalars import compare
from ..scalars.exact import terms
from ..scalars.exact.terms import Node, Term
from .marks import Compound, by_value
from .numbers import (
    Expression,
    Number,
    exactly,
    extreme,
    inexact_in_python,
    is_infinite,
    is_rational,
    logarithm,
    term,
)
from .paths import current, holds, stop
from .views import Range, View, kind_of, subject

Model = Callable[..., Any]


class Unmodelled(Exception):
    """The model does not cover these arguments."""


def _term(x: object) -> Term:
    if (found := term(x)) is None:
        raise Unmodelled
    return found


def _number(x: object) -> Any:
    return Number(_term(x))


def _real(x: object) -> Any:
    """As `scalars.scalar` makes an `int` a `Fraction`."""
    return Number(Fraction(found)) if type(found := _term(x)) is int else Number(found)


# Builtins


def _extreme(builtin: Model) -> Model:
    """`max` and `min` of numbers take no branch."""

    def model(*given: Any, **options: Any) -> Any:
        items = list(given[0] if len(given) == 1 else given)
        if "key" in options or not items or not all(isinstance(x, Number) for x in items):
            return builtin(items, **options)
        both = functools.partial(extreme, greatest=builtin is max)
        return Number(functools.reduce(both, map(_term, items)))

    return model


_max, _min = _extreme(max), _extreme(min)


def stored_as(x: Number) -> type | None:
    """The class of a number in Python's own run, where that is sure."""
    if type(x) is not Number or current().host.may_differ:
        return None
    if type(x._term) is Node:
        return int if x._term.sort is int else None
    return type(x._term)


def _classes(given: Any) -> list[type]:
    if isinstance(given, tuple):
        return [kind for each in given for kind in _classes(each)]
    given = subject(given).target if isinstance(given, View) else given
    return list(given.__args__) if isinstance(given, UnionType) else [given]


def _isinstance(x: Any, given: Any) -> bool:
    classes = tuple(_classes(given))
    if any(type(each).__instancecheck__ not in _PLAIN_CHECKS for each in classes):
        raise Unmodelled
    if kind := kind_of(x) or stored_as(x):
        return issubclass(kind, classes)
    if all(issubclass(each, classes) for each in _NUMBERS):
        return True
    is_narrower = any(issubclass(each, sympy.Expr) for each in classes)
    if is_narrower or any(issubclass(each, classes) for each in (*_NUMBERS, sympy.Expr)):
        stop("`isinstance` asks how a number is stored")
    return False


_NUMBERS = [int, Fraction, float]
_PLAIN_CHECKS = (type.__instancecheck__, type(numbers.Number).__instancecheck__)


def _enumerate(items: Iterable[Any], start: Any = 0) -> Iterator[tuple[Number, Any]]:
    return ((Number(i), x) for i, x in enumerate(items, start))


def _int(x: Any = 0) -> Any:
    return math.trunc(_number(x))


def _fraction(a: Any = 0, b: Any = 1) -> Any:
    if not (is_rational(_term(a)) and is_rational(_term(b))):
        inexact_in_python()
    return _real(a) / _real(b) if type(b) is not int or b != 1 else _real(a)


def _get_attribute(owner: Any, name: str, *default: Any) -> Any:
    if not isinstance(owner, View) or name.startswith("__"):
        raise Unmodelled
    return getattr(owner, name, *default)


# Functions of real numbers


def _sqrt(x: Any) -> Any:
    if not terms.symbols(_term(x)) and _number(x) < 0:
        raise Unmodelled
    return _number(x) ** Number(Fraction(1, 2))


def _exp(x: Any) -> Any:
    t = _term(x)
    return Number(max(t, 0) if is_infinite(t) else exactly(terms.exp, t))


def _log(x: Any, base: Any = None) -> Any:
    if not terms.symbols(_term(x)) and _number(x) <= 0:
        raise Unmodelled
    value = Number(exactly(logarithm, _term(x)))
    return value if base is None else value / _log(base)


def _elementary(kind: type) -> Model:
    def model(x: Any) -> Number:
        if is_infinite(t := _term(x)):
            raise Unmodelled
        return Number(exactly(terms.function, kind, t))

    return model


def _norm(*coordinates: Any) -> Any:
    return _sqrt(sum(_number(x) ** 2 for x in coordinates))


def _mean(items: Iterable[Any]) -> Any:
    values = list(map(_number, items))
    return sum(values) / Number(len(values))


def _isqrt(n: Any) -> Any:
    if type(x := _term(n)) is not Node or x.sort is not int:
        raise Unmodelled
    return math.floor(_sqrt(n))


def _sign(x: Any) -> Any:
    return Number((_number(x) > 0) - (_number(x) < 0))


def _piecewise(*pieces: tuple[Any, Any]) -> Any:
    values = (value for value, condition in pieces if _truth(condition))
    return value if (value := next(values, None)) is not None else stop("no piece applies")


def decide(condition: Any) -> bool:
    """Whether one of sympy's holds on this path."""
    return holds(Expression(exactly(terms.from_sympy, condition))._read())


def _truth(x: Any) -> bool:
    if isinstance(x, View) and issubclass(subject(x).kind, sympy.logic.boolalg.Boolean):
        return decide(subject(x).target)
    if type(x) is not bool:
        raise Unmodelled
    return x


def _on_numbers(operation: Model) -> Model:
    return lambda *arguments: operation(*map(_number, arguments))


def _inexact(model: Model) -> Model:
    def exact(*arguments: Any) -> Any:
        inexact_in_python()
        return model(*arguments)

    return exact


_REAL_FUNCTIONS: dict[Any, Any] = {
    **dict.fromkeys([math.sqrt, sympy.sqrt, scalars.sqrt], _sqrt),
    **dict.fromkeys([math.exp, sympy.exp, scalars.exp], _exp),
    **dict.fromkeys([math.log, sympy.log], _log),
    **dict.fromkeys([math.pow, sympy.Pow, scalars.power], _on_numbers(operator.pow)),
    **dict.fromkeys([math.fabs, sympy.Abs], _on_numbers(abs)),
    **{kind: _elementary(kind) for kind in terms.FUNCTIONS},
    **{getattr(math, kind.__name__): _elementary(kind) for kind in terms.FUNCTIONS},
    math.log2: lambda x: _log(x, 2),
    math.log10: lambda x: _log(x, 10),
    math.log1p: lambda x: _log(_number(x) + 1),
    math.expm1: lambda x: _exp(x) - 1,
    **dict.fromkeys([statistics.mean, statistics.fmean], _mean),
    math.hypot: _norm,
    math.dist: lambda a, b: _norm(*(x - y for x, y in zip(a, b, strict=True))),
    math.fsum: lambda items: sum(map(_number, items), Number(0)),
    scalars.log: lambda x: Number(-math.inf) if _number(x) == 0 else _log(x),
    sympy.Max: _on_numbers(lambda *items: _max(items)),
    sympy.Min: _on_numbers(lambda *items: _min(items)),
    sympy.floor: _on_numbers(math.floor),
    sympy.ceiling: _on_numbers(math.ceil),
    sympy.Mod: _on_numbers(operator.mod),
    sympy.sign: _sign,
    sympy.Piecewise: _piecewise,
    sympy.Rational: _fraction,
    sympy.Integer: _int,
    **dict.fromkeys([sympy.S, sympy.sympify, scalars.to_sympy], _real),
    **{
        getattr(sympy, name.title()): _on_numbers(getattr(operator, name))
        for name in ("eq", "ne", "le", "lt", "ge", "gt")
    },
    sympy.And: lambda *parts: all(map(_truth, parts)),
    sympy.Or: lambda *parts: any(map(_truth, parts)),
    sympy.Not: lambda a: not _truth(a),
    sympy.Implies: lambda a, b: not _truth(a) or _truth(b),
    sympy.Xor: lambda *parts: sum(map(_truth, parts)) % 2 == 1,
    sympy.Equivalent: lambda *parts: len(set(map(_truth, parts))) < 2,
}


def _is_number(x: object) -> bool:
    if isinstance(x, View):
        raise Unmodelled
    return isinstance(x, Number | int)


def _is_exact(x: object) -> bool:
    if isinstance(x, tuple | list):
        return all(map(_is_exact, x))
    if not isinstance(x, Compound):
        _term(x)
    return True


# This package's own functions of numbers. To these, a symbolic number is one exact value.
_SCALARS: dict[Any, Model] = {
    **dict.fromkeys([scalars.scalar, scalars.tidy], _real),
    **dict.fromkeys([scalars.is_number, scalars.is_real], _is_number),
    scalars.conjugate: _number,
    **dict.fromkeys([scalars.is_symbolic, compare.is_float], lambda x: not _is_exact(x)),
    # The domain was noted when its view was made, and the whole check runs on it.
    **dict.fromkeys([scalars.scope, scalars.only], lambda domain: contextlib.nullcontext()),
    scalars.leq: _on_numbers(operator.le),
    by_value(scalars.equal): _on_numbers(operator.eq),  # complex numbers have no model
    by_value(scalars.is_zero): lambda x: _number(x) == 0,
    scalars.is_exact: _is_exact,
    scalars.is_condition: lambda _: False,  # a comparison in a copy is true or false
    scalars.sign: _sign,
    scalars.truth: _truth,
    scalars.divide: lambda a, b: _real(a) / _real(b),
    scalars.times: _on_numbers(operator.mul),
    scalars.total: lambda items: sum(map(_number, items), Number(Fraction(0))),
    scalars.note: lambda *_: None,
    scalars.levelled: lambda *items: items,
    compare.branches: lambda *_: (),
    compare.greatest: lambda items, default=None: _max(map(_real, items), default=default),
    compare.least: lambda items, default=None: _min(map(_real, items), default=default),
}


def _all(owner: object, names: str) -> Iterable[Any]:
    return (getattr(owner, name) for name in names.split())


# These only move values about, or ask the values' own operations.
_NATIVE = [
    *_all(builtins, "abs all any bool callable dict divmod filter frozenset iter len list map"),
    *_all(builtins, "next pow reversed round set slice sorted sum tuple zip"),
    *_all(operator, "add sub mul truediv floordiv mod pow neg pos abs eq ne le lt ge gt"),
    *_all(operator, "and_ or_ xor not_ truth getitem contains itemgetter"),
    *_all(itertools, "accumulate chain combinations combinations_with_replacement compress"),
    *_all(itertools, "dropwhile groupby islice pairwise permutations product repeat starmap"),
    *_all(itertools, "takewhile zip_longest"),
    *_all(math, "floor ceil trunc prod"),
    *(functools.reduce, functools.partial, contextlib.suppress, errors.surely),
]
_BUILTINS: dict[Any, Model] = {
    **{function: function for function in _NATIVE},
    max: _max,
    min: _min,
    range: Range,
    enumerate: _enumerate,
    isinstance: _isinstance,
    getattr: _get_attribute,
    int: _int,
    Fraction: _fraction,
    math.isqrt: _isqrt,
    math.isinf: lambda x: is_infinite(_term(x)),
    math.isfinite: lambda x: not is_infinite(_term(x)),
    object.__init__: lambda _: None,
    typing.cast: lambda _, x: x,
}
MODELS: dict[int, Model] = {
    **{id(function): model for function, model in (_BUILTINS | _SCALARS).items()},
    **{id(function): _inexact(model) for function, model in _REAL_FUNCTIONS.items()},
}

# These are pure and exact, and are called as they are if their arguments are constants.
_PURE = [
    *(int, float, Fraction, pow, ord, chr, hash, type.__or__, type.__ror__, UnionType.__or__),
    *_all(operator, "and_ or_ xor lshift rshift invert"),
    *_all(math, "comb factorial gcd isqrt lcm perm"),
    *(sympy.S, sympy.sympify, sympy.Rational, sympy.Symbol, sympy.factorial, sympy.binomial),
]
PURE = {id(function): function for function in _PURE}
