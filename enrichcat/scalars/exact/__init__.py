"""The machinery of exact decisions: balls, polynomials, and the points of a domain."""
