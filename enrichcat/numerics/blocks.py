"""Moved."""

from enrichcat.numerics.sorting import groups as groups
