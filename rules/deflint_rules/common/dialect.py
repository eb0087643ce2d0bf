"""The base of the built-in dialects, whose folders all have one shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from deflint.api import Definition, Dialect, File, Rule, rules_below


class BuiltIn(Dialect):
    """Takes `load` from its folder's `loading`, and its rules from the modules in `rules`, each on first use."""

    def load(self, file: File) -> Iterable[Definition]:
        definitions: Iterable[Definition] = import_module(f"{self.__module__}.loading").load(file)
        return definitions

    def rules(self) -> Sequence[Rule]:
        return rules_below(f"{self.__module__}.rules")
