"""Short inputs that could cost any amount of work. Each gets its answer, or a stated refusal."""

import pickle
import subprocess
import sys
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Matrix, Rational, log, sqrt, zeros

from enrichcat import (
    GradedOperatorCategory,
    PositiveOperator,
    TooLarge,
    Undecided,
    loewner,
    scalars,
)
from enrichcat.scalars import leq, sign
from enrichcat.scalars.exact.constants import evident
from enrichcat.scalars.exact.polynomials import Forms, real_zeros
from enrichcat.scalars.exact.solving import roots
from enrichcat.text.containment import ANYWHERE

p, q = sympy.symbols("p q", positive=True)


@pytest.mark.parametrize("n", [201, 10**5, 10**15])
def test_high_powers(n):
    assert loewner([[p**n]], [[p**n + q]]).holds
    for power in (p**n, (p + q) ** n, sqrt(p) ** (n + 1)):
        answer = loewner([[power]], [[p + 3]])
        assert answer.holds is None
        assert power.evalf(subs=answer.values) > answer.values[p] + 3


def test_the_root_of_a_huge_number_is_refused_unless_it_is_rational():
    assert scalars.sqrt(10**5000) == 10**2500
    with pytest.raises(TooLarge, match="10,000 bits"):
        scalars.sqrt(10**5000 + 7)


def test_large_multiples_of_logarithms():
    n = 10**12
    assert leq(n * log(p), n * log(p + 1)) and sign(n * log(3) - (n + 1) * log(2)) == 1
    answer = loewner([[n * log(3)]], [[log(p)]])
    assert answer.holds is None and answer.values[p] < 3**100


@pytest.mark.slow
def test_high_degrees_among_roots():
    off = sqrt(7) * p**5 - sqrt(2) / sqrt(p) + sqrt(14) * p
    matrix = Matrix([[p**11 + sqrt(p), off, 1 / p], [off, 5 + p**-3, off], [1 / p, off, p**9 + 2]])
    answer = loewner(zeros(3), matrix)
    assert answer.holds is None and not matrix.subs(answer.values).evalf().is_positive_semidefinite
    for value in (Rational(1, 9), Rational(3, 4), 1, 5):
        expected = matrix.subs(p, value).evalf().is_positive_semidefinite
        assert bool(answer.condition.subs(p, value)) is expected


def test_a_grade_among_close_roots():
    n, pure = 10**8, PositiveOperator.pure
    A, B = pure([2 * n, 2 * n + 1]) + pure([5 * n, 7 * n + 1]), pure([3 * n, n]) + pure([2, 5])
    grade = float(GradedOperatorCategory().hom(A, B))
    assert Rational(grade * 0.999) * B <= A and not Rational(grade * 1.001) * B <= A


def test_a_huge_radicand_is_refused():
    with pytest.raises(Undecided, match="bits"):
        roots([-(7**9000) - 2, 1, 1], (), limit=8)


@given(st.lists(st.integers(-30, 30), min_size=3, max_size=7))
@pytest.mark.slow
def test_the_real_roots_are_those_that_sympy_finds(coefficients):
    x = sympy.Symbol("x", real=True)
    poly = sympy.Poly([1, *coefficients], x).sqf_part()
    found = real_zeros(Forms([poly.as_expr()], evident).quotient(poly.as_expr())[0])
    expected = [float(low) for (low, _), _ in poly.intervals(eps=1e-12)]
    assert sorted(map(float, found)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("scale", [(2**127 - 1) * (2**107 - 1), Rational(1, 10**200)])
def test_roots_of_a_polynomial_with_long_coefficients(scale):
    x = sympy.Symbol("x", real=True)
    poly = sympy.expand(x**3 - 3 * scale**2 * x + scale**3)
    found = list(real_zeros(Forms([poly], evident).quotient(poly)[0]))
    for root, expected in zip(found, sympy.real_roots(x**3 - 3 * x + 1), strict=True):
        assert abs((root / scale).evalf(60) - expected.evalf(60)) < 1e-55
        assert root.is_positive is expected.is_positive and scalars.is_zero(poly.subs(x, root))
        assert root == root.func(*root.args) == pickle.loads(pickle.dumps(root))
        assert str(root).startswith("CRootOf(")


def test_any_run_of_a_context_can_be_drawn():
    random, context = Random(0), tuple("abcd")
    drawn = {ANYWHERE.random_part(context, random) for _ in range(200)}
    assert drawn == set(ANYWHERE.parts(context))


@pytest.mark.slow
def test_the_quick_routes_do_not_import_the_solver():
    code = """
import sys, sympy
from enrichcat import loewner
from enrichcat.scalars import Domain, leq, scope
p, q, *rest = xs = sympy.symbols("x:300", positive=True)
with scope(Domain.where_positive(xs)):
    assert leq(p, sympy.Add(*xs)) and leq(2 * p * q, p**2 + q**2) and leq(p, p**4 + 1)
assert loewner([[p]], [[q]]).values
assert "z3" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
