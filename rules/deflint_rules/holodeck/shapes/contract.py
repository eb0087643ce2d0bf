"""Contract 1.0 with its MCP extension. Nothing is coerced."""

from __future__ import annotations

from deflint.api import Schema
from deflint_rules.common.shapes import (
    ANYTHING,
    BOOLEAN,
    OBJECT,
    STRING,
    STRINGS,
    Shape,
    choice,
    either,
    integer,
    list_of,
    mapping,
    number,
    pattern,
)
from deflint_rules.holodeck.data.editions import CONTRACT, RUNTIME, TOOL_TYPES, only_in
from deflint_rules.holodeck.shapes import edition_choice, provider_choice, store_choice


def _named(entry: Shape) -> Shape:
    return {"type": "object", "additionalProperties": entry}


_PROVIDER_KEYS = {
    "name": STRING,
    "temperature": number(0, 2),
    "max_tokens": integer(1),
    "api_key": STRING,
    "base_url": STRING,
}
# The contract requires a name, yet its extension shows a provider without one.
_NAME_ADVISED: Shape = {
    "required": ["name"],
    "x-level": {"required": "warning"},
    "x-message": {"required": 'this provider has no "name", which contract 1.0 asks for and HoloDeck 0.7 requires'},
    "x-help": {"required": 'add "name" with the model to use'},
}
_PROVIDER = mapping({"provider*": provider_choice(CONTRACT), **_PROVIDER_KEYS}, _NAME_ADVISED, unknown="near-miss")
# An agent may put anything here, but a mapping overrides a provider and is judged as a part of one.
_OVERRIDE = mapping({"provider": provider_choice(CONTRACT), **_PROVIDER_KEYS}, unknown="near-miss")
del _OVERRIDE["type"]

_MCP_KEYS = {
    "transport": choice("stdio", "sse", "websocket", "http"),
    "command": STRING,
    "args": STRINGS,
    "url": STRING,
    "env": OBJECT,
    "headers": OBJECT,
}
_TOOL = mapping(
    {
        "name*": STRING,
        "type*": edition_choice(TOOL_TYPES, CONTRACT, {}),
        "source": STRING,
        "description": STRING,
        **dict.fromkeys(_MCP_KEYS, ANYTHING),
    },
    unknown="near-miss",
)
_SCHEMA_PATH = pattern(
    r"^[a-zA-Z0-9._/-]+\.(json|yaml|yml)$", "must be a path of letters, digits and ._/- ending in .json, .yaml or .yml"
)

AGENT = Schema(
    mapping(
        {
            "name": STRING,
            "description": ANYTHING,
            "inherit_global": BOOLEAN,
            "providers": _named(_OVERRIDE),
            "model": _OVERRIDE,
            "response_format?": either(OBJECT, _SCHEMA_PATH),
            "tools": list_of(_TOOL),
        },
        unknown="near-miss",
    )
)

CONFIG = Schema(
    mapping(
        {
            "providers": _named(_PROVIDER),
            "vectorstores": _named(
                mapping({"provider*": store_choice(CONTRACT), "connection_string*": STRING, "options": OBJECT})
            ),
            "deployment": mapping(
                {"type*": choice("docker", "kubernetes", "cloud", aliases={"k8s": "kubernetes"}), "settings": OBJECT},
                hints=dict.fromkeys(("registry", "target"), only_in(RUNTIME)),
            ),
            "mcp_servers?": list_of(
                mapping(
                    {"name*": STRING, "type": choice("mcp"), "description": STRING, **_MCP_KEYS}, unknown="near-miss"
                )
            ),
        },
        hints={"execution": only_in(RUNTIME)},
    )
)
