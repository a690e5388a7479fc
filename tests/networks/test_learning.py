import pickle
import re
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import inf, log
from random import Random

import numpy as np
import pytest

import enrichcat as ec
from enrichcat import Corpus, InvalidInput, MatrixProductState, TooLarge, progress
from enrichcat.networks import contraction, likelihood

from . import oracle

learn, fit = MatrixProductState.learn, MatrixProductState.fit


def markov(count, seed):
    """Five letters of abcd, each of which is the one after its predecessor with probability 0.7."""
    random = np.random.default_rng(seed)
    steps = random.choice(4, (count, 5), p=[0.1, 0.7, 0.1, 0.1])
    steps[:, 0] = random.integers(4, size=count)
    return Corpus.from_sequences(np.array(list("abcd"))[steps.cumsum(axis=1) % 4].tolist())


@pytest.fixture(scope="module")
def shared():
    """A network in which three sites have more words than classes."""
    return learn(oracle.random_corpus((7, 8, 3, 6), 1500), bond=3, classes=5)


def dense_objective(chain, batch):
    """Σ π(x)·ln |ψ(x)|, one sequence at a time."""
    products = (np.linalg.multi_dot(list(map(np.take, chain, x, [0] * 3))) for x in batch.columns.T)
    return batch.weights @ [log(abs(psi.item())) for psi in products]


def small_problem(seed):
    random = np.random.default_rng(seed)
    chain = [random.normal(size=shape) for shape in [(3, 1, 2), (4, 2, 3), (4, 3, 1)]]
    columns = random.integers(3, size=(3, 30))  # so the batch lacks a word
    batch = likelihood.Batch(columns, random.dirichlet(np.ones(30)))
    return likelihood._canonical(chain), batch


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_agrees_with_finite_differences(seed):
    chain, batch = small_problem(seed)
    assert likelihood.log_likelihood(chain, batch) == pytest.approx(
        2 * dense_objective(chain, batch)
    )
    for tensor, G in zip(chain[::-1], likelihood.gradients(chain, batch, caution=0), strict=True):
        for entry in np.ndindex(tensor.shape):
            value, sides = tensor[entry], []
            for nudge in (1e-7, -1e-7):
                tensor[entry] = value + nudge
                sides.append(dense_objective(chain, batch))
            tensor[entry] = value
            assert G[entry] == pytest.approx((sides[0] - sides[1]) / 2e-7, rel=1e-4, abs=1e-6)


def test_a_small_step_is_the_natural_gradient(monkeypatch):
    """It moves ψ by the projection of π/ψ onto the directions in which the tensors can move it."""
    monkeypatch.setattr(likelihood, "DAMPING", 0)
    monkeypatch.setattr(likelihood, "TRUST", inf)
    chain, batch = small_problem(0)

    def state(tensors):
        psi = np.einsum("uia,vab,wbj->uvw", *tensors)
        return psi / np.linalg.norm(psi)

    psi, tangents = state(chain), []
    for site, tensor in enumerate(chain):
        for unit in np.eye(tensor.size).reshape(-1, *tensor.shape):
            nudged = [*chain[:site], tensor + 1e-7 * unit, *chain[site + 1 :]]
            tangents.append((state(nudged) - psi).ravel() / 1e-7)
    pi = np.zeros(psi.shape)
    np.add.at(pi, tuple(batch.columns), batch.weights)
    J = np.transpose(tangents)
    expected = J @ np.linalg.lstsq(J, (pi / psi).ravel(), rcond=1e-5)[0]
    frequencies = [pi.sum(axis=others) for others in [(1, 2), (0, 2), (0, 1)]]
    moved = state(likelihood.step(chain, batch, frequencies, rate=1e-8))
    assert (moved - psi).ravel() / 1e-8 == pytest.approx(expected, abs=1e-3)


def test_a_markov_chain_is_learnt_from_samples():
    entropy = log(4) - 4 * (0.7 * log(0.7) + 0.3 * log(0.1))
    corpus, held_out = markov(3000, seed=0), markov(20_000, seed=1)
    score = learn(corpus, bond=4).log_likelihood(held_out)
    assert score == pytest.approx(-entropy, abs=0.08)
    assert score > fit(corpus, bond=4).log_likelihood(held_out)


def test_it_stops_before_it_memorises():
    random = Random(0)
    noise = [Corpus.from_sequences(random.choices("abcd", k=8) for _ in range(600)) for _ in "12"]
    assert learn(noise[0], bond=16).log_likelihood(noise[1]) > -8 * log(4) - 0.5


@pytest.mark.slow
def test_parity_is_learnt_as_well_as_by_the_sweep():
    even = oracle.even_strings(16)
    whole, some = Corpus.from_sequences(even), Corpus.from_sequences(Random(0).sample(even, 6553))
    for make in learn, fit:
        assert make(some, bond=2).log_likelihood(whole) == pytest.approx(-15 * log(2), abs=0.02)


@pytest.mark.parametrize("unit", [1, 1000, 10**400, 1e-30, Fraction(1, 7)], ids=type)
def test_weights_count(unit):
    weights = {"a x": 6, "a y": 1, "b y": 3}
    network = learn(Corpus.from_weights({s: w * unit for s, w in weights.items()}))
    assert network.probabilities([*weights, "b x"]) == pytest.approx([0.6, 0.1, 0.3, 0], abs=0.01)


def test_a_rare_word_keeps_its_probability():
    rare = Corpus.from_weights({"a b z d a": 1})
    corpus = Corpus.from_weights({s: 1000 * w for s, w in markov(3000, 0).weights().items()}) + rare
    network = learn(corpus, bond=4)
    z = network.alphabets[2].index("z")
    assert 0.5 < (oracle.dense(network)[:, :, z] ** 2).sum() * corpus.total < 2


@pytest.mark.parametrize(
    "sequences",
    [["a b"], ["a b c", "a b d"], pytest.param([" ".join("ab" * 64)], marks=pytest.mark.slow)],
)
def test_the_smallest_and_the_longest_corpora(sequences):
    corpus = Corpus.from_sequences(sequences)
    score = learn(corpus, bond=10**9).log_likelihood(corpus)
    assert score == pytest.approx(-log(len(sequences)), abs=0.01)


def test_a_weight_too_small_for_single_precision_is_not_lost():
    corpus = Corpus.from_weights({"a x": 1.0, "b y": 1e-99, "c x": 1.0})
    assert learn(corpus).log_likelihood(corpus) == pytest.approx(-log(2), abs=0.01)


def test_a_terminal_shows_the_stages(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    learn(markov(300, seed=0), bond=2)
    assert re.search("Learning the network.*100%", capsys.readouterr().err)


def test_a_seed_fixes_the_network():
    corpus = markov(300, seed=0)
    assert learn(corpus, 2, seed=1) == learn(corpus, 2, seed=1) != learn(corpus, 2, seed=2)


def test_words_with_like_neighbours_share_a_class():
    """Forty words on each side are of two kinds, and a word follows only its own kind."""
    kinds = {(f"v{i}", f"w{j}"): 5 for i, j in product(range(40), repeat=2) if i % 3 == j % 3 == 0}
    kinds |= {(f"v{i}", f"w{j}"): 5 for i, j in product(range(40), repeat=2) if i % 3 and j % 3}
    corpus = Corpus.from_weights(kinds)
    network = learn(corpus, bond=2, classes=8)
    assert network.log_likelihood(corpus) == pytest.approx(-log(len(kinds)), abs=0.02)
    assert network.size <= 2 * 8 * 2 + 2 * 80


def test_shared_matrices_answer_as_their_tensors_do(shared):
    plain = MatrixProductState(shared.tensors, shared.alphabets, shared.splitter)
    psi = oracle.amplitudes(shared)
    assert [len(core) < len(T) for core, T in zip(shared._cores, shared.tensors, strict=True)] == [
        True,
        True,
        False,
        True,
    ]
    assert shared.probabilities(psi) == pytest.approx([x**2 for x in psi.values()], abs=1e-14)
    assert shared.overlap(plain) == pytest.approx(1)
    assert shared.entropies() == pytest.approx(plain.entropies())
    for containment, sites in product(["suffix", "prefix"], [(3,), (1,), (0, 3), (1, 2)]):
        ours, theirs = (ec.TextCategory(n, containment, open_sites=sites) for n in (shared, plain))
        for phrase in "w2", "w1 w0", "w2 w2":
            assert ours.probability(phrase) == pytest.approx(theirs.probability(phrase))
            assert ours.operator(phrase).isclose(theirs.operator(phrase))


@pytest.mark.slow
def test_shared_words_are_drawn_by_their_probability(shared):
    from scipy.stats import binom

    counts, psi = Counter(shared.sample(200_000, seed=0)), oracle.amplitudes(shared)
    least, most = binom.interval(1 - 1e-7, 200_000, [x**2 for x in psi.values()])
    found = np.array([counts[s] for s in psi])
    assert ((least <= found) & (found <= most)).all()
    index, random = ec.TextCategory(shared).index, Random(0)
    firsts = Counter(index.random_context(random)[0] for _ in range(4000))
    marginal = (oracle.dense(shared) ** 2).sum(axis=(1, 2, 3))
    assert [firsts[w] / 4000 for w in shared.alphabets[0]] == pytest.approx(marginal, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("containment", ["suffix", "prefix"])
def test_the_theorem_holds_of_a_learnt_network(shared, containment):
    assert ec.check(ec.DensityFunctor(ec.TextCategory(shared, containment))).verdict == "tested"


def test_the_log_likelihood_is_the_mean_over_the_corpus(shared):
    corpus, psi = oracle.random_corpus((9, 8, 3, 6), 50, seed=1), oracle.amplitudes(shared)
    known = {s: weight for s, weight in corpus.weights().items() if s in psi}
    expected = np.average([log(psi[s] ** 2) for s in known], weights=list(known.values()))
    assert shared.log_likelihood(Corpus.from_weights(known)) == pytest.approx(expected)
    assert shared.log_likelihood(corpus, skip_unknown=True) == pytest.approx(expected)
    assert shared.log_likelihood(corpus) == -inf


def test_a_pickle_keeps_the_classes(shared):
    assert pickle.loads(pickle.dumps(shared)) == shared


def test_a_network_trusts_floats_no_further_than_its_corpus():
    weights = np.float32([0.1, 0.7, 0.3])
    corpora = (dict(zip(["a x", "a y", "b y"], w, strict=True)) for w in (weights, weights * 3))
    A, B = (ec.TextCategory(fit(Corpus.from_weights(w), 2)).operator("a") for w in corpora)
    assert abs(A.to_numpy() - B.to_numpy()).max() > 1e-9
    assert A <= B <= A


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: learn(["a b"]), "Corpus, not list"),
        (lambda c: learn(Corpus.generic("ab", 2)), "subs"),
        (lambda c: learn(c, bond=0), "bond is a whole number"),
        (lambda c: learn(c, seed=0.5), "seed is a whole number"),
        (lambda c: learn(c, classes=2), "classes is a whole number of at least 3"),
        (lambda c: fit(c, 1).log_likelihood("a b"), "Corpus, not str"),
        (lambda c: fit(c, 1).log_likelihood(Corpus.from_sequences(["a b c"])), "2 and 3"),
        (
            lambda c: fit(c, 1).log_likelihood(Corpus.from_sequences(["x y"]), skip_unknown=True),
            "every sequence",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call(Corpus.from_sequences(["a b"]))


def test_too_much_is_refused(shared, monkeypatch):
    corpus = oracle.random_corpus([30] * 8, 200)
    with pytest.raises(TooLarge, match="smaller bond"):
        learn(corpus, bond=5000)
    with pytest.raises(TooLarge, match="classes"):
        learn(corpus, classes=10**5)
    monkeypatch.setattr(contraction, "MAX_CONTRACTION", 50)
    with pytest.raises(TooLarge, match="limit"):
        _ = pickle.loads(pickle.dumps(shared)).tensors
