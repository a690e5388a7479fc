import pytest
import sympy
from sympy import Abs, Eq, Max, Ne, Rational, sqrt

from enrichcat import Undecided
from enrichcat.scalars.exact import solver
from enrichcat.scalars.exact.solver import find, simplest, solve
from enrichcat.scalars.exact.terms import from_sympy

x, y = sympy.symbols("x y", real=True)
p, q = sympy.symbols("p q", positive=True)
n = sympy.Symbol("n", integer=True)
CUBIC = sympy.CRootOf(x**3 - 3 * x + 1, 1)


@pytest.mark.parametrize(
    "conditions",
    [
        [p * q > p**4 + q**4 + 1],
        [Abs(x - y) > Abs(x) + Abs(y)],
        [sqrt(p + q) > sqrt(p) + sqrt(q)],
        [2 * n > 0, 2 * n < 2],
        [Eq(x, 0), 1 / x > y],
        [x < CUBIC, x > Rational(1, 2)],
        [Max(x, y) < 1, x - y > 3, y > -2],
    ],
)
def test_no_solution(conditions):
    assert find(conditions) is None


@pytest.mark.parametrize(
    "conditions",
    [
        [p * q > p**4 + q**4],
        [Eq(x**2, 2), x < 0],
        [Eq(x**3 - 3 * x + 1, 0), x > 1],
        [Eq(7 * x, 22), Ne(y, x)],
        [x > CUBIC, x < Rational(35, 100)],
        [p ** Rational(-3, 2) > 5, 3 * n > 100 * p],
    ],
)
def test_a_solution_meets_the_conditions(conditions):
    point = find(conditions)
    for condition in conditions:
        gap = (condition.lhs - condition.rhs).subs(point).evalf(50, chop=1e-40)
        assert condition.func(gap, 0)


def test_symbols_of_one_name_are_distinct():
    assert find([sympy.Symbol("p", negative=True) + p > 0, p < 1]) is not None


def test_the_simplest_point_is_in_small_integers_and_then_fractions():
    def point(condition):
        return simplest(term := from_sympy(condition), solve(term))

    assert point((x * y > 3) & (x > y)) == {x: 3, y: 2}
    assert point((x > 0) & (x < 1)) == {x: Rational(1, 2)}


def test_limits(monkeypatch):
    with pytest.raises(Undecided, match="no arithmetic for gamma"):
        find([sympy.gamma(x) > y])
    monkeypatch.setattr(solver, "QUESTION", 1e-7)
    with pytest.raises(Undecided, match="limit"):
        find([p * q > p**6 + q**6 + 1])
