"""What OpenAI and Azure OpenAI document for structured outputs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from deflint.api import Node, Problem, quote, quote_all

_RELAX = 'or leave "additionalProperties: false" off the top level to turn strict mode off'
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")


class _Limits(NamedTuple):
    provider: str
    keywords: tuple[str, ...]
    properties: int
    levels: int


_OPENAI = _Limits("OpenAI", ("allOf", "not", "if", "dependentRequired", "dependentSchemas"), 5000, 10)
_AZURE = _Limits(
    "Azure OpenAI",
    (
        *("minimum", "maximum", "multipleOf", "minLength", "maxLength", "pattern", "format", "minItems", "maxItems"),
        *("patternProperties", "unevaluatedProperties", "propertyNames", "minProperties", "maxProperties"),
        *("unevaluatedItems", "contains", "minContains", "maxContains", "uniqueItems"),
    ),
    100,
    5,
)


def exceeded_limits(
    schemas: Sequence[tuple[Node, str]], allowed: Collection[str], *, is_azure: bool
) -> Iterator[Problem]:
    """`schemas` starts with the root. Keywords that HoloDeck itself forbids are another rule's findings."""
    limits = _AZURE if is_azure else _OPENAI
    nodes = [schema for schema, _ in schemas]
    for schema in nodes:
        if "oneOf" in schema and "oneOf" in allowed:
            yield Problem(schema["oneOf"].key_place, f'{limits.provider} refuses "oneOf"', 'write "anyOf"')
    if not nodes or not _is_strict(nodes[0]):
        return
    mode = f"{limits.provider}'s strict mode"
    for schema in nodes:
        yield from _keywords(schema, [keyword for keyword in limits.keywords if keyword in allowed], mode)
        yield from _loose_object(schema, mode)
        if not is_azure and "format" in allowed and schema["format"].text not in (None, *_FORMATS):
            yield Problem(
                schema["format"], f"{mode} has no format {schema['format'].shown}", f"use {quote_all(_FORMATS)}"
            )
    if "anyOf" in nodes[0] and "anyOf" in allowed:
        yield Problem(
            nodes[0]["anyOf"].key_place, f'{mode} refuses "anyOf" at the top level', "move it into a property"
        )
    yield from _sizes(nodes, limits, mode)


def _optional_properties(schema: Node) -> list[object]:
    required = {item.text for item in schema["required"].items()}
    return [entry.key for entry in schema["properties"].entries() if entry.key not in required]


def _is_strict(root: Node) -> bool:
    is_closed = root["type"].text == "object" and root["additionalProperties"].value is False
    properties = root["properties"].entries()
    return is_closed and not _optional_properties(root) and len(root["required"].items()) == len(properties)


def _keywords(schema: Node, refused: Sequence[str], mode: str) -> Iterator[Problem]:
    for keyword in refused:
        if keyword in schema:
            yield Problem(
                schema[keyword].key_place,
                f"{quote(keyword)} is documented as unsupported in {mode}",
                f"remove it, {_RELAX}",
            )


def _loose_object(schema: Node, mode: str) -> Iterator[Problem]:
    is_object = "object" in (schema["type"].text, *(item.text for item in schema["type"].items()))
    if not is_object or not schema.is_complete or schema["additionalProperties"].is_unknown:
        return
    wants = []
    if schema["additionalProperties"].value is not False:
        wants.append('add "additionalProperties: false"')
    if (optional := _optional_properties(schema)) and not schema["required"].is_unknown:
        wants.append(f'list {quote_all(optional[:5], "and")} under "required"')
    if wants:
        message = f"{mode} needs every object to be closed and to require all its properties"
        yield Problem(schema, message, f"{' and '.join(wants)}, {_RELAX}")


def _sizes(nodes: Sequence[Node], limits: _Limits, mode: str) -> Iterator[Problem]:
    names = [str(entry.key) for schema in nodes for entry in schema["properties"].entries()]
    enums = [[str(item.value) for item in schema["enum"].items()] for schema in nodes]
    values = [value for enum in enums for value in enum]
    root_depth = len(nodes[0].path)
    depth = max(
        _object_levels(schema.path[root_depth:]) + 1 for schema in nodes if schema is nodes[0] or "properties" in schema
    )
    measures = [(len(names), limits.properties, "properties"), (depth, limits.levels, "levels of nesting")]
    if limits is _OPENAI:
        longest = max((sum(map(len, enum)) for enum in enums if len(enum) > 250), default=0)
        measures += [
            (len(values), 1000, "enum values"),
            (sum(map(len, [*names, *values])), 120_000, "characters in names and enum values"),
            (longest, 15_000, "characters in an enum of over 250 values"),
        ]
    for size, limit, unit in measures:
        if size > limit:
            yield Problem(
                nodes[0],
                f"{mode} takes at most {limit:,} {unit}, not {size:,}",
                f"shrink the schema, {_RELAX}",
                subject=unit,
            )


def _object_levels(path: Sequence[object]) -> int:
    """How many `properties` keywords a path goes through. A property may itself have that name."""
    levels, steps = 0, iter(path)
    for step in steps:
        if step == "properties":
            levels += 1
            next(steps, None)
    return levels
