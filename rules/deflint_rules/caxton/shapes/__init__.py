"""The schema of an agent. Keys that only Caxton's guides use are listed, so that they pass and slips are caught."""

from __future__ import annotations

from functools import cache

from deflint.api import Schema
from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Shape,
    choice,
    integer,
    list_of,
    mapping,
    number,
    owned,
)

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

_NAME = STRING | {"pattern": f"^{NAME_PATTERN}$", "minLength": NAME_LENGTHS[0], "maxLength": NAME_LENGTHS[-1]}
ROOT_VALUES: dict[str, Shape] = {
    "name": owned(_NAME, "agent-name"),
    "version": owned(STRING | {"pattern": f"^{VERSION_PATTERN}$"}, "semver"),
    "description": STRING | {"maxLength": 200, "x-help": {"maxLength": 'move the details to "documentation"'}},
    "capabilities": list_of(STRING, 1)
    | {"x-help": {"minItems": 'name what the agent offers, such as ["data-analysis"]'}},
    **dict.fromkeys(("requires", "tools", "tags"), STRINGS),
    **dict.fromkeys(
        ("system_prompt", "user_prompt_template", "documentation"),
        STRING | {"x-help": {"type": "write one string; between ''' and ''' it may span lines"}},
    ),
    **dict.fromkeys(("author", "license"), STRING),
    **dict.fromkeys(DATES, STRING | {"x-help": {"type": 'write a date such as "2025-01-21"'}}),
}
"""The root keys that are not tables, and so must come before the first header."""


def _table(keys: dict[str, Shape], *from_guides: str) -> Shape:
    return mapping(keys | dict.fromkeys(from_guides, ANYTHING), unknown="near-miss")


def _amount(example: str) -> Shape:
    return STRING | {"x-help": {"type": f'write a number and a unit in quotes, such as "{example}"'}}


_SCOPES = ("agent", "global", "session")
_SCOPE: Shape = {
    "if": {"enum": ["workspace", "agent-only"]},
    "then": owned(choice(*_SCOPES, aliases={"agent-only": "agent"}), "nonstandard-scope")
    | {"x-message": 'is specified as "agent", "global" or "session"', "x-help": "only Caxton's guides use this value"},
    "else": choice(*_SCOPES),
}
_CONVERSATION = {
    "max_turns": integer(0),
    "context_window": integer(0),
    "memory_strategy": choice("sliding", "summarize", "persist"),
}
_PERFORMANCE = {
    "max_execution_time": _amount("60s"),
    "max_memory_usage": _amount("256MB"),
    "concurrent_tools": integer(0),
}
_TEMPERATURE = owned(number(0, 2), "suspicious-value")
_LLM = _table({"temperature": _TEMPERATURE}, "provider", "model", "max_tokens")
_TOOL_SETTINGS = OBJECT | {"x-help": {"type": "put a tool's settings under a header such as [tool_config.http_client]"}}

SETTINGS_TABLES: dict[str, Shape] = {
    "conversation": _table(_CONVERSATION, "timeout", "temperature", "memory_integration"),
    "performance": _table(_PERFORMANCE, "context_preparation_timeout", "context_cache_ttl"),
    "memory": _table(
        {"enabled": BOOLEAN, "scope": _SCOPE},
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

AGENT: Shape = mapping(
    {
        **ROOT_VALUES,
        "parameters": OBJECT,
        "tool_config": OBJECT | {"additionalProperties": _TOOL_SETTINGS},
        **SETTINGS_TABLES,
        **dict.fromkeys(_FROM_GUIDES, ANYTHING),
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
