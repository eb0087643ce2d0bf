"""JSON Schemas: `app` for what the import checks, and `nodes` for what the engine checks when it builds the graph."""

from __future__ import annotations

from deflint_rules.common.shapes import Shape

FALSY: Shape = {"enum": [None, False, 0, "", [], {}]}
ONLY_WARNS: Shape = {"x-level": "warning"}


def unless(condition: Shape, shape: Shape) -> Shape:
    """The shape holds for values that do not fit the condition."""
    return {"if": condition, "else": shape}


def having(key: str, shape: Shape) -> Shape:
    return {"type": "object", "required": [key], "properties": {key: shape}}
