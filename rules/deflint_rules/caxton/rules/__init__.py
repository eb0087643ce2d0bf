"""Caxton's rules."""
