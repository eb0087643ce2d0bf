"""A rule's documentation, for `explain`, SARIF help and the rule reference."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deflint.model.rules import Example, Rule


def _sections(rule: Rule) -> Iterator[tuple[str, Example]]:
    """The bad example whole, then only the files that the good one changes."""
    if rule.bad:
        yield "Reported", rule.bad
        changed = {name: text for name, text in rule.good.items() if rule.bad.get(name) != text}
        yield "Accepted", changed or rule.good


def _turning_on(rule: Rule) -> str:
    setting = f'`"{rule.id}" = "{rule.level}"` under `[rules]` in the settings'
    return f"This rule is off by default. To turn it on, write {setting}, or name it in `--select`." * rule.opt_in


def rule_text(rule: Rule) -> str:
    traits = f"{rule.level}{', fixable' * rule.fixable}{', off by default' * rule.opt_in}"
    parts = [f"{rule.id} ({traits})", rule.summary, rule.explanation, textwrap.fill(_turning_on(rule), 110)]
    for title, example in _sections(rule):
        for name, text in example.items():
            parts.append(f"{title}, in {name}:\n\n{textwrap.indent(text.rstrip(), '    ')}")
    return "\n\n".join(filter(None, parts)) + "\n"


def rule_markdown(rule: Rule) -> str:
    parts = [rule.summary, rule.explanation, _turning_on(rule)]
    for title, example in _sections(rule):
        for name, text in example.items():
            fence = "````" if "```" in text else "```"
            parts.append(f"{title}, in `{name}`:\n\n{fence}{name.rpartition('.')[2]}\n{text.rstrip()}\n{fence}")
    return "\n\n".join(filter(None, parts)) + "\n"
