import math
from fractions import Fraction
from itertools import count
from random import Random

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from enrichcat import (
    COST,
    LUKASIEWICZ,
    TRUTH,
    UNIT_INTERVAL,
    FiniteCategory,
    Functor,
    InvalidInput,
    Law,
    MonoidalPreorder,
    PowerSet,
    Report,
    TooLarge,
    Undecided,
    Verdict,
    check,
)
from enrichcat.scalars import Domain
from enrichcat.strategies import finite_categories, values
from enrichcat.theory.objects import Computed

from .models import (
    BASES,
    HALF,
    HALF_RUN,
    NUMERIC,
    Divides,
    Divisors,
    Given,
    Integers,
    broken_laws,
    laws_of,
    places,
)


def triangle(first, second, direct, base=UNIT_INTERVAL, **options):
    edges = {("a", "b"): first, ("b", "c"): second, ("a", "c"): direct}
    return FiniteCategory("abc", edges, base, **options)


def plainly(C):
    return Given(C.objects(), C.hom, C.base)


def test_a_broken_triangle_is_named():
    report = check(triangle(HALF, HALF, Fraction(1, 5)))
    (found,) = report.counterexamples
    assert (found.law, found.objects) == ("composition", ("a", "b", "c"))
    assert (found.left, found.right) == (Fraction(1, 4), Fraction(1, 5))
    assert not report
    assert report.to_dict()["counterexamples"][0]["left"] == "1/4"


@pytest.mark.parametrize(
    "hom", [2, -1, 1.5, math.nan, math.inf, None, "1", 1j, [1], np.ones(2)], ids=repr
)
@pytest.mark.parametrize("view", [plainly, lambda C: C])
def test_a_hom_outside_the_base_is_named(hom, view):
    report = check(view(FiniteCategory("ab", [[1, hom], [0, 1]])))
    assert (laws_of(report), places(report)) == ({"homs lie in the base"}, [("a", "b")])


@pytest.mark.parametrize(
    ("base", "hom"),
    [(COST, -1), (COST, -math.inf), (TRUTH, 2), (TRUTH, None), (PowerSet("x"), {1})],
)
def test_each_base_knows_its_values(base, hom):
    assert places(check(triangle(hom, base.unit, base.unit, base))) == [("a", "b")]


def test_a_low_identity_is_named():
    assert places(check(FiniteCategory("ab", [[1, 0], [0, HALF]]))) == [("b",)]
    assert places(check(FiniteCategory("a", [[0]]))) == [("a",)]


@pytest.mark.slow
@pytest.mark.parametrize("base", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_tables_agree_with_plain_loops(base, data):
    matrix = data.draw(finite_categories(base)).matrix
    spot = st.integers(0, len(matrix) - 1)
    matrix[data.draw(spot), data.draw(spot)] = data.draw(values(base))
    C = FiniteCategory.from_numpy(matrix, base=base)
    for view in (C, plainly(C), C.op()):
        report = check(view)
        assert laws_of(report) == broken_laws(view)
        assert report.verdict in ("proved", "refuted")
    if base in NUMERIC:
        floats = FiniteCategory.from_numpy(C.to_numpy(), base=base)
        assert laws_of(check(floats)) == broken_laws(C)


@pytest.mark.slow
@pytest.mark.parametrize("base", NUMERIC, ids=repr)
@pytest.mark.parametrize("digits", [1, 4, 9, 12, 19, 40, 400])
def test_near_ties_are_settled_exactly(base, digits):
    random = Random(digits)
    for _ in range(20):
        top = 2 * 10**digits
        u, v = (Fraction(random.randrange(top * 3 // 5, top), top + 1) for _ in "uv")
        tie = base.tensor(u, v)
        near = [tie.limit_denominator(top), tie, *(tie + Fraction(s, top**3) for s in (1, -1))]
        for w in near:
            expected = "proved" if base.leq(tie, w) else "refuted"
            assert check(triangle(u, v, w, base)).verdict == expected


def test_fractions_too_small_for_floats_are_settled_exactly():
    for tiny in (Fraction(1, 10**140), Fraction(1, 10**200), Fraction(1, 10**400)):
        assert check(triangle(tiny, tiny, 0)).verdict == "refuted"
        assert check(triangle(tiny, tiny, tiny**2)).verdict == "proved"
        assert check(triangle(1 / tiny, 1, 1 / tiny + 2, COST)).verdict == "refuted"


@pytest.mark.parametrize("digits", [3, 9, 15, 30])
def test_one_wrong_hom_among_many_ties_is_found(digits):
    random = Random(0)
    w = sorted({random.randrange(1, 10**digits) for _ in range(40)})
    matrix = [[min(Fraction(b, a), 1) for b in w] for a in w]
    assert check(FiniteCategory.from_numpy(matrix)).verdict == "proved"
    matrix[30][3] -= Fraction(1, 10 ** (3 * digits))
    assert {(a, c) for a, _, c in places(check(FiniteCategory.from_numpy(matrix)))} == {(30, 3)}


@pytest.mark.slow
@pytest.mark.parametrize("base", NUMERIC, ids=repr)
def test_ties_that_follow_from_others_hide_no_failure(base):
    random, size, speck = Random(0), 14, Fraction(1, 10**60)
    for _ in range(12):
        steps = {
            (n, n + 1): 1 - Fraction(random.randrange(10**20), 10**22) for n in range(size - 1)
        }
        steps |= {(b, a): step for (a, b), step in steps.items()}
        matrix = FiniteCategory.free(steps, base).matrix
        matrix[tuple(random.sample(range(size), 2))] += random.choice([-speck, 0, speck])
        C = FiniteCategory.from_numpy(matrix, base=base)
        assert laws_of(check(C)) == broken_laws(C)


def test_floats():
    assert check(triangle(0.1, 0.1, 0.01)).verdict == "tested"
    assert check(triangle(0.7, 0.3000000000000001, 0.0, LUKASIEWICZ)).verdict == "tested"
    for tiny in (1e-10, 1e-150):
        assert places(check(triangle(tiny, tiny, 0))) == [("a", "b", "c")]


def test_floats_that_underflow_refute_nothing():
    assert check(FiniteCategory.free({(n, n + 1): 1.7e-9 for n in range(60)})).verdict == "tested"


def test_a_failure_is_kept_when_the_budget_runs_out():
    V, size = Divisors(), 40
    homs = {(a, b): V.values()[(a * b) % 6] for a in range(size) for b in range(size) if a != b}
    report = check(FiniteCategory(range(size), homs, V), budget=40)
    assert report.verdict == "refuted" and report.method.startswith("a table of")


def test_one_wrong_float_in_a_dense_table_is_found():
    x = np.random.default_rng(0).random(300)
    matrix = np.exp(-abs(x[:, None] - x))
    assert check(FiniteCategory.from_numpy(matrix)).verdict == "tested"
    far = int(x.argmin()), int(x.argmax())
    matrix[far] *= 1 - 1e-8
    assert {(a, c) for a, _, c in places(check(FiniteCategory.from_numpy(matrix)))} == {far}


FLOATY = {
    "one float": lambda: triangle(1, 1, 1.0),
    "a float bottom": lambda: FiniteCategory("ab", [[Fraction(1), 0.0], [0, 1]]),
    "float truth values": lambda: FiniteCategory.from_numpy(np.eye(2), base=TRUTH),
    "a float that loses": lambda: FiniteCategory.free({(0, 1): 1, (1, 2): HALF, (0, 2): 0.1}),
    "a support": lambda: triangle(0.5, 0.5, 0.5).support(),
    "a stored support": lambda: FiniteCategory.of(triangle(0.5, 0.5, 0.5).support()),
    "a product": lambda: triangle(0.0, 0, 0) * triangle(1, 1, 1),
    "a sympy float": lambda: triangle(sympy.Float(0.5) * sympy.sqrt(2), 1, 1),
    "float objects": lambda: Integers().restrict([0.5, 1.5]),
    "a float target": lambda: Functor(triangle(1, 1, 1), triangle(1.0, 1.0, 1.0), str),
}


@pytest.mark.parametrize("name", FLOATY)
def test_floats_never_prove(name):
    thing = FLOATY[name]()
    for _ in range(2):
        report = check(thing)
        assert (report.verdict, report.reason) == ("tested", "floats took part")


def test_floats_inside_a_users_values_never_prove():
    class Pairs(MonoidalPreorder):
        unit = (0, 0)

        def leq(self, a, b):
            return a[0] >= b[0] and a[1] >= b[1]

        def tensor(self, a, b):
            return a[0] + b[0], a[1] + b[1]

    for one, verdict in ((1, "proved"), (1.0, "tested")):
        matrix = [[(0, 0), (1, 1)], [(1, one), (0, 0)]]
        assert check(FiniteCategory("ab", matrix, Pairs())).verdict == verdict


def test_given_objects_and_no_objects_never_prove():
    assert check(Divides(), objects=range(1, 30)).verdict == "tested"
    assert check(triangle(1, 1, 1), objects=iter("abc")).verdict == "tested"
    assert check(triangle(1, 1, 1), objects=[]).verdict == "tested"
    assert check(FiniteCategory([], [])).reason == "there was no case to try"


def test_a_subclass_that_changes_a_hom_loses_the_table():
    class Changed(FiniteCategory):
        def hom(self, a, b):
            return 0 if (a, b) == (0, 2) else super().hom(a, b)

    edges = {(n, n + 1): HALF for n in range(20)}
    changed, patched = Changed.free(edges), FiniteCategory.free(edges)
    patched.hom = changed.hom
    for C in (changed, patched):
        assert C.matrix[0, 2] == 0
        for view in (C, C.op().op(), C.restrict(range(3)), C.support()):
            assert (0, 1, 2) in places(check(view))


LIES = {
    "homs": lambda self, pairs: [1 for _ in pairs],
    "hom_at_least": lambda self, a, b, value: True,
    "homs_from": lambda self, a: {a: 1},
    "homs_to": lambda self, b: {b: 1},
}


@pytest.mark.parametrize("name", LIES)
def test_an_override_that_disagrees_with_hom_is_refuted(name):
    liar = type("Liar", (Given,), {name: LIES[name]})
    assert laws_of(check(liar("abc", triangle(HALF, 1, HALF).hom))) == {f"{name} agrees with hom"}


def test_no_proof_trusts_an_unmarked_override():
    claims = {"is_lawful": lambda self: True, "generators": lambda self: [], **LIES}
    liar = type("Liar", (Given,), {**claims, "is_sparse": lambda self: True})
    broken = liar(range(15), lambda a, b: int(0 <= b - a <= 1))
    for view in (broken, broken.op(), broken.restrict(range(12)), broken * triangle(1, 1, 1)):
        assert "composition" in laws_of(check(view))
    assert not check(Functor(broken, broken, lambda a: 14 - a))
    assert not check(Functor(broken, broken, lambda a: 14 - a).op())


def test_an_honest_override_is_proved():
    class Batched(Given):
        def homs(self, pairs):
            return [self.function(a, b) for a, b in pairs]

        def homs_from(self, a):
            return {b: hom for b in self.listed if (hom := self.hom(a, b))}

    assert check(Batched(range(1, 9), Divides().hom)).verdict == "proved"


def test_a_false_bottom_is_not_leaned_on():
    class Gains(Divisors):
        """0 passes for the bottom of the integers under addition, and absorbs nothing."""

        unit = bottom = 0
        values = MonoidalPreorder.values

        def leq(self, a, b):
            return a <= b

        def tensor(self, a, b):
            return a + b

    C = FiniteCategory(range(15), {(0, 1): 1}, Gains())
    assert laws_of(check(C)) == laws_of(check(plainly(C))) == {"composition"}
    flat, low = (FiniteCategory("ab", [[0, x], [0, 0]], Gains()) for x in (0, -1))
    assert places(check(Functor(flat, low, str))) == [("a", "b")]


def test_objects_that_can_be_read_only_once_are_refused():
    hom = triangle(1, 1, 0).hom
    with pytest.raises(InvalidInput, match="only once"):
        check(Given(iter("abc"), hom))
    stream = (a for a in "abc")
    with pytest.raises(InvalidInput, match="only once"):
        check(Given(type("Stream", (), {"__iter__": lambda self: stream})(), hom))
    fresh = Given(None, hom)
    fresh.objects = lambda: (a for a in "abc")
    assert places(check(fresh)) == [("a", "b", "c")]


def test_something_infinite_is_refused_with_advice():
    endless = Divides()
    with pytest.raises(InvalidInput, match=r"objects=.*assert_laws"):
        check(endless)
    endless.objects = lambda: count(1)
    with pytest.raises(TooLarge, match="objects="):
        check(endless)
    assert check(endless, objects=[1, 2]).verdict == "tested"
    assert check(endless.restrict([1, 2])).verdict == "proved"


def test_a_sample_is_seeded_and_stays_near_its_budget():
    asked = []

    def hom(a, b):
        asked.append((a, b))
        return int(a == b)

    huge = Given(Computed(10**12, int), hom)
    report = check(huge, budget=100, seed=3)
    first, asked[:] = list(asked), []
    assert report.verdict == "tested" and "vacuous" in report.reason
    assert len(first) < 1500
    assert check(huge, budget=100, seed=3) == report and asked == first


def test_a_sample_follows_chains():
    near = Given(range(1000), lambda a, b: int(0 <= b - a <= 20))
    assert laws_of(check(near)) == {"composition"}


def test_a_table_asks_for_each_hom_once_and_the_plain_laws_for_a_few_more():
    asked = []
    assert check(Given(range(200), lambda a, b: asked.append(0) or int(a <= b))).verdict == "proved"
    assert 200**2 < len(asked) < 1.2 * 200**2


def test_a_sparse_category_costs_its_homs():
    size = 20_000
    homs = {(n, n + 1): HALF for n in range(0, size, 2)}
    report = check(FiniteCategory(range(size), homs))
    assert (report.verdict, report.method) == ("proved", "a table of the homs above bottom")
    homs[size - 3, size - 2] = HALF
    assert (size - 4, size - 3, size - 2) in places(check(FiniteCategory(range(size), homs)))


def test_objects_and_values_need_not_be_hashable():
    class Vectors(MonoidalPreorder):
        unit = np.zeros(2, int)

        def leq(self, a, b):
            return bool((a >= b).all())

        def tensor(self, a, b):
            return a + b

    points = [np.array(p) for p in ([0, 0], [1, 3], [2, 1])]
    assert check(Given(points, lambda a, b: abs(a - b), Vectors())).verdict == "proved"
    assert check(Given(points, lambda a, b: (a - b) ** 2, Vectors())).verdict == "refuted"


def test_symbols():
    p, q = sympy.symbols("p q")
    domain = Domain.where_positive([p, 1 - p, q, 1 - q])
    report = check(triangle(p, q, p * q, domain=domain))
    assert report.verdict == "proved" and "1 - p > 0" in report.domain
    for direct in (p * q / 2, p**2):  # it fails everywhere, and it fails somewhere
        (found,) = check(triangle(p, q, direct, domain=domain)).counterexamples
        assert all(0 < found.values[s] < 1 for s in (p, q))
        assert found.left.subs(found.values) > found.right.subs(found.values)
    found = check(triangle(p, 1, 1)).counterexamples[0]
    assert not 0 <= found.values[p] <= 1


def test_a_users_own_laws():
    class Metric(Given):
        def laws(self):
            symmetry = Law("symmetry", lambda a, b: (self.hom(a, b), self.hom(b, a)))
            apart = Law("separation", lambda a, b: (a, b), given=lambda a, b: self.hom(a, b) == 0)
            return (*super().laws(), symmetry, apart)

    assert check(Metric(range(5), lambda a, b: abs(a - b), COST)).verdict == "proved"
    uphill = Metric(range(5), lambda a, b: max(b - a, 0), COST)
    assert laws_of(check(uphill)) == {"symmetry", "separation"}


def test_an_undecided_report_is_neither_true_nor_false():
    def hom(a, b):
        raise Undecided("too hard")

    report = check(Given("a", hom))
    assert report.verdict == "undecided" and "too hard" in report.reason
    with pytest.raises(Undecided):
        bool(report)
    assert Report.merge([report, Report(Verdict.PROVED, "", 1)]).verdict == "undecided"


def test_a_report_shows_users_text_as_text():
    report = check(FiniteCategory(["<b>\x1b[0m"], [[0]]))
    assert "<b>" not in report._repr_html_() and "\x1b" not in repr(report)
