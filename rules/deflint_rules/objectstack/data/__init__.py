"""The framework's names and limits."""
