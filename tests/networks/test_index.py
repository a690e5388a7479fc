from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrichcat import (
    Corpus,
    DensityFunctor,
    InvalidInput,
    MatrixProductState,
    TextCategory,
    TooLarge,
    UnknownObject,
    check,
    check_paper,
    loewner,
)
from enrichcat.theory import backend_of
from tests.prose import prose

from . import oracle

fit = MatrixProductState.fit
CONTAINMENTS = ["suffix", "prefix"]


@pytest.mark.slow
@given(oracle.corpora(), st.sampled_from(CONTAINMENTS), st.data())
def test_a_large_bond_gives_the_exact_operators(corpus, containment, data):
    some = st.lists(st.sampled_from(range(corpus.length)), min_size=1, max_size=2, unique=True)
    sites = data.draw(st.just([-1]) | some.filter(lambda sites: len(sites) < corpus.length))
    exact = TextCategory(corpus, containment, sites)
    text = TextCategory(fit(corpus, bond=len(corpus)), containment, sites)
    for s in (s for k in range(text.depth) for s in product("abc", repeat=k + 1)):
        assert (s in text) == (s in exact)
        if s in exact:
            assert text.probability(s) == pytest.approx(float(exact.probability(s)), rel=1e-10)
            assert (text.extensions(s), text.contexts(s)) == (
                exact.extensions(s),
                exact.contexts(s),
            )
            for normalized in (False, True):
                ours, theirs = text.operator(s, normalized), exact.operator(s, normalized)
                assert abs(ours.to_numpy(theirs.basis) - theirs.to_numpy()).max() < 1e-10


@pytest.mark.parametrize("containment", CONTAINMENTS)
@pytest.mark.parametrize("sites", [(4,), (0,), (2,), (3, 4), (0, 4), (3, 1), (4, 0, 2)], ids=str)
def test_a_small_bond_gives_the_operators_of_its_own_dense_state(containment, sites):
    network = fit(oracle.random_corpus((3, 2, 4, 3, 2), 40), bond=3)
    text = TextCategory(network, containment, sites)
    closed = [site for site in range(5) if site not in sites]
    for k in range(1, len(closed) + 1):
        pinned = closed[-k:] if containment == "suffix" else closed[:k]
        for s in product(*(network.alphabets[site] for site in pinned)):
            expected = oracle.density(network, dict(zip(pinned, s, strict=True)), sites)
            assert text.probability(s) == pytest.approx(expected.trace(), abs=1e-13)
            if s in text:
                assert abs(text.operator(s).to_numpy() - expected).max() < 1e-13


def test_a_phrase_that_the_corpus_lacks_has_an_operator():
    corpus = Corpus.from_sequences(["black dog runs", "white dog runs", "black cat runs"])
    assert "white cat" not in TextCategory(corpus)
    rho = DensityFunctor(TextCategory(fit(corpus, bond=1)))
    assert rho("white cat").trace() == pytest.approx(0.0763932)
    assert rho("white cat") <= rho("cat")


def test_rounding_error_is_not_a_phrase_nor_a_continuation():
    corpus = oracle.random_corpus((4, 4, 4, 4), 12)
    exact, text = TextCategory(corpus), TextCategory(fit(corpus, bond=12))
    assert all(text.operator(s).support == exact.operator(s).support for s in exact.objects())
    for s in (next(s for s in product(*text.state.alphabets[:3]) if s not in exact), ("zebra",)):
        assert text.probability(s) == 0
        with pytest.raises(UnknownObject, match="unseen"):
            text.operator(s)


def test_a_long_phrase_is_seen_however_small_its_probability():
    corpus = Corpus.from_weights({(*"a" * (64 - k), *"b" * k): 1e-4**k for k in range(12)})
    text = TextCategory(fit(corpus, bond=12))
    assert text.probability("b " * 5) == pytest.approx(1e-24, rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("containment", CONTAINMENTS)
@pytest.mark.parametrize(
    ("tokenize", "letters", "bond"),
    [("characters", 3000, 6), ("words", 300, 3), ("words", 200, 99)],
)
def test_the_theorems_are_tested_and_never_proved(containment, tokenize, letters, bond):
    corpus = Corpus.from_text(prose(200)[:letters], length=4, tokenize=tokenize)
    text = TextCategory(fit(corpus, bond=bond), containment)
    things = text, DensityFunctor(text), DensityFunctor(text, normalized=True)
    assert {check(thing, budget=150).verdict for thing in things} == {"tested"}


@pytest.mark.slow
@pytest.mark.parametrize("containment", CONTAINMENTS)
def test_the_whole_paper_is_tested(containment):
    text = TextCategory(fit(oracle.random_corpus((4, 4, 4, 4, 4), 30), bond=4), containment)
    reports = check_paper(text)
    assert {"Lemma 3.1", "Theorem 5.1"} <= reports.keys()
    assert {report.verdict for report in reports.values()} == {"tested"}


@pytest.mark.parametrize("containment", CONTAINMENTS)
@pytest.mark.parametrize("normalized", [False, True])
def test_phrases_about_the_noise_floor_refute_nothing(containment, normalized):
    random = Random(1)
    every = product("abc", repeat=4)
    weights = {s: 10 ** -(random.uniform(0, 4) + 14 * s[:3].count("c")) for s in every}
    text = TextCategory(fit(Corpus.from_weights(weights), bond=4), containment)
    every = [s for k in (1, 2, 3) for s in product("abc", repeat=k)]
    seen = [s for s in every if s in text]
    assert 3 < len(seen) < len(every)
    assert check(DensityFunctor(text, normalized), objects=seen).verdict == "tested"


def test_a_network_that_is_not_canonical_is_refuted():
    network = fit(oracle.random_corpus((3, 3, 3, 3), 30), bond=3)
    first, *rest = network.tensors
    chain = [first, rest[0] * np.array([1, 2, 3]), *rest[1:]]
    wrong = MatrixProductState(chain, network.alphabets, network.splitter, network.discarded)
    assert check(DensityFunctor(TextCategory(wrong)), budget=100).verdict == "refuted"


def test_random_contexts_follow_their_generator_alone():
    text = TextCategory(fit(oracle.random_corpus((5, 5, 5, 5), 99), bond=3))
    first, again, other = (
        [backend_of(text).chain(random, 2) for _ in range(99)] for random in map(Random, (0, 0, 1))
    )
    assert first == again != other


def test_what_a_network_cannot_do_is_a_clear_error():
    network = fit(Corpus.from_sequences(f"a{i} b{i} c{i} d" for i in range(1100)), bond=1)
    for containment in ("anywhere", lambda s, t: s == t):
        with pytest.raises(InvalidInput, match="suffix and prefix"):
            TextCategory(network, containment)
    with pytest.raises(TooLarge, match="1,210,000 continuations"):
        TextCategory(network, open_sites=(0, 1))
    with pytest.raises(InvalidInput, match="does not list its objects"):
        TextCategory(network).homs_from("c1")


@pytest.mark.parametrize("containment", CONTAINMENTS)
@pytest.mark.parametrize("sites", [(-1,), (0, -1), (1,)], ids=str)
def test_the_order_is_that_of_the_dense_matrices(containment, sites):
    text = TextCategory(fit(oracle.random_corpus((3, 3, 3, 5), 60), bond=3), containment, sites)
    phrases = [s for k in (1, 2) for s in product(["w0", "w1", "w2"], repeat=k)]
    answers = set()
    for A, B in product(map(text.operator, phrases), repeat=2):
        difference, answer = A.to_numpy() - B.to_numpy(), loewner(B, A)
        answers.add(answer.holds)
        assert answer.holds == (np.linalg.eigvalsh(difference)[0] > -1e-12)
        if not answer.holds:
            v = np.array([answer.witness.get(x, 0) for x in A.basis])
            assert v @ difference @ v < 0
    assert answers == {True, False}


def test_too_many_contexts_are_refused():
    network = fit(Corpus.from_text(prose(200)[:9000], 6, tokenize="characters"), bond=4)
    with pytest.raises(TooLarge, match="too many contexts"):
        TextCategory(network).contexts("e")
