"""Small bases and categories as a user would write them, and slow oracles."""

from fractions import Fraction
from itertools import product

from hypothesis import settings

from enrichcat import (
    COST,
    GODEL,
    LUKASIEWICZ,
    TRUTH,
    UNIT_INTERVAL,
    EnrichedCategory,
    PowerSet,
    Preorder,
    Quantale,
    Relations,
)

HALF = Fraction(1, 2)
HALF_RUN = settings(max_examples=settings().max_examples // 2)  # for a test run on every base
DOGS = [
    "small black dog barks",
    "small white dog barks",
    "big black dog runs",
    "big white cat runs",
    "small black cat runs",
]


class Divisors(Quantale):
    """The divisors of 12 under divisibility and gcd: partially ordered, with all else derived."""

    unit = 12

    def leq(self, a, b):
        return b % a == 0

    def tensor(self, a, b):
        return max(d for d in self.values() if a % d == b % d == 0)

    def values(self):
        return [1, 2, 3, 4, 6, 12]


class Parities(Quantale):
    """Sets of remainders modulo 2, added. Its unit is not its top, so cycles matter."""

    unit = frozenset({0})

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return frozenset((x + y) % 2 for x in a for y in b)

    def values(self):
        return [frozenset(s) for s in ((), (0,), (1,), (0, 1))]


class Lopsided(Quantale):
    """The chain 0 < 1 < 2 < 3, whose unit is its top. 1 ⊗ 2 is 1, but 2 ⊗ 1 is 0."""

    unit, commutative = 3, False

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return 0 if b == 1 and a < 3 else min(a, b)

    def values(self):
        return [2, 0, 3, 1]


ONE_SIDED = [Relations([0, 1]), Lopsided()]  # they do not commute
NUMERIC = [UNIT_INTERVAL, COST, GODEL, LUKASIEWICZ]
SHIPPED = [*NUMERIC, TRUTH, PowerSet("xyz")]
BASES = [*SHIPPED, Divisors(), Parities(), *ONE_SIDED]


class Divides(EnrichedCategory):
    def hom(self, a, b):
        return Fraction(a, b) if b % a == 0 else 0


class Integers(Preorder):
    def leq(self, a, b):
        return a <= b


class Given(EnrichedCategory):
    """A category with no shortcut at all."""

    def __init__(self, objects, function, base=UNIT_INTERVAL):
        self.listed, self.function, self.base = objects, function, base

    def objects(self):
        return self.listed

    def hom(self, a, b):
        return self.function(a, b)


def broken_laws(C):
    """The laws that a category breaks, by three plain loops."""
    V, objects, found = C.base, list(C.objects()), set()
    if not all(V.contains(C.hom(a, b)) for a, b in product(objects, repeat=2)):
        return {"homs lie in the base"}
    if not all(V.leq(V.unit, C.hom(a, a)) for a in objects):
        found.add("identity")
    for a, b, c in product(objects, repeat=3):
        if not V.leq(V.tensor(C.hom(a, b), C.hom(b, c)), C.hom(a, c)):
            found.add("composition")
    return found


def product_by_definition(V, M, N):
    return [[V.join(map(V.tensor, row, column)) for column in zip(*N, strict=True)] for row in M]


def closure_by_squaring(V, edges, size):
    M = [[edges.get((a, b), V.bottom) for b in range(size)] for a in range(size)]
    for a in range(size):
        M[a][a] = V.join([M[a][a], V.unit])
    while (square := product_by_definition(V, M, M)) != M:
        M = square
    return M


def laws_of(report):
    return {each.law for each in report.counterexamples}


def places(report):
    return [each.objects for each in report.counterexamples]
