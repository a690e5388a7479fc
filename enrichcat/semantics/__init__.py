"""Meaning by Yoneda: the embedding, Kan extensions, magnitude and language models."""

from .completions import IsbellCompletion, isbell
from .continuations import ContinuationCategory
from .homology import magnitude_homology
from .kan import left_kan, right_kan
from .magnitudes import coweighting, magnitude, mobius, weighting
from .yoneda_embedding import CopresheafCategory, yoneda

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
