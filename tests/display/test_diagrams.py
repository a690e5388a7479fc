from fractions import Fraction
from itertools import count, product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat.cli.demo import ANIMALS
from enrichcat.display import diagrams, draw_category, draw_functor
from enrichcat.drawing import hasse, inline_svg

from .pictures import AWKWARD, arrows, needs_dot, shown, texts

TEXT = ec.TextCategory(ec.Corpus.from_sequences(ANIMALS))
THIRDS = [Fraction(1, 3), Fraction(2, 3), Fraction(1)]
graphs = st.dictionaries(st.tuples(*[st.integers(0, 5)] * 2), st.sampled_from(THIRDS), min_size=1)


class Divides(ec.Preorder):
    def __init__(self, numbers):
        self.numbers = numbers

    def objects(self):
        return self.numbers

    def leq(self, a, b):
        return b % a == 0


@pytest.mark.parametrize("base", [ec.UNIT_INTERVAL, ec.GODEL, ec.LUKASIEWICZ, ec.COST], ids=repr)
@given(graph=graphs)
def test_the_drawn_arrows_generate_the_category(base, graph):
    category = ec.FiniteCategory.free(graph, base=base)
    objects = list(category.objects())
    homs, places = hasse.arrows(category, objects), range(len(objects))
    drawn = {arrow: homs[arrow] for arrow in hasse.hasse(base, homs)}
    closure = ec.FiniteCategory.free({(i, i): base.unit for i in places} | drawn, base=base)
    assert hasse.arrows(closure, places) == homs


@given(st.lists(st.integers(1, 40), unique=True))
def test_a_poset_is_drawn_by_its_covers(numbers):
    homs = hasse.arrows(Divides(numbers), numbers)
    implied = {(a, c) for (a, b), (x, c) in product(homs, homs) if b == x}
    assert set(hasse.hasse(ec.TRUTH, homs)) == set(homs) - implied


@needs_dot
def test_example_2():
    drawn = arrows(draw_category(TEXT))
    assert len(drawn) == 9
    assert drawn["dog", "black dog"] == "2/3"
    assert drawn["black dog", "big black dog"] == "1/2"


@needs_dot
def test_a_functor_sets_its_extra_arrows_apart():
    diagram = draw_functor(ec.DensityFunctor(TEXT))
    assert len(arrows(diagram)) == 2 * 9
    assert arrows(diagram, dashed=True) == {
        ("ρ̂(dog)", "ρ̂(black cat)"): "1/3",
        ("ρ̂(black dog)", "ρ̂(white dog)"): "1/2",
    }
    assert texts(diagram).count("= ρ̂(black cat)") == 4


@needs_dot
def test_any_functor():
    F = ec.MonotoneMap(Divides([1, 2, 3]), Divides([1, 2, 4]), {1: 1, 2: 2, 3: 4})
    assert arrows(draw_functor(F), dashed=True) == {("2 ↦ 2", "3 ↦ 4"): ""}


@needs_dot
def test_symbols():
    p, q = sympy.symbols("p q", positive=True)
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": p, "b u y": q}))
    assert arrows(draw_category(text, "u"))["u", "a u"] == "p/(p + q)"
    assert arrows(draw_functor(ec.DensityFunctor(text)))["ρ̂(u)", "ρ̂(b u)"] == "q/(p + q)"


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("limit", [1, 3, 50])
def test_a_neighbourhood_holds_the_strongest_homs(containment, limit):
    text = ec.TextCategory(ec.Corpus.from_text(ANIMALS), containment)
    centre, *near = diagrams.neighbourhood(text, ("dog",), limit)
    homs = [text.hom("dog", t) for t in text.objects() if t != centre]
    assert centre == ("dog",)
    assert [text.hom("dog", t) for t in near] == sorted(filter(None, homs), reverse=True)[:limit]


@needs_dot
def test_a_large_category_needs_a_centre():
    large = Divides(range(1, 1000))
    with pytest.raises(ec.TooLarge, match="around="):
        draw_category(large)
    assert set(texts(draw_category(large, 333))) == {
        "1",
        "3",
        "9",
        "37",
        "111",
        "333",
        "666",
        "999",
    }
    with pytest.raises(ec.UnknownObject):
        draw_category(large, 1000)


@needs_dot
def test_words_stay_text():
    labels = [*AWKWARD, "a:b", "हिन्दी"]
    chain = ec.FiniteCategory.free({(a, "end"): 1 for a in labels})
    assert set(texts(draw_category(chain))) == {*map(shown, labels), "end", "1"}


@needs_dot
def test_only_small_categories_draw_themselves(monkeypatch):
    assert "black dog" in TEXT._repr_svg_()
    assert inline_svg(Divides(count(1))) is None
    assert inline_svg(ec.OperatorCategory()) is None
    monkeypatch.setenv("PATH", "")
    assert TEXT._repr_svg_() is None
