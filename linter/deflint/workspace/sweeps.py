"""Go through many files for the few that matter, at little more than the cost of reading those with the suffix."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from deflint.model.dialect import Dialect
    from deflint.model.files import File
    from deflint.workspace.discovery import Folder
    from deflint.workspace.recognition import Recognition

_MOST_KEPT = 2**25
"""So many characters stay in memory for the next sweep."""


class Query(NamedTuple):
    """A file's own path and text decide whether it fits, so the answer holds for every file that is unchanged."""

    below: str
    words: tuple[str, ...]
    """If there are any, a file needs one of them."""
    suffixes: tuple[str, ...] = ()
    dialect: str = ""
    """In place of suffixes: the files that this dialect may recognise, or that are assigned to it."""


class Sweeper:
    def __init__(self, project: Recognition) -> None:
        self._project = project
        self._room = _MOST_KEPT

    def find(self, query: Query) -> list[File]:
        """None of them is ignored or excluded. After a sweep of a related source, only what differs is read."""
        project = self._project
        source, key = project.source, (project.root, query)
        if key not in source.sweeps:
            found = list(self._among_all(query))
            source.sweeps[key] = [file.path for file in found], source.differences
            return found
        paths, differed = source.sweeps[key]
        changed = {*differed, *source.differences}
        if any(source.kind(path) == "folder" for path in changed):
            return list(self._among_all(query))
        found = [file for path in paths if path not in changed and (file := project.file(path)).is_file]
        for file in map(project.file, sorted(changed)):
            is_below = project.file(query.below) in file.ancestors()
            if is_below and (folder := project.discovery.reach(file.parent)) and file.name in folder.entries:
                found += self._among(query, folder, [file.name])
        return found

    def _among_all(self, query: Query) -> Iterator[File]:
        for folder in self._project.discovery.below(self._project.file(query.below)):
            yield from self._among(query, folder, folder.entries)

    def _among(self, query: Query, folder: Folder, names: Iterable[str]) -> Iterator[File]:
        prefix, entries, settings, kept = folder
        dialect = settings.catalog.dialects.get(query.dialect)
        suffixes, listed_file = dialect.suffixes if dialect else query.suffixes, self._project.listed_file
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
        text = file.text
        if (not words or any(map(text.__contains__, words))) and (not dialect or dialect.may_recognise(file)):
            return True
        self._room -= len(text)
        if self._room < 0:
            file.release()
        return False
