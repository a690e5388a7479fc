"""How alike two densities are: the cosine of what sets each apart from the uniform density."""

from math import sqrt

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..scalars import TOLERANCE, Scalar
from . import inputs
from .categories import require_operators
from .inputs.bases import Unlabelled
from .positive import PositiveOperator
from .terms.amplitudes import Rows

NEEDS_EMBEDDING = (
    "a plain corpus's densities say which words follow a phrase, not what it means: "
    'use TextCategory(corpus.embed(), "anywhere")'
)
UNIFORM = "a multiple of the identity has no direction, and so no similarity to anything"
MAX_LABELS = 5000


class Axes(Unlabelled):
    """The basis of a space of word vectors. `space` tells learnt spaces apart."""

    space: int | None = None


def similarity(A: PositiveOperator, B: PositiveOperator) -> Scalar:
    """The cosine of ρ − 1/d and σ − 1/d, for the densities ρ and σ of A and B on d labels.

    It is at most 1, and exact for exact operators. It is symmetric, so it is not entailment.

    >>> similarity(PositiveOperator.diagonal([1, 0, 0]), PositiveOperator.diagonal([1, 1, 0]))
    Fraction(1, 2)
    """
    require_operators(A, B)
    _require_one_space(A, B)
    d = len(inputs.union([A.basis, B.basis]))
    with scalars.scope(A.domain & B.domain):
        overlaps = _overlaps(A.normalized(), B.normalized())
        aa, ab, bb = (overlap - scalars.divide(1, d) for overlap in overlaps)
        if all(type(x) is float for x in (aa, ab, bb)):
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
