"""One check of the open buffers, and of whatever they load or break."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from lsprotocol import types

from deflint.base.errors import UsageError, internal_error
from deflint.base.paths import shown_path
from deflint.config import Options
from deflint.engine.run import run
from deflint.model.findings import Finding, Level, Result
from deflint.model.rules import Rule
from deflint.report.common import full_message
from deflint.server.view import Buffer, View
from deflint.server.watching import WatchedDisk

_SEVERITIES = {
    Level.ERROR: types.DiagnosticSeverity.Error,
    Level.WARNING: types.DiagnosticSeverity.Warning,
    Level.NOTE: types.DiagnosticSeverity.Information,
}


class Snapshot(View):
    """Making one runs the check. It never changes afterwards: the next edit gets a new one."""

    def __init__(
        self, buffers: Sequence[Buffer], options: Options, encoding: str, disk: WatchedDisk | None = None
    ) -> None:
        """With an earlier snapshot's `disk`, the project is not searched again unless a folder has changed."""
        self.disk = disk if disk and not disk.has_new_entries() else WatchedDisk()
        self.options = options._replace(settings_source=self.disk)
        super().__init__(buffers, self.disk, encoding)
        self.findings: dict[str, list[Finding]] = {}
        self.complaints: list[str] = []
        """What stopped a file from being checked."""
        self.notices: list[str] = []
        self._rules: dict[str, Rule] = {}
        self._named_for: dict[str, Sequence[str]] = {}
        self._check([named for buffer in buffers if (named := buffer.path)])

    def _check(self, paths: Sequence[str]) -> None:
        try:
            self._keep(run(paths, self.options, self.source), paths)
        except Exception as error:
            if len(paths) > 1:  # Bad settings in one folder must not silence the others.
                for path in paths:
                    self._check([path])
            elif isinstance(error, UsageError):
                self.complaints.append(error.one_line)
            else:
                self.complaints.append(internal_error(error))

    def _keep(self, result: Result, paths: Sequence[str]) -> None:
        for finding in result.findings:
            self.findings.setdefault(finding.location.path, []).append(finding)
            self._named_for.setdefault(finding.location.path, paths)
        self.findings = {path: list(dict.fromkeys(found)) for path, found in self.findings.items()}
        self._rules |= result.rules
        self.notices += result.notices
        self.complaints += [
            f"internal error in {crash.step} on {shown_path(crash.path)}: {crash.error}" for crash in result.crashes
        ]

    def named_for(self, path: str) -> Sequence[str]:
        """The paths of the run that gave a file its findings."""
        return self._named_for[path]

    def rules_at(self, path: str, position: types.Position) -> list[Rule]:
        """The rules of the findings that cover a position."""
        ranges = ((finding.rule, self.text(path).range(finding.location)) for finding in self.findings.get(path, ()))
        return [*{rule: self._rules[rule] for rule, span in ranges if span.start <= position <= span.end}.values()]

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.location(excerpt.location), excerpt.label)
            for excerpt in finding.related
        ]
        return types.Diagnostic(
            range=self.text(finding.location.path).range(finding.location),
            message=full_message(finding).encode(errors="replace").decode(),
            severity=_SEVERITIES[finding.level],
            code=finding.rule,
            source="deflint",
            related_information=related or None,
        )

    def publications(self) -> Mapping[str, types.PublishDiagnosticsParams]:
        """By URI: the diagnostics of every open file, and of every other file that has some."""
        return {
            self.uri(path): types.PublishDiagnosticsParams(
                self.uri(path),
                [self.diagnostic(finding) for finding in self.findings.get(path, ())],
                self.buffers[path].version if path in self.buffers else None,
            )
            for path in {**self.buffers, **self.findings}
        }
