"""The files under one root: one object for each path, its links, and what may be read."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

from deflint.base.source import UNKNOWN, Disk, Kind, Source
from deflint.base.values import MISSING
from deflint.model.files import File

_MAX_TEXT = 2**26
"""A rule may search every file of a project, so only this many bytes of the texts that were read last are kept."""


def lone_file(path: str, source: Source | None = None) -> File:
    """A file that the user pointed at, by default on the disk. It has a tree, but no project to ask."""
    source = source or Disk()
    real = source.resolve(os.path.join(os.getcwd(), path) if not os.path.isabs(path) else path)
    return Tree(os.path.dirname(real), source).file(real)


def _composed(name: str) -> str:
    """macOS may list an accent apart from its letter."""
    from unicodedata import normalize

    return normalize("NFC", name)


class Tree:
    def __init__(self, root: str, source: Source) -> None:
        self.root = root
        self.source = source
        self.holding: list[File] = []
        """The files that keep something derived from them."""
        self._texts: deque[tuple[int, File]] = deque()
        self._text_size = 0
        self._prefix = os.path.join(root, "")
        self._files: dict[str, File] = {}
        self._direct = {root: True}
        self._trusted: set[str] = set()
        self.listed: dict[str, Mapping[str, Kind]] = {}
        """The entries of the folders that a walk has entered."""
        self._names: dict[str, set[str]] = {}
        self._may_fold_case: bool | None = None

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

    def child(self, folder: File, name: str) -> File:
        """As `file`, for a name in a folder. One that a walk has listed need not ask the source again."""
        path = f"{folder.path.removesuffix(os.sep)}{os.sep}{name}"
        file = self._files.get(path)
        if file is None:
            entries = self.listed.get(folder.path)
            is_known = entries and name.isascii() and entries.get(name) not in UNKNOWN  # An accent has two spellings.
            kind = entries.get(name) if entries and is_known else MISSING
            file = self._files[path] = File(self, path, name, kind)
            file._parent = folder
        return file

    def trusted_file(self, path: str) -> File:
        """A file that the user asked for by name, and that may therefore be read outside the root."""
        file = self.file(os.path.realpath(path))
        self._trusted.add(file.path)
        return file

    def contains(self, path: str) -> bool:
        """Whether an absolute path lies under the root."""
        return path.startswith(self._prefix) or path == self.root

    def may_read(self, path: str) -> bool:
        """Whether it lies under the root, or the user asked for it by name."""
        return path.startswith(self._prefix) or path == self.root or path in self._trusted

    def is_direct(self, folder: str) -> bool:
        """Whether a folder is reached through no link."""
        if folder not in self._direct:
            parent = os.path.dirname(folder)
            is_shallow = parent != folder and folder.count(os.sep) < 100
            self._direct[folder] = is_shallow and self.is_direct(parent) and self.source.kind(folder) != "link"
        return self._direct[folder]

    def note_read(self, file: File, size: int) -> None:
        """Make room for a text that has just been read."""
        self._text_size += size
        while self._texts and self._text_size > _MAX_TEXT:
            freed, oldest = self._texts.popleft()
            oldest.release()
            self._text_size -= freed
        self._texts.append((size, file))

    def kind_at(self, path: str) -> Kind | None:
        """What is at a path. A name in the wrong case is absent, as on Linux, whatever this disk makes of it."""
        kind = self.source.kind(path)
        if kind in (None, *UNKNOWN) or not path.startswith(self._prefix) or not self._folds_case(path):
            return kind
        folder, name = os.path.split(path)
        with suppress(OSError):
            if folder not in self._names:
                self._names[folder] = set(map(_composed, self.source.entries(self.source.resolve(folder))))
            if _composed(name) not in self._names[folder] or not self.kind_at(folder):
                return None
        return kind

    def _folds_case(self, existing: str) -> bool:
        name = existing[len(self._prefix) :]
        if self._may_fold_case is None and name != name.swapcase():
            self._may_fold_case = self.source.kind(self._prefix + name.swapcase()) is not None
        return bool(self._may_fold_case)

    def note_unreadable(self, file: File, why: str) -> None:
        """Tell the user of a file or folder that cannot be read."""
        self.notice(f"{file.project_path}: skipped, because {why}")

    def notice(self, text: str) -> None:
        """Tell the user something that is not a finding. A tree without a project has nobody to tell."""

    def relative(self, path: str) -> str:
        """The path from the root, with forward slashes."""
        if path.startswith(self._prefix):
            return path[len(self._prefix) :].replace(os.sep, "/")
        try:
            return os.path.relpath(path, self.root).replace(os.sep, "/")
        except ValueError:  # On another Windows drive.
            return path.replace(os.sep, "/")
