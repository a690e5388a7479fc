"""Whole matrices beside the definitions, at sizes where they are used."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

import enrichcat as ec
from enrichcat import FiniteCategory, Functor, Profunctor, check, yoneda
from enrichcat.theory import backend_of
from enrichcat.theory.matrices import products
from enrichcat.theory.matrices.matrix import Matrix

from .models import NUMERIC, product_by_definition

KINDS = {
    "floats": lambda random: random.randrange(11) / 10,
    "tenths": lambda random: Fraction(random.randrange(11), 10),
    "long fractions": lambda random: Fraction(random.randrange(9), random.randrange(8, 10**9)),
    "near ties": lambda random: (
        Fraction(random.randrange(1, 4), 3) - Fraction(random.randrange(3), 10**30)
    ),
}
every_kind = pytest.mark.parametrize(
    ("V", "kind"), [*product(NUMERIC, KINDS), (ec.TRUTH, "tenths")], ids=str
)


def value(V, kind, random):
    if V == ec.TRUTH:
        return random.random() < 0.2
    x = V.bottom if random.random() < 0.2 else KINDS[kind](random)
    return float(x) if kind == "floats" else x


def category(V, kind, size):
    random = Random(size)
    edges = {(a, random.randrange(size)): value(V, kind, random) for a in [*range(size)] * 3}
    return FiniteCategory.free(edges, V, objects=range(size))


@every_kind
@pytest.mark.parametrize("shape", [(7, 5, 6), (1, 9, 4), (8, 3, 1), (9, 1, 9)])
def test_product_and_residual(V, kind, shape):
    random, (height, inner, width) = Random(0), shape
    left = [[value(V, kind, random) for _ in range(inner)] for _ in range(height)]
    right = [[value(V, kind, random) for _ in range(width)] for _ in range(inner)]
    M, N = (
        Matrix.of_entries(V, range(len(m)), range(len(m[0])), [x for row in m for x in row])
        for m in (left, right)
    )
    joins = [x for row in product_by_definition(V, left, right) for x in row]
    meets = [V.meet(map(V.implies, u, v)) for u in left for v in zip(*right, strict=True)]
    found = [f(M, N).entries().ravel().tolist() for f in (products.product, products.residual)]
    assert all(map(V.equivalent, found[0] + found[1], joins + meets))
    assert kind == "floats" or (found == [joins, meets] and ec.scalars.is_exact(found))


@every_kind
def test_the_yoneda_embedding(V, kind):
    C = category(V, kind, 46)
    report = check(ec.FullyFaithful(yoneda(C)))
    assert report.verdict == ("tested" if kind == "floats" else "proved")
    assert "tables of the objects and of their images" in report.method
    hat, some = ec.CopresheafCategory(C), list(map(yoneda(C), range(17)))
    table = backend_of(hat).matrix(some)
    assert all(
        V.equivalent(table.hom(a, b), some[a].hom(some[b])) for a in (0, 9) for b in range(17)
    )


@pytest.mark.slow
@pytest.mark.parametrize("error", [1, 1e-6, Fraction(1, 10**30)])
@pytest.mark.parametrize("V", [ec.COST, ec.UNIT_INTERVAL, ec.LUKASIEWICZ], ids=repr)
def test_one_wrong_value_is_found(V, error):
    def hom(a, b):
        step = Fraction(abs(a - b), 100)
        exact = {ec.COST: step, ec.LUKASIEWICZ: 1 - step}.get(V, Fraction(9, 10) ** abs(a - b))
        return float(exact) if isinstance(error, float) else exact

    def wrong(a, b):
        change = hom(a, b) * error / 2 if (a, b) == (7, 31) else 0
        return hom(a, b) + (change if V == ec.COST else -change)

    objects = range(50)
    C, bad = (
        FiniteCategory(objects, [[f(a, b) for b in objects] for a in objects], V)
        for f in (hom, wrong)
    )
    assert check(Profunctor(C, C, hom)).verdict != "refuted"
    report = check(Profunctor(C, C, wrong))
    assert {(x, y) for x, _, y in (each.objects for each in report.counterexamples)} == {(7, 31)}
    assert check(ec.FullyFaithful(yoneda(bad))).verdict == "refuted"
    for ends in ((C, bad), (bad, C)):
        report = check(ec.FullyFaithful(Functor(*ends, lambda a: a)))
        assert [each.objects for each in report.counterexamples] == [(7, 31)]


def test_a_value_just_outside_the_base_is_found():
    C = FiniteCategory(range(50), {})
    P = Profunctor(C, C, {(3, 4): 1 + Fraction(1, 10**30)})
    assert [each.objects for each in check(P).counterexamples] == [(3, 4)]


@pytest.mark.slow
@every_kind
def test_kan_extensions_closures_and_actions(V, kind):
    D, random = category(V, kind, 24), Random(1)
    C = FiniteCategory(range(20), {}, V)
    F = Functor(C, D, {c: random.randrange(24) for c in range(20)})
    f = ec.Copresheaf(C, {c: value(V, kind, random) for c in range(20)})
    least, greatest, P = ec.left_kan(F, f), ec.right_kan(F, f), F.companion()
    concept = P.nucleus().closure(f.support)
    for d in range(24):
        assert V.equivalent(least(d), V.join([V.tensor(f(c), D.hom(F(c), d)) for c in range(20)]))
        assert V.equivalent(
            greatest(d), V.meet([V.implies(D.hom(d, F(c)), f(c)) for c in range(20)])
        )
        assert V.equivalent(
            concept.intent(d), V.meet([V.implies(f(c), P(c, d)) for c in range(20)])
        )
    assert concept in P.nucleus()
    verdicts = {check(each).verdict for each in (P, F.conjoint() >> P, least)}
    assert verdicts == {"tested" if kind == "floats" else "proved"}


def test_a_function_is_asked_afresh_at_each_check():
    C, weights = FiniteCategory(range(300), {(7, 8): 1}), dict.fromkeys(range(300), Fraction(1, 2))
    f = ec.Copresheaf(C, weights.get, validate=False)
    assert check(f).verdict == "proved"
    weights[8] = Fraction(1, 4)
    assert check(f).verdict == "refuted"


def test_short_floats_keep_their_tolerance():
    points = np.arange(50, dtype=np.float32) / 10
    line = FiniteCategory(range(50), abs(points[:, None] - points), ec.COST)
    hom, extended = Profunctor.identity(line), ec.left_kan(line.identity(), yoneda(line)(0))
    reports = [check(each) for each in (hom, hom >> hom, ec.FullyFaithful(yoneda(line)))]
    assert all(
        report.verdict == "tested" and "every case" not in report.method for report in reports
    )
    assert extended <= yoneda(line)(0) <= extended
