"""Exact algebra on small matrices in symbols and roots: pivots, minors, squares and eigenvalues.

The work is done one connected block at a time. Each function raises `Undecided` where the answer
is too large to be written down.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import TypeAlias

import numpy as np
import sympy

from ... import scalars
from ...errors import InvalidInput, Undecided, surely
from ...numerics.sorting import connected, groups
from ...prover.pieces import in_pieces
from ...scalars import Scalar, tidy, to_sympy
from ...scalars.compare import least
from ...scalars.exact.conditions import Sign, simplified
from ...scalars.exact.constants import as_rational
from ...scalars.exact.polynomials import Poly, content, eliminated
from ...scalars.exact.rules import ZERO, Signs
from ...scalars.exact.signs import forms_on, possible
from ...scalars.exact.solving import roots
from ...scalars.kinds import Expr, rationalized
from ..terms.combination import SMALL, Combination
from ..terms.parts import Label, Vector

MAX_EXPLICIT = 1024  # labels of an operator whose exact entries are all written out
MAX_FIELD_ROOTS = 6  # with this many roots of integers and nothing else, every entry is reduced
MAX_MINORS = 4  # up to this size, positivity is stated by all the principal minors
MAX_BLOCK = 8  # labels in a connected block whose eigenvalues are exact
MAX_DEGREE = 12  # of an eigenvalue, over the rationals
MAX_GRADE_DEGREE = 64  # of a graded hom

SympyRows: TypeAlias = Sequence[Sequence[Scalar]]
Polys: TypeAlias = list[list[Poly]]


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


class Algebra:
    """A square matrix of sympy expressions, as `rows` of polynomials over one `denominator`.

    The denominator is positive wherever the entries are defined on the ambient domain.
    """

    def __init__(self, table: Sequence[Sequence[Expr]]) -> None:
        table = [[rationalized(x) for x in row] for row in table]
        self.conditions = scalars.ambient().conditions
        self.forms = forms = forms_on((x for row in table for x in row), self.conditions)
        quotients = [[forms.quotient(x) for x in row] for row in table]
        common = forms.one
        for _, b in (quotient for row in quotients for quotient in row):
            common = forms.times(common, b / common.gcd(b))
        if (signs := self.signs(common)) != {1}:
            if signs != {-1} and not self._has_conjugate(common):
                raise Undecided(f"there is no exact arithmetic for 1/({self.value(common)})")
            common = -common if signs == {-1} else common * self._conjugate(common)
        self.denominator = common
        self.rows = [[forms.times(a, common / b) for a, b in row] for row in quotients]
        self.left = list(range(len(table)))  # the places in the table of the rows that are left
        self.pivots: list[Poly] = [forms.one]
        self.columns: list[dict[int, Poly]] = []
        roots = (g for g in forms.generators if g is sympy.I or (g**2).is_Integer)
        self.field = sum(1 for _ in roots) == len(forms.generators) <= MAX_FIELD_ROOTS

    def _has_conjugate(self, poly: Poly) -> bool:
        """Whether i is its only generator that is not real."""
        used = (g for g, k in zip(self.forms.generators, poly.degrees(), strict=False) if k > 0)
        return all(g is sympy.I or scalars.is_real(g) for g in used)

    def _conjugate(self, poly: Poly) -> Poly:
        forms = self.forms
        flips = zip(forms.generators, forms.variables, strict=True)
        return poly.compose(*(-x if g is sympy.I else x for g, x in flips))

    def value(self, poly: Poly) -> Expr:
        return self.forms.expression(self.forms.reduce(poly))

    def signs(self, poly: Poly) -> Signs:
        return possible(self.value(poly), self.conditions)

    def is_zero(self, poly: Poly) -> bool:
        return scalars.identical(self.value(poly), 0)

    def eliminate(self, fit: Callable[[Poly], bool]) -> None:
        """Take pivots, the shortest first, for as long as one is fit."""
        while True:
            diagonal = sorted(enumerate(_diagonal(self.rows)), key=lambda item: len(item[1]))
            if (k := next((i for i, entry in diagonal if fit(entry)), None)) is None:
                return
            self._pivot_on(k)

    def _pivot_on(self, k: int) -> None:
        rows, forms, previous = self.rows, self.forms, self.pivots[-1]
        self.columns.append({i: row[k] for i, row in zip(self.left, rows, strict=True)})
        self.pivots.append(rows[k][k])
        del self.left[k]
        inverse = forms.inverse(previous) if self.field else None

        def over_previous(x: Poly) -> Poly:
            return forms.reduce(forms.times(x, inverse)) if self.field else x / previous

        self.rows = list(eliminated(rows, k, k, over_previous, forms.times))

    def rest(self) -> Polys:
        """A positive multiple of what is left after positive pivots, without its zero rows."""
        used = [i for i, row in enumerate(self.rows) if not all(map(self.is_zero, row))]
        return [[self.forms.reduce(self.rows[i][j]) for j in used] for i in used]

    def characteristic(self, rows: Polys) -> Iterator[tuple[Poly, Polys]]:
        """For k = 1, 2, …: eₖ, the sum of the principal minors of size k, and the matrix Nₖ.

        The adjugate of x + M is Σ Nₖ xⁿ⁻ᵏ (Faddeev and LeVerrier).
        """
        forms, span = self.forms, range(len(rows))
        zero = 0 * forms.one
        step = [[forms.one if i == j else zero for j in span] for i in span]

        def entry(row: list[Poly], j: int) -> Poly:
            return forms.reduce(sum((forms.times(row[m], step[m][j]) for m in span), zero))

        for k in span:
            product = [[entry(row, j) for j in span] for row in rows]
            e = sum(_diagonal(product), zero) / (k + 1)
            yield e, step
            step = [[(e if i == j else zero) - product[i][j] for j in span] for i in span]

    def positivity(self) -> list[Expr]:
        """Expressions of which none is negative exactly where the matrix is positive."""
        self.eliminate(lambda pivot: self.signs(pivot) == {1})
        rest = self.rest()
        if any(self.signs(x) == {-1} for x in _diagonal(rest)):
            return [sympy.S.NegativeOne]
        if len(rest) > MAX_MINORS:
            return [self.value(e) for e, _ in self.characteristic(rest)]
        subsets = (s for k in range(len(rest)) for s in combinations(range(len(rest)), k + 1))
        minors = ([[rest[i][j] for j in s] for i in s] for s in subsets)
        return [self.value(self._determinant(minor)) for minor in minors]

    def _determinant(self, rows: Polys) -> Poly:
        return [e for e, _ in self.characteristic(rows)][-1]

    def rank(self) -> int | None:
        """Of a positive matrix. None unless it is shown to be the same on the whole domain."""
        self.eliminate(lambda pivot: self.signs(pivot) == {1})
        sums = [self.forms.one, *(e for e, _ in self.characteristic(self.rest()))]
        top = max(k for k, e in enumerate(sums) if not self.is_zero(e))
        return len(self.columns) + top if self.signs(sums[top]) == {1} else None

    def squares(self) -> Iterator[tuple[Scalar, dict[int, Scalar]]]:
        """A positive matrix as Σ weight · v v*."""
        self.eliminate(lambda pivot: self.signs(pivot) == {1})
        self.eliminate(lambda pivot: not self.is_zero(pivot))
        forms = self.forms
        for k, column in enumerate(self.columns):
            column = {i: forms.reduce(x) for i, x in column.items() if not self.is_zero(x)}
            common = reduce(lambda a, b: a.gcd(b), column.values())
            common = common if self._has_conjugate(common) else forms.one
            common *= content([x / common for x in column.values()])
            below = forms.reduce(self.pivots[k] * self.pivots[k + 1] * self.denominator)
            above = forms.reduce(common * (self._conjugate(common) if forms.generators else common))
            if self.field:
                above, below = above * forms.inverse(below), forms.one
            weight = scalars.divide(self.value(above), self.value(below))
            yield weight, {i: scalars.scalar(self.value(x / common)) for i, x in column.items()}


def _diagonal(rows: Polys) -> list[Poly]:
    return [row[i] for i, row in enumerate(rows)]


def _small_blocks(*operators: Combination) -> list[tuple[list[Label], list[SympyRows]]]:
    if all(len(each.labels) <= SMALL for each in operators):
        found = list(blocks(*operators))
        if all(len(labels) <= MAX_BLOCK for labels, _ in found):
            return found
    raise Undecided(f"exact eigenvalues need at most {SMALL} labels, in blocks of {MAX_BLOCK}")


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
        try:
            return roots(coefficients[::-1], scalars.ambient().conditions, MAX_DEGREE)
        except Undecided as doubt:
            raise Undecided(
                f"{doubt}: an operator's characteristic_polynomial() has them"
            ) from None

    def eigenvalues(self) -> list[Scalar]:
        return [scalars.divide(x, self.scale) for x, count in self.roots() for _ in range(count)]

    def eigenpairs(self) -> list[tuple[Scalar, list[Scalar]]]:
        """A vector is piecewise where one formula would not have length 1 on the whole domain."""
        found, n = [x for x, count in self.roots() for _ in range(count)], len(self.steps)

        def entries() -> list[Scalar]:
            spaces: dict[Scalar, Iterator[list[Scalar]]] = {}
            every = [*found, *[sympy.S.Zero] * (n - len(found))]
            names = [next(y for y in every if y == x or scalars.equal(x, y)) for x in every]
            for x in dict.fromkeys(names[: len(found)]):
                spaces[x] = self._eigenvectors(x, names.count(x))
            return [entry for x in names[: len(found)] for entry in next(spaces[x])]

        flat = (
            in_pieces(entries)
            if any(map(scalars.is_symbolic, self.algebra.forms.generators))
            else entries()
        )
        return [
            (scalars.divide(x, self.scale), flat[n * i : n * i + n]) for i, x in enumerate(found)
        ]

    def _eigenvectors(self, x: Scalar, count: int) -> Iterator[list[Scalar]]:
        """An orthonormal basis of an eigenspace: the columns that eliminate its projector."""
        rows, span = self._projector(x, count), range(len(self.steps))
        trace = _neat(sympy.Add(*(rows[i][i] for i in span)) / count)
        for turn in range(count):
            order = sorted(span, key=lambda i: 0 in possible(rows[i][i], self.algebra.conditions))
            k = next((i for i in order if not scalars.is_zero(rows[i][i])), 0)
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
    """Symbols may leave the order open, which matters only if some are to be left out."""
    pairs = [
        (x, {y: c for y, c in zip(labels, vector, strict=True) if c != 0})
        for labels, (table,) in _small_blocks(operator)
        for x, vector in _Characteristic(table).eigenpairs()
    ]
    found: list[tuple[Scalar, Vector]] = []
    is_cut = k is not None and k < len(pairs)
    while pairs and len(found) != k:
        tops = (p for p in pairs if all(surely(scalars.leq, x, p[0]) for x, _ in pairs))
        if (top := next(tops, None)) is None and is_cut:
            raise Undecided("which eigenvalue is the largest varies with the symbols: ask for all")
        found.append(pairs.pop(pairs.index(top) if top else 0))
    return found


def characteristic_polynomial(operator: Combination, x: Expr, support: Sequence[Label]) -> Expr:
    factors = []
    for table in (table for labels, (table,) in blocks(operator) if labels[0] in support):
        block = _Characteristic(table)
        coefficients = [_neat(e / (-block.scale) ** k) for k, e in enumerate(block.sums)]
        if any(c.has(x) for c in coefficients):
            raise InvalidInput(f"the operator holds {x} already: pass another variable")
        factors.append(sympy.Add(*(c * x**k for k, c in enumerate(reversed(coefficients)))))
    return sympy.Mul(*factors)


def entropy(density: Combination) -> Scalar:
    """−Σ λ ln λ, where 0 ln 0 is 0."""
    terms = []
    for x in map(to_sympy, eigenvalues(density)):
        term = to_sympy(-x * scalars.log(x))
        zero = simplified(Sign(x, ZERO), scalars.ambient().conditions, by_solver=False)
        terms.append(term if zero is sympy.false else sympy.Piecewise((0, zero), (term, True)))
    return scalars.total(terms)


def eigenvalues(operator: Combination) -> list[Scalar]:
    return [
        x for _, (table,) in _small_blocks(operator) for x in _Characteristic(table).eigenvalues()
    ]


def grade(A: Combination, B: Combination) -> Scalar:
    """The least k ≤ 1 at which A − k·B loses rank, or 0 if the range of B is not in that of A."""
    k, found = sympy.Dummy(real=True), [scalars.scalar(1)]
    for _, (a, b) in _small_blocks(A, B):
        sums = _Characteristic((sympy.Matrix(a) - k * sympy.Matrix(b)).tolist()).sums
        rank = next(
            r for r in reversed(range(len(sums))) if not scalars.is_zero(sums[r].subs(k, 0))
        )
        if rank < len(a) and not scalars.is_zero(sums[rank + 1].subs(k, -1)):
            return scalars.scalar(0)
        coefficients = [sums[rank].coeff(k, power) for power in range(rank + 1)]  # on that range
        while len(coefficients) > 1 and scalars.is_zero(coefficients[-1]):
            coefficients.pop()
        found += (x for x, _ in roots(coefficients, scalars.ambient().conditions, MAX_GRADE_DEGREE))
    with scalars.along(_leave_open):
        return tidy(least(found))


def _leave_open(condition: Expr) -> bool:
    raise Undecided("a minimum needs no cases")


def fidelity(A: Combination, B: Combination) -> Scalar:
    """(Σ √λ)² over the eigenvalues λ of A·B."""
    values = []
    for _, (a, b) in _small_blocks(A, B):
        values += _Characteristic((sympy.Matrix(a) * sympy.Matrix(b)).tolist()).eigenvalues()
    if len(values) > MAX_BLOCK or any(to_sympy(x).has(sympy.CRootOf) for x in values):
        square = to_sympy(scalars.total(map(scalars.sqrt, values))) ** 2
        return scalars.scalar(as_rational(square) or square)
    cross = (2 * scalars.sqrt(tidy(a * b)) for a, b in combinations(values, 2))
    return tidy(scalars.total([*values, *cross]))
