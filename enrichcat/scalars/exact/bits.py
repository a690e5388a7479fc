"""The precision of balls. flint keeps one for the whole process, so threads take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import flint

_TURN = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with balls of this many bits, and then put flint's precision back."""
    with _TURN, flint.ctx.workprec(bits):  # noqa: TID251
        yield
