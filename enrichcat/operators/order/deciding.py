"""B ≤ A is put to each of the `DECIDERS` in turn, the cheapest first. Each answers or passes.

With floats, A − B may dip below 0 by a tolerance times the scale of A and B.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias, TypeVar

import numpy as np

from ... import scalars
from ...errors import Undecided, surely
from ...markers import spell
from ...numerics.eigen import Sparse, blocks, cholesky, dense, gram, lowest
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.precision import Precision, coarsest
from ..terms.amplitudes import Rows
from ..terms.combination import MAX_DENSE, SMALL, Combination, require_in_range
from ..terms.parts import Frame, Framed, Label, Vector
from . import sparse
from .decision import Decision, RowSquares, Square
from .signed_squares import BATCH, SignedSquares

Key = TypeVar("Key")

MAX_PAIRS = 4096  # of terms that are compared one by one
BY_ROWS = "A − B is a sum of squares of rows of A"
NEGATIVE = "A − B has a negative eigenvalue"
WITHIN_TOLERANCE = "no eigenvalue of A − B is below 0 by more than the tolerance"


class Question:
    """Is A − B positive? It holds what several deciders need."""

    def __init__(self, B: Combination, A: Combination) -> None:
        self.B, self.A = B, A

    @property
    def symbolic(self) -> bool:
        return self.A.symbolic or self.B.symbolic

    @property
    def exact(self) -> bool:
        return self.A.exact and self.B.exact

    @cached_property
    def difference(self) -> Combination:
        return self.A - self.B

    @cached_property
    def squares(self) -> SignedSquares | None:
        """A − B in its sparse form, if it has one."""
        return _sparse_form(self.difference) if self.exact and not self.symbolic else None


def by_matrices(q: Question) -> Decision | None:
    """Matrices of floats on one basis are compared as they stand."""
    a, b = q.A.written, q.B.written
    if a is None or (q.B.terms and (b is None or q.A.labels != q.B.labels)):
        return None
    return _by_cholesky(a if b is None else a - b, allowance(q.A, q.B), q.A.labels)


def by_nested_rows(q: Question) -> Decision | None:
    """Yes, if each row of B is a row of A, where its coefficient is no smaller."""
    if not _nested(q.B, q.A, lambda b, a: surely(scalars.leq, b, a)):
        return None
    return Decision(True, BY_ROWS, certificate=lambda: _row_squares(q.difference))


def by_frame(q: Question) -> Decision | None:
    """Floats in one frame are compared in its coordinates."""
    parts = [part for _, part in (*q.A.terms, *q.B.terms)]
    frames = {part.frame if isinstance(part, Framed) else None for part in parts}
    if len(frames) != 1 or (frame := frames.pop()) is None or q.symbolic:
        return None
    a, b = _in_coordinates(q.A, frame), _in_coordinates(q.B, frame)
    diagonals = (np.einsum("ij,ij->j", x @ frame.axes, frame.axes) for x in (a, b))
    slack = precision(q.A, q.B).tolerance * max(diagonal.max() for diagonal in diagonals)
    return _by_cholesky(a - b, slack, frame.basis, frame.axes.T)


def by_diagonal(q: Question) -> Decision | None:
    """No, if B is larger anywhere on the diagonal."""
    if q.symbolic or not q.exact:
        return None
    bounds = q.A.diagonal_on(q.B.diagonal)
    for label, value in q.B.diagonal.items():
        if not scalars.leq(value, bounds.get(label, 0)):
            reason = f"the diagonal of B exceeds that of A at {spell(label)}"
            return Decision(False, reason, witness={label: Fraction(1)}.copy)
    return None


def by_rows_left(q: Question) -> Decision | None:
    """Yes, if no row has a negative coefficient in A − B."""
    terms = q.difference.terms
    if not all(isinstance(part, Rows) and surely(scalars.leq, 0, c) for c, part in terms):
        return None
    return Decision(True, BY_ROWS, certificate=lambda: _row_squares(q.difference))


def by_floats(q: Question) -> Decision | None:
    """Numbers with a float among them get a tolerance. Large ones are taken block by block."""
    if q.symbolic or q.exact:
        return None
    slack, labels = allowance(q.A, q.B), q.difference.labels
    if len(labels) <= SMALL:
        return _by_cholesky(q.difference.array(labels), slack, labels)
    rows, signs = q.difference.factor(q.difference.place)
    for at, columns in blocks(rows):
        if (signs[at] < 0).any():
            matrix, axes = _written_out(rows[at][:, columns], signs[at])
            if not (decision := _by_cholesky(matrix, slack, [labels[j] for j in columns], axes)):
                return decision
    return Decision(True, WITHIN_TOLERANCE)


def by_cancelling(q: Question) -> Decision | None:
    """Yes, if no negative square is left once proportional rows are merged."""
    if (squares := q.squares) is None or squares.negative.any():
        return None
    reason = "A − B is a sum of squares, once proportional rows cancel"
    return Decision(True, reason, certificate=lambda: _row_squares(squares.combination()))


def by_sparse_blocks(q: Question) -> Decision | None:
    """On rational weights floats propose an answer, and bounds on their errors confirm it."""
    if (squares := q.squares) is None:
        return None
    if witness := sparse.refutation(squares):
        return Decision(False, "A − B is negative on a vector", witness=witness)
    reason = "each block of A − B is positive"
    return Decision(True, reason, certificate=lambda: _squares(squares.combination()))


def by_elimination(q: Question) -> Decision | None:
    """Any other constants are eliminated exactly."""
    if q.symbolic:
        return None
    from . import elimination

    found = elimination.rank_or_witness(q.difference)
    if isinstance(found, int):
        reason = "elimination on A − B meets no negative pivot"
        return Decision(True, reason, certificate=lambda: _squares(q.difference))
    return Decision(False, "elimination on A − B meets a negative pivot", witness=found.copy)


def by_minors(q: Question) -> Decision:
    """With symbols, no principal minor may be negative. A float among them widens A a little."""
    from . import elimination

    tolerance = Fraction(precision(q.A, q.B).tolerance)
    widened = q.difference if q.exact else q.A.times(1 + tolerance) - q.B
    return elimination.decide_symbolic(widened)


Decider: TypeAlias = Callable[[Question], Decision | None]

DECIDERS: tuple[Decider, ...] = (
    by_matrices,
    by_nested_rows,
    by_frame,
    by_diagonal,
    by_rows_left,
    by_floats,
    by_cancelling,
    by_sparse_blocks,
    by_elimination,
    by_minors,
)


def decide(B: Combination, A: Combination, deciders: Sequence[Decider] = DECIDERS) -> Decision:
    """B ≤ A, on the ambient domain."""
    question = Question(B, A)
    try:
        for decider in deciders:
            if (decision := decider(question)) is not None:
                return decision
    except Undecided as doubt:
        return Decision(None, str(doubt))
    return Decision(None, "no decider answers")


def precision(*operators: Combination) -> Precision:
    """The coarsest format of their floats, and of any that the open scope has met."""
    return coarsest([scalars.trusted(), *(each.precision for each in operators)])


def allowance(*operators: Combination) -> float:
    """How far an eigenvalue may be off: the tolerance, times the largest entry.

    That entry lies on the diagonal. In a short format, the rounding of many entries can be more.
    """
    peak = max(each.peak() for each in operators)
    require_in_range(peak)
    rounding = sum(each.rounding() for each in operators)
    return max(precision(*operators).tolerance * float(peak), rounding)


def _by_cholesky(
    matrix: Array, slack: float, labels: Sequence[Label], axes: Array | None = None
) -> Decision:
    """Whether no eigenvalue is below −slack. The matrix is on the labels, or on these columns."""

    def vector(v: Array) -> Vector:
        return labelled(labels, v if axes is None else axes @ v)

    def squares() -> list[Square] | None:
        if axes is None and len(labels) > SMALL:
            return None
        values, vectors = np.linalg.eigh(matrix)
        pairs = zip(values.tolist(), vectors.T, strict=True)
        return [Square(x, vector(v)) for x, v in pairs if x > 0]

    if cholesky(matrix, slack) is not None or not matrix.any():
        return Decision(True, WITHIN_TOLERANCE, certificate=squares)
    return Decision(False, NEGATIVE, witness=lambda: vector(lowest(matrix)[1]))


def _written_out(rows: Sparse, signs: Array) -> tuple[Array, Array | None]:
    """Σ sᵢ Fᵢ Fᵢ* as a matrix: on the columns, or if the rows are few, on axes for them."""
    k, n = rows.shape
    if min(k, n) > MAX_DENSE or (k < n and k * n > MAX_DENSE**2):
        raise Undecided(f"a block of {n:,} labels passes the limit of {MAX_DENSE:,}")
    if n <= min(2 * k, MAX_DENSE):
        return gram(rows, signs[:, None]), None
    axes, triangle = np.linalg.qr(dense(rows).T)
    return gram(triangle.T, signs[:, None]), axes


def _in_coordinates(operator: Combination, frame: Frame) -> Array:
    total = np.zeros((len(frame.axes),) * 2)
    for c, part in operator.terms:
        assert isinstance(part, Framed)
        total += float(c) * (part.coordinates.T @ part.coordinates)
    return total


def labelled(labels: Sequence[Label], vector: Array) -> Vector:
    return {x: value for x, value in zip(labels, vector.tolist(), strict=True) if value}


def _squares(operator: Combination) -> list[Square] | None:
    from . import elimination

    return elimination.squares(operator)


def _nested(B: Combination, A: Combination, fits: Callable[[Scalar, Scalar], bool]) -> bool:
    """Whether each row of B is a row of A, with coefficients that fit."""
    rows = [(c, part) for c, part in A.terms if isinstance(part, Rows)]
    if len(rows) < len(A.terms) or len(rows) * len(B.terms) > MAX_PAIRS:
        return False
    return all(
        isinstance(b, Rows) and any(b.within(a) and fits(k, c) for c, a in rows) for k, b in B.terms
    )


def _row_squares(difference: Combination) -> Sequence[Square]:
    """Without the rows whose coefficient is negative by rounding."""
    rows = ((c, part) for c, part in difference.terms if isinstance(part, Rows))
    return RowSquares([(c, part) for c, part in rows if not isinstance(c, float) or c > 0])


def _sparse_form(operator: Combination) -> SignedSquares | None:
    """None if it has none, or is better handled by its entries."""
    only_rows = all(isinstance(part, Rows) for _, part in operator.terms)
    return SignedSquares.of(operator) if only_rows or len(operator.labels) > BATCH else None


def equal(A: Combination, B: Combination) -> bool:
    """A = B for positive operators, with no tolerance, on the whole ambient domain."""
    exact = A.exact and B.exact
    if not exact and not _agree(A.diagonal, B.diagonal):  # before coefficients cancel by rounding
        return False
    difference = A - B
    if not difference.terms:
        return True
    if exact and not _agree(A.diagonal, B.diagonal):
        return False
    if exact and (squares := _sparse_form(difference)) is not None:
        difference = squares.combination()
        A, B = difference, Combination([])
    labels = difference.labels
    strips = (labels[i : i + BATCH] for i in range(0, len(labels), BATCH))
    return all(_agree(A.entries(strip, labels), B.entries(strip, labels)) for strip in strips)


def _agree(a: Mapping[Key, Scalar], b: Mapping[Key, Scalar]) -> bool:
    return all(scalars.identical(a.get(key, 0), b.get(key, 0)) for key in {**a, **b})


def may_vanish(A: Combination) -> bool:
    """Whether a positive operator could be 0 somewhere on the ambient domain."""
    from ...scalars.exact.signs import possible

    def nonzero(x: Scalar) -> bool:
        return 0 not in possible(scalars.to_sympy(x), scalars.ambient().conditions)

    if any(nonzero(c) and (isinstance(p, Rows) or nonzero(p.trace())) for c, p in A.terms):
        return False
    return not nonzero(A.trace())


def rank(A: Combination) -> int:
    """Of a positive operator that is exact or has symbols."""
    if not A.terms:
        return 0
    if (squares := _sparse_form(A)) is not None:
        return sparse.rank(squares)
    from . import elimination

    found = elimination.symbolic_rank(A) if A.symbolic else elimination.rank_or_witness(A)
    assert isinstance(found, int)
    return found


def spans(A: Combination, B: Combination) -> bool:
    """Whether the range of A holds that of B, for such operators."""
    if not B.symbolic and not B.diagonal.keys() <= A.diagonal.keys():
        return False
    if _nested(B, A, lambda b, a: True):
        return True
    return rank(A) == rank(Combination.net([*A.terms, *B.terms]))
