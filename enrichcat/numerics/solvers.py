"""Conjugate gradients, and Cholesky's factorisation with pivots."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..scalars.arrays import Array

FLAT = 1e-14  # a curvature this small, relative to the residual, ends a column


class Step(NamedTuple):
    """For each column: a direction p, its curvature pᵀMp, and how far the solution moves along p.

    Both numbers are 0 for a column that has ended.
    """

    direction: Array
    curvature: Array
    length: Array


def conjugate_gradients(
    apply: Callable[[Array], Array],
    targets: Array,
    precision: float,
    guess: Callable[[Array], Array] = np.copy,
) -> Iterator[Step]:
    """Steps that add up to X with M·X = targets, for a symmetric M. `guess` is about M⁻¹.

    A column ends when its residual has shrunk by `precision`, or M is not positive along it.
    """
    residual = targets.copy()
    direction = guess(targets)
    size = start = _dots(residual, direction)
    active = start > 0
    while active.any():
        image = apply(direction)
        curvature = _dots(direction, image) * active
        active = curvature > FLAT * size
        length = np.divide(size, curvature, where=active, out=np.zeros_like(size))
        yield Step(direction, curvature, length)
        residual -= length * image
        descent = guess(residual)
        previous, size = size, _dots(residual, descent)
        active &= (precision**2 * start < size) & (size < start / precision**2)
        momentum = np.divide(size, previous, where=active, out=np.zeros_like(size))
        direction = descent + momentum * direction


def _dots(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", a, b))


def pivoted_cholesky(matrix: Array, flat: float) -> tuple[Array, Array]:
    """Upper triangular rows R, and an order of the columns in which the matrix is about R*R.

    It stops when no pivot left is above `flat`.
    """
    from scipy.linalg import lapack

    factorise = lapack.zpstrf if np.iscomplexobj(matrix) else lapack.dpstrf
    factor, order, rank, _ = factorise(matrix, tol=flat)
    rank = rank if matrix.diagonal().real.max() > flat else 0  # LAPACK takes any first pivot
    return np.triu(factor[:rank]), order - 1
