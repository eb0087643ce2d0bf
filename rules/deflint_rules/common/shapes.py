"""Short ways to write the JSON Schemas of definitions. The `x-` annotations are those of `Schema`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

Shape = dict[str, Any]

ANYTHING: Shape = {}
STRING: Shape = {"type": "string"}
TEXT: Shape = {"type": "string", "pattern": r"\S", "x-message": {"pattern": "must not be blank"}}
BOOLEAN: Shape = {"type": "boolean"}
OBJECT: Shape = {"type": "object"}
STRINGS: Shape = {"type": "array", "items": STRING}


def _given(**keywords: object) -> Shape:
    return {keyword.replace("_", "-"): value for keyword, value in keywords.items() if value is not None}


def integer(least: int | None = None, most: int | None = None) -> Shape:
    return _given(type="integer", minimum=least, maximum=most)


def number(least: float | None = None, most: float | None = None, *, above: float | None = None) -> Shape:
    return _given(type="number", minimum=least, maximum=most, exclusiveMinimum=above)


def pattern(regex: str, expectation: str) -> Shape:
    """A string that matches an ECMA regex (there `\\w` is ASCII). `expectation` reads "must be ..."."""
    return {"type": "string", "pattern": regex, "x-message": {"pattern": expectation}}


def choice(*values: object, aliases: Mapping[str, str] | None = None, hints: Mapping[str, str] | None = None) -> Shape:
    return _given(enum=list(values), x_aliases=aliases, x_hints=hints)


def list_of(item: Shape, least: int | None = None, most: int | None = None) -> Shape:
    return _given(type="array", items=item, minItems=least, maxItems=most)


def map_of(value: Shape, least: int | None = None) -> Shape:
    """A mapping with any string keys."""
    return _given(type="object", additionalProperties=value, minProperties=least, x_string_keys=True)


def nullable(shape: Shape) -> Shape:
    if "enum" in shape:
        return {**shape, "enum": [*shape["enum"], None]}
    return {**shape, "type": [*_types(shape), "null"]} if "type" in shape else shape


def either(*shapes: Shape) -> Shape:
    """A union of shapes with different types. Each keyword applies to one type, so they can be merged."""
    merged = {keyword: value for shape in shapes for keyword, value in shape.items()}
    return {**merged, "type": [name for shape in shapes for name in _types(shape)]}


def _types(shape: Shape) -> list[str]:
    return [shape["type"]] if isinstance(shape["type"], str) else list(shape["type"])


def mapping(
    keys: Mapping[str, Shape],
    *conditions: Shape,
    unknown: Literal["error", "report", "near-miss", "allow"] = "error",
    aliases: Mapping[str, str] | None = None,
    hints: Mapping[str, str] | None = None,
) -> Shape:
    """A mapping with known keys. `"key*"` is required and `"key?"` may be null."""
    return _given(
        type="object",
        properties={key.rstrip("*?"): nullable(shape) if key.endswith("?") else shape for key, shape in keys.items()},
        required=[key.rstrip("*?") for key in keys if "*" in key] or None,
        additionalProperties=False if unknown == "error" else None,
        allOf=list(conditions) or None,
        x_open=unknown if unknown in ("report", "near-miss") else None,
        x_aliases=aliases,
        x_hints=hints,
    )


def when(key: str, shape: Shape, then: Shape, *, by_default: bool = False) -> Shape:
    """A condition for `mapping`: `then` holds if the key fits the shape (or, `by_default`, is absent)."""
    condition = _given(type="object", properties={key: shape}, required=None if by_default else [key])
    return {"if": condition, "then": {**then, "x-depends": [key]}}


def needs(key: str, shape: Shape, message: str, help: str | None = None) -> Shape:
    """A `then` that requires a key. `message` is the whole sentence."""
    return _given(
        required=[key], properties={key: shape}, x_message={"required": message}, x_help=help and {"required": help}
    )


def tagged(key: str, branches: Mapping[str, Shape], tag: Shape | None = None) -> Shape:
    """A union whose branch is chosen by the value of one key. Each branch lists that key too."""
    conditions = [when(key, {"const": value}, branch) for value, branch in branches.items()]
    return mapping({f"{key}*": tag or choice(*branches)}, *conditions, unknown="allow")


def owned(shape: Shape, rule: str, *, level: str | None = None, keywords: Sequence[str] = ()) -> Shape:
    """Have a named rule report the shape's failures, or just those of some keywords."""

    def scoped(value: str | None) -> object:
        return dict.fromkeys(keywords, value) if keywords and value else value

    return {**shape, **_given(x_rule=scoped(rule), x_level=scoped(level))}
