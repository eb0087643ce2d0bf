"""Find the settings that govern a folder: the nearest file upwards, within the repository."""

from __future__ import annotations

import os
from collections.abc import Iterator

from deflint.base.errors import UsageError
from deflint.base.paths import shown_path
from deflint.base.values import quote
from deflint.config import FILE_NAMES, POLICY, Options, Settings
from deflint.config.catalog import Catalog


class SettingsFinder:
    """Settings always come from the disk, so an old revision is judged by today's settings."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._by_folder: dict[str, Settings] = {}
        self._everywhere: Settings | None = None
        self._default = Settings((), Catalog(), options)
        if options.config is not None:
            from deflint.config.loading import load_settings

            if not os.path.isfile(options.config):
                raise UsageError(f"{options.config}: no such settings file")
            self._everywhere = load_settings(os.path.realpath(options.config), options) or self._default

    def for_folder(self, folder: str) -> Settings:
        if self._everywhere:
            return self._everywhere
        passed = []
        while (found := self._by_folder.get(folder) or self._in_folder(folder)) is None:
            passed.append(folder)
            parent = os.path.dirname(folder)
            if parent == folder or os.path.lexists(os.path.join(folder, ".git")):
                found = self._default
                break
            folder = parent
        for path in (*passed, folder):
            self._by_folder[path] = found
        return found

    def notices(self, root: str) -> list[str]:
        """What the settings that have been read so far have to say."""
        read = [found for found in {self._everywhere, *self._by_folder.values()} if found]
        return [text for found in read for text in (*found.notices, *self._dropped_policy(found, root))]

    def around(self, settings: Settings, root: str) -> Settings | None:
        """The settings of the project that these take the place of."""
        if self._everywhere or not settings.folder.startswith(os.path.join(root, "")):
            return None
        return self.for_folder(os.path.dirname(settings.folder))

    def _dropped_policy(self, settings: Settings, root: str) -> Iterator[str]:
        outer, own = self.around(settings, root), {layer.path for layer in settings.layers}
        if outer and any(layer.table.get(POLICY) and layer.path not in own for layer in outer.layers):
            path, wanted = settings.layers[-1].path, os.path.relpath(outer.layers[-1].path, settings.folder)
            advice = f"to keep it, add extend = {quote(wanted.replace(os.sep, '/'))}"
            yield f"{shown_path(path)} drops the [policy] of {shown_path(outer.layers[-1].path)}; {advice}"

    def inherit(self, folder: str, settings: Settings) -> None:
        """Note that a folder is known to have no settings of its own."""
        self._by_folder.setdefault(folder, settings)

    def _in_folder(self, folder: str) -> Settings | None:
        for name in FILE_NAMES:
            if os.path.isfile(path := os.path.join(folder, name)):
                from deflint.config.loading import load_settings

                if settings := load_settings(path, self.options):
                    return settings
        return None
