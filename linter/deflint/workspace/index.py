"""Questions about the whole project, and the memory that their answers hold."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from deflint.base.source import Source
from deflint.config.finder import SettingsFinder
from deflint.model.dialect import Definition
from deflint.model.files import File
from deflint.model.project import Project
from deflint.workspace.recognition import Recognition
from deflint.workspace.search import FileSearch, Query

T = TypeVar("T")

_PATH = attrgetter("path")
_MAX_WORDS = 16
"""Looking for more takes longer than the closer look that it would spare."""


class Index(Recognition):
    def __init__(self, root: str, source: Source, settings: SettingsFinder) -> None:
        super().__init__(root, source, settings)
        self.list_named: Callable[[], list[File]] = list
        self._search = FileSearch(self)
        self._kept: dict[Hashable, Any] = {}

    def include(self, list_named: Callable[[], list[File]], *, is_everything: bool = False) -> None:
        """Make searches find these files too. They are listed only if there is a search."""
        self.list_named, self._search.checks_everything = list_named, is_everything

    @cached_property
    def named(self) -> list[File]:
        return self.list_named()

    def derive(self, compute: Callable[[Project], T]) -> T:
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        result: T = self._kept[compute]
        return result

    def search(
        self, dialect: str, *, below: File | None = None, holding: Collection[str] = (), suffixes: tuple[str, ...] = ()
    ) -> Sequence[File]:
        query = self._query(below, holding)._replace(dialect=dialect, suffixes=suffixes)
        if query not in self._kept:
            searched = () if self._search.checks_everything else sorted(self._search.find(query), key=_walk_order)
            files = {file.real: file for file in (*searched, *_under(query.below, self._checked))}.values()
            mine = [file for file in files if any(found.name == dialect for found in self.dialects_of(file))]
            self._kept[query] = sorted(mine, key=_PATH)
        found_files: Sequence[File] = self._kept[query]
        return found_files

    def definitions(self, dialect: str) -> list[Definition]:
        return [found for file in self.search(dialect) for found in self.load(file) if found.dialect == dialect]

    def files_with_suffix(self, *suffixes: str, below: File | None = None, holding: Collection[str] = ()) -> list[File]:
        files = self._search.find(self._query(below, holding)._replace(suffixes=suffixes))
        return sorted(files, key=_walk_order)

    def _query(self, below: File | None, words: Collection[str]) -> Query:
        return Query(below.path if below else self.root, tuple(sorted(words)) if len(words) <= _MAX_WORDS else ())

    @cached_property
    def _checked(self) -> list[File]:
        """The recognised files among those that the run looks at anyway."""
        everything = self.recognised_in(self.file(self.root)) if self._search.checks_everything else ()
        files = {file.real: file for file in (*everything, *filter(self.dialect_of, self.named))}
        return sorted(files.values(), key=_PATH)

    def forget(self, *, even_indexes: bool = False) -> None:
        """Drop all that was parsed, to bound the memory of a long run. Not while an index holds on to it."""
        if self._kept and not even_indexes:
            return
        self._kept.clear()
        for file in self.holding:
            file.release(even_if_parsed=True)
        self.holding.clear()
        self._definitions.clear()


def _walk_order(file: File) -> tuple[list[str], str]:
    return file.parent.path.split(os.sep), file.name


def _under(folder: str, files: list[File]) -> list[File]:
    """The files below a folder, out of a list that is sorted by path."""
    prefix = os.path.join(folder, "")
    return files[bisect_left(files, prefix, key=_PATH) : bisect_left(files, f"{prefix}\U0010ffff", key=_PATH)]
