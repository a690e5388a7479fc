import pytest

import enrichcat as ec

from .oracle import ENTANGLED, EXAMPLE_2, gapped

STATEMENTS = [
    *(f"Proposition {n}" for n in ("2.1", "3.1", "3.2", "4.1", "4.2", "5.1", "5.2")),
    *("Lemma 3.1", "Corollary 3.1", "Inequality 11", "Theorem 5.1"),
]
OVERLAPPING = set(STATEMENTS) - {"Lemma 3.1", "Proposition 3.2"}


def verdicts(text):
    return {name: str(report.verdict) for name, report in ec.check_paper(text).items()}


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere", gapped])
@pytest.mark.parametrize("sites", [(-1,), (0, -1)])
@pytest.mark.slow
def test_every_statement_is_proved(containment, sites):
    names = STATEMENTS if containment in ("suffix", "prefix") else OVERLAPPING
    for corpus in (ec.Corpus.from_weights(ENTANGLED), ec.Corpus.from_sequences(EXAMPLE_2)):
        assert verdicts(ec.TextCategory(corpus, containment, sites)) == dict.fromkeys(
            names, "proved"
        )


def test_comparable_contexts_have_no_corollary(dogs):
    by_length = ec.TextCategory(dogs.state, lambda s, t: len(s) <= len(t))
    assert set(verdicts(by_length)) == OVERLAPPING - {"Corollary 3.1"}
    with pytest.raises(ec.InvalidInput, match="distinct contexts"):
        ec.DensityFunctor(by_length).decompose("dog")


def test_floats_are_tested():
    corpus = ec.Corpus.from_weights({s: w / 7 for s, w in ENTANGLED.items()})
    found = verdicts(ec.TextCategory(corpus))
    del found["Proposition 4.1"]  # the order does not depend on the weights
    assert set(found.values()) == {"tested"}


def refuted(text):
    return {name for name, verdict in verdicts(text).items() if verdict == "refuted"}


def test_each_statement_can_fail(entangled, monkeypatch):
    class WrongOperator(ec.TextCategory):
        def operator(self, s, normalized=False):
            return super().operator("v" if s == ("u",) else s, normalized)

    class WrongHom(ec.TextCategory):
        def hom(self, s, t):
            return super().hom(s, t) / 2

    corpus = entangled.state
    about_operators = {f"Proposition {n}" for n in ("3.1", "3.2", "4.2")}
    about_operators |= {"Lemma 3.1", "Corollary 3.1", "Inequality 11", "Theorem 5.1"}
    assert refuted(WrongOperator(corpus)) == about_operators
    assert "Proposition 5.1" in refuted(WrongHom(corpus))
    assert "Proposition 4.1" in refuted(ec.TextCategory(corpus, lambda s, t: t[1:] == s))
    with monkeypatch.context() as patch:
        hom = ec.OperatorCategory.hom
        patch.setattr(ec.OperatorCategory, "hom", lambda *given: hom(*given) / 2)
        assert "Proposition 5.2" in refuted(entangled)
    corpus._views.trie(entangled.containment, (2,), whole=True).forest.shards[0].matrix.weights[
        0
    ] += 1
    assert refuted(entangled) == {"Proposition 2.1"}
