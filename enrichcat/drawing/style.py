"""What all pictures share: colours, and how things are named."""

from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..escape import plain
from ..markers import spell

INK, GREY = "#1f2933", "#7b8794"
BLUE, PALE = "#2f6db5", "#e8f0f9"
ORANGE, PEACH = "#d1600f", "#fde9d7"
LONGEST = 60  # characters of a label


def name(thing: object) -> str:
    """A word, a phrase or any other object, as one short line.

    >>> name(("black", "dog")), name(("a", " ", "b")), name(frozenset("ba"))
    ('black dog', 'a ␣ b', '{a, b}')
    """
    if isinstance(thing, frozenset | set):
        thing = "{" + ", ".join(sorted(map(name, thing))) + "}"
    if isinstance(thing, tuple) and " " in thing:
        thing = tuple("␣" if word == " " else word for word in thing)
    text = plain(spell(thing)) if spell(thing) != " " else "␣"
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
