import math
from fractions import Fraction as F

import numpy as np
import pytest
import sympy

import enrichcat as ec
from enrichcat.drawing import MAX_SIDE, latex_table
from enrichcat.drawing.labels import typeset

from .pictures import AWKWARD, compiled, needs_latex

p = sympy.Symbol("p", positive=True)
VALUES = [
    (F(-2, 3), r"-\frac{2}{3}"),
    (np.int64(7), "7"),
    (math.inf, r"\infty"),
    (sympy.oo, r"\infty"),
    (0.123456, "0.1235"),
    (2.5e-9, r"2.5 \cdot 10^{-9}"),
    (F(1, 3 * 10**5000), r"{\approx}3.333 \cdot 10^{-5001}"),
    (sympy.sqrt(2) / 2, r"\frac{\sqrt{2}}{2}"),
    (p / (1 + p), r"\frac{p}{p + 1}"),
    (sympy.Symbol("cost%"), r"{\text{cost}\%}"),
    (np.True_, r"\mathsf{true}"),
    (False, r"\mathsf{false}"),
    (frozenset(), r"\emptyset"),
    (frozenset({10, 9, "car"}), r"\{9, 10, \text{car}\}"),
    ((1, "a"), r"(1, \text{a})"),
    (("black", "dog"), r"\text{black dog}"),
    ("alpha", r"\text{alpha}"),
    (None, r"\text{None}"),
]


@pytest.mark.parametrize(("value", "latex"), VALUES, ids=range(len(VALUES)))
def test_numbers_are_mathematics_and_words_are_text(value, latex):
    assert typeset(value) == latex


@needs_latex
def test_any_words_and_values_compile(tmp_path):
    words = [*AWKWARD, r"\input{x}", "[1]", "*", "", "猫", "café", (ec.START, "a")]
    rows = [[value] * 2 for value, _ in VALUES]
    tables = [
        latex_table(words, ["left", "right"], [[word, F(1, 2)] for word in words]),
        latex_table(range(len(rows)), words[:2], rows),
        latex_table([], [], []),
        latex_table(["lonely"], [], [[]]),
    ]
    page = compiled(tmp_path, "\n".join(rf"\[{table}\]" for table in tables))
    assert all(word in page for word in ["50%", "&amp;", "[red]", "input{x}", "lonely", "true"])


@pytest.mark.slow
@needs_latex
def test_the_largest_table_compiles(tmp_path):
    words = [f"word {i}" for i in range(MAX_SIDE)]
    table = latex_table(words, words, [[F(i, 101) for i in range(MAX_SIDE)]] * MAX_SIDE)
    assert "word 1" in compiled(tmp_path, f"${table}$")


def test_a_large_table_is_refused_before_its_values_are_read():
    with pytest.raises(ec.TooLarge, match="at most 100 rows"):
        latex_table(range(10**9), "ab", (1 / 0 for _ in "ab"))
    with pytest.raises(ec.InvalidInput, match="2 rows of 1 values"):
        latex_table("ab", "c", [[1], [1, 2]])
