"""Readers, one for each file syntax. None of them knows a framework."""
