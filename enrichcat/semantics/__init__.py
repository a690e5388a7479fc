"""Meaning by Yoneda: the embedding, Kan extensions, magnitude and language models."""

from .continuations import ContinuationCategory
from .copresheaves import CopresheafCategory, IsbellCompletion, isbell, yoneda
from .homology import magnitude_homology
from .kan import left_kan, right_kan
from .magnitudes import coweighting, magnitude, mobius, weighting

__all__ = [
    "ContinuationCategory",
    "CopresheafCategory",
    "IsbellCompletion",
    "coweighting",
    "isbell",
    "left_kan",
    "magnitude",
    "magnitude_homology",
    "mobius",
    "right_kan",
    "weighting",
    "yoneda",
]
