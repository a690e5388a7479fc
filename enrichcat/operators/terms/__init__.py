"""How an operator is read in, held and mapped: as a sum of sparse rows, vectors and matrices."""
