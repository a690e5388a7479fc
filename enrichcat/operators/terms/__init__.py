"""How an operator is held: as a combination of sparse rows, vectors and matrices."""
