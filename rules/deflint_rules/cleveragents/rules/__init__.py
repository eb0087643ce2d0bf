"""CleverAgents' rules."""

from deflint.api import rules_in
from deflint_rules.cleveragents.rules import deployment, ignored, python, sections, shape, sources

RULES = rules_in(deployment, ignored, python, sections, shape, sources)
