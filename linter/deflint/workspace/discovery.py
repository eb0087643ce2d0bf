"""Walk folders, leaving out what git ignores, what the settings exclude, dependencies and other checkouts."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Container, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from deflint.base.globs import Globs
from deflint.base.paths import DEPENDENCY_FOLDERS
from deflint.base.source import UNKNOWN, Kind
from deflint.config import FILE_NAMES, Settings
from deflint.config.finder import SettingsFinder
from deflint.model.files import File

if TYPE_CHECKING:
    from deflint.model.project import Project

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_PACKAGE_MARKS = (".git", "go.mod", "composer.json", "Gemfile", "Cargo.toml", "package.json", "pyproject.toml")
_VENDOR = "vendor"
"""The one name of a dependency folder that an agent may have too."""

Layers = tuple[Globs, ...]


class _Filter(NamedTuple):
    """What is left out at one place of a walk."""

    excludes: Layers
    listing: Container[str] | None
    """What git counts in the checkout, if it can say."""
    ignores: Layers | None
    """The .gitignore files that judge whatever git does not list. With None, all of that is left out."""

    def skips(self, path: str, is_folder: bool) -> bool:
        if self.excludes and any(globs.matches(path, is_folder) for globs in self.excludes):
            return True
        if self.listing is not None and path in self.listing:
            return False
        return self.ignores is None or _is_ignored(self.ignores, path, is_folder)

    def skips_file(self, file: File) -> bool:
        return self.skips(file.path, False)


class Folder(NamedTuple):
    """A folder that a walk enters."""

    prefix: str
    """Its path, with a separator at the end."""
    entries: Mapping[str, Kind]
    settings: Settings
    kept: _Filter
    is_package: bool
    """Whether it is the top of a project or a package, where a package manager may keep copies."""

    def admits(self, name: str) -> bool:
        """Whether an entry is a folder to look into."""
        is_folder = self.entries.get(name) == "folder"
        is_own = name not in DEPENDENCY_FOLDERS or (name == _VENDOR and not self.is_package)
        return is_folder and is_own and not self.kept.skips(self.prefix + name, True)


class Discovery:
    def __init__(self, project: Project, settings: SettingsFinder) -> None:
        self._project = project
        self._settings = settings
        self._excluded_by_caller = settings.excluded_by_caller(project.root)
        self._checkouts: dict[File, tuple[str, ...]] = {}
        self._reached: dict[str, Folder | None] = {}
        self._trees: dict[str, list[Folder]] = {}

    def walk(self, start: File) -> Iterator[tuple[File, Settings, Callable[[File], bool]]]:
        """Each file with its settings and a test for whether it is to be skipped. Linked folders are not entered."""
        is_root, listed_file = start.path == self._project.root, self._project.listed_file
        for prefix, entries, settings, kept, _ in self.below(start) if is_root else self._tree(self._start_at(start)):
            is_skipped = kept.skips_file
            for name in sorted(entries):
                if (kind := entries[name]) != "folder":
                    yield listed_file(prefix + name, name, kind), settings, is_skipped

    def below(self, start: File) -> list[Folder]:
        """What a walk of the whole project would enter in and under one folder."""
        if start.path not in self._trees:
            self._trees[start.path] = list(self._tree(self.reach(start)))
        return self._trees[start.path]

    def reach(self, folder: File) -> Folder | None:
        """The folder as a walk of the whole project finds it, if it does. Only the way there is looked at."""
        found = None
        for step in (*reversed(folder.ancestors()), folder):
            if step.path not in self._reached:
                if step.path == self._project.root:
                    self._reached[step.path] = self._start_at(step)
                elif found and found.admits(step.name):
                    self._reached[step.path] = self._enter(step.path, found.settings, found.kept)
            found = self._reached.get(step.path)
        return found

    def _tree(self, top: Folder | None) -> Iterator[Folder]:
        pending = [top]
        while pending:
            if folder := pending.pop():
                yield folder
                names = filter(
                    folder.admits, sorted([name for name, kind in folder.entries.items() if kind == "folder"])
                )
                pending += [self._enter(folder.prefix + name, folder.settings, folder.kept) for name in names][::-1]

    def _start_at(self, start: File) -> Folder | None:
        return self._enter(start.path, self._settings.for_folder(start.path), self._filter_at(start), is_start=True)

    def _enter(self, path: str, settings: Settings, kept: _Filter, *, is_start: bool = False) -> Folder | None:
        project = self._project
        try:
            entries = project.source.entries(path)
        except OSError as error:
            project.note_unreadable(project.file(path), f"the folder cannot be read: {error.strerror}")
            return None
        project.listed[path] = entries
        names = entries.keys()
        if not is_start and not names.isdisjoint(_ENVIRONMENT_MARKS):
            return None
        if not is_start and ".git" in names:
            if not self._belongs(project.file(path), kept.listing):
                return None
            listing = project.source.listing(path)
            kept = _Filter(kept.excludes, listing, () if listing is None else None)
        if ".git" in names or not names.isdisjoint(FILE_NAMES):
            settings = self._settings.for_folder(path)
            if settings.folder == path:
                kept = kept._replace(excludes=(*kept.excludes, settings.exclude))
        self._settings.inherit(path, settings)
        if ".gitignore" in names:
            kept = _with_gitignore(kept, project.file(path))
        is_package = path == project.root or not names.isdisjoint(_PACKAGE_MARKS)
        return Folder(path.removesuffix(os.sep) + os.sep, entries, settings, kept, is_package)

    def _filter_at(self, start: File) -> _Filter:
        """What the folders above leave out. Whatever covers a named folder itself is set aside."""
        excludes = tuple(globs for globs in self._excludes(start) if globs and not _covers(globs, start))
        above = [folder.derive(_gitignore) for folder in reversed(start.ancestors())]
        ignores = tuple(globs for globs in above if not _covers(globs, start))
        listing = self._listing_around(start)
        is_listed = listing is not None and start.path in listing and len(ignores) == len(above)
        return _Filter(excludes, listing, None if is_listed else ignores)

    def _listing_around(self, folder: File) -> Container[str] | None:
        return self._project.source.listing((self._project.root, *self.checkouts(folder))[-1])

    def _belongs(self, checkout: File, listing: Container[str] | None) -> bool:
        """Whether a checkout is part of what is around it. In a repository, only a submodule is."""
        if listing is not None:
            return checkout.path in listing
        if not (around := self.checkouts(checkout.parent)):
            return True
        declared = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", self._project.file(around[-1]).join(".gitmodules").text)
        return checkout in map(self._project.file(around[-1]).join, declared)

    def checkouts(self, folder: File) -> tuple[str, ...]:
        """The project's git checkouts that hold a folder, the outermost first."""
        if folder not in self._checkouts:
            found: tuple[str, ...] = ()
            for step in (*reversed(folder.ancestors()), folder):
                if step not in self._checkouts:
                    is_top = self._project.source.kind(os.path.join(step.path, ".git")) not in (None, *UNKNOWN)
                    self._checkouts[step] = (*found, step.path) if is_top else found
                found = self._checkouts[step]
        return self._checkouts[folder]

    def is_nested(self, file: File) -> bool:
        """Whether it lies in a submodule or another checkout below the project root."""
        return any(checkout != self._project.root for checkout in self.checkouts(file.parent))

    def is_tracked(self, file: File) -> bool:
        """Whether git has the file, or one in the folder."""
        from deflint.base.listing import Listing

        listing = self._listing_around(file.parent) if self._project.contains(file.path) else None
        return file.path in (listing.tracked if isinstance(listing, Listing) else listing or ())

    def is_read_only(self, file: File) -> bool:
        """Whether a fix must leave it alone: it is another repository's, or is read from git."""
        return self.is_nested(file) or (not os.path.lexists(file.path) and self.is_tracked(file))

    def _excludes(self, file: File) -> list[Globs]:
        """The excludes of the caller, and of all the settings files above a file."""
        found = [self._excluded_by_caller]
        settings = self._settings.for_folder(
            os.path.dirname(file.path) if file.path != self._project.root else file.path
        )
        while settings.folder and settings.exclude not in found:
            found.append(settings.exclude)
            if settings.folder == self._project.root or not self._project.contains(settings.folder):
                break
            settings = self._settings.for_folder(os.path.dirname(settings.folder))
        return found

    def is_excluded(self, file: File) -> bool:
        """Whether the settings exclude it."""
        return any(globs and _covers(globs, file) for globs in self._excludes(file))

    def is_ignored(self, file: File) -> bool:
        """Whether a .gitignore covers an untracked path. Other clones lack this one's own excludes."""
        ignores = tuple(folder.derive(_gitignore) for folder in reversed(file.ancestors()))
        if not any(_is_ignored(ignores, file.path, is_folder) for is_folder in (False, True)):
            return False
        return file.is_absent or file.path not in (self._listing_around(file.parent) or ())

    def is_dependency(self, file: File) -> bool:
        """Whether a named file is certainly some package's."""
        return not (DEPENDENCY_FOLDERS - {_VENDOR}).isdisjoint(file.project_path.split("/")[:-1])


def _gitignore(folder: File) -> Globs:
    return Globs(folder.path, folder.join(".gitignore").text.splitlines())


def _covers(globs: Globs, file: File) -> bool:
    return globs.matches(file.path, file.is_folder)


def _with_gitignore(kept: _Filter, folder: File) -> _Filter:
    if kept.ignores is not None:
        return kept._replace(ignores=(*kept.ignores, folder.derive(_gitignore)))
    _ = folder.join(".gitignore").text  # Git has applied it, but a source that watches for changes must hear of it.
    return kept


def _is_ignored(ignores: Layers, path: str, is_folder: bool) -> bool:
    for globs in reversed(ignores):  # The nearest .gitignore that has an opinion decides.
        if (verdict := globs.verdict(path, is_folder)) is not None:
            return verdict
    return False
