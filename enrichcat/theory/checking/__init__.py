"""The checker, and the routes that it may take."""
