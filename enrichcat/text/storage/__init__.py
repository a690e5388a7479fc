"""Saved corpora: one versioned file, free of pickle, checksummed and memory-mapped."""
