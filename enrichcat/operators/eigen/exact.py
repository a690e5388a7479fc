"""Exact eigenvalues and eigenvectors of small operators, one connected block at a time.

Each function raises `Undecided` where the answer is too large to be written down.
"""

import math
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import cmp_to_key
from itertools import combinations

import sympy

from ... import scalars
from ...errors import Undecided
from ...scalars import Scalar, tidy, to_sympy
from ...scalars.exact.constants import as_rational
from ...scalars.exact.solving import roots
from ..order import explicit
from ..order.balls import SympyRows
from ..order.decision import Vector
from ..order.minors import Algebra
from ..terms.combination import Combination
from ..terms.parts import Label

MAX_LABELS = 256  # of an operator that counts as small
MAX_BLOCK = 8  # labels in one of its connected blocks
MAX_DEGREE = 12  # of an eigenvalue, over the rationals
MAX_GRADE_DEGREE = 64  # of a graded hom


def _blocks(*operators: Combination) -> list[tuple[list[Label], list[SympyRows]]]:
    if all(len(each.labels) <= MAX_LABELS for each in operators):
        blocks = list(explicit.blocks(*operators))
        if all(len(labels) <= MAX_BLOCK for labels, _ in blocks):
            return blocks
    raise Undecided(f"exact eigenvalues need at most {MAX_LABELS} labels, in blocks of {MAX_BLOCK}")


class _Characteristic:
    """det(x − M) and the adjugate of x − M, for a matrix M whose eigenvalues are real."""

    def __init__(self, table: SympyRows) -> None:
        self.algebra = algebra = Algebra(table)
        self.steps = list(algebra.characteristic(algebra.rows))
        self.scale = algebra.value(algebra.denominator)
        self.sums = [sympy.S.One, *(algebra.value(e) for e, _ in self.steps)]

    def roots(self) -> list[tuple[Scalar, int]]:
        """The non-zero eigenvalues of scale·M, with their multiplicities."""
        sums = self.sums[:]
        while scalars.identical(sums[-1], 0):
            sums.pop()
        coefficients = [(-1) ** k * e for k, e in enumerate(sums)]
        return roots(coefficients[::-1], scalars.ambient().conditions, MAX_DEGREE)

    def eigenvalues(self) -> list[Scalar]:
        return [scalars.divide(x, self.scale) for x, count in self.roots() for _ in range(count)]

    def eigenvectors(self, x: Scalar, count: int) -> Iterator[list[Scalar]]:
        """An orthonormal basis of an eigenspace: the columns that eliminate its projector."""
        rows, span = self._projector(x, count), range(len(self.steps))
        trace = _neat(sympy.Add(*(rows[i][i] for i in span)) / count)
        for turn in range(count):
            k = next(i for i in span if not scalars.identical(rows[i][i], 0))
            pivot = rows[k][k]
            own = scalars.sqrt(scalars.divide(pivot, trace))
            yield [
                0 if scalars.identical(row[k], 0) else tidy(own * scalars.divide(row[k], pivot))
                for row in rows
            ]
            if turn + 1 < count:
                rows = [[_neat(row[j] - row[k] * rows[k][j] / pivot) for j in span] for row in rows]

    def _projector(self, x: Scalar, count: int) -> list[list[Scalar]]:
        """A multiple of it: the first derivative of the adjugate that is not 0 at x."""
        span, value = range(len(self.steps)), self.algebra.value
        terms = [
            ((-1) ** p * math.perm(p, count - 1) * x ** (p - count + 1), step)
            for p, (_, step) in enumerate(reversed(self.steps))
            if p >= count - 1
        ]
        return [
            [_neat(sympy.Add(*(c * value(step[i][j]) for c, step in terms))) for j in span]
            for i in span
        ]


def _neat(x: Scalar) -> Scalar:
    return to_sympy(tidy(x))


def spectrum(operator: Combination, k: int | None) -> list[tuple[Scalar, Vector]]:
    pairs = []
    for labels, (table,) in _blocks(operator):
        block = _Characteristic(table)
        for x, count in block.roots():
            for vector in block.eigenvectors(x, count):
                named = {y: c for y, c in zip(labels, vector, strict=True) if c != 0}
                pairs.append((scalars.divide(x, block.scale), named))
    # Symbols may leave the order open, which matters only if some are to be left out.
    with suppress(Undecided) if k is None or k >= len(pairs) else nullcontext():
        pairs = sorted(pairs, key=cmp_to_key(_larger_first))
    return pairs[:k]


def _larger_first(a: tuple[Scalar, Vector], b: tuple[Scalar, Vector]) -> int:
    return scalars.leq(a[0], b[0]) - scalars.leq(b[0], a[0])


def eigenvalues(operator: Combination) -> list[Scalar]:
    return [x for _, (table,) in _blocks(operator) for x in _Characteristic(table).eigenvalues()]


def grade(A: Combination, B: Combination) -> Scalar:
    """The least k ≤ 1 at which A − k·B loses rank, given that the range of B lies in that of A."""
    k, least = sympy.Dummy(real=True), scalars.scalar(1)
    for _, (a, b) in _blocks(A, B):
        pencil = _Characteristic((sympy.Matrix(a) - k * sympy.Matrix(b)).tolist())
        # The determinant on the range of A.
        determinant = next(e for e in pencil.sums[::-1] if not scalars.identical(e.subs(k, 0), 0))
        coefficients = [determinant.coeff(k, power) for power in range(len(a) + 1)]
        while scalars.identical(coefficients[-1], 0):
            coefficients.pop()
        for root, _ in roots(coefficients, scalars.ambient().conditions, MAX_GRADE_DEGREE):
            least = least if scalars.leq(least, root) else _below(root, least)
    return least


def _below(root: Scalar, least: Scalar) -> Scalar:
    if not scalars.leq(root, least):
        raise Undecided("the graded hom varies with the symbols")
    return tidy(root)


def fidelity(A: Combination, B: Combination) -> Scalar:
    """(Σ √λ)² over the eigenvalues λ of A·B."""
    values = []
    for _, (a, b) in _blocks(A, B):
        values += _Characteristic((sympy.Matrix(a) * sympy.Matrix(b)).tolist()).eigenvalues()
    if len(values) > MAX_BLOCK or any(to_sympy(x).has(sympy.CRootOf) for x in values):
        square = to_sympy(scalars.total(map(scalars.sqrt, values))) ** 2
        return scalars.scalar(as_rational(square) or square)
    cross = (2 * scalars.sqrt(tidy(a * b)) for a, b in combinations(values, 2))
    return tidy(scalars.total([*values, *cross]))
