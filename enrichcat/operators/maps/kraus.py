"""A map that is given by its Kraus operators, written out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ... import scalars
from ...errors import surely
from ...scalars import Domain, Scalar
from ...scalars.arrays import Array
from ...scalars.coarse_arrays import doubles
from ...scalars.precision import coarsest, precision_of
from ..inputs import Basis, ordered
from ..order.floats import require_in_range
from ..positive import PositiveOperator
from ..terms.combination import Combination, Term
from ..terms.parts import (
    ExplicitMatrix,
    Part,
    Vectors,
    as_array,
    as_floats,
    inner,
    real_if_possible,
)
from ..terms.values import ByValue
from ..views.hermitian import ONE
from .kinds import Map, listed, split, widened

CANCELLED = 1e-4  # an image with less of its greatest possible trace may be mostly rounding


class Kraus(ByValue, Map):
    """`array[k]` has a row for each output and a column for each input."""

    def __init__(self, array: Array, inputs: Basis, outputs: Basis, domain: Domain) -> None:
        self.array, self.inputs, self.outputs, self.domain = array, inputs, outputs, domain
        self.basis = inputs, outputs, domain  # all but the array that makes its value
        with scalars.only(domain):
            self._rows = Vectors(inputs, array.reshape(-1, len(inputs)))

    def _arrays(self) -> tuple[Array, ...]:
        return (self.array,)

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return self._rows.exact

    @property
    def shown(self) -> Basis:
        return self.inputs

    @cached_property
    def _conjugate(self) -> Array:
        return self._rows.conjugate.reshape(self.array.shape)

    @cached_property
    def effect(self) -> Array:
        """Σ K*K."""
        return _product(self._rows.conjugate.T, self._rows.array)

    @cached_property
    def _multiple(self) -> Scalar | None:
        """The c with Σ K*K = c·1, if there surely is one. Floats have their tolerance."""
        effect, c = self.effect, scalars.scalar(self.effect[0, 0])
        if effect.dtype != object:
            gaps = abs(np.asarray(effect) - c * np.eye(len(effect)))
            return abs(c) if gaps.max() <= precision_of(effect).tolerance * abs(c) else None
        with scalars.only(self.domain):
            entries = np.ndenumerate(effect)
            even = all(surely(scalars.equal, x, c if i == j else 0) for (i, j), x in entries)
        return c if even else None

    @property
    def scales_traces(self) -> bool:  # type: ignore[override]
        return self.exact and self._multiple is not None

    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]:
        inside, outside = split(A, self.inputs)
        terms = [(ONE, self._conjugated(inside))] if inside.terms else []
        if outside.terms:
            terms += outside.times(ONE if self._multiple is None else self._multiple).terms
        if self.inputs == self.outputs:
            return widened(A.basis, self.outputs), terms
        inputs = () if A.basis == self.inputs else frozenset(self.inputs)
        others = [x for x in A.basis if x not in inputs] if inputs else []
        return ordered([*self.outputs, *others]) if others else self.outputs, terms

    def _conjugated(self, A: Combination) -> Part:
        """Σ K A K*."""
        exact = A.written is None and (A.symbolic or (A.exact and self.exact))
        if not (exact or self._rows.symbolic):
            return self._in_floats(A)
        entries, n = A.entries(self.inputs, self.inputs), len(self.inputs)
        cells = (entries.get((x, y), 0) for x in self.inputs for y in self.inputs)
        matrix = np.fromiter(cells, object).reshape(n, n)
        left = np.hstack([_product(K, matrix) for K in self.array])
        return ExplicitMatrix(self.outputs, _product(left, np.hstack(list(self._conjugate)).T))

    @cached_property
    def _floats(self) -> tuple[Array, Array, Array, float]:
        """The K; their adjoints, one below another; the K again, by rows; and about ‖Σ K*K‖."""
        K = as_floats(self.array, 1)
        adjoints = np.ascontiguousarray(K.conj().transpose(0, 2, 1)).reshape(-1, K.shape[1])
        by_rows = np.ascontiguousarray(K.transpose(1, 0, 2)).reshape(-1, K.shape[2])
        return K, adjoints, by_rows, float((abs(K) ** 2).sum(axis=(0, 1)).max())

    def _in_floats(self, A: Combination) -> Part:
        K, adjoints, by_rows, gain = self._floats
        matrix = A.array(self.inputs)
        require_in_range(greatest := gain * float(A.trace()))
        precision = coarsest([A.precision, self._rows.precision])
        image = (by_rows @ matrix).reshape(len(self.outputs), -1) @ adjoints
        if sum(image.diagonal().real.tolist()) >= CANCELLED * greatest:
            image = real_if_possible((image + image.conj().T) / 2)
            return ExplicitMatrix(self.outputs, doubles(image, precision))
        rows, signs = ExplicitMatrix(self.inputs, matrix).factor(1)  # squares stay positive
        vectors = (rows[signs > 0] @ K.transpose(0, 2, 1)).reshape(-1, len(self.outputs))
        return Vectors(self.outputs, doubles(vectors, precision))

    def __str__(self) -> str:
        count = len(self.array)
        return f"{count} Kraus operator{'s' * (count > 1)} on {listed(self.inputs)}"


def _product(left: Array, right: Array) -> Array:
    """The product of two matrices. Exact entries are multiplied out, and zeros cost little."""
    if left.dtype != object and right.dtype != object:
        product: Array = left @ right
        return product
    rows = [(row[used], used) for row in left for used in [np.flatnonzero(row != 0)]]
    cells = (inner(row, column[used]) for row, used in rows for column in right.T)
    return as_array(cells).reshape(len(left), right.shape[1])
