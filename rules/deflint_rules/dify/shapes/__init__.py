"""JSON Schemas: `app` for what the import checks, and `nodes` for what the engine checks when it builds the graph."""

from __future__ import annotations

from deflint_rules.common.shapes import STRING, Shape, mapping

FALSY: Shape = {"enum": [None, False, 0, "", [], {}]}
ONLY_WARNS: Shape = {"x-level": "warning"}
WORD: Shape = STRING | {"minLength": 1}


def with_keys(keys: dict[str, Shape], *conditions: Shape) -> Shape:
    """A mapping that has these keys, and may have any others."""
    return mapping(keys, *conditions, unknown="allow")


def unless(condition: Shape, shape: Shape) -> Shape:
    """A shape that applies only to values that do not fit the condition."""
    return {"if": condition, "else": shape}


def having(key: str, shape: Shape) -> Shape:
    return {"type": "object", "required": [key], "properties": {key: shape}}
