from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from tests.prose import prose

from .oracle import CONTAINS, gapped, models


def brute_force(text, s, below):
    rho, found = ec.DensityFunctor(text), {}
    for t in text.objects():
        upper, lower = (s, t) if below else (t, s)
        if not text.order.leq(upper, lower) and rho(lower) <= rho(upper):
            found[t] = rho(lower).trace() / rho(upper).trace()
    return sorted(found.items(), key=lambda item: (-item[1], item[0]))


WEIGHTS = st.sampled_from([1, 2, Fraction(1, 3), 10**30, 10**30 + 1])


@given(models((*CONTAINS, gapped)) | models(weights=WEIGHTS), st.data())
def test_against_brute_force(model, data):
    text = ec.TextCategory(ec.Corpus.from_weights(model[0]), *model[1:])
    rho, s = ec.DensityFunctor(text), data.draw(st.sampled_from(text.objects()))
    for search, below in ((rho.below, True), (rho.above, False)):
        expected = brute_force(text, s, below)
        assert list(search(s, None).items()) == expected
        assert list(search(s, 2).items()) == expected[:2]
        assert list(search(s, None, length=1, min_count=2)) == [
            t for t, _ in expected if len(t) == 1 and text.weight(t) >= 2
        ]


@pytest.mark.parametrize("word", ["the", "is", "object", "king"])
def test_against_brute_force_on_prose(word, small_shards):
    text = ec.TextCategory(ec.Corpus.from_text(prose()[:12_000], 3))
    rho = ec.DensityFunctor(text)
    assert list(rho.below(word, None, markers=True).items()) == brute_force(text, (word,), True)
    assert list(rho.above(word, None, markers=True).items()) == brute_force(text, (word,), False)


def test_a_black_cat_lies_below_a_dog(dogs):
    rho = ec.DensityFunctor(dogs)
    assert rho.below("dog")[("black", "cat")] == rho.above("black cat")[("dog",)] == Fraction(1, 3)


def test_markers_are_left_out_unless_asked_for():
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_text(["a x", "b x"], 3)))
    assert list(rho.below("a")) == [("b",)]
    assert list(rho.below("a", markers=True)) == [(ec.START, "b"), ("b",)]


def test_an_undecided_candidate_is_reported(dogs, monkeypatch):
    class Doubt:
        holds, reason = None, "too much work"

    monkeypatch.setattr("enrichcat.text.search.loewner_search.loewner", lambda b, a: Doubt)
    found = ec.DensityFunctor(dogs).below("dog")
    assert not found
    assert found.undecided[("black", "cat")] == "too much work"


@pytest.mark.parametrize("options", [{"limit": -1}, {"length": 0}, {"length": (3, 2)}])
def test_bad_options(dogs, options):
    with pytest.raises(ec.InvalidInput, match=next(iter(options))):
        ec.DensityFunctor(dogs).below("dog", **options)


def test_symbols_need_values():
    corpus = ec.Corpus.from_weights({"a x": sympy.Symbol("p", positive=True), "b x": 1})
    with pytest.raises(ec.InvalidInput, match="subs"):
        ec.DensityFunctor(ec.TextCategory(corpus)).below("a")


def test_the_least_count_is_a_number():
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_sequences(["a x", "b x"])))
    assert rho.below("a", min_count=0.5, markers=None) == {("b",): 1}
    with pytest.raises(ec.InvalidInput, match="min_count"):
        rho.below("a", min_count="1")
