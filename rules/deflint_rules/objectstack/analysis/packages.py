"""What the definitions of one package can see of each other."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cached_property
from typing import Generic, TypeVar

from deflint.api import File
from deflint_rules.objectstack.analysis.versions import package_of
from deflint_rules.objectstack.recognition import TYPESCRIPT_SUFFIXES, has_config

ACTION = "action_"
_SUFFIXES = (*TYPESCRIPT_SUFFIXES, ".js", ".mjs", ".json", ".yaml", ".yml")
_BULKY = 2**16
"""From this length, a search for each wanted name is quicker than listing those in a file."""
_NAMING = r"""[Nn](?:ame|AME)["']?[ \t]*[:=][ \t]*["'`]?([A-Za-z_][A-Za-z0-9_]*)"""

R = TypeVar("R")


class Package(Generic[R]):
    def __init__(self, folder: File) -> None:
        self.folder = folder
        self.has_stack = has_config(folder)
        """Whether it is a whole project, so that its actions and tools are in view."""
        self.records: dict[tuple[str, str], list[R]] = {}
        """By kind and name."""
        self.listed: set[str] = set()
        """The tools that its skills list."""

    @cached_property
    def tools(self) -> list[str]:
        return [name for kind, name in self.records if kind == "tool"]

    def files(self, holding: Collection[str] = ()) -> list[File]:
        found = self.folder.project.files_with_suffix(*_SUFFIXES, below=self.folder, holding=holding)
        return [file for file in found if file.parent.derive(package_of) is self.folder]

    @cached_property
    def _names(self) -> dict[str, list[File]]:
        """Where each listed word is given as a name. Code can register a tool or an action in any way it likes."""
        wanted = {*self.listed, *(name.removeprefix(ACTION) for name in self.listed)}
        prefixes = [name[:-1] for name in wanted if name.endswith("*")]
        found: dict[str, list[File]] = {}
        for file in self.files({name.removesuffix("*") for name in wanted}):
            text = file.text
            if len(text) > _BULKY and not any(name.removesuffix("*") in text for name in wanted):
                continue
            names = set(re.findall(_NAMING, text))
            lines = "\n".join(["", *names]) if prefixes else ""
            for name in (*(names & wanted), *(f"{prefix}*" for prefix in prefixes if f"\n{prefix}" in lines)):
                found.setdefault(name, []).append(file)
        return found

    def files_naming(self, name: str) -> list[File]:
        """The files that have a name or pattern that a skill lists, or the action that it stands for."""
        return self._names.get(name, [])
