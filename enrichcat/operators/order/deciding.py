"""Which route decides B ≤ A, or A = B: the cheapest that applies."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ... import scalars
from ...errors import Undecided
from ...markers import spell
from ..terms.amplitudes import Rows
from ..terms.combination import Combination
from . import floats, frames
from .decision import Decision, RowSquares, Square
from .signed_squares import BATCH, Tally

MAX_PAIRS = 4096  # of terms that are compared one by one
BY_ROWS = "A − B is a sum of squares of rows of A"


def decide(B: Combination, A: Combination) -> Decision:
    """B ≤ A, on the ambient domain."""
    scalars.note(A, B)
    try:
        if _nested(B, A, _surely_leq):
            return Decision(True, BY_ROWS, certificate=lambda: _row_squares(A - B))
        framed = frames.decide(B, A)
        return _by_difference(B, A) if framed is None else framed
    except Undecided as doubt:
        return Decision(None, str(doubt))


def _surely_leq(a: scalars.Scalar, b: scalars.Scalar) -> bool:
    try:
        return scalars.leq(a, b)
    except Undecided:
        return False


def _nested(B: Combination, A: Combination, fits: Callable[[Any, Any], bool]) -> bool:
    """Whether each row of B is a row of A, with coefficients that fit."""
    rows = [(c, a) for c, a in A.terms if isinstance(a, Rows)]
    if len(rows) < len(A.terms) or len(rows) * len(B.terms) > MAX_PAIRS:
        return False
    return all(
        isinstance(b, Rows) and any(b.within(a) and fits(k, c) for c, a in rows) for k, b in B.terms
    )


def shares_rows(B: Combination, A: Combination) -> bool:
    """Whether each row of B is seen to be a row of A."""
    return _nested(B, A, lambda *_: True)


def _row_squares(difference: Combination) -> Sequence[Square]:
    return RowSquares([(c, p) for c, p in difference.terms if type(c) is not float or c > 0])


def _by_difference(B: Combination, A: Combination) -> Decision:
    numbers, exact = not (A.symbolic or B.symbolic), A.exact and B.exact
    if numbers and exact:
        bounds = A.diagonal_on(B.diagonal)
        for label, value in B.diagonal.items():
            if not scalars.leq(value, bounds.get(label, 0)):
                reason = f"the diagonal of B exceeds that of A at {spell(label)}"
                return Decision(False, reason, witness={label: Fraction(1)}.copy)
    difference = A - B
    if all(isinstance(part, Rows) and _surely_leq(0, c) for c, part in difference.terms):
        return Decision(True, BY_ROWS, certificate=lambda: _row_squares(difference))
    if numbers and not exact:
        return floats.decide(difference, size(A, B))
    if numbers and (tally := _tally(difference)) is not None:
        return _by_tally(tally)
    from . import explicit

    if not numbers:
        slack = 1 if exact else 1 + Fraction(scalars.TOLERANCE)
        widened = Combination([(slack * c, part) for c, part in A.terms])
        return explicit.decide_symbolic(difference if exact else widened - B)
    found = explicit.rank_or_witness(difference)
    if isinstance(found, int):
        reason = "elimination on A − B meets no negative pivot"
        return Decision(True, reason, certificate=lambda: explicit.squares(difference))
    return Decision(False, "elimination on A − B meets a negative pivot", witness=lambda: found)


def _tally(operator: Combination) -> Tally | None:
    """The sparse form, unless the operator is better handled by its entries."""
    rows = [isinstance(part, Rows) for _, part in operator.terms]
    return Tally.of(operator) if all(rows) or len(operator.labels) > BATCH else None


def _by_tally(tally: Tally) -> Decision:
    if not tally.negative.any():
        reason = "A − B is a sum of squares, once proportional rows cancel"
        return Decision(True, reason, certificate=lambda: _row_squares(tally.combination()))
    from . import sparse

    def certificate() -> Sequence[Square] | None:
        from .explicit import squares

        return squares(tally.combination())

    if witness := sparse.refutation(tally):
        return Decision(False, "A − B is negative on a vector", witness=witness)
    return Decision(True, "each block of A − B is positive", certificate=certificate)


def size(*operators: Combination) -> float:
    """The scale of a tolerance: the largest entry, which lies on the diagonal."""
    return max((abs(complex(x)) for each in operators for x in each.diagonal.values()), default=0.0)


def equal(A: Combination, B: Combination) -> bool:
    """A = B for positive operators, with no tolerance, on the whole ambient domain."""
    exact = A.exact and B.exact
    if not exact and not _agree(A.diagonal, B.diagonal):
        return False
    difference = A - B
    if not difference.terms:
        return True
    if exact and not _agree(A.diagonal, B.diagonal):
        return False
    if exact and (tally := _tally(difference)) is not None:
        difference = tally.combination()
        A, B = difference, Combination([])
    labels = difference.labels
    strips = (labels[i : i + BATCH] for i in range(0, len(labels), BATCH))
    return all(_agree(A.entries(strip, labels), B.entries(strip, labels)) for strip in strips)


def _agree(a: Mapping[Any, scalars.Scalar], b: Mapping[Any, scalars.Scalar]) -> bool:
    return all(scalars.identical(a.get(key, 0), b.get(key, 0)) for key in {**a, **b})


def may_vanish(A: Combination) -> bool:
    """Whether a positive operator could be 0 somewhere on the ambient domain."""
    from ...scalars.exact.signs import possible

    def nonzero(x: scalars.Scalar) -> bool:
        return 0 not in possible(scalars.to_sympy(x), scalars.ambient().conditions)

    if any(nonzero(c) and (isinstance(p, Rows) or nonzero(p.trace())) for c, p in A.terms):
        return False
    return not nonzero(scalars.total(c * part.trace() for c, part in A.terms))


def rank(A: Combination) -> int:
    """Of a positive operator."""
    if not A.terms:
        return 0
    if not A.exact and not A.symbolic:
        from ..spectra import float_eigenvalues

        values = float_eigenvalues(A)
        return int((values > scalars.TOLERANCE * values.max(initial=0)).sum())
    if (tally := _tally(A)) is not None:
        from . import sparse

        return sparse.rank(tally)
    from . import explicit

    found = explicit.symbolic_rank(A) if A.symbolic else explicit.rank_or_witness(A)
    assert isinstance(found, int)
    return found
