"""Decide which definitions a run judges, given the files and folders that were named."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from deflint.base.errors import UsageError
from deflint.base.paths import find_root
from deflint.base.source import Kind, Source
from deflint.config import Options, Settings
from deflint.config.catalog import unread_frameworks
from deflint.config.finder import SettingsFinder
from deflint.model.dialect import Definition
from deflint.model.files import File
from deflint.model.findings import Unchecked
from deflint.workspace import Workspace


def open_projects(paths: Sequence[str], options: Options, source: Source) -> dict[Workspace, list[File]]:
    """Group the named paths by project. Raises UsageError for a path that cannot be checked."""
    finder = SettingsFinder(options)
    roots: dict[str, str] = {}
    projects: dict[str, Workspace] = {}
    named: dict[Workspace, list[File]] = {}
    for path in paths:
        folder, name = os.path.split(os.path.abspath(path))
        absolute = os.path.join(source.resolve(folder), name) if path and "\0" not in path else ""
        kind = source.kind(absolute)
        if kind == "link" and (kind := source.kind(source.resolve(absolute))) == "folder":
            absolute = source.resolve(absolute)
        if obstacle := _obstacle(absolute, kind, source):
            raise UsageError(f"{path}: {obstacle}")
        start = absolute if kind == "folder" else os.path.dirname(absolute)
        root = roots.get(start) or roots.setdefault(start, find_root(start, is_folder=True))
        project = projects.get(root) or projects.setdefault(root, Workspace(root, source, finder))
        if (file := project.file(absolute)).is_absent:  # The disk has taken it in the wrong case.
            raise UsageError(f"{path}: no such file or folder")
        named.setdefault(project, []).append(file)
    return named


def _obstacle(path: str, kind: Kind | None, source: Source) -> str | None:
    if kind is None:
        return "no such file or folder"
    if kind == "unfetched":
        return "not checked out"
    if kind == "unreachable":
        return f"cannot be read: {os.strerror(errno.EACCES)}"
    if kind not in ("file", "folder"):
        return "not a regular file or a folder" + (" (a symlink loop)" if kind == "link" else "")
    if kind == "folder":
        try:
            source.entries(path)
        except OSError as error:
            return f"cannot be read: {error.strerror}"
    return None


def _reopen(root: str, source: Source, options: Options, paths: Sequence[str]) -> RunScope:
    project = Workspace(root, source, SettingsFinder(options))
    return RunScope(project, [*map(project.file, paths)])


class Work(NamedTuple):
    own: list[Definition]
    """In the entries and named files, or loaded by those."""
    affected: list[Definition]
    """Of these, only what a named file breaks is reported."""
    loaded_by_others: list[str]
    unchecked: list[Unchecked]


class RunScope:
    """The files of a run. `candidates` were named or lie below a named folder, and those recognised are entries."""

    def __init__(self, project: Workspace, named: Sequence[File]) -> None:
        self.project = project
        self._options = project.settings.options
        self._named = [file for file in dict.fromkeys(named) if not self._is_forced_out(file)]
        self.named_files = [file for file in self._named if not file.is_folder]
        self._covers_root = any(file.path == project.root for file in self._named)
        for file in self.named_files:
            self._prepare(file)
        self._explicit = set(self.named_files)
        self._listed: dict[File, tuple[Settings, Callable[[File], bool]]] = {}
        for folder in (file for file in self._named if file.is_folder):
            for file, settings, is_skipped in project.discovery.walk(folder):
                if file not in self._listed or not is_skipped(file):
                    self._listed[file] = settings, is_skipped
        self.candidates = list(dict.fromkeys([*self.named_files, *self._listed]))
        self._links: dict[File, list[File]] = {}
        for file in self.candidates:
            if file.real is not file:
                self._links.setdefault(file.real, []).append(file)
        project.include(self._unskipped, is_everything=self._covers_root)

    def __reduce__(self) -> tuple[object, ...]:
        """A spawned process opens the project for itself."""
        options = self._options._replace(dialect_options=dict(self._options.dialect_options))
        return _reopen, (self.project.root, self.project.source, options, [file.path for file in self._named])

    def _is_forced_out(self, file: File) -> bool:
        discovery = self.project.discovery
        return self._options.force_exclude and (discovery.is_dependency(file) or discovery.is_excluded(file))

    def _prepare(self, file: File) -> None:
        if file.is_outside:
            self.project.notice(f"{file.project_path}: skipped, because it links out of the project")
        elif (defect := file.defect) and defect.tag == "unreadable":
            raise UsageError(f"{file.project_path}: {defect.message}")
        elif self._options.dialect:
            dialect = self.project.settings_for(file).catalog.dialect(self._options.dialect)
            if file.suffix != ".py" or file.suffix in dialect.suffixes:  # Else it can only be code that agents name.
                self.project.assign(file, dialect)

    def _unskipped(self) -> list[File]:
        if self._covers_root and len(self._named) == 1:
            return []  # A search finds them all.
        return [file for file in self.candidates if file in self._explicit or not self._listed[file][1](file)]

    def is_entry(self, file: File) -> bool:
        if file in self._explicit:
            return self.project.dialect_of(file) is not None
        if file not in self._listed:
            return False
        settings, is_skipped = self._listed[file]
        # Patterns cost more than a glance at the file, and few files get past the glance.
        dialects = self.project.dialects_of(file, settings)
        return bool(dialects) and self._options.dialect in (None, dialects[0].name) and not is_skipped(file)

    def is_target(self, file: File) -> bool:
        """Whether the file, or a link to it, is an entry or was named."""
        return any(one in self._explicit or self.is_entry(one) for one in (file, *self._links.get(file, ())))

    def hides(self, file: File) -> bool:
        """Whether a file that was only loaded is excluded. Naming something excluded lifts that around it."""
        is_excluded = not self.is_target(file) and self.project.discovery.is_excluded(file)
        return is_excluded and not file.path.startswith(self._exempt)

    @cached_property
    def _exempt(self) -> tuple[str, ...]:
        excluded = filter(self.project.discovery.is_excluded, self._named)
        return tuple(os.path.join(file.path if file.is_folder else file.parent.path, "") for file in excluded)

    def definitions(self, batch: Sequence[File]) -> Work:
        """What some of the candidates call for."""
        entries, unchecked = [], []
        for file in batch:
            if self.is_entry(file):
                entries.append(file)
            if file.suffix in (".py", ".ipynb") and not self._options.dialect:
                unchecked += self._unchecked(file)
        loaders = self._loaders([*filter(self._explicit.__contains__, batch), *(() if self._covers_root else entries)])
        others = dict.fromkeys(other for found in loaders.values() for other in found)
        reached = self._load(other for other in others if not self.is_entry(other) and not self.hides(other))
        own = self._with_loaded(
            [
                *(found for file in entries for found in self.project.load(file)),
                *(found for found in reached if self.is_target(found.file)),
            ]
        )
        settled = set(own)
        affected = [found for found in reached if found not in settled]
        return Work(own, affected, [file.path for file in loaders], unchecked)

    def _unchecked(self, file: File) -> list[Unchecked]:
        """The frameworks that a candidate uses, and that no dialect reads there."""
        settings, is_skipped = self._listed.get(file) or (self.project.settings_for(file), None)
        frameworks = unread_frameworks()(file, settings.catalog.dialects.values())
        if not frameworks or (file not in self._explicit and is_skipped and is_skipped(file)):
            return []
        return [Unchecked(file.path, file.project_path, framework) for framework in frameworks]

    def _loaders(self, files: Iterable[File]) -> dict[File, list[File]]:
        """For each of the files that others may load, those others."""
        found: dict[File, list[File]] = {}
        for file in dict.fromkeys(files):
            for dialect in () if file.is_outside else self.project.settings_for(file).catalog.dialects.values():
                if self._options.dialect in (None, dialect.name):
                    for other in self.project.guard(
                        file, f"search by {dialect.name}", partial(dialect.dependents, file)
                    ):
                        found.setdefault(file, []).append(other)
        return found

    def _load(self, files: Iterable[File]) -> list[Definition]:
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
