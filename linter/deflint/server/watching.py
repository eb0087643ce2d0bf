"""Notice when something that a check looked at changes on the disk.

Clients cannot be relied on for this: Neovim, for one, watches no files on Linux.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Mapping, Sequence

from deflint.base.source import Disk, Kind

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
        return super().entries(folder)

    def read(self, path: str, limit: int) -> bytes:
        self._note(path)
        return super().read(path, limit)

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> None:
        """What git reads cannot be watched."""

    def has_new_entries(self) -> bool:
        """Whether a file has come, gone or been replaced in a folder that was listed. Quick enough for each edit."""
        return any(_stamp(folder, True) != stamp for folder, stamp in self._folders.items())

    def has_changed(self) -> bool:
        return any(_stamp(*key) != stamp for key, stamp in self._stamps.items())
