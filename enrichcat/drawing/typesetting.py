"""Objects and homs as LaTeX for math mode. Numbers are mathematics, and words stay text."""

import math
from collections.abc import Iterable, Sequence, Set
from fractions import Fraction
from itertools import islice

import numpy as np

from .. import escape, scalars
from ..errors import InvalidInput, TooLarge
from ..markers import Word
from ..scalars import Scalar
from .style import name

MAX_SIDE = 100  # rows, or columns, of a table
MAX_MEMBERS = 30  # of a set or a tuple that is shown whole
MAX_BITS = 64  # of a numerator or a denominator that is shown exactly
MAX_FORMULA = 400  # characters of LaTeX in a constant that is shown exactly
DIGITS = 4  # of any other number


def table(
    rows: Sequence[object], columns: Sequence[object], values: Iterable[Iterable[object]]
) -> str:
    """A labelled array. The values are read only if there is room for them."""
    if max(len(rows), len(columns)) > MAX_SIDE:
        raise TooLarge(
            f"a table holds at most {MAX_SIDE} rows and {MAX_SIDE} columns, and here are "
            f"{len(rows):,} by {len(columns):,}: restrict the objects first"
        )
    cells = [list(map(typeset, row)) for row in values]
    if list(map(len, cells)) != [len(columns)] * len(rows):
        raise InvalidInput(f"the table needs {len(rows)} rows of {len(columns)} values")
    tall = any(r"\frac" in cell for row in cells for cell in row)
    end = r" \\[3pt]" if tall else r" \\"  # or fractions would touch
    body = [" & ".join([typeset(a), *row]) + end for a, row in zip(rows, cells, strict=True)]
    if tall:
        body[0] = r"\rule{0pt}{2.8ex}" + body[0]
    head = " & ".join(["{}", *map(typeset, columns)]) + r" \\ \hline"
    return "\n".join([rf"\begin{{array}}{{r|{'c' * len(columns)}}}", head, *body, r"\end{array}"])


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
