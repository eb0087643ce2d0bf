"""The rules that report what the reader and the schemas find."""

from deflint.api import WARNING
from deflint_rules.common.standard import DEEP_LIST, standard_rules
from deflint_rules.crewai.definitions.base import CrewDefinition
from deflint_rules.crewai.rules.examples import bakery

STANDARD = standard_rules(
    CrewDefinition,
    bakery(baker="  max_iter: 5\n  tool_failure_policy: warn\n", bake="  context: [plan]\n"),
    {
        "syntax": ("Bake good bread", "Bake: good bread"),
        "limit": ("max_iter: 5", f"max_iter: {DEEP_LIST}"),
        "duplicate-key": ("  max_iter", "  max_iter: 9\n  max_iter"),
        "unknown-key": ("max_iter", "max_itre"),
        "missing-key": ("  goal: Bake good bread\n", ""),
        "wrong-type": ("[plan]", "plan"),
        "invalid-value": ("policy: warn", "policy: Warn"),
    },
    fixable=("unknown-key", "wrong-type", "invalid-value"),
    levels={"unknown-key": WARNING},
)
