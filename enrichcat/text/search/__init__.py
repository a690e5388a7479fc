"""Searching the Loewner order."""
