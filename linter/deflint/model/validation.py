"""The outcome of checking a definition's shape."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from deflint.model.nodes import Node
from deflint.model.problems import Problem

JsonSchema = Mapping[str, Any]
"""A JSON Schema as plain data."""


class Validation:
    """The outcome of a check, which rules can also ask in order not to report a mistake again."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._misspelt: set[tuple[object, ...]] = set()
        self._faulty: set[tuple[object, ...]] = set()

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

    def is_misspelt(self, mapping: Node, key: Hashable) -> bool:
        """Whether another key of the mapping has been reported as a misspelling of this one."""
        return (mapping.document, mapping.path, key) in self._misspelt

    def is_faulty(self, node: Node) -> bool:
        """Whether something has been reported at or below the node."""
        return (node.document, node.path) in self._faulty
