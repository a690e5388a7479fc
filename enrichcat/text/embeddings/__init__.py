"""Word vectors, the vectors of sequences, and the search for similar words."""
