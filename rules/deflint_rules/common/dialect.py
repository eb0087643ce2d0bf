"""The base of the built-in dialects, whose folders all have one shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from deflint.api import Definition, Dialect, File, Reference, Rule, rules_below


class BuiltIn(Dialect):
    """Takes `load`, `references` and `rules` from the modules of its folder, each on first use."""

    def load(self, file: File) -> Iterable[Definition]:
        definitions: Iterable[Definition] = import_module(f"{self.__module__}.loading").load(file)
        return definitions

    def references(self, definition: Definition) -> Iterable[Reference]:
        references: Iterable[Reference] = import_module(f"{self.__module__}.references").references(definition)
        return references

    def rules(self) -> Sequence[Rule]:
        return rules_below(f"{self.__module__}.rules")
