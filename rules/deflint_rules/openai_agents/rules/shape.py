"""Keywords, and the kinds of value that they take."""

from deflint_rules.common.standard import standard_rules
from deflint_rules.openai_agents.definitions import SdkCall
from deflint_rules.openai_agents.rules.examples import GOOD

RULES = standard_rules(
    SdkCall,
    GOOD,
    {
        "unknown-key": ("instructions=", "instrutions="),
        "missing-key": ('name="Desk", ', ""),
        "wrong-type": ("tools=[book]", "tools=book"),
        "invalid-value": ("tools=", 'tool_use_behavior="stop_on_frist_tool", tools='),
    },
    fixable=("unknown-key", "wrong-type", "invalid-value"),
)
