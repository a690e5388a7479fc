"""An answer with symbols is right on its whole domain, the edges included."""

from itertools import combinations_with_replacement, product

import pytest
import sympy
from sympy import I, Interval, Matrix, Min, Piecewise, Rational, cos, diag, exp, log, sin, sqrt

import enrichcat as ec
from enrichcat import PositiveOperator

p, q = sympy.symbols("p q", positive=True)
x, z = sympy.symbols("x z", real=True)
D, G = ec.OperatorCategory(), ec.GradedOperatorCategory()
HALF = Rational(1, 2)
ONE = PositiveOperator.diagonal([1, 1])
DISC = [(0, 0), (0, HALF), (0, -HALF), (0, 1), (0, -1), (1, 0), (Rational(3, 5), Rational(-4, 5))]


def coin():
    return PositiveOperator(diag(x, 1 - x), domain={x: Interval(0, 1)})


def qubit():
    return PositiveOperator(Matrix([[1 + z, x], [x, 1 - z]]) / 2, domain=x**2 + z**2 <= 1)


def at(value, point):
    return sympy.S(value).subs(point)


def test_homs_are_expressions():
    A = PositiveOperator.diagonal([p, 1])
    assert G.hom(A, ONE) == Min(1, p)
    assert D.hom(A, ONE) == Piecewise((2 / (p + 1), p >= 1), (0, True))
    assert G.hom(PositiveOperator.diagonal([1, exp(-p)]), ONE / 2) == Min(1, 2 * exp(-p))
    assert G.hom(qubit(), ONE / 2) == 1 - sqrt(x**2 + z**2)


@pytest.mark.parametrize("category", [D, G])
@pytest.mark.slow
def test_a_hom_is_right_where_a_rank_drops(category):
    for A, B in product([coin(), ONE / 2, PositiveOperator.diagonal([1, 0]), x**2 * ONE], repeat=2):
        hom = category.hom(A, B)
        for point in ({x: Rational(k, 4)} for k in range(5)):
            assert at(hom, point) == category.hom(A.subs(point), B.subs(point))


def test_a_pole_of_one_case_is_no_hole_in_the_domain():
    A = coin()
    graded = ec.ForAll(lambda: G.hom(ONE / 2, A) > HALF)
    assert ec.where(graded) == (x > 0) & (x < 1)
    assert ec.check(graded).verdict == "refuted"
    big, small = PositiveOperator([[x**2 + z**2]]), PositiveOperator([[x**2 / 2]])
    assert ec.check(ec.ForAll(lambda: D.hom(big, small) < 1)).verdict == "refuted"  # at 0


def test_a_table_of_piecewise_homs_is_checked_and_substituted():
    table = ec.FiniteCategory.of(D.restrict([PositiveOperator.diagonal([p, 1]), ONE]))
    assert ec.check(table).verdict == "proved"
    assert table.subs({p: 3}).matrix.tolist() == [[1, HALF], [0, 1]]


def test_a_false_case_is_not_evaluated():
    table = ec.FiniteCategory.of(G.restrict([ONE / 2, coin()]))
    assert table.subs({x: 0}).matrix.tolist() == [[1, HALF], [0, 1]]


def test_a_piece_has_no_pole_where_it_does_not_apply():
    def table(hom):
        return ec.FiniteCategory("ab", [[0, hom], [0, 0]], ec.COST)

    assert table(Piecewise((1 / x, x > 0), (7, True))).subs({x: 0}).hom("a", "b") == 7
    with pytest.raises(ec.InvalidInput, match="outside the domain"):
        table(Piecewise((1 / x, x >= 0), (7, True))).subs({x: 0})


@pytest.mark.slow
def test_a_qubits_spectrum_is_in_order_and_orthonormal():
    A = qubit()
    pairs, radius = A.spectrum(), sqrt(x**2 + z**2)
    assert [value for value, _ in pairs] == [(1 + radius) / 2, (1 - radius) / 2]
    for point in ({x: a, z: b} for a, b in DISC):
        found = [(at(e, point), Matrix([at(v.get(i, 0), point) for i in (0, 1)])) for e, v in pairs]
        for (e, u), (f, v) in combinations_with_replacement(found, 2):
            assert ec.scalars.equal(u.dot(v), int(u is v))
            assert all(map(ec.scalars.equal, A.to_sympy().subs(point) * v, f * v)), (e, point)


def test_an_entropy_has_a_value_where_the_rank_drops():
    assert [at(coin().entropy(), {x: k}) for k in (0, HALF, 1)] == [0, log(2), 0]
    assert at(qubit().entropy(), {x: 0, z: 1}) == 0


def test_a_cubic_has_its_characteristic_polynomial():
    matrix = Matrix([[p + 2, 1, 0], [1, 2, 1], [0, 1, q + 3]]) / 2
    A = PositiveOperator(matrix)
    with pytest.raises(ec.Undecided, match="characteristic_polynomial"):
        A.spectrum()
    assert sympy.expand(A.characteristic_polynomial(x) - (x * sympy.eye(3) - matrix).det()) == 0
    assert PositiveOperator([[2, 0], [0, 0]]).characteristic_polynomial(x) == x - 2
    with pytest.raises(ec.InvalidInput, match="another variable"):
        A.characteristic_polynomial(p)


def test_angles_and_phases():
    assert PositiveOperator.from_vectors([[cos(x / 2), exp(I * z) * sin(x / 2)]]) <= ONE
    pure = PositiveOperator.from_vectors([[cos(x), sin(x)]])
    assert pure.rank() == 1
    assert ec.scalars.equal(
        G.hom(PositiveOperator.diagonal([1, HALF]), pure), 1 / (1 + sin(x) ** 2)
    )


def test_a_magnitude_has_no_value_where_its_formula_would_be_wrong():
    """Willerton's graph has the magnitude 6/(1 + 4p), but at p = 1 it is a single point."""
    rows = [[1 if a == b else p**2 if min(a, b) > 2 else p for b in range(6)] for a in range(6)]
    graph = ec.FiniteCategory(range(6), rows)
    assert ec.magnitude(graph) == Piecewise((6 / (4 * p + 1), sympy.Ne(p, 1)))
    assert ec.magnitude(graph.subs({p: 1})) == 1
    assert ec.magnitude(ec.FiniteCategory(range(6), rows, domain=p < 1)) == 6 / (4 * p + 1)
