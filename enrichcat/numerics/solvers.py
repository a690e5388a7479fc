"""Moved."""

from enrichcat.numerics.eigen import conjugate_gradients as conjugate_gradients
