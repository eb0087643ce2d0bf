"""A rule's documentation, for `explain`, SARIF help and the rule reference."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from deflint.report.common import printable
from deflint.report.text import BOLD, COLOURS, paint

if TYPE_CHECKING:
    from deflint.model.findings import Finding
    from deflint.model.rules import Example, Rule

_WIDTH = 110


def _sections(rule: Rule) -> Iterator[tuple[str, Example]]:
    """The bad example whole, then only the files that the good one changes."""
    if rule.bad:
        yield "Reported", rule.bad
        changed = {name: text for name, text in rule.good.items() if rule.bad.get(name) != text}
        yield "Accepted", changed or rule.good


def _turning_on(rule: Rule) -> str:
    setting = f'`"{rule.id}" = "{rule.level}"` under `[rules]` in the settings'
    return f"This rule is off by default. To turn it on, write {setting}, or name it in `--select`." * rule.opt_in


def rule_text(rule: Rule, findings: Sequence[Finding] = (), colour: bool = False) -> str:
    """The `findings` of the bad example are marked in it."""
    traits = [rule.level, *(["fixable"] if rule.fixable else []), *(["off by default"] if rule.opt_in else [])]
    heading = f"{paint(rule.id, BOLD, colour)} ({paint(', '.join(traits), COLOURS[rule.level], colour)})"
    parts = [heading, rule.summary, rule.explanation, textwrap.fill(_turning_on(rule), _WIDTH)]
    for title, example in _sections(rule):
        for name, text in example.items():
            own = [
                found
                for found in findings
                if example is rule.bad and found.location.path.endswith(os.sep + os.path.normpath(name))
            ]
            lines = "\n".join(_marked(text, own, colour))
            parts.append(f"{paint(f'{title}, in {name}:', BOLD, colour)}\n\n{textwrap.indent(lines, '    ')}")
    return "\n\n".join(filter(None, parts)) + "\n"


def _marked(text: str, findings: Sequence[Finding], colour: bool) -> Iterator[str]:
    for number, line in enumerate(text.rstrip().split("\n"), 1):
        yield line
        for finding in findings:
            if (at := finding.location).line == number:
                width = (at.end_column if at.end_line == number else len(line) + 1) - at.column
                mark = f"{'^' * max(width, 1)} {printable(finding.message)}"
                yield " " * (at.column - 1) + paint(mark, COLOURS[finding.level], colour)


def explanation(rule: Rule, findings: Sequence[Finding], namesakes: Sequence[str], colour: bool) -> str:
    """For `explain`: the rule's text, how to silence it, and the ids of the other rules of its name."""
    parts = [rule_text(rule, findings, colour).rstrip("\n")]
    prefix = findings[0].comment_prefix if findings else "#"
    # A file that does not parse has no comments that deflint could read.
    if prefix and not rule.id.endswith(("/syntax", "/limit", "-suppression")):
        lead = paint("To suppress one finding, on its line or the line above:", BOLD, colour)
        parts.append(f"{lead}\n\n    {prefix} deflint: ignore[{rule.id}] the reason")
    parts.append(
        f'{paint("To turn the rule off, in deflint.toml:", BOLD, colour)}\n\n    [rules]\n    "{rule.id}" = "off"'
    )
    if namesakes:
        parts.append(textwrap.fill(f"The same name elsewhere: {', '.join(namesakes)}.", _WIDTH, break_on_hyphens=False))
    return "\n\n".join(parts) + "\n"


def rule_markdown(rule: Rule) -> str:
    parts = [rule.summary, rule.explanation, _turning_on(rule)]
    for title, example in _sections(rule):
        for name, text in example.items():
            fence = "````" if "```" in text else "```"
            parts.append(f"{title}, in `{name}`:\n\n{fence}{name.rpartition('.')[2]}\n{text.rstrip()}\n{fence}")
    return "\n\n".join(filter(None, parts)) + "\n"
