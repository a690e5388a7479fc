import re
from fractions import Fraction as F
from xml.etree import ElementTree

import pytest
import sympy

import enrichcat as ec
from enrichcat.display import draw_category, draw_functor, plot_magnitude, to_tikz
from enrichcat.drawing import inline_svg

from .pictures import AWKWARD, SVG, compiled, needs_dot, needs_latex, needs_tikz
from .test_diagrams import TEXT, Divides

pytestmark = needs_dot
WORDS = [*AWKWARD, r"\input{x}", "a;b", "(a0)", "]", "{", "a\\", "--", "猫", "café", "w" * 99, ""]


def nodes(tikz):
    """{name: (x, y, label)}"""
    found = re.findall(r"\((\w+)\) at \((\S+), (\S+)\) \{\$(.*)\$\};", tikz)
    return {name: (int(x), int(y), label) for name, x, y, label in found}


def arrows(tikz):
    """{(from, to): (style, label)}"""
    names = {name: label for name, (_, _, label) in nodes(tikz).items()}
    found = re.findall(r"\\draw\[(<?->.*?)\] \((\w+)\)(.*) \((\w+)\);", tikz)
    return {
        (names[a], names[b]): (style, "".join(re.findall(r"\$(.*)\$", path)))
        for style, a, path, b in found
    }


def test_exact_homs_are_mathematics():
    drawn = arrows(to_tikz(TEXT))
    assert len(drawn) == 9
    assert drawn[r"\text{dog}", r"\text{black dog}"] == ("->", r"\frac{2}{3}")
    edges = {(1, 2): sympy.sqrt(2), (2, 1): sympy.sqrt(2), (2, 3): F(1, 3 * 10**5000)}
    drawn = arrows(to_tikz(ec.FiniteCategory.free(edges, ec.COST)))
    assert drawn["1", "2"] == ("<->", r"\sqrt{2}")
    assert drawn["2", "3"] == ("->", r"{\approx}3.333 \cdot 10^{-5001}")


def test_a_functor_sets_its_extra_arrows_apart():
    drawn = arrows(to_tikz(ec.DensityFunctor(TEXT)))
    assert len(drawn) == 2 * 9 + 2
    dog, cat = r"\hat\rho(\text{dog})", r"\hat\rho(\text{black cat})"
    assert drawn[dog, cat] == ("->, extra", r"\frac{1}{3}")


def test_a_preorder_runs_upwards():
    order = Divides(sympy.divisors(12))
    tikz = to_tikz(order)
    heights = {label: y for _, y, label in nodes(tikz).values()}
    svg = ElementTree.fromstring(draw_category(order).render("svg"))
    depths = {text.text: float(text.get("y")) for text in svg.iter(f"{SVG}text")}
    assert len(arrows(tikz)) == 7
    assert all(heights[a] < heights[b] and depths[a] > depths[b] for a, b in arrows(tikz))
    placed = nodes(to_tikz(ec.MonotoneMap(order, order, lambda n: n)))
    assert placed["a0"][0] < placed["b0"][0]
    assert placed["b0"][1] < placed["b5"][1]


@pytest.mark.slow
@needs_latex
@needs_tikz
def test_awkward_words_compile(tmp_path):
    star = ec.FiniteCategory.free(
        {(a, "end"): sympy.Symbol("p%", positive=True) for a in WORDS}, ec.COST
    )
    sets = ec.FiniteCategory.free({("a", "b"): {"$", "car"}}, ec.PowerSet(["$", "car", "bus"]))
    text = ec.TextCategory(ec.Corpus.from_sequences([[a, "50%", "x"] for a in WORDS[:6]]))
    loop = ec.FiniteCategory("a", [[F(1, 2)]])
    things = [star, star.identity(), sets, draw_functor(ec.DensityFunctor(text), "50%"), loop]
    pictures = map(to_tikz, [*things, ec.FiniteCategory([], [])])
    body = "\n\n".join(rf"\scalebox{{0.3}}{{{picture}}}" for picture in pictures)
    page = compiled(tmp_path, body, "tikz,amsmath")
    for word in ["50%", "&amp;", "[red]", "input{x}", "a;b", "(a0)", "--", "[U+732B]", "car", "p%"]:
        assert word in page
    assert "[U+2026]" not in page  # which ends a word that is cut short


def test_only_diagrams_are_tikz(tmp_path):
    draw_category(TEXT).save(tmp_path / "a.tex")
    assert (tmp_path / "a.tex").read_text() == to_tikz(TEXT)
    with pytest.raises(ec.InvalidInput, match=r"\.svg, \.png or \.pdf"):
        plot_magnitude(TEXT, [1]).save(tmp_path / "b.tex")
    with pytest.raises(ec.InvalidInput, match="not str"):
        to_tikz("dog")


@pytest.mark.parametrize(
    "objects", [sympy.Reals, sympy.Integers, sympy.Interval(0, 1), sympy.Reals * sympy.Naturals]
)
def test_an_infinite_set_is_too_many_to_draw(objects):
    assert inline_svg(Divides(objects)) is None
    assert "<svg" in inline_svg(Divides(sympy.FiniteSet(1, 2)))
