"""A git commit as a source of files."""

from __future__ import annotations

import errno
import os
from collections import ChainMap
from collections.abc import Container, Mapping
from pathlib import PurePath
from typing import Any

from deflint.base.source import Disk, Kind
from deflint.history.git import SUBMODULE, Repository

_KINDS: dict[bytes, Kind] = {b"040000": "folder", SUBMODULE: "folder", b"120000": "link"}
_MOST_LINKS = 40
_LONGEST_LINK = 4096


class Revision:
    """A commit, seen in the place of its work tree. What lies outside the work tree comes from the disk."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self._prefix = os.path.join(repository.root, "")
        self._disk = Disk()
        self._repositories: list[Repository] = []
        self._folders: dict[str, dict[str, Kind]] = {repository.root: {}}
        self._blobs: dict[str, tuple[Repository, bytes]] = {}
        self._add(repository, commit)

    def _add(self, repository: Repository, commit: str) -> None:
        self._repositories.append(repository)
        for path, mode, object_name in repository.entries(commit):
            folder, name = os.path.split(path)
            kind = self._folders[folder][name] = _KINDS.get(mode, "file")
            if kind == "folder":
                self._folders[path] = {}
            else:
                self._blobs[path] = repository, object_name
            submodule = repository.submodule(path) if mode == SUBMODULE else None
            if submodule and (pinned := submodule.commit(object_name.decode())):
                self._add(submodule, pinned)

    def close(self) -> None:
        for repository in self._repositories:
            repository.close()

    def kind(self, path: str) -> Kind | None:
        if not path.startswith(self._prefix):
            return self._disk.kind(path)
        folder, name = os.path.split(path)
        return self._folders[folder].get(name) if folder in self._folders else None

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder in self._folders:
            return self._folders[folder]
        if folder.startswith(self._prefix):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._disk.entries(folder)

    def read(self, path: str, limit: int) -> bytes:
        if path in self._blobs:
            repository, object_name = self._blobs[path]
            return repository.blob(object_name, limit)
        if path.startswith(self._prefix):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._disk.read(path, limit)

    def resolve(self, path: str) -> str:
        resolved, pending, links = "", _parts(path), 0
        while pending:
            step = os.path.normpath(os.path.join(resolved, pending.pop()))
            target = self._target(step) if links < _MOST_LINKS else None
            if target is None:
                resolved = step
            else:
                links += 1
                pending += _parts(target)
        return resolved

    def listing(self, checkout: str) -> Container[str]:
        return ChainMap[str, Any](self._folders, self._blobs)

    def _target(self, path: str) -> str | None:
        if self.kind(path) != "link":
            return None
        try:
            return os.fsdecode(self.read(path, _LONGEST_LINK)) if path in self._blobs else os.readlink(path)
        except OSError:
            return None


def _parts(path: str) -> list[str]:
    """A path's parts, the last one first."""
    return list(reversed(PurePath(path).parts))
