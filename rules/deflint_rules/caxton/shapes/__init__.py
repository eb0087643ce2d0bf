"""The schema of an agent. Keys that only Caxton's guides use are listed, so that they pass and slips are caught."""

from __future__ import annotations

from functools import cache

from deflint.api import Schema
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape

NAME_PATTERN = "[a-z][a-z0-9-]*[a-z0-9]"
NAME_LENGTHS = range(3, 65)
_NUMBER = "(?:0|[1-9][0-9]*)"
_PRERELEASE = f"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
VERSION_PATTERN = (
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_PRERELEASE}(?:\.{_PRERELEASE})*)?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"
)

BUILT_IN_VARIABLES = ("request", "context", "data", "user_id", "timestamp")
REQUIRED = ("name", "version", "capabilities", "tools", "system_prompt")
DATES = ("created", "updated")
COUNTS = (("conversation", "max_turns"), ("conversation", "context_window"), ("performance", "concurrent_tools"))

_NAME = s.STRING | {"pattern": f"^{NAME_PATTERN}$", "minLength": NAME_LENGTHS[0], "maxLength": NAME_LENGTHS[-1]}
ROOT_VALUES: dict[str, Shape] = {
    "name": s.owned(_NAME, "agent-name"),
    "version": s.owned(s.STRING | {"pattern": f"^{VERSION_PATTERN}$"}, "semver"),
    "description": s.STRING | {"maxLength": 200, "x-help": {"maxLength": 'move the details to "documentation"'}},
    "capabilities": s.list_of(s.STRING, 1)
    | {"x-help": {"minItems": 'name what the agent offers, such as ["data-analysis"]'}},
    **dict.fromkeys(("requires", "tools", "tags"), s.STRINGS),
    **dict.fromkeys(
        ("system_prompt", "user_prompt_template", "documentation"),
        s.STRING | {"x-help": {"type": "write one string; between ''' and ''' it may span lines"}},
    ),
    **dict.fromkeys(("author", "license"), s.STRING),
    **dict.fromkeys(DATES, s.STRING | {"x-help": {"type": 'write a date such as "2025-01-21"'}}),
}
"""The root keys that are not tables, and so must come before the first header."""


def _table(keys: dict[str, Shape], *from_guides: str) -> Shape:
    return s.mapping(keys | dict.fromkeys(from_guides, s.ANYTHING), unknown="near-miss")


def _amount(example: str) -> Shape:
    return s.STRING | {"x-help": {"type": f'write a number and a unit in quotes, such as "{example}"'}}


_SCOPES = ("agent", "global", "session")
_SCOPE: Shape = {
    "if": {"enum": ["workspace", "agent-only"]},
    "then": s.owned(s.choice(*_SCOPES, aliases={"agent-only": "agent"}), "nonstandard-scope")
    | {"x-message": 'is specified as "agent", "global" or "session"', "x-help": "only Caxton's guides use this value"},
    "else": s.choice(*_SCOPES),
}
_CONVERSATION = {
    "max_turns": s.integer(0),
    "context_window": s.integer(0),
    "memory_strategy": s.choice("sliding", "summarize", "persist"),
}
_PERFORMANCE = {
    "max_execution_time": _amount("60s"),
    "max_memory_usage": _amount("256MB"),
    "concurrent_tools": s.integer(0),
}
_TEMPERATURE = s.owned(s.number(0, 2), "suspicious-value")
_LLM = _table({"temperature": _TEMPERATURE}, "provider", "model", "max_tokens")
_TOOL_SETTINGS = s.OBJECT | {
    "x-help": {"type": "put a tool's settings under a header such as [tool_config.http_client]"}
}

SETTINGS_TABLES: dict[str, Shape] = {
    "conversation": _table(_CONVERSATION, "timeout", "temperature", "memory_integration"),
    "performance": _table(_PERFORMANCE, "context_preparation_timeout", "context_cache_ttl"),
    "memory": _table(
        {"enabled": s.BOOLEAN, "scope": _SCOPE},
        *("retention", "retention_period", "semantic_search", "relationship_tracking", "auto_store", "auto_cleanup"),
        *("learning_rate", "search_limit", "max_entries", "search", "cleanup", "learning", "context_preparation"),
    ),
    # The specification does not have this one, so nothing about it is an error.
    "llm": {keyword: value for keyword, value in _LLM.items() if keyword != "type"},
}
"""The tables whose keys are known, as opposed to free-form ones."""

_FROM_GUIDES = (
    *("security", "permissions", "schedule", "audit", "deployment", "monitoring", "messaging", "prompt_templates"),
    *("context_requirements", "context_preferences", "context_monitoring", "custom_tools", "workflow"),
    *("error_handling", "runtime", "domain_specializations"),
)

AGENT: Shape = s.mapping(
    {
        **ROOT_VALUES,
        "parameters": s.OBJECT,
        "tool_config": s.OBJECT | {"additionalProperties": _TOOL_SETTINGS},
        **SETTINGS_TABLES,
        **dict.fromkeys(_FROM_GUIDES, s.ANYTHING),
    },
    unknown="near-miss",
    aliases={
        **dict.fromkeys(("prompt", "instructions", "system_message"), "system_prompt"),
        **dict.fromkeys(("user_prompt", "prompt_template"), "user_prompt_template"),
        "capability": "capabilities",
        "params": "parameters",
    },
    hints={
        **dict.fromkeys(_CONVERSATION, "move it under [conversation]"),
        **dict.fromkeys(_PERFORMANCE, "move it under [performance]"),
    },
) | {"required": list(REQUIRED)}


@cache
def agent_schema(excused: frozenset[str]) -> Schema:
    """The schema, less the required keys whose absence is reported in another way."""
    return Schema(AGENT | {"required": [key for key in REQUIRED if key not in excused]})
