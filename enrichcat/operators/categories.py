"""Comparing two operators: the Loewner order, the categories 𝓓 and 𝓖, fidelity and similarity."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import sqrt

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge, Undecided
from ..prover import modelled, symbolic
from ..scalars import TOLERANCE, Scalar
from ..scalars.allowance import is_checking
from ..scalars.compare import is_float
from ..theory import EnrichedCategory, Preorder, shortcut
from ..theory.objects import V
from . import spectra
from .hermitian import scope_of
from .order.deciding import may_vanish
from .positive import PositiveOperator, loewner
from .terms.amplitudes import Rows
from .terms.inputs import Axes, require_comparable, union

NEEDS_EMBEDDING = (
    "a plain corpus's densities say which words follow a phrase, not what it means: "
    'use TextCategory(corpus.embed(), "anywhere")'
)
UNIFORM = "a multiple of the identity has no direction, and so no similarity to anything"
MAX_LABELS = 5000  # of a similarity in floats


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
    """The preorder of all positive operators, in which B ≤ A when A − B is positive semidefinite.

    >>> LoewnerOrder().hom(PositiveOperator.pure([1, 1]), PositiveOperator.diagonal([2, 2]))
    True
    """

    @symbolic
    def leq(self, a: PositiveOperator, b: PositiveOperator) -> bool:
        """Whether b − a is positive semidefinite."""
        require_operators(a, b)
        return bool(loewner(a, b))

    @shortcut("leq", "hom", "base")
    def is_lawful(self) -> bool:
        """The Loewner order is transitive, and a positive multiple keeps it."""
        return True


@symbolic
def _trace_ratio(a: PositiveOperator, b: PositiveOperator) -> Scalar:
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


def _grade(a: PositiveOperator, b: PositiveOperator) -> Scalar:
    require_comparable(a.basis, b.basis)
    with scope_of(a, b):
        return spectra.grade(a._sum, b._sum)


@modelled(lambda hom, a, b: hom(a, b))
def _piecewise(hom: Callable[..., Scalar], a: PositiveOperator, b: PositiveOperator) -> Scalar:
    """The hom, as a `Piecewise` if it goes by cases of the symbols. A check takes each in turn."""
    if not (a._sum.symbolic or b._sum.symbolic):
        return hom(a, b)
    from ..prover.pieces import in_pieces

    with suppress(*[] if is_checking() else [Undecided]):
        return hom(a, b)
    with scope_of(a, b):
        return in_pieces(lambda: [hom(a, b)])[0]


class OperatorCategory(_OfOperators[Scalar]):
    """The [0,1]-category 𝓓 of all positive operators, from Proposition 5.2.

    𝓓(A, B) = tr B / tr A if B ≤ A, and 0 otherwise. 𝓓(0, 0) = 1. With symbols it may be a
    `Piecewise`.

    >>> A, B = PositiveOperator.diagonal([2, 1]), PositiveOperator.diagonal([1, 1])
    >>> OperatorCategory().hom(A, B), OperatorCategory().hom(B, A)
    (Fraction(2, 3), Fraction(0, 1))
    """

    @symbolic
    def hom(self, a: PositiveOperator, b: PositiveOperator) -> Scalar:
        """tr B / tr A if B ≤ A, and 0 otherwise."""
        require_operators(a, b)
        return _piecewise(_trace_ratio, a, b)

    @shortcut("hom", "base")
    def is_lawful(self) -> bool:
        """The Loewner order is transitive, and a positive multiple keeps it."""
        return True


class GradedOperatorCategory(_OfOperators[Scalar]):
    """The [0,1]-category 𝓖 of all positive operators: 𝓖(A, B) is the largest k ≤ 1 with k·B ≤ A.

    It is exact for small exact operators, and a float otherwise, unless it is 0 or 1. With symbols
    it may be a `Min` or a `Piecewise`.

    >>> A, B = PositiveOperator([[2, 1], [1, 2]]) / 4, PositiveOperator([[1, 1], [1, 1]]) / 2
    >>> GradedOperatorCategory().hom(A, B)
    Fraction(3, 4)
    """

    def hom(self, a: PositiveOperator, b: PositiveOperator) -> Scalar:
        """The largest k in [0, 1] with k·B ≤ A."""
        require_operators(a, b)
        return _piecewise(_grade, a, b)

    @shortcut("hom", "base")
    def hom_at_least(self, a: PositiveOperator, b: PositiveOperator, value: Scalar) -> bool:
        """Whether 𝓖(A, B) ≥ value. It compares value·B with A, which is exact at any size.

        >>> A, B = PositiveOperator.diagonal([1, 1]), PositiveOperator.pure([1, 1])
        >>> GradedOperatorCategory().hom_at_least(A, B, Fraction(1, 2))
        True
        """
        require_operators(a, b)
        with scope_of(a, b):
            return scalars.leq(value, 0) or (scalars.leq(value, 1) and b * value <= a)

    @shortcut("hom", "base")
    def is_lawful(self) -> bool:
        """The Loewner order is transitive, and a positive multiple keeps it."""
        return True


def fidelity(A: PositiveOperator, B: PositiveOperator) -> Scalar:
    """(tr √(√A·B·√A))², once both operators are normalised to trace 1.

    It is 1 for equal densities and 0 for orthogonal ones, and exact for small exact operators.

    >>> fidelity(PositiveOperator.diagonal([1, 1]), PositiveOperator.pure([1, 1]))
    Fraction(1, 2)
    """
    require_operators(A, B)
    require_comparable(A.basis, B.basis)
    with scope_of(A, B):
        return spectra.fidelity(A.normalized()._sum, B.normalized()._sum)


def similarity(A: PositiveOperator, B: PositiveOperator) -> Scalar:
    """The cosine of ρ − 1/d and σ − 1/d, for the densities ρ and σ of A and B on d labels.

    It is at most 1, and exact for exact operators. It is symmetric, so it is not entailment.

    >>> similarity(PositiveOperator.diagonal([1, 0, 0]), PositiveOperator.diagonal([1, 1, 0]))
    Fraction(1, 2)
    """
    require_operators(A, B)
    _require_one_space(A, B)
    d = len(union([A.basis, B.basis]))
    with scope_of(A, B):
        overlaps = _overlaps(A.normalized(), B.normalized())
        aa, ab, bb = (overlap - scalars.divide(1, d) for overlap in overlaps)
        if all(isinstance(x, float) for x in (aa, ab, bb)):
            if min(aa, bb) < TOLERANCE / d:
                raise InvalidInput(UNIFORM)
            return max(-1.0, min(1.0, ab / sqrt(aa * bb)))
        if scalars.identical(aa * bb, 0):
            raise InvalidInput(UNIFORM)
        return scalars.divide(ab, scalars.sqrt(scalars.tidy(aa * bb)))


def _overlaps(A: PositiveOperator, B: PositiveOperator) -> list[Scalar]:
    """tr AA, tr AB and tr BB."""
    labels = list(dict.fromkeys([*A.support, *B.support]))
    if (A.exact and B.exact) or A._sum.symbolic or B._sum.symbolic:
        a, b = A._sum.entries(labels, labels), B._sum.entries(labels, labels)
        return [
            scalars.total(value * right.get((y, x), 0) for (x, y), value in left.items())
            for left, right in ((a, a), (a, b), (b, b))
        ]
    if len(labels) > MAX_LABELS:
        raise TooLarge(f"similarity takes up to {MAX_LABELS:,} labels, not {len(labels):,}")
    p, q = A._sum.array(labels), B._sum.array(labels)
    return [float(np.vdot(left, right).real) for left, right in ((p, p), (p, q), (q, q))]


def _require_one_space(A: PositiveOperator, B: PositiveOperator) -> None:
    parts = [part for each in (A, B) for _, part in each._sum.terms]
    if any(isinstance(part, Rows) and part.matrix.context for part in parts):
        raise InvalidInput(NEEDS_EMBEDDING)
    spaces = {basis.space for basis in (A.basis, B.basis) if isinstance(basis, Axes)}
    if len(spaces - {None}) > 1:
        raise InvalidInput(
            "these operators come from vectors that were learnt apart, whose axes are unrelated: "
            "give both corpora the same ones, as in second.embed(first.vectors)"
        )
