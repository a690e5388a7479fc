"""Reading an operator: its entries, and its forms as a matrix, as text and as LaTeX."""
