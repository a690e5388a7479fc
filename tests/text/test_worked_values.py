"""The paper's examples, and some whose operators are not diagonal."""

from fractions import Fraction as F
from itertools import product

import pytest
import sympy
from sympy import Matrix, diag, sqrt

import enrichcat as ec
from tests.text.oracle import EXAMPLE_1, equal


def test_example_1():
    corpus = ec.Corpus.from_sequences(EXAMPLE_1)
    first = corpus.reduced_density([0]).to_sympy(basis=["big", "tall", "cold", "chilly"])
    assert 4 * first == Matrix([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]])
    assert 2 * corpus.reduced_density([-1]).to_sympy() == diag(1, 1)
    assert set(corpus.amplitudes().values()) == {F(1, 2)}
    assert corpus.projector().partial_trace([0]) == corpus.reduced_density(0)


def test_example_2_operators(dogs):
    rho = ec.DensityFunctor(dogs)
    table = {
        (2, 1): ["dog"],
        (0, 2): ["cat"],
        (1, 1): ["black dog"],
        (1, 0): ["white dog", "small black dog", "small white dog"],
        (0, 1): ["black cat", "white cat", "big black dog", "big white cat", "small black cat"],
    }
    for diagonal, phrases in table.items():
        for s in phrases:
            assert 5 * rho(s).to_sympy() == diag(*diagonal)
    assert set(dogs.objects()) == {tuple(s.split()) for group in table.values() for s in group}
    assert rho("dog").basis == ("barks", "runs")
    assert 5 * dogs.state.reduced_density([-1]).to_sympy() == diag(2, 3)


def test_example_2_homs(dogs):
    rho, pairs = ec.DensityFunctor(dogs), list(product(dogs.objects(), repeat=2))
    assert len(dogs.objects()) == 11
    assert sum(hom != 0 for hom in dogs.homs(pairs)) == 25
    assert sum(rho.target.hom(rho(s), rho(t)) != 0 for s, t in pairs) == 59
    assert rho.decompose("dog") == {("black", "dog"): F(2, 3), ("white", "dog"): F(1, 3)}
    assert dogs.hom("dog", "black cat") == 0
    assert rho.target.hom(rho("dog"), rho("black cat")) == F(1, 3)
    unit = ec.DensityFunctor(dogs, normalized=True)
    assert unit.target.hom(unit("dog"), unit("white dog")) == F(2, 3)


def test_operators_that_are_not_diagonal(entangled):
    rho, unit = ec.DensityFunctor(entangled), ec.DensityFunctor(entangled, normalized=True)
    off = sqrt(2) + sqrt(3)
    assert equal(10 * rho("u").to_sympy(), [[4, off], [off, 3]])
    assert equal(10 * rho("a u").to_sympy(), [[1, sqrt(2)], [sqrt(2), 2]])
    assert equal(10 * rho("v").to_sympy(), diag(2, 1))
    assert entangled.hom("u", "a u") == rho.target.hom(rho("u"), rho("a u")) == F(3, 7)
    assert all(rho("v")[y, y] <= rho("u")[y, y] for y in "xy")
    assert rho.target.hom(rho("u"), rho("v")) == 0
    assert unit.target.hom(unit("u"), unit("a u")) == F(3, 7)
    assert unit.target.hom(unit("a u"), unit("u")) == 0


def test_symbolic_weights():
    p, q, r = sympy.symbols("p q r", positive=True)
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": p, "a u y": q, "b u x": r}))
    rho = ec.DensityFunctor(text)
    expected = Matrix([[p + r, sqrt(p * q)], [sqrt(p * q), q]])
    assert sympy.simplify((p + q + r) * rho("u").to_sympy() - expected).is_zero_matrix
    assert sympy.simplify(text.hom("u", "a u") - (p + q) / (p + q + r)) == 0
    assert ec.check(rho).verdict == "proved"
    assert ec.TextCategory(text.state.subs({p: 1, q: 2, r: 3})).hom("u", "a u") == F(1, 2)


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.slow
def test_every_distribution_of_full_support(containment, normalized):
    text = ec.TextCategory(ec.Corpus.generic("ab", 4), containment)
    assert len(text.state) == len(text.index.total.free_symbols) == 16
    assert ec.check(ec.DensityFunctor(text, normalized)).verdict == "proved"


def test_a_proof_names_its_domain_which_is_not_empty():
    p = sympy.Symbol("p")
    corpus = ec.Corpus.from_weights({"a u x": p, "b u y": 1 - p})
    report = ec.check(ec.DensityFunctor(ec.TextCategory(corpus)))
    assert report.verdict == "proved"
    assert "1 - p > 0" in report.domain
    with pytest.raises(ec.InvalidInput):
        corpus.subs({p: 2})
    with pytest.raises(ec.InvalidInput):
        ec.Corpus.from_weights({"a u x": p - 1, "b u y": 1 - p})


def test_spectrum_of_the_fruit():
    corpus = ec.Corpus.from_sequences(["orange fruit", "green fruit", "purple vegetable"])
    (first, shared), (second, alone) = corpus.reduced_density(0).spectrum()[:2]
    assert (first, second) == (F(2, 3), F(1, 3))
    assert shared["orange"] == shared["green"] == 1 / sqrt(2)
    assert alone["purple"] == 1


def test_a_symbol_may_stand_for_an_expression_that_is_positive_on_the_domain():
    p, q = sympy.symbols("p q", positive=True)
    corpus = ec.Corpus.from_weights({"a b": p, "b b": q}).subs({p: 1 - q})
    assert corpus.weights() == {("a", "b"): 1 - q, ("b", "b"): q}
    with pytest.raises(ec.InvalidInput, match="outside"):
        corpus.subs({q: 2})
