"""One category for each isomorphism class, against a search of every table."""

import pickle
from itertools import permutations, product

import pytest

from enrichcat import (
    TRUTH,
    UNIT_INTERVAL,
    InvalidInput,
    MonoidalPreorder,
    PowerSet,
    TooLarge,
    all_categories,
    all_preorders,
    check,
    magnitude,
)

from .models import Divisors, Parities


class Capped(MonoidalPreorder):
    """The distances 0, 1 and "far"."""

    unit = 0

    def leq(self, a, b):
        return a >= b

    def tensor(self, a, b):
        return min(a + b, 2)

    def values(self):
        return range(3)


class Twice(Capped):
    """The same, with a second name for "far"."""

    def leq(self, a, b):
        return min(a, 2) >= min(b, 2)

    def values(self):
        return range(4)


def orbit(hom, n):
    pairs = list(product(range(n), repeat=2))
    return frozenset(tuple(hom(f[a], f[b]) for a, b in pairs) for f in permutations(range(n)))


def every_orbit(V, n):
    loops = [u for u in V.values() if V.leq(V.unit, u)]
    pairs, found = list(product(range(n), repeat=2)), set()
    for homs in product(*(loops if a == b else V.values() for a, b in pairs)):
        C = dict(zip(pairs, homs, strict=True))
        if all(V.leq(V.tensor(C[a, b], C[b, c]), C[a, c]) for a, b in pairs for c in range(n)):
            found.add(orbit(lambda a, b, C=C: C[a, b], n))
    return found


@pytest.mark.parametrize(
    ("base", "n"),
    [(TRUTH, 4), (Capped(), 3), (PowerSet("xy"), 3), (Parities(), 3), (Divisors(), 2)],
)
def test_each_class_comes_once(base, n):
    orbits = [orbit(C.hom, n) for C in all_categories(base, n)]
    assert len(orbits) == len(set(orbits)) and set(orbits) == every_orbit(base, n)


def test_the_numbers_of_preorders():
    assert [len(all_preorders(n)) for n in range(7)] == [1, 1, 3, 9, 33, 139, 718]


def test_preorders_are_ordinary_values():
    found = all_preorders(3)
    assert all(check(P).verdict == "proved" and P.leq(0, 0) for P in found)
    assert pickle.loads(pickle.dumps(found)) == found == all_categories(TRUTH, 3)
    assert [magnitude(P) for P in all_preorders(5) if magnitude(P) < 0] == [-1, -1]


def test_equivalent_values_count_as_one():
    assert len(all_categories(Twice(), 3)) == len(all_categories(Capped(), 3))


@pytest.mark.parametrize(
    ("base", "n", "error", "words"),
    [
        (TRUTH, 8, TooLarge, "at most 7 objects"),
        (Divisors(), 4, TooLarge, "at most 4 values"),
        (PowerSet(range(30)), 2, TooLarge, "at most 100 values"),
        (UNIT_INTERVAL, 2, InvalidInput, "finitely many"),
        (TRUTH, -1, InvalidInput, "whole number"),
        (TRUTH, 2.0, InvalidInput, "whole number"),
        (3, TRUTH, InvalidInput, "base"),
    ],
)
def test_refusals(base, n, error, words):
    with pytest.raises(error, match=words):
        all_categories(base, n)
