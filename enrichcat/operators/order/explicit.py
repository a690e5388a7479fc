"""Decisions on the exact entries of an operator, one connected block at a time."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np
import sympy

from ... import scalars
from ...errors import Undecided, surely
from ...numerics.blocks import connected, groups
from ...scalars import Scalar
from ...scalars.compare import spelled
from ...scalars.exact.points import samples, witness
from ...scalars.exact.polynomials import size
from ...scalars.exact.signs import never, possible, related
from ...scalars.exact.solving import where_nonnegative
from ...scalars.exact.values import sign_at, symbols_of
from ...scalars.kinds import WILD, Conditions, Expr, Point, traits
from ..terms.combination import Combination
from ..terms.parts import Label
from . import balls
from .balls import SympyRows
from .decision import Decision, Square, Vector
from .minors import Algebra

MAX_EXPLICIT = 1024  # labels of an operator whose exact entries are all written out
MAX_CERTIFIED = 32  # labels of a block that is written as a sum of squares by elimination


def blocks(*operators: Combination) -> Iterator[tuple[list[Label], list[SympyRows]]]:
    """The labels of each block that the operators have in common, and their entries there."""
    labels = list(dict.fromkeys(x for each in operators for x in each.labels))
    if len(labels) > MAX_EXPLICIT:
        raise Undecided(
            f"exact entries on {len(labels):,} labels pass the limit of {MAX_EXPLICIT:,}"
        )
    tables = [each.table(labels) for each in operators]
    zero = sympy.S.Zero
    linked = np.any([[[x is not zero for x in row] for row in table] for table in tables], axis=0)
    for _, members in groups(connected(len(labels), *np.atleast_2d(linked).nonzero())):
        block = members.tolist()
        yield [labels[i] for i in block], [_minor(table, block) for table in tables]


def _minor(table: SympyRows, kept: Sequence[int]) -> SympyRows:
    return [[table[i][j] for j in kept] for i in kept]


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
        return balls.rank_or_witness(table)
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
    condition = sympy.false if {-1} in signs.values() else where_nonnegative(doubtful, defined)
    if condition is sympy.true:
        reason = "no principal minor of A − B is ever negative"
        return Decision(True, reason, certificate=lambda: squares(difference))
    if condition is sympy.false or _exclude_each_other(doubtful, domain.conditions):
        return Decision(False, "A − B has a negative principal minor for all values")
    said = condition if size(condition) < 100 else "its .condition does"
    if (point := witness(doubtful, domain.conditions, {-1})) is None:
        reason = f"it holds only where {said}, which was neither proved nor refuted"
        return Decision(None, reason, condition=condition)
    values = {symbol: scalars.scalar(value) for symbol, value in point.items()}
    reason = f"it holds only where {said}, and fails at {spelled(values)}"
    return Decision(None, reason, values=values, condition=condition)


def _exclude_each_other(minors: list[Expr], conditions: Conditions) -> bool:
    """Whether one or another is negative at each point, though none is at all points."""

    def none_is_negative(point: Point) -> bool:
        return all(sign_at(x, point) in (0, 1) for x in minors)

    if len(minors) < 2 or len(symbols := symbols_of(minors)) < 2:
        return False
    if any(surely(none_is_negative, point) for point in samples(minors, conditions)):
        return False
    return never([(x, frozenset({0, 1})) for x in minors], related(symbols, conditions))
