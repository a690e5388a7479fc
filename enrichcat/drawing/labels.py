"""What all pictures share: colours, and objects and homs as plain text or as LaTeX.

The LaTeX is for math mode. Numbers are mathematics, and words stay text.
"""

import math
from collections.abc import Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from .. import escape, scalars
from ..errors import InvalidInput, TooLarge
from ..markers import Word, spell
from ..scalars import Scalar

INK, GREY = "#1f2933", "#7b8794"
BLUE, PALE = "#2f6db5", "#e8f0f9"
ORANGE, PEACH = "#d1600f", "#fde9d7"
LONGEST = 60  # characters of a label
MAX_MEMBERS = 30  # of a set or a tuple that is shown whole
MAX_BITS = 64  # of a numerator or a denominator that is shown exactly
MAX_FORMULA = 400  # characters of LaTeX in a constant that is shown exactly
DIGITS = 4  # of any other number


def name(thing: object) -> str:
    """A word, a phrase or any other object, as one short line.

    >>> name(("black", "dog")), name(("a", " ", "b")), name(frozenset("ba"))
    ('black dog', 'a ␣ b', '{a, b}')
    """
    if isinstance(thing, frozenset | set):
        thing = "{" + ", ".join(sorted(map(name, thing))) + "}"
    if isinstance(thing, tuple) and " " in thing:
        thing = tuple("␣" if word == " " else word for word in thing)
    text = escape.plain(spell(thing)) if spell(thing) != " " else "␣"
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


def value(x: Any) -> str:
    """A hom or an entry: exact where that is short.

    >>> from fractions import Fraction
    >>> value(Fraction(2, 3)), value(0.123456), value(Fraction(10**12 + 1, 3 * 10**12))
    ('2/3', '0.123', '≈0.333')
    """
    if isinstance(x, bool) or not scalars.is_real(x) or scalars.is_symbolic(x):
        return name(x)
    if not scalars.is_exact(x):
        return f"{float(x):.3g}"
    if isinstance(x, Fraction | int) and max(map(abs, x.as_integer_ratio())) > 10**16:
        return f"≈{Decimal(x.numerator) / x.denominator:.3g}"  # it may be beyond every float
    return str(x) if len(str(x)) <= 16 else f"≈{float(scalars.rounded(x)):.3g}"


def checked_limit(limit: int, most: int) -> int:
    if not isinstance(limit, Integral) or limit < 1:
        raise InvalidInput(f"limit is a whole number from 1, not {limit!r}")
    if limit > most:
        raise TooLarge(f"a limit of {limit:,} is more than the {most:,} that this picture can hold")
    return limit


def typeset(x: object) -> str:
    r"""An object, or a value of any base.

    >>> print(typeset((Fraction(1, 2), math.inf, frozenset({"50%"}))))
    (\frac{1}{2}, \infty, \{\text{50}\%\})
    """
    if isinstance(x, bool | np.bool_):
        return r"\mathsf{true}" if x else r"\mathsf{false}"
    if scalars.is_number(x):
        return _number(scalars.scalar(x))
    if isinstance(x, Set):
        return rf"\{{{_members(_in_order(x))}\}}" if x else r"\emptyset"
    if isinstance(x, tuple) and not all(isinstance(word, Word) for word in x):
        return f"({_members(x)})"
    return escape.latex(name(x))


def _in_order(members: Set[object]) -> list[object]:
    """Numbers by size, and then all else by name."""
    numbers = [x for x in members if isinstance(x, int | float | Fraction)]
    return [*sorted(numbers), *sorted(set(members) - set(numbers), key=name)]


def _members(members: Sequence[object]) -> str:
    more = [r"\ldots"] if len(members) > MAX_MEMBERS else []
    return ", ".join([*map(typeset, islice(members, MAX_MEMBERS)), *more])


def _number(x: Scalar) -> str:
    if isinstance(x, float) and math.isinf(x):
        return r"\infty" if x > 0 else r"-\infty"
    if isinstance(x, float):
        digits, _, exponent = f"{x:.{DIGITS}g}".partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
    if isinstance(x, Fraction):
        top, bottom = abs(x).as_integer_ratio()
        if max(top, bottom).bit_length() <= MAX_BITS:
            return str(x) if bottom == 1 else rf"{'-' * (x < 0)}\frac{{{top}}}{{{bottom}}}"
    elif not scalars.is_exact(x):
        return _rounded(x)
    elif len(formula := escape.formula(x)) <= MAX_FORMULA or scalars.is_symbolic(x):
        return formula
    return r"{\approx}" + _rounded(x)


def _rounded(x: Scalar) -> str:
    return escape.formula(scalars.to_sympy(x).evalf(DIGITS))
