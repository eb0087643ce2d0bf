"""Wording and bookkeeping that several formats share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from deflint.base.masking import mask
from deflint.base.paths import shown_path
from deflint.base.values import counted
from deflint.model.findings import Finding, Level, Location, Repair, Result

_SELECTORS = r"[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2,}"
"""One picks a character's shape. A run can carry hidden text, though Python counts it as printable."""


def printable(text: str) -> str:
    """Text on one line that cannot steer a terminal: control characters are shown as escapes."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else _escaped(c) for c in text)
    return text if text.isascii() else re.sub(_SELECTORS, lambda run: _escaped(run[0]), text)


def _escaped(text: str) -> str:
    return text.encode("unicode_escape").decode()


def full_message(finding: Finding) -> str:
    """The message and its help as running text."""
    return f"{finding.message}; {finding.help}" if finding.help else finding.message


def place(location: Location) -> str:
    """`path:line:column`, from the project root."""
    return f"{location.project_path}:{location.line}:{location.column}"


def by_severity(findings: Sequence[Finding]) -> list[Finding]:
    """Errors first, for the places that show only the first few."""
    return sorted(findings, key=lambda finding: -finding.level.rank)


def publishable_repair(finding: Finding) -> Repair | None:
    """The finding's fix, unless its text holds a credential. Masking that would spoil the fix."""
    repair = finding.repair
    is_clean = repair and not repair.holds_secret and all(mask(edit.text) == edit.text for edit in repair.replacements)
    return repair if is_clean else None


def as_json(report: object) -> str:
    import json

    # The same JSON, but no command to an Actions runner.
    return json.dumps(report, indent=2).replace("##[", "#\\u0023[") + "\n"


def summary_lines(result: Result) -> list[str]:
    """What was checked and found, and then what was seen but could not be checked."""
    paths: dict[str, list[str]] = {}
    for found in result.unchecked:
        paths.setdefault(found.framework, []).append(found.path)
    uses = "; ".join(
        f"{framework} in {shown_path(first)}" + (f" and {counted(len(more), 'more file')}" if more else "")
        for framework, (first, *more) in sorted(paths.items())
    )
    return [summary_line(result), *([printable(f"Not checked: {uses}.")] if uses else [])]


def summary_line(result: Result) -> str:
    unfinished = f"The check is incomplete, because of {counted(len(result.crashes), 'internal error')}."
    if not result.files:
        return unfinished if result.crashes else "No agent definition files were recognised, so nothing was checked."
    dialects = Counter(file.dialect for file in result.files)
    shares = ", ".join(f"{count} {name}" for name, count in sorted(dialects.items()))
    levels = result.count_levels()
    found = ", ".join(counted(levels[level], level) for level in Level if levels[level])
    checked = f"Checked {counted(len(result.files), 'file')} ({shares})"
    if result.crashes:
        return f"{checked}{found and ': '}{found}. {unfinished}"
    suppressed = f", {result.suppressed} suppressed" if result.suppressed else ""
    return f"{checked}: {found or 'no findings'}{suppressed}."


def fingerprints(findings: Sequence[Finding]) -> list[str]:
    """A value for each finding that is unique in the run and does not change when lines move."""
    import hashlib

    seen: Counter[str] = Counter()
    values = []
    for finding in findings:
        key = f"{finding.location.project_path}\0{finding.identity}"
        seen[key] += 1
        values.append(hashlib.sha256(f"{key}\0{seen[key]}".encode(errors="replace")).hexdigest()[:32])
    return values
