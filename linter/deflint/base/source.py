"""Where a project's bytes come from: the disk, or something laid over or in place of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection, Container, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from deflint.base.listing import Listing

Kind = Literal["file", "folder", "link", "special", "unreachable"]
"""What is "unreachable" may or may not exist: a folder around it cannot be entered."""

# Without O_NONBLOCK, a file that turns into a pipe after it was listed would hang the run.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_FIRST_READ = 2**16

Sweeps = dict[Hashable, tuple[Collection[str], Collection[str]]]
"""By what was looked for: the paths found, and the `differences` of the source that they were found in."""


class Source(Protocol):
    """A read-only tree. All paths are absolute."""

    @property
    def searches(self) -> Sweeps:
        """Shared with the source that this one is laid over, so that neither reads what the other has."""

    @property
    def differences(self) -> Collection[str]:
        """The files and folders that may not be the same in that other source."""

    def kind(self, path: str) -> Kind | None:
        """What is at the path, without following a final link; None if nothing is."""

    def entries(self, folder: str) -> Mapping[str, Kind]:
        """A folder's names and their kinds. Raises OSError."""

    def read(self, path: str, limit: int) -> bytes:
        """At most `limit` bytes of a file. Raises OSError."""

    def resolve(self, path: str) -> str:
        """The path with every link followed."""

    def listing(self, checkout: str) -> Container[str] | None:
        """The files and folders that git counts in a checkout. None if it is none, or git cannot say."""

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> Collection[str] | None:
        """Paths that include each file with one of the endings and words, or its folder. None if it takes a walk."""


class Disk:
    """It keeps listings and searches, so take a new one after the disk has changed."""

    differences: Collection[str] = ()

    @cached_property
    def searches(self) -> Sweeps:
        return {}

    def kind(self, path: str) -> Kind | None:
        try:
            mode = os.lstat(path).st_mode
        except PermissionError:
            return "unreachable"
        except (OSError, ValueError):
            return None
        if stat.S_ISREG(mode):
            return "file"
        return "folder" if stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "special"

    def entries(self, folder: str) -> Mapping[str, Kind]:
        with os.scandir(folder) as listing:
            return {it.name: "file" if it.is_file(follow_symlinks=False) else _kind_of(it) for it in listing}

    def read(self, path: str, limit: int) -> bytes:
        descriptor = os.open(path, _READ_FLAGS)
        try:
            data = os.read(descriptor, min(limit, _FIRST_READ))
            while len(data) < limit and (more := os.read(descriptor, min(limit - len(data), len(data) + 1))):
                data += more
            return data
        finally:
            os.close(descriptor)

    def resolve(self, path: str) -> str:
        return os.path.realpath(path)

    def listing(self, checkout: str) -> Container[str] | None:
        return self._work_tree(checkout)

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> Collection[str] | None:
        if (listing := self._work_tree(checkout)) is None:
            return None
        from deflint.base.git import Git
        from deflint.base.grep import Grep

        git = Git(checkout)
        found = Grep(git, {}).tracked(endings, words)
        return None if found is None else [*found, *map(git.path, listing.untracked)]

    def _work_tree(self, checkout: str) -> Listing | None:
        if checkout not in self._listings and os.path.lexists(os.path.join(checkout, ".git")):
            from deflint.base.listing import work_tree

            self._listings[checkout] = work_tree(checkout)
        return self._listings.get(checkout)

    @cached_property
    def _listings(self) -> dict[str, Listing | None]:
        return {}


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    return "link" if entry.is_symlink() else "folder" if entry.is_dir() else "special"


class Overlay:
    """Another source with some files replaced or added: standard input, unsaved buffers, pending fixes."""

    def __init__(self, base: Source, files: Mapping[str, bytes]) -> None:
        self._base = base
        self._files = {base.resolve(os.path.abspath(path)): data for path, data in files.items()}
        self.searches, self.differences = base.searches, {*base.differences, *self._files}
        self._added: dict[str, dict[str, Kind]] = {}
        for path in self._files:
            kind: Kind = "file"
            while (parts := os.path.split(path))[1]:
                path, name = parts
                self._added.setdefault(path, {})[name] = kind
                kind = "folder"

    def kind(self, path: str) -> Kind | None:
        if path in self._files:
            return "file"
        return "folder" if path in self._added else self._base.kind(path)

    def entries(self, folder: str) -> Mapping[str, Kind]:
        added = self._added.get(folder, {})
        if added and self._base.kind(folder) is None:
            return added
        return {**self._base.entries(folder), **added}

    def read(self, path: str, limit: int) -> bytes:
        data = self._files.get(path)
        return self._base.read(path, limit) if data is None else data[:limit]

    def resolve(self, path: str) -> str:
        return self._base.resolve(path)

    def listing(self, checkout: str) -> Container[str] | None:
        return self._base.listing(checkout)

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> Collection[str] | None:
        found = self._base.shortlist(checkout, endings, words)
        return None if found is None else [*found, *self._files]
