"""The limit on the solver's work, which all the questions of one check share.

Work is counted in z3's own steps, so that a verdict does not depend on the machine's load. z3
leaves some steps on large polynomials uncounted, so there is a clock as well.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any

from attrs import define, field

from ..errors import TooLarge

STEPS, SECONDS = 30_000_000, 10.0
SIMPLIFYING = 0.2  # the share of that which it may take to shorten a condition


class OutOfWork(TooLarge):
    """The allowance is spent. This is no `Undecided`, which would be remembered as the answer."""


@define
class Allowance:
    """The share of `STEPS` and `SECONDS` that is `left`."""

    left: float = 1.0
    contexts: list[Any] = field(factory=list)  # z3's idle ones, which take long to make

    def spend(self, steps: int, seconds: float) -> None:
        self.left -= max(steps / STEPS, seconds / SECONDS)


_ALLOWANCE: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def allowing(scale: float | None = None) -> Iterator[Allowance]:
    """A new allowance of this size. With no size, it is that of the check under way, if any."""
    current = None if scale else _ALLOWANCE.get()
    token = _ALLOWANCE.set(current := current or Allowance(scale or 1.0))
    try:
        yield current
    finally:
        _ALLOWANCE.reset(token)


def is_checking() -> bool:
    """Whether a check, or other work that has an allowance, is under way."""
    return _ALLOWANCE.get() is not None


@contextmanager
def timed() -> Iterator[None]:
    """Charge the allowance for other work than the solver's. None starts once it is spent."""
    with allowing() as allowance:
        if (before := allowance.left) <= 0:
            raise OutOfWork("the search passed its limit of work: raise the budget")
        start = monotonic()
        yield
        allowance.left = min(allowance.left, before - (monotonic() - start) / SECONDS)
