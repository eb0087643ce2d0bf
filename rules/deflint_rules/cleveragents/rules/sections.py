"""What the schema cannot say about capabilities, resource slots and embedded schemas."""

from __future__ import annotations

from collections.abc import Iterator

from deflint.api import ERROR, WARNING, Problem, quote, replace_value, rule
from deflint_rules.cleveragents.definitions import Entry, Tool, ValidationTool
from deflint_rules.cleveragents.rules.examples import BUILTIN, tool, validation
from deflint_rules.common.json_schema import schema_faults
from deflint_rules.common.naming import repeats

_FORCED = {"read_only": True, "writes": False, "checkpointable": False}
_SLOT = "resource_slots:\n  - name: db\n    resource_type: local/database\n    access: read_only\n    binding: static\n"
_OUTPUT = BUILTIN + "output_schema:\n  type: object\n  properties:\n    {}:\n      type: {}\n"
_INDIRECT = ("$ref", "allOf", "anyOf", "oneOf", "if")


@rule(
    "cleveragents/capability-conflict",
    ERROR,
    on=Tool,
    bad=tool("capability:\n  read_only: true\n  writes: true\n"),
    good=tool("capability:\n  writes: true\n"),
)
def capability_conflict(tool: Tool) -> Iterator[Problem]:
    """A tool is both `read_only` and `writes`.

    CleverAgents refuses to register it.
    """
    read_only, writes = (tool.node["capability"][key] for key in ("read_only", "writes"))
    if read_only.value is True and writes.value is True:
        related = [(read_only.key_place, '"read_only" is set here')]
        yield Problem(
            writes.key_place, 'a tool cannot be both "read_only" and "writes"', "set one to false", None, related
        )


@rule(
    "cleveragents/forced-capability",
    WARNING,
    on=ValidationTool,
    bad=validation(f"{BUILTIN}capability:\n  writes: true\n"),
    good=validation(f"{BUILTIN}capability:\n  writes: false\n"),
    fixable=True,
)
def forced_capability(check: ValidationTool) -> Iterator[Problem]:
    """A validation claims to write, which is overridden.

    A validation is always `read_only`, and never `writes` or `checkpointable`, whatever its file says.
    """
    for key, forced in _FORCED.items():
        flag = check.node["capability"][key]
        if flag.value is (not forced):
            message = f"{flag.label} is always {quote(forced)} for a validation"
            help = "remove it; what has to write must be a tool"
            yield Problem(flag, message, help, replace_value(flag, forced, safe=False))


@rule(
    "cleveragents/resource-slot",
    WARNING,
    on=Entry,
    bad=validation(BUILTIN + _SLOT),
    good=validation(f"{BUILTIN}{_SLOT}    static_resource: local/orders\n"),
)
def resource_slot(entry: Entry) -> Iterator[Problem]:
    """A resource slot fits the schema, but cannot work as written.

    A `static` slot needs a `static_resource`, two slots should not share a name, and a validation has no use
    for `read_write` access.
    """
    slots = entry.node["resource_slots"].items()
    for name, first in repeats(slot["name"] for slot in slots):
        yield Problem(name, f"two slots are named {name.shown}", "rename one", related=[(first, "the other slot")])
    for slot in slots:
        binding, access = slot["binding"], slot["access"]
        if binding.text == "static" and entry.lacks(slot, "static_resource"):
            yield Problem(binding, 'a "static" slot names no resource', 'add "static_resource"')
        if access.text == "read_write" and isinstance(entry, ValidationTool):
            yield Problem(access, 'a validation never writes, but this slot is "read_write"', 'write "read_only"')


@rule(
    "cleveragents/invalid-schema",
    WARNING,
    on=Entry,
    bad=validation(_OUTPUT.format("passed", "bool")),
    good=validation(_OUTPUT.format("passed", "boolean")),
    error_type="invalid_json_schema",
    fixable=True,
)
def invalid_schema(entry: Entry) -> Iterator[Problem]:
    """`input_schema` or `output_schema` is not a valid JSON Schema.

    CleverAgents names no draft, so only what every draft from 4 on forbids is reported.
    """
    for schema in (entry.node["input_schema"], entry.node["output_schema"]):
        if schema.is_mapping:
            yield from schema_faults(schema)


@rule(
    "cleveragents/output-schema",
    WARNING,
    on=ValidationTool,
    bad=validation(_OUTPUT.format("ok", "boolean")),
    good=validation(_OUTPUT.format("passed", "boolean")),
)
def output_schema(check: ValidationTool) -> Iterator[Problem]:
    """A validation's `output_schema` has no boolean `passed`.

    A validation's result is `passed`, and optionally `data` and `message`. The loader does not check that the
    schema agrees.
    """
    schema = check.node["output_schema"]
    if not schema.is_mapping or any(keyword in schema for keyword in _INDIRECT):
        return
    passed = schema["properties"]["passed"]
    kind = passed["type"]
    if not passed.exists and not schema_faults(schema):
        help = 'add "passed: {type: boolean}" to its "properties"'
        yield Problem(schema.key_place, '"output_schema" has no property "passed"', help)
    elif kind.is_set and all(item.text != "boolean" for item in kind.items() or [kind]) and not schema_faults(passed):
        yield Problem(kind, f'"passed" must be a boolean, not {kind.shown}', 'write "boolean"')
