"""JSON Schemas that are embedded in a definition."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from deflint.api import Node, Problem, Schema, describe, holds_unknown
from deflint_rules.common.shapes import BOOLEAN, STRING, Shape, choice, either, integer, list_of, number

TYPE_NAME = choice(
    *("string", "number", "integer", "boolean", "array", "object", "null"),
    aliases={
        **dict.fromkeys(("float", "double", "decimal"), "number"),
        **dict.fromkeys(("dict", "map", "json", "json_object", "json_schema"), "object"),
        "int": "integer",
        "bool": "boolean",
        "str": "string",
        "text": "string",
        "list": "array",
        "none": "null",
    },
)

_HOLD_ONE = (
    *("additionalProperties", "additionalItems", "contains", "propertyNames", "not", "if", "then", "else"),
    *("unevaluatedItems", "unevaluatedProperties"),
)
_HOLD_A_LIST = ("allOf", "anyOf", "oneOf", "prefixItems")
_HOLD_A_MAP = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas")
_COUNTS = ("Length", "Items", "Properties", "Contains")
KEYWORDS = (
    *(*_HOLD_ONE, *_HOLD_A_LIST, *_HOLD_A_MAP, *(bound + unit for bound in ("min", "max") for unit in _COUNTS)),
    *("type", "items", "required", "enum", "const", "default", "title", "description", "examples", "format", "pattern"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems", "dependentRequired"),
    *("$ref", "$id", "$schema", "$comment", "$anchor", "deprecated", "readOnly", "writeOnly"),
)

_SUBSCHEMA: Shape = {"$ref": "#"}
_UNIQUE: Shape = {"uniqueItems": True}
# Lenient where drafts differ, so that it fails only what every draft from 4 on fails.
_META: Shape = {
    "type": ["object", "boolean"],
    "x-help": {"type": "write a schema, such as {type: string}"},
    "properties": {
        "type": {"if": {"type": "array"}, "then": list_of(TYPE_NAME, 1) | _UNIQUE, "else": TYPE_NAME},
        "items": {"if": {"type": "array"}, "then": list_of(_SUBSCHEMA), "else": _SUBSCHEMA},
        "required": list_of(STRING) | _UNIQUE | {"x-help": {"type": 'list the names in the object\'s own "required"'}},
        "enum": {"type": "array"},
        "examples": {"type": "array"},
        "multipleOf": number(above=0),
        "uniqueItems": BOOLEAN,
        **dict.fromkeys(_HOLD_ONE, _SUBSCHEMA),
        **dict.fromkeys(_HOLD_A_LIST, list_of(_SUBSCHEMA, 1)),
        **{keyword: {"type": "object", "additionalProperties": _SUBSCHEMA} for keyword in _HOLD_A_MAP},
        **{bound + unit: integer(0) for bound in ("min", "max") for unit in _COUNTS},
        **dict.fromkeys(("minimum", "maximum"), number()),
        **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), either(number(), BOOLEAN)),
        **dict.fromkeys(("title", "description", "format", "pattern", "$ref", "$id", "$schema", "$comment"), STRING),
    },
}
_META_SCHEMA = Schema(_META)
_KNOWN_DRAFT = r"(http://json-schema\.org/draft-0[467]/schema#?|https://json-schema\.org/draft/20(19-09|20-12)/schema)?"
_USUAL_REFUSALS = {
    "items": 'write one schema for all items, without "-"',
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), "write the bound itself here"),
}


def schema_faults(schema: Node) -> list[Problem]:
    """What makes this no valid JSON Schema. Unknown keywords are valid."""
    return _META_SCHEMA.check(schema).problems


def python_schema_faults(schema: Node, is_allowed: Callable[[str], bool]) -> list[Problem]:
    """The faults of a schema by Python's `jsonschema`, for a framework that calls it.

    What only it can see is left alone at or below a keyword that is not allowed, since that is to go anyway.
    """
    assert isinstance(schema.value, dict)
    if _is_plainly_valid(schema.value):
        return []
    import jsonschema

    declared = schema["$schema"].text
    draft = jsonschema.validators.validator_for({"$schema": declared} if declared else {})
    # Which other formats it checks depends on what else is installed.
    meta = jsonschema.validators.validator_for(draft.META_SCHEMA, default=draft)
    errors = list(meta(draft.META_SCHEMA, format_checker=jsonschema.FormatChecker(["regex"])).iter_errors(schema.value))
    if not errors or (faults := schema_faults(schema)):
        return faults if errors else []
    judged = {node.path for node, _ in subschemas(schema, is_allowed)}
    found = {}
    for error in errors:
        node = schema.get(*error.absolute_path)
        depth = max(depth for depth in range(len(node.path)) if node.path[:depth] in judged)
        if is_allowed(str(node.path[depth])) and not holds_unknown(node.value):
            found[node.path] = _refused(node, error.cause)
    return list(found.values())


def _is_plainly_valid(data: dict[str, Any]) -> bool:
    """A quick verdict, since importing `jsonschema` takes longer than all the rest of a small run."""
    import jsonschema_rs

    if re.search(r"'pattern(Properties)?': ", repr(data)) or not re.fullmatch(
        _KNOWN_DRAFT, str(data.get("$schema", ""))
    ):
        return False
    try:
        return jsonschema_rs.meta.is_valid(data)
    except ValueError:  # It holds what JSON cannot.
        return False


def _refused(node: Node, cause: Exception | None) -> Problem:
    if isinstance(cause, re.error):
        message = f"{node.label} holds an invalid regular expression: {cause.msg}"
        return Problem(node, message, "escape what is meant literally with a backslash")
    help = _USUAL_REFUSALS.get(str(node.key), "correct it, or remove it")
    return Problem(node, f"{node.label} cannot be {describe(node.value)} in this draft of JSON Schema", help)


def subschemas(schema: Node, enters: Callable[[str], bool] = lambda _: True) -> Iterator[tuple[Node, str]]:
    """Each mapping that is a schema, with the keyword that holds it; that is empty for the root."""
    pending = [(schema, "")]
    while pending:
        node, holder = pending.pop()
        if not isinstance(node.value, dict):
            continue
        yield node, holder
        for keyword in reversed(node.value):
            if keyword in _HOLD_A_MAP and enters(keyword):
                pending += [(child, keyword) for child in reversed(node[keyword].entries())]
            elif (keyword == "items" or keyword in _HOLD_ONE or keyword in _HOLD_A_LIST) and enters(keyword):
                pending += [(child, keyword) for child in reversed(node[keyword].items() or [node[keyword]])]
