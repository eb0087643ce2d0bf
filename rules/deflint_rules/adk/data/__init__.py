"""The framework's names and limits."""

CLUES = ("instruction", "agent_class", "sub_agents", "config_path", "AgentConfig.json", "root_agent")
"""One of these is in the name or the text of every entry point, and so of some file of every tree."""
