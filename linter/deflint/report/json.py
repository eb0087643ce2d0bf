"""The JSON report. Fields may be added within a version, but never changed or removed."""

from __future__ import annotations

from collections import Counter

from deflint.base.paths import shown_path
from deflint.model.findings import Finding, Level, Location, Result
from deflint.report.common import as_json, publishable_repair


def render(result: Result, colour: bool) -> str:
    levels = result.count_levels()
    summary = {
        "files": len(result.files),
        "dialects": dict(sorted(Counter(file.dialect for file in result.files).items())),
        **{f"{level}s": levels[level] for level in Level},
        "suppressed": result.suppressed,
        "baselined": result.baselined,
        **({"internal_errors": len(result.crashes)} if result.crashes else {}),
    }
    unchecked = [{"file": shown_path(found.path), "framework": found.framework} for found in result.unchecked]
    report = {
        "version": 1,
        "findings": [_finding(finding) for finding in result.findings],
        **({"unchecked": unchecked} if unchecked else {}),
        "summary": summary,
        "unrecognised": [shown_path(path) for path in result.unrecognised],
        "notices": list(result.notices),
    }
    return as_json(report)


def _finding(finding: Finding) -> dict[str, object]:
    repair = publishable_repair(finding)
    edits = [{**_location(edit.location), "text": edit.text} for edit in repair.replacements] if repair else []
    return {
        "rule": finding.rule,
        "level": finding.level,
        **_location(finding.location),
        "message": finding.message,
        "details": finding.help,
        "error_type": finding.error_type,
        "related": [{**_location(excerpt.location), "message": excerpt.label} for excerpt in finding.related],
        "fix": {"title": repair.title, "safe": repair.safe, "edits": edits} if repair else None,
    }


def _location(location: Location) -> dict[str, object]:
    return {
        "file": location.file,
        "line": location.line,
        "column": location.column,
        "end_line": location.end_line,
        "end_column": location.end_column,
    }
