"""Graphs as they are built in code: one model, a reader for each language, and what their nodes do."""
