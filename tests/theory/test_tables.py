"""Compiled bases, and bases that do not commute, beside searches through all their values."""

import pickle
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy

import enrichcat as ec
from enrichcat import FiniteCategory, Functor, InvalidInput, Profunctor, check, yoneda
from enrichcat.theory import backend_of, is_lawful

from .models import Divides, Divisors, Given, Lopsided, Parities, broken_laws, laws_of


class Shortfalls(ec.Quantale):
    """Łukasiewicz's product on 0, …, n."""

    def __init__(self, n):
        self.unit = n

    def values(self):
        return range(self.unit + 1)

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return max(a + b - self.unit, 0)


class Endomaps(ec.Quantale):
    """The maps of the diamond that keep joins. They neither commute nor distribute over meets."""

    unit, commutative = (1, 2, 4), False  # the images of the three atoms; 7 is the top

    def values(self):
        maps = product((7, 1, 0, 2, 4), repeat=3)
        return [f for f in maps if len({self.union(f[i], f[i - 1]) for i in range(3)}) == 1]

    def union(self, x, y):
        return x | y if x | y in (x, y) else 7

    def leq(self, f, g):
        return all(x | y == y for x, y in zip(f, g, strict=True))

    def tensor(self, f, g):
        images = {0: 0, 1: g[0], 2: g[1], 4: g[2], 7: self.union(g[0], g[1])}
        return tuple(images[x] for x in f)


class Sizes(ec.Quantale):
    """Mutable sets, of which two are equivalent if they have one size."""

    unit = {"a", "b"}  # noqa: RUF012

    def values(self):
        return [{"b"}, set(), {"a", "b"}, {"a"}]

    def leq(self, a, b):
        return len(a) <= len(b)

    def tensor(self, a, b):
        return min(a, b, key=len)


class Booleans(ec.Quantale):
    """Relations as numpy's matrices, which have no hash, and whose `==` gives an array."""

    unit, commutative = np.eye(2, dtype=bool), False

    def values(self):
        return [np.array(bits, bool).reshape(2, 2) for bits in product((0, 1), repeat=4)]

    def leq(self, a, b):
        return (a <= b).all()

    def tensor(self, a, b):
        return a @ b


class Search:
    """A base's operations, from its `values`, `leq` and `tensor` alone."""

    def __init__(self, V):
        self.V, self.values = V, list(V.values())

    def above(self, some):
        return [x for x in self.values if all(self.V.leq(v, x) for v in some)]

    def least(self, some):
        return next(x for x in some if all(self.V.leq(x, v) for v in some))

    def greatest(self, test):
        some = list(filter(test, self.values))
        return next(x for x in some if all(self.V.leq(v, x) for v in some))

    def join(self, some):
        return self.least(self.above(list(some)))

    def over(self, pairs):
        """The greatest x with x ⊗ a ≤ b, for each pair."""
        return self.greatest(lambda x: all(self.V.leq(self.V.tensor(x, a), b) for a, b in pairs))

    def under(self, pairs):
        return self.greatest(lambda x: all(self.V.leq(self.V.tensor(a, x), b) for a, b in pairs))


LISTED = [
    *(Shortfalls(20), Divisors(), Parities(), Sizes(), ec.PowerSet("xyz"), Shortfalls(1), ec.TRUTH),
    *(Lopsided(), Lopsided().op(), Endomaps(), ec.Relations("xy")),
]
every_base = pytest.mark.parametrize("V", LISTED, ids=repr)


def graph(V, size, seed=0, each=1.3):
    random, values = Random(seed), list(V.values())
    ends = (tuple(random.choices(range(size), k=2)) for _ in range(int(each * size)))
    return {pair: random.choice(values) for pair in ends}


def category(V, size, seed=0):
    return FiniteCategory.free(graph(V, size, seed), V, objects=range(size))


@every_base
def test_derived_operations(V):
    plain = Search(V)
    assert is_lawful(V) and check(V).verdict == "proved"
    for a, b in list(product(plain.values, repeat=2))[:: len(plain.values) // 8 + 1]:
        assert V.equivalent(V.join([a, b]), plain.join([a, b]))
        assert V.equivalent(V.meet([a, b]), plain.over([(V.unit, a), (V.unit, b)]))
        assert V.equivalent(V.implies(a, b), plain.over([(a, b)]))
        assert V.equivalent(V.under(a, b), plain.under([(a, b)]))
        assert V.equivalent(V.op().tensor(a, b), V.tensor(b, a))
    assert V.op().op() is V and pickle.loads(pickle.dumps(V.op())) == V.op()


@every_base
def test_the_free_category_is_the_least_above_its_graph(V):
    size, plain, edges = 16, Search(V), graph(V, 16, each=2)
    C = FiniteCategory.free(edges, V, objects=range(size))
    for a in (0, 5, 11):
        homs, before = [V.unit if b == a else plain.join([]) for b in range(size)], None
        while homs != before:
            before = list(homs)
            for (b, c), weight in edges.items():
                homs[c] = plain.join([homs[c], V.tensor(homs[b], weight)])
        assert all(V.equivalent(C.hom(a, b), homs[b]) for b in range(size))


@pytest.mark.slow
@every_base
def test_composites_extensions_and_concepts(V):
    plain, random, size = Search(V), Random(2), 18
    objects, D = range(size), category(V, size)
    C = FiniteCategory(objects, {}, V)
    P, Q = (Profunctor(C, C, graph(V, size, seed, each=6)) for seed in (1, 2))
    F = Functor(C, D, {c: random.randrange(size) for c in objects})
    f = ec.Copresheaf(C, {c: random.choice(plain.values) for c in objects[::5]})
    both, least, greatest = P >> Q, ec.left_kan(F, f), ec.right_kan(F, f)
    concept = ec.isbell(D).closure({a: f(a) for a in (0, 5)})
    for d in objects:
        expected = {
            both: plain.join(V.tensor(P(d, b), Q(b, 3)) for b in objects),
            least: plain.join(V.tensor(f(c), D.hom(F(c), d)) for c in objects),
        }
        assert all(map(V.equivalent, (both(d, 3), least(d)), expected.values()))
        assert V.equivalent(greatest(d), plain.over([(D.hom(d, F(c)), f(c)) for c in objects]))
        assert V.equivalent(concept.intent(d), plain.under([(f(a), D.hom(a, d)) for a in (0, 5)]))
        bounds = [(concept.intent(b), D.hom(d, b)) for b in objects]
        assert V.equivalent(concept.extent(d), plain.over(bounds))
    assert concept in ec.isbell(D)
    assert {check(x).verdict for x in (F.companion(), F.conjoint(), F.companion().op())} == {
        "proved"
    }


@pytest.mark.slow
@every_base
def test_yoneda_and_isbell_on_whole_matrices(V):
    C = category(V, 46)
    for F in (yoneda(C), ec.isbell(C).embedding()):
        report = check(ec.FullyFaithful(F))
        assert report.verdict == "proved" and "of their images" in report.method
    assert check(C.op()).verdict == "proved"
    hat, some = ec.CopresheafCategory(C), list(map(yoneda(C), range(17)))
    table = backend_of(hat).matrix(some)
    assert table.base == hat.base == V.op()
    assert all(V.equivalent(table.hom(a, b), C.hom(b, a)) for a in range(17) for b in range(17))


@every_base
def test_a_table_with_one_hom_changed(V):
    C, random = FiniteCategory.free(graph(V, 14, each=3), V, objects=range(14)), Random(1)
    for _ in range(4):
        homs = C.matrix
        homs[tuple(random.sample(range(14), 2))] = random.choice([V.bottom, V.top])
        changed = FiniteCategory(range(14), homs, V)
        assert check(changed).verdict == ("refuted" if broken_laws(changed) else "proved")


def test_equal_bases_may_list_their_values_in_other_orders():
    one, other = ec.PowerSet("xyz"), ec.PowerSet("zxy")
    C = category(one, 20)
    D = FiniteCategory(range(20), C.matrix, other)
    assert Profunctor.identity(C) >> Profunctor.identity(D) == Profunctor.identity(C)


@pytest.mark.parametrize("V", [Shortfalls(1), ec.TRUTH], ids=repr)
def test_over_two_values_a_free_category_is_reachability(V):
    edges = {(a, a + 2): V.unit for a in range(38)} | {(0, 1): V.bottom}
    expected = [[a <= b and (b - a) % 2 == 0 for b in range(40)] for a in range(40)]
    assert FiniteCategory.free(edges, V).matrix.tolist() == expected


@pytest.mark.parametrize("V", [ec.PowerSet(range(99)), ec.Relations(range(9))], ids=repr)
def test_a_large_built_in_base_is_lawful_without_tables(V):
    assert V.leq(V.unit, V.top) and is_lawful(V) and is_lawful(V.op())


def test_a_lattice_with_many_irreducibles():
    class Grid(Shortfalls):
        def values(self):
            return list(product(range(70), range(2)))

        def leq(self, a, b):
            return a[0] <= b[0] and a[1] <= b[1]

        def tensor(self, a, b):
            return min(a[0], b[0]), min(a[1], b[1])

    V, random = Grid((69, 1)), Random(0)
    M = [random.choices(V.values(), k=14) for _ in range(14)]
    terms = [[list(map(V.tensor, row, column)) for column in zip(*M, strict=True)] for row in M]
    expected = [[tuple(map(max, *each)) for each in row] for row in terms]
    assert V.matmul(M, M).tolist() == expected


def test_values_may_be_arrays():
    V, step = Booleans(), np.array([[False, True], [False, False]])
    C = FiniteCategory.free({(0, 1): step, (1, 2): step.T}, V)
    assert C.hom(0, 2).tolist() == [[True, False], [False, False]]
    f, g = map(yoneda(C), (0, 1))
    assert f | g == g | f != f and check(f | g).verdict == "proved"
    assert not V.contains(np.full((2, 2), 2))


def test_symbols_that_a_base_lists_are_names():
    levels = sympy.symbols("low middle high")

    class Levels(Shortfalls):
        def values(self):
            return levels

        def leq(self, a, b):
            return levels.index(a) <= levels.index(b)

        def tensor(self, a, b):
            return min(a, b, key=levels.index)

    V = Levels(levels[-1])
    for thing in (V, V.category(), category(V, 17), yoneda(category(V, 4))):
        assert check(thing).verdict == "proved"


def test_a_hom_may_rise_through_every_value():
    class Capped(Shortfalls):
        def values(self):
            return range(-1, 130)

        def tensor(self, a, b):
            return -1 if -1 in (a, b) else min(a + b, 129)

    ring = {(a, (a + 1) % 12): int(a == 0) for a in range(12)}
    assert FiniteCategory.free(ring, Capped(0)).hom(3, 2) == 129


def test_a_built_in_base_with_fewer_values_is_not_taken_for_a_quantale():
    class Reflexive(ec.Relations):
        def values(self):
            return [v for v in super().values() if self.unit <= v]

    V = Reflexive([0, 1])
    M = [[V.bottom] * 20] * 20
    assert not is_lawful(V) and not is_lawful(V.op()) and V.matmul(M, M).tolist() == M


def test_a_bottom_that_fails_to_absorb_in_one_far_corner():
    class Leaky(Shortfalls):
        def tensor(self, a, b):
            return 1 if (a, b) == (0, 2) else min(a, b)

    homs = {(298, 299): 2} | {(a, 299): 1 for a in range(1, 298)}
    report = check(FiniteCategory(range(300), homs, Leaky(3)))
    assert [each.objects for each in report.counterexamples] == [(0, 298, 299)]


# Checking a base


def changed_at(name, place, value):
    """A base of 100 values, with one result of one operation changed."""
    plain = {
        "leq": Shortfalls.leq,
        "tensor": Shortfalls.tensor,
        "join": lambda self, values: max(values, default=0),
        "meet": lambda self, values: min(values, default=99),
        "implies": lambda self, a, b: min(99, 99 - a + b),
    }[name]

    def method(self, *arguments):
        return value if arguments in (place, place[::-1]) else plain(self, *arguments)

    return type("Changed", (Shortfalls,), {name: method})(99)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("leq", (17, 60), False),
        ("leq", (31, 31), False),
        ("tensor", (70, 80), 52),
        ("tensor", (99, 41), 40),
        ("join", ([12, 40],), 41),
        ("meet", ([12, 40],), 11),
        ("implies", (60, 20), 58),
        ("join", ([12, 77, 40],), 40),
    ],
)
def test_one_wrong_result_among_thousands_is_found(name, place, value):
    V = changed_at(name, place, value)
    assert check(V).verdict == "refuted"


@pytest.mark.parametrize(
    ("law", "members"),
    [
        ("unit on the right", {"tensor": lambda self, a, b: b if a else 0}),
        ("monotonicity on the right", {"tensor": lambda self, a, b: a if b == 1 else min(a, b)}),
        ("distributivity on the left", {"tensor": lambda self, a, b: b if a == 1 else min(a, b)}),
        ("bottom absorbs on the left", {"tensor": lambda self, a, b: b}),
        ("under lies in the base", {"under": lambda self, a, b: 4}),
        ("modus ponens for under", {"under": lambda self, a, b: 3}),
        ("under is greatest", {"under": lambda self, a, b: b}),
    ],
)
def test_the_laws_on_the_other_side(law, members):
    assert law in laws_of(check(type("Mutant", (Lopsided,), members)()))


def test_a_base_is_compiled_afresh_for_its_own_check():
    products = {}

    class Patched(Shortfalls):
        def tensor(self, a, b):
            return products.get((a, b), super().tensor(a, b))

    assert check(V := Patched(60)).verdict == "proved"
    products[40, 50] = 31
    assert check(V).verdict == "refuted"


def test_setting_an_attribute_drops_the_tables():
    class Switched(Shortfalls):
        is_lossy, calls = True, 0

        def tensor(self, a, b):
            self.calls += 1
            return max(a + b - self.unit, 0) if self.is_lossy else min(a, b)

    V = Switched(20)
    C = FiniteCategory(range(60), {(3, 4): 10, (4, 5): 10}, V)
    assert check(C).verdict == "proved" and V.implies(10, 0) == 10 and V.calls < 5_000
    V.is_lossy = False
    assert check(C).verdict == "refuted" and V.implies(10, 0) == 0


def test_a_stray_hom_is_not_taken_for_the_bottom():
    C = FiniteCategory(range(60), {(3, 4): -1}, Shortfalls(20))
    assert laws_of(check(C)) == {"homs lie in the base"}


def test_a_base_that_fails_on_some_pair_still_serves_for_the_rest():
    class Partial(Shortfalls):
        def tensor(self, a, b):
            return super().tensor(a, b) + 0 // (a != 1)

    assert FiniteCategory.free({(0, 1): 19, (1, 2): 18}, Partial(20)).hom(0, 2) == 17


# Claims to commute


class Words(ec.Quantale):
    """Sets of words of up to two letters. It lists no values, and forgets that it is one-sided."""

    unit = frozenset({""})
    every = frozenset({"", "x", "y", "xx", "xy", "yx", "yy"})

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return self.every & {u + v for u in a for v in b}

    def join(self, values):
        return frozenset().union(*values)

    def meet(self, values):
        return self.every.intersection(*values)

    def implies(self, a, b):
        return frozenset(u for u in self.every if self.tensor({u}, a) <= b)


class Floats(Lopsided):
    commutative = True

    def values(self):
        return [0.0, 1.0, 2.0, 3.0]

    def tensor(self, a, b):
        return float(super().tensor(a, b))


@pytest.mark.parametrize(
    ("V", "first", "second"),
    [
        (type("Forgetful", (Lopsided,), {"commutative": True})(), 1, 2),
        (Floats(), 1.0, 2.0),
        (Words(), frozenset("x"), frozenset("y")),
    ],
)
def test_a_false_claim_to_commute_is_refused_where_it_matters(V, first, second):
    C = FiniteCategory.free({(0, 1): first, (1, 2): second}, V)
    f = ec.Copresheaf(C, C.homs_from(0))
    assert check(C).verdict == check(f).verdict == ("tested" if type(V) is Floats else "proved")
    attempts = [
        *(C.op, lambda: C * C, lambda: yoneda(C), lambda: C.colimit([0])),
        *(lambda: ec.isbell(C).closure([0]), lambda: f.meet(weights=[first]).support),
    ]
    for attempt in attempts:
        with pytest.raises(InvalidInput, match=r"claims to commute.*commutative = False"):
            attempt()


def test_a_false_claim_is_found_among_the_homs_of_a_class():
    table = FiniteCategory.free({(0, 1): frozenset("x"), (1, 2): frozenset("y")}, Words())
    with pytest.raises(InvalidInput, match="claims to commute"):
        Given(range(3), table.hom, Words()).op()


def test_what_needs_commutativity_refuses():
    C = category(Lopsided(), 3)
    with pytest.raises(InvalidInput, match="product needs a base that commutes"):
        C * C
    with pytest.raises(InvalidInput, match=r"Lopsided.op\(\) and Lopsided"):
        Functor(C.op(), C, lambda a: a)
    with pytest.raises(InvalidInput, match=r"must define under\(\)"):
        type("OneSided", (Words,), {"commutative": False})().under(Words.unit, Words.unit)


# Many objects


@pytest.mark.slow
def test_divisibility_on_two_thousand_numbers():
    def order(leq):
        return check(ec.Preorder.from_function(leq, range(1, 2001)))

    assert order(lambda a, b: b % a == 0).verdict == "proved"
    report = order(lambda a, b: b % a == 0 and (a, b) != (331, 1986))
    assert {each.objects[::2] for each in report.counterexamples} == {(331, 1986)}


def test_a_float_among_many_homs_is_noticed():
    class Discrete(ec.EnrichedCategory):
        def objects(self):
            return range(510)

        def hom(self, a, b):
            return 0.0 if (a, b) == (400, 7) else Fraction(1) if a == b else 0

    report = check(Discrete())
    assert (report.verdict, report.reason) == ("tested", "floats took part")


def test_dense_numbers_past_the_budget_are_sampled():
    asked = []
    line = Given(range(1500), lambda a, b: asked.append(a) or Fraction(abs(a - b), 7), ec.COST)
    assert check(line).verdict == "tested" and len(asked) < 100_000


def test_sparse_numbers_past_the_budget_are_proved():
    assert check(Divides().restrict(range(1, 520)).op()).verdict == "proved"


@pytest.mark.slow
def test_the_relations_on_three_items():
    assert check(ec.Relations("abc")).verdict == "proved"
