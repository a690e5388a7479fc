from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat.numerics.sorting import argsort
from tests.prose import prose
from tests.text.oracle import Oracle, distributions, equal, gapped, models, runs

EVERY = ("suffix", "prefix", "anywhere", gapped)
ODD_WEIGHTS = st.sampled_from([1, Fraction(2, 3), 2**31 - 1, 2**62, 10**30, 10**30 + 1])


def category(weights, containment, sites):
    return ec.TextCategory(ec.Corpus.from_weights(weights), containment, sites)


@pytest.mark.parametrize("containment", EVERY)
@given(data=st.data())
@pytest.mark.slow
def test_phrases_and_homs(containment, data):
    model = data.draw(models([containment]) | models([containment], weights=ODD_WEIGHTS))
    text, oracle = category(*model), Oracle(*model)
    phrases = list(text.objects())
    assert sorted(phrases) == sorted(oracle.phrases())
    assert phrases == [text.objects()[i] for i in range(len(phrases))]
    strangers = list(product("abcd", repeat=text.depth))[::5]
    pairs = list(product(phrases, phrases + strangers))
    assert text.homs(pairs) == [oracle.hom(*pair) for pair in pairs]
    for s in phrases:
        above = {t: oracle.hom(s, t) for t in phrases if oracle.contains(s, t)}
        assert text.probability(s) == oracle.probability(s)
        assert text.homs_from(s) == above
        assert text.homs_to(s) == {t: oracle.hom(t, s) for t in phrases if oracle.contains(t, s)}
        assert text.extensions(s) == sorted(t for t in above if len(t) == len(s) + 1)
    assert ec.check(ec.DensityFunctor(text)).verdict == "proved"


@pytest.mark.parametrize("containment", EVERY)
@given(data=st.data())
def test_operators(containment, data):
    model = data.draw(models([containment]))
    text, oracle = category(*model), Oracle(*model)
    s = data.draw(st.sampled_from(sorted(oracle.phrases())))
    rho, unit = ec.DensityFunctor(text), ec.DensityFunctor(text, normalized=True)
    assert list(rho(s).basis) == oracle.basis
    assert equal(rho(s).to_sympy(), oracle.density(s))
    assert equal(unit(s).to_sympy() * oracle.probability(s), oracle.density(s))
    assert equal(text.state.reduced_density(model[2]).to_sympy(), oracle.density())
    assert unit(s) == ec.PositiveOperator.sum(w * unit(t) for t, w in rho.decompose(s).items())


@given(distributions(lengths=(3, 4)), st.sampled_from("abcd"))
def test_pinned_words(weights, word):
    corpus = ec.Corpus.from_weights(weights)
    oracle = Oracle(weights, lambda s, c: c[1] == s, [-1])
    assert equal(corpus.reduced_density(-1, given={1: word}).to_sympy(), oracle.density(word))
    further = (corpus.reduced_density(-1, given={0: first, 1: word}) for first in "abc")
    assert ec.PositiveOperator.sum(further) == corpus.reduced_density(-1, given={1: word})


@given(distributions(lengths=(3, 3)), distributions(ODD_WEIGHTS, lengths=(3, 3)))
def test_sums_of_corpora(v, w):
    corpus = ec.Corpus.from_weights(v) + ec.Corpus.from_weights(w)
    assert corpus.weights() == Counter(v) + Counter(w)
    assert corpus == ec.Corpus.from_weights(Counter(v) + Counter(w)) != ec.Corpus.from_weights(v)


def test_a_sum_does_not_overflow():
    for weight in (2**31 - 1, 2**63 - 1):
        corpus = ec.Corpus.from_weights({"a b": weight})
        assert (corpus + corpus).weights() == {("a", "b"): 2 * weight}


@given(st.integers(1, 9), st.integers(1, 31), st.integers(1, 60), st.integers(0, 99))
def test_sorting(columns, bits, rows, seed):
    random = np.random.default_rng(seed)
    table = random.choice(random.integers(0, 2**bits, 3), (columns, rows)).astype(np.int32)
    assert argsort(list(table)).tolist() == np.lexsort(table[::-1]).tolist()


def windows(lines, length):
    padded = [[ec.START] * (length - 1) + x + [ec.END] * (length - 1) for x in lines if x]
    return Counter(tuple(x[i : i + length]) for x in padded for i in range(len(x) - length + 1))


@pytest.mark.parametrize("length", [2, 5, 12])
def test_windows_of_prose_across_shards(length, small_shards):
    lines = prose().split("\n")[:4000]
    corpus = ec.Corpus.from_text(lines, length, tokenize="whitespace")
    assert len(corpus._forest.shards) > 3
    assert corpus.weights() == windows([line.split() for line in lines], length)


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
def test_counts_of_prose_across_shards(containment, small_shards):
    lines = [line.split() for line in prose().split("\n")[:3000]]
    text = ec.TextCategory(ec.Corpus.from_text(lines, 4), containment)
    parts = {
        "suffix": lambda c: {c[i:] for i in range(3)},
        "prefix": lambda c: {c[: i + 1] for i in range(3)},
        "anywhere": runs,
    }[containment]
    counts = Counter(s for x in windows(lines, 4).elements() for s in parts(x[:-1]))
    assert len(text.objects()) == len(counts)
    assert (
        dict(zip(text.objects(), text.index.weights(list(text.objects())), strict=True)) == counts
    )
    assert all(text.weight(s) == counts[s] for s in list(counts)[::50])
    assert ec.check(ec.DensityFunctor(text)).verdict == "proved"


@pytest.mark.slow
def test_nltk_estimates():
    from nltk.lm import MLE
    from nltk.lm.preprocessing import padded_everygram_pipeline

    lines = [words for line in prose().split("\n")[:2500] if (words := line.split())]
    model = MLE(4)
    model.fit(*padded_everygram_pipeline(4, lines))
    corpus = ec.Corpus.from_text(lines, length=4)
    forward, rho = ec.TextCategory(corpus, "prefix"), ec.DensityFunctor(ec.TextCategory(corpus))
    grams = {tuple(x[i : i + n]) for x in lines[::7] for n in (1, 2, 3) for i in range(len(x))}
    assert len(grams) > 2000
    for s in grams:
        if len(s) > 1:
            assert float(forward.hom(s[:-1], s)) == model.score(s[-1], s[:-1])
        born = {"</s>" if y is ec.END else y: float(p) for y, p in rho(s).born().items()}
        assert born == {y: model.score(y, s) for y in model.context_counts(s)}
