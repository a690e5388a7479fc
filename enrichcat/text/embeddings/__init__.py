"""Word vectors, the vectors of sequences, and the searches for similar words and for senses."""
