import math
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import COST, FiniteCategory, NoMagnitude, magnitude
from enrichcat.display import plot_magnitude
from enrichcat.scalars import Domain
from enrichcat.semantics.magnitudes import magnitude_function
from enrichcat.strategies import corpora, finite_categories, preorders
from tests.prose import prose

t, q, d = sympy.symbols("t q d", positive=True)
K32 = [[0 if a == b else 2 - ((a < 3) != (b < 3)) for b in range(5)] for a in range(5)]


def table(rows, base=ec.UNIT_INTERVAL):
    return FiniteCategory(range(len(rows)), rows, base)


def bipartite(q):
    return table([[q**k for k in row] for row in K32])


def by_definition(C, power=1):
    Z = sympy.Matrix([[F(C.hom(a, b)) ** power for b in C.objects()] for a in C.objects()])
    try:
        w, _ = (M.gauss_jordan_solve(sympy.ones(Z.rows, 1))[0] for M in (Z, Z.T))
    except ValueError:
        return None
    return sum(w)


def or_none(*arguments):
    try:
        return magnitude(*arguments)
    except NoMagnitude:
        return None


def test_two_points():
    formula = magnitude(table([[0, d], [d, 0]], COST), t)
    assert sympy.simplify((formula - 1 - sympy.tanh(t * d / 2)).rewrite(sympy.exp)) == 0
    assert magnitude(table([[0, 3], [3, 0]], COST)) == 2 / (1 + sympy.exp(-3))
    assert magnitude(table([[0, 3], [3, 0]], COST), 0.5) == pytest.approx(1 + math.tanh(0.75))
    assert magnitude(table([[0, math.inf], [math.inf, 0]], COST)) == 2


@pytest.mark.parametrize("half", [F(1, 2), 0.5])
def test_singular(half):
    value = magnitude(table([[1, 1, half], [1, 1, half], [half, half, 1]]))
    assert type(value) is type(half)
    assert value == pytest.approx(F(4, 3), rel=1e-14)


def test_bipartite_graph():
    assert sympy.cancel(magnitude(bipartite(q)) - (5 - 7 * q) / ((1 + q) * (1 - 2 * q**2))) == 0
    assert magnitude(bipartite(F(1, 2))) == 2
    assert magnitude(bipartite(sympy.sqrt(3) / 2)) == 48 * sympy.sqrt(3) - 82


@pytest.mark.parametrize("gap", [1e-4, 1e-9, 1e-14, 0])
def test_floats_beside_a_pole(gap):
    near = bipartite(0.5**0.5 + gap)
    assert magnitude(near) == pytest.approx(float(by_definition(near)), rel=1e-9)


@pytest.mark.parametrize(
    "arguments",
    [
        (bipartite(1 / sympy.sqrt(2)),),
        (bipartite(F(1, 2)), 0.5),
        (bipartite(0.25), 0.25),
        (bipartite(F(1, 2)), F(1, 2)),
        (bipartite(F(1, 8)), F(1, 6)),
        (bipartite(sympy.sqrt(3 + 2 * sympy.sqrt(2)) / (2 + sympy.sqrt(2))),),
        (table(K32, COST), sympy.log(2) / 2),
    ],
)
def test_bipartite_graph_has_none_at_its_pole(arguments):
    with pytest.raises(NoMagnitude, match="no magnitude"):
        magnitude(*arguments)


@pytest.mark.parametrize("x", [F(1, 2), 0.5, q, 1 / sympy.sqrt(2)])
def test_a_weighting_alone_is_not_enough(x):
    lopsided = table([[1, x], [1, x]])
    assert or_none(lopsided) is or_none(lopsided.op()) is None


@given(
    st.integers(1, 4).flatmap(lambda n: st.lists(st.integers(0, 2), min_size=n * n, max_size=n * n))
)
def test_any_matrix_by_the_definition(halves):
    size = math.isqrt(len(halves))
    C = table(np.reshape([F(k, 2) for k in halves], (size, size)))
    expected = by_definition(C)
    assert or_none(C) == expected
    assert or_none(C, 1.0) == (None if expected is None else pytest.approx(float(expected)))


@given(finite_categories(max_size=4), st.integers(1, 3))
def test_every_kind_of_number_agrees(C, power):
    expected = by_definition(C, power)
    assert magnitude(C, power) == magnitude(C.op(), power) == expected
    assert magnitude(C.change_base(ec.NEG_LOG), power) == expected
    assert magnitude(C, float(power)) == pytest.approx(float(expected))
    assert sympy.sympify(magnitude(C, t)).subs(t, power) == expected
    assert float(magnitude(C, F(1, 2) + power)) == pytest.approx(magnitude(C, 0.5 + power))


@given(preorders(max_size=6))
def test_preorders(order):
    assert magnitude(order) == magnitude(order, t) == by_definition(order)


def test_euler_characteristics():
    edges = {(i, (i + k) % 3 + 3): True for i in range(3) for k in (0, 1)}
    assert magnitude(FiniteCategory.free(edges, ec.TRUTH)) == 0  # the faces of a circle
    pairs = {(i, i ^ 1): True for i in range(6000)}
    assert magnitude(FiniteCategory.free(pairs, ec.TRUTH)) == 3000
    assert magnitude(table([])) == 0


@pytest.mark.parametrize("scale", [1e-7, 1e-3, 1.0, 50.0, 1e6])
@pytest.mark.parametrize("slope", [0, 0.5])
def test_points_on_a_line(scale, slope):
    x = np.sort(np.random.default_rng(0).random(300))
    gaps = x - x[:, None]
    space = table(np.abs(gaps) + slope * gaps, COST)
    up, down = (np.exp(-scale * (1 + s) * np.diff(x)) for s in (slope, -slope))
    expected = 1 + np.sum((1 - up) * (1 - down) / -np.expm1(-2 * scale * np.diff(x)))
    assert magnitude(space, scale) == pytest.approx(expected, rel=1e-11)


def test_floats_with_symbols():
    formula = magnitude(table([[0, 0.37], [0.37, 0]], COST), t)
    assert formula.has(sympy.Float)
    assert float(formula.subs(t, 2)) == pytest.approx(1 + math.tanh(0.37))


def test_text(text):
    assert magnitude(text) == 5
    edges = [text.hom(s, x) for s in text.objects() for x in text.extensions(s)]
    assert magnitude(text, t) == 11 - sum(sympy.Rational(hom) ** t for hom in edges)


@given(corpora(max_size=5), st.sampled_from(["suffix", "prefix", "anywhere"]), st.integers(1, 3))
def test_texts_by_the_definition(corpus, containment, power):
    text = ec.TextCategory(corpus, containment)
    assert magnitude(text, power) == by_definition(text, power)
    assert magnitude(text, 1.5) == pytest.approx(float(magnitude(text, F(3, 2))))


@pytest.mark.parametrize("weight", [2**40, 2**70, F(1, 3), 0.25, q])
def test_forests_with_any_weights(weight):
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": weight, "b u x": 1}))
    expected = 3 - (weight**2 + 1) / sympy.sympify(weight + 1) ** 2
    value = magnitude(text, 2)
    assert isinstance(value, float) == isinstance(weight, float)
    assert sympy.cancel(value - expected) == (pytest.approx(0) if weight == 0.25 else 0)


def test_symbols_that_cancel_leave_a_fraction():
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": q, "b u x": d, "a v x": 1}))
    for value in (magnitude(text), magnitude(text.op())):
        assert (type(value), value) == (F, 3)


def test_a_forest_agrees_with_substitution():
    text = ec.TextCategory(ec.Corpus.from_text(prose(150)))
    assert magnitude(text) == sum(len(s) == 4 for s in text.objects())
    assert magnitude(text, 3) == magnitude(text.op(), 3)


def test_other_homs_lose_the_forest(pets):
    class Squared(ec.TextCategory):
        def hom(self, a, b):
            return super().hom(a, b) ** 2

    assert magnitude(Squared(pets)) == magnitude(ec.TextCategory(pets), 2)


@pytest.mark.parametrize("scale", [0, -1, -t, math.inf, math.nan, "1", 1j, 10**6])
def test_bad_scales(text, scale):
    with pytest.raises(ec.InvalidInput, match=r"t must be a positive|at most 1,000"):
        magnitude(text, scale)


def test_bad_categories():
    with pytest.raises(ec.InvalidInput, match="not GODEL"):
        magnitude(table([[1]], ec.GODEL))
    for hom in (2, -0.5, math.nan):
        with pytest.raises(ec.InvalidInput, match="not a value"):
            magnitude(table([[1, hom], [0, 1]]))
    line = np.arange(101)
    with pytest.raises(ec.TooLarge, match=r"t=1\.0"):
        magnitude(table(np.abs(line - line[:, None]), COST))


def test_plot_has_a_gap_at_a_pole():
    (line,) = plot_magnitude(bipartite(F(1, 2)), [1, 0.5, 2]).axes[0].lines
    curve = dict(line.get_xydata())
    assert [curve[x] for x in (0.5, 1, 2)] == pytest.approx([math.nan, 2, 104 / 35], nan_ok=True)
    with pytest.raises(ec.InvalidInput, match="without symbols"):
        plot_magnitude(bipartite(q))


def test_a_text_category_with_other_homs_is_no_forest():
    class Squared(ec.TextCategory):
        def hom(self, a, b):
            return super().hom(a, b) ** 2

    corpus = ec.Corpus.from_sequences(["a b c", "b b c", "a a c"])
    assert magnitude(Squared(corpus)) == magnitude(ec.TextCategory(corpus), 2)


def test_a_hom_may_be_beyond_every_float():
    assert magnitude(table([[1, F(1, 10**400)], [0, 1]]), 0.0025) == pytest.approx(1.9)
    assert magnitude(table([[0, 10**400], [10**400, 0]], COST), 1.0) == 2


def test_a_symbol_may_share_its_name_with_the_variable_of_a_root():
    x = sympy.Symbol("x")
    root, domain = sympy.CRootOf(x**5 + x**3 + x - 1, 0), Domain.where_positive([x, 1 - x])
    value = magnitude(FiniteCategory("ab", [[1, root], [x, 1]], domain=domain))
    assert sympy.cancel(value - (2 - root - x) / (1 - root * x)) == 0


def willerton(kind):
    """K₆ without the edges of a triangle. Its magnitude tends to 6/5 as it shrinks to a point."""
    return table(
        [[kind((a != b) * (1 + (max(a, b) < 3))) for b in range(6)] for a in range(6)], COST
    )


@pytest.mark.parametrize("kind", [int, float])
def test_floats_near_a_singular_matrix(kind):
    space = magnitude_function(willerton(kind))
    for scale in [*np.geomspace(1e-18, 1, 200).tolist(), 1e-300]:
        assert space(scale) == pytest.approx(6 / (1 + 4 * math.exp(-scale)), rel=1e-9)


@pytest.mark.parametrize("hom", [1 - F(1, 10**20), 1 - F(1, 10**9), 0.999, F(1, 3)])
def test_floats_where_substitution_cancels(hom):
    """Layers of four objects between a least and a greatest, whose Möbius function is huge."""
    layers = [0, *np.repeat(range(1, 91), 4).tolist(), 91]
    homs = [
        [hom if x < y else int(a == b) for b, y in enumerate(layers)] for a, x in enumerate(layers)
    ]
    z = F(hom)
    expected = (1 - (1 - z) ** 2 * (1 - 4 * z) ** 90) / z
    assert magnitude(table(homs), 1.0) == pytest.approx(float(expected), rel=1e-9)


def test_floats_past_the_limit_of_precision_are_refused():
    x = np.random.default_rng(0).random(1100)
    with pytest.raises(ec.TooLarge, match="rounding would spoil"):
        magnitude(table(np.abs(x - x[:, None]), COST), 1e-18)


@pytest.mark.parametrize(
    ("weights", "scale", "expected"),
    [
        ((10**17, 1), 1e17, 3 - math.exp(-1)),
        ((10**30, 1), 1e30, 3 - math.exp(-1)),
        ((1e150, 1e-250), 0.0025, 1.9),
        ((10**400, 1), 0.0025, 1.9),
    ],
)
def test_forests_whose_homs_round_badly(weights, scale, expected):
    corpus = ec.Corpus.from_weights(dict(zip(["a u x", "b u x"], weights, strict=True)))
    assert magnitude(ec.TextCategory(corpus), scale) == pytest.approx(expected, rel=1e-9)
