"""Two ways to walk a TOML text without building its data. `tomllib` gives no positions and sets no limits."""

from __future__ import annotations

import re
from collections.abc import Iterator

_SHORT_STRING = r""" "(?:[^"\\\n]++|\\[^\n]?)*+"? | '[^'\n]*+'? """
_STRING = rf"""
    (?P<long> \"\"\"(?:[^"\\]++|\\.?|"(?!""))*+(?P<end>"{{3,5}})? | '''(?:[^']++|'(?!''))*+(?P<raw_end>'{{3,5}})? )
    | {_SHORT_STRING}
"""
_KEY_PART = rf"(?> [\w-]++ | {_SHORT_STRING} )"
_KEY = rf"{_KEY_PART} (?: [ \t]*+ \. [ \t]*+ {_KEY_PART} )*+"
_GAP = r"[\s,]*+ (?: \#[^\n]*+ [\s,]*+ )*+"
_VALUE = rf"(?P<value> [^\s,\#\"'\[\]{{}}]++ (?:[ ]\d\d:[\w:.+-]++)? | [\[{{] | {_STRING} )"
_FLAGS = re.DOTALL | re.VERBOSE

TOKEN = re.compile(rf"\#[^\n]*+ | {_STRING} | [\[\]{{}}\n,] | (?P<time> \d\d:\d\d[\d:.+-]*+ )", _FLAGS)
"""The comments, strings, punctuation and times of any text, valid or not."""
KEY_PART = re.compile(_KEY_PART, _FLAGS)

_PAIR = rf"(?P<key>{_KEY}) [ \t]*+ = [ \t]*+"
_HEADER = rf"(?P<header>\[\[?) [ \t]*+ (?P<table>{_KEY}) [ \t]*+ \]\]?"
_STATEMENT = re.compile(rf"{_GAP} (?: {_PAIR} {_VALUE} | {_HEADER} )", _FLAGS)
_IN_BRACKETS = re.compile(rf"{_GAP} (?: (?P<close>[\]}}]) | (?:{_PAIR})? {_VALUE} )", _FLAGS)


def steps(text: str) -> Iterator[re.Match[str]]:
    """Each match's `lastgroup` is `table` for a header, `close` for a bracket, or `value`, which may have a `key`.

    The value of an array or inline table is its opening bracket. The walk may end early in text that is not valid.
    """
    position = depth = 0
    while step := (_IN_BRACKETS if depth else _STATEMENT).match(text, position):
        yield step
        position = step.end()
        if step.lastgroup == "close":
            depth -= 1
        elif text[position - 1] in "[{":
            depth += 1
