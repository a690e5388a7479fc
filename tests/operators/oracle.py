"""Slow, obvious answers, in an exact arithmetic of square roots that shares no code with ours."""

from fractions import Fraction
from itertools import combinations
from math import gcd, isqrt

import numpy as np
import sympy

from enrichcat.operators import Amplitudes, Rows, from_part


class Surd(dict):
    """Σ c·√n as {n: c}, over square-free n, negative ones included."""

    @staticmethod
    def of(x):
        terms = sympy.expand(sympy.sympify(x)).as_coefficients_dict()
        return Surd({int(root**2): Fraction(c.p, c.q) for root, c in terms.items() if c})

    def __add__(self, other):
        sums = {n: self.get(n, 0) + other.get(n, 0) for n in {*self, *other}}
        return Surd({n: c for n, c in sums.items() if c})

    def __mul__(self, other):
        product = Surd()
        for m, a in self.items():
            for n, b in other.items():
                common = gcd(m, n)
                product += Surd({m * n // common**2: a * b * (-common if m < 0 > n else common)})
        return product

    def sign(self):
        assert all(n > 0 for n in self), "not real"
        value = sum(c * isqrt(n * 10**1000) for n, c in self.items())
        assert not self or abs(value) > sum(map(abs, self.values())), "too near 0 to tell"
        return (value > 0) - (value < 0)


def determinant(rows):
    total = Surd() if rows else Surd({1: 1})
    for j, x in enumerate(rows[0] if rows else ()):
        if x:
            total += Surd({1: (-1) ** j}) * x * determinant([r[:j] + r[j + 1 :] for r in rows[1:]])
    return total


def principal_minors(matrix):
    """(size, sign) for each."""
    rows, n = [[Surd.of(x) for x in row] for row in matrix.tolist()], matrix.rows
    subsets = (s for k in range(n + 1) for s in combinations(range(n), k))
    return [(len(s), determinant([[rows[i][j] for j in s] for i in s]).sign()) for s in subsets]


def is_positive(matrix):
    return all(sign >= 0 for _, sign in principal_minors(matrix))


def rank(positive):
    return max(size for size, sign in principal_minors(positive) if sign)


def column(vector, labels):
    assert set(vector) <= set(labels)
    return sympy.Matrix([vector.get(x, 0) for x in labels])


def added_up(certificate, labels):
    total = sympy.zeros(len(labels))
    for weight, vector, _ in certificate:
        total += weight * column(vector, labels) * column(vector, labels).H
    return total


def assert_backed(decision, difference, labels):
    """The answer is the oracle's, and its witness or its certificate multiplies out."""
    assert decision.holds is is_positive(difference)
    if decision.holds:
        assert decision.witness is None
        assert all(Surd.of(square.weight).sign() > 0 for square in decision.certificate)
        assert (added_up(decision.certificate, labels) - difference).expand().is_zero_matrix
    else:
        assert decision.certificate is None
        v = column(decision.witness, labels)
        assert all(part.is_Rational for x in v for part in x.as_real_imag())
        assert Surd.of((v.H * difference * v)[0]).sign() < 0


def amplitudes(rows, basis=None, dtype=object):
    """From dense rows of weights."""
    table = np.array(rows, dtype=dtype)
    indptr = np.concatenate([[0], np.cumsum((table != 0).sum(axis=1))])
    basis = basis or tuple(f"w{j:04}" for j in range(table.shape[1]))
    return Amplitudes(basis, indptr, np.nonzero(table)[1], table[table != 0], "row {}".format)


def of_rows(rows, scale=1, **options):
    return from_part(Rows(amplitudes(rows, **options), range(len(rows))), scale)


def gram(rows):
    """The same operator, by its definition."""
    factor = sympy.Matrix(rows).applyfunc(sympy.sqrt)
    return factor.T * factor
