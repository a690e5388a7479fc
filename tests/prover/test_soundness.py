"""Code that could tell a symbolic number from a real one, round, or keep state."""

import builtins
import collections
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

import enrichcat as ec
from enrichcat import COST, ForAll, Operators, check
from enrichcat.errors import InvalidInput
from enrichcat.theory import Claim

from ..theory.models import Given

RARE = 10**40 + 7  # no sample meets it
p = sympy.Symbol("p", positive=True)
EXTENDED = sympy.Symbol("c", extended_nonnegative=True)
GENERATOR, TALLY, SEEN = np.random.default_rng(0), collections.defaultdict(int), []
kind_of, push = type, partial(SEEN.append, 0)
sympy_maximum = sympy.Max(p - 1, 0)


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


def looping(numbers):
    def claim(a):
        return any(n < 10**6 for n in numbers)

    return claim


class Dealer:
    def __init__(self):
        self.packs = {"red": [iter(range(10**9))]}

    def card(self):
        for n in self.packs["red"][0]:
            return n
        return 0

    def __call__(self, a):
        return self.card() < 10**6


def extending(seen):
    def extend(xs, a):
        xs += [0]

    def claim(a):
        extend(seen, a)
        return len(seen) < 10**6

    return claim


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
    "a float that is no simple fraction": lambda a: a + 1e-7 > a,
    "a sum of floats that Python has folded": lambda a: a * (0.1 + 0.2) >= a * 0.3 or a < 0,
    "a quotient of local integers": lambda a: (lambda k: 1 / k + 2 / k != 3 / k)(10),
    "a quotient of lengths": lambda a: len("a") / len("b" * 10) * len("abc") != 0.3,
    "numpy": lambda a: abs(a) < 10**20 or np.multiply(1.0, a) == a,
    "numpy's generator": lambda a: GENERATOR.random() < 0.999999999,
    "type by another name": lambda a: not (kind_of(a) is int and a == RARE),
    "type from its module": lambda a: not (builtins.type(a) is int and a == RARE),
    "attrgetter": lambda a: not (operator.attrgetter("__class__")(a) is int and a == RARE),
    "is, after a conditional": lambda a: a is not (200 if a > 100 else None),
    "a defaultdict": lambda a: TALLY[len(TALLY)] + len(TALLY) < 10**6,
    "a partial that keeps state": lambda a: push() or len(SEEN) < 10**6,
    "a table of sympy's": lambda a: a not in sympy.Dict({1234: 1}),
    "a symbol that may be infinite": lambda a: a + EXTENDED < a + EXTENDED + 1,
    "a solution of many digits": lambda a: a * 7 != 7 * 10**5000,
    "division by zero": lambda a: Q(1) / (a - RARE) != 0,
    "a remainder by zero": lambda a: 0 % (a - RARE) == 0,
    "a root of a negative number": lambda a: sympy.sqrt(a + RARE) >= 0,
    "a closure's counter": counting(),
    "a list that grows": remembering([]),
    "an attribute": Tally(),
    "an iterator": drawing(iter(range(10**9))),
    "a loop over an iterator": looping(iter(range(10**9))),
    "a loop over a generator": looping(n for n in range(10**9)),
    "an iterator in an attribute": Dealer(),
    "+= on a list": extending([]),
    "the truth of a parameter": lambda a: bool(p - 1),
    "a branch on a parameter": lambda a: a == a if p % 3 else a != a,
    "all of some parameters": lambda a: all([p, sympy.log(p)]),
    "the truth of a maximum": lambda a: not not sympy_maximum,  # noqa: SIM208
    "chance": lambda a: random.random() > 1e-12,
    "sympy's ==": lambda a: a != RARE or p != 1,
}


@pytest.mark.parametrize("way", WAYS)
def test_it_is_not_proved(way):
    assert check(ForAll(WAYS[way], Integers), budget=50).verdict != "proved"


def test_iterators_and_lists_that_a_call_makes_are_no_state():
    steps = [1, 2]

    def claim(a):
        pairs, sums = zip(steps, steps, strict=True), []
        for x, y in pairs:
            sums += [a + x - y]
        return COST.join(abs(x) for x in sums) == abs(a)

    assert check(ForAll(claim, Integers)).verdict == "proved"


key = iter(())  # no state of a function that has an attribute of this name


def test_an_attribute_is_not_the_global_of_its_name():
    class BySize(ec.Preorder):
        key = abs

        def leq(self, a, b):
            return self.key(a) <= self.key(b)

    assert check(BySize().restrict(Reals)).verdict == "proved"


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
    "a division by the trace": lambda A: (A / A.trace()).trace() >= 1,
}


@pytest.mark.parametrize("way", ENTRIES)
def test_an_entry_of_an_operator_is_a_number(way):
    assert check(ForAll(ENTRIES[way], Operators(1)), budget=20).verdict != "proved"


WHOLE = ec.Preorder.from_function(operator.le).restrict(Integers)
ODD = ec.PositiveOperator([[RARE]])
ALL, ONLY_ODD = (ec.OperatorCategory().restrict(some) for some in (Operators(1), [ODD]))
LOOK_UPS = {
    "a copresheaf": lambda: ec.Copresheaf(ALL, {ODD: 1}, validate=False),
    "a profunctor": lambda: ec.Profunctor(ALL, ALL, {(ODD, ODD): 1}),
    "a profunctor on numbers": lambda: ec.Profunctor(WHOLE, WHOLE, {(RARE, RARE): True}),
    "a restriction": lambda: ForAll(lambda A: A not in ONLY_ODD, Operators(1)),
    "a multiple": lambda: ForAll(lambda t: t * t * ODD not in ONLY_ODD, Reals),
    "a law's sides": lambda: Claim("", ALL, ec.Law("differs", lambda A: (A, ODD), operator.ne)),
}


@pytest.mark.parametrize("way", LOOK_UPS)
def test_what_stands_for_all_objects_is_not_missing_from_a_table(way):
    assert check(LOOK_UPS[way](), budget=20).verdict != "proved"


def test_the_reason_names_what_is_not_modelled_and_where():
    def coprime(a):
        return math.gcd(a, a + 1) == 1

    report = check(ForAll(lambda a: coprime(a), Integers), budget=50)
    assert report.verdict == "tested" and "`gcd` is not modelled, in coprime" in report.reason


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


ONE = (sympy.sqrt(2) + 1) * (sympy.sqrt(2) - 1)
SHARE, POINT = p / (1 + p), ec.FiniteCategory([1], [[1]])
FADING = ec.FiniteCategory([1, 2], [[1, (p - 1) ** 2 / (p + 1) ** 2], [0, 1]])
BY_VALUES = {
    "!= on a parameter": (lambda n: p != n, "refuted"),
    "== on a parameter": (lambda n: (p + n) ** 2 == p**2 + 2 * p * n + n**2, "proved"),
    "in": (lambda n: n not in [p, 7], "refuted"),
    "the truth of a parameter": (lambda n: bool(p - n), "refuted"),
    "!= on roots": (lambda n: n != ONE, "refuted"),
    "== on roots": (lambda n: n == n * ONE, "proved"),
    "a float": (lambda n: p != 0.5, "refuted"),
    "a library's function": (partial(operator.ne, p), "refuted"),
    "the bottom": (lambda n: not ec.UNIT_INTERVAL.is_bottom(ONE - 1), "refuted"),
    "a maximum": (lambda n: max(p, n) >= n, "proved"),
}
BY_FORMS = {
    "a set": lambda n: p not in {n},
    "a set of roots": lambda n: ONE in {1, n},
    "a matrix": lambda n: sympy.Matrix([p]) != sympy.Matrix([n]),
    "an assumption": lambda n: not (p - n).is_negative,
    "copresheaves": lambda n: (
        ec.Copresheaf(POINT, {1: SHARE}) != ec.Copresheaf(POINT, {1: Q(1, 2)})
    ),
    "a row of homs": lambda n: 2 in FADING.homs_from(n),
    "an object": lambda n: p not in POINT,
}


@pytest.mark.parametrize("way", BY_VALUES)
def test_a_finite_claim_is_about_values(way):
    claim, verdict = BY_VALUES[way]
    assert check(ForAll(claim, [1, 2])).verdict == verdict


@pytest.mark.parametrize("way", BY_FORMS)
def test_a_finite_claim_does_not_rest_on_the_form_of_a_number(way):
    report = check(ForAll(BY_FORMS[way], [1, 2]))
    assert report.verdict == "undecided" and "ec.scalars.equal" in report.reason


@pytest.mark.parametrize(
    ("claim", "items", "verdict"),
    [
        (lambda n: 1 - 1 / 2**n == 1, range(60, 70), "refuted"),
        (lambda n: math.floor(math.sqrt(n * n - 1)) == n, [10**9], "refuted"),
        (lambda n: math.floor(math.sqrt(n * n - 1)) == n - 1, [10**9], "proved"),
        (lambda n: n / 10 + 2 / 10 == (n + 2) / 10, range(9), "proved"),
        (lambda n: math.exp(math.pi * math.sqrt(n)) % 1 == 0, [163], "refuted"),
        (lambda n: np.sqrt(n) ** 2 == n, [2], "undecided"),
        (lambda n: np.sqrt(n) > 2, [2], "refuted"),
        (lambda n: np.sqrt(n) < 2, [2], "tested"),
        (lambda n: math.isclose(10**12 + n, 10**12), [1], "tested"),
        (lambda n: np.linalg.matrix_rank([[10**18, n], [n, 0]]) == 1, [1], "tested"),
        (lambda n: sympy.isprime(n * n + n + 41), range(40), "proved"),
        (lambda n: sympy.isprime(n * n + n + 41), range(41), "refuted"),
        (lambda n: sum(map(int, str(n))) % 9 == n % 9, range(200), "proved"),
        (lambda s: collections.Counter(s).total() == len(s.upper()), ["ab", "aa"], "proved"),
    ],
)
def test_a_finite_claim_does_not_rest_on_rounding(claim, items, verdict):
    assert check(ForAll(claim, items)).verdict == verdict


def test_a_sample_is_not_refuted_by_rounding():
    def means(a, b):
        return np.sqrt(float(a * b)) <= (a + b) / 2

    positive = sympy.Interval(0, sympy.oo)
    assert check(ForAll(means, positive, positive), budget=300).verdict != "refuted"


def test_symbolic_operators_are_compared_by_their_values():
    A, unit = (ec.PositiveOperator([[x, 0], [0, 1]]) for x in ((p - 2) ** 2, 1))
    [failure] = check(ForAll(lambda X: unit != X, [A])).counterexamples
    assert A.subs(failure.values) == unit
    assert check(ForAll(lambda X: X + X == 2 * X and unit + unit != X, [A])).verdict == "proved"
    assert len(A.support) == 2
    assert check(ForAll(lambda X: len(X.support) == 2, [A])).verdict == "undecided"
    assert check(ForAll(lambda X: X.subs({p: 3}) == unit, [A])).verdict == "proved"


def test_a_parameter_is_not_missing_from_a_category():
    assert check(ForAll(lambda a: p not in POINT, Reals), budget=20).verdict != "proved"


def test_compiled_code_gets_no_formula():
    unit, truth = ec.PositiveOperator([[1]]), ec.BaseChange(ec.UNIT_INTERVAL, ec.TRUTH, bool)
    S = ec.OperatorCategory().change_base(truth)
    claim = ForAll(lambda t: S.hom(unit * (1 + (t - RARE) ** 2), unit * (t - RARE) ** 2), Reals)
    assert check(claim).counterexamples[0].objects == (RARE,)
    equality = ec.Preorder.from_function(operator.eq)
    labels = ec.Functor(ec.LoewnerOrder(), equality, operator.attrgetter("support"))
    claim = ForAll(lambda t: len(labels(unit * (t - RARE) ** 2)) == 1, Reals)
    assert check(claim, budget=20).verdict != "proved"


def test_a_claim_may_go_through_the_objects_of_a_symbolic_category():
    text = ec.TextCategory(ec.Corpus.generic("ab", 3))

    def claim(s):
        return s in text and all(ec.scalars.leq(text.hom(s, t), 1) for t in text.objects())

    assert check(ForAll(claim, text.objects(), domain=text.domain)).verdict == "proved"


def test_a_claim_may_be_a_builtin():
    assert check(ForAll(bool, [1, 2])).verdict == "proved"


def test_forms_may_be_compared_where_they_tell_the_truth():
    def claim(n):
        return p != -n and p + n == n + p and sympy.sqrt(2) != n and bool(p)

    assert check(ForAll(claim, [1, 2])).verdict == "proved"


def test_a_sample_is_not_refuted_by_the_form_of_a_number():
    def claim(a):
        return math.gcd(a, a) == a and (sympy.sqrt(a) + 1) * (sympy.sqrt(a) - 1) == a - 1

    assert check(ForAll(claim, sympy.Naturals), budget=20).verdict == "tested"


def test_sympys_connectives_are_decided():
    assert check(ForAll(lambda n: sympy.Implies(p > n, p > 2), [1])).verdict == "refuted"
    assert check(ForAll(lambda n: sympy.Implies(p > n, p > 2), [3])).verdict == "proved"
    assert check(ForAll(lambda n: sympy.Xor(p > n, p > 2), [1])).verdict == "refuted"


def test_an_error_in_the_sample_names_its_point():
    report = check(ForAll(lambda a: math.sqrt(a) >= 0, Reals))
    assert report.verdict == "undecided" and "ValueError" in report.reason


x, q = sympy.Symbol("x", real=True), sympy.Symbol("q", positive=True)


def inverse_of_x():
    return 1 / x


def first_is_least(items):
    first = items[0]
    items.sort()
    return first / items[0] == 1


class Cap:
    def __get__(self, owner, kind=None):
        return owner.held

    def __set__(self, owner, value):
        owner.held = min(value, 100)


class Tank:
    level = Cap()

    def __init__(self, level):
        self.level = level


class Amount:
    def __init__(self, value):
        self.value = value

    def __add__(self, other):
        return self.value + other.value


class CappedAmount(Amount):
    def __radd__(self, other):
        return min(100, self.value + other.value)


class Twice(collections.abc.Sequence):
    def __init__(self, item):
        self.item = item

    def __len__(self):
        return 2

    def __getitem__(self, i):
        return (self.item, self.item)[i]


def matched_as_a_sequence(a):
    match Twice(a):
        case (first, _):
            return first < 1000
    return True


def require_small(n):
    if abs(n) > 1000:
        raise ValueError("negative" if n < 0 else "large")


def only_negatives_are_refused(n):
    try:
        require_small(n)
    except ValueError as error:
        return error.args[0] == "negative"
    return True


FALSE = {
    "a guarded pole": (lambda a: False if x == 0 else a * 0 * inverse_of_x() == 0, Reals),
    "sympy's >>": (lambda n: (q > -n) >> (q < -n), range(3)),
    "sympy's ~": (lambda n: ~(q > -n), range(3)),
    "an argument that is sorted": (first_is_least, [[3, 1, 2]]),
    "the class of a root": (lambda n: not isinstance(sympy.sqrt(n), sympy.Integer), [4, 9]),
    "a descriptor": (lambda a: Tank(a).level == a, Reals),
    "a reflected method": (lambda a: Amount(a) + CappedAmount(a) == 2 * a, Reals),
    "match on a sequence": (matched_as_a_sequence, Reals),
    "the arguments of an error": (only_negatives_are_refused, Integers),
}


@pytest.mark.parametrize("way", FALSE)
def test_what_python_does_by_itself_is_not_lost(way):
    assert check(ForAll(*FALSE[way]), budget=50).verdict != "proved"


def test_a_pole_on_one_branch_does_not_excuse_the_other():
    def hom(a, b):
        return (a - b) ** 2 if x == 0 else abs((a - b) * inverse_of_x())

    report = check(Given(Reals, hom, COST))
    assert report.verdict == "refuted" and report.counterexamples[0].values == {x: 0}


def test_a_claim_may_keep_notes():
    seen = set()

    def is_new(n):
        return n / 2 not in seen and not seen.add(n / 2)

    assert check(ForAll(is_new, range(5))).verdict == "proved"


def test_an_iteration_is_not_followed_for_ever():
    def newton(n):
        root = n
        for _ in range(40):
            root = (root + n / root) / 2
        return abs(root * root - n) < 1 / 1000

    def squaring(a):
        for _ in range(11):
            a = a * a
        return a <= 1

    assert check(ForAll(newton, [2, 3])).verdict == "tested"
    assert "degree" in check(ForAll(squaring, sympy.Interval(0, 1)), budget=20).reason
