"""Plots: an operator as a heat map, its spectrum, a phrase's senses, and a magnitude function."""

import math
from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import scalars
from ..drawing.labels import BLUE, GREY, INK, checked_limit, name, value
from ..errors import InvalidInput, NoMagnitude, TooLarge
from ..scalars import Scalar
from ..semantics.magnitudes import magnitude_function
from ..theory import EnrichedCategory

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

    from ..operators import PositiveOperator
    from ..text import Sense
    from .canvas import Plot

MAX_LABELS = 150  # of a heat map, and bars of a spectrum
ANNOTATED = 8  # labels up to which each cell shows its entry
LEADING = 3  # words that name an eigenvector
SLANTED = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
COLOURS, SHAPES = 10, "os^"
NAMING = 4  # words that name a sense
WIDE = 50  # the ratio of the last t to the first, past which the axis is logarithmic
BEND = 0.005  # relative to the height: a stretch whose middle strays further is halved
HALVINGS = 14  # after which a stretch that still bends is taken to hold a pole
MAX_ADDED = 600  # values of t, after the first halving


def plot_operator(operator: "PositiveOperator", *, limit: int = 20, title: str = "") -> "Plot":
    """A heat map of an operator on its support. Complex entries show their moduli.

    Parameters
    ----------
    operator
        A positive operator without symbols.
    limit
        The most labels. Those with the largest diagonal entries are kept.
    title
        Text to put above the plot.

    Examples
    --------
    >>> from enrichcat import PositiveOperator
    >>> A = PositiveOperator([[2, 1], [1, 2]])
    >>> plot_operator(A, title="A").axes[0].get_title()
    'A'
    """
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
    """The largest eigenvalues as bars, each named by the labels that lead its eigenvector.

    Parameters
    ----------
    operator
        A positive operator without symbols.
    limit
        The most eigenvalues.
    title
        Text to put above the plot.

    Examples
    --------
    >>> from enrichcat import PositiveOperator
    >>> A = PositiveOperator([[2, 1], [1, 2]])
    >>> len(plot_spectrum(A).axes[0].patches)
    2
    """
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


def plot_senses(senses: Sequence["Sense"], *, title: str = "") -> "Plot":
    """A phrase's occurrences, coloured by sense, in the plane that best shows them.

    Parameters
    ----------
    senses
        What ``rho.senses(phrase)`` returns.
    title
        Text to put above the plot.

    Examples
    --------
    >>> import enrichcat as ec
    >>> lines = ["the river bank was muddy", "the savings bank was closed"] * 5
    >>> text = ec.TextCategory(ec.Corpus.from_text(lines).embed(), "anywhere")
    >>> len(plot_senses(ec.DensityFunctor(text).senses("bank", 2)).axes[0].lines)
    2
    """
    from ..text import Sense
    from .canvas import Plot

    if not (isinstance(senses, Sequence) and senses and all(isinstance(x, Sense) for x in senses)):
        raise InvalidInput("plot_senses needs the list that rho.senses(phrase) returns")
    if len(senses) > (most := COLOURS * len(SHAPES)):
        raise TooLarge(f"{len(senses):,} senses are more than the {most} that a plot can hold")
    # The principal axes of the points, each pushed out by the mean of its sense.
    pushed = np.vstack([x.points + x.points.sum(axis=0) / max(1, len(x.points)) for x in senses])
    pushed -= pushed.mean(axis=0)
    plane = np.linalg.svd(pushed, full_matrices=False)[2][:2]
    plane = np.pad(plane, ((0, 2 - len(plane)), (0, 0)))
    plot = Plot(figsize=(5, 4.5))
    axes = plot.add_subplot()
    for i, sense in enumerate(senses):
        label = f"{float(sense.share):.0%}  {', '.join(map(name, sense.words[:NAMING]))}"
        x, y = plane @ sense.points.T
        colour, shape = f"C{i % COLOURS}", SHAPES[i // COLOURS]
        axes.plot(x, y, shape, color=colour, ms=4, mew=0, alpha=0.7, label=label)
    axes.set(xticks=[], yticks=[], frame_on=False)
    legend = axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False, markerscale=2)
    for text in (*legend.get_texts(), axes.set_title(title, fontsize=11)):
        plot.literal(text)
    return plot


def plot_magnitude(category: EnrichedCategory, ts: Iterable[Scalar] | None = None) -> "Plot":
    """The magnitude against the scale t. At a pole there is a gap.

    Parameters
    ----------
    category
        A category without symbols, as for ``magnitude``.
    ts
        The values of t to mark, by default from 0.1 to 10. More are added where the curve bends.

    Examples
    --------
    >>> from enrichcat import COST, FiniteCategory
    >>> pair = FiniteCategory("ab", [[0, 1], [1, 0]], COST)
    >>> plot_magnitude(pair, [1, 2]).axes[0].get_ylabel()
    'magnitude'
    """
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
