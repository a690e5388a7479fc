"""At points inside, outside and on the boundary, a condition agrees with `check` on numbers."""

from collections import Counter
from itertools import product
from random import Random

import pytest
import sympy
from sympy import Interval, Max, Min, Piecewise, Rational, Reals

import enrichcat as ec

from .test_where import norm, space

p, q = sympy.symbols("p q", real=True)
GRID = [Rational(k, 2) for k in range(-2, 5)]


def entry(random, p, q):
    a, b, c = (Rational(random.randint(0, 3), random.choice([1, 2])) for _ in range(3))
    options = [a, a, b + c, a + b * p, a + q, a + p * q, b * p**2 + c, (a + p) / (1 + q**2)]
    options += [Max(a, p), Min(c + 1, p + q), abs(p - a), Piecewise((a, p <= b), (c + p, True))]
    return random.choice(options)


def table(random, p, q):
    a, b, c = (entry(random, p, q) for _ in range(3))
    return ec.FiniteCategory("xyz", [[0, a, c], [a, 0, b], [c, b, 0]], ec.COST)


def operators(random, p, q):
    def one(rows):
        entries = [0, 1, 1, 2, -1, p, q, 1 - p]
        return ec.PositiveOperator.from_vectors([random.choices(entries, k=2) for _ in range(rows)])

    A, B, level = one(3), one(1), Rational(random.randint(1, 2), 4)
    category = random.choice([ec.OperatorCategory(), ec.GradedOperatorCategory()])
    return ec.ForAll(lambda: ec.scalars.leq(level, category.hom(A, B)))


def distance(random, p, q):
    a, b, c = (Rational(random.randint(0, 4), 2) for _ in range(3))
    homs = [
        lambda x, y: max(a * (y - x), (p + b) * (x - y), q * (x - y)),
        lambda x, y: (a + 1) * abs(x - y) + (p - b) * (x - y) ** 2,
        lambda x, y: abs(x - y) if abs(x - y) <= c else p + b * abs(x - y),
        lambda x, y: 0 if x == y else p + q * abs(x - y) + a * x,
        lambda x, y: min(abs(x - y), p) + (q if x < y else 0),
        lambda x, y: max(y - x, 0) * (1 + p * x) + a * max(x - y, 0),
    ]
    return space(random.choice([Interval(0, 1), Interval(-1, 2), Reals]), random.choice(homs))


def base(random, p, q):
    a = Rational(random.randint(0, 2), 2)
    tensors = [
        lambda x, y: max(0, (1 + p - a) * (x + y - 1) - (p - a) * x * y),
        lambda x, y: min(x, y) if x + y > p + a else 0,
        lambda x, y: x * y + (p - a) * x * y * (1 - x) * (1 - y),
        lambda x, y: min(x, y) if max(x, y) >= p else q * min(x, y),
    ]
    return norm(random.choice(tensors))


def polynomial(random, p, q):
    a, b, c, d, e = (random.choice([0, 1, 1, 2, -1, p, q, p + 1]) for _ in range(5))
    ranges = random.choices([Reals, Interval(0, 1), Interval.open(0, sympy.oo)], k=2)
    return ec.ForAll(
        lambda x, y: x**4 + a * x * x + b * x * y + c * y * y + d * x + e >= 0, *ranges
    )


def points(condition, random, count):
    """Some from a grid, and some on or just beside the boundary."""
    grid = [{p: a, q: b} for a, b in product(GRID, repeat=2)]
    edges = [
        {p: root + step, q: b}
        for relation in sympy.ordered(condition.atoms(sympy.Rel))
        for b in random.sample(GRID, 2)
        if (gap := (relation.lhs - relation.rhs).subs(q, b)).has(p) and gap.is_polynomial(p)
        for root in sympy.roots(gap, p, filter="Q", cubics=False, quartics=False)
        for step in (0, 0, Rational(1, 1000), Rational(-1, 1000))
    ]
    return random.sample(grid, count) + random.sample(edges, min(len(edges), 2 * count))


def trial(make, seed, count=2, budget=50_000):
    """How many conditions were found, and how many points were compared with them."""
    try:
        holds = ec.where(make(Random(seed), p, q), budget=budget)
        fails, tally = ~holds, Counter(found=1)
    except ec.Undecided as doubt:
        holds, fails, tally = doubt.holds, doubt.fails, Counter(undecided=1)
    for point in points(holds | fails if tally["undecided"] else holds, Random(seed), count):
        verdict = ec.check(make(Random(seed), point[p], point[q]), budget=50_000).verdict
        wrong = {"proved": fails, "refuted": holds}.get(verdict, sympy.false)
        assert not wrong.subs(point), (seed, holds, point, verdict)
        tally[str(verdict)] += 1
    return tally


@pytest.mark.slow
@pytest.mark.parametrize("make", [table, operators, distance, base, polynomial])
def test_a_condition_agrees_with_check(make):
    tally = sum((trial(make, seed) for seed in range(8)), Counter())
    assert tally["found"] > tally["undecided"] and tally["proved"] and tally["refuted"]
