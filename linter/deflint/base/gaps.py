"""What git tracks but has not written to the disk as it is: so that every checkout of a commit gets one verdict."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from deflint.base.errors import UsageError
from deflint.base.git import SUBMODULE, SYMLINK, Git, is_blob
from deflint.base.listing import list_files
from deflint.base.paths import LONGEST_LINK, upwards

if TYPE_CHECKING:
    from deflint.base.source import Kind

_UNUSUAL_ENTRY = rb"\0(?!H 100)(.) (\d+) (\w+) \d\t([^\0]+)"
_UNUSUAL_INDEX = (rb"\ADIRC\0\0\0[^\x02]", rb"\xa0\0(?<=\0\0..)", rb"\xe0\0(?<=\0\0..)", rb"link\0\0")
"""The versions that can mark a file as sparse, the modes of a link and a submodule, and the mark of a split index."""


class Gaps:
    """Files outside a sparse checkout, submodules that are not initialised, and links that were written as files."""

    def __init__(self, git: Git, entries: bytes) -> None:
        self._git = git
        self._kinds: dict[str, Kind] = {}
        self.entries: dict[str, dict[str, Kind]] = {}
        self.blobs: dict[str, str] = {}
        """The object name of each file or link that is read from git."""
        # To read from a partial clone would be to fetch, with whatever command its configuration names.
        packs = git.stored(os.path.join("objects", "pack"), shared=True)
        is_partial = os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))
        for tag, mode, object_name, name in re.findall(_UNUSUAL_ENTRY, b"\0" + entries):
            path = git.path(name)
            if mode == SUBMODULE:
                if not os.path.lexists(path) or (os.path.isdir(path) and not os.listdir(path)):
                    self._add(path, "unfetched", "unfetched" if is_partial else "folder")
            elif tag == b"S" and not os.path.lexists(path):
                if is_partial:
                    self._add(path, "unfetched", "unfetched")
                else:
                    self._add(path, "link" if mode == SYMLINK else "file", "folder")
                    self.blobs[path] = object_name.decode()
            elif mode == SYMLINK and _holds_target(path, object_name.decode()):
                self._add(path, "link", "folder")

    def _add(self, path: str, kind: Kind, around: Kind) -> None:
        """Record a gap. `around` is the kind for the folders above it that are not on the disk either."""
        folder, name = os.path.split(path)
        if folder not in self.entries and not os.path.lexists(folder):
            self._add(folder, around, around)
        self._kinds[path] = self.entries.setdefault(folder, {})[name] = kind

    def kind(self, path: str, on_disk: Kind | None) -> Kind | None:
        if on_disk is None and "unfetched" in map(self._kinds.get, upwards(path)):
            return "unfetched"
        return self._kinds.get(path, on_disk)

    def unfetched(self) -> list[str]:
        paths = (path for path, kind in self._kinds.items() if kind == "unfetched")
        return [path for path in paths if self._kinds.get(os.path.dirname(path)) != "unfetched"]

    def read(self, path: str, limit: int) -> bytes:
        return self._git.content(self.blobs[path], limit)


def gaps_of(root: str) -> Gaps | None:
    """A checkout's gaps, if it has any. For most, a glance at the index shows that it has none, without running git."""
    git = Git(root)
    with suppress(UsageError, OSError):
        status = os.stat(index := git.stored("index"))
        if os.path.isfile(index) and _is_unusual(index, (status.st_ino, status.st_size, status.st_mtime_ns)):
            gaps = Gaps(git, list_files(git, "--stage", "-t")[0])
            return gaps if gaps.entries else None
    return None


@lru_cache(maxsize=8)  # A run has several views of the disk.
def _is_unusual(index: str, stamp: object) -> bool:
    with open(index, "rb") as stream:
        data = stream.read()
    return any(re.search(pattern, data) for pattern in _UNUSUAL_INDEX)


def _holds_target(path: str, object_name: str) -> bool:
    """Whether a plain file stands for a link, as under `core.symlinks=false`, and has not been put in its place."""
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    with open(path, "rb") as stream:
        return is_blob(stream.read(LONGEST_LINK), object_name)
