"""Walk folders, leaving out what git ignores, what the settings exclude, dependencies and other checkouts."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from deflint.base.globs import Globs
from deflint.config import FILE_NAMES, Settings
from deflint.config.finder import SettingsFinder
from deflint.model.files import File, note_unreadable

if TYPE_CHECKING:
    from deflint.model.project import Project

_SKIPPED_FOLDERS = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj"),
        *("node_modules", "bower_components", ".pnpm-store", ".yarn", ".next", ".turbo", "vendor"),
        *(".venv", "site-packages", "__pypackages__", "__pycache__", ".tox", ".nox", ".eggs"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".terraform"),
    }
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")

Layers = tuple[Globs, ...]


class _Filter(NamedTuple):
    """What is left out at one place of a walk."""

    excludes: Layers
    listing: Container[str] | None
    """What git counts in the checkout, if it can say."""
    ignores: Layers | None
    """The .gitignore files that judge whatever git does not list. With None, all of that is left out."""

    def skips(self, path: str, is_folder: bool) -> bool:
        if any(globs.matches(path, is_folder) for globs in self.excludes):
            return True
        if self.listing is not None and path in self.listing:
            return False
        return self.ignores is None or _is_ignored(self.ignores, path, is_folder)

    def skips_file(self, file: File) -> bool:
        return self.skips(file.path, False)


class Discovery:
    def __init__(self, project: Project, settings: SettingsFinder) -> None:
        self._project = project
        self._settings = settings
        self._checkouts: dict[File, tuple[str, ...]] = {}

    def walk(self, start: File) -> Iterator[tuple[File, Settings, Callable[[File], bool]]]:
        """Each file with its settings and a test for whether it is to be skipped. Linked folders are not entered."""
        project = self._project
        pending = [(start.path, self._settings.for_folder(start.path), self._filter_at(start))]
        while pending:
            folder, settings, kept = pending.pop()
            try:
                entries = project.source.entries(folder)
            except OSError as error:
                note_unreadable(project.file(folder), error.strerror)
                continue
            if folder != start.path and any(mark in entries for mark in _ENVIRONMENT_MARKS):
                continue
            if folder != start.path and ".git" in entries:
                if not self._belongs(project.file(folder), kept.listing):
                    continue
                listing = project.source.listing(folder)
                kept = _Filter(kept.excludes, listing, () if listing is None else None)
            if any(name in entries for name in (*FILE_NAMES, ".git")):
                settings = self._settings.for_folder(folder)
                if settings.folder == folder:
                    kept = kept._replace(excludes=(*kept.excludes, settings.exclude))
            self._settings.inherit(folder, settings)
            if ".gitignore" in entries:
                kept = _with_gitignore(kept, project.file(folder))
            is_skipped, prefix, below = kept.skips_file, os.path.join(folder, ""), []
            for name, kind in sorted(entries.items()):
                if kind != "folder":
                    yield project.listed_file(prefix + name, name, kind), settings, is_skipped
                elif name not in _SKIPPED_FOLDERS and not kept.skips(prefix + name, True):
                    below.append((prefix + name, settings, kept))
            pending += reversed(below)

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
                    is_top = self._project.source.kind(os.path.join(step.path, ".git")) not in (None, "unreachable")
                    self._checkouts[step] = found + (step.path,) * is_top
                found = self._checkouts[step]
        return self._checkouts[folder]

    def is_nested(self, file: File) -> bool:
        """Whether it lies in a submodule or another checkout below the project root."""
        return any(checkout != self._project.root for checkout in self.checkouts(file.parent))

    def _excludes(self, file: File) -> list[Globs]:
        """The excludes of all the settings files above a file."""
        found: list[Globs] = []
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
        """Only .gitignore files count here, since other clones lack this one's own excludes."""
        ignores = tuple(folder.derive(_gitignore) for folder in reversed(file.ancestors()))
        if not any(_is_ignored(ignores, file.path, is_folder) for is_folder in (False, True)):
            return False
        return file.is_absent or file.path not in (self._listing_around(file.parent) or ())

    def is_dependency(self, file: File) -> bool:
        return not _SKIPPED_FOLDERS.isdisjoint(file.project_path.split("/")[:-1])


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
