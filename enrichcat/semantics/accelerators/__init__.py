"""Shorter ways to Kan extensions."""
