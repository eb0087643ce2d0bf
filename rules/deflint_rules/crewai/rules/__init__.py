"""CrewAI's rules."""
