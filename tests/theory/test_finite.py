import math
import pickle
import shutil
from fractions import Fraction
from random import Random

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import floyd_warshall

from enrichcat import (
    COST,
    GODEL,
    TRUTH,
    UNIT_INTERVAL,
    FiniteCategory,
    InvalidInput,
    TooLarge,
    UnknownObject,
    check,
)
from enrichcat.scalars import Domain
from enrichcat.strategies import finite_categories, values

from .models import BASES, HALF, HALF_RUN, NUMERIC, SHIPPED, Divides, Parities, closure_by_squaring

ROADS = {("A", "C"): 3, ("B", "A"): 2, ("B", "D"): 5, ("C", "B"): 3, ("D", "C"): 6}


def test_the_free_category_of_seven_sketches():
    C = FiniteCategory.free(ROADS, base=COST)
    assert list(C.objects()) == ["A", "B", "C", "D"]
    assert C.matrix.tolist() == [[0, 6, 3, 11], [2, 0, 5, 5], [5, 3, 0, 8], [11, 9, 6, 0]]
    assert type(C.hom("A", "D")) is Fraction
    assert check(C).verdict == "proved"


@pytest.mark.parametrize("base", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_free_agrees_with_repeated_squaring(base, data):
    pairs = st.tuples(st.integers(0, 3), st.integers(0, 3))
    edges = data.draw(st.dictionaries(pairs, values(base)))
    C = FiniteCategory.free(edges, base, objects=range(4))
    assert C.matrix.tolist() == closure_by_squaring(base, edges, 4)


WEIGHTS = {
    "whole": lambda random: Fraction(random.randrange(2)),
    "small": lambda random: Fraction(random.randrange(7, 13), 12),
    "alike as floats": lambda random: Fraction(9, 10) + Fraction(random.randrange(9), 10**30),
    "underflowing": lambda random: Fraction(random.randrange(1, 9), 10**140),
    "past floats": lambda random: Fraction(random.randrange(1, 9), 10**400),
}


@pytest.mark.slow
@pytest.mark.parametrize("base", NUMERIC, ids=repr)
@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("count", [24, 90])
def test_floats_guide_free_to_the_exact_answer(base, kind, count):
    random, size = Random(count), 16
    pairs = [(random.randrange(size), random.randrange(size)) for _ in range(count)]
    edges = {pair: WEIGHTS[kind](random) for pair in pairs}
    expected = closure_by_squaring(base, edges, size)
    assert FiniteCategory.free(edges, base, objects=range(size)).matrix.tolist() == expected
    floats = FiniteCategory.free({e: float(w) for e, w in edges.items()}, base, objects=range(size))
    assert floats.matrix.dtype == float
    assert np.allclose(floats.matrix, np.array(expected, float), rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("density", [0.002, 0.02, 0.5])
def test_free_agrees_with_scipy(density):
    random = np.random.default_rng(0)
    costs = np.where(random.random((300, 300)) < density, 1 + random.random((300, 300)), np.inf)
    expected = floyd_warshall(costs)
    assert np.allclose(FiniteCategory.free(costs, COST).matrix, expected)
    assert np.allclose(FiniteCategory.free(np.exp(-costs)).matrix, np.exp(-expected), atol=0)
    assert (FiniteCategory.free(costs < np.inf, TRUTH).to_numpy() == (expected < np.inf)).all()


def test_free_keeps_symbols_and_roots():
    p, q = sympy.symbols("p q", positive=True)
    C = FiniteCategory.free({(0, 1): p, (1, 2): q, (2, 0): 1, (0, 2): sympy.sqrt(2)}, COST)
    assert C.hom(0, 2) == sympy.Min(p + q, sympy.sqrt(2))
    assert check(C).verdict == "proved"
    loop = FiniteCategory.free({(0, 1): p, (1, 0): 1 - p}, domain=Domain.where_positive([1 - p]))
    assert loop.matrix.tolist() == [[1, p], [1 - p, 1]]
    assert check(loop).verdict == "proved"
    with pytest.raises(InvalidInput, match="domain="):
        FiniteCategory.free({(0, 1): p})


@pytest.mark.slow
@pytest.mark.parametrize("base", NUMERIC, ids=repr)
def test_joins_that_symbols_leave_open(base):
    p, q = sympy.symbols("p q")
    domain = Domain.where_positive([p, q, 1 - p, 1 - q])
    C = FiniteCategory.free({(0, 1): p, (1, 2): q, (0, 2): HALF, (2, 3): p}, base, domain=domain)
    assert check(C).verdict == "proved"
    matrix = C.matrix
    matrix[0, 2] = HALF
    found = check(FiniteCategory(range(4), matrix, base, domain=domain)).counterexamples[0]
    assert found.objects == (0, 1, 2)
    assert not base.leq(found.left.subs(found.values), found.right)


def test_cycles_count_where_the_unit_is_not_the_top():
    odd = frozenset({1})
    assert FiniteCategory.free({(0, 0): odd}, Parities()).hom(0, 0) == {0, 1}


def test_a_cycle_that_never_settles_is_refused():
    class Profit(type(COST)):
        def leq(self, a, b):
            return a <= b

        def join(self, values):
            return max(values, default=-math.inf)

    with pytest.raises(InvalidInput, match="does not settle"):
        FiniteCategory.free({(0, 1): 1, (1, 0): 1}, Profit())


def test_a_closure_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="25,000,000"):
        FiniteCategory.free({(n, (n + 1) % 6000): 1 for n in range(6000)}, COST)


def test_a_large_star_is_not():
    star = FiniteCategory.free({(0, n): HALF for n in range(1, 8000)})
    assert star.homs_to(7) == {0: HALF, 7: 1}


@pytest.mark.parametrize("base", SHIPPED, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_round_trips(base, data):
    C = data.draw(finite_categories(base))
    assert FiniteCategory.from_numpy(C.matrix, base=base) == C
    assert FiniteCategory.from_networkx(C.to_networkx(), base) == C
    assert FiniteCategory.of(C.op().restrict(C.objects()).op()) == C
    assert pickle.loads(pickle.dumps(C)) == C


def test_arrays_keep_their_kind_and_are_copied():
    whole = np.array([[0, 2**62], [2**62, 0]])
    C = FiniteCategory.from_numpy(whole, "ab", COST)
    whole[0, 1] = 7
    assert C.hom("a", "b") == 2**62 and check(C).verdict == "proved"
    assert C.to_numpy().dtype == float
    assert FiniteCategory.from_numpy(np.eye(2, dtype=bool), base=TRUTH).hom(0, 1) is False
    assert type(FiniteCategory.from_numpy(np.eye(2)).hom(0, 1)) is float
    assert FiniteCategory("ab", sympy.Matrix([[1, HALF], [0, 1]])).hom("a", "b") == HALF


def test_networkx_graphs_of_each_kind():
    assert FiniteCategory.from_networkx(nx.path_graph(4), COST).hom(3, 0) == 3
    assert FiniteCategory.from_networkx(nx.DiGraph([(0, 1)]), TRUTH).homs_to(0) == {0: True}
    parallel = nx.MultiDiGraph([(0, 1, {"width": HALF}), (0, 1, {"width": Fraction(1, 3)})])
    parallel.add_node("alone")
    C = FiniteCategory.from_networkx(parallel, GODEL, weight="width")
    assert C.hom(0, 1) == HALF and "alone" in C


def test_any_listed_category_can_be_stored():
    assert FiniteCategory.of(Divides().restrict([1, 2])).matrix.tolist() == [[1, HALF], [0, 1]]


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_a_small_category_draws_itself():
    assert "<svg" in FiniteCategory.free(ROADS, COST)._repr_svg_()
    assert FiniteCategory(range(2000), {})._repr_svg_() is Divides()._repr_svg_() is None


def test_reprs_are_short():
    assert repr(FiniteCategory("ab", {("a", "b"): HALF})) == (
        "FiniteCategory(['a', 'b'], [[1, 1/2], [0, 1]], base=UNIT_INTERVAL)"
    )
    assert repr(FiniteCategory(range(2000), {})) == (
        "<FiniteCategory over UNIT_INTERVAL, 2,000 objects>"
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: FiniteCategory("ab", [[1, 0]]), "2 × 2 matrix, not 1 × 2"),
        (lambda: FiniteCategory("ab", [[1, 0], [1]]), "rows of one length"),
        (lambda: FiniteCategory("ab", 1), "rows of one length"),
        (lambda: FiniteCategory("aa", np.eye(2)), "'a' is listed twice"),
        (lambda: FiniteCategory(2, np.eye(2)), "collection"),
        (lambda: FiniteCategory("a", [[1]], "cost"), "base must be"),
        (lambda: FiniteCategory.free([("a", "b")]), "dictionary"),
        (lambda: FiniteCategory.free({"ab": 1}), "dictionary"),
        (lambda: FiniteCategory.free({(0, 1): -1}, COST), r"-1 of the edge \(0, 1\)"),
        (lambda: FiniteCategory.free({(0, 1): math.nan}), "nan of the edge"),
        (lambda: FiniteCategory.free(ROADS), "not a value of UNIT_INTERVAL"),
        (lambda: FiniteCategory.from_networkx(ROADS), "networkx graph"),
        (lambda: FiniteCategory.of(Divides()), "restrict"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(InvalidInput, match=message):
        attempt()


def test_an_unknown_object_is_named():
    with pytest.raises(UnknownObject, match="'z'"):
        FiniteCategory("a", [[1]], UNIT_INTERVAL).hom("a", "z")


def test_a_category_keeps_no_link_to_the_users_arrays():
    given = np.array([[1.0, 0.5], [0.25, 1.0]])
    C = FiniteCategory("ab", given)
    given[0, 1] = C.to_numpy()[0, 1] = 0.75
    assert C.hom("a", "b") == 0.5


def test_a_subclass_gives_its_base():
    assert type("Routes", (FiniteCategory,), {"base": COST}).free({(0, 1): 7}).hom(0, 1) == 7


def test_a_set_cannot_name_the_rows_of_a_matrix():
    with pytest.raises(InvalidInput, match="a set has no order"):
        FiniteCategory({"a", "b"}, [[1, HALF], [0, 1]])


@pytest.mark.parametrize("name", ["objects", "domain"])
def test_an_attribute_that_hides_a_member_is_named(name):
    with pytest.raises(InvalidInput, match=f"Mine.{name} .* another name"):
        check(type("Mine", (Divides,), {name: [1, 2]})(), objects=[1, 2])
