"""Faster ways to ask a structure about its laws and its homs. `protocol` says how they work."""
