"""No float, domain or pole gets past a check, and no value depends on who asks."""

from fractions import Fraction
from itertools import pairwise

import pytest
import sympy

import enrichcat as ec
from enrichcat import COST, Copresheaf, FiniteCategory, PositiveOperator, Profunctor, check
from enrichcat.scalars import Domain, scope

from .models import HALF, Given

x, p = sympy.Symbol("x", real=True), sympy.Symbol("p", positive=True)
ARROW = FiniteCategory.free({(0, 1): HALF})
BLURRED = Given(range(2), lambda a, b: 1 if a == b else 0.0)
FAINT = Copresheaf(ARROW, {0: 0.0, 1: 1})


class Above(ec.Preorder):
    """A user's own construction, which leaves no float in its homs."""

    def objects(self):
        return range(2)

    def leq(self, a, b):
        return BLURRED.hom(a, b) > 0


class Node:
    def __init__(self, height):
        self.height, self.neighbours = height, [self]


FLOATY = {
    "a user's construction": Above(),
    "a float zero": FAINT,
    "a meet": FAINT & FAINT,
    "a join": FAINT | FAINT,
    "an implication": FAINT.implies(FAINT),
    "a pullback": FAINT.pullback(ARROW.identity()),
    "a left extension": ec.left_kan(ARROW.identity(), FAINT),
    "a right extension": ec.right_kan(ARROW.identity(), FAINT),
    "a meaning": ec.yoneda(BLURRED)(0),
    "a profunctor": Profunctor(ARROW, ARROW, {(0, 0): 0.0}),
    "a composite": Profunctor(ARROW, ARROW, {(0, 0): 0.0}) >> Profunctor.identity(ARROW),
    "a model": ec.ContinuationCategory(lambda _: {"a": HALF, "b": 0.0}, 1),
    "an attribute of an object": Given([Node(0.5), Node(1)], lambda a, b: 1),
}


@pytest.mark.parametrize("name", FLOATY)
def test_a_float_that_leaves_no_trace_is_noticed_every_time(name):
    for _ in range(2):
        report = check(FLOATY[name])
        assert (report.verdict, report.reason) == ("tested", "floats took part")


def test_objects_that_refer_to_one_another_are_exact():
    nodes = [Node(n) for n in range(3000)]
    for node, following in pairwise(nodes):
        node.neighbours += [following, following]
    assert check(Given(nodes[:5], lambda a, b: int(a.height <= b.height))).verdict == "proved"


def test_nothing_that_is_kept_depends_on_who_asked_first():
    road = FiniteCategory.free({("a", "b"): 2, ("b", "a"): 2}, base=COST)
    F = ec.Functor(road.restrict("a"), road, lambda a: a)
    f, edges = Copresheaf(F.source, {"a": p}), {(0, 1): p, (1, 2): 1, (0, 2): 3}

    def values(extension):
        free = FiniteCategory.free(edges, COST)
        return extension("b"), dict(extension.support), free.hom(0, 2), free.domain

    extension = ec.right_kan(F, f)
    with scope(Domain.where_positive([2 - p])):
        early = values(extension)
    assert early == values(extension) == values(ec.right_kan(F, f))
    assert early[0].subs(p, 5) == 3


def one(value, *positive):
    return PositiveOperator([[value]], domain=Domain.where_positive(positive))


def test_links_on_disjoint_domains_prove_no_chain():
    links = FiniteCategory(range(4), {(0, 1): True, (2, 3): True}, ec.TRUTH)
    images = [one(2), one(x, x - 2), one(x, x, 1 - x), one(1)]
    with pytest.raises(ec.InvalidInput, match="no values"):
        check(ec.MonotoneMap(links, ec.LoewnerOrder(), dict(enumerate(images))))


def test_a_check_runs_on_all_the_domains_that_it_meets():
    """p ≤ 1 fails for some p > 0, but another object has p < 1."""
    links = FiniteCategory(range(3), {(0, 1): True}, ec.TRUTH)
    images = {0: one(p), 1: one(1), 2: one(p, 1 - p)}
    report = check(ec.MonotoneMap(links, ec.LoewnerOrder(), images))
    assert (report.verdict, report.domain) == ("proved", "1 - p > 0")


def test_a_table_keeps_the_domains_that_went_into_it():
    some = ec.LoewnerOrder().restrict([one(p, 1 - p), one(1)])
    assert str(FiniteCategory.of(some).domain) == "1 - p > 0"


def test_a_pole_is_left_out_of_the_domain():
    uphill = [[0, 1 / x**2], [1, 0]]
    for C in (FiniteCategory("ab", uphill, COST), Given(range(2), lambda a, b: uphill[a][b], COST)):
        report = check(C)
        assert report.verdict == "proved" and "x" in report.domain


def test_a_report_prints_numbers_of_any_length():
    tiny = Fraction(1, 10**3000)
    report = check(FiniteCategory("abc", {("a", "b"): tiny, ("b", "c"): tiny}))
    assert "E-6000" in str(report) and "E-6000" in report.to_dict()["counterexamples"][0]["left"]
