"""A small diagonal operator of rationals shows its eigenvalues, with no need of sympy or scipy."""

from fractions import Fraction

from ...scalars import Scalar
from ..order.decision import Vector
from ..order.floats import SMALL
from ..terms.combination import Combination


def spectrum(A: Combination) -> list[tuple[Scalar, Vector]] | None:
    """The non-zero entries, largest first, each with its basis vector. None for other operators."""
    if not A.exact or A.symbolic or not A.is_diagonal or len(A.labels) > SMALL:
        return None
    entries = [(x, y) for y in A.labels if (x := A.diagonal.get(y, 0)) != 0]
    if not all(isinstance(x, int | Fraction) for x, _ in entries):
        return None
    entries.sort(key=lambda entry: -entry[0])
    return [(Fraction(x), {y: Fraction(1)}) for x, y in entries]
