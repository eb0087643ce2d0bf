"""Which dialects each file belongs to, and the definitions in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from deflint.base.errors import UsageError
from deflint.base.source import Source
from deflint.config import Settings
from deflint.config.finder import SettingsFinder
from deflint.model.dialect import Definition, Dialect
from deflint.model.files import File
from deflint.model.project import Project
from deflint.workspace.discovery import Discovery
from deflint.workspace.log import Log

_SMALL = 2**16
"""Up to this length, what was parsed of an unrecognised file is kept, since a definition may yet name it."""


class Recognition(Log, Project):
    def __init__(self, root: str, source: Source, settings: SettingsFinder) -> None:
        Log.__init__(self)
        Project.__init__(self, root, source)
        self.settings = settings
        settings.roots.append(root)
        self.discovery = Discovery(self, settings)
        self._dialects: dict[File, Sequence[Dialect]] = {}
        self._definitions: dict[File, Sequence[Definition]] = {}

    def settings_for(self, file: File) -> Settings:
        return self.settings.for_folder(file.parent.path if self.contains(file.path) else self.root)

    def note_unreadable(self, file: File, why: str) -> None:
        """What git tracks is part of the project, so a run that cannot read it has no verdict. Raises UsageError."""
        if not self.discovery.is_excluded(file):
            if self.discovery.is_tracked(file):
                raise UsageError(f"{file.project_path}: {why}")
            super().note_unreadable(file, why)

    def assign(self, file: File, dialect: Dialect) -> None:
        self._dialects[file] = [dialect]

    def assigned_dialect(self, file: File) -> str | None:
        return self.settings_for(file).assigned_dialect(file.path)

    def dialects_of(self, file: File, settings: Settings | None = None) -> Sequence[Dialect]:
        if file not in self._dialects:
            self._dialects[file] = ()  # A dialect that asks about this file in turn gets an answer.
            self._dialects[file] = self._recognise(file, settings or self.settings_for(file))
        return self._dialects[file]

    def _recognise(self, file: File, settings: Settings) -> Sequence[Dialect]:
        if settings.assigns_dialects and (name := settings.assigned_dialect(file.path)):
            return [settings.catalog.dialects[name]] if file.is_file else ()
        candidates = settings.catalog.by_suffix.get(file.suffix)
        if not candidates or not file.is_file:
            return ()
        if (defect := file.defect) and defect.tag == "unreadable":
            return ()
        is_shared, found = file.suffix == ".py", []
        if is_shared and (only := settings.options.dialect):
            candidates = [dialect for dialect in candidates if dialect.name == only]
        for dialect in candidates:
            try:
                if dialect.recognise(file):
                    found.append(dialect)
                    if not is_shared:
                        break
            except UsageError:
                raise
            except Exception as error:
                self.record_crash(file, f"recognition by {dialect.name}", error)
        if not found and ((is_large := len(file.text) > _SMALL) or not is_shared):  # Python is often searched next.
            file.release(even_if_parsed=is_large)
        return found or ()

    def load(self, file: File) -> Sequence[Definition]:
        if file not in self._definitions:
            self._definitions[file] = [
                definition
                for dialect in self.dialects_of(file)
                for definition in self.guard(file, f"loading as {dialect.name}", partial(dialect.load, file))
            ]
        return self._definitions[file]

    def recognised_in(self, folder: File) -> Iterator[File]:
        """The recognised files below a folder, less those that are ignored or excluded."""
        for file, settings, is_skipped in self.discovery.walk(folder):
            if self.dialects_of(file, settings) and not is_skipped(file):
                yield file
