"""Find the settings that govern a folder: the nearest file upwards, within the repository."""

from __future__ import annotations

import os
from functools import partial

from deflint.base.errors import UsageError
from deflint.base.globs import Globs
from deflint.base.paths import DEPENDENCY_FOLDERS, find_root, holds, outermost_root, shown_path
from deflint.base.source import Disk
from deflint.config import FILE_NAMES, Options, Settings
from deflint.config.catalog import Catalog


class SettingsFinder:
    """Settings do not come from the source that is checked, so an old revision is judged by today's."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._source = options.settings_source or Disk()
        self.roots = [find_root(os.path.realpath(os.curdir), is_folder=True)]
        """The roots of the projects that are open. Settings above them are someone else's."""
        self._by_folder: dict[str, Settings] = {}
        self._everywhere: Settings | None = None
        self._default = Settings((), Catalog(), options)
        if options.config is not None:
            from deflint.config.loading import load_settings

            if not os.path.isfile(options.config):
                raise UsageError(f"{options.config}: no such settings file")
            source = self._source if self._source.kind(path := os.path.realpath(options.config)) else Disk()
            self._everywhere = load_settings(path, source, options) or self._default

    def for_folder(self, folder: str) -> Settings:
        if self._everywhere:
            return self._everywhere
        passed = []
        while (found := self._by_folder.get(folder) or self._in_folder(folder)) is None:
            passed.append(folder)
            if _is_top(folder):
                outer = self._outer(folder)
                found = Settings((), self._default.catalog, self.options, outer=outer) if outer else self._default
                break
            folder = os.path.dirname(folder)
        for path in (*passed, folder):
            self._by_folder[path] = found
        return found

    def notices(self) -> list[str]:
        """What the settings that have been read so far have to say."""
        return sorted(
            {text for found in {self._everywhere, *self._by_folder.values()} if found for text in found.notices}
        )

    def excluded_by_caller(self, root: str) -> Globs:
        given = (*(self.options.exclude or ()), *self.options.extend_exclude)
        inside = (one for one in given if not os.path.isabs(one) or holds(root, one))
        return Globs(root, [one.removeprefix(root.rstrip(os.sep)).replace(os.sep, "/") for one in inside])

    def inherit(self, folder: str, settings: Settings) -> None:
        """Note that a folder is known to have no settings of its own."""
        self._by_folder.setdefault(folder, settings)

    def _outer(self, folder: str) -> Settings | None:
        """The settings above a folder. A submodule has those of the repository that holds it."""
        if _is_top(folder) and outermost_root(folder) == folder:
            return None
        found = self.for_folder(os.path.dirname(folder))
        return None if found is self._default else found

    def _in_folder(self, folder: str) -> Settings | None:
        paths = [path for name in FILE_NAMES if self._source.kind(path := os.path.join(folder, name))]
        if not paths:
            return None
        from deflint.config.loading import holds_settings, load_settings

        if not (paths := [path for path in paths if holds_settings(path, self._source)]):
            return None
        outer = self._outer(folder)
        settings = load_settings(paths[0], self._source, self.options, outer, partial(self._why_foreign, outer))
        if settings and not {layer.path for layer in settings.layers}.issuperset(paths):
            first, second = map(shown_path, paths)
            raise UsageError(f"{first} and {second} both hold settings; move them all into one of the two")
        return settings

    def _why_foreign(self, outer: Settings | None, path: str) -> str | None:
        """Why a settings file is not the project's own, if it is not."""
        roots = [root for root in self.roots if holds(root, path)]
        if not roots:
            return "it lies above the project root"
        if DEPENDENCY_FOLDERS.intersection(os.path.relpath(path, outermost_root(max(roots))).split(os.sep)):
            return "it lies in a dependency folder"
        while outer and not outer.own_exclude.matches(path):
            outer = outer.outer
        return "it is excluded" if outer else None


def _is_top(folder: str) -> bool:
    return folder == os.path.dirname(folder) or os.path.lexists(os.path.join(folder, ".git"))
