"""Pictures: diagrams by Graphviz, and plots by matplotlib. Each has ``save(path)``."""

from ..drawing.dot import Diagram
from .diagrams import draw_category, draw_functor, to_tikz
from .plots import plot_magnitude, plot_operator, plot_senses, plot_spectrum
from .regions import plot_region
from .tensors import draw_density, draw_phrase, draw_state

__all__ = [
    "Diagram",
    "draw_category",
    "draw_density",
    "draw_functor",
    "draw_phrase",
    "draw_state",
    "plot_magnitude",
    "plot_operator",
    "plot_region",
    "plot_senses",
    "plot_spectrum",
    "to_tikz",
]
