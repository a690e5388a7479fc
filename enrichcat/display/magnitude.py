"""The plot of a category's magnitude function."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from .. import scalars
from ..errors import InvalidInput, NoMagnitude
from ..scalars import Scalar
from ..semantics.magnitudes import magnitude_function
from ..theory import EnrichedCategory

if TYPE_CHECKING:
    from .canvas import Plot

WIDE = 50  # the ratio of the last t to the first, past which the axis is logarithmic


def plot_magnitude(category: EnrichedCategory, ts: Iterable[Scalar] | None = None) -> "Plot":
    """The magnitude against t, by default from 0.1 to 10. Where there is none, there is a gap."""
    from .canvas import Plot

    at = magnitude_function(category)
    given = np.geomspace(0.1, 10, 41) if ts is None else ts
    if not isinstance(given, Iterable) or not (scales := sorted(map(_number, given))):
        raise InvalidInput("ts must list at least one value of t")

    def height(t: float) -> float:
        try:
            return _number(at(t))
        except NoMagnitude:
            return math.nan

    heights = list(map(height, scales))
    plot = Plot(figsize=(5, 3.2))
    axes = plot.add_subplot()
    axes.plot(scales, heights, marker=".")
    wide = scales[-1] > WIDE * scales[0]
    axes.set(xlabel="t", ylabel="magnitude", xscale="log" if wide else "linear")
    return plot


def _number(x: Scalar) -> float:
    if scalars.is_symbolic(x) or not scalars.is_real(x):
        raise InvalidInput(f"a plot needs real numbers, without symbols, not {x!s:.60}")
    return float(x)
