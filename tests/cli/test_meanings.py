"""``similar``, ``senses``, ``build --embed`` and ``draw --kind senses``."""

from fractions import Fraction
from pathlib import Path

import pytest

from enrichcat.text.embeddings import learning

from ..text.topics import lines


@pytest.fixture(autouse=True)
def book(shell):
    Path("book.txt").write_text(".\n".join(lines()))


def test_similar(shell):
    found = shell.json("similar", "book.txt", "river1", "--limit", 3)
    assert [x["phrase"][:5] for x in found["results"]] == ["river"] * 3
    assert found["vectors"] == {"words": 151, "dimension": 19}
    assert found["reading"]["containment"] == "anywhere"
    assert f"{found['results'][0]['similarity']:.3f}" in shell.text("similar", "book.txt", "river1")


def test_senses(shell):
    senses = shell.json("senses", "book.txt", "bank")["senses"]
    assert [x["words"][0][:5] for x in senses] == ["money", "river"]
    assert sum(Fraction(x["share"]) for x in senses) == 1
    assert senses[1]["contexts"][0]["phrase"] in shell.text("senses", "book.txt", "bank")
    assert '"bank" has 3 senses' in shell.text("senses", "book.txt", "bank", "--count", 3)


def test_saved_vectors_are_not_learnt_again(shell, monkeypatch):
    fresh = shell.json("senses", "book.txt", "bank")
    assert (
        shell.json("build", "book.txt", "--embed", "-o", "book.ec")["vectors"] == fresh["vectors"]
    )
    monkeypatch.setattr(learning, "meetings", None)
    assert shell.json("senses", "book.ec", "bank") == fresh


def test_the_plot_names_each_sense(shell):
    pytest.importorskip("matplotlib")
    senses = shell.json("senses", "book.txt", "bank")["senses"]
    shell.text("draw", "book.txt", "bank", "--kind", "senses", "-o", "bank.svg")
    assert all(", ".join(x["words"][:4]) in Path("bank.svg").read_text("utf-8") for x in senses)


def test_errors(shell):
    assert "too small" in shell.error("similar", "animals.txt", "dog")
    assert "too small" in shell.error("build", "animals.txt", "--embed", "-o", "out.ec")
    assert not Path("out.ec").exists()
    assert 'nearest known: "bank"' in shell.error("senses", "book.txt", "banc")
    assert "needs a phrase" in shell.error("draw", "book.txt", "--kind", "senses", "-o", "x.svg")
    assert "--kind senses" in shell.error("draw", "book.txt", "bank", "--count", 2, "-o", "x.svg")
