"""A float answer is right or refused, at any scale and with any multiplicities."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sympy import Symbol

import enrichcat as ec
from enrichcat import PositiveOperator, fidelity, scalars
from enrichcat.scalars.precision import DOUBLE, SINGLE, precision_of

from . import oracle

G = ec.GradedOperatorCategory()


def spider(legs, length):
    """Equal paths from one centre, so that most eigenvalues are repeated for each leg but one."""
    rows = np.zeros((legs * length, legs * length + 1), dtype=np.int64)
    for i, row in enumerate(rows):
        row[[i if i % length else 0, i + 1]] = 1, 2
    return rows


@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
@pytest.mark.parametrize("turn", [0, 1j])
def test_a_spectrum_with_many_copies(scale, turn):
    rows = np.sqrt(spider(15, 20)) * np.exp(turn * np.arange(301))
    matrix = rows.T @ rows.conj()
    A = PositiveOperator.from_vectors(rows * scale)
    pairs = A.spectrum(20)
    values = np.array([x for x, _ in pairs]) / scale**2
    vectors = np.array([[v.get(x, 0) for x in A.basis] for _, v in pairs]).T
    assert values == pytest.approx(np.linalg.eigvalsh(matrix)[::-1][:20], rel=1e-10)
    assert np.allclose(matrix @ vectors, vectors * values)
    assert np.allclose(vectors.conj().T @ vectors, np.eye(20))


@pytest.mark.parametrize("scale", [1e-130, 1e130])
def test_scale_changes_no_other_answer(scale):
    def answers(s):
        a, b = np.random.default_rng(0).normal(size=(2, 6, 5)) * s
        A, B = PositiveOperator.from_vectors(a), PositiveOperator.from_vectors(b[:2] * 3)
        return A.rank(), B.rank(), A.entropy(), fidelity(A, B), G.hom(A, B), G.hom(B, A), B <= A

    assert answers(scale) == pytest.approx(answers(1))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: PositiveOperator.from_vectors([[1e-170, 0.0]]).rank(),
        lambda: PositiveOperator.from_vectors([[1e170, 1.0]]).rank(),
        lambda: (PositiveOperator([[1e-200]]) * 1e-200).rank(),
        lambda: (PositiveOperator([[1e200]]) * 1e200).rank(),
        lambda: PositiveOperator.diagonal([1e308, 1e308]).entropy(),
        lambda: oracle.of_rows(spider(3, 100), Fraction(1, 10**400)).spectrum(1),
        lambda: ec.loewner([[Fraction(1, 10**400)]], [[0.0]]).__bool__(),
    ],
)
def test_a_size_that_floats_cannot_hold_is_refused(ask):
    with pytest.raises(ec.TooLarge, match="rescale"):
        ask()


def test_a_light_label_counts():
    A = PositiveOperator([[1.0, 0], [0, 1e-20]])
    assert A.entropy() == pytest.approx(1e-20 * (1 + 20 * math.log(10)), abs=0, rel=1e-9)
    assert fidelity(A, PositiveOperator.diagonal([0, 1.0])) == pytest.approx(1e-20, abs=0, rel=1e-9)


@pytest.mark.parametrize("scale", [1, 1e-280, 1e280])
@pytest.mark.parametrize("turn", [0, 1j])
@pytest.mark.parametrize(("size", "rank"), [(1, 1), (4, 1), (4, 3), (4, 9), (40, 5), (40, 40)])
def test_matrices_answer_as_their_vectors_do(size, rank, turn, scale):
    x, y = np.random.default_rng(size + rank).normal(size=(2, 2, rank, size))
    for weights in np.ones(size), np.logspace(0, -4, size), np.arange(size) % 3 != 1:
        a, b = (x + turn * y) * weights * scale**0.5
        U, V = map(PositiveOperator.from_vectors, (a, b))
        A, B = (PositiveOperator(rows.T @ rows.conj()) for rows in (a, b))
        assert A.entropy() == pytest.approx(U.entropy(), abs=1e-12)
        assert (A + 2 * B).entropy() == pytest.approx((U + 2 * V).entropy(), abs=1e-12)
        assert fidelity(A, B) == pytest.approx(fidelity(U, V), abs=1e-11)
        assert fidelity(A, A) == pytest.approx(1, abs=1e-12)
        assert (A <= B, A <= A + B, A * (1 + 1e-7) <= A) == (U <= V, True, False)


def test_the_evidence_on_matrices():
    x, y = np.random.default_rng(0).normal(size=(2, 2, 6, 5))
    a, b = (rows.T @ rows.conj() for rows in x + 1j * y)
    v = np.array(list(ec.loewner(b, a).witness.values()))
    assert (v.conj() @ (a - b) @ v).real < 0
    squares = [(w, np.array(list(v.values()))) for w, v, _ in ec.loewner(b, a + b).certificate]
    assert np.allclose(sum(w * np.outer(v, v.conj()) for w, v in squares), a)


def test_a_matrix_that_is_positive_only_within_the_tolerance():
    A = PositiveOperator([[1, 1e-5, 0], [1e-5, 1e-20, 1e-10], [0, 1e-10, 1e-30]])
    assert fidelity(A, PositiveOperator(np.eye(3))) == pytest.approx(1 / 3, abs=1e-4)


def test_an_overflow_is_no_yes():
    gap = np.array([[1e-200, 0, 1e280], [0, 1e-200, 0], [1e280, 0, 1e-200]])
    assert ec.loewner(1e-210 * np.eye(3), gap).holds is False


def test_a_large_exact_grade_at_any_scale():
    a, b = np.vstack([spider(3, 90), np.eye(271, dtype=int)]), np.ones((1, 271), dtype=int)
    right = 1 / np.linalg.solve(np.sqrt(a).T @ np.sqrt(a), b[0]).sum()
    for scale in 1, Fraction(1, 10**400), 10**400:
        assert G.hom(oracle.of_rows(a, scale), oracle.of_rows(b, scale)) == pytest.approx(right)


def test_a_direction_that_floats_lose_is_refused():
    """A is 10⁻³⁰ along x − y, where B is four times that, and the rest only makes them large."""
    rest, tiny = PositiveOperator.diagonal(dict.fromkeys(range(300), 1)), Fraction(1, 10**30)
    along, across = (PositiveOperator.from_vectors([{"x": 1, "y": y}]) for y in (1, -1))
    A, B = rest + along + tiny * across, rest + along / 2 + 4 * tiny * across
    assert G.hom_at_least(A, B, Fraction(1, 4))
    with pytest.raises(ec.Undecided, match="hom_at_least"):
        G.hom(A, B)
    with pytest.raises(ec.Undecided, match="large enough"):
        A.spectrum()


@pytest.mark.parametrize("kind", [np.float32, np.float16])
def test_an_operator_passes_its_precision_on(kind):
    v = np.array([0.1, 0.7], kind)
    short, exact = PositiveOperator(np.outer(v, v)), PositiveOperator([[2, 1], [1, 2]])
    t = Symbol("t", positive=True)
    made = [
        short + exact,
        short.normalized(),
        short / 3,
        exact * v[0],
        exact / v[0],
        exact.tensor(short).partial_trace(0, dims=(2, 2)),
        PositiveOperator.pure(v),
        PositiveOperator.diagonal([t, 1]).subs({t: v[0]}),
        ec.Channel.dephasing()(short),
        ec.Channel([np.outer(v, v)])(exact),
        (ec.Channel.depolarizing(2, v[0]) >> ec.Channel.dephasing())(exact),
    ]
    assert [A._precision_ for A in made] == [precision_of(v)] * len(made)
    assert (exact * float(v[0]))._precision_ is DOUBLE


@pytest.mark.parametrize(
    "read",
    [
        lambda A: A[0, 1],
        lambda A: A.trace(),
        lambda A: A.born()[0],
        lambda A: A.column(0)[0],
        lambda A: A.entropy(),
        lambda A: A.spectrum()[0][0],
        lambda A: fidelity(A, A),
        lambda A: ec.similarity(A, A),
        lambda A: G.hom(A, 2 * A),
    ],
)
def test_a_number_is_plain_and_the_scope_learns_its_format(read):
    A = PositiveOperator(np.array([[2, 1], [1, 2]], np.float32))
    with scalars.scope() as seen:
        assert type(read(A)) is float
    assert seen.precision is SINGLE


def test_a_comparison_allows_the_format_that_its_scope_has_met():
    A, B = PositiveOperator([[1.0]]), PositiveOperator([[1 + 1e-7]])
    assert not B <= A
    with scalars.scope():
        scalars.note(SINGLE)
        assert B <= A


def test_matrices_with_a_zero_diagonal():
    zero, empty = np.zeros((2, 2)), PositiveOperator(np.zeros((0, 0)))
    assert empty <= empty and ec.loewner(zero, zero)
    assert ec.loewner(zero, 1 - np.eye(2)).holds is False
