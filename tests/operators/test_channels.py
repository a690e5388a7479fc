"""Channels, tensor products and partial traces, against dense matrices."""

import copy
import pickle
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest
import sympy
from sympy import I, Matrix, Rational, Symbol, eye, sqrt

import enrichcat as ec
from enrichcat import Channel, PositiveOperator, check
from enrichcat.scalars import Domain

D = ec.OperatorCategory()
WEIGHTS = {"a u x": 1, "a u y": 2, "b u x": 3, "b u y": 1, "a v x": 2, "b v y": 1}
g, t = Symbol("g", positive=True), Symbol("t", real=True)
DAMPING = [[[1, 0], [0, sqrt(1 - g)]], [[0, sqrt(g)], [0, 0]]]


def operators():
    """On x, y and z: one of each way in which an operator is held."""
    rows = PositiveOperator.pure({"x": 1, "y": 2, "z": 3})
    vectors = PositiveOperator.from_vectors([[1, I, 2], [0, 1, -1]], "xyz")
    matrix = PositiveOperator([[2, 1, 0], [1, 2, I], [0, -I, 2]], "xyz")
    floats = PositiveOperator(matrix.to_numpy() / 3, "xyz")
    symbolic = PositiveOperator.from_vectors([[t, 1, t - 1]], "xyz")
    weights = PositiveOperator.pure({"x": g, "y": 1, "z": 1})
    return [rows, vectors, matrix, floats, symbolic, weights, rows / 3 + matrix, 0 * rows]


EACH = pytest.mark.parametrize("A", operators())


def assert_is(A, matrix, basis=None):
    gap = (A.to_sympy(basis) - matrix).subs({g: Rational(1, 3), t: 5})
    assert set(A.support) <= set(basis or A.basis)
    if A.exact:
        assert gap.expand().is_zero_matrix
    else:
        assert abs(np.array(gap, complex)).max() < 1e-12


def conjugated(kraus, A):
    return sum((K * A.to_sympy() * K.H for K in kraus), sympy.zeros(kraus[0].rows))


def unit(i, j, height=3):
    return Matrix(height, 3, lambda *at: int(at == (i, j)))


@EACH
@pytest.mark.parametrize("numbers", [[0, 1, -2, sqrt(2), I], [0, 0.5, 1j], [0, 1, t]])
def test_kraus_operators(A, numbers):
    random = Random(0)
    kraus = [Matrix(2, 3, lambda *_: random.choice(numbers)) for _ in range(3)]
    assert_is(Channel(kraus, "xyz", "uv")(A), conjugated(kraus, A), "uv")


@EACH
def test_the_named_channels(A):
    matrix, p = A.to_sympy(), Rational(1, 4)
    assert_is(Channel.dephasing()(A), conjugated([unit(i, i) for i in range(3)], A))
    assert_is(Channel.depolarizing("xyz", p)(A), (1 - p) * matrix + p * matrix.trace() * eye(3) / 3)
    merge = [unit(0, 0, 2), unit(1, 1, 2), unit(1, 2, 2)]
    assert_is(Channel.relabel({"x": "a", "y": "z"})(A), conjugated(merge, A), "az")


@EACH
def test_other_labels_pass_through(A):
    rest = unit(1, 1) + unit(2, 2)
    assert_is(Channel.dephasing("x")(A), conjugated([unit(0, 0), rest], A))
    assert_is(Channel.depolarizing("x", Fraction(1, 2))(A), conjugated([unit(0, 0), rest], A))
    image = Channel([[[2]]], "x", "y")(A)
    assert_is(image, conjugated([2 * unit(1, 0), 2 * rest], A)[1:, 1:], "yz")
    assert Channel.dephasing("w")(A).isclose(A)


def test_dephasing_adds_a_hom():
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_weights(WEIGHTS)))
    dephased = rho >> Channel.dephasing("xy")
    assert D.hom(rho("u"), rho("v")) == 0
    assert D.hom(dephased("u"), dephased("v")) == Fraction(3, 7)
    assert check(dephased).verdict == check(dephased, plain=True).verdict == "proved"


LAWFUL = [
    Channel([[[0, 2], [2, 0]]]),
    Channel([[[0, 0], [0, 0]]]),
    Channel([[[1, 0]], [[0, 1]]]),
    Channel([Matrix([[1, I], [I, 1]]) / sqrt(2)], "xy"),
    Channel(DAMPING, domain=Domain.where_positive([1 - g])),
    Channel([[[1, 0], [0, 2]]], graded=True),
    Channel.dephasing(),
    Channel.dephasing(3, graded=True),
    Channel.depolarizing("xyz", t),
    Channel.relabel({"x": "y"}),
    Channel.relabel({"x": "y"}) >> Channel([[[0, 1], [1, 0]]], "xy"),
]


@pytest.mark.parametrize("channel", LAWFUL, ids=repr)
def test_proved_and_a_value(channel):
    assert check(channel).verdict == "proved"
    for twin in pickle.loads(pickle.dumps(channel)), copy.deepcopy(channel):
        assert twin == channel
        assert (twin.domain, hash(twin)) == (channel.domain, hash(channel))
    assert LAWFUL.count(channel) == 1


@pytest.mark.parametrize(
    "K",
    [
        [[1, 0], [0, 2]],
        [[1, 0], [0, 0]],
        [[2, 1], [1, 2]],
        [[2, I], [-I, 2]],
        [[1, 0], [0, 1 + Fraction(1, 10**30)]],
        [[1, 0], [0, 1.001]],
        [[2, 1j], [-1j, 2]],
        [[1, 0], [0, g]],
    ],
)
def test_refuted_with_two_operators(K):
    channel = Channel([K])
    report = check(channel)
    assert report.verdict == "refuted"
    failure = report.counterexamples[0]
    A, B = failure.objects
    images = (channel(x).subs(failure.values) for x in (A, B))
    assert D.hom(A, B) > D.hom(*images)
    assert check(Channel([K], graded=True)).verdict in ("proved", "tested")


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.slow
def test_floats_prove_nothing(kind):
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_weights(WEIGHTS)))
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]], kind)
    channels = [Channel([turn], "xy"), Channel([np.eye(2, dtype=kind)], "xy")]
    for channel in [*channels, Channel.depolarizing("xy", kind(0)), Channel([turn], "pq")]:
        assert check(channel).verdict == check(rho >> channel).verdict == "tested"
    assert check(Channel([turn * [1, 2]], graded=True)).verdict == "tested"


def test_an_image_that_cancels_stays_positive():
    v = np.array([0.1, 0.7, 0.3])
    K = np.eye(3) - np.outer(v, v) / (v @ v)
    image = Channel([K])(PositiveOperator(np.outer(v, v)))
    assert 0 * image <= image
    assert image.trace() < 1e-25


def test_a_wrong_channel_loses_its_proof():
    class Squaring(Channel):
        def __call__(self, a):
            return a * a.trace()

    assert check(Squaring([eye(2)])).verdict == "refuted"


def test_a_whole_text():
    random = Random(0)
    words = [f"w{i}" for i in range(3000)]
    lines = [" ".join(random.choices(words, k=20)) for _ in range(1500)]
    text, classes = ec.TextCategory(ec.Corpus.from_text(lines, 3)), {w: w[:2] for w in words[99:]}
    for graded in False, True:
        functor = ec.DensityFunctor(text, graded) >> Channel.relabel(classes, graded=graded)
        assert check(functor, budget=1000).verdict == "proved"
    assert functor([ec.START]).trace() == 1
    assert len(functor([ec.START]).basis) < 120
    uneven = Channel([[[1, 0], [0, 0]]], ["w1", "w2"])
    assert check(ec.DensityFunctor(text) >> uneven, budget=50).verdict != "proved"


def test_kraus_operators_in_frames():
    K = pd.DataFrame([[1, 2], [3, 4]], index=["u", "v"], columns=["y", "x"])
    assert Channel([K, K.iloc[::-1, ::-1]]) == Channel([K.to_numpy()] * 2, "yx", "uv")


@pytest.mark.parametrize(("A", "B"), list(product(operators(), repeat=2))[::3])
def test_a_tensor_product(A, B):
    both = A.tensor(B)
    assert both.basis == tuple(product("xyz", repeat=2))
    assert_is(both, Matrix(sympy.kronecker_product(A.to_sympy(), B.to_sympy())))
    assert_is(both.partial_trace(1), A.to_sympy().trace() * B.to_sympy())


def test_a_partial_trace_without_labels():
    random = np.random.default_rng(0)
    A, B, C = (PositiveOperator.from_vectors(random.integers(-3, 4, (2, n))) for n in (2, 3, 2))
    whole = A.tensor(B).tensor(C)
    assert whole.partial_trace([2, 1], dims=(2, 3, 2)) == A.trace() * C.tensor(B)
    rows = random.normal(size=(5, 12))
    right = np.einsum("ibjb->ij", (rows.T @ rows).reshape(3, 4, 3, 4))
    assert np.allclose(PositiveOperator(rows.T @ rows).partial_trace(0, dims=[3, 4]), right)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Channel([]), "one or more"),
        (lambda: Channel(np.eye(2)), "in brackets"),
        (lambda: Channel(eye(2)), "in brackets"),
        (lambda: Channel([eye(2), eye(3)]), "2×2 and 3×3"),
        (lambda: Channel([eye(2)], "xyz"), "3 inputs"),
        (lambda: Channel([[[1, 0]]], "xy"), "outputs="),
        (lambda: Channel([[[np.nan]]]), "not a number"),
        (lambda: Channel([eye(2)])(PositiveOperator(eye(3))), "sizes 3 and 2"),
        (lambda: Channel([eye(2)])(PositiveOperator(eye(2), "xy")), "has labels"),
        (lambda: Channel.dephasing()(eye(2)), "expected a PositiveOperator"),
        (lambda: Channel.dephasing([]), "some labels"),
        (lambda: Channel.depolarizing(2, 1.5), "between 0 and 1"),
        (lambda: Channel.relabel(str.upper), "new label"),
        (lambda: Channel.relabel({"x": []}), "hashable"),
        (lambda: PositiveOperator(eye(4)).partial_trace(0), "dims="),
        (lambda: PositiveOperator(eye(4)).partial_trace(0, dims=(2, 3)), "product is 4"),
        (lambda: PositiveOperator(eye(2), "xy").partial_trace(0, dims=(2, 1)), "without labels"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(ec.InvalidInput, match=cause):
        make()
