"""Operators and decisions are values: who asks, and whether of a copy, changes nothing."""

import pickle
import subprocess
import sys
from copy import deepcopy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Symbol, sqrt

import enrichcat as ec
from enrichcat import PositiveOperator, loewner, scalars
from enrichcat.operators import Frame, Framed, Rows, from_part, spectra
from enrichcat.operators.order import deciding
from enrichcat.scalars import Domain

from . import oracle

x = Symbol("x", real=True)
VANISHING = sqrt(x**2 + x**4) - x * sqrt(1 + x**2)  # which is 0 for positive x
COPIES = pytest.mark.parametrize("copy", [deepcopy, lambda a: pickle.loads(pickle.dumps(a))])


def pairs():
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_sequences(["a u x", "a u y", "b u x"])))
    frame = Frame(("s", "t", "u"), np.eye(2, 3))
    roots = [[sqrt(2) + i, 1] for i in range(3)]
    return [
        (rho("a u"), rho("u")),
        (PositiveOperator([[1, 1], [1, 1]]), PositiveOperator([[3, sqrt(2)], [sqrt(2), 2]])),
        (PositiveOperator([[1.0, 1], [1, 1]]), PositiveOperator.diagonal([2.5, 2])),
        (PositiveOperator.pure([x, 1 - x]), 2 * PositiveOperator.diagonal([x, 1 - x])),
        (PositiveOperator([[1]]), PositiveOperator([[x**2]])),
        (PositiveOperator.from_vectors(roots[:1]), PositiveOperator.from_vectors(roots)),
        tuple(from_part(Framed(frame, np.eye(2)[:k])) for k in (1, 2)),
    ]


@COPIES
def test_a_copy_gives_the_same_answers(copy):
    for B, A in pairs():
        assert copy(A) == A != copy(B) and hash(copy(A)) == hash(A)
        for left, right in (B, A), (A, B), (A, A):
            decision = loewner(left, right)
            assert copy(decision) == decision == loewner(copy(left), right)
            assert hash(copy(decision)) == hash(decision)
        assert loewner(B, A) != loewner(A, B)


@COPIES
def test_copied_rows_are_still_nested(copy):
    """Past the limit on exact entries, nothing else could decide this."""
    matrix = oracle.amplitudes([[sqrt(2)] * 1100, [sqrt(3)] + [1] * 1099])
    B, A = (from_part(Rows(matrix, range(k)), 1) for k in (1, 2))
    assert copy(B) <= A


def test_rows_that_differ_only_in_exactness_are_kept_apart():
    exact, rounded = PositiveOperator.pure([1, 2]), PositiveOperator.pure([1.0, 2.0])
    assert not (exact + rounded).exact and not (rounded + exact).exact


def test_what_is_kept_does_not_depend_on_who_asked_first():
    A, fresh = (PositiveOperator.from_vectors([[VANISHING, 0], [0, 1]]) for _ in range(2))
    with scalars.scope(Domain.where_positive([x])):
        assert A.support == (0, 1) and hash(A) == hash(fresh)
        assert PositiveOperator.diagonal([0, 1]) != A
        narrow = PositiveOperator.from_vectors([[VANISHING]])
    assert narrow.support == ()
    assert A.born().keys() == {0, 1}


def test_a_late_certificate_is_for_the_domain_of_its_decision():
    decision = loewner([[0]], PositiveOperator([[x]], domain=Domain.where_positive([x])))
    with scalars.scope(Domain.where_positive([-x])):
        assert [square.weight for square in decision.certificate] == [x]


@pytest.mark.parametrize(
    "make",
    [
        lambda: PositiveOperator([[1 / x**2]]),
        lambda: PositiveOperator.from_vectors([[1 / x]]),
        lambda: PositiveOperator.diagonal([1 / x**2]),
        lambda: PositiveOperator([[1]]) / x**2,
        lambda: PositiveOperator([[x**2]]).normalized(),
        lambda: PositiveOperator([[Symbol("y", real=True) ** 2]]).subs({"y": 1 / x}),
        lambda: loewner([[0]], [[1 / x**2]]),
    ],
)
def test_a_pole_is_outside_the_domain(make):
    domain = make().domain
    assert not domain.subs({x: -1})
    with pytest.raises(ec.InvalidInput):
        domain.subs({x: 0})


def test_loewner_notes_floats_and_domains():
    coin = PositiveOperator.diagonal([x, 1 - x])
    with scalars.scope() as seen:
        loewner(coin, [[1.0, 0], [0, 1]])
    assert not seen.exact and seen.footing() == coin.domain


row = st.lists(st.sampled_from([0, 0, 1, 2, 4]), min_size=3, max_size=3).filter(any)
tables = st.lists(row, min_size=1, max_size=3)


@given(tables, tables, st.booleans())
def test_each_decider_passes_or_agrees_with_the_minors(a, b, nested):
    matrix = oracle.amplitudes(b + a)
    A = from_part(Rows(matrix, range(0 if nested else len(b), len(a + b))), 1)
    B = from_part(Rows(matrix, range(len(b))), Fraction(len(a), 2))
    right = oracle.is_positive((A.to_sympy() - B.to_sympy()).expand())
    for decider in deciding.DECIDERS:
        assert deciding.decide(B._sum, A._sum, [decider]).holds in (right, None)
    if (k := spectra.grade_at_sight(A._sum, B._sum)) is not None:
        for factor, holds in (k, True), (k + Fraction(1, 10**20), k == 1 and None):
            difference = (A.to_sympy() - factor * B.to_sympy()).expand()
            assert holds is None or oracle.is_positive(difference) is holds


def test_small_homs_from_a_corpus_load_no_heavy_library():
    program = """
import sys, enrichcat as ec
corpus = ec.Corpus.from_weights({"a u x": 1, "b u x": 2, "c u y": 4, "c v y": 3, "c v z": 5})
rho, G = ec.DensityFunctor(ec.TextCategory(corpus), normalized=True), ec.GradedOperatorCategory()
print(G.hom(rho("u"), rho("a u")), G.hom(rho("a u"), rho("b u")), G.hom(rho("u"), rho("v")))
print({"sympy", "scipy"} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["3/7", "1", "0", "set()"]


@COPIES
def test_a_network_is_a_value(copy):
    corpus = ec.Corpus.from_sequences(["a u x", "a v y", "b u x"])
    network, narrow = (ec.MatrixProductState.fit(corpus, bond) for bond in (2, 1))
    again = copy(network)
    assert again == network != narrow and hash(again) == hash(network)
    assert again.sample(5, seed=0) == network.sample(5, seed=0)
    assert ec.TextCategory(again).operator("u") == ec.TextCategory(network).operator("u")
    assert not again.tensors[0].flags.writeable
