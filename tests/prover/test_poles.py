"""A value leaves the domain only if the code, on the branch that it takes there, has no value."""

import pytest
import sympy
from sympy import Reals

import enrichcat as ec
from enrichcat.theory import Checkable, Law

from .test_where import UNIT, made, p

V, HALF, INVERSE = ec.UNIT_INTERVAL, sympy.S.Half, 1 / p
SMALL = p**2 / (1 + p)  # it is at most p/2, and [0, 0] is 1


def implies(a, b):
    return b / a if a else 1


def claim(function, *sets):
    return ec.ForAll(function, *sets, domain={p: UNIT})


def law(sides):
    return made(Checkable, laws=lambda: [Law("bound", sides, V.leq)], domain={p: UNIT})


def pair(distance):
    members = {"objects": lambda: range(2), "hom": lambda a, b: 0 if a == b else distance()}
    return made(ec.EnrichedCategory, base=ec.COST, domain={p: UNIT}, **members)


def weighed():
    return ec.PositiveOperator.diagonal([p, 1]).trace()


FAIL_AT_0 = {
    "our implication, in a claim": claim(lambda: V.implies(p, SMALL) <= HALF),
    "our implication, in a law": law(lambda: (V.implies(p, SMALL), HALF)),
    "our implication, on a set": claim(lambda x: V.implies(p, x * SMALL) <= HALF, UNIT),
    "a user's, in a claim": claim(lambda: implies(p, SMALL) <= HALF),
    "a quotient that is named and not used": claim(lambda: p != 0 and INVERSE > 0),
    "a pole that no object meets": claim(lambda x: INVERSE > 0 if x * p == 1 else p != 0, Reals),
    "an operator that one branch makes": claim(lambda: p > 0 and weighed() > 0),
    "the same, on a set": claim(lambda x: p > 0 and weighed() > -x * x, Reals),
    "a user's implication, in a law": law(lambda: (implies(p, SMALL), HALF)),
    "a user's hom": pair(lambda: 1 / p if p else -1),
    "a branch with no pole": pair(lambda: -1 if p == 0 else p),
}


@pytest.mark.parametrize("way", FAIL_AT_0)
def test_a_failure_at_another_branchs_pole_refutes(way):
    assert ec.check(FAIL_AT_0[way]).counterexamples[0].values == {p: 0}
    assert ec.where(FAIL_AT_0[way]) == (p > 0)


def test_a_users_base_is_read_in_composition():
    order = {"values": lambda: UNIT, "leq": ec.scalars.leq}
    base = made(ec.MonoidalPreorder, unit=1, tensor=lambda a, b: a * b if a else 1, **order)
    C = ec.FiniteCategory("ab", [[1, p], [p, 1]], base, domain={p: UNIT})
    assert ec.check(C).verdict != "proved"  # it fails at p = 0


def test_symbols_that_name_the_objects_are_not_taken_for_numbers():
    x, y, z = sympy.symbols("x y z")
    members = {
        "objects": lambda: [x, y, z],
        "hom": lambda a, b: 5 if (a, b) == (x, y) else 4 * (a != b),
    }
    C = made(ec.EnrichedCategory, base=ec.COST, **members)
    assert ec.check(C).verdict == "proved" and ec.where(C) is sympy.true


def test_a_pole_that_cannot_be_read_is_not_passed_over():
    square = 1 / (sympy.tan(p) - 1) ** 2
    with pytest.raises(ec.Undecided, match="not known where it is defined"):
        ec.where(law(lambda: (0, square)))


def test_a_branch_may_mend_a_pole():
    report = ec.check(C := pair(lambda: 1 / p if p else 1))
    assert (report.verdict, report.domain) == ("proved", str(C.domain))
    assert ec.where(C) is sympy.true


@pytest.mark.parametrize(
    "function", [lambda x: (x * INVERSE) ** 2 >= 0, lambda x: x != p + 1 or INVERSE**2 > 0]
)
def test_a_pole_that_some_object_meets_leaves_the_domain(function):
    report = ec.check(thing := ec.ForAll(function, Reals))
    assert (report.verdict, report.domain) == ("proved", "Ne(p, 0)")
    assert ec.where(thing) == sympy.Ne(p, 0)
