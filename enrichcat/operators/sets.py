"""The set of all real positive matrices of one size."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from random import Random

from attrs import field, frozen

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..scalars import EVERYWHERE
from ..theory.sets import Picker, Region
from . import inputs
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

    def element(self, picker: Picker) -> PositiveOperator:
        """A symmetric matrix of unknowns, of which no principal minor is negative."""
        import sympy

        span = range(self.n)
        upper = {place: picker.symbol() for place in combinations_with_replacement(span, 2)}
        matrix = sympy.Matrix([[upper[min(i, j), max(i, j)] for j in span] for i in span])
        for rows in (list(kept) for k in span for kept in combinations(span, k + 1)):
            picker.assume_positive(matrix[rows, rows].det().expand(), strictly=False)
        part = inputs.hermitian(matrix, None)
        return PositiveOperator.from_squares(part, 1, EVERYWHERE)

    def draw(self, random: Random) -> PositiveOperator:
        """A sum of a few v vᵀ, and so often singular."""
        entries = [0, 0, 1, 1, -1, 2, -2, 3, Fraction(1, 2)]
        rows = [random.choices(entries, k=self.n) for _ in range(random.randint(1, self.n + 1))]
        return PositiveOperator.from_vectors(rows)

    def __contains__(self, x: object) -> bool:
        if not isinstance(x, PositiveOperator) or x.basis != tuple(range(self.n)):
            return False
        return all(scalars.is_real(x[place]) for place in combinations(x.basis, 2))
