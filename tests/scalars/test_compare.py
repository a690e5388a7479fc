"""Signs and comparisons, of constants and on domains."""

import math
import subprocess
import sys
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import I, Rational, cbrt, exp, log, sqrt

from enrichcat import InvalidInput, Undecided, scalars
from enrichcat.scalars import Domain, equal, leq, scope, sign
from enrichcat.scalars.exact.cells import cells
from enrichcat.scalars.exact.constants import floor
from enrichcat.scalars.exact.signs import possible

p, q = sympy.symbols("p q", positive=True)
x, y = sympy.symbols("x y")
SQUARE = Domain.where_positive([x, 1 - x, y, 1 - y])


def test_canonical_forms():
    for exact in (True, 1, np.int8(1), np.True_, Decimal(1), sympy.S.One):
        assert repr(scalars.scalar(exact)) == "Fraction(1, 1)"
    for rounded in (np.float32(0.5), sympy.Float(0.5), 0.5 + 0j):
        assert repr(scalars.scalar(rounded)) == "0.5"
    assert scalars.scalar(sympy.oo) == math.inf
    for other in ("1", None, math.nan, sympy.nan, sympy.zoo, Decimal("nan"), sympy.eye(1), p > 1):
        assert not scalars.is_number(other) and not scalars.is_real(other)


def test_exactness_looks_inside():
    Box = make_dataclass("Box", ["value"])
    assert scalars.is_exact((Box({"a": {sqrt(2)}}), math.inf, np.arange(2), object()))
    for inexact in (0.5, 1j, math.nan, 0.5 * p, np.ones(1), sympy.Matrix([0.5])):
        assert not scalars.is_exact(Box({"a": [inexact]}))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2)),
        (1 / (sqrt(3) - sqrt(2)), sqrt(2) + sqrt(3)),
        (cbrt(7 + 5 * sqrt(2)), 1 + sqrt(2)),
        (sqrt((10**20 + 39) ** 2 * (10**20 + 129)), (10**20 + 39) * sqrt(10**20 + 129)),
        (log(4) + log(Rational(1, 6)), log(Rational(2, 3))),
        (exp(1 + sqrt(2)), sympy.E * exp(sqrt(2))),
        (sympy.pi * sqrt(3 + 2 * sqrt(2)), sympy.pi * (1 + sqrt(2))),
        ((1 + I) * (1 - I), 2),
    ],
)
def test_equal_constants(a, b):
    tiny = Rational(1, 10**300)
    assert equal(a, b) and sign(a - b) == 0
    assert not equal(a, b + tiny) and leq(a, b + tiny) and not leq(a + tiny, b)


def test_an_unknown_identity_is_undecided():
    with pytest.raises(Undecided):
        sign(sympy.sin(1) ** 2 + sympy.cos(1) ** 2 - 1)


def test_floats_and_infinities():
    assert leq(0.1 * 0.1, 0.01) and equal(2**0.5, sqrt(2)) and leq(0.1 * p + 0.2 * p, 0.3 * p)
    assert not leq(1e-20, 0) and not leq(2e-300, 1e-300) and not leq(10**400, 1.0)
    assert not leq(math.nan, 1) and not equal(math.nan, math.nan)
    assert leq(p, math.inf) and not leq(math.inf, sqrt(2)) and equal(sympy.oo, math.inf)
    with pytest.raises(InvalidInput, match="not real"):
        leq(I, 1)


def test_a_float_marks_every_enclosing_scope():
    with scope() as outer:
        with scope() as inner:
            assert leq(sqrt(2), math.inf) and inner.exact
            leq(0.5, 1)
        with scope() as later:
            leq(0, 1)
    assert (outer.exact, inner.exact, later.exact) == (False, False, True)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (2 * sqrt(p * q), p + q),
        (p * q, p**2 + q**2),
        (p * q, p**4 + q**4 + 1),
        (3 * p**2 * q**2, p**4 * q**2 + p**2 * q**4 + 1),  # no sum of squares
        (p * log(q), p**2 + log(q) ** 2),
        (log(p) / 2, log(p + q) / 2),
        (x * y, 1),
        (x + y - 1, x * y),
        (x, sqrt(x)),
        (sqrt(x * (1 - x)), Rational(1, 2)),
        (log(x), 0),
        (log(p), log(p + q)),
        (sqrt(p), sqrt(1 + p)),
    ],
)
def test_inequalities_on_a_domain(a, b):
    with scope(SQUARE):
        assert leq(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (x, y),
        (x, Rational(999_999, 10**6)),
        (p * q, p + q),
        (log(p), q),
        (Rational(1, 10**6), (7 * p - 22) ** 2 + (p * q - 5) ** 2),
    ],
)
def test_a_doubt_comes_with_failing_values(a, b):
    with scope(SQUARE), pytest.raises(Undecided) as doubt:
        leq(a, b)
    assert scalars.substitute(a - b, doubt.value.values) > 0
    assert not SQUARE.subs(doubt.value.values)


leaves = st.sampled_from(
    [
        x,
        y,
        p,
        1 - x,
        x - y,
        sqrt(p),
        sqrt(1 - x),
        sqrt(x + y),
        sqrt(2),
        Rational(-1, 2),
        sympy.S.One,
    ]
)
expressions = st.recursive(
    leaves,
    lambda inner: st.builds(
        lambda f, a, b: f(a, b),
        st.sampled_from(
            [
                sympy.Add,
                sympy.Mul,
                lambda a, b: a - b,
                lambda a, b: a / (1 + b**2),
                lambda a, b: sqrt(a**2 + b**2),
                lambda a, b: sqrt(a**2) - b,
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@given(expressions)
def test_no_sign_that_occurs_is_ruled_out(expression):
    signs, tidied = (
        possible(expression, SQUARE.conditions),
        scalars.to_sympy(scalars.tidy(expression)),
    )
    both = sympy.lambdify([x, y, p], [expression, tidied], "math")
    for point in product([1 / 64, 0.25, 0.5, 0.9], [0.25, 0.5, 0.99], [0.01, 1, 9]):
        value, same = both(*point)
        assert same == pytest.approx(value, abs=1e-7)
        assert int(np.sign(value)) in signs or abs(value) < 1e-7


def test_a_domain_is_never_empty():
    for conditions in ([x - 1, 1 - x], [x - y, y - x], [-p], [-(x**2)], [x, y, -x - y], [0]):
        with pytest.raises(InvalidInput):
            Domain.where_positive(conditions)
    with pytest.raises(InvalidInput):
        SQUARE & Domain.where_positive([x - 2])
    n = sympy.Symbol("n", integer=True)
    with pytest.raises(InvalidInput):
        Domain.where_positive([n, 1 - n])
    with pytest.raises(InvalidInput):
        Domain.where_positive([sympy.sin(x) - 2])
    with pytest.raises(Undecided):
        Domain.where_positive([x, sympy.sin(x) - x])
    far = Domain.where_positive([x - 12345, 12346 - x, y - x, log(y) - 1, x + 1 - y])
    assert not far.subs(far.point())
    narrow = Domain.where_positive([x - 1000 * y, y - 5, 1001 * y - x])
    assert not narrow.subs(narrow.point())


def test_rational_answers_are_fractions():
    answers = [
        scalars.divide(1 + sqrt(2), 2 + sqrt(8)),
        scalars.divide(p * q + p, 2 * p * (1 + q)),
        scalars.tidy((sqrt(3 + 2 * sqrt(2)) - sqrt(2)) / 2),
        scalars.sqrt(Fraction(1, 4)),
        scalars.power(8, Fraction(-1, 3)),
        scalars.exp(-scalars.log(2)),
        scalars.substitute(p / (p + q), {p: 1, "q": 1}),
    ]
    assert {repr(answer) for answer in answers} == {"Fraction(1, 2)"}
    with pytest.raises(InvalidInput, match="outside the domain"):
        scalars.substitute(p, {p: -1})


def test_fractions_and_floats_do_not_import_sympy():
    code = """
import sys
from enrichcat.scalars import *
with scope(Domain.where_positive([1, 0.5])):
    assert leq(divide(1, 3), sqrt(0.25)) and equal(power(2, 3), 8) and sign(log(0.5)) < 0
assert "sympy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("kind", [sympy.Integer, np.int64, Decimal])
def test_exact_numbers_of_any_type_get_no_tolerance(kind):
    n = 10**12
    assert not leq(kind(n + 1), n) and not leq(n + 1, kind(n)) and not equal(kind(n), n + 1)


def test_what_is_not_real_has_no_sign():
    z = sympy.Symbol("z", imaginary=True)
    assert possible(z, ()) == possible(1 + sqrt(x) * (x + 1), ()) == {-1, 0, 1}
    with pytest.raises(InvalidInput, match="outside the domain"):
        scalars.substitute(x**2, {x: sqrt(y)})
    with scope(SQUARE):
        assert scalars.substitute(2 * x, {x: sqrt(y) - x}) == 2 * sqrt(y) - 2 * x


def test_roots_of_polynomials_among_symbols():
    root = sympy.CRootOf(x**3 - x - 1, 0)
    assert scalars.substitute(root * x, {x: 2}) == 2 * root
    assert Domain.where_positive([root - x]).subs({x: 1}) == scalars.EVERYWHERE
    assert possible(sqrt(sympy.expand((p**3 - 3 * p + 1) ** 2)) - p, ()) == {-1, 0, 1}


def test_only_a_whole_number_stands_for_an_integer():
    m, n = sympy.symbols("m n", integer=True, positive=True)
    assert scalars.substitute(n - 1, {n: 2 * m}) == 2 * m - 1
    with pytest.raises(InvalidInput, match="outside the domain"):
        scalars.substitute(n - 1, {n: p})


@pytest.mark.parametrize("n", [1, 10**20, 10**30 + 1, -(10**40) - 7])
def test_roots_far_from_zero_cut_the_line_in_the_right_places(n):
    t = sympy.Symbol("t", real=True)
    quartic = (t - n) ** 4 - 2 * (t - n) ** 2 - 1  # 0 at n ± 1.55
    assert [floor(root) for root in cells([quartic], t)[1::2]] == [n - 2, n + 1]
    with pytest.raises(Undecided, match="depends on the symbols"):
        leq(0, quartic)
