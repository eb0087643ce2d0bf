"""ADK's rules."""
