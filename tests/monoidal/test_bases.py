"""The laws of bases that have arrows, and categories over a user's own."""

import pytest

import enrichcat as ec


class Phases(ec.MonoidalCategory):
    """The objects 0 and 1 under addition modulo 2. Each has the arrows (object, k mod 4)."""

    unit = 0

    def tensor(self, a, b):
        return a ^ b

    def ends(self, f):
        return f[0], f[0]

    def identity(self, a):
        return a, 0

    def compose(self, f, g):
        return f[0], (f[1] + g[1]) % 4

    def tensor_arrows(self, f, g):
        return f[0] ^ g[0], (f[1] + g[1]) % 4

    def swap(self, a, b):
        return a ^ b, 2 * a * b

    def arrows(self):
        return [(a, k) for a in (0, 1) for k in range(4)]


def test_a_base_that_lists_its_arrows_is_proved():
    assert ec.check(Phases()).verdict == "proved"


@pytest.mark.parametrize(
    ("members", "law"),
    [
        ({"arrows": lambda self: []}, "the unit is listed"),
        ({"arrows": lambda self: [(0, 0), (0, 1)]}, "the arrows are all listed"),
        ({"unit": 1}, "left unit"),
        ({"identity": lambda self, a: (a, 1)}, "left identity"),
        ({"identity": lambda self, a: (0, 0)}, "the ends of identities"),
        ({"compose": lambda self, f, g: (f[0], (f[1] - g[1]) % 4)}, "associativity"),
        ({"tensor_arrows": lambda self, f, g: (f[0] ^ g[0], f[1] * g[1] % 4)}, "interchange"),
        ({"swap": lambda self, a, b: (a ^ b, a * b)}, "the swap is its own inverse"),
        ({"swap": lambda self, a, b: (a ^ b, 2)}, "the hexagon"),
        ({"size": lambda self, a: 1 + a}, "sizes multiply"),
    ],
)
def test_each_fault_is_refuted(members, law):
    report = ec.check(type("Faulty", (Phases,), members)())
    assert law in {found.law for found in report.counterexamples}


@pytest.mark.parametrize("thing", [ec.FINITE_SETS, ec.VECTOR_SPACES, ec.LINEARIZE], ids=repr)
def test_the_built_in_ones_pass_a_sample(thing):
    assert ec.check(thing, budget=80).verdict == "tested"


def test_a_change_of_base_that_loses_the_tensor_is_refuted():
    forget = ec.MonoidalFunctor(Phases(), Phases(), int, lambda f: (f[0], f[0] * f[1]))
    assert {found.law for found in ec.check(forget).counterexamples} == {"tensors"}


class Twisted(ec.VCategory):
    """Composition turns by a phase. It is associative just when that is a cocycle."""

    base = Phases()

    def __init__(self, phase):
        self.phase = phase

    def objects(self):
        return range(3)

    def hom(self, a, b):
        return 0

    def composition(self, a, b, c):
        return 0, self.phase(a, b, c) % 4

    def unit(self, a):
        return 0, 0


def test_a_category_over_it():
    def gauge(a, b):
        return (a != b) * (a + 2 * b)

    C = Twisted(lambda a, b, c: gauge(a, b) + gauge(b, c) - gauge(a, c))
    for each in C, C.op(), C * C.restrict([0, 1]), C.identity():
        assert ec.check(each).verdict == "proved"
    report = ec.check(Twisted(lambda *objects: objects == (0, 1, 2)))
    assert {found.law for found in report.counterexamples} == {"associativity"}
    with pytest.raises(ec.InvalidInput, match=r"define Phases\.size"):
        ec.magnitude(C)


def test_data_with_the_wrong_ends_are_refuted():
    class Short(ec.VCategory):
        def objects(self):
            return "*"

        def hom(self, a, b):
            return 2

        def composition(self, a, b, c):
            return self.base.arrow([0, 1], 2)

        def unit(self, a):
            return self.base.arrow([0], 2)

    assert ec.check(Short()).counterexamples[0].law == "the ends of composition"


def test_an_enriched_category_over_it_is_told_what_to_subclass():
    class Counts(ec.EnrichedCategory):
        base = ec.FINITE_SETS

        def hom(self, a, b):
            return 1

    with pytest.raises(ec.InvalidInput, match="VCategory"):
        ec.check(Counts(), objects=[0])
