"""Plumbing that knows nothing of definitions: text, paths, limits, guesses."""

__version__ = "0.3.0"
"""The release of deflint."""
