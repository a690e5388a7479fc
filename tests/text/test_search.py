from fractions import Fraction
from itertools import product
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from tests.prose import prose
from tests.text.oracle import CONTAINS, gapped, models


def brute_force(text, s, below):
    rho, found = ec.DensityFunctor(text), {}
    for t in text.objects():
        upper, lower = (s, t) if below else (t, s)
        if not text.order.leq(upper, lower) and rho(lower) <= rho(upper):
            found[t] = rho(lower).trace() / rho(upper).trace()
    return sorted(found.items(), key=lambda item: (-item[1], item[0]))


WEIGHTS = st.sampled_from([1, 2, Fraction(1, 3), 10**30, 10**30 + 1])


@given(models((*CONTAINS, gapped)) | models(weights=WEIGHTS), st.data())
@pytest.mark.slow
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
@pytest.mark.slow
def test_against_brute_force_on_prose(word, small_shards):
    text = ec.TextCategory(ec.Corpus.from_text(prose()[:12_000], 3))
    rho = ec.DensityFunctor(text)
    assert list(rho.below(word, None, markers=True).items()) == brute_force(text, (word,), True)
    assert list(rho.above(word, None, markers=True).items()) == brute_force(text, (word,), False)


@pytest.mark.parametrize(
    ("containment", "factored"),
    [("suffix", 0), ("suffix", 1000), ("prefix", 3), ("anywhere", 1000)],
)
@pytest.mark.slow
def test_the_sieve_on_singular_operators_with_ties(containment, factored, monkeypatch):
    """Each context's row is a multiple of one of five, or is off by one count in a million."""
    monkeypatch.setattr("enrichcat.text.search.FACTORED", factored)
    random, weights = Random(factored), {}
    rows = [{y: random.randint(1, 9) for y in random.sample("pqrstuv", 3)} for _ in range(5)]
    for first, second in product("abcde", "fghijk"):
        scale, nudge = random.choice([1, 1, 2]) * 10**6, random.random() < 0.2
        for place, (y, weight) in enumerate(random.choice(rows).items()):
            weights[first, second, y] = scale * weight + (nudge and not place)
    text = ec.TextCategory(ec.Corpus.from_weights(weights), containment)
    rho, found = ec.DensityFunctor(text), 0
    for s in text.objects()[:7]:
        expected = brute_force(text, s, True)
        assert list(rho.below(s, None).items()) == expected
        found += len(expected)
    assert found
    for s in random.sample(text.objects(), 5):
        assert list(rho.above(s, None).items()) == brute_force(text, s, False)


@pytest.mark.parametrize("phrase", ["the", "is", "of the"])
def test_the_sieve_leaves_little_to_refute_exactly(phrase, monkeypatch):
    answers = []

    def recorded(b, a):
        answers.append(ec.loewner(b, a))
        return answers[-1]

    monkeypatch.setattr("enrichcat.text.search.loewner", recorded)
    ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_text(prose(), 3))).below(phrase, 100)
    assert sum(not answer.holds for answer in answers) <= 5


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

    monkeypatch.setattr("enrichcat.text.search.loewner", lambda b, a: Doubt)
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
