"""Arrays of doubles that remember a coarser precision, as the numbers of `precision.py` do.

Selections, joins and arithmetic keep it, and so do the numbers that are read out. `np.asarray`
gives the bare doubles.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .precision import DOUBLE, HALF, SINGLE, Coarse, Precision, at_precision, precision_of


class _CoarseArray(Coarse, np.ndarray[Any, Any]):
    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if return_scalar:
            return at_precision(np.asarray(array)[()], self.precision)
        return doubles(array, self.precision) if array.dtype.kind in "fc" else np.asarray(array)

    def __getitem__(self, at: Any) -> Any:
        return at_precision(super().__getitem__(at), self.precision)

    def item(self, *at: Any) -> Any:
        return at_precision(super().item(*at), self.precision)

    def tolist(self) -> Any:
        if self.ndim != 1:
            return [row.tolist() for row in self] if self.ndim else self.item()
        return [at_precision(x, self.precision) for x in np.asarray(self).tolist()]


class SingleArray(_CoarseArray):
    precision = SINGLE
    __array_priority__ = 1.0  # numpy gives a result the class of the highest


class HalfArray(_CoarseArray):
    precision = HALF
    __array_priority__ = 2.0


_TYPES = {SINGLE: SingleArray, HALF: HalfArray}


def doubles(array: NDArray[Any], precision: Precision | None = None) -> NDArray[Any]:
    """An array of floats in double precision, which remembers its own or the one given.

    >>> precision_of((doubles(np.ones(3, "float32")) + np.ones(3)).item(0)).name
    'SINGLE'
    """
    if array.dtype.kind not in "fc":
        return array
    precision = precision or precision_of(array)
    wide = np.asarray(array, complex if array.dtype.kind == "c" else float)
    return wide if precision is DOUBLE else wide.view(_TYPES[precision])
