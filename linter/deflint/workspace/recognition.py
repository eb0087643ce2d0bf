"""Which dialect each file belongs to, and the definitions in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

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
        self.discovery = Discovery(self, settings)
        self._dialects: dict[File, Dialect | None] = {}
        self._definitions: dict[File, Sequence[Definition]] = {}

    def settings_for(self, file: File) -> Settings:
        return self.settings.for_folder(file.parent.path if self.contains(file.path) else self.root)

    def assign(self, file: File, dialect: Dialect) -> None:
        self._dialects[file] = dialect

    def assigned_dialect(self, file: File) -> str | None:
        return self.settings_for(file).assigned_dialect(file.path)

    def dialect_of(self, file: File, settings: Settings | None = None) -> Dialect | None:
        if file not in self._dialects:
            self._dialects[file] = None  # A dialect that asks about this file in turn gets an answer.
            self._dialects[file] = self._recognise(file, settings or self.settings_for(file))
        return self._dialects[file]

    def _recognise(self, file: File, settings: Settings) -> Dialect | None:
        if settings.assigns_dialects and (name := settings.assigned_dialect(file.path)):
            return settings.catalog.dialects[name] if file.is_file else None
        candidates = settings.catalog.by_suffix.get(file.suffix)
        if not candidates or not file.is_file:
            return None
        if (defect := file.defect) and defect.tag == "unreadable":
            self.notice(f"{file.project_path}: skipped, because {defect.message}")
            return None
        for dialect in candidates:
            try:
                if dialect.recognise(file):
                    return dialect
            except UsageError:
                raise
            except Exception as error:
                self.record_crash(file, f"recognition by {dialect.name}", error)
        file.release(even_if_parsed=len(file.text) > _SMALL)
        return None

    def load(self, file: File) -> Sequence[Definition]:
        if file not in self._definitions:
            dialect = self.dialect_of(file)
            found = self.guard(file, f"loading as {dialect.name}", lambda: dialect.load(file)) if dialect else []
            self._definitions[file] = found
        return self._definitions[file]

    def recognised_in(self, folder: File) -> Iterator[File]:
        """The recognised files below a folder, less those that are ignored or excluded."""
        for file, settings, is_skipped in self.discovery.walk(folder):
            if self.dialect_of(file, settings) and not is_skipped(file):
                yield file
