"""Operators with symbols: proofs on the whole domain, and conditions where there is none."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Eq, I, Matrix, Rational, diag, eye, ones, sqrt, zeros

import enrichcat as ec
from enrichcat import InvalidInput, PositiveOperator, Undecided, loewner
from enrichcat.scalars import Domain, equal, scope

from . import oracle

p, q, r = sympy.symbols("p q r", positive=True)
t = sympy.Symbol("t", real=True)
x = sympy.Symbol("x")


@pytest.mark.parametrize(
    ("B", "A", "condition"),
    [
        (ones(2) / 2, diag(p, 1), p >= 1),
        (zeros(2), [[1, t], [t, 1]], (t >= -1) & (t <= 1)),
        (zeros(2), [[1, I * t], [-I * t, 2]], (t >= -sqrt(2)) & (t <= sqrt(2))),
        (zeros(2), [[0, t], [t, 1]], Eq(t, 0)),
        (ones(6), p * eye(6), p >= 6),
        (ones(6), t * eye(6), t >= 6),
        (zeros(2), [[1, sqrt(p)], [sqrt(p), 3]], p <= 3),
        (eye(1), [[t**2]], (t <= -1) | (t >= 1)),
        (eye(1), [[1 / (p - 1)]], (p > 1) & (p <= 2)),
        (ones(2), diag(p, q), p + q <= p * q),
    ],
)
def test_conditions(B, A, condition):
    answer = loewner(B, A)
    assert answer.holds is None
    assert condition == answer.condition or condition in answer.condition.args
    assert not oracle.is_positive((Matrix(A) - B).subs(answer.values))
    with pytest.raises(Undecided):
        bool(answer)


@given(st.lists(st.integers(-2, 2), min_size=12, max_size=12))
@pytest.mark.slow
def test_a_condition_agrees_with_each_instance(c):
    entries = [a + b * t for a, b in zip(c[::2], c[1::2], strict=True)]
    matrix = Matrix(3, 3, lambda i, j: entries[i] + 2 if i == j else entries[2 + i + j])
    condition = loewner(zeros(3), matrix).condition
    for value in (Rational(n, 2) for n in range(-6, 7)):
        assert bool(condition.subs(t, value)) is oracle.is_positive(matrix.subs(t, value))


@pytest.mark.parametrize(
    "matrix",
    [
        [[p + r, sqrt(p * q)], [sqrt(p * q), q]],
        [[t**2, t], [t, 1]],
        [[t**2, p * t], [p * t, p**2]],
        [[p + q, p - q], [p - q, p + q]],
        [[1 / p, I], [-I, p + 1 / q]],
    ],
)
def test_symbolic_certificates_multiply_out(matrix):
    answer = loewner(zeros(2), matrix)
    assert answer.holds is True
    assert (oracle.added_up(answer.certificate, range(2)) - Matrix(matrix)).applyfunc(
        sympy.cancel
    ) == zeros(2)


def test_what_fails_everywhere_is_false():
    assert loewner(diag(p + q, 1), diag(p, 1)).holds is False
    assert loewner(zeros(2), [[t, 1], [1, -t]]).holds is False
    assert loewner(zeros(2), diag(p - q - 1, q - p)).holds is False  # now here, now there


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, t], [t, 1]],
        [[x]],
        [[1, sqrt(t)], [sqrt(t), t]],
        [[sympy.Symbol("z", complex=True) ** 2]],
    ],
)
def test_not_positive_for_every_value(matrix):
    with pytest.raises(InvalidInput):
        PositiveOperator(matrix)


def test_a_domain_narrows_the_claim():
    A = PositiveOperator([[1, t], [t, 1]], domain=Domain.where_positive([1 - t, 1 + t]))
    assert A.rank() == 2
    assert A.subs({t: Fraction(1, 2)})[0, 1] == Fraction(1, 2)
    with pytest.raises(InvalidInput, match="outside the domain"):
        A.subs({t: 2})


def test_weights_give_the_domain():
    pure, mixed = PositiveOperator.pure([x, 1 - x]), PositiveOperator.diagonal([x, 1 - x])
    assert (pure.trace(), pure.rank(), mixed.rank()) == (1, 1, 2)
    assert pure <= 2 * mixed and not pure <= mixed
    assert ec.GradedOperatorCategory().hom(mixed, pure) == Fraction(1, 2)
    assert x * pure <= pure
    with scope(mixed.domain):
        assert equal(ec.fidelity(pure, mixed), x**2 + (1 - x) ** 2)
        assert equal(mixed.entropy(), -x * sympy.log(x) - (1 - x) * sympy.log(1 - x))
    with pytest.raises(InvalidInput, match="no values"):
        PositiveOperator.diagonal([x - 1, 1 - x])


def test_an_expression_must_keep_the_sign_of_the_symbol_it_replaces():
    assert PositiveOperator([[p]]).subs({p: q + 1}).trace() == q + 1
    with pytest.raises(InvalidInput, match="outside the domain"):
        PositiveOperator([[p]]).subs({p: 1 - q})
    assert str(PositiveOperator.diagonal([p]).subs({p: 1 - q}).domain) == "1 - q > 0"


def test_what_varies_is_undecided():
    A, B = PositiveOperator(diag(p, 1)), PositiveOperator(ones(2) / 2)
    for question in (
        lambda: A.spectrum(1),
        PositiveOperator([[(p - 1) ** 2]]).rank,
        PositiveOperator.from_vectors([[1, p], [1, q]]).rank,
    ):
        with pytest.raises(Undecided):
            question()
    assert A != B


def test_the_worked_symbolic_corpus():
    corpus = ec.Corpus.from_weights({"a u x": p, "a u y": q, "b u x": r})
    rho = ec.DensityFunctor(ec.TextCategory(corpus))
    assert (p + q + r) * rho("u").to_sympy() == Matrix([[p + r, sqrt(p * q)], [sqrt(p * q), q]])
    assert rho.target.hom(rho("u"), rho("a u")) == (p + q) / (p + q + r)
    assert rho("u").rank() == 2
    assert ec.GradedOperatorCategory().hom(rho("u").normalized(), rho("a u").normalized()) == (
        p + q
    ) / (p + q + r)
    assert ec.check(rho).verdict == "proved"


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.slow
def test_the_theorem_for_every_distribution(normalized):
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.generic("ab", 4)), normalized)
    assert ec.check(rho).verdict == "proved"
    assert ec.check(ec.Functor(rho.source, rho.target, rho)).verdict == "proved"


def test_vectors_are_real_on_their_own_domain():
    with scope(Domain.where_positive([x, 1 - x])):
        A = PositiveOperator.from_vectors([{"ab": sqrt(x), "cd": sqrt(1 - x)}])
        B = PositiveOperator.from_vectors([{(0, 0): sqrt(x), (1, 1): sqrt(1 - x)}])
    assert A.trace() == 1 and B.partial_trace(0).born() == {0: x, 1: 1 - x}
    with pytest.raises(InvalidInput, match="may not be real"):
        PositiveOperator.from_vectors([[sqrt(t), 1]])


def test_a_hom_varies_where_its_source_vanishes():
    D, A = ec.OperatorCategory(), PositiveOperator([[t**2]])
    assert D.hom(A, A) == 1 and D.hom(A + PositiveOperator([[1]]), A) == t**2 / (t**2 + 1)
    assert [D.hom(A, A / 2).subs(t, k) for k in (0, 3)] == [1, sympy.S.Half]
