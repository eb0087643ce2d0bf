"""ADK's rules."""

from deflint.api import rules_below
from deflint_rules.common.doubt import unless_in_doubt

RULES = [unless_in_doubt(rule) for rule in rules_below(__name__)]
