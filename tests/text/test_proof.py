import shutil
import subprocess

import pytest

import enrichcat as ec
from tests.prose import prose


def test_a_derivation(entangled):
    assert str(ec.DensityFunctor(entangled).proof("u", "a u")).splitlines() == [
        "Theorem 5.1 at s = “u” and t = “a u”",
        "π(s) = 7/10 and π(t) = 3/10",
        "Since s ≤ t, 𝓛(s,t) = π(t)/π(s) = 3/7",
        "ρ̂_s - ρ̂_t = 1/10·v_1 v_1*",
        "    v_1 = sqrt(3)|x⟩ + |y⟩, from the context “b u”",
        "A sum of squares is positive, so ρ̂_t ≤ ρ̂_s",
        "𝓓(ρ̂_s,ρ̂_t) = tr ρ̂_t/tr ρ̂_s = 3/7",
        "Hence 𝓛(s,t) ≤ 𝓓(ρ̂_s,ρ̂_t)",
    ]
    graded = str(ec.DensityFunctor(entangled, normalized=True).proof("u", "a u"))
    assert "ρ_s - 𝓛(s,t)·ρ_t = 1/7·v_1 v_1*" in graded


@pytest.mark.parametrize(
    ("t", "why"),
    [("dog black", "prefix or anywhere would"), ("cat", "No built-in"), ("red dog", "unseen")],
)
def test_why_a_hom_is_zero(dogs, t, why):
    assert why in str(ec.DensityFunctor(dogs).proof("dog", t))


def test_a_false_instance_is_not_derived(dogs):
    class Generous(ec.TextCategory):
        def hom(self, s, t):
            return 1

    rho = ec.DensityFunctor(Generous(dogs.state))
    assert "It is false that" in str(rho.proof("dog", "black dog"))
    assert "The inequality fails" in str(rho.proof("dog", "cat"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(tmp_path):
    odd = ["<b>", 'a"b', "50%", "x_1", "$pi", "\\", "`", "\x1b[31m", "{", "é", "犬"]
    awkward = ec.Corpus.from_sequences([[x, "$", y] for x in odd for y in odd])
    cases = [
        *((awkward, ["$"], [x, "$"]) for x in odd),
        (awkward, ["$"], ["$", "%"]),
        (ec.Corpus.generic("ab", 3), "a", "b a"),
        (ec.Corpus.from_text(prose()), "the", "of the"),
    ]
    proofs = [
        ec.DensityFunctor(ec.TextCategory(corpus), normalized).proof(s, t)
        for corpus, s, t in cases
        for normalized in (False, True)
    ]
    assert all("\x1b" not in str(proof) and len(str(proof)) < 2000 for proof in proofs)
    body = "\n".join(proof.to_latex() for proof in proofs)
    head = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "a.tex").write_text(f"{head}\n{body}\n\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]
