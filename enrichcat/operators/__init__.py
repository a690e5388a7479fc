"""Positive operators, the exact Loewner order, and the categories that they form."""

from .categories import GradedOperatorCategory, LoewnerOrder, OperatorCategory, fidelity, similarity
from .channels import Channel
from .order.decision import Decision, Square
from .positive import PositiveOperator, from_part, loewner
from .sets import Operators
from .terms.amplitudes import Amplitudes, Rows
from .terms.parts import Frame, Framed, Part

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
    "from_part",
    "loewner",
    "similarity",
]
