"""The generic machinery, on the paper's own categories."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from enrichcat import (
    NEG_LOG,
    Corpus,
    DensityFunctor,
    FullyFaithful,
    Functor,
    GradedOperatorCategory,
    LoewnerOrder,
    OperatorCategory,
    PositiveOperator,
    Preorder,
    TextCategory,
    check,
)
from enrichcat.strategies import corpora, loewner_chains, positive_operators
from enrichcat.testing import assert_laws
from tests.prose import prose

from .models import DOGS, places


class Gapped(Preorder):
    """s ≤ t when t has the words of s in order, with any gaps."""

    def leq(self, s, t):
        rest = iter(t)
        return all(word in rest for word in s)


@pytest.fixture(scope="module")
def dogs():
    return TextCategory(Corpus.from_sequences(DOGS))


def test_the_metric_space_of_phrases(dogs):
    metric = dogs.change_base(NEG_LOG)
    assert metric.hom("dog", "black dog") == sympy.log(sympy.Rational(3, 2))
    assert check(metric).verdict == "proved"
    assert check(DensityFunctor(dogs).change_base(NEG_LOG)).verdict == "proved"


def test_the_density_functor_is_not_full(dogs):
    pair = dogs.restrict(["dog", "black cat"])
    rho = DensityFunctor(dogs)
    assert check(FullyFaithful(rho)).verdict == "refuted"
    found = check(FullyFaithful(Functor(pair, rho.target, rho))).counterexamples[0]
    assert (found.objects, found.left) == ((("dog",), ("black", "cat")), 0)
    assert found.right == Fraction(1, 3)


def test_the_density_functor_composes(dogs):
    both = dogs.identity() >> DensityFunctor(dogs) >> OperatorCategory().identity()
    assert dogs == TextCategory(dogs.state) != TextCategory(dogs.state, containment="prefix")
    assert check(both).verdict == check(both.op()).verdict == "proved"


def test_a_functor_that_swaps_two_operators_is_refuted(dogs):
    rho, swap = DensityFunctor(dogs), {("dog",): ("cat",), ("cat",): ("dog",)}
    report = check(Functor(dogs, rho.target, lambda s: rho(swap.get(s, s))))
    assert (("dog",), ("black", "dog")) in places(report)


def test_a_restriction_loses_the_generating_arrows(dogs):
    rho, ends = DensityFunctor(dogs), dogs.restrict(["dog", "small black dog"])
    wrong = Functor(ends, rho.target, {"dog": rho("cat"), "small black dog": rho("white dog")})
    assert places(check(wrong)) == [(("dog",), ("small", "black", "dog"))]


def test_a_gapped_containment_is_checked_across_its_gaps():
    corpus = Corpus.from_sequences(["a x b y", "a b z w"])
    text = TextCategory(corpus, containment=Gapped())
    rho = DensityFunctor(text)
    assert check(text).verdict == check(rho).verdict == "proved"
    short, gapped = ("a", "b"), ("a", "x", "b")
    # Right for every run inside a phrase, and wrong only where a gap opens.
    runs = DensityFunctor(TextCategory(corpus, containment="anywhere"))
    assert check(runs).verdict == "proved"
    assert (short, gapped) in places(check(Functor(text, rho.target, runs)))


@pytest.mark.slow
def test_thousands_of_phrases_are_proved_by_their_sparse_homs():
    text = TextCategory(Corpus.from_text(prose(200)))
    assert len(text.objects()) > 3000
    some = text.restrict(text.objects()[1:])
    for category in (some, some.op(), some.support(), text.order):
        report = check(category)
        assert (report.verdict, report.method) == ("proved", "a table of the homs above bottom")
    assert check(some.change_base(NEG_LOG), budget=200).verdict == "tested"


@settings(max_examples=15)
@given(corpora(), st.sampled_from(["suffix", "prefix", "anywhere", Gapped()]))
def test_text_categories_pass_their_laws(corpus, containment):
    text = TextCategory(corpus, containment=containment)
    for thing in (text, text.order, DensityFunctor(text)):
        assert assert_laws(thing).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("category", [LoewnerOrder(), OperatorCategory(), GradedOperatorCategory()])
def test_operator_categories_pass_their_laws(category):
    few = settings(max_examples=15)
    assert assert_laws(category, chains=loewner_chains(), settings=few)
    assert assert_laws(category, objects=loewner_chains(max_size=1), settings=few)
    assert assert_laws(category, objects=positive_operators(max_size=2), settings=few)


def test_operators_can_be_objects_of_a_restriction():
    some = [PositiveOperator.diagonal(d) for d in ([2, 1], [1, 1], [1, 0], [1, 1])]
    C = OperatorCategory().restrict(some)
    assert len(C.objects()) == 3 and check(C).verdict == "proved"
