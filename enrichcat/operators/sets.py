"""The set of all real positive matrices of one size."""

from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from attrs import field, frozen

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..prover import modelled, symbolic
from ..theory.sets import Picker, Region
from .positive import PositiveOperator, loewner
from .terms.inputs import MAX_UNKNOWN


def _size(n: int) -> int:
    if type(n) is not int or n < 1:
        raise InvalidInput(f"the size of an operator is a whole number from 1, not {n!r}")
    if n > MAX_UNKNOWN:
        raise TooLarge(f"Operators({n}) passes the limit of size {MAX_UNKNOWN}")
    return n


@frozen
class Operators(Region):
    """The set of real positive n×n operators without labels, for ``ForAll`` and ``restrict``.

    Parameters
    ----------
    n
        The number of rows, from 1 to 6.

    Examples
    --------
    >>> from enrichcat import ForAll, check
    >>> print(check(ForAll(lambda A, B: A <= A + B, Operators(2), Operators(2))).verdict)
    proved
    """

    n: int = field(converter=_size)

    def element(self, picker: Picker) -> Any:
        """A symmetric matrix of unknowns that is assumed positive. A proof calls this, not you."""
        from .unknown import UnknownOperator, is_positive

        entries = tuple(picker.number("real") for _ in range(self.n * (self.n + 1) // 2))
        picker.assume(is_positive(entries))
        return UnknownOperator(entries, None)

    def draw(self, random: Random) -> PositiveOperator:
        """A random member: a sum of a few v vᵀ, and so often singular.

        >>> Operators(2).draw(Random(0)) in Operators(2)
        True
        """
        entries = [0, 0, 1, 1, -1, 2, -2, 3, Fraction(1, 2)]
        rows = [random.choices(entries, k=self.n) for _ in range(random.randint(1, self.n + 1))]
        return PositiveOperator.from_vectors(rows)

    @symbolic
    def __contains__(self, x: object) -> bool:
        if not isinstance(x, PositiveOperator) or x.basis != tuple(range(self.n)):
            return False
        return all(scalars.is_real(x[place]) for place in combinations(x.basis, 2))


def _unknown(A: Any) -> Any:
    from .unknown import UnknownOperator

    return UnknownOperator.of(A)


# Where a constant operator meets something symbolic, it becomes symbolic too.
modelled(lambda A, factor: _unknown(A) * factor)(PositiveOperator.__mul__)
modelled(lambda A, divisor: _unknown(A) / divisor)(PositiveOperator.__truediv__)
modelled(lambda operators: sum(map(_unknown, operators)))(PositiveOperator.sum)
modelled(lambda B, A: _unknown(B) <= A)(loewner)
