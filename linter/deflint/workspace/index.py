"""Questions about the whole project, and the memory that their answers hold."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from deflint.base.source import Source
from deflint.config.finder import SettingsFinder
from deflint.model.dialect import Definition
from deflint.model.files import File
from deflint.model.project import Project
from deflint.workspace.recognition import Recognition

T = TypeVar("T")


class Index(Recognition):
    def __init__(self, root: str, source: Source, settings: SettingsFinder) -> None:
        super().__init__(root, source, settings)
        self.list_named: Callable[[], list[File]] = list
        self._kept: dict[Hashable, Any] = {}

    def include(self, list_named: Callable[[], list[File]]) -> None:
        """Make searches find these files too. They are listed only if there is a search."""
        self.list_named = list_named

    @cached_property
    def named(self) -> list[File]:
        return self.list_named()

    def derive(self, compute: Callable[[Project], T]) -> T:
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        result: T = self._kept[compute]
        return result

    def search(self, dialect: str) -> Sequence[File]:
        key = ("search", dialect)
        if key not in self._kept:
            files = {file.real: file for file in (*self._recognised, *self.named)}.values()
            mine = [file for file in files if (found := self.dialect_of(file)) and found.name == dialect]
            self._kept[key] = sorted(mine, key=lambda file: file.path)
        found_files: Sequence[File] = self._kept[key]
        return found_files

    def definitions(self, dialect: str) -> list[Definition]:
        return [definition for file in self.search(dialect) for definition in self.load(file)]

    def files_with_suffix(self, *suffixes: str) -> list[File]:
        walk = self.discovery.walk(self.file(self.root))
        return [
            file for file, _, is_skipped in walk if file.suffix in suffixes and file.is_file and not is_skipped(file)
        ]

    @cached_property
    def _recognised(self) -> list[File]:
        return list(self.recognised_in(self.file(self.root)))

    def forget(self) -> bool:
        """Drop all that was parsed, to bound the memory of a long run. Not while an index holds on to it."""
        if self._kept:
            return False
        for file in self.holding:
            file.release(even_if_parsed=True)
        self.holding.clear()
        self._definitions.clear()
        return True
