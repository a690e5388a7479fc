import math
from fractions import Fraction as F
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import COST, FiniteCategory, NoMagnitude, coweighting, mobius, weighting
from enrichcat.semantics.solving import floats, systems
from enrichcat.strategies import corpora, finite_categories

from .test_magnitudes import bipartite, q, t, table, willerton

QUESTIONS = (weighting, coweighting, mobius)
matrices = st.integers(1, 4).flatmap(
    lambda n: st.lists(
        st.lists(st.sampled_from([0, F(1, 2), 1]), min_size=n, max_size=n), min_size=n, max_size=n
    )
)


def close(expected):
    return pytest.approx({key: float(x) for key, x in expected.items()}, rel=1e-9, abs=1e-9)


def divisors(n):
    numbers = sympy.divisors(n)
    return FiniteCategory(numbers, [[b % a == 0 for b in numbers] for a in numbers], ec.TRUTH)


def test_the_mobius_function_of_divisors():
    assert mobius(divisors(30))[1, 30] == -1
    numbers = sympy.divisors(360)
    expected = {(a, b): sympy.mobius(b // a) for a in numbers for b in numbers if b % a == 0}
    assert mobius(divisors(360)) == {pair: mu for pair, mu in expected.items() if mu}
    assert mobius(divisors(360), 1.0) == close(mobius(divisors(360)))


def test_the_weights_of_the_petersen_graph():
    C = FiniteCategory.from_networkx(nx.petersen_graph(), COST)
    expected = 1 / (1 + 3 * sympy.exp(-t) + 6 * sympy.exp(-2 * t))
    assert weighting(C, t) == coweighting(C, t) == dict.fromkeys(range(10), expected)
    assert weighting(C, 0.5) == close(dict.fromkeys(range(10), expected.subs(t, 0.5)))


@given(matrices, st.sampled_from([1, 1.0, sympy.sqrt(2) / 2, q]))
def test_any_matrix_by_the_definition(rows, scale):
    """A multiple of Z has the same rank, and goes to another solver."""
    C = table([[x * scale for x in row] for row in rows])
    Z, ones = sympy.Matrix(rows), sympy.ones(len(rows), 1)

    def is_zero(M):
        return all(abs(x) < 1e-9 if scale == 1.0 else sympy.cancel(x) == 0 for x in M)

    for solver, M in ((weighting, Z), (coweighting, Z.T)):
        if M.row_join(ones).rank() == M.rank():
            assert is_zero(M * sympy.Matrix([*solver(C).values()]) * scale - ones)
        else:
            with pytest.raises(NoMagnitude, match=f"no {solver.__name__}"):
                solver(C)
    if Z.det():
        mu = mobius(C)
        assert set(mu) == set(Z.inv().todok())
        assert is_zero(sympy.SparseMatrix(*Z.shape, mu) * scale - Z.inv())
    else:
        with pytest.raises(NoMagnitude, match="no Möbius function"):
            mobius(C)


@given(finite_categories(max_size=4), st.integers(1, 3))
def test_every_kind_of_number_agrees(C, power):
    w = weighting(C, power)
    assert {type(x) for x in w.values()} <= {F}
    assert sum(w.values()) == sum(coweighting(C, power).values()) == ec.magnitude(C, power)
    assert w == coweighting(C.op(), power) == weighting(C.change_base(ec.NEG_LOG), power)
    assert w == {a: sympy.sympify(x).subs(t, power) for a, x in weighting(C, t).items()}
    assert weighting(C, float(power)) == close(w)
    assert {type(x) for x in weighting(C, float(power)).values()} <= {float}


@given(corpora(max_size=4), st.sampled_from(["suffix", "anywhere"]))
def test_texts(corpus, containment):
    text = ec.TextCategory(corpus, containment)
    objects, mu = list(text.objects()), mobius(text, 2)
    Z = np.array([[text.hom(a, b) ** 2 for b in objects] for a in objects])
    inverse = np.array([[mu.get((a, b), 0) for b in objects] for a in objects])
    assert (Z @ inverse == np.eye(len(Z))).all()
    assert [*weighting(text, 2).values()] == inverse.sum(axis=1).tolist()
    assert [*coweighting(text, 2).values()] == inverse.sum(axis=0).tolist()
    assert mobius(text, 2.0) == close(mu)
    assert coweighting(text, 2.0) == close(coweighting(text, 2))
    assert {pair: sympy.sympify(x).subs(t, 2) for pair, x in mobius(text, t).items()} == mu


def test_a_large_float_inverse_stays_sparse(text, monkeypatch):
    monkeypatch.setattr(floats, "MAX_INVERSE", 3)
    assert mobius(text, 2.0) == close(mobius(text, 2))
    with pytest.raises(ec.TooLarge, match="limited to 3 objects"):
        mobius(bipartite(0.5))


def test_isomorphic_objects_share_their_weight():
    C = table([[1, 1, F(1, 2)], [1, 1, F(1, 2)], [F(1, 2), F(1, 2), 1]])
    assert weighting(C) == {0: F(1, 3), 1: F(1, 3), 2: F(2, 3)}
    with pytest.raises(NoMagnitude, match="isomorphic"):
        mobius(C)


@pytest.mark.parametrize("scale", [1e-7, 1e-3, 1.0, 50.0])
def test_points_on_a_line(scale):
    x = np.sort(np.random.default_rng(0).random(80))
    line = table(abs(x - x[:, None]), COST)
    halves = np.tanh(scale * np.diff(x, prepend=-math.inf, append=math.inf) / 2) / 2
    gaps = dict(enumerate(halves[:-1] + halves[1:]))
    if scale < 1e-3:  # here the rounding of the distances moves the weights
        assert sum(weighting(line, scale).values()) == pytest.approx(sum(gaps.values()))
    else:
        assert weighting(line, scale) == close(gaps)


def test_a_float_inverse_has_no_specks():
    x = np.arange(80) / 4
    mu = mobius(table(abs(x - x[:, None]), COST))
    assert set(mu) == {(a, b) for a in range(80) for b in range(80) if abs(a - b) <= 1}
    assert mu[3, 4] == pytest.approx(-1 / (2 * math.sinh(1 / 4)))


@pytest.mark.parametrize("solver", [weighting, mobius])
def test_floats_near_a_singular_matrix(solver):
    formulas = solver(willerton(int), t)
    for scale in np.geomspace(1e-18, 1, 37).tolist():
        at = {x: x.subs(t, sympy.Rational(scale)).evalf(30) for x in set(formulas.values())}
        assert solver(willerton(float), scale) == close({k: at[x] for k, x in formulas.items()})
    for gap in (1e-4, 1e-7, 1e-9, 1e-14, 0):
        near = bipartite(0.5**0.5 + gap)
        exact = table([[F(near.hom(a, b)) for b in range(5)] for a in range(5)])
        assert solver(near) == close(solver(exact))


@pytest.mark.parametrize("solver", [weighting, coweighting, mobius])
def test_edges_and_bad_input(solver):
    assert solver(table([])) == solver(table([]), 1.0) == solver(table([]), t) == {}
    with pytest.raises(NoMagnitude):
        solver(bipartite(1 / sympy.sqrt(2)))
    with pytest.raises(ec.InvalidInput, match="t must be a positive"):
        solver(table([[1]]), 0)
    with pytest.raises(ec.InvalidInput, match="not GODEL"):
        solver(table([[1]], ec.GODEL))
    with pytest.raises(ec.InvalidInput, match="hashable"):
        solver(FiniteCategory([[1]], [[1]]))


def test_limits(monkeypatch):
    x = np.random.default_rng(0).random(1100)
    with pytest.raises(ec.TooLarge, match="spoil the weighting"):
        weighting(table(abs(x - x[:, None]), COST), 1e-18)
    with pytest.raises(ec.TooLarge, match="limited to 40 objects"):
        mobius(FiniteCategory.from_networkx(nx.cycle_graph(41), COST))
    monkeypatch.setattr(systems, "MAX_PRODUCTS", 10)
    with pytest.raises(ec.TooLarge, match="products"):
        mobius(divisors(30))


@given(corpora(), st.sampled_from(["suffix", "prefix"]), st.sampled_from([1, 2, 1.5]), st.data())
def test_a_forest_is_solved_along_its_edges(corpus, containment, scale, data):
    text = ec.TextCategory(corpus, containment)
    made = [text, text.op(), text.support(), text.change_base(ec.NEG_LOG)]
    C, ask = data.draw(st.sampled_from(made)), data.draw(st.sampled_from(QUESTIONS))
    expected = ask(C, scale)
    with patch("enrichcat.semantics.magnitudes.SMALL", 0):
        found = ask(C, scale)
    if isinstance(scale, float):  # the general method may leave a rounding error for a 0
        assert all(isinstance(x, float) for x in found.values())
        assert dict.fromkeys(expected, 0) | found == close(expected)
    else:
        assert found == expected
