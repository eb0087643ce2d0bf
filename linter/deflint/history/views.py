"""The work tree as a commit has it, and the same with some files put back."""

from __future__ import annotations

import os
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property

from deflint.base.git import Git
from deflint.base.grep import Grep
from deflint.base.listing import Listing, list_files
from deflint.base.paths import find_root, upwards
from deflint.base.source import Disk, Kind, Source, Sweeps


class Staged(Disk):
    """The disk less what the index lacks. What a .gitignore leaves out on purpose stays."""

    def __init__(self, git: Git, deleted: Collection[str], variables: Mapping[str, str]) -> None:
        self._git, self._deleted, self._variables = git, deleted, variables
        self._prefix = os.path.join(git.root, "")
        self._grep = Grep(git, variables)

    @cached_property
    def tracked(self) -> Listing:
        return Listing(self._git.root, list_files(self._git, "--cached", **self._variables)[0])

    @cached_property
    def untracked(self) -> set[str]:
        """The untracked paths that no .gitignore covers. Other clones lack this one's own excludes."""
        names = list_files(self._git, "--others", "--exclude-per-directory=.gitignore", **self._variables)[0]
        return {self._git.path(name.removesuffix(b"/")) for name in names.split(b"\0") if name}

    @cached_property
    def _folders_left(self) -> set[str]:
        """The folders around untracked and deleted files. Git keeps a folder only for a tracked file in it."""
        parents = set(map(os.path.dirname, (*self.untracked, *self._deleted)))
        return {folder for parent in parents for folder in upwards(parent)}

    def lacks(self, path: str) -> bool:
        # Listing the untracked files means walking the tree, so that comes last.
        if not path.startswith(self._prefix) or path.endswith(f"{os.sep}.git") or path in self.tracked:
            return False
        return path in self._folders_left or not self.untracked.isdisjoint(upwards(path))

    def kind(self, path: str) -> Kind | None:
        kind = super().kind(path)
        return None if kind is None or self.lacks(path) else kind

    def entries(self, folder: str) -> Mapping[str, Kind]:
        entries = super().entries(folder)
        lacking = {name for name in self.tracked.doubtful(folder, entries) if self.lacks(os.path.join(folder, name))}
        return {name: kind for name, kind in entries.items() if name not in lacking} if lacking else entries

    def listing(self, checkout: str) -> Container[str] | None:
        return self.tracked if checkout == self._git.root else super().listing(checkout)

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> Collection[str] | None:
        return self._grep.tracked(endings, words) if checkout == self._git.root else None


class Tracked(Disk):
    """The disk less all that the index lacks, ignored or not. It serves to look up single files."""

    def __init__(self, root: str, staged: Staged) -> None:
        self._root, self._staged = root, staged
        self.hidden: set[str] = set()
        """The untracked paths that were asked for."""

    def kind(self, path: str) -> Kind | None:
        kind = super().kind(path)
        if kind and find_root(path, is_folder=False) == self._root != path and path not in self._staged.tracked:
            self.hidden.add(path)
            return None
        return kind


class Restored:
    """One source with some paths, and all below them, taken from another."""

    def __init__(self, base: Source, restore_from: Source, paths: Iterable[str]) -> None:
        self._base, self._restore_from, self._paths = base, restore_from, set(paths)
        self.searches: Sweeps = {}
        self.differences: Collection[str] = ()
        self._children: dict[str, set[str]] = {}
        for path in self._paths:
            for step in upwards(path):
                folder, name = os.path.split(step)
                self._children.setdefault(folder, set()).add(name)

    def _source_of(self, path: str) -> Source:
        return self._base if self._paths.isdisjoint(upwards(path)) else self._restore_from

    def restores(self, path: str) -> bool:
        return path in self._children or self._source_of(path) is self._restore_from

    def kind(self, path: str) -> Kind | None:
        return "folder" if path in self._children else self._source_of(path).kind(path)

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._children:
            return self._source_of(folder).entries(folder)
        present = self._base.entries(folder) if self._base.kind(folder) == "folder" else {}
        kinds = ((name, self.kind(os.path.join(folder, name))) for name in self._children[folder])
        return {**present, **{name: kind for name, kind in kinds if kind}}

    def read(self, path: str, limit: int) -> bytes:
        return self._source_of(path).read(path, limit)

    def resolve(self, path: str) -> str:
        return self._source_of(path).resolve(path)

    def listing(self, checkout: str) -> Container[str] | None:
        listing = self._base.listing(checkout)
        return None if listing is None else _Widened(listing, self)

    def shortlist(self, checkout: str, endings: Sequence[str], words: Sequence[str]) -> Collection[str] | None:
        found = self._base.shortlist(checkout, endings, words)
        return None if found is None else [*found, *self._paths]


class _Widened:
    def __init__(self, listing: Container[str], source: Restored) -> None:
        self._listing, self._source = listing, source

    def __contains__(self, path: object) -> bool:
        return path in self._listing or self._source.restores(str(path))
