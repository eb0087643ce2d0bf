"""Find the faulty placeholders of a prompt, in linear time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from deflint.api import Fix, Level, Problem, Prompt, quote, replace_within
from deflint_rules.common.markdown import without_code
from deflint_rules.common.templates.angles import AngleScanner
from deflint_rules.common.templates.braces import BraceScanner
from deflint_rules.common.templates.faults import Fault
from deflint_rules.common.templates.singles import single_faults, with_single_braces
from deflint_rules.common.templates.strays import stray_angles, stray_braces
from deflint_rules.common.templates.variables import variable_faults

MAX_FAULTS = 100
"""For each kind of fault in one string. A string with more is hardly a template."""


def template_faults(prompt: Prompt) -> list[Fault]:
    """The faults of `{{variable}}` and `<<variable>>`, in the order of the text."""
    found = [*_brace_faults(prompt), *_angle_faults(prompt)]
    return sorted(found, key=lambda fault: fault.start)


def _scanned(prompt: Prompt) -> str:
    """A template is filled inside code too."""
    return prompt.text if prompt.placeholders == "{{x}}" else without_code(prompt.text)


def _brace_faults(prompt: Prompt) -> list[Fault]:
    text, form = prompt.text, prompt.placeholders
    if form == "other" or prompt.takes_extra_braces or ("{{" not in text and "}}" not in text):
        return []
    faults: Iterable[Fault] = islice(BraceScanner(_scanned(prompt)).faults(), MAX_FAULTS)
    strays: Iterable[Fault] = stray_braces(without_code(text))
    if form != "{{x}}":  # Braces with no name in them are prose.
        faults = (fault for fault in faults if re.compile(r"[^\W\d]").search(text, fault.start, fault.end))
    if form == "{x}":  # Doubled braces are the mistake there, however many follow.
        strays = (fault for fault in strays if not text.startswith("{{", fault.start))
    found = _apart(list(faults), strays)
    return [with_single_braces(fault, text[fault.start : fault.end]) for fault in found] if form == "{x}" else found


def _angle_faults(prompt: Prompt) -> list[Fault]:
    if "<<" not in prompt.text and ">>" not in prompt.text:
        return []
    faults = list(islice(AngleScanner(_scanned(prompt)).faults(), MAX_FAULTS))
    return _apart(faults, stray_angles(without_code(prompt.text), prompt.variables))


def _apart(known: list[Fault], more: Iterable[Fault]) -> list[Fault]:
    return [*known, *_besides(known, more)]


def _besides(known: list[Fault], more: Iterable[Fault]) -> Iterator[Fault]:
    """The further faults that overlap no known one, since two scanners may see one mistake."""
    for fault in islice(more, MAX_FAULTS):
        if not any(fault.start < other.end and other.start < fault.end for other in known):
            yield fault


def template_problems(prompt: Prompt, *, braces: Level | None = None, angles: Level | None = None) -> Iterator[Problem]:
    """The faults of a prompt, each at its own place. `braces` and `angles` stand in for the rule's level."""
    for fault in template_faults(prompt):
        yield _problem(prompt, fault)._replace(level=angles if fault.form == "angles" else braces)


def variable_problems(prompt: Prompt) -> Iterator[Problem]:
    faults = list(islice(variable_faults(without_code(prompt.text), prompt.variables), MAX_FAULTS))
    return (_problem(prompt, fault) for fault in _besides(template_faults(prompt) if faults else [], faults))


def placeholder_problems(prompt: Prompt) -> Iterator[Problem]:
    faults = single_faults(without_code(prompt.text), prompt.variables)
    return (_problem(prompt, fault) for fault in _besides(_brace_faults(prompt), faults))


def uses_angle_variables(text: str) -> bool:
    """Whether the text holds a well-formed `<<variable>>`, so that its other `<<` are unlikely to be code."""
    return "<<" in text and AngleScanner(text).has_variable()


def _problem(prompt: Prompt, fault: Fault) -> Problem:
    related = [(prompt.node.within(*fault.opener), "the block opens here")] if fault.opener else ()
    at = prompt.node.within(fault.start, fault.end)
    return Problem(at, fault.message, fault.help, _fix(prompt, fault), related, meant=fault.repair)


def _fix(prompt: Prompt, fault: Fault) -> Fix | None:
    if fault.repair is None or prompt.named_by:  # A prompt file is no definition, so --fix does not write to it.
        return None
    # Where nothing is filled, the brackets may be meant as they stand.
    is_safe = prompt.placeholders is not None and (fault.is_certain or fault.variable in prompt.variables)
    title = f"Write {quote(fault.repair)}"
    return replace_within(prompt.node, fault.start, fault.end, fault.repair, title=title, safe=is_safe)
