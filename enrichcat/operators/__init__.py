"""Positive operators, the exact Loewner order, and the categories that they form."""

from .categories import GradedOperatorCategory, LoewnerOrder, OperatorCategory, fidelity
from .channels import Channel
from .cosine import similarity
from .order.decision import Decision, Square
from .positive import PositiveOperator, loewner
from .sets import Operators
from .terms.amplitudes import Amplitudes, Rows
from .terms.frames import Frame, Framed
from .terms.parts import Part

__all__ = [
    "Amplitudes",
    "Channel",
    "Decision",
    "Frame",
    "Framed",
    "GradedOperatorCategory",
    "LoewnerOrder",
    "OperatorCategory",
    "Operators",
    "Part",
    "PositiveOperator",
    "Rows",
    "Square",
    "fidelity",
    "loewner",
    "similarity",
]
