"""The `{variable}` form, which a framework leaves as written when one brace is missing."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from deflint.api import quote
from deflint_rules.common.templates.faults import WORD_START, Fault

_NAME = r"[A-Za-z_]\w*+(?:-\w++)*+"
_WHOLE = rf"\{{({_NAME})\}}"
_TOKEN = rf"(?<![$\\])\{{(?P<opened>{_NAME})(?![ \t]*+[:=])|\{{|{WORD_START}(?P<closed>{_NAME})\}}|\}}"


def single_faults(prose: str, declared: Collection[object]) -> Iterator[Fault]:
    still_open: list[re.Match[str]] = []
    used = set(re.findall(_WHOLE, prose))
    for token in re.finditer(_TOKEN, prose):
        if token[0][0] == "{":
            still_open.append(token)
        elif still_open:
            still_open.pop()
        elif (name := token["closed"]) and (name in used or name in declared):
            yield _fault(token, name, 'is never opened by "{"')
    yield from (_fault(token, token["opened"], 'is never closed by "}"') for token in still_open if token["opened"])


def _fault(token: re.Match[str], name: str, wrong: str) -> Fault:
    repair = f"{{{name}}}"
    return Fault("braces", *token.span(), f"{quote(token[0])} {wrong}", f"write {quote(repair)}", repair, variable=name)


def with_single_braces(fault: Fault, written: str) -> Fault:
    """A fault of the doubled form, reworded for a framework that fills the single one."""
    if not (found := re.fullmatch(rf"[{{ ]*+({_NAME})[ }}]*+", written)):
        return fault
    message, repair = f"the braces of {quote(written)} do not pair up", f"{{{found[1]}}}"
    return Fault("braces", fault.start, fault.end, message, f"write {quote(repair)}", repair, variable=found[1])
