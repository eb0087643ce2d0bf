"""What the definitions of one package can see of each other."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property
from typing import Generic, TypeVar

from deflint.api import File, Project
from deflint_rules.objectstack.analysis.versions import package_of
from deflint_rules.objectstack.recognition import TYPESCRIPT_SUFFIXES, has_config

_NAMING = r"""(?i)name["']?[ \t]*[:=][ \t]*["'`]?([a-z_][a-z0-9_]*)"""


R = TypeVar("R")


class Package(Generic[R]):
    def __init__(self, folder: File) -> None:
        self.folder = folder
        self.has_stack = has_config(folder)
        """Whether it is a whole project, so that its actions and tools are in view."""
        self.records: dict[tuple[str, str], list[R]] = {}
        """By kind and name."""

    @cached_property
    def tools(self) -> list[str]:
        return [name for kind, name in self.records if kind == "tool"]

    @cached_property
    def _names(self) -> dict[str, list[File]]:
        """Where each word is given as a name. Code can register a tool or an action in any way it likes."""
        found: dict[str, list[File]] = {}
        for file in self.folder.project.derive(_files_by_package).get(self.folder, ()):
            for name in set(re.findall(_NAMING, file.text)):
                found.setdefault(name, []).append(file)
        return found

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self._names)

    def files_naming(self, name: str) -> list[File]:
        return self._names.get(name, [])

    def names_something_from(self, prefix: str) -> bool:
        index = bisect_left(self._sorted_names, prefix)
        return any(name.startswith(prefix) for name in self._sorted_names[index : index + 1])


def _files_by_package(project: Project) -> dict[File, list[File]]:
    found: dict[File, list[File]] = {}
    for file in project.files_with_suffix(*TYPESCRIPT_SUFFIXES, ".js", ".mjs", ".json", ".yaml", ".yml"):
        found.setdefault(file.parent.derive(package_of), []).append(file)
    return found
