"""Adjoints and limits beside a search through every object; preorders from pairs; subs."""

import pickle
from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import Adjunction, FiniteCategory, Functor, MonotoneMap, Preorder, check
from enrichcat.strategies import finite_categories, functors, values

from .models import BASES, HALF_RUN, Integers

every_base = pytest.mark.parametrize("V", BASES, ids=repr)


def chain(n):
    return Preorder.from_function(int.__le__, range(n))


def test_thirds_are_adjoint_to_tripling():
    triple = MonotoneMap(chain(5), chain(13), lambda n: 3 * n)
    floor, ceiling = triple.right_adjoint(), triple.left_adjoint()
    assert [floor(m) for m in range(13)] == [m // 3 for m in range(13)]
    assert [ceiling(m) for m in range(13)] == [-(-m // 3) for m in range(13)]
    assert triple.companion() == floor.conjoint() != ceiling.conjoint()
    assert floor.left_adjoint() == triple
    with pytest.raises(ec.NoAdjoint, match="no left adjoint: at d = 13"):
        MonotoneMap(chain(5), chain(14), lambda n: 3 * n).left_adjoint()


@every_base
@HALF_RUN
@given(data=st.data(), is_right=st.booleans())
def test_an_adjoint_is_found_just_when_there_is_one(V, data, is_right):
    F = data.draw(functors(V, max_size=3))
    C, D = F.source, F.target

    def is_adjoint(G):
        return check(Adjunction(F, G) if is_right else Adjunction(G, F)).verdict != "refuted"

    try:
        G = F.right_adjoint() if is_right else F.left_adjoint()
    except ec.NoAdjoint:
        for images in product(C.objects(), repeat=len(D.objects())):
            assert not is_adjoint(Functor(D, C, dict(zip(D.objects(), images, strict=True))))
    else:
        assert is_adjoint(G) and check(G).verdict != "refuted"


def test_meets_and_joins_of_divisors():
    divisors = Preorder.from_function(lambda a, b: b % a == 0, [1, 2, 3, 4, 6, 12])
    assert (divisors.limit([4, 6]), divisors.colimit([4, 6])) == (2, 12)
    assert (divisors.limit([]), divisors.colimit([])) == (12, 1)
    with pytest.raises(ec.NoLimit, match=r"no colimit with the weights \{4: True, 6: True\}"):
        divisors.restrict([2, 4, 6]).colimit([4, 6])


@every_base
@HALF_RUN
@given(data=st.data(), is_limit=st.booleans())
def test_a_limit_is_found_just_when_there_is_one(V, data, is_limit):
    C = data.draw(finite_categories(V, max_size=4))
    weights = {d: data.draw(values(V)) for d in C.objects() if data.draw(st.booleans())}
    hom = C.hom if is_limit else lambda a, b: C.hom(b, a)

    def cone(c):
        return V.meet(
            [(V.implies if is_limit else V.under)(w, hom(c, d)) for d, w in weights.items()]
        )

    every = [x for x in C.objects() if all(V.equivalent(hom(c, x), cone(c)) for c in C.objects())]
    if every:
        assert (C.limit if is_limit else C.colimit)(weights) in every
    else:
        with pytest.raises(ec.NoLimit):
            (C.limit if is_limit else C.colimit)(weights)


def test_a_limit_that_varies_with_a_symbol_is_undecided():
    t = sympy.Symbol("t", nonnegative=True)
    with pytest.raises(ec.Undecided):
        FiniteCategory("ab", [[0, t], [1, 0]], ec.COST).colimit(["a", "b"])


def test_bad_input():
    with pytest.raises(ec.InvalidInput, match="does not list its objects"):
        Integers().limit([1])
    with pytest.raises(ec.InvalidInput, match="does not list its objects"):
        Integers().identity().left_adjoint()
    with pytest.raises(ec.UnknownObject):
        chain(3).limit([7])
    with pytest.raises(ec.InvalidInput, match="not a value"):
        chain(3).limit({1: 5})
    with pytest.raises(ec.InvalidInput, match="list of objects"):
        chain(3).limit(1)
    with pytest.raises(ec.InvalidInput, match="made from pairs"):
        Preorder.from_pairs(["ab"])
    with pytest.raises(ec.UnknownObject):
        Preorder.from_pairs([(1, 2)], objects=[1])
    with pytest.raises(ec.InvalidInput, match="must be a function"):
        Preorder.from_function([(1, 2)])


@given(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=25))
def test_pairs_generate_a_preorder(pairs):
    order = Preorder.from_pairs(pairs, range(15))
    reached = {*pairs, *((a, a) for a in range(15))}
    for b in range(15):
        reached |= {(a, c) for a in range(15) for c in range(15) if {(a, b), (b, c)} <= reached}
    assert {pair for pair in product(range(15), repeat=2) if order.leq(*pair)} == reached
    assert order == pickle.loads(pickle.dumps(order)) == Preorder.from_pairs(reached, range(15))


def test_a_function_is_checked_and_not_closed():
    assert check(chain(5)).verdict == "proved"
    assert check(Preorder.from_function(lambda a, b: 0 <= b - a < 2, range(3))).verdict == "refuted"
    assert Preorder.from_pairs([(1, 2)]) != Preorder.from_pairs([(2, 1)])


def test_subs():
    p, q = sympy.symbols("p q")
    domain = ec.scalars.Domain.where_positive([p, q])
    roads = FiniteCategory.free({(0, 1): p, (1, 2): q, (0, 2): 3}, ec.COST, domain=domain)
    some = roads.subs({"p": 1})
    assert some.subs({q: Fraction(1, 2)}).hom(0, 2) == Fraction(3, 2)
    assert some.subs({q: 5}) == FiniteCategory.free({(0, 1): 1, (1, 2): 5, (0, 2): 3}, ec.COST)
    assert (check(some).verdict, check(some.subs({q: 0.5})).verdict) == ("proved", "tested")
    with pytest.raises(ec.InvalidInput, match="outside the domain"):
        roads.subs({p: -1})
