"""Moved."""

from . import destination as destination
