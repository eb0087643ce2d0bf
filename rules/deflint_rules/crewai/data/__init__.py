"""The names that CrewAI has."""

from deflint.api import Yaml
from deflint_rules.crewai.data import vendor

AGENTS, TASKS = "agents", "tasks"
KINDS = (AGENTS, TASKS)
REQUIRED = vendor.REQUIRED
SYNTAX = Yaml("1.1")
RECENT_KEYS = {
    AGENTS: (
        *("a2a", "apps", "artifacts", "checkpoint", "conversational", "executor_class", "mcps", "memory", "planning"),
        *("planning_config", "skills", "tool_failure_policy", "use_better_compaction"),
    ),
    TASKS: ("artifact", "guardrails", "input_files", "tool_failure_policy"),
}
"""The keys that CrewAI 0.203 does not have."""
