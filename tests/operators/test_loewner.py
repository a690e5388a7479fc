"""The Loewner order on small exact operators, against all principal minors."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import I, Matrix, Rational, diag, eye, sqrt, zeros

from enrichcat import InvalidInput, PositiveOperator, Undecided, loewner
from enrichcat.operators import Rows, from_part
from enrichcat.operators.order import elimination
from enrichcat.scalars import scope

from . import oracle

TINY = Rational(1, 10**30)
nudges = st.sampled_from([0, 0, TINY, -TINY, -1])


def tables(entries, width, min_size=1, max_size=4):
    row = st.lists(entries, min_size=width, max_size=width)
    return st.lists(row, min_size=min_size, max_size=max_size)


@pytest.mark.slow
@pytest.mark.parametrize(
    "entries",
    [
        [0, 1, -1, 2, Rational(1, 3)],
        [0, 1, sqrt(2), -sqrt(3), 1 - sqrt(2), sqrt(5) / 2, sqrt(7)],
        [0, 1, I, 1 - 2 * I, sqrt(2) * I, -sqrt(3)],
    ],
    ids=["rational", "roots", "complex"],
)
@given(data=st.data(), n=st.integers(1, 4), nudge=nudges)
def test_dense_matrices_near_the_boundary(entries, data, n, nudge):
    shared, extra = (Matrix(data.draw(tables(st.sampled_from(entries), n, 1, 3))) for _ in "ab")
    B = (shared.H * shared).expand()
    A = (B + extra.H * extra + nudge * eye(n)).expand()
    oracle.assert_backed(loewner(B, A), A - B, range(n))
    oracle.assert_backed(loewner(A, B), B - A, range(n))
    assert PositiveOperator(B).rank() == oracle.rank(B)


weights = st.sampled_from([0, 0, 0, 1, 1, 2, 3, 4, 6, Fraction(1, 2)])


@given(tables(weights, 4, 1, 6), tables(weights, 4, 1, 2), st.sampled_from([1, 2, 10, 1000]))
def test_rows_of_two_matrices(a, b, scale):
    A, B = oracle.of_rows(a, scale), oracle.of_rows(b)
    oracle.assert_backed(loewner(B, A), scale * oracle.gram(a) - oracle.gram(b), A.basis)
    assert A.rank() == oracle.rank(oracle.gram(a))


@given(tables(weights, 4, 0, 3), st.lists(st.integers(1, 3), min_size=4, max_size=4), nudges)
@pytest.mark.slow
def test_rows_that_touch_the_boundary(extra, row, nudge):
    """b bᵀ ≤ diag(d) exactly when Σ bⱼ²/dⱼ ≤ 1."""
    a = [*(sum(row) * np.eye(4, dtype=int)).tolist(), *extra]
    scale = 1 + abs(nudge) * (-1 if nudge == -TINY else 1)
    A, B = oracle.of_rows(a), oracle.of_rows([row], scale)
    oracle.assert_backed(loewner(B, A), oracle.gram(a) - scale * oracle.gram([row]), A.basis)


@given(tables(weights, 3, 5, 5), st.sets(st.integers(0, 4)), st.sets(st.integers(0, 4)), nudges)
def test_rows_of_one_matrix(rows, some, others, nudge):
    matrix = oracle.amplitudes(rows)
    A, B = (
        from_part(Rows(matrix, np.array(sorted(chosen), dtype=int)), scale)
        for chosen, scale in ((some | others, 2), (others, 2 + nudge))
    )
    oracle.assert_backed(loewner(B, A), A.to_sympy() - B.to_sympy(), A.basis)
    oracle.assert_backed(loewner(A, B), B.to_sympy() - A.to_sympy(), A.basis)


def test_nested_rows_are_their_own_certificate():
    matrix = oracle.amplitudes([[1, 2], [3, 1], [0, 4]], basis=("x", "y"))
    A, B = (from_part(Rows(matrix, rows), 1) for rows in (range(3), range(1, 2)))
    assert list(loewner(B, A).certificate) == [
        (1, {"x": 1, "y": sqrt(2)}, "row 0"),
        (1, {"y": 2}, "row 2"),
    ]


def test_a_zero_row_hides_no_negative_minor():
    assert not PositiveOperator(diag(0, 1, 1)) <= PositiveOperator(
        [[0, 0, 0], [0, 3, 3], [0, 3, 5]]
    )


@pytest.mark.parametrize("root", [1 + sqrt(2), sqrt(3 + 2 * sqrt(2)), sympy.cbrt(2), sympy.pi])
def test_singular_matrices_of_any_constants(root):
    matrix = Matrix([[root**2, root * sqrt(3)], [root * sqrt(3), 3]]).expand()
    assert PositiveOperator(matrix).rank() == 1
    assert loewner(TINY * eye(2), matrix).holds is False


def test_a_certificate_with_many_primes():
    rows = [[(7 * i + 3 * j * j + i * j) % 31 for j in range(5)] for i in range(7)]
    matrix = oracle.gram(rows) - eye(5) / 1000
    squares = loewner(zeros(5), matrix).certificate
    assert all(oracle.Surd.of(square.weight).sign() > 0 for square in squares)
    assert oracle.added_up(squares, range(5)) == matrix


def test_many_primes_in_a_singular_matrix():
    primes = iter(sympy.primerange(200))
    factor = Matrix(2, 5, lambda *_: sqrt(next(primes)) + sqrt(next(primes)) + sqrt(next(primes)))
    matrix = (factor.T * factor).expand()
    assert PositiveOperator(matrix).rank() == 2
    assert loewner(TINY * eye(5), matrix).holds is False


@pytest.mark.parametrize("n", [8, 20])
def test_larger_singular_matrices(n):
    roots = [1, sqrt(2), -sqrt(3), sqrt(5), -sqrt(7), 2, 0]
    factor = eye(n - 2).row_join(Matrix(n - 2, 2, lambda i, j: roots[(i * i + 3 * j) % 7]))
    factor = (
        Matrix(n - 2, n - 2, lambda i, j: roots[(i + 2 * j) % 7] if i < j else int(i == j)) * factor
    )
    matrix = (factor.T * factor).expand()
    assert PositiveOperator(matrix).rank() == n - 2
    v = oracle.column(loewner(TINY * eye(n), matrix).witness, range(n))
    assert oracle.Surd.of((v.T * (matrix - TINY * eye(n)) * v)[0]).sign() < 0


@pytest.mark.parametrize("digits", [20, 200, 600])
def test_a_tiny_pivot_is_not_taken_for_zero(digits):
    small = sympy.expand((sqrt(2) - 1) ** (3 * digits))
    assert PositiveOperator([[1, 1], [1, 1 + small]]).rank() == 2
    assert loewner(zeros(2), [[1, 1], [1, 1 - small]]).holds is False


@pytest.mark.parametrize("nudge", [Rational(1, 1000), TINY, 0, -TINY, Rational(-1, 1000)])
def test_floats_go_first_on_a_large_matrix(nudge):
    """n − J is positive, with the constant vectors as its kernel."""
    matrix = (50 + nudge) * eye(50) - sympy.ones(50)
    if nudge >= 0:
        assert PositiveOperator(matrix).rank() == 49 + bool(nudge)
    else:
        v = oracle.column(loewner(zeros(50), matrix).witness, range(50))
        assert (v.T * matrix * v)[0] < 0


def test_past_the_limit_of_work_it_is_undecided(monkeypatch):
    monkeypatch.setattr(elimination, "MAX_STEPS", 0)
    answer = loewner(eye(2), [[1, 1], [1, 1]])
    assert answer.holds is answer.condition is None
    with pytest.raises(Undecided, match="limit"):
        bool(answer)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, 2], [0, 1]], "not Hermitian"),
        ([[1, I], [I, 1]], "not Hermitian"),
        ([[I]], "not Hermitian"),
        ([[1e-20, 2e-20], [0, 1e-20]], "not Hermitian"),
        (diag(1, -1) / 10**12, "not positive"),
        (1e-12 * np.diag([1, -1]), "not positive"),
        ([[0, 1], [1, 0]], "not positive"),
        ([[1, 2]], "not square"),
        ([[1], [1, 2]], "different lengths"),
        ([1, 2], "rows of numbers"),
        ([["1"]], "not a number"),
        ([[float("nan")]], "not a number"),
        (np.array([[np.nan]]), "NaN"),
        ([[sympy.oo]], "infinite"),
    ],
)
def test_refused_matrices(matrix, cause):
    with pytest.raises(InvalidInput, match=cause):
        PositiveOperator(matrix)


def test_labels_line_up():
    A = PositiveOperator([[2, 1], [1, 1]], basis="yx")
    assert PositiveOperator.diagonal({"y": 1, "z": 0}) <= A
    assert not PositiveOperator.diagonal({"x": 1}) <= A
    for other in (eye(2), eye(3)):
        with pytest.raises(InvalidInput, match="labels"):
            loewner(other, A)
    with pytest.raises(InvalidInput, match="sizes 2 and 3"):
        loewner(eye(2), eye(3))


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1e-200, 1e-12, 1, 1e150])
@pytest.mark.parametrize("shape", [(3, 5), (4, 400), (300, 300)])
def test_floats_have_a_relative_tolerance(scale, shape):
    rows = np.random.default_rng(0).normal(size=(*shape, 2)) @ [1, 1j] * scale**0.5
    A, B = PositiveOperator.from_vectors(rows), PositiveOperator.from_vectors(rows[1:])
    with scope() as seen:
        assert B <= A
    assert not seen.exact
    assert A.isclose(PositiveOperator(A.to_numpy())) and not A.isclose(B)
    witness = loewner(A, B).witness
    v = np.array([witness.get(j, 0) for j in A.basis])
    assert (v.conj() @ (B.to_numpy() - A.to_numpy()) @ v).real < 0


@pytest.mark.parametrize(
    "z",
    [1 / (1 + sympy.sqrt(2)), 1 / (2 + sympy.exp(2 * sympy.pi * sympy.I / 3)), sympy.sqrt(sympy.I)],
)
def test_certificates_with_quotients_and_roots_of_unity(z):
    root, bar = sympy.sqrt(2), sympy.conjugate(z)
    M = sympy.Matrix([[2 + root, z, 1], [bar, 3 + root, root], [1, root, 4 + root]])
    total = oracle.added_up(loewner(sympy.zeros(3), M).certificate, range(3))
    assert all(abs(complex(x)) < 1e-9 for x in total.evalf(30) - M.evalf(30))
