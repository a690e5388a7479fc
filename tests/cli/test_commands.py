"""Each command's answer, on the paper's examples."""

import math
import re
from fractions import Fraction
from pathlib import Path

import pytest

import enrichcat as ec
from enrichcat.cli.demo import WEIGHTS
from enrichcat.display.diagrams import MAX_OBJECTS
from tests.display.pictures import needs_dot, texts

ANIMALS = ("animals.txt", "--sequences")


@pytest.fixture
def weighted(shell):
    Path("weighted.txt").write_text("".join(f"{s}\n" * n for s, n in WEIGHTS.items()))
    return "weighted.txt", "--sequences"


def test_demo_shows_matrices_and_verdicts(shell):
    out = shell.text("demo")
    assert out.isascii()
    assert re.search(r"barks +2/5 +0\n +runs +0 +1/5", out)
    assert re.search(r"dog +black cat +0 +1/3", out)
    assert "sqrt(2)/10 + sqrt(3)/10" in out
    assert len(re.findall(" proved ", out)) == 11


def test_check_proves_and_says_how_it_read(shell):
    data = shell.json("check", *ANIMALS)
    assert (data["claim"], data["verdict"], data["phrases"]) == ("Theorem 5.1", "proved", 11)
    assert data["reading"] == {
        "length": 4,
        "tokenize": "whitespace",
        "boundary": None,
        "sequences": True,
        "vocabulary": 8,
        "total": "5",
        "containment": "suffix",
    }
    out = shell.text("check", "animals.txt", "--length", 3, "--boundary", "file")
    assert "22 windows of length 3 over 8 words (tokenize words, boundary file" in out


@pytest.mark.parametrize(("containment", "count"), [("prefix", 11), ("anywhere", 9)])
def test_check_all(shell, containment, count):
    data = shell.json("check", *ANIMALS, "--all", "--containment", containment)
    assert [each["verdict"] for each in data["statements"].values()] == ["proved"] * count


@pytest.mark.parametrize("every", [(), ("--all",)])
def test_a_refutation_exits_with_1(shell, monkeypatch, every):
    monkeypatch.setattr(ec.TextCategory, "probability", lambda self, s: Fraction(1, 7))

    code, out, _ = shell("check", *ANIMALS, *every)
    assert code == 1
    assert "trace fails at (dog)" in out


def test_an_undecided_verdict_exits_with_3(shell, monkeypatch):
    report = ec.Report(ec.Verdict.UNDECIDED, "none", 0, reason="too hard")
    monkeypatch.setattr("enrichcat.theory.check", lambda thing: report)
    code, out, _ = shell("check", *ANIMALS)
    assert code == 3
    assert "too hard" in out


def test_a_crash_is_not_a_refutation(shell, monkeypatch):
    monkeypatch.setattr("enrichcat.theory.check", lambda thing: 1 / 0)
    code, _, err = shell("check", *ANIMALS)
    assert code == 70
    assert "ZeroDivisionError" in err


def test_show(shell):
    data = shell.json("show", *ANIMALS, "dog")
    assert (data["count"], data["probability"], data["rank"]) == ("3", "3/5", 2)
    assert data["continuations"] == [
        {"word": "barks", "probability": "2/3"},
        {"word": "runs", "probability": "1/3"},
    ]
    parts = {part["phrase"]: part["weight"] for part in data["decomposition"]}
    assert parts == {"black dog": "2/3", "white dog": "1/3"}
    assert data["entropy"] == pytest.approx(math.log(3) - 2 / 3 * math.log(2))
    assert data["eigenvectors"][0] == {
        "eigenvalue": "2/3",
        "vector": [{"word": "barks", "coefficient": "1"}],
    }
    assert len(shell.json("show", *ANIMALS, "dog", "--limit", 1)["continuations"]) == 1


def test_show_omits_only_what_passes_a_limit(shell, monkeypatch):
    def refuse(self):
        raise ec.TooLarge("past a limit")

    monkeypatch.setattr(ec.PositiveOperator, "entropy", refuse)
    data = shell.json("show", *ANIMALS, "dog")
    assert (data["entropy"], data["rank"]) == (None, 2)
    assert data["omitted"] == {"entropy": "past a limit"}
    assert "past a limit" in shell.text("show", *ANIMALS, "dog")


@pytest.mark.slow
def test_show_builds_nothing_as_large_as_the_vocabulary_squared(shell):
    import tracemalloc

    words = 6000
    Path("wide.txt").write_text("".join(f"a{i // 3} the w{i}\n" for i in range(words)))
    shell.text("show", *ANIMALS, "dog")  # the imports
    tracemalloc.start()
    data = shell.json("show", "wide.txt", "the", "--sequences")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (data["support"], data["rank"]) == (words, words // 3)
    assert peak < words**2


def test_compare_where_only_the_operators_relate(shell):
    data = shell.json("compare", *ANIMALS, "dog", "black cat")
    there, back = data["a_to_b"], data["b_to_a"]
    assert [there[key] for key in ("text", "operators", "graded")] == ["0", "1/3", "1/3"]
    assert [back[key] for key in ("text", "operators", "graded")] == ["0", "0", "0"]
    assert (there["below"], back["below"], data["fidelity"]) == (True, False, "1/3")
    assert '"barks" follows it more often (2 against 0)' in back["reason"]


def test_compare_names_the_shared_contexts(shell, weighted):
    data = shell.json("compare", *weighted, "u", "a u")
    assert [data["a_to_b"][key] for key in ("text", "operators", "graded")] == ["3/7"] * 3
    assert 'They share 1 context: "a u".' in shell.text("compare", *weighted, "u", "a u")


def test_the_witness_is_one(shell, weighted):
    import sympy

    witness = shell.json("compare", *weighted, "u", "v")["a_to_b"]["witness"]
    v = sympy.Matrix([term["coefficient"] for term in witness])
    basis = [term["word"] for term in witness]
    text = ec.TextCategory(ec.Corpus.from_weights(WEIGHTS))
    gap = text.operator("u").to_sympy(basis) - text.operator("v").to_sympy(basis)
    assert (v.T * gap * v)[0] < 0
    assert "at the witness v = " in shell.text("compare", *weighted, "u", "v")


def test_compare_suggests_a_containment(shell):
    out = shell.text("compare", "animals.txt", "black", "black cat")
    assert "--containment prefix or anywhere would relate them" in out
    assert "would relate" not in shell.text("compare", "animals.txt", "cat", "black cat")


def test_search(shell):
    def found(*options):
        results = shell.json("search", *ANIMALS, *options)["results"]
        return {each["phrase"]: each["hom"] for each in results}

    assert found("dog", "--below", "--max-words", 2) == {"black cat": "1/3", "white cat": "1/3"}
    assert found("dog", "--below", "--min-words", 3, "--limit", 1) == {"big white cat": "1/3"}
    assert found("black cat", "--above", "--min-count", 2) == {"black dog": "1/2", "dog": "1/3"}
    assert found("dog", "--above") == {}
    assert "--below" in shell.error("search", *ANIMALS, "dog")
    assert "--below" in shell.error("search", *ANIMALS, "dog", "--below", "--above")


def test_undecided_relations_are_reported(shell, monkeypatch):
    from enrichcat.operators import Decision
    from enrichcat.operators.order import deciding

    monkeypatch.setattr(deciding, "decide", lambda B, A: Decision(None, "too hard"))
    for arguments in (("search", "dog", "--below"), ("compare", "dog", "black cat")):
        code, out, _ = shell(arguments[0], *ANIMALS, *arguments[1:])
        assert code == 3
        assert re.search('"black cat".*too hard', out)


@needs_dot
@pytest.mark.parametrize("kind", ["category", "functor", "operator", "spectrum", "tensor", "state"])
@pytest.mark.slow
def test_draw(shell, kind):
    phrase = () if kind == "state" else ("dog",)
    shell.text("draw", *ANIMALS, *phrase, "--kind", kind, "-o", "dog.svg")
    wanted = {"functor": "ρ̂(black cat)", "operator": "2/3", "spectrum": "0.667", "state": "ψ"}
    assert wanted.get(kind, "dog") in texts(Path("dog.svg").read_bytes())
    for name, magic in (("all.PNG", b"\x89PNG"), ("all.pdf", b"%PDF")):
        assert shell.json("draw", *ANIMALS, "--kind", kind, "-o", name)["phrase"] is None
        assert Path(name).read_bytes().startswith(magic)


@needs_dot
def test_a_large_text_is_drawn_around_its_commonest_word(shell):
    Path("large.txt").write_text("".join(f"w{i} the end\n" for i in range(MAX_OBJECTS)) + "the")
    assert shell.json("draw", "large.txt", "-o", "large.svg")["phrase"] == "the"


@needs_dot
def test_draw_tells_a_phrase_from_a_source(shell):
    Path("dog").mkdir()
    assert shell.json("draw", *ANIMALS, "dog", "-o", "a.svg")["phrase"] == "dog"
    data = shell.json("draw", *ANIMALS, "animals.txt", "-o", "a.svg")
    assert (data["phrase"], data["reading"]["total"]) == (None, "10")


@pytest.mark.parametrize("command", ["demo", "check", "show", "compare", "search", "draw", "build"])
def test_help(shell, command):
    assert "--json" in shell.text(command, "--help")
    assert command in shell.text()


def test_every_json_key_is_documented(shell):
    def keys(data):
        if isinstance(data, dict):
            yield from data
            data = list(data.values())
        for each in data if isinstance(data, list) else ():
            yield from keys(each)

    page = (Path(__file__).parents[2] / "docs/command-line.md").read_text(encoding="utf-8")
    for arguments in (
        ("check",),
        ("show", "runs"),
        ("compare", "dog", "black dog"),
        ("search", "dog", "--below"),
        ("draw", "--kind", "state", "-o", "a.svg"),
        ("build", "-o", "a.ec"),
    ):
        data = shell.json(arguments[0], "animals.txt", *arguments[1:])
        assert [key for key in keys(data) if f"`{key}`" not in page] == []


@needs_dot
def test_draw_writes_tikz(shell):
    for kind in ("category", "functor"):
        assert shell.json("draw", *ANIMALS, "--kind", kind, "-o", "a.tex")["format"] == "tex"
        assert r"\text{black dog}" in Path("a.tex").read_text()
    assert ".png or .pdf" in shell.error("draw", *ANIMALS, "--kind", "operator", "-o", "b.tex")
