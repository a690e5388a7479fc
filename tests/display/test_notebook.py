"""The example notebook runs, and its values show themselves as a reader expects."""

from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import enrichcat as ec

from .pictures import AWKWARD, needs_dot, shown

NOTEBOOK = Path(__file__).parents[2] / "examples/paper.ipynb"


def test_it_is_kept_without_outputs():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.slow
@needs_dot
def test_it_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    cells = {cell.source.splitlines()[-1]: cell.get("outputs") for cell in notebook.cells}
    assert all(out.output_type == "execute_result" for outs in cells.values() for out in outs or ())
    for line, kind, content in (
        ('rho("dog")', "text/latex", r"\frac{2}{5}"),
        ("ec.check(rho)", "text/html", "proved"),
        ("text", "image/svg+xml", "black dog"),
        ("display.draw_functor(rho)", "image/svg+xml", "black cat"),
        ("display.draw_state(weather)", "image/svg+xml", "ψ"),
    ):
        assert content in cells[line][0].data[kind]


def test_huge_things_have_short_representations():
    corpus = ec.Corpus.from_text(f"a{i} the b{i}" for i in range(5000))
    text = ec.TextCategory(corpus)
    rho = ec.DensityFunctor(text)
    for thing in (corpus, text, text.objects(), text.order, rho, rho("the"), corpus.projector()):
        assert len(repr(thing)) < 200
    assert len(rho("the")._repr_latex_()) < 2000
    assert text._repr_svg_() is None


def test_a_report_keeps_words_as_text():
    for word in AWKWARD:
        html = ec.check(ec.FiniteCategory([word], [[0]]))._repr_html_()
        assert shown(word) in unescape(html)
        assert "<b>" not in html
        assert "\x1b" not in html
