"""A float gets the tolerance of the format in which it came, wherever it goes."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

import enrichcat as ec
from enrichcat import FiniteCategory, PositiveOperator, scalars
from enrichcat.scalars.precision import DOUBLE, HALF, SINGLE, precision_of

SHORT = pytest.mark.parametrize("kind", [np.float32, np.float16])
D, G = ec.OperatorCategory(), ec.GradedOperatorCategory()


def line(kind, size=9):
    """Distances between points on a line, so that half the triangles are tight."""
    x = np.random.default_rng(size).random(size).astype(kind)
    x = x * x * x
    return abs(x[:, None] - x)


@pytest.mark.parametrize(
    ("kind", "precision"), [(np.float64, DOUBLE), (np.float32, SINGLE), (np.float16, HALF)]
)
def test_a_scope_keeps_the_precision(kind, precision):
    with scalars.scope() as seen:
        x = scalars.scalar(kind(0.3))
        assert type(x) is float and x == float(kind(0.3)) and seen.precision is precision
        assert scalars.leq(x * (1 + precision.tolerance / 2), x)
        assert not scalars.leq(x * (1 + precision.tolerance * 2), x)


@SHORT
def test_an_operand_brings_its_precision_outside_any_scope(kind):
    assert scalars.equal(kind(0.1), 0.1) and scalars.equal(Fraction(1, 10), kind(0.1))
    assert scalars.leq(kind(0.1), 0.1) and scalars.leq(0.1, kind(0.1))
    assert not scalars.equal(float(kind(0.1)), 0.1)


def test_the_coarser_precision_wins():
    with scalars.scope() as seen:
        scalars.scalar(np.float16(0.1))
        scalars.scalar(np.float32(0.1))
    assert seen.precision is HALF


@SHORT
@pytest.mark.parametrize("size", [9, 60])
def test_tables_and_constructions(kind, size):
    d = line(kind, size)
    C = FiniteCategory.from_numpy(d, base=ec.COST)
    point = FiniteCategory("x", [[0]], ec.COST)
    made = [
        C,
        C.op(),
        C.restrict(range(8)),
        (C * point).restrict([(i, "x") for i in range(8)]),
        FiniteCategory.of(C.op()),
        FiniteCategory.from_numpy(C.matrix, base=ec.COST),
        FiniteCategory.from_numpy([list(row) for row in d], base=ec.COST),
        FiniteCategory(range(size), dict(np.ndenumerate(d)), ec.COST),
        pickle.loads(pickle.dumps(C)),
        ec.Functor(FiniteCategory.free(d, ec.COST), C, lambda a: a),
        ec.Functor(C, FiniteCategory.free(d, ec.COST), lambda a: a),
        C.identity(),
    ]
    assert [ec.check(each).verdict for each in made] == ["tested"] * len(made)
    assert ec.check(FiniteCategory.from_numpy(d.astype(float), base=ec.COST)).verdict == "refuted"


@SHORT
def test_a_true_failure_is_still_found(kind):
    d = np.array([[0, 1, 2], [1, 0, 1], [2, 1, 0]], kind)
    d[0, 2] *= 1 + 4 * precision_of(d).tolerance
    assert ec.check(FiniteCategory.from_numpy(d, base=ec.COST)).verdict == "refuted"


@SHORT
@pytest.mark.parametrize("plain", [False, True])
def test_a_hom_that_returns_numpy_scalars(kind, plain):
    d = line(kind, 20)

    class Line(ec.EnrichedCategory):
        def objects(self):
            return range(len(d))

        def hom(self, a, b):
            return np.exp(-d[a, b])

    assert ec.check(Line(), plain=plain).verdict == "tested"


@SHORT
def test_whole_numbers_in_a_short_format_prove_nothing(kind):
    for base in ec.UNIT_INTERVAL, ec.TRUTH:
        assert (
            ec.check(FiniteCategory.from_numpy(np.eye(3, dtype=kind), base=base)).verdict
            == "tested"
        )


@pytest.mark.slow
@pytest.mark.parametrize("kind", [np.float32, np.float16, np.complex64])
@pytest.mark.parametrize("size", [4, 300])
def test_operators(kind, size):
    random = np.random.default_rng(size)
    v = random.random(size) + (1j * random.random(size) if kind is np.complex64 else 0)
    matrix = np.outer(v, v.conj())
    A, true = PositiveOperator(matrix.astype(kind)), PositiveOperator(matrix)
    by_vector = PositiveOperator.from_vectors([list(v.astype(kind))])
    for B in A, by_vector, (A + true) / 2, Fraction(1, 3) * A * 3, pickle.loads(pickle.dumps(A)):
        assert B.rank() == len(B.spectrum()) == 1
        assert B.isclose(true)
        assert not true * 0.95 >= B
        assert G.hom(B, 2 * true) == pytest.approx(0.5, rel=0.01)
        assert B.entropy() < 0.001
        assert ec.fidelity(B, true) == pytest.approx(1, abs=0.001)
    with pytest.raises(ec.InvalidInput, match="not positive"):
        PositiveOperator(matrix.astype(kind).astype(complex))


@SHORT
def test_a_partial_trace_and_a_multiple(kind):
    v = np.kron([0.3, 0.7, 0.1], [0.9, 0.2])
    A = PositiveOperator(np.outer(v, v).astype(kind), [(x, y) for x in "abc" for y in "uv"])
    assert A.partial_trace(0).rank() == 1
    B = PositiveOperator([[2, 1], [1, 2]])
    assert (kind(0.1) * B).isclose(B / 10)
    assert not (float(kind(0.1)) * B).isclose(B / 10)


@SHORT
@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
def test_a_corpus(kind, containment):
    weights = {"a u x": 0.1, "a u y": 0.3, "b u x": 0.7, "b u y": 2.1, "c v x": 0.3, "c v y": 0.9}

    def densities(number):
        corpus = ec.Corpus.from_weights({s: number(w) for s, w in weights.items()})
        return ec.DensityFunctor(ec.TextCategory(corpus + corpus, containment))

    rho, as_doubles = densities(kind), densities(lambda w: float(kind(w)))
    assert (3 * rho("b u")).isclose(7 * rho("c v"))
    assert not (3 * as_doubles("b u")).isclose(7 * as_doubles("c v"))
    assert rho.text._precision_ is precision_of(kind(1))
    assert ec.check(rho).verdict == "tested"


def test_a_model():
    def model(p):
        return ec.ContinuationCategory(lambda _: {"a": p, "b": p}, depth=2)

    assert ec.check(model(np.float16(0.501))).verdict == "tested"
    for p in 0.501, np.float32(0.501), np.float16(0.51):
        with pytest.raises(ec.InvalidInput, match="more than 1"):
            model(p)


@SHORT
def test_a_magnitude(kind):
    d = line(kind)
    for t in 1, 1e-4, 1e-12:
        short, long = (FiniteCategory.from_numpy(x, base=ec.COST) for x in (d, d.astype(float)))
        assert ec.magnitude(short, t) == pytest.approx(ec.magnitude(long, t))


@SHORT
def test_a_change_of_base_and_a_composite(kind):
    x = (np.random.default_rng(0).permutation(12) * 0.37).astype(kind)
    C = FiniteCategory.from_numpy(np.exp(-abs(x[:, None] - x)))
    both = C.identity().companion() >> C.identity().conjoint()
    assert ec.check(C.change_base(ec.NEG_LOG)).verdict == ec.check(both).verdict == "tested"


@SHORT
def test_a_saved_corpus(kind, tmp_path):
    ec.Corpus.from_weights({"a b": kind(0.1), "a c": kind(0.3)}).save(tmp_path / "saved")
    text = ec.TextCategory(ec.Corpus.load(tmp_path / "saved"))
    assert text._precision_ is precision_of(kind(1))


@pytest.mark.parametrize(("kind", "spread"), [(np.float32, 1e-3), (np.float64, 1e-8)])
def test_costs_of_probabilities_near_one(kind, spread):
    points = np.random.default_rng(0).random(20) * spread
    C = ec.FiniteCategory(range(20), np.exp(-abs(points[:, None] - points)).astype(kind))
    assert ec.check(C).verdict == ec.check(C.change_base(ec.NEG_LOG)).verdict == "tested"
