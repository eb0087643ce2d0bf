"""Go through many files for the few that matter, at little more than the cost of reading those with the suffix."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from deflint.config import FILE_NAMES

if TYPE_CHECKING:
    from deflint.model.dialect import Dialect
    from deflint.model.files import File
    from deflint.workspace.discovery import Folder
    from deflint.workspace.recognition import Recognition


class Query(NamedTuple):
    """A file's own path and text decide whether it fits, so the answer holds for every file that is unchanged."""

    below: str
    words: tuple[str, ...]
    """If there are any, a file needs one of them in its name or text."""
    suffixes: tuple[str, ...] = ()
    dialect: str = ""
    """The files that this dialect may recognise, by default with any of its suffixes, or that are assigned to it."""


class FileSearch:
    def __init__(self, project: Recognition) -> None:
        self._project = project
        self.checks_everything = False
        """Whether the run walks the whole project in any case."""

    def find(self, query: Query) -> list[File]:
        """The files that fit, less the ignored and excluded. After a related source, only what differs is read."""
        project = self._project
        source, key = project.source, (project.root, query)
        if key not in source.searches:
            shortlist = self._shortlist(query)
            found = list(self._below(query, query.below) if shortlist is None else self._at(query, shortlist))
            source.searches[key] = [file.path for file in found], source.differences
            return found
        paths, differed = source.searches[key]
        return list(self._at(query, {*paths, *differed, *source.differences}))

    def _shortlist(self, query: Query) -> Collection[str] | None:
        """Settings can assign a file with any suffix to a dialect, so those that might are searched for too."""
        project = self._project
        if self.checks_everything or not query.words or query.below != project.root:
            return None
        if not query.dialect:
            return project.source.shortlist(project.root, query.suffixes, query.words)
        settings = project.settings.for_folder(project.root)
        if settings.assigns_dialects or query.dialect not in settings.catalog.dialects:
            return None
        endings = (*(query.suffixes or settings.catalog.dialects[query.dialect].suffixes), *FILE_NAMES)
        found = project.source.shortlist(project.root, endings, (*query.words, "dialect"))
        folders = (project.discovery.reach(project.file(p).parent) for p in found or () if p.endswith(FILE_NAMES))
        return None if any(folder and folder.settings.assigns_dialects for folder in folders) else found

    def _at(self, query: Query, paths: Iterable[str]) -> Iterable[File]:
        """The files that fit among some paths, and below the folders among them."""
        project, top = self._project, os.path.join(query.below, "")
        names: dict[str, list[str]] = {}
        for path in sorted(paths):
            if top.startswith(os.path.join(path, "")):
                return self._below(query, query.below)
            if path.startswith(top):
                parent, name = os.path.split(path)
                names.setdefault(parent, []).append(name)
        found: list[File] = []
        for parent, own in names.items():
            if folder := project.discovery.reach(project.file(parent)):
                found += self._among(query, folder, folder.entries.keys() & own)
                found += (
                    file for name in own if folder.admits(name) for file in self._below(query, folder.prefix + name)
                )
        return dict.fromkeys(found)

    def _below(self, query: Query, top: str) -> Iterator[File]:
        for folder in self._project.discovery.below(self._project.file(top)):
            yield from self._among(query, folder, folder.entries)

    def _among(self, query: Query, folder: Folder, names: Collection[str]) -> Iterator[File]:
        prefix, entries, settings, kept, _ = folder
        dialect = settings.catalog.dialects.get(query.dialect)
        suffixes, listed_file = query.suffixes or (dialect.suffixes if dialect else ()), self._project.listed_file
        assigned = set()
        if dialect and settings.assigns_dialects:
            assigned = {name for name in names if settings.assigned_dialect(prefix + name) == dialect.name}
        for name in [name for name in names if name.lower().endswith(suffixes) or name in assigned]:
            file = listed_file(prefix + name, name, entries[name])
            if self._fits(file, query.words, None if name in assigned else dialect):
                is_listed = file.suffix in suffixes or name in assigned
                if is_listed and file.is_file and not kept.skips_file(file):
                    yield file

    def _fits(self, file: File, words: tuple[str, ...], dialect: Dialect | None) -> bool:
        if not words and not dialect:
            return True
        has_word = not words or any(map(file.text.__contains__, words)) or any(map(file.name.__contains__, words))
        return has_word and (not dialect or dialect.may_recognise(file))
