"""Runtime 0.7: the agent and the config."""

from __future__ import annotations

from typing import Any

from deflint.api import Schema
from deflint_rules.common import shapes as s
from deflint_rules.common.lax import coerce
from deflint_rules.common.shapes import Shape
from deflint_rules.holodeck.data.editions import CONTRACT, CONTRACT_AGENT_KEYS, RUNTIME, only_in
from deflint_rules.holodeck.shapes import store_choice
from deflint_rules.holodeck.shapes.evaluations import EVALUATIONS, TEST_CASES
from deflint_rules.holodeck.shapes.model import FREE_MAPPING, MODEL
from deflint_rules.holodeck.shapes.operations import CLAUDE, DEPLOYMENT, EXECUTION, OBSERVABILITY, OPENAI
from deflint_rules.holodeck.shapes.tools import MCP, TOOL

_INSTRUCTIONS = s.mapping(
    {"file?": s.TEXT, "inline?": s.TEXT}, aliases={"path": "file", "text": "inline", "content": "inline"}
) | {"x-help": {"type": 'put the text under "inline", or a path under "file"'}}

_AGENT = s.mapping(
    {
        "name*": s.TEXT,
        "description?": s.TEXT,
        "author?": s.TEXT,
        "model*": MODEL,
        "embedding_provider?": MODEL,
        "instructions*": _INSTRUCTIONS,
        "response_format?": s.either(FREE_MAPPING, s.STRING),
        "tools?": s.list_of(TOOL, most=50),
        "evaluations?": EVALUATIONS,
        "test_cases?": TEST_CASES,
        "test_cases_file?": s.TEXT,
        "execution?": EXECUTION,
        "observability?": OBSERVABILITY,
        "deployment?": DEPLOYMENT,
        "claude?": CLAUDE,
        "openai?": OPENAI,
    },
    aliases={"system_prompt": "instructions", "prompt": "instructions", "tests": "test_cases", "llm": "model"},
    hints={
        **dict.fromkeys(CONTRACT_AGENT_KEYS, only_in(CONTRACT)),
        **dict.fromkeys(("vectorstores", "mcp_servers"), "move it to config.yml beside this file"),
        "$schema": 'name the schema in a comment: "# yaml-language-server: $schema=..."',
    },
)
AGENT = Schema(_AGENT, coerce)
# The cases themselves are judged as a part of the agent, which may also have null for them.
TEST_CASE_MAPPING = Schema(
    s.mapping({"test_cases*": {"not": {"type": "null"}, "x-message": "must be a list"}}, unknown="allow")
    | {"x-help": {"required": 'list the cases under "test_cases", or make the whole file a list'}}
)

_ANY_CASE_POSTGRESQL = "^" + "".join(f"[{letter}{letter.upper()}]" for letter in "postgresql") + "$"
_STORE = s.mapping(
    {
        "provider*": {"if": {"type": "string", "pattern": _ANY_CASE_POSTGRESQL}, "else": store_choice(RUNTIME)},
        "connection_string*": s.TEXT,
        "options?": FREE_MAPPING,
    },
    aliases={"url": "connection_string"},
)
CONFIG = Schema(
    s.mapping(
        {
            "providers?": s.map_of(MODEL),
            "vectorstores?": s.map_of(_STORE),
            "execution?": EXECUTION,
            "deployment?": DEPLOYMENT,
            "mcp_servers?": s.list_of(MCP),
        }
    ),
    coerce,
)


def _optional(shape: Shape) -> Shape:
    """The shape with nothing required at any depth."""
    loose: dict[str, Any] = {key: value for key, value in shape.items() if key not in ("required", "allOf")}
    if "properties" in loose:
        loose["properties"] = {key: _optional(part) for key, part in loose["properties"].items()}
    return loose


def _for_editors() -> Shape:
    """An editor sees the agent before merging, when the config may still supply parts of it."""
    keys = _AGENT["properties"]
    model = _optional(MODEL) | {"required": ["provider"]}
    evaluations = keys["evaluations"] | {"properties": EVALUATIONS["properties"] | {"model": model}}
    inherited = {"model": model, "evaluations": evaluations, "deployment": _optional(keys["deployment"])}
    return _AGENT | {"properties": keys | inherited}


EDITOR_AGENT = _for_editors()
