"""A corpus's relation between contexts and continuations."""

import pickle
from fractions import Fraction

import pytest

import enrichcat as ec
from tests.text.oracle import EXAMPLE_2


def test_the_proper_concepts_are_the_supports_of_the_eigenvectors():
    corpus = ec.Corpus.from_sequences(["orange fruit", "green fruit", "purple vegetable"])
    least, *proper, greatest = corpus.relation().nucleus().objects()
    assert not least.extent.support and not greatest.intent.support
    for site, supports in enumerate(zip(*((c.extent, c.intent) for c in proper), strict=True)):
        vectors = (vector for _, vector in corpus.reduced_density(site).spectrum())
        assert {frozenset(f.support) for f in supports} == set(map(frozenset, vectors))


@pytest.mark.parametrize("sites", [-1, 0, (3, 1)])
def test_values_are_conditional_probabilities(sites):
    corpus = ec.Corpus.from_sequences([*EXAMPLE_2, "big black dog barks", "big black dog runs"])
    P, graded, opened = (
        corpus.relation(sites),
        corpus.relation(sites, graded=True),
        corpus.sites(sites),
    )
    rows = [
        ([w for i, w in enumerate(s) if i not in opened], [s[i] for i in opened], weight)
        for s, weight in corpus.weights().items()
    ]
    for context, continuation, weight in rows:
        total = sum(other for s, _, other in rows if s == context)
        assert graded(" ".join(context), continuation) == Fraction(weight, total)
        assert P(context, " ".join(continuation)) is True
    assert P.matrix.sum() == len(rows)
    assert {ec.check(each).verdict for each in (P, graded, P.source)} == {"proved"}
    assert pickle.loads(pickle.dumps(P)) == P == corpus.relation(sites)


def test_floats_and_bad_input():
    corpus = ec.Corpus.from_weights({"a x": 0.5, "a y": 1.5})
    assert ec.check(corpus.relation(graded=True)).verdict == "tested"
    with pytest.raises(ec.InvalidInput, match="leave no context"):
        corpus.relation((0, 1))
    with pytest.raises(ec.UnknownObject):
        corpus.relation()("b", "x")
