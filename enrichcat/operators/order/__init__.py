"""The machinery that decides the Loewner order, and that finds exact eigenvalues."""
