"""Moved."""

from enrichcat.operators.terms.inputs import MAX_UNKNOWN as MAX_UNKNOWN
