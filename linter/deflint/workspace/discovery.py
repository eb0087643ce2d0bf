"""Walk folders, honouring .gitignore and the settings' excludes, and skipping dependencies."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from deflint.base.globs import Globs
from deflint.config import FILE_NAMES, Settings
from deflint.config.finder import SettingsFinder

if TYPE_CHECKING:
    from deflint.model.files import File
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


class Discovery:
    def __init__(self, project: Project, settings: SettingsFinder) -> None:
        self._project = project
        self._settings = settings

    def walk(self, start: File) -> Iterator[tuple[File, Settings, Callable[[File], bool]]]:
        """Each file with its settings and a test for whether it is to be skipped. Linked folders are not entered."""
        project = self._project
        ignores, excludes = self._layers_above(start)
        pending = [(start.path, self._settings.for_folder(start.path), ignores, excludes)]
        while pending:
            folder, settings, ignores, excludes = pending.pop()
            try:
                entries = project.source.entries(folder)
            except OSError as error:
                project.notice(
                    f"{project.relative(folder)}: skipped, because the folder cannot be read: {error.strerror}"
                )
                continue
            if folder != start.path and any(mark in entries for mark in _ENVIRONMENT_MARKS):
                continue
            if any(name in entries for name in (*FILE_NAMES, ".git")):
                settings = self._settings.for_folder(folder)
                excludes = (*excludes, settings.exclude) if settings.folder == folder else excludes
            self._settings.inherit(folder, settings)
            if ".gitignore" in entries:
                ignores = (*ignores, project.file(folder).derive(_gitignore))
            is_skipped, prefix, below = partial(_is_skipped, ignores, excludes), os.path.join(folder, ""), []
            for name, kind in sorted(entries.items()):
                if kind != "folder":
                    yield project.listed_file(prefix + name, name, kind), settings, is_skipped
                elif name not in _SKIPPED_FOLDERS and not _matches(ignores, excludes, prefix + name, True):
                    below.append((prefix + name, settings, ignores, excludes))
            pending += reversed(below)

    def _layers_above(self, start: File) -> tuple[Layers, Layers]:
        """The patterns of the folders above. Those that cover a named folder itself are set aside."""
        ignores = (folder.derive(_gitignore) for folder in reversed(start.ancestors()))
        kept = [
            tuple(globs for globs in layers if globs and not _covers(globs, start))
            for layers in (ignores, self._excludes(start))
        ]
        return kept[0], kept[1]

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
        ignores = tuple(folder.derive(_gitignore) for folder in reversed(file.ancestors()))
        return any(_matches(ignores, (), file.path, is_folder) for is_folder in (False, True))

    def is_dependency(self, file: File) -> bool:
        return not _SKIPPED_FOLDERS.isdisjoint(file.project_path.split("/")[:-1])


def _gitignore(folder: File) -> Globs:
    return Globs(folder.path, folder.join(".gitignore").text.splitlines())


def _covers(globs: Globs, file: File) -> bool:
    return globs.matches(file.path, file.is_folder)


def _is_skipped(ignores: Layers, excludes: Layers, file: File) -> bool:
    return _matches(ignores, excludes, file.path, False)


def _matches(ignores: Layers, excludes: Layers, path: str, is_folder: bool) -> bool:
    if any(globs.matches(path, is_folder) for globs in excludes):
        return True
    for globs in reversed(ignores):  # The nearest .gitignore that has an opinion decides.
        if (verdict := globs.verdict(path, is_folder)) is not None:
            return verdict
    return False
