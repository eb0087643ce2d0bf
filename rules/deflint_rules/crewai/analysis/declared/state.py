"""Whether the defaults of a flow's state fit the JSON Schema beside them."""

from __future__ import annotations

from deflint.api import Node, Schema, Validation
from deflint_rules.common import lax
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape

_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_COMBINERS = ("$ref", "allOf", "anyOf", "oneOf", "format", "enum", "const")


def check_defaults(state: Node) -> Validation:
    """CrewAI turns the schema into a pydantic model. Only plain types are sure to carry over."""
    is_built = state["type"].text == "json_schema" or (state["type"].text == "pydantic" and not state["ref"].value)
    schema = state["json_schema"]
    if not is_built or not state["default"].is_mapping or not all(map(_is_usable, schema.walk())):
        return Validation()
    return Schema(_fields(schema), lax.coerce).check(state["default"])


def _is_usable(part: Node) -> bool:
    """With any other type, the state falls back to a dictionary."""
    is_type = part.key == "type" and not part.is_mapping and not part.is_list
    is_field = part.parent.key == "properties" and not part.is_mapping
    return (not is_type or part.value in (*_TYPES, "null")) and not is_field


def _fields(schema: Node) -> Shape:
    fields = (field for field in schema["properties"].entries() if isinstance(field.key, str))
    return {"properties": {field.key: s.nullable(_plain(field)) for field in fields}}


def _plain(schema: Node) -> Shape:
    if schema["type"].text not in _TYPES or any(key in schema for key in _COMBINERS):
        return {}
    return {"type": schema["type"].text, "items": _plain(schema["items"]), **_fields(schema)}
