"""Domains as sympy's users write them, and symbols inside exponentials, powers and angles."""

from random import Random

import pytest
import sympy
from sympy import Eq, FiniteSet, Interval, Ne, Rational, Union, cos, exp, log, oo, pi, sin, sqrt

import enrichcat as ec
from enrichcat import scalars
from enrichcat.scalars import Domain
from enrichcat.scalars.exact.constants import evident
from enrichcat.scalars.exact.polynomials import Forms

x, y = sympy.symbols("x y", real=True)
p, q = sympy.symbols("p q", positive=True)
plain = sympy.Symbol("plain")
HALF = Rational(1, 2)


@pytest.mark.parametrize(
    ("given", "inside"),
    [
        (x <= 1, [-1, 0, 1]),
        ((x > 0) & (x <= 1), [1]),
        ([x >= 0, x < 2], [0, 1]),
        ({x: Interval(0, 1)}, [0, 1]),
        ({x: Interval.open(0, oo)}, [1, 2]),
        ({x: Union(Interval.open(-oo, 0), FiniteSet(2))}, [-1, 2]),
        (~((x > 0) & (x < 2)), [-1, 0, 2]),
        (Ne(x, 0), [-1, 1, 2]),
        (Eq(x**2, 1), [-1, 1]),
        (sqrt(x) <= 1, [0, 1]),
        (1 / x >= 1, [1]),
        (True, [-1, 0, 1, 2]),
    ],
)
def test_a_domain_has_just_its_points(given, inside):
    domain = Domain.of(given)
    assert not domain.subs(domain.point())
    for value in (-1, 0, 1, 2):
        if value in inside:
            assert not domain.subs({x: value})
        else:
            with pytest.raises(ec.InvalidInput, match="outside the domain"):
                domain.subs({x: value})


@pytest.mark.parametrize(
    "given", [3, "x < 1", x, {"x": Interval(0, 1)}, {x: (0, 1)}, {x: sympy.Integers}, p < 0]
)
def test_what_is_no_domain_is_refused(given):
    with pytest.raises(ec.InvalidInput):
        Domain.of(given)


def test_a_closed_end_counts():
    with scalars.scope({plain: Interval(0, 1), y: Interval(0, 1)}):
        assert scalars.leq(plain * y, y)
        for expression in (plain, plain * y + 1 - y):
            with pytest.raises(ec.Undecided):
                scalars.sign(expression)
    positive = ec.check(ec.ForAll(lambda: x > 0, domain=x >= 0))
    assert positive.counterexamples[0].values == {x: 0}


def test_each_owner_takes_a_condition():
    class Own(ec.EnrichedCategory):
        domain = (x >= 0) & (x <= 1)

        def objects(self):
            return "ab"

        def hom(self, a, b):
            return 1 if a == b else x

    point, unit = ec.FiniteCategory("a", [[1]]), {x: Interval(0, 1)}
    for thing in (
        Own(),
        ec.FiniteCategory.free({("a", "b"): x}, domain=unit),
        ec.Copresheaf(point, {"a": x}, domain=unit),
        ec.Profunctor(point, point, [[x]], domain=unit),
        ec.ForAll(lambda: x * x <= x, domain=unit),
    ):
        assert ec.check(thing).verdict == "proved"
        assert thing.domain == Domain.of(unit)
    damping = ec.Channel([[[1, 0], [0, sqrt(1 - x)]], [[0, sqrt(x)], [0, 0]]], domain=unit)
    assert damping(ec.PositiveOperator.diagonal([0, 1])).subs({x: 1}).born() == {0: 1}


def test_a_float_in_a_domain_gives_no_proof():
    report = ec.check(ec.FiniteCategory("ab", [[1, p], [0, 1]], domain=p <= 0.5))
    assert (report.verdict, report.reason) == ("tested", "floats took part")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (exp(-p), 1),
        (Rational(1, 3) ** p, 1),
        (Rational(1, 6) ** p, HALF**p),
        (exp(-p - q), exp(-p)),
        (2 * exp(x), 1 + exp(2 * x)),
        (sin(x) * cos(x), HALF),
        (log(1 + p), p),
    ],
)
def test_inequalities_of_functions(a, b):
    assert scalars.leq(a, b)
    with pytest.raises(ec.Undecided):
        scalars.leq(a, b - Rational(1, 1000))


def test_identities_of_functions():
    assert scalars.equal(cos(x) ** 2 + sin(x) ** 2, 1)
    assert scalars.equal(cos(x), 1 - 2 * sin(x / 2) ** 2)
    assert scalars.equal(2 * sin(x + y + pi / 3), sin(x + y) + sqrt(3) * cos(x + y))
    assert scalars.equal(6**x, 2**x * 3**x)


@pytest.mark.slow
def test_new_variables_keep_each_value():
    random, point = Random(0), {x: Rational(3, 7), y: Rational(-5, 3)}

    def part():
        a, b, c = (Rational(random.randint(-4, 4), random.choice([1, 2, 30])) for _ in range(3))
        return random.choice([exp, sin, cos, HALF.__pow__, sympy.S(6).__pow__])(a * x + b * y + c)

    for _ in range(25):
        forms = Forms([whole := part() * part() + part()], evident)
        top, bottom = (forms.expression(f).subs(point).evalf(40) for f in forms.quotient(whole))
        assert float(top / bottom) == pytest.approx(float(whole.subs(point)))
