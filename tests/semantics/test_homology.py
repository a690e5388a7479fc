import math
from fractions import Fraction as F
from itertools import combinations, pairwise, product

import flint
import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import COST, FiniteCategory, magnitude_homology
from enrichcat.numerics.sorting import row_ranks
from enrichcat.semantics.homology import basis
from enrichcat.strategies import corpora, preorders

q = sympy.Symbol("q", positive=True)


def graph(G):
    return FiniteCategory.from_networkx(G, COST)


def spaces(*costs):
    """Directed, with some distances infinite."""
    edges = st.tuples(st.integers(0, 3), st.integers(0, 3))
    weighted = st.dictionaries(edges, st.sampled_from(costs), min_size=1)
    return weighted.map(lambda given: FiniteCategory.free(given, COST))


def mapped(C, f, base):
    return FiniteCategory(
        C.objects(), [[f(C.hom(a, b)) for b in C.objects()] for a in C.objects()], base
    )


def powers(C, q):
    return mapped(C, lambda d: 0 if d == math.inf else q**d, ec.UNIT_INTERVAL)


def by_definition(C, k, l):
    """Every tuple, and dense matrices."""
    length = sum if C.base == COST else math.prod

    def chains(degree):
        return [
            x
            for x in product(C.objects(), repeat=degree + 1)
            if all(a != b for a, b in pairwise(x))
            if length(C.hom(a, b) for a, b in pairwise(x)) == l
        ]

    def rank_of_boundary(degree):
        if degree == 0:
            return 0
        faces, above = {y: i for i, y in enumerate(chains(degree - 1))}, chains(degree)
        boundary = flint.fmpz_mat(len(faces), len(above))
        for (j, x), i in product(enumerate(above), range(degree + 1)):
            if (face := x[:i] + x[i + 1 :]) in faces:
                boundary[faces[face], j] += (-1) ** i
        return boundary.rank()

    return len(chains(k)) - rank_of_boundary(k) - rank_of_boundary(k + 1)


def test_the_five_cycle():
    C = graph(nx.cycle_graph(5))
    found = {(k, l): r for k in range(4) for l in range(5) if (r := magnitude_homology(C, k, l))}
    assert found == {(0, 0): 5, (1, 1): 10, (2, 2): 10, (2, 3): 10, (3, 3): 10, (3, 4): 30}


def test_the_petersen_graph():
    C = graph(nx.petersen_graph())
    assert magnitude_homology(C, 2, 3) == 120
    series = sympy.series(10 / (1 + 3 * q + 6 * q**2), q, n=7)
    for l in range(7):
        euler = sum((-1) ** k * magnitude_homology(C, k, l) for k in range(l + 1))
        assert euler == series.coeff(q, l)


@given(spaces(0, 1, 1, 2, F(1, 2)), st.integers(0, 3), st.integers(0, 8))
def test_by_the_definition(C, k, halves):
    expected, l = by_definition(C, k, F(halves, 2)), F(halves, 2)
    assert magnitude_homology(C, k, l) == magnitude_homology(C.op(), k, l) == expected
    assert magnitude_homology(powers(C, F(1, 4)), k, F(1, 2**halves)) == expected
    assert magnitude_homology(powers(C, 0.3), k, 0.3**l) == expected
    assert magnitude_homology(mapped(C, lambda d: d * 0.1, COST), k, l * 0.1) == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_graphs_by_the_definition(seed):
    C = graph(nx.gnm_random_graph(6, 7 + seed, seed=seed, directed=seed > 2))
    for k, l in [(2, 2), (2, 3), (3, 3), (3, 4), (3, 5)]:
        assert magnitude_homology(C, k, l) == by_definition(C, k, l)


@pytest.mark.slow
@settings(max_examples=25)
@given(spaces(0, 1, 1, 2, 3))
def test_the_alternating_sum_is_the_series_of_the_magnitude(C):
    top, bottom = sympy.fraction(sympy.cancel(ec.magnitude(powers(C, q))))
    euler = sum(
        (-1) ** k * magnitude_homology(C, k, l) * q**l for l in range(4) for k in range(4 * l + 4)
    )
    assert bottom.subs(q, 0) != 0
    assert sympy.rem(sympy.expand(top - bottom * euler), q**4, q) == 0


@pytest.mark.slow
@given(corpora(max_size=3), st.sampled_from(["suffix", "anywhere"]), st.integers(0, 2))
def test_texts_by_the_definition(corpus, containment, k):
    text = ec.TextCategory(corpus, containment)
    text = FiniteCategory.of(text.restrict(list(text.objects())[:7]))
    for l in {text.hom(a, b) for a in text.objects() for b in text.objects()} - {0}:
        assert magnitude_homology(text, k, l) == by_definition(text, k, l)


@given(preorders(max_size=5))
def test_a_preorder_has_the_homology_of_its_nerve(order):
    found = [magnitude_homology(order, k, 1) for k in range(5)]
    assert found[:3] == [by_definition(order, k, 1) for k in range(3)]
    assert sum(found[::2]) - sum(found[1::2]) == ec.magnitude(order)


def test_torsion_has_no_rank():
    """The faces of a projective plane, which modulo 2 would have the ranks 1, 1 and 1."""
    triangles = ["123", "134", "145", "156", "126", "235", "346", "245", "356", "246"]
    faces = {"".join(c) for t in triangles for n in (1, 2, 3) for c in combinations(t, n)}
    edges = {(a, b): True for a in faces for b in faces if set(a) < set(b)}
    plane = FiniteCategory.free(edges, ec.TRUTH)
    assert [magnitude_homology(plane, k, 1) for k in range(3)] == [1, 0, 0]


@given(st.lists(st.lists(st.integers(-2, 2), min_size=6, max_size=6), min_size=1, max_size=7))
def test_ranks(rows):
    matrix = np.array(rows)
    chosen = basis(*matrix.nonzero(), matrix[matrix != 0])
    assert len(chosen) == sympy.Matrix(matrix[:, chosen]).rank() == flint.fmpz_mat(rows).rank()


def test_rows_too_wide_for_one_key_are_still_told_apart():
    rows = np.array([[1, 0, 2**32 - 1, 2**32 - 1], [0, 0, 2**32 - 1, 2**32 - 1]] * 2)
    assert row_ranks(rows)[0].tolist() == [1, 0, 1, 0]


def test_irrational_lengths_are_compared_exactly():
    points = [sympy.Point(p) for p in [(0, 0), (1, 1), (3, 3), (0, 1)]]
    C = FiniteCategory(range(4), [[a.distance(b) for b in points] for a in points], COST)
    assert magnitude_homology(C, 1, sympy.sqrt(18)) == 0  # a point lies between
    assert magnitude_homology(C, 1, sympy.sqrt(8)) == 2
    hidden = sympy.sqrt(3 + 2 * sympy.sqrt(2))  # 1 + √2
    assert magnitude_homology(C, 2, hidden) == by_definition(C, 2, 1 + sympy.sqrt(2)) > 0
    halves = powers(graph(nx.cycle_graph(5)), F(1, 2))
    assert magnitude_homology(halves.change_base(ec.NEG_LOG), 3, sympy.log(16)) == 30


def triangle(long):
    return FiniteCategory("abc", [[0, 1, long], [1, 0, 1], [long, 1, 0]], COST)


def test_exact_lengths_may_differ_by_less_than_any_float():
    almost = 2 - F(1, 10**400)
    assert magnitude_homology(triangle(almost), 1, almost) == 2
    assert magnitude_homology(triangle(almost), 1, 2) == magnitude_homology(triangle(2), 1, 2) == 0
    for scale in (F(1, 10**400), 10**400):
        C = mapped(graph(nx.cycle_graph(5)), lambda d, scale=scale: d * scale, COST)
        assert magnitude_homology(C, 3, 4 * scale) == 30
    for hom in (F(1, 10**400), 1 - F(1, 10**400)):
        assert magnitude_homology(powers(graph(nx.cycle_graph(5)), hom), 3, hom**4) == 30


def test_floats_in_doubt_are_refused():
    assert magnitude_homology(triangle(2 - 1e-15), 1, 2) == 0
    assert magnitude_homology(triangle(2 - 1e-6), 1, 2 - 1e-6) == 2
    with pytest.raises(ec.Undecided, match="cannot tell"):
        magnitude_homology(triangle(2 - 1e-10), 1, 2 - 1e-10)
    with pytest.raises(ec.Undecided, match="cannot tell"):
        magnitude_homology(triangle(1e-14), 1, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((triangle(2), -1, 1), "whole number"),
        ((triangle(2), 1.5, 1), "whole number"),
        ((triangle(2), 10**9, 1), "at most 30"),
        *(((triangle(2), 1, l), "finite cost") for l in (-1, math.inf, math.nan, "1", None, 1j)),
        *(((powers(triangle(2), F(1, 2)), 1, l), "product of homs") for l in (0, 2)),
        ((triangle(2), 1, q), "symbols"),
        ((triangle(q), 1, 1), "symbols"),
        ((triangle(3), 1, 1), "not a category"),
        ((FiniteCategory("a", [[1]], ec.GODEL), 0, 1), "not GODEL"),
        ((nx.cycle_graph(5), 1, 1), "must be a category"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(ec.InvalidInput, match=cause):
        magnitude_homology(*arguments)


def test_too_many_chains_are_counted_and_refused():
    with pytest.raises(ec.TooLarge, match=f"{20 * 19**9:,} chains of degree 9"):
        magnitude_homology(graph(nx.complete_graph(20)), 9, 9)
    points = np.random.default_rng(0).random(200)
    with pytest.raises(ec.TooLarge, match="search for chains"):
        magnitude_homology(
            FiniteCategory.from_numpy(abs(points - points[:, None]), base=COST), 6, 2
        )
    assert magnitude_homology(graph(nx.complete_graph(20)), 9, 10) == 0
    assert magnitude_homology(FiniteCategory([], [], COST), 0, 0) == 0
