"""Shorter ways to the laws of copresheaves and profunctors."""
