"""Symbolic numbers. Each operation is exact, or else it stops the translation.

Constants are held in the same way, so that `1 / 3` is a third. ∞ is always a constant: a value
that may be infinite is so on a path of its own.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np
import sympy

from .. import scalars
from ..errors import Undecided
from ..scalars.exact import terms
from ..scalars.exact.terms import Node, Term
from ..scalars.kinds import is_expression
from .paths import avoid_poles, current, holds, stop

MAX_DENOMINATOR = 10_000  # of a float that is read as a fraction
MAX_VALUES = 64  # of a remainder that serves as an index or a key
CLOSE = Fraction(1, 10**6)  # floats that are nearer than this, or than this share, decide nothing


def is_infinite(x: Term) -> bool:
    return type(x) is float


def is_rational(x: Term) -> bool:
    """Is it sure to be?"""
    if type(x) is not Node or x.sort is not Fraction:
        return True
    if x.op in ("root", "exp", "log", "function", "constant"):
        return False
    return bool(x.args[0].is_rational) if x.op == "symbol" else all(map(is_rational, x.args))


def term(x: Any) -> Term:
    """The term of a number. None for anything else."""
    if isinstance(x, Number):
        return x._read()
    if type(x) in (float, complex):  # from integers that were never wrapped, as a sum of bools is
        stop(f"the number {x} may have been rounded")
    return int(x) if type(x) in (int, bool) else None


def exactly(operation: Callable[..., Term], *arguments: Any) -> Term:
    try:
        return operation(*arguments)
    except Undecided as doubt:
        stop(str(doubt))


def inexact_in_python() -> None:
    current().host.may_differ = True


def is_apart(a: Term, b: Term) -> bool:
    """Are they constants, and so far apart that rounding could not have changed their order?"""
    size = terms.maximum(1, terms.maximum(terms.absolute(a), terms.absolute(b)))
    return terms.less(terms.multiply(CLOSE, size), terms.absolute(terms.subtract(a, b))) is True


def nearest_integer(a: Term) -> Term:
    return terms.floor(terms.add(a, Fraction(1, 2)))


def _require_margin(a: Term, b: Term) -> None:
    if current().host.has_rounded and terms.sort(a, b) is not int and not is_apart(a, b):
        stop("a comparison of floats is too close to call")


# Arithmetic, on terms and ±∞


def _add(a: Term, b: Term) -> Term:
    if not (is_infinite(a) or is_infinite(b)):
        return terms.add(a, b)
    if is_infinite(a) and is_infinite(b) and a != b:
        stop("∞ − ∞ is not a number")
    return a if is_infinite(a) else b


def _subtract(a: Term, b: Term) -> Term:
    if is_infinite(a) or is_infinite(b):
        return _add(a, -b if is_infinite(b) else 0)
    return terms.subtract(a, b)


def _multiply(a: Term, b: Term) -> Term:
    if not (is_infinite(a) or is_infinite(b)):
        return terms.multiply(a, b)
    if holds(_equal(a, 0)) or holds(_equal(b, 0)):
        stop("0 × ∞ is not a number")
    return math.inf if holds(_at_most(0, a)) is holds(_at_most(0, b)) else -math.inf


def _require_divisor(b: Term) -> None:
    if holds(_equal(b, 0)):
        raise ZeroDivisionError("division by zero")


def _divide(a: Term, b: Term) -> Term:
    _require_divisor(b)
    if is_infinite(b):
        return stop("∞ / ∞ is not a number") if is_infinite(a) else 0
    if terms.sort(a, b) is int:
        inexact_in_python()
    return _multiply(a, terms.divide(1, b)) if is_infinite(a) else terms.divide(a, b)


def _finite(*numbers: Term) -> None:
    if any(map(is_infinite, numbers)):
        stop("this operation on ∞ is not modelled")


def _floor(a: Term) -> Term:
    _finite(a)
    if current().host.has_rounded:
        _require_margin(a, nearest_integer(a))
    return terms.floor(a)


def _quotient(a: Term, b: Term) -> Term:
    _finite(a, b)
    _require_divisor(b)
    return (terms.floor if terms.sort(a, b) is int else _floor)(terms.divide(a, b))


def _remainder(a: Term, b: Term) -> Term:
    _quotient(a, b)
    return terms.remainder(a, b)


def _power(a: Term, t: Term) -> Term:
    if type(t) is not int or t < 0:
        inexact_in_python()
    if is_infinite(t):
        size = logarithm(a)
        return 1 if holds(_equal(size, 0)) else max(_multiply(size, t), 0)
    if is_infinite(a):
        if a < 0:
            stop("a power of −∞ is not modelled")
        return 1 if holds(_equal(t, 0)) else a if holds(_at_most(0, t)) else 0
    if type(t) is Node:
        return _exponential(a, t)
    if t < 0:
        _require_divisor(a)
    if t.denominator > 1 and not holds(_at_most(0, a)):
        stop("the root of a negative number is not real")
    return terms.power(a, t)


def _exponential(a: Term, t: Node) -> Term:
    """aᵗ, where the exponent is no rational constant."""
    if holds(_equal(a, -1)) and terms.sort(t) is int:
        return terms.subtract(1, terms.multiply(2, terms.remainder(t, 2)))
    if holds(_equal(a, 0)) and holds(_at_most(0, t)):
        return int(holds(_equal(t, 0)))
    return terms.exp(t if a is terms.exp(1) else terms.multiply(t, logarithm(a)))


def logarithm(a: Term) -> Term:
    if holds(_at_most(a, 0)):
        stop("only a positive number has a real logarithm")
    return a if is_infinite(a) else terms.log(a)


def _at_most(a: Term, b: Term) -> Term:
    if is_infinite(a) or is_infinite(b):
        return -math.inf == a or math.inf == b
    _require_margin(a, b)
    return terms.at_most(a, b)


def _equal(a: Term, b: Term) -> Term:
    if is_infinite(a) or is_infinite(b):
        return a == b
    _require_margin(a, b)
    return terms.equal(a, b)


def extreme(a: Term, b: Term, *, greatest: bool) -> Term:
    if is_infinite(a) or is_infinite(b):
        return b if _at_most(a, b) is greatest else a
    return exactly(terms.maximum if greatest else terms.minimum, a, b)


def _arithmetic(operation: Callable[[Term, Term], Term]) -> tuple[Any, Any]:
    """The method, and its reflection."""

    def method(self: "Number", other: object) -> Any:
        b = term(other)
        return NotImplemented if b is None else Number(exactly(operation, self._read(), b))

    def reflected(self: "Number", other: object) -> Any:
        a = term(other)
        return NotImplemented if a is None else Number(exactly(operation, a, self._read()))

    return method, reflected


def _comparison(relation: Callable[[Term, Term], Term], answer: bool = True) -> Any:
    def compare(self: "Number", other: object) -> Any:
        if (b := term(other)) is None:
            return NotImplemented
        claim = exactly(relation, self._read(), b)
        if relation is _equal:
            current().host.equated |= terms.symbols(claim)
        return holds(claim) is answer

    return compare


def _on_integers(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    def method(a: object, b: object) -> Any:
        return NotImplemented if None in (term(a), term(b)) else _unmodelled(operation, a, b)

    return method, lambda self, other: method(other, self)


def _unmodelled(function: Callable[..., Any], *arguments: Any) -> Any:
    return current().host.unmodelled(function, *arguments)


class Number:
    """A real number or ±∞, in the copy of a function. A comparison of two takes a path."""

    __slots__ = ("_term",)

    def __init__(self, value: Term) -> None:
        self._term = value

    def _read(self) -> Term:
        return self._term

    __add__, __radd__ = _arithmetic(_add)
    __sub__, __rsub__ = _arithmetic(_subtract)
    __mul__, __rmul__ = _arithmetic(_multiply)
    __truediv__, __rtruediv__ = _arithmetic(_divide)
    __floordiv__, __rfloordiv__ = _arithmetic(_quotient)
    __mod__, __rmod__ = _arithmetic(_remainder)
    _raised_to, __rpow__ = _arithmetic(_power)

    __eq__, __ne__ = _comparison(_equal), _comparison(_equal, False)
    __le__, __gt__ = _comparison(_at_most), _comparison(_at_most, False)
    __ge__ = _comparison(lambda a, b: _at_most(b, a))
    __lt__ = _comparison(lambda a, b: _at_most(b, a), False)

    __and__, __rand__ = _on_integers(operator.and_)
    __or__, __ror__ = _on_integers(operator.or_)
    __xor__, __rxor__ = _on_integers(operator.xor)
    __lshift__, __rlshift__ = _on_integers(operator.lshift)
    __rshift__, __rrshift__ = _on_integers(operator.rshift)

    def __pow__(self, exponent: object, modulus: object = None) -> Any:
        if modulus is None:
            return self._raised_to(exponent)
        return _unmodelled(pow, self, exponent, modulus)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    def __neg__(self) -> Any:
        return 0 - self

    def __pos__(self) -> "Number":
        return self

    def __invert__(self) -> Any:
        return _unmodelled(operator.invert, self)

    def __abs__(self) -> "Number":
        x = self._read()
        return Number(abs(x) if is_infinite(x) else exactly(terms.absolute, x))

    def __floor__(self) -> "Number":
        return Number(exactly(_floor, self._read()))

    def __ceil__(self) -> Any:
        return -(-self).__floor__()

    def __trunc__(self) -> Any:
        is_whole = terms.sort(self._read()) is int
        return self if is_whole else self.__floor__() if self >= 0 else self.__ceil__()

    def __round__(self, digits: Any = None) -> Any:
        """To the nearest, and from halfway to the even one."""
        if digits is not None:
            scale = Number(Fraction(10) ** operator.index(digits))
            return (self * scale).__round__() / scale
        nearest = (raised := self + Number(Fraction(1, 2))).__floor__()
        return nearest - nearest % 2 if nearest == raised else nearest

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __index__(self) -> int:
        if type(x := self._read()) is int:
            return x
        if not _has_few_values(x):
            stop("an index or a count needs the value of an integer")
        return current().branch([terms.equal(x, value) for value in range(x.args[1])])

    def __hash__(self) -> int:
        if type(x := self._read()) is not Node:
            return hash(x)
        if _has_few_values(x):
            return self.__index__()
        current().host.improvise("a look-up needs the value of a number")
        current().host.hashed.add(x)
        return hash(x)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _unmodelled(getattr, self, name)

    def __repr__(self) -> Any:
        return _unmodelled(repr, self)

    def __str__(self) -> Any:
        return _unmodelled(str, self)

    def __format__(self, specification: str) -> Any:
        return _unmodelled(format, self, specification)

    def __float__(self) -> NoReturn:
        stop("a float may round")

    __int__ = __float__


def _has_few_values(x: Term) -> bool:
    is_remainder = type(x) is Node and x.op == "remainder" and x.sort is int
    return is_remainder and type(x.args[1]) is int and 0 < x.args[1] <= MAX_VALUES


class Literal(Number):
    """A number that Python may round or compare by its form: a float, a root or a parameter."""

    __slots__ = ()

    def _read(self) -> Term:
        inexact_in_python()
        return self._term


class Rounded(Number):
    """A float that is not known to be any exact number."""

    __slots__ = ()

    def _read(self) -> Term:
        current().host.round(f"the float {float(self._term)} is not known to be exact")
        return self._term


class Expression(Number):
    """One of sympy's. A path ends at its poles, and its roots have to be real."""

    __slots__ = ()

    def _read(self) -> Term:
        inexact_in_python()
        if terms.symbols(x := self._term):
            avoid_poles(terms.to_sympy(x))
            if not holds(terms.defined(x, ("root", "log"))):
                stop(f"{terms.to_sympy(x)!s:.60} may not be real")
        return x


# To and from plain values


def of_float(x: float, *, is_written: bool) -> Number:
    """A float that someone wrote is exact if it is a simple fraction, as 0.5 and 1/3 are."""
    if math.isinf(x):
        return Number(x)
    if x is math.e or x is math.pi:
        return Literal(terms.from_sympy(sympy.E if x is math.e else sympy.pi))
    simple = Fraction(x).limit_denominator(MAX_DENOMINATOR)
    is_simple = is_written and float(simple) == x and abs(x) < 2**53 // simple.denominator**3
    return Literal(simple) if is_simple else Rounded(Fraction(x))


def as_number(x: Any, *, is_written: bool) -> Number | bool | None:
    """A real number or a truth value, be it Python's, numpy's or sympy's. Else None."""
    if type(x) in (int, Fraction):
        return Number(x)
    if isinstance(x, np.bool_) or x is sympy.true or x is sympy.false:
        return bool(x)
    if isinstance(x, np.integer):
        return Number(int(x))
    if isinstance(x, float | np.floating) and x == x:
        return of_float(float(x), is_written=is_written and isinstance(x, float))
    if not (is_expression(x) and scalars.is_number(x)):
        return None
    if isinstance(value := scalars.scalar(x), float):
        return of_float(value, is_written=is_written)
    try:
        found = terms.from_sympy(x)
    except Undecided:
        return None
    return Expression(Fraction(found) if type(found) is int else found)


def plain(x: Term) -> Any:
    """As Python or sympy would have it."""
    return scalars.scalar(terms.to_sympy(x)) if type(x) is Node else x
