"""Proofs by cases: running ordinary code on unknowns, and going both ways at each comparison."""
