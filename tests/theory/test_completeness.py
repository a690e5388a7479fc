"""Limits by formula, functor categories, the extended reals, and values outside a base."""

import math
import pickle
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import (
    COST,
    EXTENDED_REALS,
    NEG_EXP,
    NEG_LOG,
    Copresheaf,
    FiniteCategory,
    Functor,
    FunctorCategory,
    InvalidInput,
    Profunctor,
    check,
)
from enrichcat.strategies import copresheaves, finite_categories, values

from .models import BASES, HALF, HALF_RUN, ONE_SIDED, Divisors, product_by_definition


def is_limit(C, x, weights, objects):
    V = C.base
    return all(
        C.hom(c, x) == V.meet([V.implies(w, C.hom(c, d)) for d, w in weights.items()])
        for c in objects
    )


@pytest.mark.parametrize("V", [*BASES, EXTENDED_REALS], ids=repr)
@HALF_RUN
@given(data=st.data())
def test_a_quantale_over_itself_has_its_limits(V, data):
    C, weights = V.category(), data.draw(st.dictionaries(values(V), values(V), max_size=3))
    others = data.draw(st.lists(values(V), min_size=3, max_size=5))
    limit, colimit = C.limit(weights), C.colimit(weights)
    assert is_limit(C, limit, weights, [limit, *others])
    assert is_limit(C.op(), colimit, weights, [colimit, *others])
    assert C.op().colimit(weights) == limit
    assert check(C.restrict(others)).verdict == "proved"


@pytest.mark.parametrize("V", [COST, EXTENDED_REALS, ec.TRUTH, *ONE_SIDED], ids=repr)
def test_a_quantale_over_itself_is_a_category(V):
    assert check(V.category()).verdict == "proved"


def test_a_subclass_with_fewer_objects_loses_the_formula():
    class Whole(type(COST.category())):
        def objects(self):
            return [0, 1, 2]

    with pytest.raises(ec.NoLimit):
        Whole(COST).limit({2: HALF})


@pytest.mark.slow
@pytest.mark.parametrize("V", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_functor_categories(V, data):
    C, D = (data.draw(finite_categories(V, max_size=n)) for n in (3, 3))
    maps, objects = FunctorCategory(C, D), list(C.objects())
    every = {
        images: Functor(C, D, dict(enumerate(images)))
        for images in product(D.objects(), repeat=len(objects))
    }
    lawful = [
        F
        for F in every.values()
        if all(V.leq(C.hom(a, b), D.hom(F(a), F(b))) for a in objects for b in objects)
    ]
    assert list(maps.objects()) == lawful == [F for F in every.values() if F in maps]
    for F, G in product(lawful[:4], lawful[-4:]):
        assert maps.hom(F, G) == V.meet([D.hom(F(c), G(c)) for c in objects])
    assert check(maps.restrict(lawful[:4])).verdict != "refuted"
    weights = {F: data.draw(values(V)) for F in lawful[1:3]}
    try:
        assert is_limit(maps, x := maps.limit(weights), weights, lawful) and x in maps
    except ec.NoLimit:
        assert not any(is_limit(maps, x, weights, lawful) for x in lawful)


@pytest.mark.parametrize("V", [Divisors(), *ONE_SIDED], ids=repr)
def test_functors_into_the_base_are_the_copresheaves(V):
    C = FiniteCategory.free({(0, 1): V.values()[2 if V.commutative else 3]}, V)
    functors, sheaves = FunctorCategory(C, V.category()), ec.CopresheafCategory(C)
    assert len(functors.objects()) == len(sheaves.objects()) < len(V.values()) ** 2
    assert {(F(0), F(1)) for F in functors.objects()} == {(f(0), f(1)) for f in sheaves.objects()}


@pytest.mark.slow
@pytest.mark.parametrize("V", [COST, ec.TRUTH, *ONE_SIDED], ids=repr)
def test_the_homs_between_many_functors(V):
    weights = [1, 2, 3] if V == COST else V.values()[1:]
    D = FiniteCategory.free({(a, a + 1): weights[a % len(weights)] for a in range(4)}, V)
    maps = FunctorCategory(FiniteCategory("ab", {}, V), D)
    table, functors = FiniteCategory.of(maps).matrix.tolist(), maps.objects()
    assert table == [[maps.hom(F, G) for G in functors] for F in functors]
    assert check(maps).verdict == "proved"


def test_functor_categories_that_are_not_listed():
    road = FiniteCategory.free({("a", "b"): 2}, COST)
    maps = FunctorCategory(road, COST.category())
    F, G = (Functor(road, maps.target, images) for images in ({"a": 0, "b": 2}, {"a": 4, "b": 1}))
    assert maps.objects() is None and maps.hom(F, G) == 4
    assert maps.limit([F, G]) == Functor(road, maps.target, {"a": 4, "b": 2})
    assert maps.colimit({F: 1, G: 0}) == Functor(road, maps.target, {"a": 1, "b": 1})
    wide = ec.Preorder.from_pairs([], range(9))
    assert FunctorCategory(wide, wide).objects() is None
    with pytest.raises(ec.UnknownObject, match="functors with those two ends"):
        maps.hom(F, road.identity())


def test_concepts_meet_and_join_over_costs():
    N = ec.isbell(FiniteCategory("abc", [[0, 3, 4], [3, 0, 5], [4, 5, 0]], COST))
    a, b, c = map(N.embedding(), "abc")
    assert a & b <= a <= a | b and a & b in N and a | b in N
    assert (N.hom(c, a & b), N.hom(a | b, c)) == (5, 5)
    assert N.colimit({a: 1, b: 2, c: 3}) == N.closure({"a": 1, "b": 2, "c": 3})
    sent = pickle.loads(pickle.dumps(a))
    assert sent & b == a & b
    with pytest.raises(InvalidInput, match=r"nucleus\.limit"):
        sent & sent
    with pytest.raises(ec.UnknownObject):
        a & ec.isbell(FiniteCategory("a", [[0]], COST)).closure(["a"])


# Changes of base


@pytest.mark.parametrize("V", [COST, *ONE_SIDED], ids=repr)
@HALF_RUN
@given(data=st.data())
def test_a_change_of_base_carries_copresheaves_and_profunctors(V, data):
    reaches = ec.BaseChange(V, ec.TRUTH, lambda v: V.leq(V.unit, v))
    lifts = ec.BaseChange(V, ec.TRUTH, lambda v: True)
    change = data.draw(st.sampled_from([reaches, lifts, *[NEG_EXP] * (V == COST)]))
    C = data.draw(finite_categories(V, max_size=3))
    f, P = data.draw(copresheaves(C)), Profunctor.identity(C)
    g, Q = f.change_base(change), P.change_base(change)
    assert g.category == Q.source == C.change_base(change)
    assert [g(a) for a in C.objects()] == [change(f(a)) for a in C.objects()]
    expected = [[change(C.hom(a, b)) for b in C.objects()] for a in C.objects()]
    assert [[Q(a, b) for b in C.objects()] for a in C.objects()] == Q.matrix.tolist() == expected
    assert check(g).verdict == check(Q).verdict == "proved"


def test_neg_exp_undoes_neg_log():
    assert [NEG_EXP(NEG_LOG(p)) for p in (0, Fraction(2, 3), 1)] == [0, Fraction(2, 3), 1]
    assert (NEG_EXP(2), NEG_EXP(2.0), NEG_EXP(720.0)) == (sympy.exp(-2), math.exp(-2), 0.0)
    assert check(NEG_EXP, objects=[0, HALF, 3, 0.1, 700.0, math.inf]).verdict == "tested"


@pytest.mark.parametrize(("dtype", "fine"), [(np.float32, 80), (np.float16, 5)])
def test_rounding_in_large_costs_refutes_no_probabilities(dtype, fine):
    def line(length):
        points = np.random.default_rng(0).random(30) * length
        return FiniteCategory(range(30), abs(points[:, None] - points).astype(dtype), COST)

    assert check(line(fine).change_base(NEG_EXP)).verdict == "tested"
    with pytest.raises(InvalidInput, match="too few digits"):
        check(line(4 * fine).change_base(NEG_EXP))


# The extended reals


def test_the_extended_reals_are_a_quantale():
    assert check(EXTENDED_REALS).verdict == "proved"
    floats = [-math.inf, -1e9, -0.3, 0.0, 0.1, 0.2, 1e9, math.inf]
    assert check(EXTENDED_REALS, objects=floats).verdict == "tested"


@pytest.mark.parametrize(
    "unit", [1, Fraction(1, 7), 0.1, 1 + Fraction(1, 10**30), Fraction(10**20 + 1, 3)]
)
def test_signed_matrices(unit):
    V, random, size = EXTENDED_REALS, Random(0), 17

    def entry():
        return random.choice([math.inf] * 9 + [-math.inf, *(n * unit for n in range(-90, 90))])

    M, N = ([[entry() for _ in range(size)] for _ in range(size)] for _ in range(2))
    points = FiniteCategory(range(size), {}, V)
    with ec.scalars.scope():
        found = V.matmul(M, N).ravel()
        assert all(map(V.equivalent, found, np.ravel(product_by_definition(V, M, N))))
        intent = Profunctor(points, points, N).nucleus().closure(dict(enumerate(M[0]))).intent
        for b, column in enumerate(zip(*N, strict=True)):
            assert V.equivalent(intent(b), V.meet(map(V.implies, M[0], column)))
    assert ec.scalars.is_exact(found) == ec.scalars.is_exact(unit)


@pytest.mark.parametrize("unit", [1, Fraction(1, 7), Fraction(10**20 + 1, 3), 0.1])
def test_differences_of_heights_cancel(unit):
    heights = [unit * (-3) ** (n % 9) + n for n in range(30)]
    homs = [[b - a for b in heights] for a in heights]
    report = check(FiniteCategory(range(30), homs, EXTENDED_REALS))
    assert report.verdict == ("tested" if unit == 0.1 else "proved")
    homs[3][12] += 1e-3 if unit == 0.1 else Fraction(1, 10**30)
    assert check(FiniteCategory(range(30), homs, EXTENDED_REALS)).verdict == "refuted"


def test_paths_with_gains():
    edges = {(n, n + 1): (-2) ** (n % 2 + 1) for n in range(20)} | {(20, 0): -20}
    assert FiniteCategory.free(edges, EXTENDED_REALS).hom(4, 3) == -4
    assert FiniteCategory.free(edges | {(20, 0): -21}, EXTENDED_REALS).hom(4, 5) == -math.inf


@pytest.mark.parametrize("unit", [1, Fraction(1, 3), 0.1])
def test_a_cycle_that_gains_sends_what_it_reaches_to_minus_infinity(unit):
    for seed in range(25):
        random, size = Random(seed), 7
        edges = {tuple(random.choices(range(size), k=2)): random.randint(-3, 6) for _ in range(11)}
        best = {(a, b): math.inf if a != b else 0 for a, b in product(range(size), repeat=2)}
        best |= {pair: min(best[pair], weight) for pair, weight in edges.items()}
        for k, a, b in product(range(size), repeat=3):
            best[a, b] = min(best[a, b], best[a, k] + best[k, b])
        scaled = {pair: weight * unit for pair, weight in edges.items()}
        C = FiniteCategory.free(scaled, EXTENDED_REALS, objects=range(size))
        for a, b in best:
            sinks = any(best[k, k] < 0 and best[a, k] + best[k, b] < math.inf for k in range(size))
            assert C.hom(a, b) == pytest.approx(-math.inf if sinks else best[a, b] * unit)


@pytest.mark.slow
def test_a_cycle_that_may_or_may_not_gain_is_not_taken_to():
    t = sympy.Symbol("t", nonnegative=True)
    with pytest.raises(InvalidInput, match="does not settle"):
        FiniteCategory.free({(0, 0): -t}, EXTENDED_REALS)


# Values outside a base

USES = {
    "closure": lambda C, P, f: P.nucleus().closure([0]),
    "coclosure": lambda C, P, f: P.nucleus().coclosure([1]),
    "composite": lambda C, P, f: (P >> P)(0, 1),
    "order of profunctors": lambda C, P, f: P <= P,
    "changed profunctor": lambda C, P, f: P.change_base(ec.BaseChange(C.base, C.base, abs)).matrix,
    "product": lambda C, P, f: (C * C).hom((0, 0), (1, 0)),
    "row of a product": lambda C, P, f: (C * C).homs_from((0, 0)),
    "product of profunctors": lambda C, P, f: (P * P)((0, 0), (1, 1)),
    "change of base": lambda C, P, f: C.underlying().leq(0, 1),
    "changed table": lambda C, P, f: FiniteCategory.of(C.support()),
    "isbell": lambda C, P, f: ec.isbell(C).closure([0]),
    "matmul": lambda C, P, f: C.base.matmul(C.matrix, C.matrix),
    "hom": lambda C, P, f: f.hom(f),
    "hom of representables": lambda C, P, f: ec.yoneda(C)(1).hom(ec.yoneda(C)(0)),
    "meet": lambda C, P, f: (f & f)(1),
    "join": lambda C, P, f: (f | f)(1),
    "left Kan": lambda C, P, f: ec.left_kan(C.identity(), ec.yoneda(C)(0))(1),
    "right Kan": lambda C, P, f: ec.right_kan(C.identity(), Copresheaf(C, {}))(0),
    "limit": lambda C, P, f: C.limit([1]),
    "colimit": lambda C, P, f: C.colimit([0]),
    "adjoint": lambda C, P, f: C.identity().right_adjoint(),
    "functors": lambda C, P, f: FunctorCategory(C, C).objects(),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(("V", "stray"), [(COST, -1), (COST, -0.5), (Divisors(), 5)], ids=repr)
@pytest.mark.parametrize("size", [2, 20])
def test_a_value_outside_the_base_is_refused_where_it_is_used(size, V, stray, use):
    C, discrete = (FiniteCategory(range(size), homs, V) for homs in ({(0, 1): stray}, {}))
    for given_as in (
        dict,
        lambda table: lambda *key: table.get(key[0] if len(key) < 2 else key, V.bottom),
    ):
        P = Profunctor(discrete, discrete, given_as({(0, 1): stray}))
        f = Copresheaf(discrete, given_as({1: stray}), validate=False)
        with pytest.raises(InvalidInput, match="is not a value of"):
            USES[use](C, P, f)


def test_check_still_reports_such_a_value():
    C = FiniteCategory(range(2), {}, COST)
    P, f = Profunctor(C, C, {(0, 1): -1}), Copresheaf(C, {1: -1}, validate=False)
    assert check(P).verdict == check(f).verdict == "refuted"
    assert P(0, 1) == f(1) == -1 and "-1" in repr(f)
