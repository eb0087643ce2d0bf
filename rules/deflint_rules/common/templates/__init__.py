"""Unbalanced placeholders in a prompt."""
