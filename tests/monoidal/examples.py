"""Some categories and algebras whose properties are known."""

from itertools import permutations

import numpy as np

import enrichcat as ec

SQUARE = {"f": ("a", "b"), "g": ("a", "c"), "h": ("b", "d"), "k": ("c", "d")}


def parallel(count):
    return ec.OrdinaryCategory.from_arrows({f"f{i}": ("a", "b") for i in range(count)}, {})


def cyclic(n):
    return ec.OrdinaryCategory.from_monoid(range(n), lambda a, b: (a + b) % n)


def symmetric(n):
    return ec.OrdinaryCategory.from_monoid(
        permutations(range(n)), lambda f, g: tuple(g[i] for i in f)
    )


def cayley_dickson(x, y):
    if len(x) == 1:
        return x * y
    (a, b), (c, d) = np.split(x, 2), np.split(y, 2)
    bar = np.r_[1, -np.ones(len(a) - 1, int)]
    times = cayley_dickson
    return np.r_[times(a, c) - times(bar * d, b), times(d, a) + times(b, bar * c)]


def hypercomplex(n):
    """The structure constants of the complex numbers, the quaternions or the octonions."""
    basis = np.eye(n, dtype=int)
    return np.array([[cayley_dickson(x, y) for y in basis] for x in basis]), basis[0]


def arrows_of(C):
    return {f: (a, b) for a in C.objects() for b in C.objects() for f in C.arrows(a, b)}


def table_of(C):
    ends = arrows_of(C)
    return {(f, g): C.compose(f, g) for f in ends for g in ends if ends[f][1] == ends[g][0]}


def is_category(ends, table, ones):
    """By the textbook's loops."""
    units = all(table[ones[a], f] == f == table[f, ones[b]] for f, (a, b) in ends.items())
    return units and all(
        table[table[f, g], h] == table[f, table[g, h]]
        for f, g in table
        for h in ends
        if (g, h) in table
    )
