"""GitHub Actions annotations, one line each."""

from __future__ import annotations

from deflint.findings import Finding, Level, Result
from deflint.report.common import full_message, printable, summary_line

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_LONGEST_MESSAGE = 4000


def render(result: Result, colour: bool) -> str:
    # GitHub shows only the first few, so the most severe go first.
    findings = sorted(result.findings, key=lambda finding: -finding.level.rank)
    return "".join(f"{line}\n" for line in (*map(annotation, findings), summary_line(result)))


def annotation(finding: Finding) -> str:
    location = finding.location
    properties = {"file": location.project_path, "line": location.line, "endLine": location.end_line}
    if location.end_line == location.line:
        properties |= {"col": location.column, "endColumn": location.end_column}
    properties["title"] = finding.rule
    listed = ",".join(f"{name}={_escape_property(str(value))}" for name, value in properties.items())
    # The log shows only the message, so it repeats the place.
    message = f"{location.project_path}:{location.line}:{location.column}: {full_message(finding)} [{finding.rule}]"
    return f"::{_COMMANDS[finding.level]} {listed}::{_escape(printable(message)[:_LONGEST_MESSAGE])}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape(text).replace(":", "%3A").replace(",", "%2C")
