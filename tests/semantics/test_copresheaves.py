from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import Copresheaf, CopresheafCategory, check, yoneda
from enrichcat.scalars import Domain
from enrichcat.strategies import copresheaves, finite_categories, values

ARROW = ec.FiniteCategory("ab", [[1, F(1, 2)], [0, 1]])


class Divides(ec.EnrichedCategory):
    def hom(self, a, b):
        return F(a, b) if b % a == 0 else 0


def draw(data, V, count):
    """A category and copresheaves on it: some as tables, some as functions."""
    C = data.draw(finite_categories(V, max_size=4))
    drawn = [data.draw(copresheaves(C)) for _ in range(count)]
    return C, *(f.pullback(C.identity()) if data.draw(st.booleans()) else f for f in drawn)


def plain_hom(C, f, g):
    return C.base.meet([C.base.implies(f(c), g(c)) for c in C.objects()])


@pytest.mark.slow
@given(data=st.data())
def test_yoneda_lemma(V, data):
    C, f, g = draw(data, V, 2)
    h, hat = yoneda(C), CopresheafCategory(C)
    assert check(f).verdict == "proved"
    assert hat.hom(f, g) == plain_hom(C, f, g)
    assert (f <= g) == V.leq(V.unit, hat.hom(f, g))
    for a in C.objects():
        assert hat.hom(h(a), f) == f(a)


@pytest.mark.slow
@given(data=st.data())
def test_embedding_is_fully_faithful(V, data):
    (C,) = draw(data, V, 0)
    assert yoneda(C).source == C.op()
    assert check(yoneda(C)).verdict == "proved"
    assert check(ec.FullyFaithful(yoneda(C))).verdict == "proved"


@pytest.mark.slow
@given(data=st.data())
def test_universal_properties(V, data):
    C, f, g, k = draw(data, V, 3)
    u, w = weights = data.draw(values(V)), data.draw(values(V))
    product, coproduct = f.meet(g, weights=weights), f.join(g, weights=weights)
    for a in C.objects():
        assert (f & g)(a) == V.meet([f(a), g(a)])
        assert (f | g)(a) == V.join([f(a), g(a)])
    hat = CopresheafCategory(C)
    hom, implies = hat.hom, V.implies
    assert hom(k, product) == V.meet([V.under(u, hom(k, f)), V.under(w, hom(k, g))])
    assert hom(coproduct, k) == V.meet([implies(u, hom(f, k)), implies(w, hom(g, k))])
    assert check(product).verdict == check(coproduct).verdict == "proved"
    if f != g:
        assert (hat.limit({f: u, g: w}), hat.colimit({f: u, g: w})) == (product, coproduct)
    assert hom(k, hat.limit([])) == hom(hat.colimit([]), k) == V.top


@pytest.mark.slow
@given(data=st.data())
def test_implication(V, data):
    C, f, g = draw(data, V, 2)
    if V.unit != V.top:
        with pytest.raises(ec.InvalidInput, match="unit is its top"):
            f.implies(g)
        return
    for c in C.objects():
        assert f.implies(g)(c) == plain_hom(C, lambda d, c=c: V.meet([C.hom(c, d), f(d)]), g)
    assert check(f.implies(g)).verdict == "proved"


@pytest.mark.slow
@given(data=st.data())
def test_refuses_exactly_the_functions_that_break_the_law(V, data):
    (C,) = draw(data, V, 0)
    table = {a: data.draw(values(V)) for a in C.objects()}
    lawful = all(V.leq(V.tensor(table[a], C.hom(a, b)), table[b]) for a in table for b in table)
    for given_as in (table, table.get):
        verdict = check(Copresheaf(C, given_as, validate=False)).verdict
        assert verdict == ("proved" if lawful else "refuted")
        if not lawful:
            with pytest.raises(ec.InvalidInput, match="no copresheaf"):
                Copresheaf(C, given_as)
        else:
            assert Copresheaf(C, given_as) == Copresheaf(C, table)


def test_worked_values_on_one_object():
    point = ec.FiniteCategory("a", [[1]])
    f, g = Copresheaf(point, {"a": F(1, 2)}), Copresheaf(point, {"a": F(1, 4)})
    assert f <= f.implies(g)
    assert not f & f <= g  # so implication is no right adjoint of ∧
    assert f.meet(g, weights=[F(2, 3), F(1, 2)])("a") == F(1, 2)
    assert f.meet(g, weights=[F(1, 3), 0])("a") == 1
    assert f.join(g, weights=[F(1, 3), F(4, 5)])("a") == F(1, 5)


def test_meaning_of_a_phrase(text):
    dog = yoneda(text)("dog")
    assert dog.support == {t: text.hom("dog", t) for t in text.objects() if t[-1] == "dog"}
    assert (dog("black dog"), dog("cat"), dog("green dog")) == (F(2, 3), 0, 0)
    assert dog == Copresheaf(text, lambda t: text.hom("dog", t))
    assert len({dog, yoneda(text)(("dog",)), yoneda(text)("cat")}) == 2
    with pytest.raises(ec.UnknownObject):
        yoneda(text)("horse")


@pytest.mark.parametrize("table", [{"black dog": 1}, {"dog": 1, "black dog": 1, "white dog": 1}])
def test_a_missing_extension_is_found(text, table):
    with pytest.raises(ec.InvalidInput, match=r"no copresheaf.*dog"):
        Copresheaf(text, table)


def test_work_stays_in_the_support(monkeypatch):
    text = ec.TextCategory(ec.Corpus.from_text([f"w{i} and w{i + 1}" for i in range(500)]))

    def never(*_):
        raise AssertionError("every object was visited")

    monkeypatch.setattr(type(text.objects()), "__iter__", never)
    f, g = yoneda(text)("w7"), yoneda(text)("and w7")
    assert (f & g).support == {t: f(t) for t in g.support}
    assert (f | g).support == {**f.support, **g.support}
    assert f.meet(g, weights=[F(1, 2), 1]) == g == Copresheaf(text, dict(g.support))
    assert f.hom(f | g) == f.implies(g)("and w7") == 1
    assert check(f).verdict == "proved"


def test_a_category_that_lists_no_objects():
    h = yoneda(Divides())
    assert (h(2) & h(3))(12) == F(1, 6)
    assert (h(2) | h(3))(12) == F(1, 4)
    assert check(h(2), objects=range(1, 20)).verdict == "tested"
    with pytest.raises(ec.InvalidInput, match="no copresheaf"):
        Copresheaf(Divides(), {1: 1, 2: F(1, 3)})
    with pytest.raises(ec.InvalidInput, match="does not list its objects"):
        h(2).hom(h(3))


@pytest.mark.slow
def test_verdicts_are_no_more_than_was_shown(text):
    assert check(Copresheaf(ARROW, {"a": 0.5, "b": 0.25})).verdict == "tested"
    assert check(yoneda(text)("dog"), budget=3).verdict == "tested"
    assert check(CopresheafCategory(ARROW)).verdict == "tested"
    order = CopresheafCategory(ARROW.support())
    assert len(order.objects()) == 3
    assert check(order).verdict == "proved"


def test_symbols():
    p = sympy.Symbol("p", positive=True)
    f = Copresheaf(ARROW, {"a": p, "b": p / 2}, domain=Domain.where_positive([1 - p]))
    assert check(f).verdict == "proved"
    assert yoneda(ARROW)("a").hom(f) == p
    with pytest.raises(ec.InvalidInput, match="no copresheaf"):
        Copresheaf(ARROW, {"b": p})


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda f: Copresheaf(ARROW, {"b": 2}), "values lie in the base"),
        (lambda f: Copresheaf(ARROW, {"b": "much"}), "values lie in the base"),
        (lambda f: Copresheaf(ARROW, {"c": 1}), "not an object"),
        (lambda f: Copresheaf(ARROW, 3), "function or a dictionary"),
        (lambda f: Copresheaf("ab", {}), "must be a category"),
        (lambda f: f("c"), "not an object"),
        (lambda f: f & 1, "needs a Copresheaf"),
        (lambda f: f | Copresheaf(ARROW.op(), {}), "another category"),
        (lambda f: f.join(f, weights=[1]), "2 weights"),
        (lambda f: f.meet(f, weights=[1, 2]), "not a value"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises(ec.EnrichcatError, match=message):
        action(Copresheaf(ARROW, {"b": 1}))


class Uphill(ec.EnrichedCategory):
    base = ec.COST

    def objects(self):
        return sympy.Reals

    def hom(self, a, b):
        return max(b - a, 0)


@pytest.mark.parametrize("wrong", [lambda a: 5 * max(a, 0), {0: 1}])
def test_a_copresheaf_on_an_infinite_set_is_validated(wrong):
    with pytest.raises(ec.InvalidInput, match="no copresheaf"):
        Copresheaf(Uphill(), wrong)


@pytest.mark.parametrize(
    ("f", "verdict"),
    [
        (lambda: Copresheaf(Uphill(), lambda a: max(a, 0)), "proved"),
        (lambda: yoneda(Divides())(3), "proved"),
        (lambda: Copresheaf(Uphill(), lambda a: 5 * max(a, 0), validate=False), "tested"),
        (lambda: Copresheaf(Divides(), {1: 1}), "tested"),
        (lambda: Copresheaf(Divides(), lambda a: 1 if a == 1 else 0), "tested"),
    ],
)
def test_only_a_validated_copresheaf_is_proved_to_be_one(f, verdict):
    hat = CopresheafCategory((f := f()).category)
    assert check(ec.ForAll(hat.__contains__, [f])).verdict == verdict
