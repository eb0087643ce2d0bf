"""Notice when something that a check looked at changes on the disk.

Clients cannot be relied on for this: Neovim, for one, watches no files on Linux.
"""

from __future__ import annotations

import os
import stat
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from deflint.base.source import Disk, Kind
from deflint.config import FILE_NAMES

Stamp = tuple[int, ...] | None


def _stamp(path: str, with_content: bool) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if with_content:
        return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return (stat.S_IFMT(status.st_mode),)


class WatchedDisk(Disk):
    """Remembers the state of each path from just before it was first used."""

    def __init__(self) -> None:
        self._stamps: dict[tuple[str, bool], Stamp] = {}
        self._folders: dict[str, Stamp] = {}

    def _note(self, path: str, with_content: bool = True) -> None:
        if (path, with_content) not in self._stamps:
            self._stamps[path, with_content] = _stamp(path, with_content)

    def kind(self, path: str) -> Kind | None:
        self._note(path, with_content=False)
        return super().kind(path)

    def entries(self, folder: str) -> Mapping[str, Kind]:
        self._note(folder)
        self._folders[folder] = self._stamps[folder, True]
        entries = super().entries(folder)
        for name in entries.keys() & FILE_NAMES:
            self.note_settings(os.path.join(folder, name))
        return entries

    def read(self, path: str, limit: int) -> bytes:
        self._note(path)
        return super().read(path, limit)

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> None:
        """What git reads cannot be watched."""

    def note_settings_above(self, path: str) -> None:
        while path != (path := os.path.dirname(path)):
            for name in FILE_NAMES:
                self.note_settings(os.path.join(path, name))
            if os.path.isdir(os.path.join(path, ".git")):  # A submodule has a file there, and inherits the policy.
                return

    def note_settings(self, path: str) -> None:
        """Settings, and the files that they name, are not read through a source."""
        if (path, True) in self._stamps:
            return
        self._note(path)
        table = _settings_table(path)
        for name in _named_files(table):
            self._note(os.path.join(os.path.dirname(path), name))
        if isinstance(base := table.get("extend"), str):
            self.note_settings(os.path.normpath(os.path.join(os.path.dirname(path), base)))

    def has_new_entries(self) -> bool:
        """Whether a file has come, gone or been replaced in a folder that was listed. Quick enough for each edit."""
        return any(_stamp(folder, True) != stamp for folder, stamp in self._folders.items())

    def has_changed(self) -> bool:
        return any(_stamp(*key) != stamp for key, stamp in self._stamps.items())


def _settings_table(path: str) -> dict[str, Any]:
    """A best effort. The check itself reports what is wrong with the file."""
    if not os.path.isfile(path):
        return {}
    try:
        with open(path, encoding="utf-8-sig") as stream:
            table = tomllib.loads(stream.read())
        return dict(table["tool"]["deflint"]) if os.path.basename(path) == "pyproject.toml" else table
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}


def _named_files(table: Mapping[str, Any]) -> Iterator[str]:
    def listed(key: str) -> list[Any]:
        return table[key] if isinstance(table.get(key), list) else []

    yield from (str(entry.get("schema")) for entry in listed("schemas") if isinstance(entry, dict))
    for name in map(str, listed("plugins")):
        yield name if name.endswith(".py") else name.replace(".", os.sep) + ".py"
