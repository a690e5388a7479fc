"""Moved."""

from .containment import relating as relating
