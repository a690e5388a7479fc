"""Solving Zw = 1 where the entries hold symbols, roots or exponentials.

Powers become monomials in new variables, and the elimination runs on polynomials. Those variables
may be related, so a polynomial counts as non-zero only once its true value is shown to be.
"""

from collections import defaultdict
from contextlib import suppress
from functools import reduce
from itertools import islice, product

import flint
import numpy as np
import sympy

from ... import scalars
from ...errors import TooLarge, Undecided
from ...scalars import Scalar
from ...scalars.exact.bits import working_precision
from ...scalars.exact.constants import ball, evident
from ...scalars.exact.elimination import eliminated
from ...scalars.exact.points import samples
from ...scalars.exact.polynomials import Ball, Forms, Poly, content, coprime_base, on_balls
from ...scalars.kinds import Expr, replaced
from ...theory.accelerators.tables import Table
from ...theory.structures.listing import object_array
from . import weightings
from .forests import tidy_if_short

MAX_OBJECTS = 100  # of a dense system in formulas
MAX_VARIABLES = 64  # symbols, and unrelated roots and powers, in a dense system
MAX_TERMS = 2_000  # of one polynomial
BITS = 1_024  # of the balls that show a polynomial not to be zero
POINTS = 5  # of the domain, at which they are tried
MAX_DEGREE = 1_000  # in a new variable; powers that would need more get a variable each


def in_formulas(table: Table, entries: list[Scalar]) -> Scalar | None:
    """The sum of a weighting, or None if that or a coweighting is missing."""
    if weightings.is_triangular(table, object_array(entries).take):
        monomials, meaning = _in_variables(entries)
        sums = any(x.has(sympy.Add) for x in monomials)
        tidy = np.frompyfunc(scalars.tidy if sums else sympy.expand, 1, 1)
        w = weightings.substituted(table, object_array(monomials).take, tidy)
        total = tidy_if_short(scalars.total(w.tolist()))
        return scalars.scalar(scalars.to_sympy(total).xreplace(meaning))
    weightings.require_few(table, MAX_OBJECTS, "formulas")
    return _Elimination(entries).run(table.dense().tolist())


def _in_variables(entries: list[Scalar]) -> tuple[list[Expr], dict[Expr, Expr]]:
    """The entries with their powers written in new variables, and what each of those means.

    So 2⁻ᵗ, 6⁻ᵗ and 9⁻ᵗ are x, xy and y², and exp(−1/2) and exp(−2) are x and x⁴.
    """
    given = [scalars.to_sympy(x) for x in entries]
    parts = {power: _split(power) for x in given for power in _powers(x)}
    bases = {base for base, _ in parts.values() if base.is_Rational}
    primes = coprime_base(n for base in bases for n in (base.p, base.q))
    exponents: dict[Expr, dict[Expr, Expr]] = defaultdict(dict)  # of factor^unit, in each power
    for power, (base, exponent) in parts.items():
        factors = _factors(base, primes) if base in bases else {base: 1}
        for term in sympy.Add.make_args(exponent.expand()):
            coefficient, unit = term.as_coeff_Mul(rational=True)
            for factor, k in factors.items():
                exponents[factor, unit][power] = k * coefficient
    written = dict.fromkeys(parts, sympy.S.One)
    variables: dict[Expr, Expr] = defaultdict(lambda: sympy.Dummy(positive=True))
    for (factor, unit), uses in exponents.items():
        step = reduce(sympy.gcd, uses.values())
        step = -abs(step) if min(uses.values()) < 0 else step
        shared = max(map(abs, uses.values())) <= MAX_DEGREE * abs(step)
        for power, k in uses.items():
            root = factor ** (unit * (step if shared else k))
            written[power] *= variables[root] ** (k / step if shared else 1)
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


def _factors(x: Expr, primes: list[int]) -> dict[Expr, int]:
    powers = {p: sympy.multiplicity(p, x.p) - sympy.multiplicity(p, x.q) for p in primes}
    return {sympy.Integer(p): k for p, k in powers.items() if k}


class _Elimination:
    """Bareiss's, on Z bordered by ones. Every entry on the way is a minor of that matrix."""

    def __init__(self, entries: list[Scalar]) -> None:
        monomials, self.meaning = _in_variables(entries)
        self.forms = Forms(monomials, evident)
        _require_within(len(self.forms.variables), MAX_VARIABLES, "variables")
        self.quotients = [self.forms.quotient(x) for x in monomials]
        self.points: list[list[Ball]] = []  # the variables' values, at some values of the symbols
        variables = [x.xreplace(self.meaning) for x in self.forms.generators] or [sympy.S.One]
        with suppress(Undecided), working_precision(BITS):
            for point in islice(samples(variables, scalars.ambient().conditions), POINTS):
                self.points.insert(0, [ball(replaced(x, point)) for x in variables])

    def _row(self, codes: list[int]) -> list[Poly]:
        """An equation of Zw = 1, cleared of its denominators."""
        quotients = [self.quotients[code] for code in codes]
        common = reduce(lambda a, b: a * (b / a.gcd(b)), (b for _, b in quotients))
        return _whole([*(a * (common / b) for a, b in quotients), common])

    def _dense(self, poly: Poly) -> Poly:
        """In one variable, a list of coefficients multiplies far faster."""
        if len(self.forms.variables) > 1:
            return poly
        return flint.fmpz_poly([poly[k,].p for k in range(poly.total_degree() + 1)])

    def _sparse(self, poly: Poly) -> Poly:
        if len(self.forms.variables) > 1:
            return poly
        return self.forms.ring.from_dict({(k,): c for k, c in enumerate(poly.coeffs())})

    def _value(self, poly: Poly) -> Expr:
        return self.forms.expression(poly).xreplace(self.meaning)

    def _vanishes(self, poly: Poly) -> bool:
        if len(poly := self.forms.reduce(self._sparse(poly))) == 0:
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

    def _pivot(self, rows: list[list[Poly]]) -> tuple[int, int] | None:
        """The place of an entry that is not zero, off the border."""
        cells = product(range(len(rows) - 1), repeat=2)
        return next(((i, j) for i, j in cells if not self._vanishes(rows[i][j])), None)

    def _step(self, rows: list[list[Poly]], i: int, j: int, previous: Poly) -> list[list[Poly]]:
        rest = []
        for row in eliminated(rows, i, j, lambda x: x / previous):
            _require_within(max(map(len, row)), MAX_TERMS, "terms")
            rest.append(row)
        return rest

    def run(self, codes: list[list[int]]) -> Scalar | None:
        one, previous = self.forms.one, self._dense(self.forms.one)
        rows = [*map(self._row, codes), [*[one] * len(codes), one - one]]
        rows = [list(map(self._dense, row)) for row in rows]
        while (cell := self._pivot(rows)) is not None:
            i, j = cell
            rows, previous = self._step(rows, i, j, previous), rows[i][j]
        *coweights, corner = rows.pop()
        if not all(map(self._vanishes, [*coweights, *(row[-1] for row in rows)])):
            return None
        return self._quotient(self._sparse(-corner), self._sparse(previous))

    def _quotient(self, a: Poly, b: Poly) -> Scalar:
        a, b = self.forms.reduce(a), self.forms.reduce(b)
        common = a.gcd(b)
        common *= (b / common).coeffs()[-1]
        a, b = _whole([a / common, b / common])
        return scalars.scalar(self._value(a) / self._value(b))


def _whole(polys: list[Poly]) -> list[Poly]:
    """A multiple of these, in which every coefficient is an integer."""
    scale = content(polys).q
    return [poly * scale for poly in polys]


def _require_within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(
            f"the exact magnitude needs a formula of over {limit:,} {what}: "
            "give any symbols values, and pass a float such as t=1.0"
        )
