"""Operations that keep exact numbers exact, and give a `Fraction` where the answer is rational."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from .kinds import (
    WILD,
    Scalar,
    fits_float,
    is_exact,
    is_expression,
    is_symbolic,
    scalar,
    to_sympy,
    traits,
)
from .scope import ambient


def total(values: Iterable[Scalar]) -> Scalar:
    """The sum. A long one is added in pairs, so that denominators and rounding grow late."""
    terms = list(values)
    if len(terms) > 1 and any(map(is_expression, terms)):
        import sympy

        return scalar(sympy.Add(*map(to_sympy, levelled(*terms))))
    while len(terms) > 8:
        odd_one = [terms.pop()] if len(terms) % 2 else []
        terms = [*map(operator.add, terms[::2], terms[1::2]), *odd_one]
    return scalar(terms[0] if len(terms) == 1 else sum(terms))


def fingerprint(x: Scalar) -> int | None:
    """About 2⁶⁴·x for an exact real constant, however it is written. None if x has symbols."""
    offset = Fraction(1, 2**31 - 1)  # keeps a disguised rational, as sin²1 + cos²1, off the steps
    if not is_expression(x := tidy(x)):
        return math.floor(Fraction(x) * 2**64 + offset)
    from .exact.constants import floor

    return None if is_symbolic(x) else floor(x * 2**64 + offset)


def conjugate(x: Scalar) -> Scalar:
    """The complex conjugate, on the ambient domain."""
    if not is_expression(x):
        return x.conjugate() if isinstance(x, complex) else x
    if not traits(x) & WILD:
        return x
    from .exact import signs

    return scalar(signs.conjugate(x, ambient().conditions))


def times(a: Scalar, b: Scalar) -> Scalar:
    """a·b, as it comes."""
    return a * b if type(a) is type(b) else operator.mul(*levelled(a, b))


def divide(a: Scalar, b: Scalar) -> Scalar:
    """a / b.

    >>> divide(2, 6)
    Fraction(1, 3)
    """
    if type(a) is int and type(b) is int:
        return Fraction(a, b)
    a, b = levelled(scalar(a), scalar(b))
    if b == 0:
        raise ZeroDivisionError(f"{a} / 0")
    return tidy(a / b)


def sqrt(x: Scalar) -> Scalar:
    """√x.

    >>> sqrt(Fraction(4, 9)), sqrt(8)
    (Fraction(2, 3), 2*sqrt(2))
    """
    x = scalar(x)
    if type(x) is Fraction and x >= 0:
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return power(x, Fraction(1, 2))


def log(x: Scalar) -> Scalar:
    """The natural logarithm, with log 0 = −∞."""
    x = scalar(x)
    if x == 0:
        return -math.inf
    if isinstance(x, float) and x > 0:
        return math.log(x)
    if x == 1:
        return Fraction(0)
    import sympy

    from .exact.constants import believed

    return scalar(sympy.log(believed(to_sympy(x))))


def exp(x: Scalar) -> Scalar:
    """eˣ, with exp(−∞) = 0 exactly."""
    x = scalar(x)
    if x == -math.inf:
        return Fraction(0)
    if isinstance(x, float):
        return math.exp(x)
    if x == 0:
        return Fraction(1)
    import sympy

    return scalar(sympy.exp(to_sympy(x)))


def power(a: Scalar, t: Scalar) -> Scalar:
    """aᵗ.

    >>> power(Fraction(1, 8), Fraction(2, 3))
    Fraction(1, 4)
    """
    a, t = scalar(a), scalar(t)
    whole = type(t) is Fraction and t.denominator == 1
    if is_expression(a) or is_expression(t) or (is_exact((a, t)) and not whole):
        from .exact import constants

        return scalar(constants.power(to_sympy(a), to_sympy(t)))
    if type(a) is Fraction and isinstance(t, float) and a > 0 and not fits_float(a):
        return math.exp(t * (math.log(a.numerator) - math.log(a.denominator)))  # a is no float
    return scalar(a**t)


def substitute(x: Any, values: Mapping[Any, Any]) -> Any:
    """x with values for its symbols, which may be given by name. Anything else is left alone.

    A value must meet its symbol's assumptions, throughout the ambient domain if it has symbols.

    >>> from sympy.abc import p
    >>> substitute(1 - p, {"p": Fraction(1, 3)})
    Fraction(2, 3)
    """
    if not is_symbolic(x):
        return x
    from .exact.constants import replaced
    from .exact.solving import admitted

    return tidy(replaced(x, admitted(x, values, ambient().conditions)))


# The same number, written anew


def tidy(x: Scalar) -> Scalar:
    """x in lowest terms, where that is shorter.

    >>> from sympy.abc import p
    >>> tidy(p * (1 - p) + p**2)
    p
    """
    x = scalar(x)
    if not is_expression(x) or x.is_Atom or not is_exact(x):
        return x
    from .exact.constants import lowest_terms

    return scalar(lowest_terms(x))


def rounded(x: Scalar) -> Scalar:
    """An exact constant of sympy's as a float or a complex number. Anything else stays as it is.

    `float` gives up where a hundred digits cancel, and returns what it has.
    """
    if not is_expression(x) or x.is_Number or is_symbolic(x) or not is_exact(x):
        return x
    from .exact.constants import to_float

    return to_float(x)


def levelled(*values: Scalar) -> Sequence[Scalar]:
    """Constants rounded, if one is a float. sympy would round each of their terms instead."""
    is_float = (isinstance(x, float | complex) and not is_exact(x) for x in values)
    if any(map(is_expression, values)) and any(is_float) and not any(map(is_symbolic, values)):
        return list(map(rounded, values))
    return values
