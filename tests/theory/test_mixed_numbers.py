"""Symbols over a user's base, and floats inside a conjecture."""

import numpy as np
import pytest
import sympy

import enrichcat as ec

s = sympy.Symbol("s", real=True)


class Levels(ec.Quantale):
    unit = 2

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return min(a, b)

    def values(self):
        return range(3)


class Between(Levels):
    def values(self):
        return sympy.Interval(0, 2)

    def join(self, values):
        return max(values, default=0)

    def meet(self, values):
        return min(values, default=2)


def test_a_symbol_may_equal_a_listed_value():
    def table(**options):
        return ec.FiniteCategory("ab", [[2, s], [0, 2]], Levels(), **options)

    assert ec.check(table(domain={s: sympy.FiniteSet(0, 1)})).verdict == "proved"
    assert ec.check(table(domain={s: sympy.FiniteSet(1, 3)})).verdict == "refuted"
    assert ec.where(table()).as_set() == sympy.FiniteSet(0, 1, 2)


@pytest.mark.parametrize(("corner", "verdict"), [(1, "proved"), (0, "refuted")])
def test_a_base_may_branch_on_the_symbols_of_a_table(corner, verdict):
    rows, domain = [[2, s, corner], [0, 2, 1], [0, 0, 2]], {s: sympy.Interval(0, 2)}
    assert ec.check(ec.FiniteCategory("abc", rows, Between(), domain=domain)).verdict == verdict


def test_free_says_that_a_base_cannot_branch_on_symbols():
    with pytest.raises(ec.Undecided, match="cannot branch on symbols"):
        ec.FiniteCategory.free({(0, 1): s, (1, 2): 1}, Between(), domain={s: sympy.Interval(0, 2)})


def test_rounding_does_not_refute_an_equation_between_containers():
    C = ec.FiniteCategory(range(3), [[0, 0.1, 0.8], [0.1, 0, 0.7], [0.8, 0.7, 0]], ec.COST)
    f, one = ec.yoneda(C)(0), ec.Profunctor.identity(C)
    for claim in (
        lambda: ec.left_kan(C.identity(), f) == f,
        lambda: not ec.left_kan(C.identity(), f) != f,  # noqa: SIM202
        lambda: one >> one == one,
    ):
        assert ec.check(ec.ForAll(claim)).verdict == "undecided"
    assert ec.check(ec.ForAll(lambda: ec.left_kan(C.identity(), f) <= f)).verdict == "tested"


def test_an_array_keeps_its_short_format():
    d = np.array([[0, 0.1, 0.3], [0.1, 0, 0.2], [0.3, 0.2, 0]], "float32")
    again = ec.FiniteCategory.from_numpy(d, base=ec.COST).to_numpy()
    assert ec.check(ec.FiniteCategory.from_numpy(again, base=ec.COST)).verdict == "tested"
