"""Find unbalanced `{{variable}}` and `<<variable>>` placeholders in a prompt, in linear time."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice

from deflint.api import Fix, Level, Node, Problem, Unknown, quote, replace_within
from deflint_rules.common.template_angles import AngleScanner
from deflint_rules.common.template_braces import BraceScanner
from deflint_rules.common.template_faults import Fault

MOST_FAULTS = 100
"""For each form of placeholder in one string. A string with more is hardly a template."""


def template_faults(text: str) -> list[Fault]:
    """The faults of both forms, in the order of the text."""
    found: list[Fault] = []
    if "{{" in text or "}}" in text:
        found += islice(BraceScanner(text).faults(), MOST_FAULTS)
    if "<<" in text or ">>" in text:
        found += islice(AngleScanner(text).faults(), MOST_FAULTS)
    return sorted(found, key=lambda fault: fault.start)


def template_problems(
    node: Node, variables: Collection[object] = (), *, braces: Level | None = None, angles: Level | None = None
) -> Iterator[Problem]:
    """The faults of a string, each at its own place inside it.

    `variables` are the names known to be variables, which makes more fixes safe. `braces` and `angles` take
    the place of the rule's level for faults of that form.
    """
    text = node.value.text if isinstance(node.value, Unknown) else node.text
    for fault in template_faults(text or ""):
        yield Problem(
            node.within(fault.start, fault.end),
            fault.message,
            fault.help,
            _fix(node, fault, variables),
            [(node.within(*fault.opener), "the block opens here")] if fault.opener else (),
            angles if fault.form == "angles" else braces,
        )


def uses_angle_variables(text: str) -> bool:
    """Whether the text holds a well-formed `<<variable>>`, so that its other `<<` are unlikely to be code."""
    return "<<" in text and AngleScanner(text).has_variable()


def _fix(node: Node, fault: Fault, variables: Collection[object]) -> Fix | None:
    if fault.repair is None:
        return None
    safe = fault.is_certain or fault.variable in variables
    return replace_within(node, fault.start, fault.end, fault.repair, title=f"Write {quote(fault.repair)}", safe=safe)
