"""Ordinary and linear categories, beside the loops and the arrays that one would write."""

from functools import partial
from itertools import permutations, product

import numpy as np

from .harness import Case


def _then(f, g):
    return tuple(g[i] for i in f)


def symmetric_group(letters):
    from enrichcat import OrdinaryCategory, check

    def work():
        group = OrdinaryCategory.from_monoid(permutations(range(letters)), _then)
        assert check(group).verdict == "proved"

    return work


def numpy_table(letters):
    def work():
        places = {f: i for i, f in enumerate(permutations(range(letters)))}
        T = np.array([[places[_then(f, g)] for g in places] for f in places])
        assert (T[0] == T[:, 0]).all() and all((T[row] == row[T]).all() for row in T)

    return work


def _matrix_units(n):
    table = np.zeros((n * n,) * 3, int)
    for i, j, k in product(range(n), repeat=3):
        table[i * n + j, j * n + k, i * n + k] = 1
    return table, np.eye(n, dtype=int).ravel()


def matrix_algebra(n):
    from enrichcat import LinearCategory, check

    table, unit = _matrix_units(n)

    def work():
        assert check(LinearCategory.from_algebra(table, unit)).verdict == "proved"

    return work


def numpy_einsum(n):
    T, _ = _matrix_units(n)

    def work():
        sides = (np.einsum(f, T, T, optimize=True) for f in ("ijm,mkl->ijkl", "jkm,iml->ijkl"))
        assert np.array_equal(*sides)

    return work


def cases(folder):
    for name, size, ours, theirs in (
        ("the symmetric group on 5 letters", 5, symmetric_group, numpy_table),
        ("the algebra of 6 × 6 matrices", 6, matrix_algebra, numpy_einsum),
    ):
        yield Case(f"prove {name} a category", partial(ours, size), "numpy", partial(theirs, size))
