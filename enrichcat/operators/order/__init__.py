"""The machinery that decides the Loewner order."""
