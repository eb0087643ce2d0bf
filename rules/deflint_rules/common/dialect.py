"""The base of the built-in dialects, whose folders all have one shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module

from deflint.api import Definition, Dialect, File, Rule


class BuiltIn(Dialect):
    """Takes `load` from its folder's `loading`, and `RULES` from its `rules`, each on first use."""

    def load(self, file: File) -> Iterable[Definition]:
        definitions: Iterable[Definition] = import_module(f"{self.__module__}.loading").load(file)
        return definitions

    def rules(self) -> Sequence[Rule]:
        rules: Sequence[Rule] = import_module(f"{self.__module__}.rules").RULES
        return rules
