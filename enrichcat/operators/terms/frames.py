"""Operators of floats that lie in one small subspace, as those of a tensor network do.

They are held and compared in its coordinates, so the number of labels hardly matters.
"""

from functools import cached_property

import numpy as np
from attrs import frozen

from ...scalars import Scalar
from ...scalars.arrays import Array
from .parts import Label, Part, Vectors
from .values import ByValue

FAINT = 1e-24  # a label with less than this share of the trace holds only rounding error


@frozen(eq=False, slots=False)
class Frame(ByValue):
    """Real orthonormal axes: a row for each, with a column for each label. Nothing is checked."""

    basis: tuple[Label, ...]
    axes: Array

    exact = False

    def _arrays(self) -> tuple[Array, ...]:
        return (self.axes,)


class Framed(Vectors):
    """Σ v vᵀ over the rows v of coordinates · axes, which are written out only on demand."""

    exact = symbolic = False

    def __init__(self, frame: Frame, coordinates: Array) -> None:
        self.basis, self.frame, self.coordinates = frame.basis, frame, coordinates

    def _arrays(self) -> tuple[Array, ...]:
        return self.coordinates, self.frame.axes

    @cached_property
    def array(self) -> Array:  # type: ignore[override]
        rows: Array = self.coordinates @ self.frame.axes
        rows[:, (rows**2).sum(axis=0) < FAINT * self.trace()] = 0
        return rows

    def trace(self) -> Scalar:
        return float(np.vdot(self.coordinates, self.coordinates))

    def subs(self, values: object) -> Part:
        return self
