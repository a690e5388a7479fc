"""The occurrences of a phrase as points in a plane, coloured by sense."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..drawing.style import name
from ..errors import InvalidInput, TooLarge

if TYPE_CHECKING:
    from ..text import Sense
    from .canvas import Plot

COLOURS, SHAPES = 10, "os^"
NAMING = 4  # words that name a sense


def plot_senses(senses: Sequence["Sense"], *, title: str = "") -> "Plot":
    """The result of ``rho.senses``, in the plane that best shows its points and its centres."""
    import numpy as np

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
