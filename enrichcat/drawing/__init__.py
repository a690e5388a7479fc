"""Hasse diagrams and tables of anything with objects and homs, so that a category can show itself.

The rest of this folder loads when something is first drawn.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..errors import EnrichcatError

if TYPE_CHECKING:
    from .hasse import Category

MAX_INLINE = 30  # objects of a category that a notebook draws unasked


def inline_svg(category: "Category") -> str | None:
    """For a notebook: the diagram of a small category, or None where there can be none."""
    from .dot import hasse_diagram
    from .hasse import few_objects

    try:
        objects = few_objects(category, MAX_INLINE)
        return hasse_diagram(category, objects)._repr_svg_() if objects else None
    except EnrichcatError:
        return None


def latex_table(
    rows: Sequence[object], columns: Sequence[object], values: Iterable[Iterable[object]]
) -> str:
    r"""A labelled array for math mode, of at most 100 rows and 100 columns. It needs amsmath.

    The values come row by row, and are not read if the table is too large.

    >>> print(latex_table(["R&D"], [1, 2], [[0.5, float("inf")]]))
    \begin{array}{r|cc}
    {} & 1 & 2 \\ \hline
    \text{R}\&\text{D} & 0.5 & \infty \\
    \end{array}
    """
    from .typesetting import table

    return table(rows, columns, values)
