"""The Loewner order, and the two [0,1]-categories of positive operators that run against it."""

from fractions import Fraction

from .. import scalars
from ..errors import InvalidInput
from ..prover import symbolic
from ..scalars import Scalar
from ..scalars.extremes import is_float
from ..theory import EnrichedCategory, Preorder, shortcut
from ..theory.structures.variables import V
from . import spectra
from .inputs import require_comparable
from .order.deciding import may_vanish
from .positive import PositiveOperator, loewner


@symbolic
class _OfOperators(EnrichedCategory[PositiveOperator, V]):
    """A category whose objects are all the positive operators."""

    def __contains__(self, a: object) -> bool:
        return isinstance(a, PositiveOperator)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


@symbolic
def require_operators(*things: object) -> None:
    for thing in things:
        if not isinstance(thing, PositiveOperator):
            raise InvalidInput(f"expected a PositiveOperator, not {type(thing).__name__}")


class LoewnerOrder(_OfOperators[bool], Preorder[PositiveOperator]):
    """B ≤ A when A − B is positive semidefinite."""

    @symbolic
    def leq(self, a: PositiveOperator, b: PositiveOperator) -> bool:
        require_operators(a, b)
        return bool(loewner(a, b))

    @shortcut("leq", "hom", "base")
    def is_lawful(self) -> bool:
        """The Loewner order is transitive, and a positive multiple keeps it."""
        return True


class OperatorCategory(_OfOperators[Scalar]):
    """𝓓(A, B) = tr B / tr A if B ≤ A, and 0 otherwise. 𝓓(0, 0) = 1.

    >>> A, B = PositiveOperator.diagonal([2, 1]), PositiveOperator.diagonal([1, 1])
    >>> OperatorCategory().hom(A, B), OperatorCategory().hom(B, A)
    (Fraction(2, 3), Fraction(0, 1))
    """

    @symbolic
    def hom(self, a: PositiveOperator, b: PositiveOperator) -> Scalar:
        """tr B / tr A if B ≤ A, and 0 otherwise."""
        require_operators(a, b)
        one = Fraction(1) if a.exact and b.exact else 1.0
        if not loewner(b, a):
            return 0 * one
        if (trace := a.trace()) == 0:
            return one
        ratio = scalars.divide(b.trace(), trace)
        if scalars.is_symbolic(trace) and ratio != 1:
            with scalars.scope(a.domain & b.domain):
                if may_vanish(a._sum) and scalars.is_zero(trace):
                    return one
        return min(ratio, one) if is_float(ratio) else ratio

    @shortcut("hom", "base")
    def is_lawful(self) -> bool:
        """The Loewner order is transitive, and a positive multiple keeps it."""
        return True


class GradedOperatorCategory(_OfOperators[Scalar]):
    """𝓖(A, B) is the largest k in [0, 1] with k·B ≤ A.

    It is exact for small exact operators, and a float otherwise, unless it is 0 or 1.

    >>> A, B = PositiveOperator([[2, 1], [1, 2]]) / 4, PositiveOperator([[1, 1], [1, 1]]) / 2
    >>> GradedOperatorCategory().hom(A, B)
    Fraction(3, 4)
    """

    def hom(self, a: PositiveOperator, b: PositiveOperator) -> Scalar:
        require_operators(a, b)
        require_comparable(a.basis, b.basis)
        with scalars.scope(a.domain & b.domain):
            return spectra.grade(a._sum, b._sum)

    @shortcut("hom", "base")
    def hom_at_least(self, a: PositiveOperator, b: PositiveOperator, value: Scalar) -> bool:
        """By comparing value·B with A, which is exact at any size."""
        require_operators(a, b)
        if not (a.domain or b.domain):
            return scalars.leq(value, 0) or (scalars.leq(value, 1) and value * b <= a)
        with scalars.scope(a.domain & b.domain):
            return scalars.leq(value, 0) or (scalars.leq(value, 1) and b * value <= a)

    @shortcut("hom", "base")
    def is_lawful(self) -> bool:
        """The Loewner order is transitive, and a positive multiple keeps it."""
        return True


def fidelity(A: PositiveOperator, B: PositiveOperator) -> Scalar:
    """(tr √(√A·B·√A))², once both have trace 1. Exact for small exact operators.

    >>> fidelity(PositiveOperator.diagonal([1, 1]), PositiveOperator.pure([1, 1]))
    Fraction(1, 2)
    """
    require_operators(A, B)
    require_comparable(A.basis, B.basis)
    with scalars.scope(A.domain & B.domain):
        return spectra.fidelity(A.normalized()._sum, B.normalized()._sum)
