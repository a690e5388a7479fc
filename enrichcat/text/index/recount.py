"""Moved."""

from .audit import misplaced as misplaced
from .audit import unlike_columns as unlike_columns
from .audit import unlike_sequences as unlike_sequences
