"""Find the baseline that governs a folder."""

import os

BASELINE_NAME = ".deflint-baseline.json"


class BaselineFinder:
    """Finds a baseline as settings are found: the nearest one upwards, within the repository."""

    def __init__(self) -> None:
        self._found: dict[str, str | None] = {}

    def nearest(self, folder: str) -> str | None:
        passed = []
        while folder not in self._found:
            passed.append(folder)
            parent, candidate = os.path.dirname(folder), os.path.join(folder, BASELINE_NAME)
            if os.access(candidate, os.F_OK):
                self._found[folder] = candidate
            elif parent == folder or os.access(os.path.join(folder, ".git"), os.F_OK):
                self._found[folder] = None
            else:
                folder = parent
        self._found |= dict.fromkeys(passed, self._found[folder])
        return self._found[folder]
