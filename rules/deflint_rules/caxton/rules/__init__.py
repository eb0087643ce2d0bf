"""Caxton's rules."""

from deflint.api import rules_in
from deflint_rules.caxton.rules import deployment, identity, prompts, shape, values

RULES = rules_in(deployment, identity, prompts, shape, values)
