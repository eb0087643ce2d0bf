"""GitHub Actions annotations, one line each."""

from __future__ import annotations

from collections.abc import Mapping

from deflint.model.findings import Finding, Level, Result
from deflint.report.common import by_severity, full_message, place, printable, summary_lines
from deflint.report.placing import for_host

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_LONGEST_MESSAGE = 4000


def render(result: Result, colour: bool) -> str:
    result = for_host(result)
    return "".join(f"{line}\n" for line in (*map(annotation, by_severity(result.findings)), *summary_lines(result)))


def annotation(finding: Finding) -> str:
    location = finding.location
    properties = {"file": location.project_path, "line": location.line, "endLine": location.end_line}
    if location.end_line == location.line:
        properties |= {"col": location.column, "endColumn": location.end_column}
    properties["title"] = finding.rule
    # The log shows only the message, so it repeats the place.
    message = f"{place(location)}: {full_message(finding)} [{finding.rule}]"
    return command(finding.level, message, properties)


def command(level: Level, message: str, properties: Mapping[str, object]) -> str:
    listed = ",".join(f"{name}={_escape_property(str(value))}" for name, value in properties.items())
    return f"::{_COMMANDS[level]} {listed}::{_escape(printable(message)[:_LONGEST_MESSAGE])}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape(text).replace(":", "%3A").replace(",", "%2C")
