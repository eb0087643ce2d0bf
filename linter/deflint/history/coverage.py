"""What a run has looked at. Only there can it tell that a finding is gone."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from deflint.config import Settings
from deflint.model.files import File
from deflint.model.findings import Result
from deflint.workspace import Workspace


class Coverage:
    def __init__(self, named: Mapping[Workspace, Sequence[File]], result: Result) -> None:
        self._named = {file.real.path: project for project, files in named.items() for file in files}
        self._checked = {file.path: file for file in result.files}
        self._is_complete = not result.crashes

    def includes(self, path: str, rule_id: str, whole: str) -> bool:
        """Whether a finding of this rule in this file would have been found. `whole` is the baseline's folder."""
        project = self._project_naming(path)
        if project is None or not self._is_complete:
            return False
        file, checked = project.file(path), self._checked.get(path)
        if checked and not checked.parses and not rule_id.endswith(("/syntax", "/limit")):
            return False  # The syntax error hides the rest for now.
        # A schema is checked through the agents that name it, and those may lie outside the named folders.
        if not checked and (file.is_outside or (file.is_file and (file.defect or not self._project_naming(whole)))):
            return False
        return _has_run(rule_id, file, project.settings_for(file))

    def _project_naming(self, path: str) -> Workspace | None:
        while path not in self._named:
            if path == (path := os.path.dirname(path)):
                return None
        return self._named[path]


def _has_run(rule_id: str, file: File, settings: Settings) -> bool:
    options = settings.options
    if options.dialect not in (None, rule_id.partition("/")[0]):
        return False
    if rule := settings.catalog.find(rule_id):
        return settings.level_of(rule, file.path, dialect=rule_id.partition("/")[0]) is not None
    # The rule no longer exists, unless it belongs to a plug-in that this run left out.
    return not options.select and settings.has_all_rules
