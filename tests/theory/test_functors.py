import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from enrichcat import (
    COST,
    NEG_LOG,
    Adjunction,
    EnrichedFunctor,
    FiniteCategory,
    FullyFaithful,
    Functor,
    InvalidInput,
    MonotoneMap,
    NaturalTransformation,
    UnknownObject,
    check,
)
from enrichcat.scalars import Domain
from enrichcat.strategies import finite_categories, functors
from enrichcat.testing import assert_laws

from .models import BASES, HALF, HALF_RUN, Divides, Given, Integers, places


def is_functor(F):
    C, D = F.source, F.target
    return all(
        C.base.leq(C.hom(a, b), D.hom(F(a), F(b))) for a, b in product(C.objects(), repeat=2)
    )


def monotone(function):
    return MonotoneMap(Integers(), Integers(), function)


@pytest.mark.parametrize("base", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_any_map_gets_the_verdict_of_the_definition(base, data):
    C, D = data.draw(finite_categories(base)), data.draw(finite_categories(base))
    F = Functor(C, D, {a: data.draw(st.sampled_from(list(D.objects()))) for a in C.objects()})
    assert check(F).verdict == check(F.op()).verdict == ("proved" if is_functor(F) else "refuted")


@given(data=st.data())
def test_functors_compose_and_change_base(data):
    F = data.draw(functors())
    G = data.draw(functors(source=F.target))
    both = F.source.identity() >> F >> G
    assert [both(a) for a in F.source.objects()] == [G(F(a)) for a in F.source.objects()]
    for each in (both, both.op(), both.change_base(NEG_LOG), F.op() >> G.op()):
        assert assert_laws(each).verdict == "proved"


@pytest.mark.parametrize("kind", [int, float])
def test_two_large_tables_are_compared_as_arrays(kind):
    line = abs(np.arange(600)[:, None] - np.arange(600)).astype(kind)
    C = FiniteCategory.from_numpy(line, base=COST)
    report = check(Functor(C, C, lambda n: n // 2))
    assert report.verdict == ("proved" if kind is int else "tested")
    assert report.method == "a table of every hom"
    found = places(check(Functor(C, C.op(), lambda n: n + (n == 400))))
    assert found and all(400 in pair for pair in found)


def test_a_sparse_source_asks_its_target_only_for_its_own_arrows():
    asked = []
    C = FiniteCategory.free({(n, n + 1): HALF for n in range(0, 2000, 2)})
    D = Given(None, lambda a, b: asked.append(0) or 1)
    assert check(Functor(C, D, int)).verdict == "proved"
    assert 3000 <= len(asked) <= 3000 + 200  # and for the checker's own sample


def test_a_subclass_gets_its_sources_domain():
    p = sympy.Symbol("p")

    class Root(EnrichedFunctor):
        source = FiniteCategory.free({(0, 1): p**2}, domain=Domain.where_positive([p, 1 - p]))
        target = FiniteCategory(range(2), {(0, 1): p})

        def __call__(self, a):
            return a

    assert check(Root()).verdict == "proved"


def test_natural_transformations():
    same, later = monotone(int), monotone(lambda n: n + 1)
    assert assert_laws(NaturalTransformation(same, later), objects=st.integers())
    with pytest.raises(AssertionError, match=r"naturality fails at \(0\)"):
        assert_laws(NaturalTransformation(later, same), objects=st.integers())


def test_adjunctions():
    double, down, up = map(monotone, (lambda n: 2 * n, lambda n: n // 2, lambda n: -(-n // 2)))
    assert assert_laws(Adjunction(double, down), objects=st.integers(-5, 5))
    assert check(Adjunction(up, double), objects=range(-5, 5))
    assert (1, 1) in places(check(Adjunction(double, up), objects=range(5)))


def test_an_adjunction_between_different_kinds_of_object():
    class Rationals(Integers): ...

    Z, Q = Integers(), Rationals()
    include, ceil = MonotoneMap(Z, Q, Fraction), MonotoneMap(Q, Z, math.ceil)
    objects = {Z: range(-3, 3), Q: [Fraction(n, 3) for n in range(-9, 9)]}
    assert check(Adjunction(ceil, include), objects=objects).verdict == "tested"
    drawn = {Z: st.integers(-1, 1), Q: st.fractions(-1, 1, max_denominator=3)}
    assert assert_laws(Adjunction(ceil, include), objects=drawn)
    with pytest.raises(AssertionError, match="adjunction fails"):
        assert_laws(Adjunction(include, ceil), objects=drawn)


def test_a_finite_adjunction_is_proved():
    small, large = Integers().restrict(range(3)), Integers().restrict(range(6))
    double, halve = Functor(small, large, lambda n: 2 * n), Functor(large, small, lambda n: n // 2)
    assert check(Adjunction(double, halve)).verdict == "proved"
    assert check(FullyFaithful(double)).verdict == "proved"
    assert (1, 0) in places(check(FullyFaithful(halve)))


FEW = Divides().restrict([1, 2])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Functor(Divides(), Integers(), int), "change_base"),
        (lambda: Functor(Divides, Divides(), int), "the class Divides"),
        (lambda: Functor(FEW, FEW, [1, 2]), "function or a dictionary"),
        (lambda: MonotoneMap(FEW, FEW, int), r"underlying\(\)"),
        (lambda: FEW.identity() >> Divides().identity(), "do not meet"),
        (lambda: NaturalTransformation(FEW.identity(), FEW.op().identity()), "do not meet"),
        (lambda: Adjunction(Functor(FEW, Divides(), int), FEW.identity()), "do not meet"),
        (lambda: FullyFaithful(FEW), "needs a functor"),
        (lambda: check(Functor(FEW, FEW, lambda n: 2 * n)), "takes 2 to 4"),
        (lambda: check(Functor(Divides(), FEW, int), objects=[3]), "takes 3 to 3"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(InvalidInput, match=message):
        attempt()


def test_a_missing_image_is_named():
    with pytest.raises(UnknownObject, match="no image for 2"):
        check(Functor(FEW, FEW, {1: 1}))
