"""Exact algebra on a matrix of polynomials in symbols and roots: pivots, minors and squares."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations

import sympy

from ... import scalars
from ...errors import Undecided
from ...scalars import Scalar
from ...scalars.exact.elimination import eliminated
from ...scalars.exact.polynomials import Poly, content
from ...scalars.exact.rules import Signs
from ...scalars.exact.signs import forms_on, possible
from ...scalars.kinds import Expr, rationalized

MAX_FIELD_ROOTS = 6  # with this many roots of integers and nothing else, every entry is reduced
MAX_MINORS = 4  # up to this size, positivity is stated by all the principal minors

Polys = list[list[Poly]]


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
