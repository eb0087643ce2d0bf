"""A project as a run holds it: its tree, recognition, indexes and log, under the settings."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.model.files import File
from deflint.workspace.index import Index


class Workspace(Index):
    def options_for(self, file: File, dialect: str) -> Mapping[str, object]:
        return self.settings_for(file).dialect_options(dialect, file.path)

    def deployment_of(self, file: File) -> str:
        # Checkouts that lie side by side in a plain folder have nothing to do with each other.
        outermost = self.discovery.checkouts(file.parent)[:1]
        return max(self.settings_for(file).deployment_of(file.path), *outermost, "", key=len)

    def is_ignored(self, file: File) -> bool:
        return self.discovery.is_ignored(file)
