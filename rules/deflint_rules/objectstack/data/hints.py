"""What to tell an author who writes a key that is gone, misplaced or made up."""

from __future__ import annotations

from typing import NamedTuple


class Removal(NamedTuple):
    version: str
    help: str
    tolerates_undefined: bool = False
    """The schema still declares the key, with no value that fits."""


def aliases(**spellings: str) -> dict[str, str]:
    """A table of usual mistakes, from `right="wrong other"`."""
    return {wrong: right for right, words in spellings.items() for wrong in words.split()}


_USE_ACCESS = 'delete it, as it never restricted anything; limit who may chat with "access" or "permissions"'
_NO_EFFECT = "delete it; nothing ever acted on it"

REMOVED_FROM_AGENT = {
    "tools": Removal(
        "17",
        'list each tool in the "tools" of a skill (an action as "action_<name>"), and that skill in "skills"',
        True,
    ),
    "knowledge": Removal(
        "17",
        'delete it, as it never limited retrieval; set permissions on the sources and name them in "instructions"',
        True,
    ),
    "visibility": Removal("16", _USE_ACCESS),
    "tenantId": Removal("16", _USE_ACCESS),
}
REMOVED_FROM_PLANNING = dict.fromkeys(("strategy", "allowReplan"), Removal("16", _NO_EFFECT))
REMOVED_FROM_MEMORY = {"shortTerm": Removal("", _NO_EFFECT)}
REMOVED_FROM_SKILL = {
    "triggerPhrases": Removal(
        "17", 'delete it; use "triggerConditions", or describe the intent in "description"', True
    ),
    "permissions": Removal(
        "", 'delete it, as it never restricted anything; set "permissions" on the agent or on the action'
    ),
}
REMOVED_FROM_TOOL = {
    "category": Removal("17", "delete it; group tools by the skill that lists them"),
    "permissions": Removal(
        "17", 'delete it, as it never restricted anything; set "permissions" on the agent or on the action'
    ),
    "active": Removal("17", "delete it; to withdraw a tool, take it out of its skills"),
    "builtIn": Removal("17", _NO_EFFECT),
    "requiresConfirmation": Removal("16", "delete it, as it never paused a call; ask for confirmation on the action"),
}
LIFECYCLE_REMOVAL = Removal(
    "17.7", "use skills with trigger conditions, a flow, or an object's state-machine validation rule", True
)
STORE_REMOVAL = Removal("17.7", "delete it; the store is no longer an agent's to choose", True)

PROTECTION_HINTS = dict.fromkeys(
    ("lock", "reason", "lockReason", "docsUrl"),
    'write it under "protection", which takes "lock", "reason" and "docsUrl"',
) | {"$schema": "remove it; attach a schema in your editor's settings instead"}
AGENT_HINTS = {
    **PROTECTION_HINTS,
    **dict.fromkeys(
        ("maxTokens", "max_tokens"), 'write "maxTokens" under "model", or "maxTokensPerInvocation" under "guardrails"'
    ),
    "description": 'an agent has no description; say it in "role" or "instructions"',
    **dict.fromkeys(
        ("triggers", "schedule"), "an agent only answers in chat; use a flow for work that starts by itself"
    ),
    "tool": REMOVED_FROM_AGENT["tools"].help,
}
GUARDRAIL_HINTS = {
    "allowedTopics": 'an agent has no such control; say what is in scope in "instructions"',
    **dict.fromkeys(("maxCostUsd", "rateLimit"), "an agent has no such control; remove it"),
}
MACHINE_HINTS = {
    "context": 'only the shape of the context can be declared, in "contextSchema"; there are no starting values',
    "type": 'only a state has a "type"; put parallel regions inside one state',
}
STATE_HINTS = {
    "transitions": 'write "on", a mapping from each event to its target',
    "id": "remove it; a state is known by its key",
}
SKILL_HINTS = {
    **PROTECTION_HINTS,
    **dict.fromkeys(
        ("trigger", "triggers"), 'write conditions in "triggerConditions", or describe the intent in "description"'
    ),
}
TOOL_HINTS = {
    **PROTECTION_HINTS,
    **dict.fromkeys(("handler", "execute"), 'a tool record runs nothing; write an action with "ai.exposed" instead'),
}

AGENT_ALIASES = aliases(
    label="displayName title",
    role="persona systemRole",
    instructions="prompt systemPrompt primeDirectives",
    active="enabled isActive",
    access="allowedUsers users audience",
    skills="capabilities abilities",
    avatar="icon image",
    structuredOutput="output responseFormat",
    guardrails="limits safety",
)
MODEL_ALIASES = aliases(
    model="modelName llm deployment engine name",
    temperature="temp",
    maxTokens="maxOutputTokens tokenLimit",
    topP="nucleus",
)
PLANNING_ALIASES = aliases(maxIterations="maxSteps maxLoops iterations maxTurns")
MEMORY_ALIASES = aliases(longTerm="persistent persistence", reflectionInterval="reflection reflectEvery")
LONG_TERM_ALIASES = aliases(store="backend storage provider", maxEntries="limit maxItems", enabled="active")
GUARDRAIL_ALIASES = aliases(
    maxTokensPerInvocation="maxTokens tokenBudget tokenLimit",
    maxExecutionTimeSec="timeout maxExecutionTime timeoutSec",
    blockedTopics="blocked forbiddenTopics denyTopics",
)
OUTPUT_ALIASES = aliases(
    format="type outputFormat",
    schema="jsonSchema responseSchema",
    maxRetries="retries maxAttempts",
    retryOnValidationFailure="retryOnFailure retry",
    fallbackFormat="fallback",
    transformPipeline="pipeline transforms postProcess",
)
SKILL_ALIASES = aliases(
    instructions="prompt content body", tools="tool", label="displayName title", active="enabled isActive"
)
TOOL_ALIASES = aliases(parameters="inputSchema params", label="displayName title")
