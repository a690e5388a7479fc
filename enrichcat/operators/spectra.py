"""Eigenvalues and what follows from them: exact for small exact operators, floats for the rest."""

from contextlib import suppress
from fractions import Fraction

from .. import scalars
from ..errors import Undecided
from ..scalars import Scalar
from ..scalars.precision import at_precision
from .eigen import diagonal, floats, matrices
from .order import deciding
from .order.decision import Vector
from .order.floats import SMALL, allowance, precision
from .terms.combination import Combination

CONFIRMED = Fraction(1, 10**6)  # the relative error of a float graded hom of exact operators


def _is_exact(*operators: Combination) -> bool:
    """Whether ranks and ranges are found exactly. Symbols leave no other way."""
    return any(each.symbolic for each in operators) or all(each.exact for each in operators)


def _is_small(*operators: Combination) -> bool:
    """Whether to look for exact eigenvalues."""
    return any(each.symbolic for each in operators) or all(
        each.exact and len(each.labels) <= SMALL for each in operators
    )


def _or_floats(*operators: Combination) -> suppress:
    """Go on past an exact answer that is out of reach, where floats can give one.

    sympy overflows on the roots of some integers above 10³⁰⁸.
    """
    symbolic = any(each.symbolic for each in operators)
    return suppress(*() if symbolic else (Undecided, OverflowError))


def rank(A: Combination) -> int:
    """How many eigenvalues are not 0, or with floats, not within the tolerance of 0."""
    if (pairs := diagonal.spectrum(A)) is not None:
        return len(pairs)
    if _is_exact(A):
        return deciding.rank(A)
    values = floats.eigenvalues(A)
    return int((values > A.precision.tolerance * values.max(initial=0)).sum())


def spectrum(A: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
    """The non-zero λ with Av = λv, or the k largest, with orthonormal v."""
    if k == 0:
        return []
    if (pairs := diagonal.spectrum(A)) is not None:
        return pairs[:k]
    if _is_small(A):
        from .eigen import exact

        with _or_floats(A):
            return exact.spectrum(A, k)
    pairs = floats.spectrum(A, k)
    if not A.exact:
        kept = [(x, v) for x, v in pairs if x > A.precision.tolerance * pairs[0][0]]
        return [(at_precision(x, A.precision), v) for x, v in kept]
    if len(pairs) not in (k, len(A.labels)) and len(pairs) < rank(A):
        raise Undecided(f"only {len(pairs):,} of the eigenvalues are large enough for floats")
    return pairs


def entropy(density: Combination) -> Scalar:
    """−Σ λ ln λ."""
    if density.symbolic:
        from .eigen import exact

        return scalars.total(-x * scalars.log(x) for x in exact.eigenvalues(density))
    if pairs := diagonal.spectrum(density):
        largest, *others = (float(scalars.rounded(x)) for x, _ in pairs)
        return floats.entropy_of(others, largest)
    found = matrices.entropy(density)
    return at_precision(floats.entropy(density) if found is None else found, density.precision)


def fidelity(A: Combination, B: Combination) -> Scalar:
    """(tr √(√A·B·√A))², for two densities."""
    if (found := matrices.fidelity(A, B)) is None and _is_small(A, B):
        from .eigen import exact

        with _or_floats(A, B):
            return exact.fidelity(A, B)
    return at_precision(floats.fidelity(A, B) if found is None else found, precision(A, B))


def grade(A: Combination, B: Combination) -> Scalar:
    """The largest k ≤ 1 with k·B ≤ A."""
    if (k := grade_at_sight(A, B)) is not None:
        return k
    if deciding.decide(B, A).holds:
        return Fraction(1) if A.exact and B.exact else 1.0
    if not _is_exact(A, B):
        coarsest = precision(A, B)
        noise = allowance(B.times(at_precision(1.0, coarsest)))
        return at_precision(floats.grade(A, B, noise), coarsest)
    if not deciding.spans(A, B):
        return Fraction(0)
    if _is_small(A, B):
        from .eigen import exact

        with _or_floats(A, B):
            return exact.grade(A, B)
    return _confirmed_grade(A, B)


def grade_at_sight(A: Combination, B: Combination) -> Scalar | None:
    """The graded hom of exact numbers, where it needs no eigenvalue. Otherwise None.

    No k can pass the least ratio of the diagonals, so that is the answer if it has k·B ≤ A.
    """
    if A.symbolic or B.symbolic or not (A.exact and B.exact):
        return None
    bounds, k = A.diagonal_on(B.diagonal), Fraction(1)
    for label, value in B.diagonal.items():
        ratio = scalars.divide(bounds.get(label, 0), value)
        k = k if scalars.leq(k, ratio) else ratio
    if k == 0 or (A.is_diagonal and B.is_diagonal):
        return k
    quick = deciding.by_nested_rows, deciding.by_cancelling
    return k if deciding.decide(B.times(k), A, quick).holds else None


def _confirmed_grade(A: Combination, B: Combination) -> float:
    """Floats propose k, and the exact order confirms that the answer is next to it."""
    unit = scalars.divide(1, A.trace())
    k = floats.grade(A.times(unit), B.times(unit), noise=None)
    below, above = Fraction(k) * (1 - CONFIRMED), Fraction(k) * (1 + CONFIRMED)
    if (
        k > 0
        and deciding.decide(B.times(below), A).holds
        and (above > 1 or deciding.decide(B.times(above), A).holds is False)
    ):
        return k
    raise Undecided("the graded hom is too near a singular case for floats: ask hom_at_least")
