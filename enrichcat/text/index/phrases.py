"""Moved."""

from ..state import Audit as Audit
