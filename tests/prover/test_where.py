"""`where` gives the values of the parameters at which the laws hold, and no others."""

import math
import pickle
import signal
import threading
from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import Eq, Integers, Interval, Rationals, Reals, oo

import enrichcat as ec
from enrichcat.theory import Checkable, Law

p, q = sympy.symbols("p q", real=True)
s, t = sympy.symbols("s t", positive=True)
UNIT, HALF_LINE = Interval(0, 1), Interval(0, oo)


def made(kind, **members):
    own = {key: staticmethod(x) if callable(x) else x for key, x in members.items()}
    return type("Own", (kind,), own)()


def space(points, hom):
    return made(ec.EnrichedCategory, base=ec.COST, objects=lambda: points, hom=hom)


def norm(tensor):
    order = {"values": lambda: UNIT, "leq": lambda a, b: a <= b}
    return made(ec.MonoidalPreorder, unit=1, tensor=tensor, **order)


def triangle(a, b, c, **options):
    return ec.FiniteCategory("xyz", [[0, a, c], [a, 0, b], [c, b, 0]], ec.COST, **options)


@pytest.mark.parametrize(
    ("thing", "expected"),
    [
        (triangle(1, 1, s), "s <= 2"),
        (triangle(1, 1, p), "(p >= 0) & (p <= 2)"),
        (triangle(1, 1, p**2), "(p <= sqrt(2)) & (p >= -sqrt(2))"),
        (triangle(1, 1, 2), "True"),
        (triangle(1, 1, 3), "False"),
        (triangle(s, s, 3 * s), "False"),
        (space(Reals, lambda a, b: max(b - a, p * (a - b))), "p >= 0"),
        (space(range(4), lambda a, b: max(b - a, p * (a - b))), "p >= 0"),
        (space(Reals, lambda a, b: max(q * (b - a), p * (a - b))), "p*q >= 0"),
        (space(UNIT, lambda a, b: abs(a - b) + p * (a - b) ** 2), "(p >= -1) & (p <= 0)"),
        (norm(lambda a, b: max(0, (1 + p) * (a + b - 1) - p * a * b)), "p >= -1"),
        (ec.ForAll(lambda x: x * x + p * x + q >= 0, Reals), "p**2 <= 4*q"),
        (ec.ForAll(lambda x: x * x + p > 0, Reals), "p > 0"),
        (ec.ForAll(lambda x: p * x == x, Reals), "Eq(p, 1)"),
        (ec.ForAll(lambda n: n * n >= p * n, Integers), "(p >= -1) & (p <= 1)"),
        (ec.ForAll(lambda x: x <= p, UNIT), "p >= 1"),
        (ec.ForAll(lambda x: x * x <= 2, Interval(0, s)), "s <= sqrt(2)"),
        (ec.ForAll(lambda a, b: p * math.sqrt(a * b) <= a + b, HALF_LINE, HALF_LINE), "p <= 2"),
        (ec.ForAll(lambda n: p != n, [1]), "Ne(p, 1)"),
    ],
)
def test_known_regions(thing, expected):
    assert str(ec.where(thing)) == expected


def test_the_papers_operators():
    corpus = ec.Corpus.from_weights({"a u x": s, "b u y": 1, "a v x": 1, "a v y": t})
    rho = ec.DensityFunctor(ec.TextCategory(corpus))
    assert ec.where(ec.ForAll(lambda: rho("v") <= rho("u"))) == (s * t + 1 <= s)
    assert ec.loewner(rho("v"), rho("u")).condition == (s * t + 1 <= s)


def test_a_functor_and_given_objects():
    line = space(Reals, lambda a, b: abs(a - b))
    assert ec.where(ec.Functor(line, line, lambda a: p * a)) == (p >= -1) & (p <= 1)
    assert ec.where(triangle(1, 1, s), objects="xy") is sympy.true


def test_a_pole_counts_only_on_its_own_path():
    V, unit = ec.UNIT_INTERVAL, {p: UNIT}
    law = Law("implication", lambda: (V.implies(p, Fraction(1, 4)), Fraction(1, 2)), V.leq)
    assert ec.where(made(Checkable, laws=lambda: [law], domain=unit)) == (p >= sympy.S.Half)
    law = Law("equation", lambda: (V.implies(p, p**2 / (1 + p)), 0))
    assert ec.where(made(Checkable, laws=lambda: [law], domain=unit)) is sympy.false
    law = Law("quotient", lambda: (0 if ec.scalars.is_zero(p) else 1 / p, 1), V.leq)
    assert ec.where(made(Checkable, laws=lambda: [law], domain=unit)) == Eq(p, 0) | Eq(p, 1)
    assert ec.where(space("ab", lambda a, b: 0 if a == b else 1 / p**2)) == sympy.Ne(p, 0)


def test_equations_come_once_each():
    a, b, c, d = sympy.symbols("a:d")
    sides = {0: ((a * b, c), (c * d, c)), 1: ((2 * c * d, a + d), (2 * a * b, 1))}
    law = Law("equations", lambda i: sides[i])
    found = ec.where(made(Checkable, objects=lambda: [0, 1], laws=lambda: [law]))
    assert found == Eq(a * b, c * d) & Eq(a + d, 1)


def test_a_quartic_needs_subresultants():
    found = ec.where(ec.ForAll(lambda x: x**4 + p * x + q >= 0, Reals))
    for a, b in product(range(-5, 6), range(-1, 5)):  # (±4, 3) is on the boundary
        assert bool(found.subs({p: a, q: b})) == (27 * a**4 <= 256 * b**3)


@pytest.mark.slow
def test_a_rational_is_not_taken_for_any_real():
    with pytest.raises(ec.Undecided) as doubt:
        ec.where(ec.ForAll(lambda x: x * x != s, Rationals), budget=1)
    assert doubt.value.fails.subs(s, 2) is sympy.false


def test_bounds_are_carried_by_the_error():
    hamacher = norm(lambda a, b: a * b / (p + (1 - p) * (a + b - a * b)))
    with pytest.raises(ec.Undecided, match="ZeroDivisionError") as doubt:
        ec.where(hamacher)
    copy = pickle.loads(pickle.dumps(doubt.value))
    assert (copy.holds, copy.fails) == (p > 0, p < 0)


@pytest.mark.parametrize(
    ("thing", "why"),
    [
        (triangle(1, 0.5, s), "floats took part"),
        (ec.ForAll(lambda n: math.gcd(n, 6) <= p, Integers), "`gcd` is not modelled"),
        (ec.ForAll(lambda: ec.check(triangle(1, 1, s))), "all values of the symbols at once"),
    ],
)
def test_what_is_not_exact_gives_no_condition(thing, why):
    with pytest.raises(ec.Undecided, match=why) as doubt:
        ec.where(thing)
    assert doubt.value.holds is doubt.value.fails is sympy.false


def hard():
    return space(
        Reals**3, lambda a, b: sum(abs(x - y) ** 3 for x, y in zip(a, b, strict=True)) ** s
    )


@pytest.mark.slow
def test_a_hard_search_ends():
    with pytest.raises(ec.Undecided):
        ec.where(hard(), budget=1)


def test_a_search_answers_ctrl_c():
    (timer := threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ec.where(hard())
    finally:
        timer.cancel()
    assert ec.where(triangle(1, 1, s)) == (s <= 2)


def test_mistakes_are_raised():
    with pytest.raises(ec.InvalidInput, match="has laws"):
        ec.where(Fraction(1, 2))
    with pytest.raises(AttributeError):
        ec.where(space(range(2), lambda a, b: math.nothing))


@pytest.mark.parametrize("d", [lambda i, j: abs(i - j), lambda i, j: 1 + Fraction(i * j % 7, 7)])
def test_a_large_table_costs_only_its_distinct_cases(d):
    table = [[d(i, j) if i != j else 0 for j in range(30)] for i in range(30)]
    table[0][7] = s
    low = max(
        max(table[0][k] - table[7][k], table[k][7] - table[k][0]) for k in {*range(30)} - {0, 7}
    )
    high = min(table[0][k] + table[k][7] for k in {*range(30)} - {0, 7})
    found = ec.where(ec.FiniteCategory(range(30), table, ec.COST))
    for value in (Fraction(n, 7) for n in range(1, 60)):
        assert bool(found.subs(s, value)) == (low <= value <= high)


def test_a_large_table_may_fail_where_it_has_no_symbol():
    table = [[abs(i - j) for j in range(15)] for i in range(15)]
    table[0][7], table[9][11] = s, 3
    assert ec.where(ec.FiniteCategory(range(15), table, ec.COST)) is sympy.false


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ((p + sympy.I * q) ** 2, -1, Eq(p, 0) & Eq(p**2 + 1, q**2)),
        (1 / (p + sympy.I * q), p - sympy.I * q, Eq(p**2 + q**2, 1)),
        (sympy.exp(sympy.I * p), 1, Eq(sympy.cos(p), 1)),
        (sympy.I * p, 1, sympy.false),
    ],
)
def test_a_complex_equation_is_two_real_ones(left, right, expected):
    law = Law("equation", lambda: (left, right))
    assert ec.where(made(Checkable, laws=lambda: [law])) == expected
    assert ec.where(ec.ForAll(lambda: ec.scalars.equal(left, right))) == expected


def test_an_algebra_with_complex_structure_constants():
    i, zero = sympy.I, [0, 0, 0]
    table = [
        sympy.eye(3).tolist(),
        [[0, 1, 0], [0, p + i * q, 0], [0, 0, i]],
        [[0, 0, 1], zero, zero],
    ]
    algebra = ec.LinearCategory.from_algebra(table, [1, 0, 0])
    assert ec.where(algebra) == Eq(p, 0) & Eq(q, 1)  # (x·x)·y = x·(x·y) says p + iq = i


def test_steps_have_no_poles():
    n = sympy.Symbol("n", integer=True)
    found = ec.where(triangle(1, 1, sympy.floor(p)))
    assert [bool(found.subs(p, Fraction(k, 2))) for k in (-1, 0, 5, 6)] == [0, 1, 1, 0]
    assert ec.check(triangle(1, 1, sympy.Mod(n, 3))).verdict == "proved"


def test_one_part_of_a_domain_needs_no_value_where_another_holds():
    either = (p < 0) | (sympy.sqrt(p) > 1)
    assert ec.where(triangle(1, 1, p + 2, domain=either)) == (p >= -2) & (p < 0)
    report = ec.check(triangle(1, 1, 3 - p, domain=Eq(p, 0) | ((1 / p < 1) & (p > 0) & (p < 2))))
    assert report.counterexamples[0].values == {p: 0}
