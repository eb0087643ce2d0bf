"""GitLab's Code Quality report."""

from __future__ import annotations

from deflint.model.findings import Level, Result
from deflint.report.common import as_json, fingerprints, full_message, printable
from deflint.report.placing import for_host

_SEVERITIES = {Level.ERROR: "major", Level.WARNING: "minor", Level.NOTE: "info"}


def render(result: Result, colour: bool) -> str:
    result = for_host(result)
    return as_json(
        [
            {
                "description": printable(full_message(finding)),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[finding.level],
                "location": {
                    "path": finding.location.project_path,
                    "lines": {"begin": finding.location.line, "end": finding.location.end_line},
                },
            }
            for finding, fingerprint in zip(result.findings, fingerprints(result.findings), strict=True)
        ]
    )
