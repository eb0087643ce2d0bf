"""The names that CrewAI has."""

from deflint.api import Jsonc, Yaml
from deflint_rules.crewai.data import vendor

AGENTS, TASKS = "agents", "tasks"
KINDS = (AGENTS, TASKS)
PROJECT, CREW, AGENT, FLOW = "project", "crew", "agent", "flow"
"""The last three are also the values of `type` in `[tool.crewai]`."""
CALLS = ("expression", "agent", "crew", "code", "tool", "script", "each")
REQUIRED = vendor.REQUIRED
SYNTAX = Yaml("1.1")
JSONC = Jsonc(allow_nan=True)
