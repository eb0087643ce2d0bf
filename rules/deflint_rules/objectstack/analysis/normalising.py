"""Bring a definition's data into the form that its schema judges, whatever syntax it came in."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable

from deflint.api import JsonSchema, Node, Unknown, Yaml
from deflint_rules.objectstack.data.hints import Removal

_CORE = Yaml("1.2").resolver()
_JSON_SCALAR = re.compile(r"null|true|false|-?(0|[1-9][0-9]*)(\.[0-9]*)?([eE][-+]?[0-9]+)?")


def _resolve(text: str) -> object:
    """What js-yaml's JSON schema makes of a bare scalar. Unknown where its versions 4 and 5 differ."""
    value = _CORE(text)
    return value if isinstance(value, str) or _JSON_SCALAR.fullmatch(text) else Unknown(text)


YAML = Yaml("1.2", merge_keys=False, resolve=_resolve)


class Normalised:
    """The data without removed keys and `undefined`, and with one reading chosen for each doubtful YAML scalar."""

    def __init__(self, root: Node, schema: JsonSchema, undefined: Unknown | None) -> None:
        self._root = root
        self._schema = schema
        self._undefined = undefined
        self._is_yaml = root.document.syntax is YAML and not root.document.failed
        self.removed: list[tuple[Node, Removal]] = []
        self.doubtful: list[tuple[Node, object]] = []
        """Each with the reading that fits its key."""
        self.not_finite: list[Node] = []
        self.node = Node(root.document, (), self._normalise(root.value, schema, ()))

    def _normalise(self, value: object, shape: JsonSchema, path: tuple[Hashable, ...]) -> object:
        if "$ref" in shape:
            shape = self._schema["$defs"][shape["$ref"].rpartition("/")[2]]
        if isinstance(value, str):
            return value
        if isinstance(value, dict):
            return self._mapping(value, shape, path)
        if isinstance(value, list):
            return [self._normalise(item, shape.get("items", {}), (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, Unknown) and self._is_yaml:
            value = self._reading(value.text, shape, path)
        if isinstance(value, float) and not math.isfinite(value) and shape.get("type") in ("number", "integer"):
            self.not_finite.append(self._root.get(*path))
            return Unknown()
        return value

    def _mapping(self, value: dict[Hashable, object], shape: JsonSchema, path: tuple[Hashable, ...]) -> object:
        declared, removed = shape.get("properties", {}), shape.get("x-removed", {})
        others = shape.get("additionalProperties") or {}
        normalised = {}
        for key, item in value.items():
            is_undefined = item is not None and item is self._undefined
            if key in removed:
                if not (is_undefined and removed[key]["tolerates_undefined"]):
                    self.removed.append((self._root.get(*path, key), Removal(**removed[key])))
            elif not (is_undefined and key in declared):
                normalised[key] = self._normalise(item, declared.get(key, others), (*path, key))
        return normalised

    def _reading(self, text: str, shape: JsonSchema, path: tuple[Hashable, ...]) -> object:
        reading = text if "string" in shape.get("type", ()) else _CORE(text)
        if shape:
            self.doubtful.append((self._root.get(*path), reading))
        return reading
