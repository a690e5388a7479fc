"""Categories enriched in vector spaces, against dense arrays."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import VECTOR_SPACES, LinearCategory
from tests.monoidal.examples import cyclic, hypercomplex

p, q = sympy.symbols("p q", real=True)


def is_algebra(table, unit):
    T, one = np.array(table, int), np.eye(len(unit))
    unital = all((np.einsum(f, unit, T) == one).all() for f in ("i,ijk->jk", "j,ijk->ik"))
    return unital and (np.einsum("ijm,mkl->ijkl", T, T) == np.einsum("jkm,iml->ijkl", T, T)).all()


def with_unit(products):
    """The table of 1, x and y, where x·x, x·y, y·x and y·y are given."""
    one, x, y = np.eye(3, dtype=int).tolist()
    return [[one, x, y], [x, *products[:2]], [y, *products[2:]]]


def test_the_quaternions_are_proved_and_the_octonions_refuted():
    H = LinearCategory.from_algebra(*hypercomplex(4), basis="1ijk")
    for each in H, H.op(), H * H:
        assert ec.check(each).verdict == "proved"
    assert H.compose("j", "i") == {"k": -1} == H.op().compose("i", "j")
    assert ec.magnitude(H) == Fraction(1, 4)
    [found] = ec.check(LinearCategory.from_algebra(*hypercomplex(8))).counterexamples
    assert str(found) == (
        "associativity fails: (e1 then e2) then e4 is e7, but e1 then (e2 then e4) is -e7"
    )


@given(
    st.lists(
        st.lists(st.sampled_from([0, 0, 0, 1, -1]), min_size=3, max_size=3), min_size=4, max_size=4
    )
)
def test_an_algebra_has_the_verdict_of_dense_arrays(products):
    table = with_unit(products)
    report = ec.check(LinearCategory.from_algebra(table, [1, 0, 0]))
    assert report.verdict == ("proved" if is_algebra(table, [1, 0, 0]) else "refuted")


@given(st.randoms(use_true_random=False), st.lists(st.integers(0, 3), min_size=3, max_size=3))
def test_matrices_multiply_as_dense_ones_do(random, sizes):
    a, b, c = sizes
    M, N = (
        np.array(random.choices([0, 1, -2], k=m * n), int).reshape(m, n)
        for m, n in [(a, b), (b, c)]
    )
    f, g = VECTOR_SPACES.arrow(M, b), VECTOR_SPACES.arrow(N, c)
    assert VECTOR_SPACES.compose(f, g).tolist() == (M @ N).tolist()
    assert VECTOR_SPACES.tensor_arrows(f, g).tolist() == np.kron(M, N).tolist()


CUBIC = with_unit([[0, 0, 1], [p, 0, 0], [q, 0, 0], [0, p, 0]])  # x·x² = p and x²·x = q


def test_where_an_algebra_is_associative():
    assert ec.where(LinearCategory.from_algebra(CUBIC, [1, 0, 0])) == sympy.Eq(p, q)


@pytest.mark.slow
def test_the_condition_agrees_with_each_instance():
    a, b, c, d = symbols = sympy.symbols("a:d", real=True)
    table = with_unit([[0, a, b], [0, 0, 0], [0, 0, c], [0, 0, d]])
    condition = ec.where(LinearCategory.from_algebra(table, [1, 0, 0]))
    for values in product([0, 1, -1], repeat=4):
        point = dict(zip(symbols, values, strict=True))
        instance = sympy.Array(table).subs(point).tolist()
        assert bool(condition.subs(point)) == is_algebra(instance, [1, 0, 0])


def test_a_symbolic_counterexample_has_arrows_and_values():
    [found] = ec.check(LinearCategory.from_algebra(CUBIC, [1, 0, 0], basis="1xy")).counterexamples
    assert (found.objects, found.left, found.right) == (("x", "x", "x"), {"1": q}, {"1": p})
    assert found.values[p] != found.values[q]


def test_numbers_are_compared_by_value():
    hidden = (1 + sympy.sqrt(2)) ** 2 - 2 * sympy.sqrt(2)
    table = with_unit([[0, 0, 1], [3, 0, 0], [hidden, 0, 0], [0, 3, 0]])
    assert ec.check(LinearCategory.from_algebra(table, [1, 0, 0])).verdict == "proved"


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize(("n", "verdict"), [(4, "tested"), (8, "refuted")])
def test_rounding_neither_proves_nor_refutes(kind, n, verdict):
    table, unit = hypercomplex(n)
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(n, n)))[0]
    for basis in Q, np.eye(n):
        turned = np.einsum("ai,bj,ijk,ck->abc", basis, basis, table, basis).astype(kind)
        algebra = LinearCategory.from_algebra(turned, (basis @ unit).astype(kind))
        assert ec.check(algebra).verdict == ec.check(algebra.op()).verdict == verdict


def test_a_branch_on_a_symbol_is_not_taken_one_way_for_all_values():
    class Plane(ec.VCategory):
        base = VECTOR_SPACES

        def objects(self):
            return "*"

        def hom(self, a, b):
            return 2

        def composition(self, a, b, c):
            return self.base.arrow([[1, 0], [0, 1], [0, 2 if p == 0 else 1], [p, 0]], 2)

        def unit(self, a):
            return self.base.arrow([[1, 0]], 2)

    dual = LinearCategory.from_algebra([[[1, 0], [0, 1]], [[0, 1], [0, 0]]], [1, 0])
    F = ec.VFunctor(
        dual, dual, str, lambda a, b: dual.base.arrow([[2 if p == 0 else 1, 0], [0, p]], 2)
    )
    for each in Plane(), Plane().op(), Plane() * dual, F, F >> dual.identity():
        assert ec.check(each).verdict == "undecided"


def test_zero_is_an_arrow():
    dual = LinearCategory.from_algebra([[[1, 0], [0, 1]], [[0, 1], [0, 0]]], [1, 0], basis="1x")
    assert dual.arrow(["x", "x", "x"]) == {}
    assert ec.check(ec.VFunctor.from_arrows(dual, dual, {"x": {}})).verdict == "proved"


def test_a_character_is_a_functor():
    group, field = cyclic(4).change_base(ec.LINEARIZE), LinearCategory.from_algebra([[[1]]], [1])
    for root, verdict in (sympy.I, "proved"), (2, "refuted"):
        F = ec.VFunctor.from_arrows(group, field, {k: {"e0": root**k} for k in (1, 2, 3)})
        assert ec.check(F).verdict == verdict


def test_the_centre_is_the_transformations_of_the_identity():
    one = LinearCategory.from_algebra(*hypercomplex(4), basis="1ijk").identity()
    assert ec.check(ec.VTransformation(one, one, {"*": {"1": p}})).verdict == "proved"
    assert ec.where(ec.VTransformation(one, one, {"*": {"1": p, "i": q}})) == sympy.Eq(q, 0)


@pytest.mark.parametrize(
    ("table", "unit", "message"),
    [
        ([[[1, 0], [0, 1]]], [1, 0], "needs 1 rows of 1 vectors"),
        ([[[1, 0]]], [1], "not a vector of dimension 1"),
        ([[[1]]], 1, "not a vector of dimension 1"),
        ([[["x"]]], [1], "not a number"),
        ([[[float("inf")]]], [1], "finite"),
    ],
)
def test_bad_input(table, unit, message):
    with pytest.raises(ec.InvalidInput, match=message):
        LinearCategory.from_algebra(table, unit)
