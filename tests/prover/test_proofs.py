"""Proofs for all the elements of infinite sets, and for all values of symbols."""

import math
import operator
import pickle
from dataclasses import dataclass
from fractions import Fraction as Q
from functools import reduce
from itertools import product
from typing import NamedTuple

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import FiniteSet, Integers, Interval, Naturals, Naturals0, Range, Reals, oo, sqrt

import enrichcat as ec
from enrichcat import COST, UNIT_INTERVAL, ForAll, Operators, check
from enrichcat.testing import assert_laws

from ..theory.models import Given

PLANE, UNIT = Reals * Reals, Interval(0, 1)
gamma, p = sympy.symbols("gamma p", positive=True)


class Space(Given):
    def __init__(self, points, distance, base=COST):
        super().__init__(points, distance, base)


class Norm(ec.MonoidalPreorder):
    unit = 1

    def __init__(self, times):
        self.times = times

    def values(self):
        return UNIT

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return self.times(a, b)


class Whole(ec.Preorder):
    def objects(self):
        return Integers

    def leq(self, a, b):
        return a <= b


@dataclass(frozen=True, order=True)
class Version:
    major: int
    minor: int


class Pair(NamedTuple):
    x: object
    y: object

    def gap(self, other):
        return abs(self.x - other.x) + abs(self.y - other.y)


def line():
    return Space(Reals, lambda a, b: abs(a - b))


def adjunction(right):
    Z = Whole()
    return ec.Adjunction(ec.MonotoneMap(Z, Z, lambda n: 3 * n), ec.MonotoneMap(Z, Z, right))


def wrong_at_one_point(a, b):
    return abs(a - b) * (3 if a == Q(22, 7) else 1)


TRUE = {
    "minimum": Norm(min),
    "Łukasiewicz": Norm(lambda a, b: max(0, a + b - 1)),
    "nilpotent minimum": Norm(lambda a, b: min(a, b) if a + b > 1 else 0),
    "Hamacher": Norm(lambda a, b: a * b / (gamma + (1 - gamma) * (a + b - a * b))),
    "uphill": Space(Reals, lambda a, b: max(b - a, 0)),
    "line": line(),
    "snowflake": Space(Reals, lambda a, b: sqrt(abs(a - b))),
    "1-norm": Space(PLANE, lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1])),
    "2-norm": Space(PLANE, lambda a, b: sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)),
    "∞-norm": Space(PLANE, lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1]))),
    "ratio": Space(Interval.open(0, oo), lambda a, b: min(1, b / a), UNIT_INTERVAL),
    "a third": adjunction(lambda m: m // 3),
    "a clock": Space(Integers, lambda a, b: (b - a) % 12),
    "operators": ec.OperatorCategory().restrict(Operators(2)),
    "Loewner order": ec.LoewnerOrder().restrict(Operators(2)),
    "a contraction": ec.Functor(line(), line(), lambda a: a / 2),
    "an isometry": ec.FullyFaithful(ec.Functor(line(), line(), lambda a: 5 - a)),
    "an opposite": Space(Reals, lambda a, b: max(b - a, 0)).op(),
    "a product": line() * Space(Integers, lambda a, b: abs(a - b)),
    "a product with a list": line() * ec.FiniteCategory.free({(0, 1): 2}, COST),
    "a restriction": Space(Reals, lambda a, b: (a - b) ** 2).restrict(FiniteSet(0, 1)),
    "an infinite restriction": Space(Reals, lambda a, b: abs(a - b)).restrict(Naturals),
    "an underlying order": Space(Reals, lambda a, b: max(b - a, 0)).underlying(),
    "a change of base": ec.BaseChange(COST, ec.TRUTH, lambda d: d < math.inf),
    "logarithms": Space(UNIT, lambda a, b: 1 if a <= b else b / a, UNIT_INTERVAL).change_base(
        ec.NEG_LOG
    ),
    "a sum": ForAll(lambda A, B: A <= A + B, Operators(2), Operators(2)),
    "a multiple": ForAll(lambda t, A: t * A <= A, UNIT, Operators(2)),
    "means": ForAll(lambda a, b: 2 * sqrt(a * b) <= a + b, Interval(0, oo), Interval(0, oo)),
    "parity": ForAll(lambda n: n % 2 == 1, Range(1, oo, 2)),
    "a union": ForAll(lambda a: a * a >= 1, Interval(-oo, -1) | FiniteSet(1, 2)),
    "Einstein's product": Norm(lambda a, b: a * b / (2 - (a + b - a * b))),
    "sympy's Max": Norm(lambda a, b: sympy.Max(0.0, a + b - 1)),
    "Piecewise": Norm(lambda a, b: sympy.Piecewise((a, a <= b), (b, True))),
    "floats that are fractions": Space(Reals, lambda a, b: 1 / 3 * abs(a - b) ** 0.5),
    "Euclid in space": Space(Reals**3, math.dist),
    "Hausdorff": Space(PLANE, lambda A, B: max(min(abs(a - b) for b in B) for a in A)),
    "Hamming": Space(Integers**3, lambda a, b: sum(map(operator.ne, a, b))),
    "reciprocals": Space(Naturals, lambda a, b: abs(Q(1, a) - Q(1, b))),
    "a logarithm": Space(Interval.open(0, oo), lambda a, b: abs(math.log(a / b))),
    "a kernel": Space(Reals, lambda a, b: sympy.exp(-abs(a - b)), UNIT_INTERVAL),
    "an exponential": ec.BaseChange(COST, UNIT_INTERVAL, lambda x: math.exp(-x)),
    "a one-way street": Space(Reals, lambda a, b: b - a if a <= b else math.inf),
    "versions": Space(Naturals**2, lambda a, b: Version(*a) <= Version(*b), ec.TRUTH),
    "named tuples": Space(PLANE, lambda a, b: Pair(*a).gap(Pair(*b))),
    "the rationals": ec.Functor(*[line().restrict(sympy.Rationals)] * 2, lambda a: a / 2),
    "squares modulo 8": ForAll(lambda n: n * n % 8 in {0, 1, 4}, Integers),
    "divisibility": Space(Naturals, lambda a, b: b % a == 0, ec.TRUTH),
    "a power of two": ec.BaseChange(COST, UNIT_INTERVAL, lambda d: 2**-d),
    "a power of e": Space(Reals, lambda a, b: math.e ** -abs(a - b), UNIT_INTERVAL),
    "larger operators": ec.OperatorCategory().restrict(Operators(4)),
    "an open end": ForAll(lambda a: a < 1, Interval.Ropen(0, 1)),
}


@pytest.mark.parametrize("name", TRUE)
def test_proved(name):
    assert check(TRUE[name]).verdict == "proved"


@pytest.mark.parametrize("base", [UNIT_INTERVAL, COST, ec.GODEL, ec.LUKASIEWICZ, ec.NEG_LOG])
def test_what_is_built_in_is_proved(base):
    assert check(base).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "point"),
    [
        (ForAll(lambda a: a < 1, UNIT), (1,)),
        (ForAll(lambda a: a * a >= a, Reals), (Q(1, 2),)),
        (ForAll(lambda a: 7 * a != 22, Reals), (Q(22, 7),)),
        (ForAll(lambda a: a * a != 2, Interval(0, oo)), (sqrt(2),)),
        (ForAll(lambda n: n > 0, Naturals0), (0,)),
        (ForAll(lambda n: n != 10**30, Integers), (10**30,)),
        (ForAll(lambda d: d + 1 > d, COST.values()), (math.inf,)),
    ],
)
def test_a_counterexample_is_the_simplest_point(claim, point):
    assert check(claim).counterexamples[0].objects == point


@pytest.mark.parametrize(
    "thing",
    [
        Norm(lambda a, b: (a + b) / 2),
        Space(Reals, lambda a, b: (a - b) ** 2),
        Space(Reals, wrong_at_one_point),
        adjunction(lambda m: (m + 1) // 3),
        ec.Functor(line(), line(), lambda a: 2 * a),
        ForAll(lambda A, B: A <= B or B <= A, Operators(2), Operators(2)),
    ],
)
def test_a_counterexample_fails_the_plain_law(thing):
    failure = check(thing).counterexamples[0]
    (law,) = [law for law in thing.laws() if law.name == failure.law]
    assert law.failure(*failure.objects)


def test_a_parameter_gets_a_value_that_fails():
    failure = check(ec.Functor(line(), line(), lambda a: p * a)).counterexamples[0]
    assert failure.values[p] > 1


def test_an_irrational_point_refutes_nothing_about_the_rationals():
    assert check(ForAll(lambda a: a * a != 2, sympy.Rationals), budget=20).verdict == "tested"


def test_the_report_shows_what_was_read():
    report = check(Space(Reals, lambda a, b: 0.5 * abs(a - b)))
    assert report.formulas["hom"](1, 4) == Q(3, 2)
    assert "hom: a, b ↦ Abs(a - b)/2" in str(report)
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_users_own_law_on_a_set():
    class Symmetric(Space):
        def laws(self):
            return [ec.Law("symmetry", lambda a, b: (self.hom(a, b), self.hom(b, a)))]

    assert check(Symmetric(Reals, lambda a, b: abs(a - b))).verdict == "proved"
    assert check(Symmetric(Reals, lambda a, b: max(a - b, 0))).verdict == "refuted"


def test_assert_laws_needs_no_strategy():
    assert assert_laws(line()).verdict == "proved"
    assert assert_laws(Space(Integers, lambda a, b: int(a != b) * len(str(a)) ** 0))
    with pytest.raises(AssertionError, match="22/7"):
        assert_laws(Space(Reals, wrong_at_one_point))


def test_a_conjecture_about_all_small_preorders():
    report = check(ForAll(lambda P: check(P.op()), ec.all_preorders(3)))
    assert (report.verdict, report.cases) == ("proved", 9)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ForAll(lambda a, b: True, Reals), "one set for each argument"),
        (lambda: check(ForAll(lambda a: True, sympy.Complexes)), "none of Reals"),
        (lambda: check(ForAll(lambda a: True, Interval(0, 0.5))), "must be exact"),
        (lambda: check(ForAll(lambda a: None, Reals)), "true or false"),
        (lambda: Operators(0), "from 1"),
        (lambda: line().restrict(UNIT).hom(0, 2), "not an object"),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises(ec.EnrichcatError, match=cause):
        make()


# Symbolic corpora.


def test_a_false_conjecture_about_every_corpus_is_refuted_with_weights():
    text = ec.TextCategory(ec.Corpus.generic("ab", 3))
    rho = ec.DensityFunctor(text)
    report = check(ForAll(lambda s: rho(s) <= rho("a"), ["a", "b"], domain=text.domain))
    values = report.counterexamples[0].values
    assert set(values) == set(text.domain.point())
    weights = {s: w.subs(values) for s, w in text.state.weights().items()}
    rho = ec.DensityFunctor(ec.TextCategory(ec.Corpus.from_weights(weights)))
    assert not rho("b") <= rho("a")


def test_homs_that_vary_with_a_symbol():
    text = ec.TextCategory(ec.Corpus.from_weights({"a u x": p, "b u x": 1, "b u y": 2, "a u y": 1}))
    rho = ec.DensityFunctor(text)
    assert check(rho.target.restrict(list(map(rho, text.objects())))).verdict == "proved"
    assert check(ec.Functor(text, rho.target, lambda s: rho(s).normalized())).verdict == "refuted"


def test_comparing_symbolic_homs():
    text = ec.TextCategory(ec.Corpus.generic("ab", 3))
    half, longer = Q(1, 2), ["a a"]
    assert check(ForAll(lambda t: text.hom("a", t) <= half, longer)).verdict == "refuted"
    assert check(ForAll(lambda t: text.hom("a", t) <= 1, longer)).verdict == "proved"
    assert check(ForAll(lambda t: max(text.hom("a", t), half) <= 1, longer)).verdict == "proved"


def test_proposition_5_2_for_every_corpus_on_two_words():
    text = ec.TextCategory(ec.Corpus.generic("ab", 3))
    assert check(ec.text.paper.proposition_5_2(text)).verdict == "proved"


# Random piecewise functions, against a grid.

CONSTANTS = [Q(n, 2) for n in range(-4, 5)] + [Q(22, 7), Q(-1, 3)]
GRID = sorted({*(Q(n, 3) for n in range(-12, 13)), *CONSTANTS})
BINARY = [operator.add, operator.sub, min, max]
TESTS = [operator.lt, operator.le, operator.eq, operator.ne]


def pieces(inner):
    constant = st.sampled_from(CONSTANTS)
    return st.one_of(
        st.builds(lambda f: lambda a, b: abs(f(a, b)), inner),
        st.builds(lambda f, c: lambda a, b: c * f(a, b), inner, constant),
        st.builds(
            lambda op, f, g: lambda a, b: op(f(a, b), g(a, b)),
            st.sampled_from(BINARY),
            inner,
            inner,
        ),
        st.builds(
            lambda test, c, f, g: lambda a, b: f(a, b) if test(a, c) else g(a, b),
            st.sampled_from(TESTS),
            constant,
            inner,
            inner,
        ),
    )


ATOMS = [lambda a, b: a, lambda a, b: b, lambda a, b: a * b, lambda a, b: Q(1), lambda a, b: a * a]
FUNCTIONS = st.recursive(st.sampled_from(ATOMS), pieces, max_leaves=4)


@settings(max_examples=40)
@given(FUNCTIONS, FUNCTIONS, st.sampled_from([operator.le, operator.ne, operator.lt]))
@pytest.mark.slow
def test_verdicts_agree_with_a_grid(f, g, relation):
    def claim(a, b):
        return relation(f(a, b), max(g(a, b), 0) + abs(f(b, a)))

    report = check(ForAll(claim, Reals, Reals))
    if report.verdict == "proved":
        assert all(claim(a, b) for a, b in product(GRID, GRID))
    else:
        assert report.verdict == "refuted"
        assert not claim(*report.counterexamples[0].objects)


@dataclass(frozen=True)
class Box:
    content: object


EVERYDAY = {
    "a name of the package": (lambda a: ec.scalars.leq(a, a + 1), Reals),
    "reduce": (lambda a: reduce(operator.add, [a, a]) == 2 * a, Reals),
    "a generator": (lambda a: all(x * x >= 0 for x in a), PLANE),
    "a dataclass": (lambda a: Box(a + a) == Box(2 * a), Reals),
    "sympy's S": (lambda a: a * sympy.S(1) / 2 <= a, Naturals),
    "exact exponents": (lambda a: (a ** sympy.Integer(2)) ** sympy.S.Half == a, Naturals),
    "a whole fraction as exponent": (lambda a: a ** Q(2) >= 0, Reals),
    "less infinity": (lambda a: a - math.inf < 0 < math.inf - a, Reals),
    "times infinity": (lambda a: a == 0 or (a * math.inf > 0) == (a > 0), Reals),
    "a branch on an entry": (lambda A: A[0, 0] != 0 or A[0, 1] == 0, Operators(2)),
    "the greatest entry": (lambda A: abs(A[0, 1]) <= max(A[0, 0], A[1, 1]), Operators(2)),
    "== at an irrational": (lambda a: a * a != 2 or (a + 1) * (a - 1) == 1, Reals),
    "== of roots": (lambda a: a < 2 or (sqrt(a) + 1) ** 2 == a + 2 * sqrt(a) + 1, Naturals),
}


@pytest.mark.parametrize("name", EVERYDAY)
def test_everyday_code_is_proved(name):
    report = check(ForAll(*EVERYDAY[name]), budget=20)
    assert report.verdict == "proved", report


def test_equal_irrationals_are_not_unequal():
    report = check(ForAll(lambda a: (a + 1) * (a - 1) != 1, Reals), budget=20)
    assert report.verdict == "refuted"
    assert report.counterexamples[0].objects[0] ** 2 == 2


def test_a_long_range_beside_an_infinite_set_is_sampled():
    report = check(ForAll(lambda a, b: a + b > 0, Range(10**9), Naturals), budget=20)
    assert report.verdict == "tested" and "over 2,000 cases" in report.reason


def test_equal_formulas_in_a_parameter_are_not_unequal():
    claim = ForAll(lambda a: a * (p + 1) ** 2 == a * (p * p + 2 * p + 1), Naturals)
    assert check(claim, budget=20).verdict == "proved"
    report = check(ForAll(lambda a: a * p != 3 * a, Naturals), budget=20)
    assert report.counterexamples[0].values == {p: 3}


def test_a_parameter_keeps_its_parity():
    even, odd = sympy.Symbol("even", even=True), sympy.Symbol("odd", odd=True)
    assert check(ForAll(lambda n: 2 * n + even != odd, Integers)).verdict == "proved"
    report = check(ForAll(lambda n: n * n + even < 3, Integers))
    assert report.counterexamples[0].values[even] % 2 == 0


def test_a_counterexample_gives_a_symbol_a_value_that_it_may_have():
    prime = sympy.Symbol("prime", prime=True)
    report = check(ForAll(lambda n: n * n + prime < 0, Integers))
    assert sympy.isprime(int(report.counterexamples[0].values[prime]))


def test_a_sample_is_small_enough_to_count_to():
    def claim(n):
        return sum(range(n)) == n * (n - 1) // 2 and 2**n > n

    assert check(ForAll(claim, Naturals0), budget=200).verdict == "tested"


def test_a_failed_assertion_names_its_point():
    def claim(n):
        if n == 777:
            raise AssertionError
        return True

    report = check(ForAll(claim, Integers))
    assert report.verdict == "undecided" and "at (777)" in report.reason


@pytest.mark.parametrize(("slope", "verdict"), [(1, "proved"), (Q(1, 2), "proved"), (2, "refuted")])
def test_copresheaves_and_profunctors_on_the_line(slope, verdict):
    f = ec.Copresheaf(line(), lambda a: slope * abs(a), validate=False)
    P = ec.Profunctor(line(), line(), lambda a, b: slope * abs(a - b) + 1)
    assert (check(f).verdict, check(P).verdict) == (verdict, verdict)


def test_what_is_made_of_them_is_proved_too():
    R = line()
    f, g = (ec.Copresheaf(R, function) for function in (abs, lambda a: 7))
    shift, P = ec.Functor(R, R, lambda a: a + 1), ec.Profunctor(R, R, lambda a, b: abs(a - b) + 1)
    made = [f | g, f & g, f.pullback(shift), P.op(), P.restrict(Integers), shift.conjoint()]
    assert {check(thing).verdict for thing in made} == {"proved"}


def test_a_support_needs_a_bottom():
    space = Space(UNIT, lambda a, b: int(a == b), Norm(min))
    with pytest.raises(ec.InvalidInput, match="define is_bottom"):
        space.support()


def test_an_error_that_carries_a_number_is_reported():
    def claim(n):
        if n > 3:
            raise ValueError(n)
        return True

    report = ec.check(ec.ForAll(claim, Integers), budget=50)
    assert report.verdict == "undecided" and "ValueError" in report.reason
