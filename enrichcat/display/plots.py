"""An operator as a heat map, and its spectrum as bars."""

from collections.abc import Sequence
from heapq import nlargest
from typing import TYPE_CHECKING, Any

from ..drawing.style import BLUE, GREY, INK, checked_limit, name, value
from ..errors import InvalidInput

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

    from ..operators import PositiveOperator
    from .canvas import Plot

MAX_LABELS = 150  # of a heat map, and bars of a spectrum
ANNOTATED = 8  # labels up to which each cell shows its entry
LEADING = 3  # words that name an eigenvector
SLANTED = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}


def plot_operator(operator: "PositiveOperator", *, limit: int = 20, title: str = "") -> "Plot":
    """A heat map on the support, or on its heaviest labels. Complex entries show their moduli."""
    import numpy as np

    from .canvas import CenteredNorm, Plot, PowerNorm

    born = _numeric(operator).born()
    limit = checked_limit(limit, MAX_LABELS)
    labels = list(born) if len(born) <= limit else nlargest(limit, born, key=born.__getitem__)
    n, matrix = len(labels), operator.to_numpy(labels)
    notes = [f"the {n} heaviest of {len(born):,} labels"] if n < len(born) else []
    if moduli := np.iscomplex(matrix).any():
        matrix, notes = abs(matrix), [*notes, "moduli"]
    matrix, top = matrix.real, abs(matrix).max()
    side = max(3.0, n * (0.6 if n <= ANNOTATED else 0.25))
    plot = Plot(figsize=(side * 1.25, side))
    axes = plot.add_subplot()
    # A few entries dwarf the rest, so colour follows the square root where it can.
    colours, norm = ("RdBu", CenteredNorm()) if matrix.min() < 0 else ("Blues", PowerNorm(0.5, 0))
    cells = axes.pcolormesh(matrix, cmap=colours, norm=norm, edgecolors="white", lw=0.5)
    plot.colorbar(cells, shrink=0.8).outline.set_visible(False)
    axes.set(aspect="equal", ylim=(n, 0), frame_on=False)
    axes.tick_params(length=0)
    middles, names = [i + 0.5 for i in range(n)], list(map(name, labels))
    _ticks(plot, axes.xaxis, middles, names, **(SLANTED if max(map(len, names)) > 2 else {}))
    _ticks(plot, axes.yaxis, middles, names)
    annotated = np.argwhere(matrix).tolist() if n <= ANNOTATED else []
    for i, j in annotated:
        exact = value(matrix[i, j] if moduli else operator[labels[i], labels[j]])
        shown = exact if len(exact) <= 6 else f"{matrix[i, j]:.2g}"
        colour = "white" if abs(matrix[i, j]) > 0.45 * top else INK
        axes.text(j + 0.5, i + 0.5, shown, ha="center", va="center", color=colour, fontsize=9)
    _title(plot, axes, title, notes)
    return plot


def plot_spectrum(operator: "PositiveOperator", *, limit: int = 10, title: str = "") -> "Plot":
    """The largest eigenvalues, each named by the labels that lead its eigenvector."""
    from .canvas import Plot

    pairs = (1.0 * _numeric(operator)).spectrum(checked_limit(limit, MAX_LABELS))
    values, places = [float(x) for x, _ in pairs], range(len(pairs))
    plot = Plot(figsize=(4.5, 0.6 + 0.3 * len(pairs)))
    axes = plot.add_subplot()
    axes.bar_label(axes.barh(places, values, color=BLUE), fmt="%.3g", padding=3, color=GREY)
    axes.set(xlabel="eigenvalue", ylim=(len(pairs) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
    axes.spines[["top", "right"]].set_visible(False)
    _ticks(plot, axes.yaxis, places, [_leading(vector) for _, vector in pairs])
    share = sum(values) / float(operator.trace())
    _title(plot, axes, title, [f"{share:.1%} of the trace"] if share < 0.999 else [])
    return plot


def _numeric(operator: "PositiveOperator") -> "PositiveOperator":
    from ..operators.categories import require_operators

    require_operators(operator)
    if operator.trace() == 0:
        raise InvalidInput("the zero operator has nothing to plot")
    operator.to_numpy(operator.support[:1])  # refuses symbols
    return operator


def _leading(vector: dict[Any, complex]) -> str:
    """
    >>> _leading({"a": 0.6, "b": -0.8})
    '− 0.80 |b⟩ + 0.60 |a⟩'
    """
    terms = nlargest(LEADING, vector.items(), key=lambda term: round(abs(term[1]), 9))
    text = " ".join(_term(x, name(y)) for y, x in terms).removeprefix("+ ")
    return f"{text} …" if len(vector) > LEADING else text


def _term(x: complex, label: str) -> str:
    if not label.isascii():  # so that a right-to-left word does not turn the sum around
        label = f"\N{LEFT-TO-RIGHT MARK}{label}\N{LEFT-TO-RIGHT MARK}"
    factor = f"+ ({x:z.2f})" if x.imag else f"{'−' if x.real < 0 else '+'} {abs(x):.2f}"
    return f"{factor} |{label}⟩"


def _ticks(
    plot: "Plot", axis: "Axis", places: Sequence[float], names: list[str], **style: Any
) -> None:
    for tick in axis.set_ticks(places, names, **style):
        plot.literal(tick.label1)


def _title(plot: "Plot", axes: "Axes", title: str, notes: list[str]) -> None:
    note = f"({', '.join(notes)})" if notes else ""
    plot.literal(axes.set_title(f"{title} {note}".strip(), fontsize=11))
