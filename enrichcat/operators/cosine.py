"""Moved."""

from enrichcat.operators.categories import NEEDS_EMBEDDING as NEEDS_EMBEDDING
from enrichcat.operators.categories import UNIFORM as UNIFORM
from enrichcat.operators.terms.inputs import Axes as Axes
