"""The spectrum of a diagonal operator, read off, against that from its polynomial."""

import math
from fractions import Fraction
from random import Random

import pytest
import sympy

import enrichcat as ec
from enrichcat.operators import spectra
from enrichcat.operators.order import algebra


@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_the_general_way(seed):
    random = Random(seed)
    entries = {y: Fraction(random.randrange(4), random.randrange(1, 3)) for y in "dbeac"}
    weights = {f"{random.choice('uv')}{y} w {y}": random.randrange(1, 4) for y in "dbeac"}
    rows = ec.TextCategory(ec.Corpus.from_weights(weights)).operator("w")
    for A in (rows, rows + ec.PositiveOperator.diagonal(entries)):
        expected = algebra.spectrum(A._sum, None)
        assert repr(spectra._diagonal_spectrum(A._sum)) == repr(expected)
        assert A.spectrum(2) == expected[:2]
        assert A.rank() == len(expected)
        shares = [x / A.trace() for x, _ in expected]
        assert A.entropy() == pytest.approx(-sum(p * math.log(p) for p in shares), rel=1e-13)


@pytest.mark.parametrize(
    "rows", [[[2, 1], [1, 2]], [[0.5, 0], [0, 1]], [[sympy.sqrt(2), 0], [0, 1]]]
)
def test_it_passes_on_other_operators(rows):
    assert spectra._diagonal_spectrum(ec.PositiveOperator(rows)._sum) is None
