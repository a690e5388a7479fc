"""The precision of balls. flint keeps one for the whole process, so threads take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import RLock
from typing import Any

import flint

_TURN = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with balls of this many bits, and then put flint's precision back."""
    with _TURN, flint.ctx.workprec(bits):  # noqa: TID251
        yield


def midpoint(x: Any) -> Fraction:
    """Of a finite real ball, exactly. Arithmetic on `x.mid()` would round."""
    mantissa, exponent = map(int, x.mid().man_exp())
    return mantissa * Fraction(2) ** exponent
