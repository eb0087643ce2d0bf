"""The schemas of a validation and a tool, with the conditions that the published one states only in prose."""

from __future__ import annotations

from deflint.api import Schema, quote_all
from deflint_rules.cleveragents.data import MODES, NAME_PATTERN, SOURCES
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape

SOURCE_KEYS = {"custom": ("code",), "mcp": ("mcp_server", "mcp_tool_name"), "agent_skill": ("agent_skill_path",)}
VALIDATION_KEYS = ("mode", "wraps", "transform", "argument_mapping")
CAPABILITY_FLAGS = ("read_only", "writes", "checkpointable")
CAPABILITY_KEYS = (*CAPABILITY_FLAGS, "side_effects", "idempotent", "unsafe", "write_scope", "checkpoint_scope")


def _helped(shape: Shape, help: str) -> Shape:
    return shape | {"x-help": {"type": help}}


def _requires(rule: str, message: str, *keys: str) -> Shape:
    return s.owned({"required": list(keys), "x-message": {"required": message}}, rule, keywords=["required"])


def _source_needs(source: str) -> Shape:
    keys = SOURCE_KEYS[source]
    then = _requires("incomplete-source", f'the source "{source}" needs {quote_all(keys, "and")}', *keys)
    return s.when("source", {"const": source}, then)


_PYTHON = _helped(s.STRING, 'write the Python as one string: "|", then the code indented below it')
# The published schema lists no members, so nothing inside is an error.
_CAPABILITY = s.mapping(
    {
        **dict.fromkeys(CAPABILITY_KEYS, s.ANYTHING),
        **dict.fromkeys(CAPABILITY_FLAGS, s.BOOLEAN | {"x-level": "warning"}),
        "side_effects": {"type": "array", "x-level": "warning"},
    },
    unknown="near-miss",
)
_SLOT = s.mapping(
    {
        "name*": s.STRING,
        "resource_type*": s.STRING,
        "access*": s.choice(
            "read_only",
            "read_write",
            aliases={"read": "read_only", "ro": "read_only", "write": "read_write", "rw": "read_write"},
        ),
        "description": s.STRING,
        "binding": s.choice("contextual", "static", "parameter"),
        "static_resource": s.STRING,
        "required": s.BOOLEAN,
    },
    unknown="near-miss",
    aliases={"type": "resource_type"},
)
_SOURCE = s.choice(*SOURCES, aliases={"skill": "agent_skill", "python": "custom", "inline": "custom", "code": "custom"})
_SHARED: dict[str, Shape] = {
    "name*": s.owned(s.STRING | {"pattern": f"^{NAME_PATTERN}$"}, "namespaced-name", keywords=["pattern"]),
    "description*": s.STRING | {"minLength": 1, "x-help": {"minLength": "say in a sentence what it does"}},
    "code": _PYTHON,
    **dict.fromkeys(("mcp_server", "mcp_tool_name", "agent_skill_path"), s.STRING),
    **dict.fromkeys(
        ("input_schema", "output_schema"), _helped(s.OBJECT, "write a JSON Schema, such as {type: object}")
    ),
    "capability": _helped(_CAPABILITY, "write flags, such as {read_only: true}"),
    "resource_slots": _helped(
        s.list_of(_helped(_SLOT, 'give the slot a "name", a "resource_type" and an "access"')),
        'start each slot with "- name:"',
    ),
    "lifecycle": s.mapping(dict.fromkeys(("discover", "activate", "deactivate"), s.STRING), unknown="near-miss"),
    "timeout": s.integer(1) | {"x-help": {"minimum": "give a number of seconds, or remove it for the default of 300"}},
}
_ALIASES = {
    "mcp_tool": "mcp_tool_name",
    "skill_path": "agent_skill_path",
    "slots": "resource_slots",
    "capabilities": "capability",
    "timeout_seconds": "timeout",
}


def _unless(key: str, condition: Shape) -> Shape:
    """The condition, but only where a key is absent. Having both is one mistake, which has its own rule."""
    return {"if": condition["if"] | {"not": {"required": [key]}}, "then": condition["then"] | {"x-depends": [key]}}


VALIDATION = Schema(
    s.mapping(
        {
            **_SHARED,
            "source": _SOURCE,
            "mode": s.choice(
                *MODES,
                aliases={
                    **dict.fromkeys(("optional", "advisory", "warn", "warning"), "informational"),
                    **dict.fromkeys(("blocking", "mandatory", "strict"), "required"),
                },
            ),
            "wraps": _helped(s.STRING, "write the name of one tool"),
            "transform": _PYTHON,
            "argument_mapping": _helped(s.OBJECT, "write each of the wrapped tool's arguments as name: value"),
        },
        _unless("wraps", _source_needs("custom")),
        _source_needs("mcp"),
        _source_needs("agent_skill"),
        _unless(
            "code",
            s.when("wraps", s.STRING, _requires("wraps-needs-transform", '"wraps" needs a "transform"', "transform")),
        ),
        s.when(
            "argument_mapping", s.OBJECT, _requires("mapping-needs-wraps", '"argument_mapping" needs "wraps"', "wraps")
        ),
        unknown="near-miss",
        aliases=_ALIASES,
    )
)

TOOL = Schema(
    s.mapping(
        {**_SHARED, "source*": _SOURCE, **dict.fromkeys(VALIDATION_KEYS, s.ANYTHING)},
        *map(_source_needs, SOURCE_KEYS),
        unknown="near-miss",
        aliases=_ALIASES,
    )
)
