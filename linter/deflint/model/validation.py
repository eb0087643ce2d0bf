"""The outcome of checking a definition's shape."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from deflint.model.nodes import Node
from deflint.model.problems import KeyPath, Problem

JsonSchema = Mapping[str, Any]
"""A JSON Schema as plain data."""
KeyTests = Mapping[str, Callable[[Node], bool]]


class Validation:
    """The outcome of a check, which rules can also ask in order not to report a mistake again."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._misspelt: set[tuple[object, ...]] = set()
        self._faulty: set[tuple[object, ...]] = set()
        self._shapes: dict[tuple[object, KeyPath], dict[Callable[[KeyPath], KeyTests], None]] = {}

    def add(self, problem: Problem, node: Node, meant: Hashable = None) -> None:
        """Record a problem about a node. `meant` is the key of which the node's own is a misspelling."""
        self.problems.append(problem)
        self._faulty.update((node.document, node.path[:depth]) for depth in range(len(node.path) + 1))
        if meant is not None:
            self._misspelt.add((node.document, node.path[:-1], meant))

    def extend(self, other: Validation) -> None:
        """Take in the outcome of another check."""
        self.problems += other.problems
        self._misspelt |= other._misspelt
        self._faulty |= other._faulty
        for place, shapes in other._shapes.items():
            self._shapes[place] = self._shapes.get(place, {}) | shapes

    def _note_shape(self, node: Node, keys_at: Callable[[KeyPath], KeyTests]) -> None:
        self._shapes[node.document, node.path] = {keys_at: None}

    def legal_keys(self, mapping: Node) -> KeyTests:
        """The keys that the schemas of this check know in a mapping, each with a test of an entry's value."""
        path, found = mapping.path, dict[str, Callable[[Node], bool]]()
        for depth in range(len(path) + 1):
            for keys_at in self._shapes.get((mapping.document, path[:depth]), ()):
                found |= keys_at(path[depth:])
        return found

    def is_misspelt(self, mapping: Node, key: Hashable) -> bool:
        """Whether another key of the mapping has been reported as a misspelling of this one."""
        return (mapping.document, mapping.path, key) in self._misspelt

    def is_faulty(self, node: Node) -> bool:
        """Whether something has been reported at or below the node."""
        return (node.document, node.path) in self._faulty
