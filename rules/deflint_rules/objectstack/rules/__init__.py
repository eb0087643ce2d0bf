"""ObjectStack's rules."""

from deflint.api import rules_in
from deflint_rules.objectstack.rules import lifecycle, output, relations, shape, values

RULES = rules_in(lifecycle, output, relations, shape, values)
