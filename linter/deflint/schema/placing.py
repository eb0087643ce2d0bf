"""Where a key could go, or has gone: under another name, at another level, or into the text above it."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from deflint.base.values import Unknown, quote, quote_all
from deflint.model.nodes import Node
from deflint.model.problems import KeyPath, Problem
from deflint.model.validation import JsonSchema, KeyTests
from deflint.schema import Schema
from deflint.schema.failures import Failure, find_failures, follow, resolve
from deflint.schema.view import json_view
from deflint.schema.wording import requirement, value_problem

_UNIONS = ("allOf", "anyOf", "oneOf")
_MAX_NEARBY = 100


def unmet_requirement(schema: Schema, mapping: JsonSchema, key: str, entry: Node) -> str | None:
    """What the key asks of a value, if the entry's is not that and no safe fix would make it so.

    A fault inside a mapping is a mistake of its own, and does not count.
    """
    part = mapping.get("properties", {}).get(key)
    if not isinstance(part, dict):
        return None
    for failure in _refusals(schema, part, entry):
        if len(failure.steps) > 1:
            return f"each of its items {requirement(failure)}"
        fix = value_problem(failure).fix
        if fix and failure.keyword == "type" and "array" in failure.types:
            listed = Node(entry.document, entry.path, [entry.value])
            fix = None if any(_refusals(schema, part, listed)) else fix
        if not (fix and fix.safe):
            return f"its value {requirement(failure)}"
    return None


def _refusals(schema: Schema, part: JsonSchema, entry: Node) -> list[Failure]:
    alone = Node(entry.document, entry.path[:-1], {}).overlay({entry.key: entry})
    try:
        failures = find_failures(schema._of_values(part), alone, json_view(alone.value))
    except ValueError:  # It refers to something elsewhere in the schema.
        return []
    return [
        failure
        for failure in failures
        if all(isinstance(step, int) for step in failure.steps[1:])
        and not (failure.node.is_mapping and failure.keyword not in ("type", "enum", "const"))
        and failure.annotation("x-level") in (None, "error")
    ]


def siblings_with_key(schema: Schema, failure: Failure, entry: Node) -> list[str]:
    """The sibling mappings that do have this key."""
    siblings = failure.subschema.get("properties", {}).items()
    return [key for key, part in siblings if entry.key in resolve(schema.definition, part).get("properties", ())]


def move(schema: Schema, failure: Failure, entry: Node) -> str | None:
    """Where to move a key that a neighbouring level has: the usual trace of wrong indentation."""
    mapping = failure.node
    if found := siblings_with_key(schema, failure, entry):
        written = [home for home in found if home in mapping]
        return f"move it under {quote_all(written or found)}{_column(mapping[written[0]]) if len(written) == 1 else ''}"
    keys = list(mapping.value) if isinstance(mapping.value, dict) and len(mapping.value) < 100 else [entry.key]
    for above in (mapping[key] for key in keys[: keys.index(entry.key)][-1:]):
        part = resolve(schema.definition, failure.subschema.get("properties", {}).get(above.key))
        for item in above.items()[-1:]:
            if item.is_mapping and entry.key not in item and entry.key in _keys(schema, part.get("items")):
                return f"move it into the last item of {above.label}{_column(item)}"
    inner = mapping
    for index in reversed([index for index, step in enumerate(failure.route[:-1]) if step == "properties"]):
        while inner.path and inner.key != failure.route[index + 1]:
            inner = inner.parent
        if inner.path and entry.key in _keys(schema, follow(schema.definition, failure.route[:index])):
            return None if entry.key in inner.parent else f"move it out of {inner.label}{_column(inner.parent)}"
    return None


def _forms(schema: Schema, part: Any, levels: int = 4) -> Iterator[JsonSchema]:
    """A subschema, and each of its branches."""
    yield (part := resolve(schema.definition, part))
    branches = (part.get("then"), part.get("else"), *(form for key in _UNIONS for form in part.get(key, ())))
    for form in branches:
        yield from _forms(schema, form, levels - 1) if form and levels else ()


def _properties(schema: Schema, part: Any) -> Iterator[tuple[str, Any]]:
    for form in _forms(schema, part):
        yield from ((key, value) for key, value in form.get("properties", {}).items() if value is not False)


def _keys(schema: Schema, part: Any) -> Iterator[Hashable]:
    """The keys that a mapping may have, in any of its forms."""
    return (key for key, _ in _properties(schema, part))


def keys_at(schema: Schema, path: KeyPath) -> KeyTests:
    """The keys of the mapping at a path, in any of its forms, each with a test of an entry's value."""
    parts: list[Any] = [schema.definition]
    for step in path:
        rest = "items" if isinstance(step, int) else "additionalProperties"
        forms = (form for part in parts for form in _forms(schema, part))
        parts = [part for form in forms if (part := form.get("properties", {}).get(step, form.get(rest)))]
    wanted: dict[str, list[Any]] = {}
    for key, value in (found for part in parts for found in _properties(schema, part)):
        wanted.setdefault(key, []).append(value)
    return {key: partial(_fits, schema, values) for key, values in wanted.items()}


def _fits(schema: Schema, parts: list[Any], entry: Node) -> bool:
    """A branch that only names the key says nothing for the value, if another describes it."""
    telling = [part for part in parts if part not in (True, {})]
    return not telling or any(not _refusals(schema, part, entry) for part in telling)


def with_swallowed_key(problem: Problem, mapping: Node, key: str) -> Problem:
    """The problem of an absent key, with other help if that key is a line of a text in the mapping."""
    if not mapping.document.syntax.nests_by_indentation:
        return problem
    nearby = (node for entry in mapping.entries()[:_MAX_NEARBY] for node in (entry, *entry.entries()[-1:]))
    for node in nearby:
        text = node.value.text if isinstance(node.value, Unknown) else node.text or ""
        if f"{key}:" in text and (spot := node.spot) and spot.style == "block" and node.document is mapping.document:
            line = re.compile(rf"(?m)^ ++({re.escape(key)}):(?!\S)").search(node.document.text, spot.start, spot.end)
            if line:
                help = f"{quote(key)} is indented into the text of {node.label}; outdent it{_column(mapping)}"
                return problem._replace(help=help, related=[(node.document.place(*line.span(1)), "this is text")])
    return problem


def _column(mapping: Node) -> str:
    document, spot = mapping.document, mapping.spot if mapping.is_mapping else None
    if not document.syntax.nests_by_indentation or spot is None or spot.style != "lines":
        return ""
    last = max((child.key[0] for child in spot.children.values() if child.key), default=-1)  # Not one merged in.
    return f", to column {document.lines.position(last)[1]}" if last >= spot.start else ""
