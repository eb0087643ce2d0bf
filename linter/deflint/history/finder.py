"""Find the baseline that governs a folder."""

import os

from deflint.base.source import UNKNOWN, Disk, Source

BASELINE_NAME = ".deflint-baseline.json"


class BaselineFinder:
    """Finds a baseline as settings are found: the nearest one upwards, within the repository."""

    def __init__(self, source: Source | None) -> None:
        self._source = source or Disk()
        self._found: dict[str, str | None] = {}

    def nearest(self, folder: str) -> str | None:
        passed = []
        while folder not in self._found:
            passed.append(folder)
            parent, candidate = os.path.dirname(folder), os.path.join(folder, BASELINE_NAME)
            if self._source.kind(candidate) not in (None, *UNKNOWN):
                self._found[folder] = candidate
            elif parent == folder or os.access(os.path.join(folder, ".git"), os.F_OK):
                self._found[folder] = None
            else:
                folder = parent
        self._found |= dict.fromkeys(passed, self._found[folder])
        return self._found[folder]
