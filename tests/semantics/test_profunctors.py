import pickle
from fractions import Fraction
from itertools import pairwise, product
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import Profunctor, check
from enrichcat.strategies import finite_categories, functors, values
from enrichcat.theory import profunctors

from ..theory.models import Integers


def table(P):
    return {(a, b): P(a, b) for a in P.source.objects() for b in P.target.objects()}


def draw(data, C, D):
    pairs = st.sampled_from(list(product(C.objects(), D.objects())))
    P = Profunctor.free(C, D, data.draw(st.dictionaries(pairs, values(C.base), max_size=4)))
    return Profunctor(C, D, data.draw(st.sampled_from([table(P), P])))


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
@given(data=st.data())
def test_the_free_profunctor_is_the_least_above_its_bridges(V, data):
    C, D = (data.draw(finite_categories(V, max_size=3)) for _ in range(2))
    pairs = list(product(C.objects(), D.objects()))
    bridges = {pair: data.draw(values(V)) for pair in pairs if data.draw(st.booleans())}
    P = Profunctor.free(C, D, bridges)
    assert check(P).verdict == "proved"
    assert Profunctor(C, D, bridges) <= P
    for x, y in pairs:
        routes = (V.tensor(V.tensor(C.hom(x, a), v), D.hom(b, y)) for (a, b), v in bridges.items())
        assert P(x, y) == V.join(list(routes))


@pytest.mark.slow
@given(data=st.data())
def test_opposite_product_order_matrix_and_restriction(V, data):
    C, D = (data.draw(finite_categories(V, min_size=1, max_size=2)) for _ in range(2))
    P, Q = draw(data, C, D), draw(data, C, D)
    assert table(P.op()) == {(b, a): v for (a, b), v in table(P).items()}
    assert P.op().op() == P == Profunctor(C, D, P.matrix)
    assert P.matrix.tolist() == [[P(a, b) for b in D.objects()] for a in C.objects()]
    assert P.op().matrix.tolist() == P.matrix.T.tolist()
    assert (P <= Q) == (Q >= P) == all(V.leq(v, Q(*pair)) for pair, v in table(P).items())
    products = [P * Q] if V.commutative else []
    for ((a, x), (b, y)), v in (entry for each in products for entry in table(each).items()):
        assert v == V.tensor(P(a, b), Q(x, y))
    first = C.objects()[0]
    assert table(P.restrict([first])) == {(first, b): P(first, b) for b in D.objects()}
    for made in (P.op(), *products, P.restrict(targets=D.objects()[:1])):
        assert check(made).verdict == "proved"
        assert pickle.loads(pickle.dumps(Profunctor(made.source, made.target, made.matrix))) == made


@pytest.mark.slow
@given(data=st.data())
def test_a_collage_is_a_category_just_when_it_glues_a_profunctor(V, data):
    C, D = (data.draw(finite_categories(V, min_size=1, max_size=2)) for _ in range(2))
    P = Profunctor(C, D, {pair: data.draw(values(V)) for pair in product(C.objects(), D.objects())})
    collage = P.collage()
    assert check(collage).verdict == check(P).verdict
    assert len(collage.objects()) == len(C.objects()) + len(D.objects())
    for (a, b), value in table(P).items():
        assert (collage.hom((0, a), (1, b)), collage.hom((1, b), (0, a))) == (value, V.bottom)


@pytest.mark.slow
@given(data=st.data())
def test_companions_and_conjoints(V, data):
    F = data.draw(functors(V))
    C, D, forth, back = F.source, F.target, F.companion(), F.conjoint()
    for a, d in product(C.objects(), D.objects()):
        assert (forth(a, d), back(d, a)) == (D.hom(F(a), d), D.hom(d, F(a)))
    assert Profunctor.identity(C) <= forth >> back
    assert back >> forth <= Profunctor.identity(D)
    assert C.identity().companion() == Profunctor.identity(C) == C.identity().conjoint()


def test_values_are_printed(text):
    road = ec.FiniteCategory.free({("a", "b"): 2}, base=ec.COST)
    hom = Profunctor.identity(road)
    assert (
        repr(hom)
        == repr(hom >> hom)
        == "<Profunctor {('a', 'a'): 0, ('a', 'b'): 2, ('b', 'b'): 0}>"
    )
    assert repr(Profunctor.identity(text)).endswith(", …}>")
    h = ec.yoneda(road)
    assert repr(h("a").implies(h("b"))) == "<Copresheaf {'b': 0}>"
    line = Integers()
    assert repr(Profunctor.identity(line)) == "<Profunctor: Integers ⇸ Integers>"
    assert hom.to_latex() == road.to_latex() and r"\infty" in road.to_latex()


def test_bad_algebra(text):
    hom = Profunctor.identity(text)
    with pytest.raises(ec.InvalidInput, match="same source and target"):
        assert hom <= hom.op()
    with pytest.raises(ec.InvalidInput, match="11 × 11 matrix, not 1 × 2"):
        Profunctor(text, text, [[0, 1]])
    with pytest.raises(ec.InvalidInput, match="is not a value"):
        Profunctor.free(text, text, {("dog", "cat"): 2})
    with pytest.raises(ec.UnknownObject, match="objects of a collage"):
        hom.collage().hom("dog", "cat")


def test_a_data_frame_is_read_by_its_labels():
    pandas = pytest.importorskip("pandas")
    birds, traits = (ec.Preorder.from_pairs([], each) for each in (["emu", "tit"], "xyz"))
    rows = [[True, False, False], [False, True, True]]
    frame = pandas.DataFrame(rows, index=["tit", "emu"], columns=list("zxy"))
    held = {("tit", "z"): True, ("emu", "x"): True, ("emu", "y"): True}
    assert Profunctor(birds, traits, frame) == Profunctor(birds, traits, held)
    assert Profunctor(birds, traits, pandas.DataFrame(rows)) == Profunctor(birds, traits, rows)
    with pytest.raises(ec.InvalidInput, match="labels do not match at 'tit'"):
        Profunctor(birds, traits, frame.rename({"tit": "owl"}))
