from fractions import Fraction
from itertools import pairwise, product
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import Profunctor, check
from enrichcat.strategies import copresheaves, finite_categories, values
from enrichcat.theory import profunctors


def table(P):
    return {(a, b): P(a, b) for a in P.source.objects() for b in P.target.objects()}


def draw(data, C, D):
    f = data.draw(copresheaves(C.op() * D))
    return Profunctor(C, D, data.draw(st.sampled_from([f.support, lambda a, b: f((a, b))])))


@given(data=st.data(), small=st.sampled_from([0, profunctors.SMALL]))
def test_composition_is_associative_and_unital(V, data, small):
    categories = [data.draw(finite_categories(V, max_size=3)) for _ in range(4)]
    P, Q, R = (draw(data, C, D) for C, D in pairwise(categories))
    with patch.object(profunctors, "SMALL", small):
        assert table((P >> Q) >> R) == table(P >> (Q >> R))
        assert table(Profunctor.identity(P.source) >> P) == table(P)
        assert table(P >> Profunctor.identity(P.target)) == table(P)
        for (a, c), value in table(P >> Q).items():
            assert value == V.join([V.tensor(P(a, b), Q(b, c)) for b in P.target.objects()])
        assert check(P >> Q).verdict == "proved"


@given(data=st.data())
def test_check_agrees_with_the_two_sided_law(V, data):
    C, D = (data.draw(finite_categories(V, max_size=2)) for _ in range(2))
    given = {pair: data.draw(values(V)) for pair in product(C.objects(), D.objects())}
    lawful = all(
        V.leq(V.tensor(V.tensor(C.hom(x, a), given[a, b]), D.hom(b, y)), given[x, y])
        for (a, b), (x, y) in product(given, given)
    )
    assert check(Profunctor(C, D, given)).verdict == ("proved" if lawful else "refuted")


def test_the_hom_of_a_large_text():
    text = ec.TextCategory(ec.Corpus.from_text([f"w{i} and w{i % 4}" for i in range(400)]))
    hom = Profunctor.identity(text)
    assert (hom >> hom)("and", "w1 and") == text.hom("and", "w1 and") == Fraction(1, 400)
    assert (hom >> hom >> hom).row("w9") == ec.yoneda(text)("w9")


def test_bad_input(text):
    hom = Profunctor.identity(text)
    assert check(Profunctor(text, text, lambda a, b: 2)).verdict == "refuted"
    with pytest.raises(ec.InvalidInput, match="do not meet"):
        hom >> Profunctor.identity(text.op())
    with pytest.raises(ec.InvalidInput, match="mixes the bases"):
        Profunctor(text, text.order, {})
    with pytest.raises(ec.InvalidInput, match="dictionary must be"):
        Profunctor(text, text, {"dog": 1})
    with pytest.raises(ec.UnknownObject):
        hom("horse", "dog")
