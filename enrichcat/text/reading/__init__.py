"""From files and strings to numbered words."""
