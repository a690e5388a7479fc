"""Hasse diagrams and tables of anything with objects and homs, so that a category can show itself.

The rest of this folder loads when something is first drawn.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import EnrichcatError, InvalidInput, TooLarge

MAX_SIDE = 100  # rows, or columns, of a table
MAX_INLINE = 30  # objects of a category that a notebook draws unasked


def inline_svg(category: Any) -> str | None:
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
    from .labels import typeset

    if max(len(rows), len(columns)) > MAX_SIDE:
        raise TooLarge(
            f"a table holds at most {MAX_SIDE} rows and {MAX_SIDE} columns, and here are "
            f"{len(rows):,} by {len(columns):,}: restrict the objects first"
        )
    cells = [list(map(typeset, row)) for row in values]
    if list(map(len, cells)) != [len(columns)] * len(rows):
        raise InvalidInput(f"the table needs {len(rows)} rows of {len(columns)} values")
    tall = any(r"\frac" in cell for row in cells for cell in row)
    end = r" \\[3pt]" if tall else r" \\"  # or fractions would touch
    body = [" & ".join([typeset(a), *row]) + end for a, row in zip(rows, cells, strict=True)]
    if tall:
        body[0] = r"\rule{0pt}{2.8ex}" + body[0]
    head = " & ".join(["{}", *map(typeset, columns)]) + r" \\ \hline"
    return "\n".join([rf"\begin{{array}}{{r|{'c' * len(columns)}}}", head, *body, r"\end{array}"])
