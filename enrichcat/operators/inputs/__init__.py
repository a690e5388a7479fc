"""What users write, checked and turned into bases and parts."""

from .bases import Basis, Unlabelled, label, labels, ordered, require_comparable, splitter, union
from .numbers import distribution, hermitian, is_nonnegative, vectors

__all__ = [
    "Basis",
    "Unlabelled",
    "distribution",
    "hermitian",
    "is_nonnegative",
    "label",
    "labels",
    "ordered",
    "require_comparable",
    "splitter",
    "union",
    "vectors",
]
