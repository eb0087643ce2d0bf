"""Measurements of time and memory. They are no part of the tests, since they depend on the machine."""
