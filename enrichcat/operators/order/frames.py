"""Operators of floats that lie in one small subspace, as those of a tensor network do.

They are held and compared in its coordinates, so the number of labels hardly matters.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from ...scalars import TOLERANCE, Scalar
from ..terms.combination import Combination, Term
from ..terms.parts import Array, Label, Part, Vectors
from . import floats
from .decision import Decision

FAINT = 1e-24  # a label with less than this share of the trace holds only rounding error


@frozen(eq=False)
class Frame:
    """Real orthonormal axes: a row for each, with a column for each label. Nothing is checked."""

    basis: tuple[Label, ...]
    axes: Array


class Framed(Vectors):
    """Σ v vᵀ over the rows v of coordinates · axes, which are written out only on demand."""

    exact = symbolic = False

    def __init__(self, frame: Frame, coordinates: Array) -> None:
        self.basis, self.frame, self.coordinates = frame.basis, frame, coordinates

    @cached_property
    def array(self) -> Array:  # type: ignore[override]
        rows: Array = self.coordinates @ self.frame.axes
        rows[:, (rows**2).sum(axis=0) < FAINT * self.trace()] = 0
        return rows

    def trace(self) -> Scalar:
        return float(np.vdot(self.coordinates, self.coordinates))

    def subs(self, values: object) -> Part:
        return self


def decide(B: Combination, A: Combination) -> Decision | None:
    """B ≤ A with the tolerance of floats, if all of their terms have one frame."""
    frames = {part.frame if isinstance(part, Framed) else None for _, part in (*A.terms, *B.terms)}
    if len(frames) != 1 or (frame := frames.pop()) is None or A.symbolic or B.symbolic:
        return None
    a, b = (_in_coordinates(each.terms, frame) for each in (A, B))
    size = max(np.einsum("ij,ij->j", x @ frame.axes, frame.axes).max() for x in (a, b))
    values, vectors = np.linalg.eigh(a - b)
    return floats.by_spectrum(frame.basis, values, frame.axes.T @ vectors, TOLERANCE * size)


def _in_coordinates(terms: Sequence[Term], frame: Frame) -> Array:
    total = np.zeros((len(frame.axes),) * 2)
    for c, part in terms:
        assert isinstance(part, Framed)
        total += float(c) * (part.coordinates.T @ part.coordinates)
    return total
