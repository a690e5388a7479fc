"""The Loewner order on large sparse operators, against dense eigenvalues and known boundaries."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

from enrichcat import (
    Corpus,
    DensityFunctor,
    GradedOperatorCategory,
    PositiveOperator,
    TextCategory,
    loewner,
)
from enrichcat.operators.order import sparse
from enrichcat.operators.order.signed_squares import SignedSquares
from tests.prose import prose

from . import oracle


def text_like(seed, n=700):
    """Short rows over skewed columns, some single words, and twin columns, which make a kernel."""
    random = np.random.default_rng(seed)
    rows = np.zeros((2 * n, n + 20), dtype=np.int64)
    for row in rows:
        at = (n * random.random(random.choice([1, 2, 3, 3, 12])) ** 1.5).astype(int)
        row[at] = random.integers(1, 9, len(at))
    rows[:, n : n + 10] = (random.random((2 * n, 10)) < 0.003) & (rows.sum(axis=1) > 0)[:, None]
    rows[:, n + 10 :] = 3 * rows[:, n : n + 10]
    return rows


def assert_witnessed(decision, a, b, scale):
    v = [decision.witness.get(f"w{j:04}", 0) for j in range(a.shape[1])]
    assert all(x.denominator == 1 for x in v)

    def form(rows):
        dots = (
            sum(
                (
                    oracle.Surd.of(sympy.sqrt(int(row[j]))) * oracle.Surd({1: v[j]})
                    for j in np.flatnonzero(row)
                    if v[j]
                ),
                oracle.Surd(),
            )
            for row in rows
        )
        return sum((x * x for x in dots), oracle.Surd())

    assert (form(a) + oracle.Surd({1: -scale}) * form(b)).sign() < 0


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("negative", [2, 40], ids=["iterated", "factored"])
@pytest.mark.slow
def test_each_side_of_the_boundary(seed, negative):
    a, b = text_like(seed), np.zeros((negative, 720), dtype=np.int64)
    b[:, :30] = np.random.default_rng(seed).integers(0, 3, (negative, 30))
    k = np.linalg.norm(np.linalg.lstsq(np.sqrt(a).T, np.sqrt(b).T)[0], 2) ** -2
    A, B = (oracle.of_rows(rows, dtype=np.int64) for rows in (a, b))
    assert Fraction(k * 0.9999) * B <= A
    above = Fraction(k * 1.0001)
    assert_witnessed(loewner(above * B, A), a, b, above)
    assert A.rank() == np.linalg.matrix_rank(np.sqrt(a))
    assert GradedOperatorCategory().hom(A, 100 * B) == pytest.approx(k / 100)


def test_leaving_the_range():
    a, b = text_like(0), np.zeros((1, 720), dtype=np.int64)
    b[0, [0, 700, 710]] = 1, 1, 2
    A, B = (oracle.of_rows(rows, dtype=np.int64) for rows in (a, b))
    assert_witnessed(loewner(B / 10**6, A), a, b, Fraction(1, 10**6))
    assert GradedOperatorCategory().hom(A, B) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("nudge", "holds"), [(0, True), (Fraction(1, 10**30), False)])
def test_a_small_kernel_in_a_large_block(nudge, holds):
    """The twins t, u are tight against B along t − u, on which every other row vanishes."""
    a = np.vstack([text_like(1), np.zeros((2, 720), dtype=np.int64)])
    a[:, 710] = a[:, 700]
    b = np.zeros((2, 720), dtype=np.int64)
    a[-2:, [700, 710]] = [[4, 1], [1, 4]]
    b[:, [700, 710]] = [[1, 0], [0, 1]]
    A, B = (oracle.of_rows(rows, dtype=np.int64) for rows in (a, b))
    answer = loewner((1 + nudge) * B, A)
    assert answer.holds is holds
    if not holds:
        assert_witnessed(answer, a, b, 1 + nudge)


def test_a_witness_passes_through_a_long_chain_of_dropped_rows():
    a = np.eye(40, 41, dtype=np.int64) * 7 + np.eye(40, 41, 1, dtype=np.int64) * 2
    b = np.eye(1, 41, dtype=np.int64)
    assert_witnessed(loewner(oracle.of_rows(b), oracle.of_rows(a)), a, b, 1)


def test_an_explicit_matrix_meets_a_large_operator():
    A = oracle.of_rows(
        np.eye(1500, dtype=int) + np.eye(1500, k=1, dtype=int) * (np.arange(1500) > 2),
        dtype=np.int64,
    )
    small = PositiveOperator([[1, -1], [-1, 1]], basis=A.basis[:2])
    assert small / 2 <= A
    assert loewner(small * Fraction(51, 100), A).holds is False


def test_equal_digests_do_not_merge_different_rows(monkeypatch):
    monkeypatch.setattr(SignedSquares, "_digests", lambda self, _: np.zeros(len(self.lengths)))
    assert loewner(oracle.of_rows([[1, 2]]), oracle.of_rows([[2, 3]])).holds is False


@pytest.mark.parametrize("huge", [10**30, 10**400])
def test_huge_weights_stay_exact(huge):
    A = oracle.of_rows([[2 * huge, 0], [0, 2 * huge]])
    assert oracle.of_rows([[huge, huge]]) <= A
    assert not oracle.of_rows([[huge, huge + 1]]) <= A


def test_a_block_past_the_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(sparse, "MAX_BLOCK", 1)
    monkeypatch.setattr(sparse, "MAX_ITERATED", 0)
    answer = loewner(oracle.of_rows([[1, 1]]), oracle.of_rows([[3, 0], [0, 3]]))
    assert answer.holds is None
    assert "limit" in answer.reason


def test_prose_against_dense_eigenvalues():
    rho = DensityFunctor(TextCategory(Corpus.from_text(prose(500), length=3)))
    A, answers = rho("of"), []
    born, trace = A.born(), A.trace()
    for t in rho.text.objects():
        B = rho(t)
        below = all(p * B.trace() <= born.get(x, 0) * trace for x, p in B.born().items())
        if below and "of" not in t and len(B.support) > 1 and len(answers) < 30:
            answers.append(answer := loewner(B, A))
            difference = A.to_numpy(A.support) - B.to_numpy(A.support)
            assert answer.holds is bool(np.linalg.eigvalsh(difference)[0] > -1e-15)
            if not answer.holds:
                v = np.array([float(answer.witness.get(x, 0)) for x in A.support])
                assert v @ difference @ v < 0
    assert {answer.holds for answer in answers} == {True, False}
