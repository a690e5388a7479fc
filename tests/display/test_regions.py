"""The picture of a condition has its edges where they are, open or closed."""

import numpy as np
import pytest
import sympy
from sympy import Eq, Ne, sqrt

import enrichcat as ec
from enrichcat.display import plot_region

from .pictures import texts

p, q = sympy.symbols("p q", real=True)
s = sympy.Symbol("s", positive=True)


def dots(plot):
    """{place: whether it is full}."""
    marks = (line for line in plot.axes[0].lines if line.get_marker() == "o")
    return {round(float(m.get_xdata()[0]), 3): m.get_markerfacecolor() != "white" for m in marks}


def test_a_line_has_full_and_hollow_dots():
    condition = ((p > -1) & (p <= sqrt(2))) | Eq(p, 2)
    assert dots(plot_region(condition, {p: (-2, 4)})) == {-1: False, 1.414: True, 2: True}
    assert dots(plot_region(Ne(s, 1), {s: (-1, 3)})) == {0: False, 1: False}
    assert dots(plot_region(False, {p: (0, 1)})) == dots(plot_region(True, {p: (0, 1)})) == {}


def test_a_plane_is_shaded_up_to_its_edges():
    axes = plot_region((p**2 + q**2 < 1) & (q >= 0), {p: (-2, 2), q: (-2, 2)}).axes[0]
    (shade,) = axes.collections[0].get_paths()
    assert shade.contains_points([(0, 0.5), (0, -0.5), (1, 1)]).tolist() == [True, False, False]
    edges = {line.get_linestyle(): line.get_xydata() for line in axes.lines}
    arc, chord = (edges[style][~np.isnan(edges[style][:, 0])] for style in ("--", "-"))
    assert np.allclose(np.hypot(*arc.T), 1, atol=1e-3) and arc[:, 1].min() >= 0
    assert np.allclose(chord[:, 1], 0, atol=1e-6) and 0.98 < abs(chord[:, 0]).max() <= 1


def test_names_stay_text():
    odd = sympy.Symbol("$a_1$")
    assert {"$a_1$", "<b>"} <= set(texts(plot_region(odd <= 1, {odd: (0, 2)}, title="<b>")))


@pytest.mark.parametrize(
    ("condition", "ranges", "why"),
    [
        (p + 1, {p: (0, 1)}, "needs a condition"),
        (p <= q, {p: (0, 1)}, "no range for q"),
        (p <= 1, {"p": (0, 1)}, "one or two symbols"),
        (p <= 1, dict.fromkeys([p, q, s], (0, 1)), "one or two symbols"),
        (p <= 1, {p: (1, 0)}, "two finite numbers"),
        (p <= 1, {p: (0, sympy.oo)}, "two finite numbers"),
    ],
)
def test_bad_input(condition, ranges, why):
    with pytest.raises(ec.InvalidInput, match=why):
        plot_region(condition, ranges)


def test_a_pole_is_a_hollow_dot():
    found = dots(plot_region(1 / p <= 1, {p: (-2, 2)}))
    assert {round(place, 1): is_full for place, is_full in found.items()} == {0: False, 1: True}
