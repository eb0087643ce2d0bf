"""Whether the defaults of a flow's state fit the JSON Schema beside them."""

from __future__ import annotations

from deflint.api import ERROR, Node, Schema, Validation
from deflint_rules.common import lax
from deflint_rules.common import shapes as s
from deflint_rules.common.shapes import Shape
from deflint_rules.crewai.data import vendor

_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_COMBINERS = ("$ref", "allOf", "anyOf", "oneOf", "format", "enum", "const")


def check_defaults(state: Node) -> Validation:
    """CrewAI turns the schema into a pydantic model. Only plain types are sure to carry over."""
    is_built = state["type"].text == "json_schema" or (state["type"].text == "pydantic" and not state["ref"].value)
    schema = state["json_schema"]
    is_built = is_built and bool(schema.entries()) and "allOf" not in schema and "$ref" not in schema
    if not is_built or not state["default"].is_mapping or not all(map(_is_usable, schema.walk())):
        return Validation()
    own = dict.fromkeys(("id", *vendor.CONVERSATION_FIELDS) if "conversational" in state.parent else ["id"], s.ANYTHING)
    validation = Schema(_closed(own | _fields(schema)), lax.coerce).check(state["default"])
    validation.problems = [problem._replace(level=ERROR) for problem in validation.problems]
    return validation


def _is_usable(part: Node) -> bool:
    """With any other type, the state falls back to a dictionary."""
    is_type = part.key == "type" and not part.is_mapping and not part.is_list
    is_field = part.parent.key == "properties" and (not part.is_mapping or str(part.key).startswith("_"))
    is_scalar = part.key == "properties" and not part.is_mapping and bool(part.value)
    return (not is_type or part.value in (*_TYPES, "null", None)) and not is_field and not is_scalar


def _fields(schema: Node) -> dict[str, Shape]:
    return {str(field.key): s.nullable(_plain(field)) for field in schema["properties"].entries()}


def _closed(fields: dict[str, Shape]) -> Shape:
    """The model refuses other keys, whatever the schema says."""
    help = 'declare it under "properties" in "json_schema"'
    return {"properties": fields, "additionalProperties": False, "x-help": {"additionalProperties": help}}


def _plain(schema: Node) -> Shape:
    if schema["type"].text not in _TYPES or any(key in schema for key in _COMBINERS):
        return {}
    fields = _fields(schema)
    return {"type": schema["type"].text, "items": _plain(schema["items"]), **(_closed(fields) if fields else {})}
