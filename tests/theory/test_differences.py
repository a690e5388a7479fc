"""A difference of floats is only as precise as its operands."""

import copy
import pickle

import numpy as np
import pytest

import enrichcat as ec
from enrichcat import COST, FiniteCategory, FullyFaithful, Functor, check, yoneda

from .models import Given


def clusters(size, dtype):
    """Points of the line, in groups that are far tighter than they are apart."""
    random = np.random.default_rng(0)
    width = 1e-4 if dtype == "float32" else 3e-9
    return (random.choice([0.001, 0.37, 0.93], size) + width * random.random(size)).astype(dtype)


def line(points, base=COST):
    distances = abs(points[:, None] - points)
    return FiniteCategory(range(len(points)), distances if base == COST else 1 - distances, base)


def verdict(thing, **options):
    return str(check(thing, **options).verdict)


@pytest.fixture(params=[(n, d) for n in (8, 18) for d in ("float32", "float64")], ids=str)
def points(request):
    """Few enough for the definitions, and enough for matrices."""
    return clusters(*request.param)


@pytest.mark.parametrize("base", [COST, ec.LUKASIEWICZ], ids=repr)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("size", [10, 60])
def test_yoneda_is_fully_faithful(size, dtype, base):
    assert verdict(FullyFaithful(yoneda(line(clusters(size, dtype), base)))) == "tested"


def test_yoneda_on_scattered_points():
    points = np.random.default_rng(0).random(60).astype("float32")
    assert verdict(FullyFaithful(yoneda(line(points)))) == "tested"


def test_kan_extensions_and_powers_are_copresheaves(points):
    S = line(points)
    F = Functor(S.restrict(range(len(points) - 2)), S, lambda a: a)
    f = yoneda(F.source)(0)
    greatest = ec.right_kan(F, f)
    far = max(f.support.values())
    lowered = f.meet(weights=[far - 0.9 * np.ptp(points[points > 0.9])])
    for each in (greatest, lowered, ec.left_kan(F, lowered), ec.right_kan(F, lowered)):
        assert verdict(each) == "tested"
    assert greatest.pullback(F) <= f <= greatest.pullback(F)


def test_closures_are_concepts(points):
    S = line(points)
    N = ec.Profunctor.identity(S).nucleus()
    concepts = [N.closure({a: 0.0, a - 1: 0.25}) for a in range(1, 8)]
    concepts += [N.closure([a]) for a in range(8)]
    assert all(concept in N for concept in concepts)
    assert verdict(N, objects=concepts[4:10]) == "tested"


def test_differences_as_homs_and_as_a_profunctor(points):
    S = line(points)
    h = yoneda(S)
    again = FiniteCategory.of(Given(S.objects(), lambda a, b: h(b).hom(h(a)), COST))
    assert verdict(again) == verdict(FullyFaithful(Functor(S, again, lambda a: a))) == "tested"
    P = ec.Profunctor(S, S, again.hom)
    assert verdict(P) == verdict(P >> P) == "tested"
    assert P >> P <= ec.Profunctor.identity(S) <= P >> P
    assert [Functor(S, again, lambda a: a).right_adjoint()(a) for a in (0, 1)] == [0, 1]


@pytest.mark.parametrize("size", [5, 50])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_failure_above_the_slack_of_the_large_values_is_refuted(size, dtype):
    points = np.array([0, 0.25, 0.5, *range(1, size - 2)])
    distances = abs(points[:, None] - points).astype(dtype)
    distances[0, 2] *= 1 + 2000 * ec.scalars.precision_of(distances).tolerance
    assert verdict(FullyFaithful(yoneda(FiniteCategory(range(size), distances, COST)))) == "refuted"


def test_a_difference_is_allowed_its_operands_tolerance_within_its_scope():
    with ec.scalars.scope():
        gap = COST.implies(1000.0, 1000.001)
        assert gap == 1000.001 - 1000.0
        assert COST.equivalent(gap, 0.001 + 5e-7)
        assert not COST.leq(gap, 0.001 + 4e-6) and not COST.leq(0.001 - 4e-6, gap)
    assert not COST.equivalent(gap, 0.001 + 5e-7)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_keeps_the_slack(clone):
    h = yoneda(S := line(clusters(8, "float32")))
    again = FiniteCategory.of(Given(S.objects(), lambda a, b: h(b).hom(h(a)), COST))
    assert verdict(clone(again)) == "tested"
