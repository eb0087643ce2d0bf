"""The base of the built-in dialects, whose folders all have one shape."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from importlib import import_module

from deflint.api import Definition, Dialect, File, Rule, rules_in


class BuiltIn(Dialect):
    """Takes `load` from its folder's `loading`, and its rules from the modules in `rules`, each on first use."""

    def load(self, file: File) -> Iterable[Definition]:
        definitions: Iterable[Definition] = import_module(f"{self.__module__}.loading").load(file)
        return definitions

    def rules(self) -> Sequence[Rule]:
        return rules_below(f"{self.__module__}.rules")


def rules_below(package: str) -> list[Rule]:
    """The rules of every module in a package."""
    names = sorted(name[:-3] for name in os.listdir(import_module(package).__path__[0]) if name.endswith(".py"))
    return rules_in(*(import_module(f"{package}.{name}") for name in names if name != "__init__"))
