"""Find unbalanced `{{variable}}` and `<<variable>>` placeholders in a prompt, in linear time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from deflint.api import Fix, Level, Problem, Prompt, quote, replace_within
from deflint_rules.common.templates.angles import AngleScanner
from deflint_rules.common.templates.braces import BraceScanner
from deflint_rules.common.templates.faults import Fault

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


def template_problems(prompt: Prompt, *, braces: Level | None = None, angles: Level | None = None) -> Iterator[Problem]:
    """The faults of a prompt, each at its own place. `braces` and `angles` stand in for the rule's level."""
    node = prompt.node
    for fault in template_faults(prompt.text):
        related = [(node.within(*fault.opener), "the block opens here")] if fault.opener else ()
        place, level = node.within(fault.start, fault.end), angles if fault.form == "angles" else braces
        yield Problem(place, fault.message, fault.help, _fix(prompt, fault), related, level)


def uses_angle_variables(text: str) -> bool:
    """Whether the text holds a well-formed `<<variable>>`, so that its other `<<` are unlikely to be code."""
    return "<<" in text and AngleScanner(text).has_variable()


def _fix(prompt: Prompt, fault: Fault) -> Fix | None:
    if fault.repair is None or prompt.named_by:  # A prompt file is no definition, so --fix does not write to it.
        return None
    title, safe = f"Write {quote(fault.repair)}", fault.is_certain or fault.variable in prompt.variables
    return replace_within(prompt.node, fault.start, fault.end, fault.repair, title=title, safe=safe)
