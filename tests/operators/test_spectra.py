"""Spectra, entropy, fidelity and the two categories, against dense floats and worked values."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import I, Matrix, diag, eye, ones, sqrt

import enrichcat as ec
from enrichcat import PositiveOperator, fidelity
from enrichcat.scalars import is_exact

from . import oracle
from .test_sparse import text_like

D, G = ec.OperatorCategory(), ec.GradedOperatorCategory()
row = st.lists(st.sampled_from([0, 1, 1, 2, 4]), min_size=3, max_size=3).filter(any)
operators = st.lists(row, min_size=1, max_size=3).map(oracle.of_rows)


def assert_spectrum(A, pairs):
    matrix, values = A.to_numpy(), np.array([float(x) for x, _ in pairs])
    vectors = np.array([[complex(v.get(x, 0)) for x in A.basis] for _, v in pairs]).T
    assert np.allclose(values, np.linalg.eigvalsh(matrix)[::-1][: len(pairs)])
    assert np.allclose(matrix @ vectors, vectors * values)
    assert np.allclose(vectors.conj().T @ vectors, np.eye(len(pairs)))


def root(matrix):
    values, vectors = np.linalg.eigh(matrix / matrix.trace())
    return vectors * np.sqrt(np.where(values > 1e-13, values, 0)) @ vectors.conj().T


def test_the_worked_spectrum():
    corpus = ec.Corpus.from_sequences(["orange fruit", "green fruit", "purple vegetable"])
    assert corpus.reduced_density([0]).spectrum() == [
        (Fraction(2, 3), {"green": sqrt(2) / 2, "orange": sqrt(2) / 2}),
        (Fraction(1, 3), {"purple": 1}),
    ]


@pytest.mark.parametrize(
    "matrix",
    [
        eye(4) + ones(4),
        [[2, I], [-I, 3]],
        [[2, 1, 0], [1, 3, 1], [0, 1, 5]],
        diag(1, 1, 0),
        [[4, sqrt(2) + sqrt(3)], [sqrt(2) + sqrt(3), 3]],
    ],
)
def test_exact_spectra(matrix):
    A = PositiveOperator(matrix)
    pairs = A.spectrum()
    assert is_exact(pairs) and len(pairs) == A.rank()
    assert_spectrum(A, pairs)


@pytest.mark.slow
@settings(max_examples=15)
@given(operators, operators)
def test_exact_answers_agree_with_floats(A, B):
    assert_spectrum(A, A.spectrum())
    assert_spectrum(A * 1.0, (A * 1.0).spectrum())
    expected = np.linalg.svd(root(A.to_numpy()) @ root(B.to_numpy()))[1].sum() ** 2
    assert float(fidelity(A, B)) == pytest.approx(expected) == fidelity(A * 1.0, B)
    k = G.hom(A, B)
    assert is_exact(k) and float(k) == pytest.approx(G.hom(A * 1.0, B))
    assert G.hom_at_least(A, B, k) and not G.hom_at_least(A, B, k + Fraction(1, 10**30))


@pytest.mark.parametrize("shape", [(3, 12), (12, 3)])
def test_complex_floats(shape):
    a, b = np.random.default_rng(0).normal(size=(2, *shape, 2)) @ [1, 1j]
    A, B = PositiveOperator.from_vectors(a), PositiveOperator.from_vectors(b)
    assert A.rank() == len(A.spectrum()) == 3
    assert_spectrum(A, A.spectrum())
    expected = np.linalg.svd(root(A.to_numpy()) @ root(B.to_numpy()))[1].sum() ** 2
    assert fidelity(A, B) == pytest.approx(expected)
    k = G.hom(A + B, 10 * B)
    assert G.hom_at_least(A + B, 10 * B, k) and not G.hom_at_least(A + B, 10 * B, 1.001 * k)


def test_a_large_operator():
    A, B = (oracle.of_rows(text_like(seed, 400), dtype=np.int64) for seed in (0, 1))
    pairs = A.spectrum(5)
    assert len(pairs) == 5
    assert_spectrum(A, pairs)
    values = np.linalg.eigvalsh(A.normalized().to_numpy())
    assert A.entropy() == pytest.approx(-sum(x * math.log(x) for x in values if x > 0))
    expected = np.linalg.svd(root(A.to_numpy()) @ root(B.to_numpy()))[1].sum() ** 2
    assert fidelity(A, B) == pytest.approx(expected)


@pytest.mark.slow
def test_weights_beyond_every_float():
    A = oracle.of_rows([[10**400, sqrt(2)], [1, 0]], Fraction(1, 10**400))
    assert A.rank() == 2
    assert float(A.spectrum(1)[0][0]) == pytest.approx(1)


def test_a_rational_fidelity_is_a_fraction():
    A = PositiveOperator([[2, 1, 0], [1, 3, 1], [0, 1, 5]])
    assert repr(fidelity(A, 2 * A)) == "Fraction(1, 1)"
    assert fidelity(PositiveOperator([[2, 1], [1, 2]]), PositiveOperator(diag(1, 3))) == Fraction(
        7, 8
    )


def test_entropy_normalises_first():
    assert PositiveOperator.diagonal([3, 3]).entropy() == pytest.approx(math.log(2))
    assert PositiveOperator.pure([1, 2]).entropy() == 0


def test_the_worked_graded_homs():
    assert G.hom(
        PositiveOperator(Matrix([[2, 1], [1, 2]]) / 4), PositiveOperator(ones(2) / 2)
    ) == Fraction(3, 4)
    assert G.hom(PositiveOperator(diag(1, 0)), PositiveOperator(eye(2))) == 0
    assert G.hom(PositiveOperator([[2, 1], [1, 1]]), PositiveOperator(eye(2))) == (3 - sqrt(5)) / 2
    weights = {"a u x": 1, "a u y": 2, "b u x": 3, "b u y": 1, "a v x": 2, "b v y": 1}
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_weights(weights)), normalized=True)
    assert G.hom(rho("u"), rho("a u")) == Fraction(3, 7)
    assert G.hom(rho("a u"), rho("u")) == 0


def test_homs_at_zero():
    zero, one = PositiveOperator([[0]]), PositiveOperator([[1]])
    pairs = [(zero, zero), (one, zero), (zero, one)]
    assert (D.homs(pairs), G.homs(pairs)) == ([1, 0, 0], [1, 1, 0])


@pytest.mark.slow
@pytest.mark.parametrize("category", [D, G, ec.LoewnerOrder()])
@pytest.mark.parametrize("scale", [1, 1.0])
def test_the_laws(category, scale):
    matrices = [
        eye(2),
        ones(2),
        diag(1, 0),
        diag(0, 0),
        [[3, 1], [1, 2]],
        [[5, sqrt(2)], [sqrt(2), 4]],
    ]
    assert ec.check(category, [scale * PositiveOperator(m) for m in matrices]).verdict == "tested"


def test_only_operators_are_objects():
    assert "dog" not in D
    with pytest.raises(ec.InvalidInput, match="PositiveOperator"):
        D.hom("dog", "cat")
