"""Solving Zw = 1 and Zᵀv = 1 in numbers. The sum of w comes back, or None if either is missing."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ...errors import TooLarge
from ...scalars import TOLERANCE, Scalar
from ...scalars.arrays import Array
from ...theory.accelerators.tables import Table

MAX_FRACTIONS = 1_000  # objects of a dense system in fractions
REFINEMENTS = 12
EPSILON = float(np.finfo(float).eps)

Entries = Callable[[Array], Array]  # the entries of Z that some codes of a table stand for
Solver = Callable[[Array, int], Array]  # x from Zx, or from Zᵀx if the flag is set


def is_triangular(table: Table, entries: Entries) -> bool:
    """Is the diagonal 1, and does every other arrow lead to an object with fewer arrows?"""
    size = len(table.objects)
    if len(table.rows) > size * (size + 1) // 2:
        return False
    loops, degrees = table.rows == table.cols, np.diff(table.starts)
    descends = (loops | (degrees[table.rows] > degrees[table.cols])).all()
    return bool(descends and np.count_nonzero(entries(table.codes[loops]) == 1) == size)


def substituted(table: Table, entries: Entries, tidy: Entries = np.asarray) -> Array:
    """The weighting of a triangular Z, found at once for all objects with equally many arrows."""
    degrees = np.diff(table.starts)
    order = np.argsort(degrees, kind="stable")
    w = np.zeros(len(order), entries(table.codes[:0]).dtype)
    for objects in filter(len, np.split(order, np.flatnonzero(np.diff(degrees[order])) + 1)):
        arrows = table.starts[objects, None] + np.arange(degrees[objects[0]])
        w[objects] = tidy(1 - (entries(table.codes[arrows]) * w[table.cols[arrows]]).sum(axis=1))
    return w


def require_few(table: Table, limit: int, kind: str) -> None:
    if len(table.objects) > limit:
        raise TooLarge(
            f"an exact magnitude in {kind} is limited to {limit:,} objects, and here are "
            f"{len(table.objects):,}: pass a float such as t=1.0"
        )


def in_fractions(table: Table, entries: list[Fraction]) -> Scalar | None:
    import flint

    require_few(table, MAX_FRACTIONS, "fractions")
    size, values = len(table.objects), [flint.fmpq(*x.as_integer_ratio()) for x in entries]
    Z: Any = flint.fmpq_mat(size, size, [values[code] for code in table.dense().ravel().tolist()])

    def weights(M: Any) -> list[Any] | None:
        reduced, rank = flint.fmpq_mat([[*row, 1] for row in M.tolist()]).rref()
        rows = reduced.tolist()[:rank]
        return [row[-1] for row in rows] if any(rows[-1][:-1]) else None

    try:
        w = Z.solve(flint.fmpq_mat(size, 1, [1] * size)).entries()
    except ZeroDivisionError:
        if (w := weights(Z)) is None or weights(Z.transpose()) is None:
            return None
    total: Any = sum(w)
    return Fraction(int(total.p), int(total.q))


def in_floats(Z: Array) -> float | None:
    """Try the cheapest factorisation first, and trust only the residuals in double precision."""
    from scipy.linalg import issymmetric

    symmetric = issymmetric(Z)
    for solve in _solvers(Z, symmetric):
        w = _refined(Z, solve, 0)
        v = w if symmetric or w is None else _refined(Z.T, solve, 1)
        if w is not None and v is not None:
            return float(w.sum() + v @ (1 - Z @ w))  # the error is of second order
    return _by_singular_values(Z)


def _solvers(Z: Array, symmetric: bool) -> Iterator[Solver]:
    from scipy.linalg import lapack

    for method in ("po", "ge") if symmetric else ("ge",):
        for prefix, kind in (("s", np.float32), ("d", np.float64)):
            A = Z.astype(kind).T  # as LAPACK stores it, which makes it the transpose
            factor, solve = (getattr(lapack, f"{prefix}{method}{x}") for x in ("trf", "trs"))
            if method == "po":
                *parts, failed = factor(A, lower=1, clean=0, overwrite_a=1)
            else:
                *parts, failed = factor(A, overwrite_a=1)

            def solver(b: Array, flag: int, solve: Any = solve, parts: Any = parts) -> Array:
                option = {"lower": 1} if len(parts) == 1 else {"trans": 1 - flag}
                return np.asarray(solve(*parts, b, **option)[0])

            if not failed:
                yield solver


def _refined(Z: Array, solve: Solver, flag: int) -> Array | None:
    """A weighting, unless it is so large that rounding alone could have made it one."""
    w, residual, error = np.zeros(len(Z)), np.ones(len(Z)), 1.0
    for _ in range(REFINEMENTS):
        w += solve(residual, flag)
        if not (rounding := EPSILON * np.abs(w).sum()) <= TOLERANCE:
            break
        residual = 1 - Z @ w
        error, before = np.abs(residual).max(), error
        if error <= 16 * rounding:
            return w
        if error > before / 2:
            break
    return None


def _by_singular_values(Z: Array) -> float | None:
    """Both exist when the vector of ones has no part in either kernel."""
    U, sigma, Vt = np.linalg.svd(Z)
    left, right = U.sum(axis=0), Vt.sum(axis=1)
    kept = sigma > len(Z) * EPSILON * sigma[0]
    if max(np.linalg.norm(side[~kept]) for side in (left, right)) > TOLERANCE * len(Z) ** 0.5:
        return None
    return float(np.sum(left[kept] * right[kept] / sigma[kept]))
