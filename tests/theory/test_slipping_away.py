"""Code that could tell a stand-in from a number. Each claim here is false, and none is proved."""

import math
import operator
import random
from contextlib import contextmanager, suppress
from fractions import Fraction as Q
from functools import cache, partial, singledispatch
from numbers import Rational

import numpy as np
import pytest
import sympy
from sympy import Integers, Reals

from enrichcat import ForAll, Operators, check
from enrichcat.errors import InvalidInput

RARE = 10**40 + 7  # no sample meets it
p = sympy.Symbol("p", positive=True)


def swallowed(a):
    try:
        return a not in {RARE}
    except BaseException:
        return True


def suppressed(a):
    with suppress(BaseException):
        return str(a) != str(RARE)
    return True


def overruled(a):
    try:
        return hash(a) != hash(RARE)
    finally:
        return a == a and not (type(a) is int and a == RARE)  # noqa: B012, SIM107


def matched(a):
    match a:
        case int():
            return a != RARE
    return True


def counting():
    calls = 0

    def claim(a):
        nonlocal calls
        calls += 1
        return calls < 10**6

    return claim


def remembering(seen):
    def claim(a):
        seen.append(a)
        return len(seen) < 10**6

    return claim


class Tally:
    calls = 0

    def __call__(self, a):
        self.calls += 1
        return self.calls < 10**6


def drawing(numbers):
    return lambda a: next(numbers) < 10**6


class Census:
    count = 0

    def __init__(self):
        Census.count += 1


def wrapped(a):
    return not (isinstance(a, int) and a == RARE)


def dispatched():
    claim = singledispatch(lambda a: True)
    claim.register(int, lambda a: a != RARE)
    return claim


WAYS = {
    "float": lambda a: float(a) != float(RARE),
    "int": lambda a: int(a) != RARE,
    "math.sqrt": lambda a: math.sqrt(a * a) == abs(a) or a != RARE,
    "round": lambda a: round(a) != RARE,
    "hash": lambda a: hash(a) != hash(RARE),
    "a set": lambda a: a not in {RARE},
    "a dictionary": lambda a: {RARE: False}.get(a, True),
    "a cache": cache(lambda a: a != RARE),
    "str": lambda a: str(a) != str(RARE),
    "a format": lambda a: f"{a}" != str(RARE),
    "isinstance": lambda a: not (isinstance(a, Rational) and a == RARE),
    "type": lambda a: not (type(a) is int and a == RARE),
    "__class__": lambda a: not (a.__class__ == int and a == RARE),  # noqa: E721
    "hasattr": lambda a: not (hasattr(a, "denominator") and a == RARE),
    "getattr": lambda a: getattr(a, "numerator", 0) != RARE,
    "isinstance, by map": lambda a: not any(map(isinstance, [a], [int])) or a != RARE,
    "isinstance, by partial": lambda a: not partial(isinstance, a)(int) or a != RARE,
    "is, by map": lambda a: not any(map(operator.is_, [a], [77])),
    "singledispatch": dispatched(),
    "a library's decorator": contextmanager(lambda: (yield))()(wrapped),
    "a count of instances": lambda a: Census().count < 10**6,
    "zero times infinity": lambda a: abs(a - RARE) * math.inf > 0,
    "match": matched,
    "try": swallowed,
    "with": suppressed,
    "finally": overruled,
    "/ on integers": lambda a: a / 3 * 3 == a or abs(a) < 10**20,
    "a negative power": lambda a: abs(a) < 10**20 or a**-1 * a == 1,
    "a float literal": lambda a: a + 1.0 > a,
    "a float factor": lambda a: 0.5 * (2 * a) == a or a != RARE,
    "numpy": lambda a: abs(a) < 10**20 or np.float64(1) * a == a,
    "division by zero": lambda a: Q(1) / (a - RARE) != 0,
    "a remainder by zero": lambda a: 0 % (a - RARE) == 0,
    "a root of a negative number": lambda a: sympy.sqrt(a + RARE) >= 0,
    "a closure's counter": counting(),
    "a list that grows": remembering([]),
    "an attribute": Tally(),
    "an iterator": drawing(iter(range(10**9))),
    "chance": lambda a: random.random() > 1e-12,
    "sympy's ==": lambda a: a != RARE or p != 1,
}


@pytest.mark.parametrize("way", WAYS)
def test_it_is_not_proved(way):
    assert check(ForAll(WAYS[way], Integers), budget=50).verdict != "proved"


def test_identity_is_not_equality():
    def claim(a, b):
        return a is not b or a != RARE

    assert check(ForAll(claim, Reals, Reals), budget=50).verdict != "proved"


def test_an_entry_of_an_operator_is_not_compared_as_a_formula():
    assert check(ForAll(lambda A: A.trace() != RARE, Operators(2)), budget=50).verdict != "proved"
    assert check(ForAll(lambda A: A[0, 0] / A[0, 0] >= 0, Operators(1))).verdict != "proved"


ENTRIES = {
    "its truth": lambda A: bool(A[0, 0] - RARE),
    "the truth of a trace": lambda A: all([A.trace() - RARE]),
    "a quotient that cancels": lambda A: (A[0, 0] - RARE) / (A[0, 0] - RARE) >= 1,
    "a pole times zero": lambda A: 0 * (1 / (A.trace() - RARE)) >= 0,
    "a float": lambda A: A[0, 0] + 0.1 > A[0, 0],
    "a division by the trace": lambda A: (A / A.trace()).trace() >= 1,
}


@pytest.mark.parametrize("way", ENTRIES)
def test_an_entry_of_an_operator_is_a_number(way):
    assert check(ForAll(ENTRIES[way], Operators(1)), budget=20).verdict != "proved"


def test_a_fraction_of_stand_ins_says_what_to_write():
    report = check(ForAll(lambda a: Q(a, 2) * 2 == a, Integers), budget=20)
    assert report.verdict == "tested" and "Fraction(1) * a / b" in report.reason


def test_the_reason_names_the_line():
    def claim(a):
        square = a * a
        return math.sqrt(square) >= 0

    report = check(ForAll(claim, Reals), budget=50)
    assert report.verdict == "tested"
    assert f"line {claim.__code__.co_firstlineno + 2} of test_slipping_away.py" in report.reason


def test_a_division_by_zero_names_its_point():
    report = check(ForAll(lambda a: a / a == 1, Reals))
    assert report.verdict == "undecided"
    assert "ZeroDivisionError" in report.reason and "at (0)" in report.reason


def test_roots_left_as_they_are_do_not_cancel():
    def claim(a):
        other = 2 if a == RARE else a
        return sympy.sqrt(a * a, evaluate=False) - sympy.sqrt(other**2, evaluate=False) <= 0

    assert check(ForAll(claim, Integers), budget=20).verdict != "proved"


NO_TRUTH_VALUES = {
    "a generator": lambda a: (a > b for b in range(3)),
    "a list": lambda a: [a > 0],
    "a tuple": lambda a: (a > 0, a < 0),
    "a function": lambda a: lambda: a > 0,
    "a predicate": lambda a: sympy.Q.negative(p),
}


@pytest.mark.parametrize("way", NO_TRUTH_VALUES)
@pytest.mark.parametrize("elements", [Integers, [0, 1]])
def test_what_python_takes_for_true_is_no_claim(way, elements):
    with pytest.raises(InvalidInput, match="a claim is"):
        check(ForAll(NO_TRUTH_VALUES[way], elements))


def test_sympys_connectives_are_decided():
    assert check(ForAll(lambda n: sympy.Implies(p > n, p > 2), [1])).verdict == "refuted"
    assert check(ForAll(lambda n: sympy.Implies(p > n, p > 2), [3])).verdict == "proved"
    assert check(ForAll(lambda n: sympy.Xor(p > n, p > 2), [1])).verdict == "refuted"


def test_an_error_in_the_sample_names_its_point():
    report = check(ForAll(lambda a: math.sqrt(a) >= 0, Reals))
    assert report.verdict == "undecided" and "ValueError" in report.reason
