"""Where a project's bytes come from: the disk, or something laid over or in place of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Collection, Container, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol

from deflint.base.paths import LONGEST_LINK

if TYPE_CHECKING:
    from deflint.base.gaps import Gaps
    from deflint.base.listing import Listing

Kind = Literal["file", "folder", "link", "special", "unreachable", "unfetched"]
UNKNOWN = ("unreachable", "unfetched")
"""The path may or may not exist: a folder around it cannot be entered, or git has not fetched it."""
_MAX_LINKS, _MAX_DEPTH = 40, 100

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
    """The disk, with a checkout's gaps filled in from git. It keeps listings: take a new one after a change."""

    differences: Collection[str] = ()

    @cached_property
    def searches(self) -> Sweeps:
        return {}

    def kind(self, path: str) -> Kind | None:
        gaps = self._gaps_in(os.path.dirname(path))
        return gaps.kind(path, _kind_at(path)) if gaps else _kind_at(path)

    def entries(self, folder: str) -> Mapping[str, Kind]:
        tracked = gaps.entries.get(folder) if (gaps := self._gaps_in(folder)) else None
        if tracked and not os.path.lexists(folder):
            return tracked
        with os.scandir(folder) as listing:
            found: dict[str, Kind] = {
                it.name: "file" if it.is_file(follow_symlinks=False) else _kind_of(it) for it in listing
            }
        return found | tracked if tracked else found

    def read(self, path: str, limit: int) -> bytes:
        if (gaps := self._gaps_in(path.rpartition(os.sep)[0])) and path in gaps.blobs:
            return gaps.read(path, limit)
        descriptor = os.open(path, _READ_FLAGS)
        try:
            data = os.read(descriptor, min(limit, _FIRST_READ))
            while len(data) < limit and (more := os.read(descriptor, min(limit - len(data), len(data) + 1))):
                data += more
            return data
        finally:
            os.close(descriptor)

    def resolve(self, path: str) -> str:
        return follow_links(path, self.target) if self._gaps_in(path) else os.path.realpath(path)

    def target(self, path: str) -> str | None:
        """Where a link points. None for anything else. Raises OSError."""
        if self.kind(path) != "link":
            return None
        return os.readlink(path) if os.path.islink(path) else os.fsdecode(self.read(path, LONGEST_LINK))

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

    def _gaps_in(self, folder: str) -> Gaps | None:
        """The gaps of the checkout that holds a folder."""
        known = self._gaps
        if folder not in known:
            if os.path.lexists(os.path.join(folder, ".git")):
                from deflint.base.gaps import gaps_of

                known[folder] = gaps_of(folder)
            else:
                parent = os.path.dirname(folder)
                known[folder] = (
                    self._gaps_in(parent) if parent != folder and folder.count(os.sep) < _MAX_DEPTH else None
                )
        return known[folder]

    @cached_property
    def _gaps(self) -> dict[str, Gaps | None]:
        return {}

    def unfetched(self, checkout: str) -> list[str]:
        """The outermost paths of a checkout that git has not fetched."""
        return gaps.unfetched() if (gaps := self._gaps_in(checkout)) else []

    @property
    def reads_from_git(self) -> bool:
        return any(gaps and gaps.blobs for gaps in self._gaps.values())


def follow_links(path: str, target_of: Callable[[str], str | None]) -> str:
    """A path with every link followed, for a source whose links are not all on the disk."""
    from pathlib import PurePath

    resolved, pending, links = "", list(reversed(PurePath(path).parts)), 0
    while pending:
        step = os.path.normpath(os.path.join(resolved, pending.pop()))
        with suppress(OSError):
            if links < _MAX_LINKS and (target := target_of(step)):
                links += 1
                pending += reversed(PurePath(target).parts)
                continue
        resolved = step
    return resolved


def _kind_at(path: str) -> Kind | None:
    try:
        mode = os.lstat(path).st_mode
    except PermissionError:
        return "unreachable"
    except (OSError, ValueError):
        return None
    if stat.S_ISREG(mode):
        return "file"
    return "folder" if stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "special"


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
