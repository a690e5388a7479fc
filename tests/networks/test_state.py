import pickle
from collections import Counter
from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrichcat import END, START, Corpus, InvalidInput, MatrixProductState, TextCategory, TooLarge
from enrichcat.networks import contraction

from . import oracle

fit = MatrixProductState.fit


@pytest.fixture(scope="module")
def network():
    return fit(oracle.random_corpus((3, 5, 2, 4), 40), bond=3)


def test_probabilities_are_squared_amplitudes(monkeypatch, network):
    monkeypatch.setattr(contraction, "CHUNK", 20)
    psi = oracle.amplitudes(network)
    assert min(psi.values()) < 0
    assert network.probabilities(psi) == pytest.approx([x**2 for x in psi.values()], abs=1e-14)
    assert network.probability("w0 w1 w0 w3") == pytest.approx(psi["w0", "w1", "w0", "w3"] ** 2)
    assert network.probability("w0 w1 w4 w3") == 0
    assert network.probabilities([]) == []


@given(oracle.corpora(max_length=4))
def test_a_large_bond_gives_weight_to_the_corpus_alone(corpus):
    every = list(product("abc", repeat=corpus.length))
    found = dict(zip(every, fit(corpus, bond=len(corpus)).probabilities(every), strict=True))
    expected = {s: weight / corpus.total for s, weight in corpus.weights().items()}
    assert {s: p for s, p in found.items() if p} == pytest.approx(expected)


def test_strings_are_split_as_the_corpus_was():
    network = fit(Corpus.from_text("Red rose", length=2), bond=3)
    assert network.probabilities(["RED, rose!", (START, "red"), ("rose", END)]) == pytest.approx(
        [1 / 3] * 3
    )


@given(st.integers(0, 99))
def test_overlaps_match_words_by_name(network, seed):
    corpus = oracle.random_corpus((5, 4, 3, 4), 3 + seed, seed)
    other, ours = fit(corpus, bond=2), oracle.amplitudes(network)
    for state, theirs in (other, oracle.amplitudes(other)), (corpus, corpus.amplitudes()):
        expected = sum(x * ours.get(s, 0) for s, x in theirs.items())
        assert network.overlap(state) == pytest.approx(expected, abs=1e-12)


def test_states_with_no_word_in_common_are_orthogonal(network):
    corpus = Corpus.from_sequences(["a b c d"])
    assert network.overlap(corpus) == network.overlap(fit(corpus, bond=1)) == 0


@pytest.mark.slow
def test_samples_follow_the_born_distribution(network):
    from scipy.stats import binom

    draws = 200_000
    counts, psi = Counter(network.sample(draws, seed=0)), oracle.amplitudes(network)
    least, most = binom.interval(1 - 1e-6, draws, [x**2 for x in psi.values()])
    found = np.array([counts[s] for s in psi])
    assert found.sum() == draws
    assert ((least <= found) & (found <= most)).all()


def test_a_seed_fixes_the_samples(network):
    assert network.sample(20, seed=1) == network.sample(20, seed=1) != network.sample(20, seed=2)
    assert network.sample(0) == []


def test_entropies_are_those_of_the_dense_state(network):
    psi = oracle.dense(network)
    cuts = [psi.reshape(np.prod(psi.shape[:k]), -1) for k in (1, 2, 3)]
    spectra = [np.linalg.svd(cut, compute_uv=False)[:3] ** 2 for cut in cuts]
    assert network.entropies() == pytest.approx([-x @ np.log(x) for x in spectra])
    parity = fit(Corpus.from_sequences(oracle.even_strings(4)), bond=2)
    assert parity.entropies() == pytest.approx([log(2)] * 3)


@pytest.mark.slow
def test_contractions_agree_with_quimb(network):
    pytest.importorskip("quimb")
    psi = network.to_quimb()
    other = fit(oracle.random_corpus((3, 5, 2, 4), 60, seed=1), bond=2)
    assert network.overlap(other) == pytest.approx(psi @ other.to_quimb(), abs=1e-12)
    assert network.probability("w2 w1 w0 w3") == pytest.approx(psi.amplitude([2, 1, 0, 3]) ** 2)
    assert network.entropies() == pytest.approx([psi.entropy(k) * log(2) for k in (1, 2, 3)])
    for containment, pins in ("suffix", {"k1": 4, "k2": 1}), ("prefix", {"k0": 2}):
        ket = network.to_quimb().isel(pins)
        expected = (ket & ket.reindex({"k3": "b3"})).to_dense(["k3"], ["b3"])
        ours = TextCategory(network, containment).operator([f"w{i}" for i in pins.values()])
        assert abs(ours.to_numpy() - expected).max() < 1e-12


@pytest.mark.slow
def test_two_sites_go_to_quimb():
    pytest.importorskip("quimb")
    network = fit(oracle.random_corpus((3, 4), 20), bond=2)
    assert np.asarray(network.to_quimb().to_dense()).ravel() == pytest.approx(
        oracle.dense(network).ravel()
    )


def test_a_network_in_use_can_be_pickled(network):
    text = TextCategory(network, "prefix")
    assert text.operator("w0").isclose(pickle.loads(pickle.dumps(text)).operator("w0"))
    drawn = network.sample(9, seed=0)
    assert pickle.loads(pickle.dumps(network)).sample(9, seed=0) == drawn


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda n: n.probability("w0 w0"), "have 4 words, and 'w0 w0' has 2"),
        (lambda n: n.probabilities("w0 w0 w0 w0"), "collection of sequences"),
        (lambda n: n.overlap(Corpus.from_sequences(["a b"])), "4 and 2"),
        (lambda n: n.overlap("a b"), "not str"),
        (lambda n: n.sample(-1), "count is a whole number"),
        (lambda n: n.sample(1, seed="x"), "seed is a whole number"),
    ],
)
def test_bad_input_is_named(network, call, message):
    with pytest.raises(InvalidInput, match=message):
        call(network)


def test_too_many_samples_are_refused(network):
    with pytest.raises(TooLarge, match="limit"):
        network.sample(10**10)
