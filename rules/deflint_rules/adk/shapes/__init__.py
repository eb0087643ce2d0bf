"""The JSON Schemas of ADK's agent files."""
