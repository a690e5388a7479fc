from math import log
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrichcat import Corpus, InvalidInput, MatrixProductState, TooLarge
from enrichcat.networks import sweep
from enrichcat.numerics import eigen

from . import oracle

fit = MatrixProductState.fit


@given(oracle.corpora(), st.integers(1, 4))
def test_the_overlap_lost_is_the_weight_discarded(corpus, bond):
    network = fit(corpus, bond=bond)
    psi = oracle.dense(network)
    overlap = np.vdot(psi, oracle.dense_corpus(corpus, network.alphabets))
    assert np.vdot(psi, psi) == pytest.approx(1, abs=1e-12)
    assert 1 - overlap**2 == pytest.approx(sum(network.discarded), abs=1e-12)
    assert network.overlap(corpus) == pytest.approx(overlap, abs=1e-12)
    assert max(network.bonds) <= bond


ROUTES = {
    "as they are": {},
    "small chunks": {(sweep, "SUMMARIES"): 1},
    "sparse products": {(sweep, "FEW_WORDS"): 0, (sweep, "SUMMARIES"): 1},
    "Lanczos on the density": {(eigen, "DIRECT"): 0},
    "no density": {(sweep, "MAX_DENSE"): 6, (sweep, "SUMMARIES"): 1},
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("sizes", [(7, 9, 8, 6), (30, 40, 3), (3, 50, 20), (2,) * 10], ids=str)
def test_every_route_discards_what_singular_values_do(monkeypatch, route, sizes):
    for (module, name), value in ROUTES[route].items():
        monkeypatch.setattr(module, name, value)
    corpus = oracle.random_corpus(sizes, 600)
    network = fit(corpus, bond=3)
    psi = oracle.dense_corpus(corpus, network.alphabets)
    assert network.discarded == pytest.approx(oracle.discarded(psi, 3), abs=1e-10)
    assert 1 - np.vdot(psi, oracle.dense(network)) ** 2 == pytest.approx(sum(network.discarded))


def test_a_large_vocabulary_forms_no_density(monkeypatch):
    monkeypatch.delattr(sweep.Summaries, "density")
    corpus = oracle.random_corpus((9000, 9000, 9000), 12_000)
    network = fit(corpus, bond=2)
    assert min(map(len, network.alphabets)) > sweep.MAX_DENSE
    assert network.overlap(corpus) ** 2 == pytest.approx(1 - sum(network.discarded))


@pytest.mark.parametrize("limit", [(eigen, "DIRECT"), (sweep, "MAX_DENSE")])
@pytest.mark.parametrize("rank", [1, 5, 8])
def test_a_state_of_low_rank_with_tied_eigenvalues_is_recovered(monkeypatch, limit, rank):
    """Lanczos's method meets repeated eigenvalues, and fewer of them than it is asked for."""
    monkeypatch.setattr(*limit, 20)
    size = 70 // rank
    blocks = [(k, i, j) for k in range(rank) for i in range(size) for j in range(size)]
    corpus = Corpus.from_sequences(f"a{k}.{i} b{k}.{j}" for k, i, j in blocks)
    network = fit(corpus, bond=8)
    assert network.bonds == (rank,)
    assert oracle.dense(network) == pytest.approx(
        oracle.dense_corpus(corpus, network.alphabets), abs=1e-11
    )


@pytest.mark.parametrize("words", [1_200, 6_000])
def test_a_flat_spectrum_keeps_its_share(words):
    network = fit(Corpus.from_sequences(f"a{i} b{i} c{i}" for i in range(words)), bond=4)
    assert network.discarded[0] == pytest.approx(1 - 4 / words, abs=1e-12)


@pytest.mark.parametrize("words", [1_100, 5_100])
def test_the_fit_keeps_each_copy_of_the_largest_eigenvalue(words):
    weights = {(f"a{i}", f"b{i}"): 50 if i < 12 else 1 + i % 37 for i in range(words)}
    corpus = Corpus.from_weights(weights)
    assert fit(corpus, bond=14).overlap(corpus) ** 2 * corpus.total == pytest.approx(600 + 74)


def test_parity_is_learnt_from_a_fifth_of_its_strings():
    even = oracle.even_strings(16)
    whole = Corpus.from_sequences(even)
    assert -log(fit(whole, bond=2).overlap(whole)) == pytest.approx(0, abs=1e-12)
    draws = (Corpus.from_sequences(Random(i).sample(even, len(even) // 5)) for i in range(10))
    assert 0 < np.mean([-log(fit(draw, bond=2).overlap(whole)) for draw in draws]) < 0.006


def test_bonds_are_no_wider_than_the_state_needs():
    assert fit(Corpus.from_sequences(oracle.even_strings(8)), bond=10**6).bonds == (2,) * 7


@pytest.mark.parametrize("bond", [0, -1, 2.0, "2", None, True])
def test_a_bond_is_a_positive_whole_number(bond):
    with pytest.raises(InvalidInput, match="bond is a whole number"):
        fit(Corpus.from_sequences(["a b"]), bond=bond)


def test_only_a_corpus_of_numbers_is_fitted():
    with pytest.raises(InvalidInput, match="subs"):
        fit(Corpus.generic("ab", 2), bond=2)
    with pytest.raises(InvalidInput, match="Corpus, not list"):
        fit(["a b"], bond=2)


def test_a_fit_past_the_limits_is_refused():
    corpus = Corpus.from_sequences(f"a{i} b{i} c{i}" for i in range(3000))
    with pytest.raises(TooLarge, match="bond of 3,000"):
        fit(corpus, bond=10**6)
    with pytest.raises(TooLarge, match="smaller bond"):
        fit(corpus, bond=1000)
