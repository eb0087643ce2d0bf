"""CleverAgents' rules."""
