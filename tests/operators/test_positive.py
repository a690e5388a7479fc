"""Making operators, reading them, and their equality."""

import pickle
import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import I, Matrix, Rational, sqrt

from enrichcat import END, InvalidInput, PositiveOperator, TooLarge, UnknownObject
from enrichcat.operators import Rows, from_part

from . import oracle

PAIRS = tuple(product("ab", "xyz"))
row = st.lists(st.sampled_from([0, 0, 1, 2, 3, 8]), min_size=6, max_size=6).filter(any)
tables = st.lists(row, min_size=1, max_size=4)


def writings(rows):
    """One operator as amplitudes, as vectors, as a matrix and as a sum."""
    return [
        oracle.of_rows(rows, basis=PAIRS, dtype=np.int32),
        PositiveOperator.from_vectors(Matrix(rows).applyfunc(sqrt), PAIRS),
        PositiveOperator(oracle.gram(rows), PAIRS),
        sum(PositiveOperator.pure(dict(zip(PAIRS, row, strict=True))) for row in rows),
    ]


@given(tables)
def test_every_writing_reads_the_same(rows):
    matrix, operators = oracle.gram(rows), writings(rows)
    floats = np.array(matrix, dtype=float)
    for A in operators:
        assert operators[0] == A and hash(A) == hash(operators[0]) and A != 2 * A
        assert (A.to_sympy(), A.trace()) == (matrix, matrix.trace())
        assert A[PAIRS[1], PAIRS[4]] == matrix[1, 4]
        assert A.column(PAIRS[2]) == {x: v for x, v in zip(PAIRS, matrix[:, 2], strict=True) if v}
        born = [(x, matrix[i, i] / matrix.trace()) for i, x in enumerate(PAIRS) if matrix[i, i]]
        assert list(A.born().items()) == born and A.support == tuple(dict(born))
        assert np.allclose(A.to_numpy(), floats) and np.allclose(A.to_sparse().toarray(), floats)
        assert np.allclose(A.to_numpy(PAIRS[::-2]), floats[::-2, ::-2])
        assert A.partial_trace(1).to_sympy() == matrix[:3, :3] + matrix[3:, 3:]
        assert A.partial_trace([0])["a", "b"] == matrix[:3, 3:].trace()


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5), st.fractions(0, 2, max_denominator=2)))
)
def test_sums_of_overlapping_rows(spans):
    matrix = oracle.amplitudes([[1, 2], [3, 1], [0, 4], [2, 4], [5, 0]])
    terms = [c * from_part(Rows(matrix, range(i, j)), 1) for i, j, c in spans]
    total = PositiveOperator.sum([*terms, from_part(Rows(matrix, range(0)), 1)])
    assert total.to_sympy() == sum((A.to_sympy() for A in terms), sympy.zeros(2))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2)),
        (sqrt(3 + 2 * sqrt(2)) - sqrt(2), 1),
        (Fraction(1, 2), Rational(1, 2)),
        (0.5, Fraction(1, 2)),
        (sympy.log(6), sympy.log(2) + sympy.log(3)),
        (sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2), 0),
    ],
)
def test_equal_numbers_give_equal_operators(a, b):
    assert len({PositiveOperator([[a]]), PositiveOperator([[b]])}) == 1


def test_equality_has_no_tolerance_and_sees_past_the_diagonal():
    assert PositiveOperator([[0.1 + 0.2]]) != PositiveOperator([[0.3]])
    assert PositiveOperator([[0.1 + 0.2]]).isclose(PositiveOperator([[0.3]]))
    assert PositiveOperator([[2**0.5]]) != PositiveOperator([[sqrt(2)]])
    assert oracle.of_rows([[1, 2], [2, 1]]) != oracle.of_rows([[3, 3]])
    assert oracle.of_rows([[1, 4], [4, 1]]) == oracle.of_rows([[4, 4], [1, 0], [0, 1]])
    assert PositiveOperator([[1]]) != PositiveOperator([[1, 0], [0, 0]])


def test_complex_vectors_are_conjugated_on_the_right():
    assert PositiveOperator.from_vectors([[1, I]]).to_sympy() == Matrix([[1, -I], [I, 1]])
    assert PositiveOperator.from_vectors([[1, 1j]]).to_numpy().tolist() == [[1, -1j], [1j, 1]]


def test_exact_in_exact_out():
    exact, floats = PositiveOperator.diagonal([1, 3]), PositiveOperator.diagonal([1, 3.0])
    for A, kind in ((exact, Fraction), (floats, float), (exact * 1.0, float)):
        numbers = [A.trace(), A[0, 0], A[0, 1], A.born()[1], A.normalized()[1, 1]]
        assert {type(x) for x in numbers} == {kind} and A.exact is (kind is Fraction)
    assert np.int64(2) * exact == exact + exact


def test_sums_of_64_bit_weights_do_not_overflow():
    A = oracle.of_rows([[2**62, 1]] * 100 + [[2**62, 0]] * 3, dtype=np.int64)
    assert A.trace() == 103 * 2**62 + 100
    assert oracle.of_rows([[2**62, 0]], 3, dtype=np.int64) <= A


def test_an_operator_keeps_its_own_copy():
    array = np.eye(2)
    A = PositiveOperator(array)
    array[0, 0] = -1
    assert A[0, 0] == 1
    assert pickle.loads(pickle.dumps(A)) == A


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda A: A["x", "nope"], UnknownObject, "nope"),
        (lambda A: A["x"], InvalidInput, "two labels"),
        (lambda A: A.to_sympy(["x", "x"]), InvalidInput, "repeat"),
        (lambda A: -1 * A, InvalidInput, "factor"),
        (lambda A: A * float("inf"), InvalidInput, "factor"),
        (lambda A: (0 * A).born(), InvalidInput, "zero operator"),
        (lambda A: A.partial_trace(0), InvalidInput, "tuples"),
        (lambda A: A.spectrum(-1), InvalidInput, "whole number"),
        (lambda A: A.pure({("a", "b"): 1}).partial_trace(2), InvalidInput, "from 0 to 1"),
        (lambda A: A.pure({"x": -1}), InvalidInput, "weight of 'x'"),
        (lambda A: A.from_vectors([[1, 2]], "x"), InvalidInput, "1 labels"),
    ],
)
def test_mistakes_are_named(mistake, error, cause):
    with pytest.raises(error, match=cause):
        mistake(PositiveOperator.diagonal({"x": 1, "y": 2}))


def test_a_huge_operator_is_never_written_out():
    A = PositiveOperator.pure(dict.fromkeys(range(20_000), 1))
    for write in (A.to_sympy, A.to_numpy):
        with pytest.raises(TooLarge, match=r"basis=.*to_sparse\(\)"):
            write()
    with pytest.raises(TooLarge):
        A.to_sparse()
    assert repr(A) == "<PositiveOperator on 20,000 labels>"
    assert "19,992 more" in A.to_latex()
    assert A.to_numpy([0, 5]).tolist() == [[1, 1], [1, 1]]
    assert A.rank() == 1 and A.spectrum()[0][0] == pytest.approx(20_000)


def test_repr_shows_a_small_matrix():
    A = PositiveOperator.pure({"x": 1, "y": 2})
    assert repr(A) == "PositiveOperator([[1, sqrt(2)], [sqrt(2), 2]], basis=['x', 'y'])"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_words(tmp_path):
    words = ["[a]", "50%", "\\end{array}", "a_b^c&$#~", "कि", "\x1b", "café", END, "*", "}"]
    operators = [PositiveOperator.pure(dict.fromkeys(some, 2)) for some in (words, words[5:])]
    body = "".join(rf"\[{A.to_latex()}\]" for A in operators)
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "a.tex").write_text(source, encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, input=b"")


def test_counts_need_no_heavy_library():
    code = """
import sys
from enrichcat import OperatorCategory, PositiveOperator as P
A = P.diagonal({"x": 1, "y": 2}) + P.pure({"x": 1, "y": 3})
assert A.born() and OperatorCategory().hom(A, A / 2) == 0.5
assert not {"sympy", "scipy", "flint"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_hash_of_a_trace_that_is_rational_in_disguise():
    A = PositiveOperator.from_vectors([[sympy.cos(1), sympy.sin(1)]])
    assert A in {A}
