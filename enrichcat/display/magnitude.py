"""The plot of a category's magnitude function."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from .. import scalars
from ..errors import InvalidInput, NoMagnitude, TooLarge
from ..scalars import Scalar
from ..semantics.magnitudes import magnitude_function
from ..theory import EnrichedCategory

if TYPE_CHECKING:
    from .canvas import Plot

WIDE = 50  # the ratio of the last t to the first, past which the axis is logarithmic
BEND = 0.005  # relative to the height: a stretch whose middle strays further is halved
HALVINGS = 14  # after which a stretch that still bends is taken to hold a pole
MAX_ADDED = 600  # values of t, after the first halving


def plot_magnitude(category: EnrichedCategory, ts: Iterable[Scalar] | None = None) -> "Plot":
    """The magnitude against t, by default from 0.1 to 10. At a pole there is a gap."""
    from .canvas import Plot

    at = magnitude_function(category)
    given = np.geomspace(0.1, 10, 41) if ts is None else ts
    if not isinstance(given, Iterable) or not (scales := sorted(set(map(_number, given)))):
        raise InvalidInput("ts must list at least one value of t")

    def height(t: float) -> float:
        try:
            return _number(at(t))
        except NoMagnitude:
            return math.nan

    marked = {t: height(t) for t in scales}
    curve = _traced(height, marked)
    plot = Plot(figsize=(5, 3.2))
    axes = plot.add_subplot()
    axes.plot(list(curve), list(curve.values()), marker=".", markevery=[t in marked for t in curve])
    wide = scales[-1] > WIDE * scales[0]
    axes.set(xlabel="t", ylabel="magnitude", xscale="log" if wide else "linear")
    if any(map(math.isnan, curve.values())):  # the branches run off the frame
        heights = [y for y in marked.values() if not math.isnan(y)] or [0]
        low, high = np.percentile(heights, [5, 95])
        margin = max((high - low) / 2, 1)
        axes.set_ylim(low - margin, high + margin)
    return plot


def _traced(height: Callable[[float], float], known: dict[float, float]) -> dict[float, float]:
    """More points where the curve bends, and NaN within each stretch that never straightens."""
    curve, stretches = dict(known), list(pairwise(known))
    for _ in range(HALVINGS):
        if len(curve) + len(stretches) > 2 * len(known) + MAX_ADDED:
            break
        halves = []
        for a, b in stretches:
            middle = _middle(a, b)
            try:
                y = curve[middle] = height(middle)
            except TooLarge:  # too near a pole for floats
                curve[middle] = math.nan
                continue
            if not abs(y - (curve[a] + curve[b]) / 2) <= BEND * max(1, abs(y)):
                halves += [(a, middle), (middle, b)]
        stretches = halves
    curve.update((_middle(a, b), math.nan) for a, b in stretches)
    return dict(sorted(curve.items()))


def _middle(a: float, b: float) -> float:
    return math.sqrt(a) * math.sqrt(b)


def _number(x: Scalar) -> float:
    if scalars.is_symbolic(x) or not scalars.is_real(x):
        raise InvalidInput(f"a plot needs real numbers, without symbols, not {x!s:.60}")
    return float(x)
