"""Report formats. Each is a module with `render(result, colour) -> str`."""

from __future__ import annotations

import importlib
import re

from deflint.model.findings import Result

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown")
_OPENINGS = (
    r"\Z|Checked \d+ files? \(|No agent definition files were recognised|The check is incomplete",
    r"[^\n]+:\d+:\d+: (error|warning|note)\[",
    r'\{\s*"version": 1,\s*"findings":',
    r'\{\s*"\$schema": "[^"]*sarif-schema',
    r"::(error|warning|notice) file=",
    r'\[\]\s*\Z|\[\s*\{\s*"description": .*\n\s*"check_name":',
    r'<\?xml [^>]*>\s*<testsuites name="deflint"',
    r"## deflint\n\n(Checked|No agent|The check)",
)


def is_report(start: str) -> bool:
    """Whether a text starts as a report in one of the formats does."""
    return any(re.match(opening, start) for opening in _OPENINGS)


def render(format_name: str, result: Result, *, colour: bool = False) -> str:
    module = importlib.import_module(f"{__name__}.{format_name}")
    report: str = module.render(result, colour)
    return report
