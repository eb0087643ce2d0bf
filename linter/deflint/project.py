"""A tree of files under one root. It recognises, parses and loads each file at most once."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from deflint.discovery import Discovery
from deflint.errors import UsageError
from deflint.files import File
from deflint.findings import Crash
from deflint.settings import Options, Settings
from deflint.settings.finder import SettingsFinder
from deflint.source import Disk, Kind, Source

if TYPE_CHECKING:
    from deflint.dialect import Definition, Dialect

T = TypeVar("T")


def find_root(path: str, is_folder: bool) -> str:
    """The git root, else the working directory if the path is in it, else the path's own folder."""
    start = folder = path if is_folder else os.path.dirname(path)
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            working = os.path.realpath(os.curdir)
            return working if os.path.join(start, "").startswith(os.path.join(working, "")) else start
    return folder


def lone_file(path: str) -> File:
    """A file that the user pointed at, read from the disk apart from any project."""
    real = os.path.realpath(path)
    return Project(os.path.dirname(real), Disk(), SettingsFinder(Options())).file(real)


class Project:
    def __init__(self, root: str, source: Source, settings: SettingsFinder) -> None:
        self.root = root
        self.source = source
        self.settings = settings
        self.discovery = Discovery(self)
        self.crashes: list[Crash] = []
        self.notices: list[str] = []
        self.list_named: Callable[[], list[File]] = list
        self.holding: list[File] = []
        """The files that keep something derived from them."""
        self._prefix = os.path.join(root, "")
        self._files: dict[str, File] = {}
        self._direct = {root: True}
        self._trusted: set[str] = set()
        self._dialects: dict[File, Dialect | None] = {}
        self._definitions: dict[File, Sequence[Definition]] = {}
        self._kept: dict[Hashable, Any] = {}

    @cached_property
    def named(self) -> list[File]:
        """Files that are being checked, and that count even though a search may skip them."""
        return self.list_named()

    def forget(self) -> bool:
        """Drop all that was parsed, to bound the memory of a long run. Not while an index holds on to it."""
        if self._kept:
            return False
        for file in self.holding:
            file.release(even_if_parsed=True)
        self.holding.clear()
        self._definitions.clear()
        return True

    def file(self, path: str) -> File:
        """The file at an absolute, normalised path."""
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = File(self, path, os.path.basename(path))
        return file

    def listed_file(self, path: str, name: str, kind: Kind) -> File:
        """As `file`, for an entry of a folder that is reached through no link."""
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = File(self, path, name, kind)
        return file

    def trusted_file(self, path: str) -> File:
        """A file that the user asked for by name, and that may therefore be read outside the root."""
        file = self.file(os.path.realpath(path))
        self._trusted.add(file.path)
        return file

    def contains(self, path: str) -> bool:
        return path.startswith(self._prefix) or path == self.root

    def may_read(self, path: str) -> bool:
        return path.startswith(self._prefix) or path == self.root or path in self._trusted

    def is_direct(self, folder: str) -> bool:
        """Whether a folder is reached through no link."""
        if folder not in self._direct:
            parent = os.path.dirname(folder)
            is_shallow = parent != folder and folder.count(os.sep) < 100
            self._direct[folder] = is_shallow and self.is_direct(parent) and self.source.kind(folder) != "link"
        return self._direct[folder]

    def relative(self, path: str) -> str:
        if path.startswith(self._prefix):
            return path[len(self._prefix) :].replace(os.sep, "/")
        try:
            return os.path.relpath(path, self.root).replace(os.sep, "/")
        except ValueError:  # On another Windows drive.
            return path.replace(os.sep, "/")

    def settings_for(self, file: File) -> Settings:
        return self.settings.for_folder(file.parent.path if self.contains(file.path) else self.root)

    def derive(self, compute: Callable[[Project], T]) -> T:
        """`compute(self)`, worked out once. Use it for an index that many definitions consult."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        result: T = self._kept[compute]
        return result

    def guard(self, file: File, step: str, action: Callable[[], Iterable[T]]) -> list[T]:
        """Run a dialect's code so that a bug in it costs only this step on this file."""
        try:
            return list(action())
        except UsageError:
            raise
        except Exception as error:
            self.record_crash(file, step, error)
            return []

    def record_crash(self, file: File, step: str, error: Exception) -> None:
        if os.environ.get("DEFLINT_TRACEBACK"):
            raise error
        self.crashes.append(Crash(file.path, step, f"{type(error).__name__}: {error}"))

    def assign(self, file: File, dialect: Dialect) -> None:
        self._dialects[file] = dialect

    def assigned_dialect(self, file: File) -> str | None:
        """The dialect that the settings map the file to, whatever its content."""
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
            self.notices.append(f"{file.project_path}: skipped, because {defect.message}")
            return None
        for dialect in candidates:
            try:
                if dialect.recognise(file):
                    return dialect
            except UsageError:
                raise
            except Exception as error:
                self.record_crash(file, f"recognition by {dialect.name}", error)
        file.release()
        return None

    def load(self, file: File) -> Sequence[Definition]:
        """The definitions in a file, if it is recognised."""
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

    def search(self, dialect: str) -> Sequence[File]:
        """Every file of a dialect in the whole project. This reads the whole tree, once."""
        key = ("search", dialect)
        if key not in self._kept:
            files = {file.real: file for file in (*self.derive(_recognised), *self.named)}.values()
            mine = [file for file in files if (found := self.dialect_of(file)) and found.name == dialect]
            self._kept[key] = sorted(mine, key=lambda file: file.path)
        found_files: Sequence[File] = self._kept[key]
        return found_files

    def definitions(self, dialect: str) -> list[Definition]:
        """The definitions in `search(dialect)`. Not for use while loading: it would never end."""
        return [definition for file in self.search(dialect) for definition in self.load(file)]

    def deployment_of(self, file: File) -> str:
        """A key that is equal for files whose definitions share one namespace."""
        return self.settings_for(file).deployment_of(file.path)

    def files_with_suffix(self, *suffixes: str) -> list[File]:
        """The files of the whole project with these extensions, recognised or not. This lists the tree."""
        walk = self.discovery.walk(self.file(self.root))
        return [
            file for file, _, is_skipped in walk if file.suffix in suffixes and file.is_file and not is_skipped(file)
        ]


def _recognised(project: Project) -> list[File]:
    return list(project.recognised_in(project.file(project.root)))
