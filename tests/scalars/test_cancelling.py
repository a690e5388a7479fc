"""Constants in which many digits cancel, so that sympy mistakes their signs and their floats."""

import math
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from sympy import Rational, sqrt

import enrichcat as ec
from enrichcat import PositiveOperator, Undecided, scalars
from enrichcat.scalars import Domain, equal, leq, sign
from enrichcat.scalars.exact.cells import cells

x, p = sympy.Symbol("x", real=True), sympy.Symbol("p", positive=True)


def half(digits):
    """A little under ½."""
    n = sympy.Integer(10) ** digits
    return n * sqrt(n * n + 1) - n * n


def leaking(e):
    """Σ K*K is diag(1, 1 + 2e)."""
    return ec.Channel([[[1, 0], [0, sqrt(-e)]], [[0, 0], [0, sqrt(1 + e)]]])


def entry(e):
    return ec.Corpus.from_weights({"a x": e, "a y": 1}).reduced_density([1])["x", "y"]


TRUTHS = {
    "a root": lambda e: sign(scalars.sqrt(e * e)) == 1,
    "a logarithm": lambda e: sign(scalars.log(e)) == -1,
    "a substitution": lambda e: sign(scalars.substitute(sympy.Abs(x), {x: e})) == 1,
    "a join": lambda e: leq(e, ec.UNIT_INTERVAL.join([e, p]).subs(p, 1)),
    "a conjugate": lambda e: equal(scalars.conjugate(sqrt(-e)), -sqrt(-e)),
    "a channel": lambda e: ec.check(leaking(e)).verdict != "proved",
    "an entry": lambda e: sign(entry(e)) == 1,
    "the order": lambda e: (
        not PositiveOperator.pure([e * e, 1]) <= PositiveOperator([[e * e, -e], [-e, 1]])
    ),
}


@pytest.mark.parametrize("name", TRUTHS)
def test_an_answer_is_right_or_refused(name):
    assert TRUTHS[name](1 - half(1) ** 2)
    with suppress(Undecided):
        assert TRUTHS[name](1 - half(13) ** 2)


def test_a_zero_at_such_a_constant_is_not_missed():
    n, product = 10**13, (1 - x**2) * (1 - x**3)
    gap = (x * x + 2 * n * n * x - n * n) / (10 * n * n)  # 0 at half(13)
    domain = Domain.where_positive([x, Rational(3, 4) - x])
    with scalars.scope(domain), pytest.raises(Undecided):
        sign(sqrt(product + gap**2) - sqrt(product))


def test_floats_of_them_are_right():
    h = half(100)
    assert equal(h, 0.5) and PositiveOperator([[h]]) <= PositiveOperator([[0.6]])
    assert PositiveOperator.diagonal([h, Fraction(1, 2)]).entropy() == pytest.approx(math.log(2))
    assert ec.magnitude_homology(ec.FiniteCategory("ab", [[1, h], [h, 1]]), 2, h * h) == 2
    tiny = (sqrt(2) - 1) ** 200 * PositiveOperator([[1]])
    assert tiny.to_numpy()[0, 0] / (math.sqrt(2) - 1) ** 200 == pytest.approx(1)


@pytest.mark.parametrize(
    "mix",
    [
        lambda a, b: ec.COST.tensor(a, b),
        lambda a, b: ec.UNIT_INTERVAL.tensor(a, b),
        lambda a, b: scalars.divide(a, b),
        lambda a, b: scalars.total([a, b]),
        lambda a, b: (b * PositiveOperator([[a]])).trace(),
    ],
)
def test_a_float_does_not_round_their_terms(mix):
    small, near = 22619537 - 15994428 * sqrt(2), 1 / (22619537 + 15994428 * math.sqrt(2))
    assert mix(small, 1e-8) / mix(near, 1e-8) == pytest.approx(1, rel=1e-12)


def test_a_number_that_sympy_fails_to_factor_is_no_crash():
    with pytest.raises(Undecided, match="depends on the symbols"):
        leq(0, x * x - x - Rational(1, 10**100))


def test_close_roots_far_from_zero_are_found():
    s = x - 10**150
    with pytest.raises(Undecided, match="depends on the symbols"):
        leq(0, sympy.expand((s**5 - 3 * s + 1) ** 2) - Rational(1, 10**40))


def test_two_clusters_of_roots_far_apart_are_refused():
    s = x * x - 10**340
    assert cells([s**3 - 3 * s + 1], x) is None


def test_a_point_where_a_root_is_not_real_is_outside_the_domain():
    with pytest.raises(ec.InvalidInput, match="outside the domain"):
        Domain.where_positive([1 + (x - 5) * sqrt(-x)]).subs({x: 5})
