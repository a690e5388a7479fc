"""Hasse diagrams of anything with objects and homs, so that a category can draw itself.

The rest of this folder loads when something is first drawn.
"""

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
