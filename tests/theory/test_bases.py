import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from enrichcat import (
    COST,
    GODEL,
    LUKASIEWICZ,
    NEG_LOG,
    TRUTH,
    UNIT_INTERVAL,
    BaseChange,
    InvalidInput,
    MonoidalPreorder,
    PowerSet,
    Quantale,
    check,
)
from enrichcat.strategies import values
from enrichcat.testing import assert_laws

from .models import (
    BASES,
    HALF,
    HALF_RUN,
    NUMERIC,
    Divisors,
    Parities,
    laws_of,
    product_by_definition,
)


@pytest.mark.parametrize("base", BASES, ids=repr)
def test_each_base_is_a_quantale(base):
    assert assert_laws(base).verdict == "proved"


@pytest.mark.parametrize("base", NUMERIC, ids=repr)
def test_numeric_bases_hold_on_floats(base):
    assert check(base, objects=[0.0, 0.1, 0.3, 0.7, 0.9, 1.0]).verdict == "tested"
    assert isinstance(base.implies(0.25, 0.5), float) and type(base.tensor(0.25, 0.5)) is float


@pytest.mark.parametrize("thing", [*NUMERIC, NEG_LOG], ids=repr)
def test_rounding_refutes_no_law_of_numbers(thing):
    near = [1e-300, 1e-17, 1e-9, 0.1 + 0.2, 0.3, 1 - 1e-9, 1 - 6e-10, 1.0]
    assert check(thing, objects=near).verdict == "tested"


def test_a_large_power_set_is_drawn_from():
    assert assert_laws(PowerSet(range(100)), settings=settings(max_examples=10)).verdict == "tested"


def test_worked_values():
    third = Fraction(1, 3)
    assert [V.tensor(HALF, third) for V in NUMERIC] == [Fraction(1, 6), Fraction(5, 6), third, 0]
    assert [V.implies(HALF, third) for V in NUMERIC] == [2 * third, 0, third, Fraction(5, 6)]
    assert UNIT_INTERVAL.implies(0, 0) == 1
    assert COST.implies(math.inf, math.inf) == 0
    assert COST.tensor(10**400, math.inf) == math.inf
    assert (Divisors().bottom, Divisors().join([4, 6]), Divisors().implies(4, 2)) == (1, 12, 6)
    assert Parities().top == {0, 1} != Parities().unit


def test_a_join_of_floats_has_no_tolerance():
    near = [0.5, 0.5 + 1e-12]
    assert GODEL.join(near) == GODEL.join(near[::-1]) == near[1]


def test_a_join_of_symbols_stays_open():
    p, q = sympy.symbols("p q", positive=True)
    assert COST.join([p, q]) == sympy.Min(p, q)
    assert COST.join([p + q, p]) == p


def test_bases_are_values():
    assert PowerSet("ab") == PowerSet(["b", "a"]) != PowerSet("abc")
    assert Divisors() == Divisors() != Parities()
    assert len({GODEL, LUKASIEWICZ, UNIT_INTERVAL, type(GODEL)()}) == 3


class Chain(Quantale):
    """0 ≤ 1 ≤ 2 under min, with everything spelled out so that each part can be broken."""

    unit = 2

    def values(self):
        return range(3)

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return min(a, b)

    def join(self, values):
        return max(values, default=0)

    def meet(self, values):
        return min(values, default=2)

    def implies(self, a, b):
        return 2 if a <= b else b


def binary(function, empty):
    return lambda self, values: reduce(function, values) if values else empty


MUTANTS = {
    "the unit lies in the base": {"unit": 3},
    "tensors lie in the base": {"tensor": lambda self, a, b: a + b},
    "reflexivity": {"leq": lambda self, a, b: a < b},
    "transitivity": {"leq": lambda self, a, b: 0 <= b - a <= 1},
    "monotonicity": {"tensor": lambda self, a, b: (a + b + 1) % 3},
    "unit": {"unit": 1},
    "commutativity": {"tensor": lambda self, a, b: b},
    "associativity": {"tensor": lambda self, a, b: [[1, 0, 0], [0, 0, 1], [0, 1, 2]][a][b]},
    "a bottom exists": {"join": Quantale.join, "leq": lambda self, a, b: b in (a, 2)},
    "joins exist": {"join": Quantale.join, "leq": lambda self, a, b: a in (b, 0)},
    "bottom lies in the base": {"bottom": -1},
    "top lies in the base": {"top": 3},
    "joins lie in the base": {"join": lambda self, values: sum(values)},
    "meets lie in the base": {"meet": binary(lambda a, b: a - b, 2)},
    "implications lie in the base": {"implies": lambda self, a, b: 2 - a + b},
    "bottom is least": {"bottom": 1},
    "top is greatest": {"top": 1},
    "joins commute": {"join": binary(lambda a, b: a, 0)},
    "a join is an upper bound": {"join": binary(min, 0)},
    "a join is least": {"join": binary(lambda a, b: 2, 0)},
    "a join of one": {"join": lambda self, xs: max(xs) if len(xs) > 1 else 0},
    "a join of three": {"join": lambda self, xs: max(xs[:2], default=0)},
    "meets commute": {"meet": binary(lambda a, b: a, 2)},
    "a meet is a lower bound": {"meet": binary(max, 2)},
    "a meet is greatest": {"meet": binary(lambda a, b: 0, 2)},
    "a meet of one": {"meet": lambda self, xs: min(xs) if len(xs) > 1 else 2},
    "a meet of three": {"meet": lambda self, xs: min(xs[:2], default=2)},
    "bottom absorbs": {"tensor": lambda self, a, b: max(a, b), "unit": 0},
    "distributivity": {"tensor": lambda self, a, b: (a + b + 1) % 3},
    "modus ponens": {"implies": lambda self, a, b: 2},
    "an implication is greatest": {"implies": lambda self, a, b: b},
}


def test_every_law_of_a_quantale_has_a_mutant():
    assert check(Chain()).verdict == "proved"
    assert {law.name for law in Divisors().laws()} == set(MUTANTS)


@pytest.mark.parametrize("name", MUTANTS)
def test_a_mutant_base_is_caught(name):
    mutant = type("Mutant", (Chain,), MUTANTS[name])()
    assert name in laws_of(check(mutant))
    (law,) = (law for law in mutant.laws() if law.name == name)
    mutant.laws = lambda: [law]
    with pytest.raises(AssertionError, match=f"{name} fails"):
        assert_laws(mutant, objects=values(mutant))
    assert law.arity <= 3


def test_a_lattice_that_does_not_distribute_is_no_quantale():
    class Diamond(Quantale):
        unit = "1"

        def values(self):
            return "0abc1"

        def leq(self, a, b):
            return a in (b, "0") or b == "1"

        def tensor(self, a, b):
            return self.meet([a, b])

    assert laws_of(check(Diamond())) == {"distributivity", "modus ponens"}


def test_float_values_are_only_tested():
    class Halves(Chain):
        unit = 1.0

        def values(self):
            return [0.0, 0.5, 1.0]

        join, meet, implies = Quantale.join, Quantale.meet, Quantale.implies

    assert check(Halves()).verdict == "tested"


def test_floats_inside_a_users_values_are_only_tested():
    @dataclass(frozen=True, order=True)
    class Level:
        height: object

    def levels(*heights):
        members = {"unit": Level(heights[-1]), "values": lambda self: list(map(Level, heights))}
        return type(
            "Levels", (MonoidalPreorder,), {**members, "leq": Chain.leq, "tensor": Chain.tensor}
        )()

    assert check(levels(0, HALF, 1)).verdict == "proved"
    assert check(levels(0, 0.5, 1)).verdict == "tested"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: check(PowerSet(range(100))), "objects="),
        (lambda: check(UNIT_INTERVAL, objects=[2]), "2 is not a value of UNIT_INTERVAL"),
        (lambda: check(Divisors), "instance"),
        (lambda: BaseChange(COST, "truth", bool), "base must be"),
        (lambda: BaseChange(Divisors, TRUTH, bool), "Divisors is a class"),
        (lambda: check(type("Odd", (Chain,), {"unit": lambda self: 2})()), "has no unit"),
        (lambda: COST.matmul([[1, 2]], [[1, 2]]), "2 columns"),
        (lambda: COST.matmul([{1, 2}], [[1], [2]]), "list of rows"),
        (lambda: COST.matmul(np.ma.masked_equal([[1]], 1), [[1]]), "masked"),
        (lambda: PowerSet([[1], [2]]), "hashable"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(InvalidInput, match=message):
        attempt()


def test_an_infinite_quantale_must_define_its_joins():
    class Naturals(Chain):
        values, join = MonoidalPreorder.values, Quantale.join

    with pytest.raises(InvalidInput, match=r"must define join\(\)"):
        Naturals().join([1, 2])


def test_neg_log_is_an_exact_change_of_base():
    assert assert_laws(NEG_LOG).verdict == "proved"
    assert [NEG_LOG(p) for p in (1, HALF, 0)] == [0, sympy.log(2), math.inf]
    assert (NEG_LOG(0.5), NEG_LOG(1 - 1e-16)) == (math.log(2), 0.0)


@pytest.mark.parametrize(
    ("law", "change"),
    [
        ("images lie in the target", BaseChange(COST, UNIT_INTERVAL, lambda d: 1 + d)),
        ("monotonicity", BaseChange(UNIT_INTERVAL, TRUTH, lambda p: p in (0, 1))),
        ("lax unit", BaseChange(GODEL, GODEL, lambda p: p / 2)),
        ("lax tensor", BaseChange(LUKASIEWICZ, TRUTH, lambda p: p > 0)),
    ],
)
def test_a_mutant_change_is_caught(law, change):
    with pytest.raises(AssertionError, match=f"{law} fails"):
        assert_laws(change)


def test_a_change_between_finite_bases_is_proved():
    assert check(BaseChange(PowerSet("ab"), TRUTH, lambda s: "a" in s)).verdict == "proved"


@pytest.mark.parametrize("base", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_matmul_agrees_with_its_definition(base, data):
    n, k, m = data.draw(st.tuples(*[st.integers(1, 4)] * 3))
    M, N = (
        [[data.draw(values(base)) for _ in range(width)] for _ in range(height)]
        for height, width in ((n, k), (k, m))
    )
    expected = product_by_definition(base, M, N)
    assert base.matmul(M, N).tolist() == expected
    if base in NUMERIC:
        floats = base.matmul(np.array(M, float), N)
        assert floats.dtype == float
        assert np.allclose(floats, np.array(expected, float))


def test_matmul_tells_apart_what_floats_cannot():
    for tiny, V in product([Fraction(1, 10**30), Fraction(1, 10**400)], NUMERIC):
        M, N = [[HALF, HALF + tiny, tiny]], [[1], [1], [tiny]]
        assert V.matmul(M, N).tolist() == product_by_definition(V, M, N)
