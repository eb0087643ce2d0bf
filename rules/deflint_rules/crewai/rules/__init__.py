"""CrewAI's rules."""

from deflint.api import rules_in
from deflint_rules.crewai.rules import files, names, order, placeholders, shape, values

RULES = rules_in(files, names, order, placeholders, shape, values)
