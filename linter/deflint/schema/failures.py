"""Tie a validator's errors to our nodes and subschemas, and drop those that are no fault."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from deflint.base.values import MISSING, holds_unknown
from deflint.schema.view import json_view, view_key

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError

    from deflint.model.nodes import Node
    from deflint.model.validation import JsonSchema
    from deflint.schema import Schema

_KEYWORDS = {"constant": "const", "oneOfNotValid": "oneOf", "oneOfMultipleValid": "oneOf"}
_JUDGE_WHOLE_VALUE = ("not", "enum", "const", "uniqueItems", "contains", "oneOf")
_HUGE = 100_000
_NEED_EVERY_ENTRY = ("required", "minProperties", "minItems")


class Failure(NamedTuple):
    node: Node
    keyword: str
    details: dict[str, Any]
    subschema: JsonSchema
    steps: tuple[Hashable, ...]
    """The path to the node in the validator's view of the data."""
    route: Sequence[str | int] = ()
    """The path to the subschema."""

    def annotation(self, name: str) -> Any:
        value = self.subschema.get(name)
        return value.get(self.keyword) if isinstance(value, dict) else value

    @property
    def types(self) -> list[str]:
        """The JSON types that a `type` failure wanted."""
        wanted = self.subschema.get("type") if "alternatives" not in self.details else None
        return [wanted] if isinstance(wanted, str) else list(wanted or self.details["types"])


def find_failures(schema: Schema, root: Node, view: Any) -> list[Failure]:
    """What is still wrong once the framework's coercions are applied. They are applied to `view`."""
    locator = _Locator(schema, root)
    if _is_huge(view) and (first := _first_failures(schema, locator, view)):
        return first
    while True:
        failures = list(locator.locate(schema.validator.iter_errors(view)))
        coerced = [_coerce(schema, failure, view) for failure in failures]
        if not any(coerced):
            return failures


def _is_huge(view: Any) -> bool:
    level, count = [view], 0
    while level and count < _HUGE:
        containers = (value for value in level if type(value) is dict or type(value) is list)
        level = [item for value in containers for item in (value.values() if type(value) is dict else value)]
        count += len(level)
    return count >= _HUGE


def _first_failures(schema: Schema, locator: _Locator, view: Any) -> list[Failure]:
    """The validator builds all its errors at once, which for huge data could take all memory."""
    import jsonschema_rs

    try:
        schema.validator.validate(view)
    except jsonschema_rs.ValidationError as error:
        failures = locator.locate([error])
        return [f for f in failures if "x-open" not in f.subschema and not _coerce(schema, f, view)]
    return []


def _coerce(schema: Schema, failure: Failure, view: Any) -> bool:
    if not schema.coerce or failure.keyword != "type" or not failure.steps or failure.subschema.get("x-strict"):
        return False
    value = schema.coerce(failure.node.value, failure.types)
    if value is MISSING:
        return False
    for step in failure.steps[:-1]:
        view = view[step]
    before, view[failure.steps[-1]] = view[failure.steps[-1]], json_view(value)
    return repr(before) != repr(view[failure.steps[-1]])


def resolve(root: JsonSchema, subschema: Any) -> JsonSchema:
    """The subschema with a local `$ref` followed."""
    if not isinstance(subschema, dict):
        return {}
    reference = subschema.get("$ref")
    if isinstance(reference, str) and reference.startswith("#/"):
        return follow(root, reference[2:].split("/"))
    return subschema


def follow(root: JsonSchema, steps: Sequence[str | int]) -> JsonSchema:
    part: Any = root
    try:
        for step in steps:
            part = part[int(step) if isinstance(part, list) else str(step)]
    except (LookupError, TypeError, ValueError):
        return {}
    return part if isinstance(part, dict) else {}


def key_of(mapping: Node, step: object) -> Hashable:
    """The real key behind one of the view's. The validator also reports keys made of digits as numbers."""
    assert isinstance(mapping.value, dict)
    if isinstance(step, str) and step in mapping.value:
        return step
    for key in mapping.value:
        seen = view_key(key)
        if seen == str(step) or (isinstance(step, int) and seen.lstrip("+0") == str(step).lstrip("0") and seen):
            found: Hashable = key
            return found
    return str(step)


class _Locator:
    def __init__(self, schema: Schema, root: Node) -> None:
        self._definition = schema.definition
        self._root = root

    def locate(self, errors: Iterable[ValidationError]) -> Iterator[Failure]:
        for error in errors:
            failure = self._failure(error)
            if _is_undecidable(failure):
                continue
            if "context" in failure.details and error.kind.name != "oneOfMultipleValid":
                yield from self._nearest_branch(failure)
            else:
                yield failure

    def _failure(self, error: ValidationError) -> Failure:
        node = self._root
        steps: list[Hashable] = []
        subschema = follow(self._definition, error.schema_path[:-1])
        for step in error.instance_path:
            if not (node.is_mapping or node.is_list):  # Inside the stand-in for a date.
                return Failure(node, "type", {"types": ["array"]}, {}, tuple(steps))
            key = key_of(node, step) if node.is_mapping else step
            steps.append(view_key(key) if node.is_mapping else step)
            node = node[key]
        keyword = _KEYWORDS.get(error.kind.name, error.kind.name)
        details: dict[str, Any] = dict(error.kind.as_dict())
        if keyword == "falseSchema" and error.schema_path[-1:] == ["additionalProperties"] and node.is_mapping:
            keyword, details = (
                "additionalProperties",
                {"unexpected": [view_key(e.key) for e in node.entries()]},
            )
        return Failure(node, keyword, details, subschema, tuple(steps), error.schema_path[:-1])

    def _nearest_branch(self, union: Failure) -> list[Failure]:
        """Explain an `anyOf` or `oneOf` by the one branch that the author was most likely writing."""
        branches = [list(self.locate(errors)) for errors in union.details["context"]]
        if not all(branches):
            return [] if holds_unknown(union.node.value) else [union]
        if union.annotation("x-message"):
            return [union]
        depth = len(union.steps)
        fitting = [b for b in branches if not any(f.keyword == "type" and len(f.steps) == depth for f in b)]
        if not fitting:
            types = [name for b in branches for f in b if f.keyword == "type" for name in f.types]
            details = {"types": list(dict.fromkeys(types)), "alternatives": True}
            return [union._replace(keyword="type", details=details)]
        tags = [
            next((f for f in b if f.keyword in ("const", "enum") and len(f.steps) <= depth + 1), None) for b in fitting
        ]
        if len(tags) > 1 and all(tag and tags[0] and tag.steps == tags[0].steps for tag in tags):
            options = [option for tag in tags if tag for option in allowed_values(tag)]
            assert tags[0]
            return [tags[0]._replace(keyword="enum", details={"options": options})]
        ranked = zip(tags, fitting, strict=True)
        return min(ranked, key=lambda branch: (branch[0] is not None, len(branch[1])))[1]


def allowed_values(failure: Failure) -> list[object]:
    details = failure.details
    return list(details["options"]) if "options" in details else [details.get("expected_value")]


def _is_undecidable(failure: Failure) -> bool:
    node = failure.node
    if node.is_unknown:
        return failure.keyword != "falseSchema"  # A forbidden key is wrong whatever its value.
    if failure.keyword in _NEED_EVERY_ENTRY:
        return not node.is_complete
    is_judged_whole = failure.keyword in _JUDGE_WHOLE_VALUE and not _allows_only_scalars(failure)
    return is_judged_whole and holds_unknown(node.value)


def _allows_only_scalars(failure: Failure) -> bool:
    is_choice = failure.keyword in ("enum", "const")
    return is_choice and not any(isinstance(option, dict | list) for option in allowed_values(failure))
