"""Brackets that are a mistake only when nothing around them is open: `name>>`, `<<name>>>`, `{{name}}}`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from deflint.api import quote
from deflint_rules.common.templates.angles import VARIABLE, AngleScanner
from deflint_rules.common.templates.faults import NAME, WORD_START, Fault

_ANGLES = rf"""(?x)
      (?P<whole> <<(?P<long_close>{VARIABLE})>>>(?![>=\w]) | <<<(?P<long_open>{VARIABLE})>>(?![^<>\n]*+>) )
    | {WORD_START}(?P<unopened>{VARIABLE})>>(?![>=])
    | <++ | (?<![-=])>++ | (?P<paragraph>\n[ \t\r]*+\n)
"""
_CLAUSE_END = r"[.,;:!?)\]\"']++(?!\S)|[ \t\r]*+(?:\n|\Z)"
_BRACES = rf"""(?x)
      (?P<long_close> (?<!\\)\{{\{{[ ]*+[#/]?(?P<name>{NAME})[\w .@-]*+\}}\}}\}}(?!\}}) )
    | \{{[ ]++(?P<rest> \{{[ ]*+(?P<parted>{NAME})[ ]*+\}}\}}(?!\}}) )
    | \{{++ | \}}++
"""


def stray_angles(prose: str, declared: Collection[object]) -> Iterator[Fault]:
    depth, has_variable = 0, None
    for token in re.finditer(_ANGLES, prose):
        written = token[0]
        if not depth and token["whole"]:
            name = token["long_close"] or token["long_open"]
            verb = 'closes with three ">"' if token["long_close"] else 'opens with three "<"'
            yield _angle_fault(token, f"{quote(written)} {verb}", name)
            continue
        if not depth and (name := token["unopened"]):
            if has_variable is None:
                has_variable = AngleScanner(prose).has_variable()
            is_apart = has_variable and prose[token.end() : token.end() + 1].isspace()
            # In other scripts, a word and two angles are the usual link to more.
            is_likely = name.isascii() and (is_apart or re.compile(_CLAUSE_END).match(prose, token.end()))
            if is_likely or name in declared:
                yield _angle_fault(token, f'{quote(written)} is never opened by "<<"', name)
        depth = 0 if token["paragraph"] else max(depth + written.count("<") - written.count(">"), 0)


def _angle_fault(token: re.Match[str], message: str, name: str) -> Fault:
    repair = f"<<{name}>>"
    return Fault("angles", *token.span(), message, f"write {quote(repair)}", repair, variable=name)


def stray_braces(prose: str) -> Iterator[Fault]:
    depth = 0
    for token in re.finditer(_BRACES, prose):
        written = token[0]
        if depth or not token.lastgroup:
            depth = max(depth + written.count("{") - written.count("}"), 0)
            continue
        repair = written[:-1] if token["long_close"] else "{" + token["rest"]
        fault = 'closes with three "}"' if token["long_close"] else 'has a space between its two "{"'
        message, name = f"{quote(written)} {fault}", token["name"] or token["parted"]
        yield Fault("braces", *token.span(), message, f"write {quote(repair)}", repair, variable=name)
