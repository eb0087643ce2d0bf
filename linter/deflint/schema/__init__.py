"""Check a node against a JSON Schema and say what is wrong once per mistake.

These annotations steer the wording. Validators elsewhere ignore them.

`x-rule`, `x-level`, `x-message`, `x-help`
    The tag, level, expectation ("must be ...") and help for failures of the subschema's own keywords.
    Each is one string, or a mapping from keyword to string. For `required`, the message is used whole.
`x-aliases`
    Usual wrong keys or enum values, mapped to the right one.
`x-hints`
    Wrong keys or enum values, mapped to a help text that takes the place of a guess and its fix.
`x-open`
    On a mapping that tolerates unknown keys: `near-miss` reports misspellings of known keys
    (tag `misspelt-key`), and `report` warns of every unknown key (tag `unknown-key`).
`x-depends`
    On a `then`: the keys that its condition reads. If one is misspelt, nothing is reported missing.
`x-string-keys`
    The mapping's keys must be strings.
`x-unit`
    What a number counts, where its key does not say: `seconds`, `milliseconds`, `megabytes` and so on.
`x-strict`
    The value is not coerced.

Write a tagged union as `if`/`then` on its tag, so that only the chosen branch is ever explained.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from deflint.base.postponing import postponed
from deflint.model.nodes import Node
from deflint.model.problems import KeyPath
from deflint.model.validation import JsonSchema, KeyTests, Validation
from deflint.schema.view import STRING_KEYS, json_view

if TYPE_CHECKING:
    import jsonschema_rs

Coerce = Callable[[object, Sequence[str]], object]
"""Given a value and the JSON types wanted, what the framework converts it to, or MISSING."""


class Schema:
    """A JSON Schema (draft 2020-12 unless it says otherwise). A `$ref` is never fetched."""

    def __init__(self, definition: JsonSchema, coerce: Coerce | None = None) -> None:
        self.definition = definition
        self.coerce = coerce
        self._for_values: dict[int, Schema] = {}
        self._keys: dict[KeyPath, KeyTests] = {}

    @cached_property
    def validator(self) -> jsonschema_rs.Validator:
        """Raises ValueError if the definition is not a usable schema."""
        with postponed("email.utils", parsedate_to_datetime=str):  # It parses the date of its own build.
            import jsonschema_rs

        try:
            return jsonschema_rs.validator_for(_enforce_annotations(self.definition, {}), offline=True)
        except jsonschema_rs.ReferencingError as error:
            raise ValueError(str(error)) from None

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every property name anywhere in the schema."""
        words: set[str] = set()
        pending: list[Any] = [self.definition]
        while pending:
            part = pending.pop()
            if isinstance(part, dict):
                words.update(part["properties"] if isinstance(part.get("properties"), dict) else ())
                pending += part.values()
            elif isinstance(part, list):
                pending += part
        return frozenset(words)

    def _of_values(self, part: JsonSchema) -> Schema:
        """The schema of a mapping whose values are held to a part of this one."""
        if id(part) not in self._for_values:
            shared = {
                key: self.definition[key] for key in ("$schema", "$defs", "definitions") if key in self.definition
            }
            self._for_values[id(part)] = Schema({**shared, "additionalProperties": part}, self.coerce)
        return self._for_values[id(part)]

    def check(self, node: Node, *, called: str = "") -> Validation:
        """`called` is what messages call the mapping, where its own label would not help."""
        if node.is_unknown or not node.exists:
            return Validation()
        view = json_view(node.value)
        if self.validator.is_valid(view):
            validation = Validation()
        else:
            from deflint.schema.explain import explain

            validation = explain(self, node, view, called)
        validation._note_shape(node, self._keys_at)
        return validation

    def _keys_at(self, path: KeyPath) -> KeyTests:
        # Every index leads to the same keys.
        if (steps := tuple(0 if isinstance(step, int) else step for step in path)) not in self._keys:
            from deflint.schema.placing import keys_at

            self._keys[steps] = keys_at(self, steps)
        return self._keys[steps]


def _enforce_annotations(part: Any, copies: dict[int, Any]) -> Any:
    """A copy in which the validator also fails on what the annotations ask to have reported."""
    if isinstance(part, list):
        return [_enforce_annotations(item, copies) for item in part]
    if not isinstance(part, dict) or id(part) in copies:
        return copies.get(id(part), part)
    copy = copies[id(part)] = {key: _enforce_annotations(value, copies) for key, value in part.items()}
    if "x-open" in part:
        copy["additionalProperties"] = False
    if "x-string-keys" in part:
        copy["propertyNames"] = STRING_KEYS
    return copy
