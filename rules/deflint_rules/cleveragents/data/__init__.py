"""The names that CleverAgents' published schema has."""

SOURCES = ("mcp", "agent_skill", "builtin", "custom", "wrapped")
MODES = ("required", "informational")
NAME_PATTERN = "[a-zA-Z0-9_-]+/[a-zA-Z0-9_-]+"
