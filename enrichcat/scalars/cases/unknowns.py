"""Stand-ins for all integers, or for all exact real numbers, in ordinary Python.

Each operation does what it would do to an `int` or a `Fraction`, or else it stops the proof.
"""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import sympy

from ..arithmetic import log
from ..exact.building import replaced
from ..kinds import (
    Expr,
    Holder,
    Point,
    StandIn,
    Stopped,
    is_exact,
    is_expression,
    is_symbolic,
    scalar,
    to_sympy,
)
from ..scope import note
from .paths import Path, Pinned
from .watching import unwatched

MAX_POWER = 16


def _refusal(what: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise Stopped(f"{what} needs the value of a number")

    return refuse


def _arithmetic(operation: Callable[["Unknown", "Unknown"], Any]) -> tuple[Any, Any]:
    """The method, and its reflection."""

    def method(self: "Unknown", other: object) -> Any:
        lifted = self.lifted(other)
        return NotImplemented if lifted is None else operation(self, lifted)

    def reflected(self: "Unknown", other: object) -> Any:
        lifted = self.lifted(other)
        return NotImplemented if lifted is None else operation(lifted, self)

    return method, reflected


def _comparison(relation: type, at_infinity: Callable[[float, float], bool]) -> Any:
    def compare(self: "Unknown", other: object) -> Any:
        if _is_infinite(other):
            return at_infinity(0.0, float(other))  # type: ignore[arg-type]
        if (lifted := self.lifted(other)) is None:
            return NotImplemented
        return self.path.decide(relation(self.term - lifted.term, 0, evaluate=False))

    return compare


def _is_infinite(x: object) -> bool:
    return (isinstance(x, float) or is_expression(x)) and x in (math.inf, -math.inf)


class Unknown(StandIn):
    """The number `term`, on a path. It is `whole` if it stands for an `int`."""

    __slots__ = ("path", "term", "whole")
    __array_ufunc__ = None
    _op_priority = 100.0  # so that sympy leaves arithmetic to this class

    def __init__(self, path: Path, term: Expr, whole: bool = False) -> None:
        self.path, self.term, self.whole = path, term, whole

    def lifted(self, x: Any) -> "Unknown | None":
        """An exact real number as a stand-in. None for what is no number at all."""
        if isinstance(x, Unknown):
            if x.path is not self.path:
                raise Stopped("a number was kept from one call to the next")
            return x
        if type(x) in (int, bool):
            return Unknown(self.path, sympy.Integer(int(x)), True)
        if type(x) is Fraction or (is_expression(x) and is_exact(x) and not _is_infinite(x)):
            note(x)
            self.path.require_real(to_sympy(x))
            return Unknown(self.path, to_sympy(x))
        if x is None or type(x) in (str, tuple, list, frozenset, set) or isinstance(x, Holder):
            return None
        raise Stopped(f"arithmetic with a {type(x).__name__} is not exact")

    @unwatched
    def _with(self, operation: Callable[[Expr, Expr], Expr], other: "Unknown") -> "Unknown":
        return Unknown(self.path, operation(self.term, other.term), self.whole and other.whole)

    def _plus(self, other: "Unknown") -> "Unknown":
        return self._with(operator.add, other)

    def _minus(self, other: "Unknown") -> "Unknown":
        return self._with(operator.sub, other)

    def _times(self, other: "Unknown") -> "Unknown":
        return self._with(operator.mul, other)

    def _ratio(self, other: "Unknown") -> "Unknown":
        if other == 0:
            raise ZeroDivisionError("division by zero")
        return Unknown(self.path, self.term / other.term)

    def _over(self, other: "Unknown") -> "Unknown":
        if self.whole and other.whole:
            raise Stopped("/ on integers gives a float")
        return self._ratio(other)

    def _quotient(self, other: "Unknown") -> "Unknown":
        return self._ratio(other).__floor__()

    def _remainder(self, other: "Unknown") -> "Unknown":
        return self._minus(other._times(self._quotient(other)))

    _add, _radd = _arithmetic(_plus)
    _sub, _rsub = _arithmetic(_minus)
    _mul, _ = _arithmetic(_times)
    __truediv__, __rtruediv__ = _arithmetic(_over)
    __floordiv__, __rfloordiv__ = _arithmetic(_quotient)
    __mod__, __rmod__ = _arithmetic(_remainder)
    __divmod__, __rdivmod__ = _arithmetic(lambda a, b: (a._quotient(b), a._remainder(b)))

    def __add__(self, other: object) -> Any:
        return other if _is_infinite(other) else self._add(other)

    def __sub__(self, other: Any) -> Any:
        return -other if _is_infinite(other) else self._sub(other)

    def __rsub__(self, other: object) -> Any:
        return other if _is_infinite(other) else self._rsub(other)

    def __mul__(self, other: Any) -> Any:
        if not _is_infinite(other):
            return self._mul(other)
        if self == 0:
            raise Stopped("0 times infinity is not a number")
        return other if self > 0 else -other

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: Any) -> "Unknown":
        if exponent is sympy.S.Half:
            return self.sqrt()
        if isinstance(exponent, sympy.Integer):
            return self.as_real() ** int(exponent)
        if type(exponent) is Fraction and exponent.denominator == 1:
            exponent = exponent.numerator
        if type(exponent) is not int or abs(exponent) > MAX_POWER:
            raise Stopped(f"a power needs a whole exponent up to {MAX_POWER}, or sympy.sqrt")
        power = Unknown(self.path, self.term ** abs(exponent), self.whole)
        return power if exponent >= 0 else Unknown(self.path, sympy.S.One, True)._over(power)

    def __neg__(self) -> "Unknown":
        return Unknown(self.path, -self.term, self.whole)

    def __pos__(self) -> "Unknown":
        return self

    def __abs__(self) -> "Unknown":
        return self if self >= 0 else -self

    def __floor__(self) -> "Unknown":
        return Unknown(self.path, self.term if self.whole else self.path.floor(self.term), True)

    def __ceil__(self) -> "Unknown":
        return -(-self).__floor__()

    def sqrt(self) -> "Unknown":
        if self < 0:
            raise Stopped("the root of a negative number is not real")
        return Unknown(self.path, self.path.root(self.term))

    def log(self) -> "Logarithm":
        if self <= 0:
            raise Stopped("the logarithm of a negative number is not real")
        return Logarithm(self.as_real())

    def as_symbolic(self) -> Expr:
        return self.term

    def as_real(self) -> "Unknown":
        return Unknown(self.path, self.term)

    __eq__ = _comparison(sympy.Eq, operator.eq)
    __ne__ = _comparison(sympy.Ne, operator.ne)
    __le__ = _comparison(sympy.Le, operator.le)
    __lt__ = _comparison(sympy.Lt, operator.lt)
    __ge__ = _comparison(sympy.Ge, operator.ge)
    __gt__ = _comparison(sympy.Gt, operator.gt)

    def __bool__(self) -> bool:
        return bool(self != 0)

    __hash__ = None  # type: ignore[assignment]
    __float__ = __complex__ = _refusal("a float")
    __int__ = __index__ = __trunc__ = _refusal("an int")
    __round__ = _refusal("round")
    __str__ = __repr__ = __format__ = __reduce_ex__ = _refusal("a text or a copy")

    def _sympy_(self) -> Expr:
        """Of sympy's functions, only `sqrt` may have it."""
        frame: Any = sys._getframe(1)
        while frame.f_globals.get("__name__", "").startswith("sympy."):
            if frame.f_code is sympy.sqrt.__code__ and frame.f_locals["evaluate"] is not False:
                return _Radicand(self)
            frame = frame.f_back
        raise sympy.SympifyError("use abs, max, min, math.floor or `if` in place of sympy's")


def _by_arguments(relation: Callable[[Any, Any], Any]) -> Any:
    def compare(self: "Logarithm", other: object) -> Any:
        if _is_infinite(other):
            return relation(0.0, other)
        return relation(self.argument, _argument(other))

    return compare


def _argument(x: object) -> Any:
    """The number of which x is the logarithm."""
    if isinstance(x, Logarithm):
        return x.argument
    if type(x) in (int, Fraction) and x == 0:
        return Fraction(1)
    raise Stopped("a logarithm is followed only through sums and comparisons of logarithms")


class Logarithm(StandIn):
    """The logarithm of a positive stand-in."""

    __slots__ = ("argument",)

    def __init__(self, argument: Unknown) -> None:
        self.argument = argument

    def __add__(self, other: object) -> Any:
        return other if _is_infinite(other) else Logarithm(self.argument * _argument(other))

    def __neg__(self) -> "Logarithm":
        return Logarithm(1 / self.argument)

    def __bool__(self) -> bool:
        return bool(self != 0)

    __radd__ = __add__
    __eq__, __ne__ = _by_arguments(operator.eq), _by_arguments(operator.ne)
    __le__, __lt__ = _by_arguments(operator.le), _by_arguments(operator.lt)
    __ge__, __gt__ = _by_arguments(operator.ge), _by_arguments(operator.gt)
    __hash__ = None  # type: ignore[assignment]
    __str__ = __repr__ = __format__ = __reduce_ex__ = _refusal("a text or a copy")


class _Radicand(sympy.AtomicExpr):  # type: ignore[misc]
    """`sympy.sqrt` asks this for its root, and so returns a stand-in."""

    __slots__ = ("_unknown",)

    def __new__(cls, unknown: Unknown) -> "_Radicand":
        made: _Radicand = super().__new__(cls)
        made._unknown = unknown
        return made

    def _eval_power(self, half: Expr) -> Unknown:
        return self._unknown.sqrt()  # type: ignore[no-any-return]


class StandIns:
    """Gives the elements of sets their numbers, as unknowns on a path."""

    def __init__(self, path: Path) -> None:
        self.path, self.choose = path, path.choose

    def stand_in(self, x: Any) -> Any:
        """For an expression in the unknowns. Anything else is left as it is."""
        is_formula = is_symbolic(x) and self.path.is_about_unknowns(x)
        return Unknown(self.path, sympy.S.Zero).lifted(x) if is_formula else x

    def symbol(self) -> Expr:
        return self.path.unknown()

    def number(self, *, whole: bool) -> Any:
        return Unknown(self.path, self.path.unknown(whole=whole), whole)

    def assume_positive(self, x: Any, *, strictly: bool) -> None:
        term = x.term if isinstance(x, Unknown) else to_sympy(x)
        self.path.assume((sympy.Gt if strictly else sympy.Ge)(term, 0, evaluate=False))


class Values(StandIns):
    """The same, as the plain numbers of one point."""

    path: Pinned

    def number(self, *, whole: bool) -> Any:
        value = self.path.unknown(whole=whole)
        return int(value) if whole else scalar(value)


def value_at(x: Any, point: Point) -> Any:
    """A stand-in, an expression or a tuple of them, with values for the point's symbols."""
    if isinstance(x, tuple):
        return tuple(value_at(part, point) for part in x)
    if isinstance(x, Logarithm):
        return log(value_at(x.argument, point))
    if isinstance(x, Unknown):
        return scalar(replaced(x.term, point))
    return scalar(replaced(x, point)) if is_symbolic(x) else x
