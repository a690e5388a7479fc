"""Faster ways to the homs of a text category, and to Theorem 5.1."""
