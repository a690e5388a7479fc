"""The examples in the manual and in examples/ run, and print what they say."""

import doctest
import inspect
import re
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import enrichcat as ec

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
SLOW = ("CONTRIBUTING", "clusters", "magnitude", "parameters", "proofs", "tutorial")
BLOCK = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The language model needs a download, so it has a test of its own.
SCRIPTS = [path for path in sorted(ROOT.glob("examples/*.py")) if path.stem != "language_model"]


def blocks(page):
    return "\n".join(BLOCK.findall(page.read_text(encoding="utf-8")))


def case(page):
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem in SLOW))


@pytest.mark.parametrize("page", [case(page) for page in PAGES if blocks(page)])
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(blocks(page), {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


@pytest.fixture(scope="module")
def reference():
    return runpy.run_path(ROOT / "docs/reference.py")


def test_the_reference_is_current(reference):
    written = reference["PAGE"].read_text(encoding="utf-8")
    assert written == reference["page"](), "run python docs/reference.py"


def test_the_reference_has_every_name_and_no_example(reference):
    page = reference["page"]()
    headings = re.findall(r"^### (.+)", page, re.MULTILINE)
    assert {*ec.__all__, *ec.display.__all__} - {*headings} == {"display", "scalars"}
    assert "- `classmethod from_text(text: " in page
    assert ">>>" not in page
    assert reference["undocumented"]() == reference["without_examples"]() == []


def test_the_reference_lists_parameters(reference):
    docstring = """The product a*b.

        A*A

    Parameters
    ----------
    a, b : int
        The factors, of which
        ``a`` comes first.
    *rest
        Any others.

    They commute.

    Examples
    --------
    Twice three:

    >>> times(2, 3)
    6
    """
    assert reference["prose"](inspect.cleandoc(docstring)).splitlines() == [
        r"The product a\*b.",
        "",
        "    A*A",
        "",
        "**Parameters**",
        "",
        "- `a, b` (int): The factors, of which `a` comes first.",
        "- `*rest`: Any others.",
        "",
        "They commute.",
    ]


def test_the_reference_follows_reexports(reference):
    for (module, _), (home, name) in reference["public"]().items():
        thing = getattr(import_module(home), name)
        if inspect.isclass(thing):
            assert module == thing.__module__


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_example(script, tmp_path):
    command = [sys.executable, "-X", "utf8", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
