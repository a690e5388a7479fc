"""From text to densities: corpora, the text category and the density functor."""

from .category import TextCategory
from .corpus import Corpus
from .embedded import EmbeddedState
from .functor import DensityFunctor
from .paper import check_paper
from .senses import Sense
from .state import PhraseIndex, State

__all__ = [
    "Corpus",
    "DensityFunctor",
    "EmbeddedState",
    "PhraseIndex",
    "Sense",
    "State",
    "TextCategory",
    "check_paper",
]
