"""Releases of ADK for Python."""

PACKAGE = "google-adk"
NEWEST_KNOWN = "2.17.1"
