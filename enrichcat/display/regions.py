"""The picture of a condition on one or two parameters. It is drawn in floats, from a fine grid."""

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import scalars
from ..drawing.labels import BLUE
from ..errors import InvalidInput
from ..scalars import Scalar
from ..scalars.arrays import Array

if TYPE_CHECKING:
    from .canvas import Plot

GRID = 400  # points along each axis


def plot_region(
    condition: Any, ranges: Mapping[Any, tuple[Scalar, Scalar]], *, title: str = ""
) -> "Plot":
    """Where a condition holds: intervals of a line, or a shaded part of the plane.

    An edge that belongs to the region is a full dot or a solid line. One that does not is a hollow
    dot or a dashed line. Values that a symbol was declared not to have are outside.

    Parameters
    ----------
    condition
        Comparisons of sympy's, joined by `&` and `|`, such as `where` returns.
    ranges
        {symbol: (low, high)} for one or two symbols. The first runs from left to right.
    title
        Text to put above the plot.

    Examples
    --------
    >>> from sympy.abc import p, q
    >>> plot_region(p * q + 1 <= p, {p: (0, 5), q: (0, 1)}).axes[0].get_ylabel()
    'q'
    """
    from .canvas import Plot

    region, is_line = _Region(condition, ranges), len(ranges) == 1
    plot = Plot(figsize=(5, 0.6) if is_line else (4.5, 3.6))
    axes = plot.add_subplot()
    x, y = np.meshgrid(*region.sides)
    margin = region.margin(x, y)
    if is_line:
        axes.plot(x[0], np.where(margin[0] > 0, 0, np.nan), color=BLUE, lw=4, solid_capstyle="butt")
        axes.spines[["left", "top", "right"]].set_visible(False)
        axes.spines["bottom"].set(position="zero", zorder=0)
        axes.set_yticks([])
        axes.tick_params(pad=6)
    elif margin.max() > 0:
        axes.contourf(x, y, margin, levels=[0, math.inf], colors=BLUE, alpha=0.25)
    for u, v, is_closed in region.edges(axes, x, y):
        if is_line:
            axes.plot(
                u[0], 0, "o", color=BLUE, mfc=BLUE if is_closed else "white", ms=8, clip_on=False
            )
        else:
            axes.plot(u, v, "-" if is_closed else "--", color=BLUE)
    axes.set(xlim=x[0, [0, -1]], ylim=y[[0, -1], 0])
    for axis, symbol in zip((axes.xaxis, axes.yaxis), ranges, strict=False):
        plot.literal(axis.set_label_text(str(symbol)))
    plot.literal(axes.set_title(title, fontsize=11))
    return plot


class _Region:
    """A condition, with the expressions on whose signs it rests as functions of arrays."""

    def __init__(self, condition: Any, ranges: Mapping[Any, tuple[Scalar, Scalar]]) -> None:
        import sympy

        from ..scalars.exact.rules import ANY, compared, declared, has_sign
        from ..scalars.exact.solving import as_conditions

        if not (isinstance(condition, bool) or scalars.is_condition(condition)):
            raise InvalidInput(
                f"plot_region needs a condition such as p <= 1, not {condition!r:.60}"
            )
        is_few = isinstance(ranges, Mapping) and 1 <= len(ranges) <= 2
        if not (is_few and all(isinstance(symbol, sympy.Symbol) for symbol in ranges)):
            raise InvalidInput("plot_region needs {symbol: (low, high)} for one or two symbols")
        if others := (condition := sympy.S(condition)).free_symbols - set(ranges):
            names = ", ".join(sorted(map(str, others)))
            raise InvalidInput(f"there is no range for {names}: give it one, or a value by subs()")
        found = as_conditions(sympy.to_nnf(condition, simplify=False), {})
        own = (has_sign(symbol, declared(symbol)) for symbol in ranges if declared(symbol) != ANY)
        self._conditions = [*own, *(found if found is not None else [sympy.S.NegativeOne])]
        self.sides = [*(_side(*item) for item in ranges.items()), np.array([-1.0, 1.0])][:2]
        symbols = [*ranges, sympy.Dummy()][:2]
        self._divisors = {x: sympy.denom(x.together()) for x in compared(self._conditions)}
        self._functions = {
            x: sympy.lambdify(symbols, x.evalf(), "numpy", dummify=True)
            for x in (*self._divisors, *self._divisors.values())
        }

    def margin(self, x: Array, y: Array, fixed: Mapping[Any, int] | None = None) -> Array:
        """Positive just where it holds, given the signs of some of its expressions."""
        from sympy import And

        from ..scalars.exact.rules import as_claim, is_junction

        def of(condition: Any) -> Any:
            if is_junction(condition):
                extreme = np.minimum if isinstance(condition, And) else np.maximum
                return reduce(extreme, map(of, condition.args))
            expression, signs = as_claim(condition)
            value: Any = (fixed or {}).get(expression, self._values(expression, x, y))
            size = np.maximum(abs(value), 1e-300)
            return np.nan_to_num(np.where(np.isin(np.sign(value), [*signs]), size, -size), nan=-1)

        return reduce(np.minimum, map(of, self._conditions), np.ones_like(x))

    def _values(self, expression: Any, x: Array, y: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self._functions[expression](x, y) + 0 * x)

    def _crosses(self, expression: Any, x: Array, y: Array) -> Array:
        """Whether it changes sign within a step of the grid."""
        dx, dy = (side[1] - side[0] for side in self.sides)
        around = [
            self._values(expression, x + i * dx, y + j * dy) for i in (-1, 1) for j in (-1, 1)
        ]
        return np.asarray(np.ptp(np.sign(around), axis=0) > 1)

    def edges(self, axes: Any, x: Array, y: Array) -> Iterator[tuple[Array, Array, bool]]:
        """The stretches of each expression's zeros at which its sign matters. The rest is NaN."""
        for expression, divisor in self._divisors.items():
            values = np.ma.masked_invalid(self._values(expression, x, y))
            if values.count() and values.min() < 0 < values.max():
                (contours := axes.contour(x, y, values, levels=[0])).remove()
                for u, v in (curve.T for curve in contours.allsegs[0]):
                    signs = ({expression: s, -expression: -s} for s in (-1, 0, 1))
                    below, on, above = (self.margin(u, v, fixed) > 0 for fixed in signs)
                    on &= ~self._crosses(divisor, u, v)  # a comparison fails at its pole
                    for is_closed in (False, True):
                        if (kept := (on == is_closed) & ((below != on) | (above != on))).any():
                            yield np.where(kept, u, np.nan), v, is_closed


def _side(symbol: Any, ends: Any) -> Array:
    is_pair = isinstance(ends, tuple | list) and len(ends) == 2
    if is_pair and all(scalars.is_real(x) and not scalars.is_symbolic(x) for x in ends):
        low, high = map(float, ends)
        if 0 < high - low < math.inf:
            pad = (high - low) * 1e-9  # so that an edge at either end is seen
            return np.linspace(low - pad, high + pad, GRID)
    raise InvalidInput(f"the range of {symbol} must be two finite numbers (low, high), not {ends}")
