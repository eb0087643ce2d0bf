"""A team's JSON Schema, made fit to be explained as ours are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from deflint.base.values import Unknown, join_words, quote, quote_all
from deflint.model.nodes import Node
from deflint.model.problems import Problem
from deflint.schema import Schema

Shape = dict[str, Any]

_HOLD_SCHEMAS = (
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "propertyNames", "additionalProperties"),
    *("unevaluatedProperties", "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
)
_HOLD_NAMED_SCHEMAS = ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
KEYWORDS = (
    *_HOLD_SCHEMAS,
    *_HOLD_NAMED_SCHEMAS,
    *("$ref", "type", "enum", "const", "required", "dependentRequired", "pattern", "format", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *(bound + unit for bound in ("min", "max") for unit in ("Length", "Items", "Properties", "Contains")),
)
"""The keywords that constrain something."""
_OPEN_TO_TEAMS = ("x-message", "x-help")


def subschemas(root: Node) -> Iterator[Node]:
    """Each mapping that is a schema, as opposed to a table of properties or a constant."""
    pending = [root]
    while pending:
        if (part := pending.pop()).is_mapping:
            yield part
        for entry in part.entries():
            if entry.key in _HOLD_NAMED_SCHEMAS:
                pending += entry.entries()
            elif entry.key in _HOLD_SCHEMAS:
                pending += entry.items() or [entry]


def shape_of(part: Node) -> Shape:
    assert isinstance(part.value, dict)
    return part.value


class TeamSchema:
    def __init__(self, root: Node) -> None:
        """Takes over the node's data, which must be a valid schema with no reference to another file."""
        self._root = root
        for part in list(subschemas(root)):
            _prepare(part)
        self._conditions = {part.path: _keys_read(part["if"]) for part in subschemas(root) if "if" in part}
        self._by_doubts: dict[frozenset[object], Schema] = {}

    def check(self, node: Node) -> list[Problem]:
        doubts: frozenset[object] = frozenset()
        if self._conditions and (unknown := _unknown_keys(node)):
            reads = self._conditions.items()
            doubts = frozenset(at for at, keys in reads if keys is None or None in unknown or keys & unknown)
        if doubts not in self._by_doubts:
            self._by_doubts[doubts] = Schema(_undecided(self._root.value, (), doubts))
        return self._by_doubts[doubts].check(node).problems


def _unknown_keys(node: Node) -> set[object]:
    """The keys at or above an unknown value. None stands for keys that are themselves unknown."""
    found = node.find(lambda key, value: isinstance(key, Unknown) or isinstance(value, Unknown))
    return {None if isinstance(key, Unknown) else key for entry in found for key in entry.path}


def _keys_read(condition: Node) -> set[object] | None:
    """The keys whose values a condition looks at. None if it may look at any."""
    parts = list(subschemas(condition))
    is_open = ("$ref", "patternProperties", "additionalProperties", "items", "prefixItems", "contains")
    if any(keyword in part for part in parts for keyword in is_open):
        return None
    return {entry.key for part in parts for entry in part["properties"].entries() if "properties" not in entry}


def _undecided(part: Any, path: tuple[object, ...], doubts: frozenset[object]) -> Any:
    """A copy in which either branch will do for each condition that rests on an unknown value."""
    if isinstance(part, list):
        return [_undecided(item, (*path, index), doubts) for index, item in enumerate(part)]
    if not isinstance(part, dict):
        return part
    copy = {key: _undecided(value, (*path, key), doubts) for key, value in part.items()}
    if path in doubts:
        copy |= {"if": True, "then": {"anyOf": [copy.get("then", True), copy.get("else", True)]}}
    return copy


def _prepare(part: Node) -> None:
    shape = shape_of(part)
    # Our other annotations would change what the schema accepts, and another tool's may share their names.
    for key in [key for key in shape if key.startswith("x-")]:
        if key not in _OPEN_TO_TEAMS or not isinstance(shape[key], str):
            del shape[key]
    wording = {keyword: _choice(part[keyword]) for keyword in ("anyOf", "oneOf")} | {"not": _ban(part["not"])}
    if any(wording.values()):
        shape.setdefault("x-message", wording)


def _sole_keyword(part: Node) -> Node:
    """The one keyword of a schema that says something, a `type` beside it aside. Absent if there are more."""
    keywords = [entry for entry in part.entries() if entry.key in KEYWORDS and entry.key != "type"]
    return keywords[0] if len(keywords) == 1 else part[None]


def _values(keyword: Node) -> list[object]:
    return [keyword.value] if keyword.key == "const" else [item.value for item in keyword.items()]


def _choice(union: Node) -> str | None:
    """Words for simple alternatives, of which the usual explanation would name only the nearest."""
    branches = [_sole_keyword(branch) for branch in union.items()]
    kinds = {branch.key for branch in branches}
    if kinds == {"required"} and len(branches) > 1:
        keys = join_words(quote_all(_values(branch), "with") for branch in branches)
        return f"must have {'exactly one of ' * (union.key == 'oneOf')}{keys}"
    if "pattern" in kinds and kinds <= {"pattern", "const", "enum"} and union.key == "anyOf":
        values = [value for branch in branches for value in _values(branch)]
        patterns = [f"match {branch.text}" for branch in branches if branch.key == "pattern"]
        return "must " + ", or ".join([f"be {quote_all(values)}"] * bool(values) + patterns)
    return None


def _ban(banned: Node) -> str | None:
    keyword = _sole_keyword(banned)
    if keyword.key == "required":
        return "must not have " + " together with ".join(map(quote, _values(keyword)))
    if keyword.key == "pattern":
        return f"must not match {keyword.text}"
    return f"must not be {quote_all(_values(keyword))}" if keyword.key in ("const", "enum") else None
