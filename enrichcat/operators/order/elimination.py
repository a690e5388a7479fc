"""Deciding positivity from the exact entries, one connected block at a time.

Constants are eliminated in ball arithmetic. After r positive pivots, each entry left is a minor of
size r + 1 over the product of the pivots. A minor of algebraic integers cannot be very small unless
it is 0, so enough precision shows that nothing is left. That precision doubles with each
independent root. Symbols, and many roots, are eliminated as polynomials instead.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

import flint
import numpy as np
import sympy

from ... import scalars
from ...errors import Undecided
from ...numerics.eigen import U, is_definite, lowest
from ...scalars import Scalar
from ...scalars.compare import spelled
from ...scalars.exact.bits import midpoint, working_precision
from ...scalars.exact.cells import symbols_of
from ...scalars.exact.conditions import NONNEGATIVE, Sign, joined, simplified
from ...scalars.exact.constants import ball, degree, height
from ...scalars.exact.polynomials import size
from ...scalars.exact.signs import never, possible, related
from ...scalars.exact.solving import witness
from ...scalars.kinds import WILD, Conditions, Expr, traits
from ..terms.combination import Combination
from ..terms.parts import Vector
from .algebra import Algebra, SympyRows, blocks
from .decision import Decision, Square

MAX_CERTIFIED = 32  # labels of a block that is written as a sum of squares by elimination
MAX_STEPS = 40_000_000  # of work for one matrix, in multiplications of short balls
FLOATS_FIRST = 40  # labels past which floats are tried first

Ball: TypeAlias = Any  # flint's arb or acb, whose stubs lack most of their methods


def rank_or_witness(operator: Combination) -> int | Vector:
    """The rank of a positive operator of constants, or a witness against any other."""
    rank = 0
    for labels, (table,) in blocks(operator):
        found = of_table(table)
        if not isinstance(found, int):
            return {labels[i]: x for i, x in found.items()}
        rank += found
    return rank


def of_table(table: SympyRows) -> int | dict[int, Scalar]:
    """Balls suit many labels and few roots; polynomials suit few labels and many roots."""
    try:
        return _by_balls(table)
    except Undecided as doubt:
        algebra = Algebra(table)
        if algebra.positivity():
            raise doubt from None
        return len(algebra.columns)


def symbolic_rank(operator: Combination) -> int:
    ranks = [Algebra(table).rank() for _, (table,) in blocks(operator)]
    if None in ranks:
        raise Undecided("the rank varies with the symbols, or could not be shown not to")
    return sum(filter(None, ranks))


def squares(operator: Combination) -> list[Square] | None:
    """A positive operator as a sum of squares, if it is small enough."""
    found = []
    try:
        for labels, (table,) in blocks(operator):
            if len(labels) > MAX_CERTIFIED:
                return None
            for weight, vector in _squares(table):
                found.append(Square(weight, {labels[i]: x for i, x in vector.items()}))
    except Undecided:
        return None
    return found


def _squares(table: SympyRows) -> list[tuple[Scalar, dict[int, Scalar]]]:
    """By elimination, unless many roots would swell it and rounding will do."""
    algebra = Algebra(table)
    tame = not any(traits(x) & WILD for row in table for x in row)
    if tame and len(table) > 3 and not algebra.field and (found := _rounded_squares(table)):
        return found
    return list(algebra.squares())


def _rounded_squares(table: SympyRows) -> list[tuple[Scalar, dict[int, Scalar]]] | None:
    """A real definite matrix is L·Lᵀ for a rational L, and a rest that its diagonal dominates."""
    n, rest = len(table), sympy.Matrix(table)
    unit = sympy.Rational(max(rest.diagonal()).evalf(2))
    floats = np.array(rest / unit, dtype=float)
    if (least := np.linalg.eigvalsh(floats)[0]) < 1e-12:
        return None
    grid = 2 ** int(np.log2(16 * n**2 / least))
    factor = np.rint(np.linalg.cholesky(floats - least / 2 * np.eye(n)) * grid).astype(int)
    whole = sympy.Matrix(factor)
    rest -= unit * whole * whole.T / grid**2
    found = [(unit / grid**2, dict(enumerate(column))) for column in factor.T.tolist()]
    for i, j in combinations(range(n), 2):
        side = scalars.sign(rest[i, j])
        weight = side * rest[i, j]
        found.append((weight, {i: 1, j: side}))
        rest[i, i] -= weight
        rest[j, j] -= weight
    found += [(rest[i, i], {i: 1}) for i in range(n)]
    if any(scalars.sign(weight) < 0 for weight, _ in found):
        return None
    return [
        (scalars.scalar(weight), {i: Fraction(x) for i, x in vector.items() if x})
        for weight, vector in found
        if weight
    ]


def decide_symbolic(difference: Combination) -> Decision:
    """Positivity on the whole ambient domain, on none of it, or the condition for it."""
    domain = scalars.ambient()
    algebras = [Algebra(table) for _, (table,) in blocks(difference)]
    needs = [x for algebra in algebras for x in algebra.positivity()]
    signs = {x: possible(x, domain.conditions) for x in needs}
    doubtful = [x for x in signs if -1 in signs[x]]
    divisors = (algebra.value(algebra.denominator) for algebra in algebras)
    defined = (*domain.conditions, *filter(scalars.is_symbolic, divisors))
    formula = joined(True, (Sign(x, NONNEGATIVE) for x in doubtful))
    is_negative = {-1} in signs.values()
    condition = sympy.false if is_negative else simplified(formula, defined, by_solver=False)
    if condition is sympy.true:
        reason = "no principal minor of A − B is ever negative"
        return Decision(True, reason, certificate=lambda: squares(difference))
    if condition is sympy.false or _exclude_each_other(doubtful, domain.conditions):
        return Decision(False, "A − B has a negative principal minor for all values")
    if scalars.current_path():  # which will take each case, and needs no example
        return Decision(None, "it holds only where its .condition does", condition=condition)
    said = condition if size(condition) < 100 else "its .condition does"
    if (point := witness(doubtful, domain.conditions, {-1})) is None:
        reason = f"it holds only where {said}, which was neither proved nor refuted"
        return Decision(None, reason, condition=condition)
    values = {symbol: scalars.scalar(value) for symbol, value in point.items()}
    reason = f"it holds only where {said}, and fails at {spelled(values)}"
    return Decision(None, reason, values=values, condition=condition)


def _exclude_each_other(minors: list[Expr], conditions: Conditions) -> bool:
    """Whether one or another is negative at each point, though none is at all points."""
    if len(minors) < 2 or len(symbols := symbols_of(minors)) < 2:
        return False
    return never([(x, frozenset({0, 1})) for x in minors], related(symbols, conditions))


def _by_balls(table: SympyRows) -> int | dict[int, Scalar]:
    """The rank of a positive matrix, or a rational v with v*Mv < 0 for any other."""
    matrix, bits, spent = _Scaled(table), 128 + 4 * len(table), 0.0
    if len(table) > FLOATS_FIRST and (found := _by_floats(matrix)):
        return found
    while (spent := spent + matrix.cost(bits)) <= MAX_STEPS:
        with working_precision(bits):
            rows = matrix.balls()
            rest = _Elimination(rows)
            if not rest.left:
                return len(table)
            if witness := rest.witness(rows):
                return witness
            gap = matrix.gap(len(rest.pivots) + 1)
            if gap is None or matrix.cost(gap) > MAX_STEPS:
                if bits > 4096:
                    break
                bits *= 4
            elif (lacking := rest.bits_above(-gap)) <= 0:
                return len(rest.pivots)
            elif bits < 512:
                bits *= 4
            else:
                enough = min(bits + lacking + 64, 2 * gap)
                bits = max(2 * bits, enough)
    raise Undecided(f"ball arithmetic passed its limit of {MAX_STEPS:,} steps")


def _by_floats(matrix: "_Scaled") -> int | dict[int, Scalar] | None:
    """Settle a real matrix that is well off the boundary."""
    with working_precision(128):
        rows, n = matrix.balls(), len(matrix.rows)
        if not all(isinstance(x, flint.arb) for row in rows for x in row):
            return None
        scales = [1 / row[-1].sqrt().mid() if row[-1] > 0 else flint.arb(1) for row in rows]
        scaled = [
            x * s * t
            for row, s in zip(rows, scales, strict=True)
            for x, t in zip(row, scales, strict=False)
        ]
        if not all(x.rad() < U and abs(x) < 2**100 for x in scaled):
            return None
        floats = np.zeros((n, n))
        floats[np.tril_indices(n)] = floats.T[np.tril_indices(n)] = list(map(float, scaled))
        if is_definite(floats, 4 * U * (n + abs(floats).sum(axis=0).max())):
            return n
        value, vector = lowest(floats)
        guess = {i: x * scales[i] for i, x in enumerate(vector.tolist())}
        return rounded(guess, partial(_form, rows)) if value < -(U**0.75) else None


class _Scaled:
    """A positive multiple of the lower triangle, as whole combinations of a few constants."""

    def __init__(self, table: SympyRows) -> None:
        place: dict[Scalar, int] = {}
        terms = [
            [[(place.setdefault(m, len(place)), c) for c, m in _terms(x)] for x in row[: i + 1]]
            for i, row in enumerate(table)
        ]
        whole = math.lcm(*{c.q for row in terms for x in row for _, c in x})
        self.constants = list(place)
        # Complex conjugates may lie outside the field of the lower triangle.
        upper = (
            x
            for i, row in enumerate(table)
            for j, x in enumerate(row)
            if i < j and x != table[j][i]
        )
        self.degree = degree({*place, *(m for x in upper for _, m in _terms(x))})
        self.rows = [[[(m, c.p * (whole // c.q)) for m, c in x] for x in row] for row in terms]

    def cost(self, bits: int) -> float:
        multiplications = len(self.rows) ** 3 / 6 + 100
        each = 1 + (min(bits, 1 << 40) / 1500) ** 1.5
        return float(multiplications * each)

    def balls(self) -> list[list[Ball]]:
        values = [ball(m) for m in self.constants]
        if all(z.imag.is_zero() for z in values):
            values = [z.real for z in values]
        zero = flint.arb(0)
        return [[sum((values[m] * c for m, c in x), zero) for x in row] for row in self.rows]

    def gap(self, size: int) -> int | None:
        """g such that a minor of this size is 0 or above 2^−g. None if it may not be algebraic."""
        heights = [h for h in map(height, self.constants) if h]
        if len(heights) < len(self.constants):
            return None
        low = math.ceil(sum(l for _, l in heights))
        bounds = [1 << math.ceil(u - l + low) for u, l in heights]
        entry = max(sum(abs(c) * bounds[m] for m, c in x) for row in self.rows for x in row)
        hadamard = math.ceil(size * (entry.bit_length() + math.log2(size) / 2)) + 1
        return hadamard * (self.degree - 1) + size * low + 1


def _terms(x: Scalar) -> Iterator[tuple[Scalar, Scalar]]:
    return (term.as_coeff_Mul(rational=True) for term in sympy.Add.make_args(x) if term)


def _at(rows: list[list[Ball]], i: int, j: int) -> Ball:
    return rows[i][j] if i >= j else _conjugate(rows[j][i])


def _conjugate(z: Ball) -> Ball:
    return z.conjugate() if isinstance(z, flint.acb) else z


def _form(rows: list[list[Ball]], v: dict[int, Ball]) -> Ball:
    """v*Mv."""
    images = ((x, sum(_at(rows, i, j) * y for j, y in v.items())) for i, x in v.items())
    return sum((_conjugate(x) * image for x, image in images), flint.arb(0)).real


class _Elimination:
    """What is `left` once no diagonal entry is surely positive, or one is surely negative."""

    def __init__(self, rows: list[list[Ball]]) -> None:
        self.rows, self.left = [row[:] for row in rows], list(range(len(rows)))
        self.pivots: list[tuple[int, dict[int, Ball]]] = []
        self.determinant = flint.arb(1)
        while self.left:
            diagonal = [row[-1].real for row in self.rows]
            k = max(range(len(diagonal)), key=lambda i: diagonal[i].lower())
            if not diagonal[k] > 0 or any(x < 0 for x in diagonal):
                break
            self._eliminate(k, diagonal[k])

    def _eliminate(self, k: int, pivot: Ball) -> None:
        column = [_at(self.rows, i, k) for i in range(len(self.left)) if i != k]
        inverse = 1 / pivot
        ratios = [_conjugate(x) * inverse for x in column]
        rows = [row[:k] + row[k + 1 :] for i, row in enumerate(self.rows) if i != k]
        self.rows = [
            [x - c * ratio for x, ratio in zip(row, ratios, strict=False)]
            for row, c in zip(rows, column, strict=True)
        ]
        self.pivots.append((self.left.pop(k), dict(zip(self.left, ratios, strict=True))))
        self.determinant *= pivot

    def bits_above(self, exponent: int) -> int:
        """By how many bits the minors left may exceed 2^exponent."""
        sizes = [abs(x * self.determinant).upper() for row in self.rows for x in row]
        if not all(size.is_finite() for size in sizes):
            return -exponent
        mantissa, power = max(sizes).man_exp()
        return int(mantissa.bit_length() + power) - exponent if mantissa else 0

    def _direction(self) -> dict[int, Ball]:
        """A vector on which what is left is surely negative, or none."""
        for i, row in enumerate(self.rows):
            if row[i].real < 0:
                return {self.left[i]: flint.arb(1)}
        for i, row in enumerate(self.rows):
            for j, b in enumerate(row[:i]):
                if (row[i] + self.rows[j][j]).real < 2 * abs(b):
                    return {self.left[i]: -b / abs(b), self.left[j]: flint.arb(1)}
        return {}

    def witness(self, rows: list[list[Ball]]) -> dict[int, Scalar] | None:
        if not (vector := self._direction()):
            return None
        for k, ratios in reversed(self.pivots):
            vector[k] = -sum(ratios[i] * x for i, x in vector.items())
        return rounded(vector, partial(_form, rows))


def rounded(
    vector: dict[int, Ball], form: Callable[[dict[int, Ball]], Ball]
) -> dict[int, Scalar] | None:
    """A short vector of integers, along a vector of balls, on which a form is surely negative."""
    if not all(x.is_finite() for x in vector.values()):
        return None
    largest, bits = max(abs(x).mid() for x in vector.values()), 1
    while bits <= flint.ctx.prec:
        unit = 2**bits / largest
        scaled = {i: x * unit for i, x in vector.items()}
        whole = {i: (round(midpoint(z.real)), round(midpoint(z.imag))) for i, z in scaled.items()}
        whole = {i: pair for i, pair in sorted(whole.items()) if any(pair)}
        if form({i: flint.acb(a, b) if b else flint.arb(a) for i, (a, b) in whole.items()}) < 0:
            common = math.gcd(*(n for pair in whole.values() for n in pair))
            return {
                i: scalars.scalar(Fraction(a, common) + b // common * sympy.I)
                for i, (a, b) in whole.items()
            }
        bits *= 2
    return None
