"""HoloDeck's rules."""

from deflint.api import rules_below
from deflint_rules.common.doubt import unless_in_doubt
from deflint_rules.holodeck.definitions.files import EitherConfig

RULES = [unless_in_doubt(rule) if issubclass(EitherConfig, rule.on) else rule for rule in rules_below(__name__)]
