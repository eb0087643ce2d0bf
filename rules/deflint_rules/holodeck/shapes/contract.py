"""Contract 1.0 with its MCP extension. Nothing is coerced."""

from __future__ import annotations

import math
from collections.abc import Iterable

from deflint.api import Node, Problem, Schema, Validation
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.holodeck.data.editions import CONTRACT, RUNTIME, TOOL_TYPES, only_in
from deflint_rules.holodeck.shapes import edition_choice, provider_choice, store_choice


def _named(entry: Shape) -> Shape:
    return {"type": "object", "additionalProperties": entry}


_PROVIDER_KEYS = {
    "name": s.STRING,
    "temperature": s.number(0, 2),
    "max_tokens": s.integer(1),
    "api_key": s.STRING,
    "base_url": s.STRING,
}
# The contract requires a name, yet its extension shows a provider without one.
_NAME_ADVISED: Shape = {
    "required": ["name"],
    "x-level": {"required": "warning"},
    "x-message": {"required": 'this provider has no "name", which contract 1.0 asks for and HoloDeck 0.7 requires'},
    "x-help": {"required": 'add "name" with the model to use'},
}
_PROVIDER = s.mapping({"provider*": provider_choice(CONTRACT), **_PROVIDER_KEYS}, _NAME_ADVISED, unknown="near-miss")
# An agent may put anything here, but a mapping overrides a provider and is judged as a part of one.
_OVERRIDE = s.mapping({"provider": provider_choice(CONTRACT), **_PROVIDER_KEYS}, unknown="near-miss")
del _OVERRIDE["type"]

_MCP_KEYS = {
    "transport": s.choice("stdio", "sse", "websocket", "http"),
    "command": s.STRING,
    "args": s.STRINGS,
    "url": s.STRING,
    "env": s.OBJECT,
    "headers": s.OBJECT,
}
_TOOL = s.mapping(
    {
        "name*": s.STRING,
        "type*": edition_choice(TOOL_TYPES, CONTRACT, {}),
        "source": s.STRING,
        "description": s.STRING,
        **dict.fromkeys(_MCP_KEYS, s.ANYTHING),
    },
    unknown="near-miss",
)
_SCHEMA_PATH = s.pattern(
    r"^[a-zA-Z0-9._/-]+\.(json|yaml|yml)$", "must be a path of letters, digits and ._/- ending in .json, .yaml or .yml"
)

AGENT = Schema(
    s.mapping(
        {
            "name": s.STRING,
            "description": s.ANYTHING,
            "inherit_global": s.BOOLEAN,
            "providers": _named(_OVERRIDE),
            "model": _OVERRIDE,
            "response_format?": s.either(s.OBJECT, _SCHEMA_PATH),
            "tools": s.list_of(_TOOL),
        },
        unknown="near-miss",
    )
)

CONFIG = Schema(
    s.mapping(
        {
            "providers": _named(_PROVIDER),
            "vectorstores": _named(
                s.mapping({"provider*": store_choice(CONTRACT), "connection_string*": s.STRING, "options": s.OBJECT})
            ),
            "deployment": s.mapping(
                {
                    "type*": s.choice("docker", "kubernetes", "cloud", aliases={"k8s": "kubernetes"}),
                    "settings": s.OBJECT,
                },
                hints=dict.fromkeys(("registry", "target"), only_in(RUNTIME)),
            ),
            "mcp_servers?": s.list_of(
                s.mapping(
                    {"name*": s.STRING, "type": s.choice("mcp"), "description": s.STRING, **_MCP_KEYS},
                    unknown="near-miss",
                )
            ),
        },
        hints={"execution": only_in(RUNTIME)},
    )
)


def without_nan(validation: Validation, models: Iterable[Node]) -> Validation:
    """The outcome with a problem for each `temperature: .nan`, which JSON Schema has no way to refuse."""
    for node in (model["temperature"] for model in models):
        if isinstance(node.value, float) and math.isnan(node.value):
            message = f'"temperature" must be from 0 to 2, not {node.place.text}'
            validation.add(Problem(node, message, tag="invalid-value"), node)
    return validation
