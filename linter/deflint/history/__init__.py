"""Findings that are not news: those in a baseline, and those that an earlier git revision has too."""
