"""Users' words stay text, markers stay apart from them, and any terminal or pipe will do."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.display.pictures import AWKWARD, shown

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def process(*arguments, env=(), **options):
    command = [sys.executable, "-m", "enrichcat", *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(command, env=os.environ | dict(env), **streams)


@pytest.mark.parametrize("word", AWKWARD)
def test_words_stay_text(shell, word):
    Path("odd.txt").write_text(f"{word} u {word}\nb v {word}\n", encoding="utf-8")
    source = ("odd.txt", "--sequences")
    for out in (
        shell.text("show", *source, "u"),
        shell.text("compare", *source, f"{word} u", "v"),
        shell.text("search", *source, "v", "--below"),
        shell.error("show", *source, word),
    ):
        assert shown(word) in out
        assert "\x1b" not in out
    assert shell.json("show", *source, "u")["continuations"][0]["word"] == word


def test_markers_are_not_words(shell):
    Path("odd.txt").write_text("<START> a <END>\n<START> a\n\\<END> x<END>\n")
    source = ("odd.txt", "--tokenize", "whitespace")
    for typed, words, count in (
        ("<START>", [{"marker": "START"}], "3"),
        ("\\<START>", ["<START>"], "2"),
        ("<START> \\<START> a", [{"marker": "START"}, "<START>", "a"], "2"),
        ("\\\\<END> x<END>", ["\\<END>", "x<END>"], "1"),
    ):
        data = shell.json("show", *source, typed)
        assert (data["phrase"], data["words"], data["count"]) == (typed, words, count)
    after = [each["word"] for each in shell.json("show", *source, "a")["continuations"]]
    assert after == ["<END>", {"marker": "END"}]
    assert "\n  \\<END>  1/2 (0.5)\n  <END>   1/2" in shell.text("show", *source, "a")


def test_search_shows_markers_only_when_asked(shell):
    search = ("search", "animals.txt", "dog", "--below", "--limit", 99)
    assert "<START>" not in shell.text(*search)
    assert "<START>" in shell.text(*search, "--markers")


def test_characters_keep_their_spaces(shell):
    source = ("animals.txt", "--tokenize", "characters")
    assert shell.json("show", *source, "g ")["words"] == ["g", " "]
    assert shell.json("show", *source, "<START>bi")["count"] == "2"
    assert '\n  " "  1\n' in shell.text("show", *source, "dog")


@pytest.mark.slow
def test_an_ascii_locale_and_standard_input(shell):
    done = process("show", "-", "café", env=ASCII, input="le café brûle\n".encode())
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"br\xfble" in done.stdout
    done = process("show", "thé.txt", "a", "--json", env=ASCII)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@pytest.mark.slow
def test_a_closed_pipe_keeps_the_exit_code(shell):
    reader, writer = os.pipe()
    os.close(reader)
    done = process("check", "animals.txt", "--sequences", stdout=writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert process("check", "absent.txt", stderr=writer).returncode == 2
    os.close(writer)


def test_a_redirected_input_is_not_overwritten(shell):
    Path("words.svg").write_text("a b c")
    with open("words.svg") as stream:
        assert process("draw", "-", "-o", "words.svg", stdin=stream).returncode == 2
    assert Path("words.svg").read_text() == "a b c"


def test_help_imports_no_heavy_library():
    script = (
        "import json, sys; from enrichcat.cli import main; main(['show', '--help']);"
        "print(json.dumps(list(sys.modules)), file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not {"numpy", "sympy", "polars", "rich"}.intersection(json.loads(done.stderr))


@pytest.mark.parametrize(
    ("package", "arguments"),
    [
        ("graphviz", ("draw", "-o", "a.svg")),
        ("matplotlib", ("draw", "-o", "a.svg", "--kind", "operator")),
        ("matplotlib", ("draw", "-o", "a.svg", "--kind", "tensor")),
        ("distributed", ("check", "--workers", 1)),
        ("distributed", ("build", "-o", "a.ec", "--workers", 1)),
    ],
)
def test_a_missing_package(shell, monkeypatch, package, arguments):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, "enrichcat.display.canvas", raising=False)
    assert f"pip install {package}" in shell.error(*arguments, "animals.txt")


def test_a_missing_program(shell, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install graphviz" in shell.error("draw", "animals.txt", "-o", "a.svg")
    assert not Path("a.svg").exists()
