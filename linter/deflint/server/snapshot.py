"""One check of the open buffers, and of whatever they load or break."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path

from deflint.base import limits
from deflint.base.decoding import decode
from deflint.base.errors import UsageError, internal_error
from deflint.base.paths import shown_path
from deflint.base.source import Overlay
from deflint.config import Options
from deflint.engine.run import run
from deflint.model.findings import Finding, Level, Result
from deflint.report.common import full_message
from deflint.server.texts import Text
from deflint.server.watching import WatchedDisk

_SEVERITIES = {
    Level.ERROR: types.DiagnosticSeverity.Error,
    Level.WARNING: types.DiagnosticSeverity.Warning,
    Level.NOTE: types.DiagnosticSeverity.Information,
}


class Buffer(NamedTuple):
    uri: str
    version: int | None
    content: str


class Snapshot:
    """Making one runs the check. It never changes afterwards: the next edit gets a new one."""

    def __init__(
        self, buffers: Iterable[Buffer], options: Options, encoding: str, disk: WatchedDisk | None = None
    ) -> None:
        """With an earlier snapshot's `disk`, the project is not searched again unless a folder has changed."""
        self.options = options
        self.disk = disk if disk and not disk.has_new_entries() else WatchedDisk()
        self.buffers: dict[str, Buffer] = {}
        """By resolved path, as findings have it."""
        self.findings: dict[str, list[Finding]] = {}
        self.complaints: list[str] = []
        """What stopped a file from being checked."""
        self.notices: list[str] = []
        self._encoding = encoding
        self._named_for: dict[str, Sequence[str]] = {}
        named = []
        for buffer in buffers:
            path = to_fs_path(buffer.uri)
            if path and "\0" not in path and not os.path.isdir(path):
                named.append(path)
                self.buffers[os.path.realpath(path)] = buffer
                self.disk.note_settings_above(os.path.realpath(path))
        if options.config:
            self.disk.note_settings(os.path.realpath(options.config))
        self._texts = {path: Text(buffer.content, encoding) for path, buffer in self.buffers.items()}
        self.source = Overlay(self.disk, {path: text.body.encode() for path, text in self._texts.items()})
        self._check(named)
        if not options.plugins:
            self.notices += [
                f'{shown_path(path)}: its plug-ins are left out; "deflint server --plugins" runs them'
                for path in self.disk.settings_with_plugins
            ]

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
        self.notices += result.notices
        self.complaints += [
            f"internal error in {crash.step} on {shown_path(crash.path)}: {crash.error}" for crash in result.crashes
        ]

    def named_for(self, path: str) -> Sequence[str]:
        """The paths of the run that gave a file its findings."""
        return self._named_for[path]

    def text(self, path: str) -> Text:
        if path not in self._texts:
            try:
                content = decode(self.source.read(path, limits.MAX_BYTES + 1))[0]
            except OSError:
                content = ""
            self._texts[path] = Text(content, self._encoding)
        return self._texts[path]

    def uri(self, path: str) -> str:
        """An open file keeps the editor's own spelling, which may lead through a link."""
        return self.buffers[path].uri if path in self.buffers else Path(path).as_uri()

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri(at.path), self.text(at.path).range(at)), excerpt.label
            )
            for excerpt in finding.related
            for at in [excerpt.location]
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
