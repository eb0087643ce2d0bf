"""HoloDeck's rules."""

from deflint.api import rules_in
from deflint_rules.holodeck.rules import (
    backends,
    combinations,
    layering,
    paths,
    response_format,
    shape,
    templates,
    values,
    variables,
)

RULES = rules_in(backends, combinations, layering, paths, response_format, shape, templates, values, variables)
