"""A git commit as a source of files."""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from deflint.base.errors import UsageError
from deflint.base.git import SUBMODULE, SYMLINK, is_blob
from deflint.base.paths import LONGEST_LINK
from deflint.base.source import Disk, Kind, Source, follow_links
from deflint.history.git import Repository

_KINDS: dict[bytes, Kind] = {b"40000": "folder", SUBMODULE: "folder", SYMLINK: "link"}


class _Tree(NamedTuple):
    repository: Repository
    kinds: dict[str, Kind]
    objects: dict[str, tuple[bytes, str]]
    """Each entry's mode and object name."""

    @classmethod
    def read(cls, repository: Repository, object_name: str) -> _Tree:
        """The entries of a tree or a commit. Raises UsageError."""
        try:
            content = repository.content(f"{object_name}^{{tree}}", sys.maxsize)
        except OSError:
            raise UsageError(f"{repository.purpose}: git cannot read the tree of {object_name}") from None
        records = re.findall(rb"(?s)0*(\d+) ([^\0]+)\0(.{%d})" % (len(object_name) // 2), content)
        objects = {os.fsdecode(name): (mode, digest.hex()) for mode, name, digest in records}
        return cls(repository, {name: _KINDS.get(mode, "file") for name, (mode, _) in objects.items()}, objects)


class Revision:
    """A commit, seen in the place of its work tree. What lies outside the work tree comes from the disk."""

    def __init__(self, repository: Repository, commit: str, today: Source | None = None) -> None:
        """`commit` is a full hash. `today` is the work tree, if it has been searched already."""
        self._prefix = os.path.join(repository.root, "")
        self._disk = Disk()
        self._today = today or self._disk
        self.searches = dict(self._today.searches)  # A copy, since what is found here says nothing of untracked files.
        self._commit = commit
        self._repositories = [repository]
        self._unfetched: tuple[str, ...] = ()
        self._trees = {repository.root: _Tree.read(repository, commit)}

    @cached_property
    def differences(self) -> Collection[str]:
        return {*self._today.differences, *self._repositories[0].touched_since(self._commit)}

    def _tree(self, folder: str) -> _Tree | None:
        """Each folder is fetched when it is first asked about."""
        missing = []
        while folder not in self._trees:
            if not folder.startswith(self._prefix):
                return None
            folder, name = os.path.split(folder)
            missing.append(name)
        tree = self._trees[folder]
        for name in reversed(missing):
            if tree.kinds.get(name) != "folder":
                return None
            folder = os.path.join(folder, name)
            tree = self._trees[folder] = self._open(tree.repository, folder, *tree.objects[name])
        return tree

    def _open(self, repository: Repository, path: str, mode: bytes, object_name: str) -> _Tree:
        if mode != SUBMODULE:
            return _Tree.read(repository, object_name)
        submodule = repository.submodule(path)
        if submodule is None or not submodule.commit(object_name):
            self._unfetched += (os.path.join(path, ""),)
            return _Tree(repository, {}, {})
        self._repositories.append(submodule)
        return _Tree.read(submodule, object_name)

    def close(self) -> None:
        for repository in self._repositories:
            repository.close()

    def kind(self, path: str) -> Kind | None:
        if not path.startswith(self._prefix):
            return self._disk.kind(path)
        folder, name = os.path.split(path)
        tree = self._tree(folder)
        return "unfetched" if path.startswith(self._unfetched) else tree.kinds.get(name) if tree else None

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if tree := self._tree(folder):
            return tree.kinds
        if folder.startswith(self._prefix):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._disk.entries(folder)

    def read(self, path: str, limit: int) -> bytes:
        if not path.startswith(self._prefix):
            return self._disk.read(path, limit)
        folder, name = os.path.split(path)
        tree = self._tree(folder)
        if tree is None or tree.kinds.get(name, "folder") == "folder":
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        object_name = tree.objects[name][1]
        if os.path.isfile(path):  # Most files are as they were, and the disk is far quicker than git.
            with suppress(OSError):
                data = self._disk.read(path, limit)
                if is_blob(data, object_name) or is_blob(data := data.replace(b"\r\n", b"\n"), object_name):
                    return data
        return tree.repository.content(object_name, limit)

    def resolve(self, path: str) -> str:
        return follow_links(path, self._target)

    def _target(self, path: str) -> str | None:
        if not path.startswith(self._prefix):
            return self._disk.target(path)
        return os.fsdecode(self.read(path, LONGEST_LINK)) if self.kind(path) == "link" else None

    def listing(self, checkout: str) -> Container[str]:
        return self

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> Collection[str] | None:
        found = self._today.shortlist(checkout, endings, words)
        return None if found is None else [*found, *self.differences]

    def __contains__(self, path: object) -> bool:
        return path in self._trees or (str(path).startswith(self._prefix) and self.kind(str(path)) is not None)
