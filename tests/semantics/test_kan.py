from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import check, left_kan, right_kan
from enrichcat.strategies import copresheaves, functors


@pytest.mark.slow
@given(data=st.data())
def test_formulas_and_adjunctions(V, data):
    F = data.draw(functors(V))
    C, D = F.source, F.target
    f, g = data.draw(copresheaves(C)), data.draw(copresheaves(D))
    lan, ran = left_kan(F, f), right_kan(F, f)
    for d in D.objects():
        assert lan(d) == V.join([V.tensor(f(c), D.hom(F(c), d)) for c in C.objects()])
        assert ran(d) == V.meet([V.implies(D.hom(d, F(c)), f(c)) for c in C.objects()])
    assert lan.hom(g) == f.hom(g.pullback(F))
    assert g.hom(ran) == g.pullback(F).hom(f)
    assert {check(each).verdict for each in (lan, ran, g.pullback(F))} == {"proved"}


def test_check_proves_both_adjunctions_over_a_finite_base():
    D = ec.FiniteCategory.free({(0, 1): True, (0, 2): True}, base=ec.TRUTH)
    F = ec.Functor(D.restrict([0, 2]), D, lambda a: a)
    near, far = ec.CopresheafCategory(F.source), ec.CopresheafCategory(D)
    back = ec.Functor(far, near, lambda g: g.pullback(F))
    lan = ec.Functor(near, far, lambda f: left_kan(F, f))
    ran = ec.Functor(near, far, lambda f: right_kan(F, f))
    assert check(ec.Adjunction(lan, back)).verdict == "proved"
    assert check(ec.Adjunction(back, ran)).verdict == "proved"
    assert check(ec.Adjunction(ran, back)).verdict == "refuted"


def test_lipschitz_extensions_to_a_line_without_end():
    class Line(ec.EnrichedCategory):
        base = ec.COST

        def hom(self, a, b):
            return abs(a - b)

    F = ec.Functor(Line().restrict([0, 4]), Line(), lambda a: a)
    f = ec.Copresheaf(F.source, {0: 5, 4: 3})
    assert [left_kan(F, f)(x) for x in (0, Fraction(1, 2), 100)] == [5, Fraction(11, 2), 99]
    assert [right_kan(F, f)(x) for x in (0, Fraction(1, 2), 100)] == [5, Fraction(9, 2), 0]


def test_bad_input(text):
    f = ec.yoneda(text)("dog")
    with pytest.raises(ec.InvalidInput, match="needs a functor"):
        left_kan(f, f)
    with pytest.raises(ec.InvalidInput, match="another category"):
        right_kan(text.op().identity(), f)
