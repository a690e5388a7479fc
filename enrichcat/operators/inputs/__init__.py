"""What users write, checked and turned into bases and parts."""

from .bases import (
    Basis,
    Unlabelled,
    label,
    labels,
    numbered_splitter,
    ordered,
    pairing,
    require_comparable,
    splitter,
    union,
)
from .numbers import distribution, hermitian, is_nonnegative, vectors

__all__ = [
    "Basis",
    "Unlabelled",
    "distribution",
    "hermitian",
    "is_nonnegative",
    "label",
    "labels",
    "numbered_splitter",
    "ordered",
    "pairing",
    "require_comparable",
    "splitter",
    "union",
    "vectors",
]

MAX_UNKNOWN = 6  # the size of an operator in a proof for all values
