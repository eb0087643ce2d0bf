"""Decide which definitions a run judges, given the files and folders that were named."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from deflint.dialect import Definition
from deflint.errors import UsageError
from deflint.files import File
from deflint.project import Project, find_root
from deflint.settings import Options
from deflint.settings.finder import SettingsFinder
from deflint.source import Source


def open_projects(paths: Sequence[str], options: Options, source: Source) -> dict[Project, list[File]]:
    """Group the named paths by project. Raises UsageError for a path that cannot be checked."""
    finder = SettingsFinder(options)
    roots: dict[str, str] = {}
    projects: dict[str, Project] = {}
    named: dict[Project, list[File]] = {}
    for path in paths:
        folder, name = os.path.split(os.path.abspath(path))
        absolute = os.path.join(source.resolve(folder), name) if path and "\0" not in path else ""
        kind = source.kind(absolute)
        if kind == "link" and (kind := source.kind(source.resolve(absolute))) == "folder":
            absolute = source.resolve(absolute)
        if kind is None:
            raise UsageError(f"{path}: no such file or folder")
        if kind not in ("file", "folder"):
            raise UsageError(f"{path}: not a regular file or a folder" + (" (a symlink loop)" * (kind == "link")))
        start = absolute if kind == "folder" else os.path.dirname(absolute)
        root = roots.get(start) or roots.setdefault(start, find_root(start, is_folder=True))
        project = projects.get(root) or projects.setdefault(root, Project(root, source, finder))
        named.setdefault(project, []).append(project.file(absolute))
    return named


class Scope:
    """`entries` are the recognised files among those named or below a named folder."""

    def __init__(self, project: Project, named: Sequence[File]) -> None:
        self.project = project
        self._options = project.settings.options
        self._covers_root = any(file.path == project.root for file in named)
        wanted = [file for file in dict.fromkeys(named) if not self._is_forced_out(file)]
        self.named_files = [file for file in wanted if not file.is_folder]
        for file in self.named_files:
            self._prepare(file)
        found = [file for folder in wanted if folder.is_folder for file in self._in_folder(folder)]
        self.entries = list(dict.fromkeys([*filter(project.dialect_of, self.named_files), *found]))
        project.named = self.entries
        self.targets = {file.real for file in (*self.named_files, *self.entries)}
        self.loaded_by_others: set[File] = set()
        self._named = wanted

    def hides(self, file: File) -> bool:
        """Whether a file that was only loaded is excluded. Naming something excluded lifts that around it."""
        return (
            file not in self.targets
            and self.project.discovery.is_excluded(file)
            and not file.path.startswith(self._exempt)
        )

    @cached_property
    def _exempt(self) -> tuple[str, ...]:
        excluded = filter(self.project.discovery.is_excluded, self._named)
        return tuple(os.path.join(file.path if file.is_folder else file.parent.path, "") for file in excluded)

    def _is_forced_out(self, file: File) -> bool:
        discovery = self.project.discovery
        return self._options.force_exclude and (discovery.is_dependency(file) or discovery.is_excluded(file))

    def _prepare(self, file: File) -> None:
        if file.is_outside:
            self.project.notices.append(f"{file.project_path}: skipped, because it links out of the project")
        elif (defect := file.defect) and defect.tag == "unreadable":
            raise UsageError(f"{file.project_path}: {defect.message}")
        elif self._options.dialect:
            self.project.assign(file, self.project.settings_for(file).catalog.dialect(self._options.dialect))

    def _in_folder(self, folder: File) -> Iterator[File]:
        for file in self.project.recognised_in(folder):
            dialect = self.project.dialect_of(file)
            if dialect and self._options.dialect in (None, dialect.name):
                yield file

    def definitions(self, files: Iterable[File]) -> list[Definition]:
        """The definitions in the files, and all that those load."""
        return self._with_loaded(definition for file in files for definition in self.project.load(file))

    def _with_loaded(self, definitions: Iterable[Definition]) -> list[Definition]:
        found = list(dict.fromkeys(definitions))
        seen = set(found)
        for definition in found:  # The list grows as it is walked.
            for loaded in self.project.guard(definition.file, "following references", definition.loads):
                if loaded not in seen:
                    seen.add(loaded)
                    found.append(loaded)
        return found

    def dependents(self) -> tuple[list[Definition], list[Definition]]:
        """From files that load the named ones: what lies in named files, and what may be broken by them."""
        if self._covers_root and not self.named_files:
            return [], []
        entries = set(self.entries)
        others: dict[File, None] = {}
        for file in dict.fromkeys([*self.named_files, *self.entries]):
            for dialect in self.project.settings_for(file).catalog.dialects.values():
                if self._options.dialect not in (None, dialect.name) or file.is_outside:
                    continue
                for other in self.project.guard(file, f"search by {dialect.name}", partial(dialect.dependents, file)):
                    self.loaded_by_others.add(file)
                    if other not in entries and not self.hides(other):
                        others[other] = None
        reached, targets = self.definitions(others), self.targets
        own = self._with_loaded(definition for definition in reached if definition.file in targets)
        settled = set(own)
        return own, [definition for definition in reached if definition not in settled]
