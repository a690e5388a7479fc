"""Meaning by Yoneda: copresheaves, Kan extensions, profunctors, magnitude and language models."""

from .accelerators import routes  # noqa: F401  (it registers them)
from .continuations import ContinuationCategory
from .copresheaves import Copresheaf
from .kan import left_kan, right_kan
from .magnitudes import magnitude
from .profunctors import Profunctor
from .yoneda_embedding import CopresheafCategory, yoneda

__all__ = [
    "ContinuationCategory",
    "Copresheaf",
    "CopresheafCategory",
    "Profunctor",
    "left_kan",
    "magnitude",
    "right_kan",
    "yoneda",
]
