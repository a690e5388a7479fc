"""The machinery that finds eigenvalues: exactly, or in floats."""
