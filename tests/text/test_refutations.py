"""The checker can fail, and says where."""

from fractions import Fraction

import pytest

import enrichcat as ec
from enrichcat.theory import backend_of
from tests.prose import prose
from tests.text.oracle import ENTANGLED, gapped


def named(report, law=None):
    assert report.verdict == "refuted"
    found = [c for c in report.counterexamples if law in (None, c.law)]
    return {tuple(" ".join(map(str, s)) for s in c.objects) for c in found}


def test_a_functor_that_swaps_two_operators(dogs):
    swap = {("dog",): "cat", ("cat",): "dog"}

    class Swapped(ec.DensityFunctor):
        def __call__(self, s):
            return super().__call__(swap.get(s, s))

    rho = ec.DensityFunctor(dogs)
    for functor in (Swapped(dogs), ec.Functor(dogs, rho.target, lambda s: rho(swap.get(s, s)))):
        assert ("dog", "black dog") in named(ec.check(functor), "functoriality")


def test_a_functor_that_keeps_the_diagonal_but_not_the_order(entangled):
    class Dephased(ec.DensityFunctor):
        def __call__(self, s):
            rho = super().__call__(s)
            return rho.trace() * ec.PositiveOperator.diagonal(rho.born()) if s == ("v",) else rho

    weights = {**ENTANGLED, "a v y": 5}
    report = ec.check(Dephased(ec.TextCategory(ec.Corpus.from_weights(weights))))
    assert named(report) == {("v", "a v")}
    assert ec.check(Dephased(entangled)).verdict == "proved"  # there ρ_v is diagonal already


@pytest.mark.parametrize("pair", [("dog", "black dog"), ("dog", "small black dog"), ("dog", "cat")])
def test_a_subclass_that_changes_one_hom(dogs, pair):
    class Changed(ec.TextCategory):
        def hom(self, s, t):
            return 1 if (" ".join(s), " ".join(t)) == pair else super().hom(s, t)

    changed = Changed(dogs.state)
    assert named(ec.check(ec.DensityFunctor(changed))) == {pair}
    assert changed.homs([tuple(tuple(s.split()) for s in pair)]) == [1]
    assert backend_of(changed).branches() is None


def test_a_hom_changed_on_one_instance(dogs):
    dogs.hom = lambda s, t: 1
    assert ec.check(ec.DensityFunctor(dogs)).verdict == "refuted"


def test_a_changed_target(dogs):
    class Stingy(ec.OperatorCategory):
        def hom(self, a, b):
            return super().hom(a, b) ** 2

    rho = ec.DensityFunctor(dogs)
    rho.target = Stingy()
    assert ("dog", "black dog") in named(ec.check(rho))


def test_the_mixed_reading():
    class Mixed(ec.TextCategory):
        def hom(self, s, t):
            inside = f" {' '.join(s)} " in f" {' '.join(t)} "
            return self.probability(t) / self.probability(s) if inside else 0

    text = Mixed(ec.Corpus.from_sequences(["a b x", "a b x", "c a y"]))
    report = ec.check(text)
    assert named(report) == {("a", "a b")}
    assert report.counterexamples[0].left == 2
    for normalized in (False, True):
        assert ("a", "a b") in named(ec.check(ec.DensityFunctor(text, normalized)))


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("phrase", ["the", "of the", "the object of the"])
@pytest.mark.parametrize("change", [1, -1])
def test_one_damaged_count(containment, phrase, change, small_shards):
    text = ec.TextCategory(ec.Corpus.from_text(prose()), containment)
    place = text.index.locate(text.canonical(phrase))
    text.index.forest.shards[place.shard].levels[place.length - 1].weights[place.node] += change
    for normalized in (False, True):
        assert named(ec.check(ec.DensityFunctor(text, normalized))) == {(phrase,)}


@pytest.mark.parametrize("containment", ["suffix", "anywhere"])
def test_no_damage_to_any_array_gives_a_wrong_proof(containment):
    """After each change of one number, a proof must agree with trying every case."""

    class Plain(ec.DensityFunctor):
        def __call__(self, s):
            return super().__call__(s)

    text = ec.TextCategory(ec.Corpus.from_weights(ENTANGLED), containment)
    [shard] = text.index.forest.shards
    parts = (*shard.levels, shard.matrix, shard.links)
    arrays = [a for part in parts for a in part if a is not None]
    arrays = [array for array in arrays if array.flags.writeable]
    verdicts = set()
    for array, i, change in ((a, i, c) for a in arrays for i in range(len(a)) for c in (1, -1)):
        array[i] += change
        text.index._amplitudes.clear()
        verdicts.add(verdict := ec.check(ec.DensityFunctor(text)).verdict)
        assert verdict != "proved" or ec.check(Plain(text)).verdict == "proved"
        array[i] -= change
    assert verdicts >= {"refuted", "undecided"}


def test_huge_weights_stay_exact():
    big = 10**30
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": big, "b u x": 1, "b u y": big + 1}))
    assert text.hom("u", "a u") == Fraction(big, 2 * big + 2)
    assert ec.check(ec.DensityFunctor(text)).verdict == "proved"
    text.index.forest.shards[0].levels[0].weights[0] += 1
    assert named(ec.check(ec.DensityFunctor(text))) == {("u",)}


def test_floats_and_subsets_are_only_tested(dogs):
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": 0.1, "a u y": 0.2, "b u x": 0.7}))
    assert text.hom("u", "a u") == pytest.approx(0.3)
    assert ec.check(ec.DensityFunctor(text)).verdict == "tested"
    assert ec.check(ec.DensityFunctor(dogs), objects=["dog", "black dog"]).verdict == "tested"


def test_a_containment_that_is_no_preorder():
    def neighbours(s, t):
        return t[-len(s) :] == s and len(t) - len(s) <= 1

    text = ec.TextCategory(ec.Corpus.from_sequences(["a b c x", "d b c y"]), neighbours)
    assert ("c",) not in text.objects()
    assert ec.check(text.order, objects=["c", "b c", "a b c"]).verdict == "refuted"


def test_gapped_phrases(dogs):
    text = ec.TextCategory(dogs.state, gapped)
    assert text.hom("small", "small dog") == Fraction(2, 3)
    assert ec.check(text).verdict == ec.check(ec.DensityFunctor(text)).verdict == "proved"
