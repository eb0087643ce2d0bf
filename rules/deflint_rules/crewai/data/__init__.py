"""The names that CrewAI has."""

from deflint.api import Yaml
from deflint_rules.crewai.data import vendor

AGENTS, TASKS = "agents", "tasks"
KINDS = (AGENTS, TASKS)
REQUIRED = vendor.REQUIRED
SYNTAX = Yaml("1.1")
