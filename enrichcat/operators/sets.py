"""The set of all real positive matrices of one size."""

from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from attrs import field, frozen

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..prover import symbolic
from ..theory.sets import Picker, Region
from .positive import PositiveOperator

MAX_SIZE = 6


def _size(n: int) -> int:
    if type(n) is not int or n < 1:
        raise InvalidInput(f"the size of an operator is a whole number from 1, not {n!r}")
    if n > MAX_SIZE:
        raise TooLarge(f"Operators({n}) passes the limit of size {MAX_SIZE}")
    return n


@frozen
class Operators(Region):
    """The set of real positive n×n operators without labels, for ``ForAll`` and ``restrict``.

    >>> from enrichcat import ForAll, check
    >>> print(check(ForAll(lambda A, B: A <= A + B, Operators(2), Operators(2))).verdict)
    proved
    """

    n: int = field(converter=_size)

    def element(self, picker: Picker) -> Any:
        """A symmetric matrix of unknowns that is positive."""
        from .unknown import UnknownOperator, is_positive

        entries = tuple(picker.number("real") for _ in range(self.n * (self.n + 1) // 2))
        picker.assume(is_positive(entries))
        return UnknownOperator(entries, None)

    def draw(self, random: Random) -> PositiveOperator:
        """A sum of a few v vᵀ, and so often singular."""
        entries = [0, 0, 1, 1, -1, 2, -2, 3, Fraction(1, 2)]
        rows = [random.choices(entries, k=self.n) for _ in range(random.randint(1, self.n + 1))]
        return PositiveOperator.from_vectors(rows)

    @symbolic
    def __contains__(self, x: object) -> bool:
        if not isinstance(x, PositiveOperator) or x.basis != tuple(range(self.n)):
            return False
        return all(scalars.is_real(x[place]) for place in combinations(x.basis, 2))
