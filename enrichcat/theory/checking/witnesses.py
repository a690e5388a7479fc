"""Values of the symbols, to go with a counterexample."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ... import scalars
from ...errors import InvalidInput
from ...scalars import Scalar

GUESSES = [Fraction(n, 2) for n in (2, 4, -2, 0, 1)]  # values tried for a symbol with no domain


def completed(sides: Sequence[Any], known: Mapping[Any, Scalar]) -> dict[Any, Scalar]:
    """The known values of symbols, and admissible ones for the others in a law's sides."""
    symbols = {s for x in sides if scalars.is_symbolic(x) for s in x.free_symbols} - set(known)
    values, domain = dict(known), scalars.ambient()
    inside = (domain.subs(known) if known and symbols else domain).point()
    for symbol in sorted(symbols, key=str):
        for guess in [inside[symbol]] if symbol in inside else GUESSES:
            with suppress(InvalidInput):
                for x in (symbol, *sides):
                    scalars.substitute(x, {**values, symbol: guess})
                values[symbol] = guess
                break
    return values
