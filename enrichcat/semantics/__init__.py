"""Meaning by Yoneda: the embedding, Kan extensions, magnitude and language models."""

from .continuations import ContinuationCategory
from .kan import left_kan, right_kan
from .magnitudes import magnitude
from .yoneda_embedding import CopresheafCategory, yoneda

__all__ = [
    "ContinuationCategory",
    "CopresheafCategory",
    "left_kan",
    "magnitude",
    "right_kan",
    "yoneda",
]
