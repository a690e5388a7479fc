"""Matrices over a base, and the algorithms that work on whole arrays of their entries."""
