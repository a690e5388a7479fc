"""Reading pictures back."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="pdflatex or pdftotext is not installed",
)
needs_tikz = pytest.mark.skipif(
    not shutil.which("kpsewhich")
    or subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True).returncode != 0,
    reason="TikZ is not installed",
)

AWKWARD = ["<b>", 'a"b', "50%", "x_1", "$", "$x$", "\\", '\\"', "\\N", "&amp;", "[red]", "\x1b[1m"]
SVG = "{http://www.w3.org/2000/svg}"


def shown(word):
    return word.replace("\x1b", "\\x1b")


def texts(picture):
    """Each line of text in a picture, or in the bytes of an SVG."""
    svg = picture if isinstance(picture, bytes) else picture.render("svg")
    return ["".join(e.itertext()).strip() for e in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def arrows(diagram, dashed=False):
    """{(from, to): label}, of the solid arrows or of the dashed ones."""
    groups = list(ElementTree.fromstring(diagram.render("svg")).iter(f"{SVG}g"))
    text = {g.findtext(f"{SVG}title"): g.findtext(f"{SVG}text", "").strip() for g in groups}
    return {
        tuple(text[end] for end in title.split("->")): text[title]
        for g in groups
        if g.get("class") == "edge" and (title := g.findtext(f"{SVG}title"))
        if ("stroke-dasharray" in g.find(f"{SVG}path").attrib) == dashed
    }


def compiled(folder, body, package="amsmath"):
    """The text on the pages that pdflatex makes of this."""
    head = rf"\documentclass{{article}}\usepackage{{{package}}}\pagestyle{{empty}}"
    document = "\n".join([head, r"\begin{document}", body, r"\end{document}"])
    (folder / "page.tex").write_text(document, encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=folder, check=True, input=b"")
    return subprocess.check_output(["pdftotext", "-raw", "page.pdf", "-"], cwd=folder).decode()
