import shutil
import subprocess
from fractions import Fraction

import pytest
from sympy import Function, Symbol, sqrt

from enrichcat import PositiveOperator
from enrichcat.escape import formula


def test_letters_are_mathematics_and_words_are_text():
    assert formula(sqrt(Symbol("p1")) + Symbol("beta")) == r"\beta + \sqrt{p_{1}}"
    assert formula(Fraction(1, 2)) == r"\frac{1}{2}"
    assert formula(Symbol("that")) == r"{\text{that}}"  # and not a t with a hat
    assert r"\#" in PositiveOperator([[Symbol("#hits", positive=True)]]).to_latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_any_name_compiles(tmp_path):
    names = ["5%", r"\input{x}", "a_b_c^d^e", "}", "$", "猫", "a&b", "x_1", "Alpha", "omicron"]
    formulas = [formula(Symbol(x) ** 2 / Function(x)(Symbol(x)) ** 3) for x in names]
    body = "\n".join(f"${each}$" for each in formulas)
    head = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "a.tex").write_text(head + body + r"\end{document}", encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, input=b"")
