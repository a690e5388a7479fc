"""Solving ZX = B where the entries hold symbols, roots or exponentials.

Powers become monomials in new variables, and the elimination runs on polynomials. Those variables
may be related, so a polynomial counts as non-zero only once its true value is shown to be.
"""

from collections import defaultdict
from contextlib import suppress
from functools import cache, reduce
from itertools import islice, product

import numpy as np
import sympy

from ... import scalars
from ...errors import TooLarge, Undecided, surely
from ...scalars import Scalar
from ...scalars.exact.bits import working_precision
from ...scalars.exact.conditions import NONZERO, Sign, joined, simplified
from ...scalars.exact.constants import ball, evident, replaced
from ...scalars.exact.polynomials import (
    Ball,
    Forms,
    Poly,
    content,
    eliminated,
    factored,
    monomials,
    on_balls,
)
from ...scalars.exact.solving import samples
from ...scalars.kinds import Expr
from ...theory.objects import object_array
from .forests import tidy_if_short
from .systems import Answer, Question, System

MAX_VARIABLES = 64  # symbols, and unrelated roots and powers, in a dense system
MAX_TERMS = 2_000  # of one polynomial
BITS = 1_024  # of the balls that show a polynomial not to be zero
POINTS = 5  # of the domain, at which they are tried
MAX_DEGREE = 1_000  # in a new variable; powers that would need more get a variable each


def in_formulas(system: System, entries: list[Scalar]) -> Answer | None:
    if system.is_triangular:
        return _substituted(system, entries)
    system.require_few("formulas", 100, of_inverse=40)
    return _Elimination(entries).run(system)


def _substituted(system: System, entries: list[Scalar]) -> Answer:
    written, meaning = _in_variables(entries)
    sums = any(x.has(sympy.Add) for x in written)
    tidy = np.frompyfunc(scalars.tidy if sums else sympy.expand, 1, 1)
    answer = system.substituted(object_array(written), tidy)

    @cache
    def meant(x: Scalar) -> Scalar:
        x = scalars.to_sympy(tidy_if_short(x)).xreplace(meaning)
        may_hide_zero = system.inverts and not x.free_symbols
        return scalars.scalar(0 if may_hide_zero and surely(scalars.is_zero, x) else x)

    return {i: meant(x) for i, x in answer.items()}


def _in_variables(entries: list[Scalar]) -> tuple[list[Expr], dict[Expr, Expr]]:
    """The entries with their powers written in new variables, and what each of those means.

    So exp(−1/2) and exp(−2) are x and x⁴.
    """
    given = [scalars.to_sympy(x) for x in entries]
    found = monomials({power: _split(power) for x in given for power in _powers(x)}, MAX_DEGREE)
    variables: dict[Expr, Expr] = defaultdict(lambda: sympy.Dummy(positive=True))
    written = {
        power: sympy.Mul(*(variables[base**exponent] ** k for (base, exponent), k in each.items()))
        for power, each in found.items()
    }
    return [x.xreplace(written) for x in given], {x: root for root, x in variables.items()}


def _powers(x: Expr) -> list[Expr]:
    """The outermost exponentials, and powers whose exponent is no whole number or half."""
    if x is sympy.E or isinstance(x, sympy.exp):
        return [x]
    if x.is_Pow and not (2 * x.exp).is_Integer:
        return [x]
    whole = x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Integer)
    return [power for part in x.args for power in _powers(part)] if whole else []


def _split(power: Expr) -> tuple[Expr, Expr]:
    """A base and an exponent, with a power of a positive number's power made one."""
    base, exponent = power.args if power.is_Pow else power.as_base_exp()
    if isinstance(base, sympy.exp) or (base.is_Pow and evident(base) == evident(base.base) == {1}):
        inner, k = _split(base)
        return inner, k * exponent
    return base, exponent


class _Elimination:
    """Bareiss's, on Z with B to its right and U below it. The corner ends as −det Z · U Z⁻¹ B.

    U is a row of ones for the magnitude, and otherwise the identity.
    """

    def __init__(self, entries: list[Scalar]) -> None:
        written, self.meaning = _in_variables(entries)
        self.forms = Forms(written, evident)
        _require_within(len(self.forms.variables), MAX_VARIABLES, "variables")
        self.quotients = [self.forms.quotient(x) for x in written]
        self.points: list[list[Ball]] = []  # the variables' values, at some values of the symbols
        variables = [x.xreplace(self.meaning) for x in self.forms.generators] or [sympy.S.One]
        with suppress(Undecided), working_precision(BITS):
            for point in islice(samples(variables, scalars.ambient().conditions), POINTS):
                self.points.insert(0, [ball(replaced(x, point)) for x in variables])

    def _row(self, codes: list[int], right: list[int]) -> list[Poly]:
        """A row of Z and of B, cleared of its denominators."""
        quotients = [self.quotients[code] for code in codes]
        common = reduce(lambda a, b: a * (b / a.gcd(b)), (b for _, b in quotients))
        return _whole([*(a * (common / b) for a, b in quotients), *(common * b for b in right)])

    def _value(self, poly: Poly) -> Expr:
        return self.forms.expression(poly).xreplace(self.meaning)

    def _vanishes(self, poly: Poly) -> bool:
        if len(poly := self.forms.reduce(poly)) == 0:
            return True
        with working_precision(BITS):
            if not all(on_balls(poly, point).contains(0) for point in self.points):
                return False
        try:
            return scalars.is_zero(self._value(poly))
        except Undecided as doubt:
            if not doubt.values:
                raise
            return False  # it is not zero at those values

    def _pivot(self, rows: list[list[Poly]], size: int) -> tuple[int, int] | None:
        """The place of an entry that is not zero, off the border."""
        cells = product(range(size), repeat=2)
        return next(((i, j) for i, j in cells if not self._vanishes(rows[i][j])), None)

    def _step(self, rows: list[list[Poly]], i: int, j: int, previous: Poly) -> list[list[Poly]]:
        rest = []
        for row in eliminated(rows, i, j, lambda x: x / previous):
            _require_within(max(map(len, row)), MAX_TERMS, "terms")
            rest.append(row)
        return rest

    def run(self, system: System) -> Answer | None:
        if (solved := self._solved(system)) is None:
            return None
        corner, determinant = solved
        distinct = {str(x): x for x in corner}  # polynomials have no hash
        values = {text: self._quotient(-x, determinant) for text, x in distinct.items()}
        if system.question is Question.TOTAL:
            return {0: self._guarded(values[str(corner[0])], system, corner[0], determinant)}
        return {i: values[str(x)] for i, x in enumerate(corner)}

    def _guarded(self, total: Scalar, system: System, top: Poly, determinant: Poly) -> Scalar:
        """The sum is right where a weighting and a coweighting have no pole, which it may hide."""
        shown = _denominator([top], determinant)
        hidden = [f for f, _ in factored(determinant)[1] if len(f) > 1 and shown.gcd(f).is_one()]
        if not (hidden := [f for f in hidden if self._value(f).free_symbols]):
            return total
        tables = (system.table, system.table.transposed)
        solved = (self._solved(System(Question.WEIGHTS, table, system.t)) for table in tables)
        poles = [_denominator(*each) for each in solved if each]
        zeros = (self._value(f) for f in hidden if not all(g.gcd(f).is_one() for g in poles))
        formula = joined(True, (Sign(x, NONZERO) for x in zeros))
        condition = simplified(formula, scalars.ambient().conditions, by_solver=False)
        return total if condition is sympy.true else sympy.Piecewise((total, condition))

    def _solved(self, system: System) -> tuple[list[Poly], Poly] | None:
        """The corner, and the last pivot."""
        size, one, total = system.size, self.forms.one, system.question is Question.TOTAL
        B = system.right_side().tolist()
        U = [[1] * size] if total else np.eye(size, dtype=int).tolist()
        border = [[one * u for u in row + [0] * len(B[0])] for row in U]
        rows, previous = [*map(self._row, system.table.dense().tolist(), B), *border], one
        while (cell := self._pivot(rows, size)) is not None:
            i, j = cell
            rows, previous, size = self._step(rows, i, j, previous), rows[i][j], size - 1
        # What is left of Z is zero. So must be what is left of B and, for a coweighting, of U.
        left = [x for row in rows[:size] for x in row[size:]] + (rows[-1][:size] if total else [])
        if not all(map(self._vanishes, left)):
            return None
        return [x for row in rows[size:] for x in row[size:]], previous

    def _quotient(self, a: Poly, b: Poly) -> Scalar:
        if surely(self._vanishes, a):
            return scalars.scalar(0)
        a, b = self.forms.reduce(a), self.forms.reduce(b)
        common = a.gcd(b)
        common *= (b / common).coeffs()[-1]
        a, b = _whole([a / common, b / common])
        return scalars.scalar(self._value(a) / self._value(b))


def _denominator(numerators: list[Poly], divisor: Poly) -> Poly:
    return divisor / reduce(lambda a, b: a.gcd(b), numerators, divisor)


def _whole(polys: list[Poly]) -> list[Poly]:
    """A multiple of these, in which every coefficient is an integer."""
    scale = content(polys).q
    return [poly * scale for poly in polys]


def _require_within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(
            f"the exact answer needs a formula of over {limit:,} {what}: "
            "give any symbols values, and pass a float such as t=1.0"
        )
