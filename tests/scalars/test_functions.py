"""What is believed about functions: their signs, their poles, and nothing from their names."""

from itertools import product

import numpy as np
import pytest
import sympy
from sympy import Abs, I, Max, Min, Rational, atan, cos, exp, gamma, log, pi, sin, sqrt, tan

import enrichcat as ec
from enrichcat import InvalidInput, Undecided, scalars
from enrichcat.scalars import EVERYWHERE, Domain
from enrichcat.scalars.exact.cells import value_at
from enrichcat.scalars.exact.constants import ball, evident
from enrichcat.scalars.exact.rules import KNOWN
from enrichcat.scalars.exact.signs import possible

x, y = sympy.symbols("x y", real=True)
p = sympy.Symbol("p", positive=True)
n = sympy.Symbol("n", integer=True)
HIDDEN_ZERO = sin(1) ** 2 + cos(1) ** 2 - 1

UNARY = sorted(KNOWN - {Min, Max, sympy.Piecewise}, key=str)
ARGUMENTS = [x, x**2, -(x**2), 1 + x**2, -1 - x**2, sqrt(x), I * x]
GRID = [Rational(k, 2) for k in (-7, -3, -2, -1, 0, 1, 2, 4, 9)]


def occurring(expression):
    """The signs at the grid's points, by sympy's numerics. 2 stands for one that is not real."""
    symbols = sorted(expression.free_symbols, key=str)
    for values in product(GRID if len(symbols) == 1 else GRID[2:7:2], repeat=len(symbols)):
        value = expression.xreplace(dict(zip(symbols, values, strict=True))).evalf()
        if value.is_finite:
            yield int(sympy.sign(value)) if value.is_real else 2


def assert_sound(expression):
    seen = set(occurring(expression))
    for signs in (possible(expression, ()), evident(expression)):
        assert signs == {-1, 0, 1} or seen <= signs, expression
    if 2 in seen:  # then its square has no sign either
        assert possible(expression**2 + 1, ()) == {-1, 0, 1} or 2 not in occurring(expression**2)


@pytest.mark.parametrize("function", UNARY)
def test_the_rule_for_a_function_allows_every_sign_that_occurs(function):
    for argument in ARGUMENTS:
        assert_sound(function(argument, evaluate=False))


@pytest.mark.parametrize("function", [Min, Max, sympy.Pow])
def test_the_rule_for_two_arguments_allows_every_sign_that_occurs(function):
    for a, b in product(ARGUMENTS[:5], repeat=2):
        assert_sound(function(a, b.subs(x, y), evaluate=False))


@pytest.mark.parametrize("function", UNARY)
def test_a_ball_holds_the_value(function):
    for argument in (Rational(-3, 2), Rational(1, 3), 2 + I / 3):
        value = function(argument, evaluate=False)
        assert complex(ball(value)) == pytest.approx(complex(value), rel=1e-12)


def test_the_rules_prove_what_they_should():
    for positive in (exp(x), sympy.cosh(x), gamma(p), atan(p), p**x, Max(x, p), Abs(x) + p):
        assert scalars.sign(positive) == 1
    with scalars.scope(Domain.where_positive([x - 1])):
        assert scalars.sign(sympy.tanh(1 - x)) == -1


def test_sympy_is_not_believed_that_a_function_is_never_zero():
    assert possible(atan(n**2), ()) == {0, 1}
    assert ec.loewner([[atan(n**2)]], [[0]]).holds is None
    assert ec.loewner([[atan(n**2)]], [[0]]).condition.subs(n, 0)
    assert EVERYWHERE.without_poles([1 / atan(n**2)])
    with pytest.raises(InvalidInput, match="outside the domain"):
        scalars.substitute(p, {p: atan(n**2)})


@pytest.mark.parametrize("name", ["gamma", "exp", "Abs", "Max", "Min"])
def test_a_function_is_not_known_by_its_name(name):
    stranger = sympy.Function(name)
    for argument in (3, p):
        with pytest.raises(Undecided):
            scalars.leq(0, stranger(argument))
    with pytest.raises(Undecided, match=r"where .* is defined"):
        EVERYWHERE.without_poles([stranger(p)])


@pytest.mark.parametrize(
    "undefined",
    [1 / HIDDEN_ZERO, log(HIDDEN_ZERO), gamma(HIDDEN_ZERO), tan(pi / 2 + HIDDEN_ZERO)],
)
def test_nothing_is_shown_of_a_constant_at_a_pole(undefined):
    for value in (undefined, sin(undefined), atan(undefined), Abs(undefined, evaluate=False)):
        for a, b in [(value, value), (-9, value), (value, np.inf)]:
            with pytest.raises(Undecided):
                scalars.leq(a, b)
        with pytest.raises(Undecided):
            scalars.equal(value, value)


@pytest.mark.parametrize(
    ("expression", "pole", "fine"),
    [
        (1 / (1 / x + 1), 0, 1),
        (1 / log(x**2), 0, 2),
        (exp(-(tan(x) ** 2)), pi / 2, pi),
        (1 / gamma(x), -2, 2),
        (cos(x) / (x + I * x), 0, 1),
    ],
)
def test_poles_are_left_out(expression, pole, fine):
    domain = EVERYWHERE.without_poles([expression])
    assert value_at(expression, {x: sympy.S(pole)}) is None
    assert domain.subs({x: fine}) == EVERYWHERE
    with pytest.raises(InvalidInput):
        domain.subs({x: pole})


def test_a_domain_without_poles_stays_as_it_is():
    assert not EVERYWHERE.without_poles([log(p), gamma(p), atan(x), 1 / (x + I), p**x, sqrt(x)])
