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
_STATEMENT = rf"{_PAIR} {_VALUE} | {_HEADER}"
_IN_BRACKETS = rf"(?P<close>[\]}}]) | (?:{_PAIR})? {_VALUE}"
_SIMPLE = r"""(?: [\w.:+-]++ | "[^"\\\n,]*+" )"""
_RUNS = (
    rf"(?P<pairs> (?: [\w-]++ [ ]*+ = [ ]*+ {_SIMPLE} \r?\n )++ ) | (?P<tables> (?: \[ [\w-]++ \] \r?\n )++ ) |",
    rf"(?P<items> (?: {_SIMPLE} , \s*+ )++ ) |",
)


def steps(text: str, *, in_runs: bool = False) -> Iterator[re.Match[str]]:
    """Each match's `lastgroup` is `table` for a header, `close` for a bracket, or `value`, which may have a `key`.

    The value of an array or inline table is its opening bracket. The walk may end early in text that is not valid.
    `in_runs` is quicker: one match takes many simple `pairs` or `tables`, a line each, or `items` with their commas.
    """
    statement, in_brackets = (
        re.compile(f"{_GAP} (?: {run if in_runs else ''} {step} )", _FLAGS)
        for run, step in zip(_RUNS, (_STATEMENT, _IN_BRACKETS), strict=True)
    )
    position = depth = 0
    while step := (in_brackets if depth else statement).match(text, position):
        yield step
        position = step.end()
        if step.lastgroup == "close":
            depth -= 1
        elif text[position - 1] in "[{":
            depth += 1
