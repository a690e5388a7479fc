"""Moved."""

from enrichcat.scalars.exact.polynomials import eliminated as eliminated
