"""Find the characters that a model reads and a reviewer does not see."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from deflint.api import Span

_FLAGS = "|".join("".join(chr(0xE0000 + ord(letter)) for letter in code) for code in ("gbeng", "gbsct", "gbwls"))
_RUN = rf"""(?x)
      \U0001f3f4(?:{_FLAGS})\U000e007f
    | (?P<tags>[\U000e0000-\U000e007f]++)
    | (?P<override>[\u202d\u202e]++)
    | (?P<direction>[\u202a-\u202c\u2066-\u2069]++)
    | (?P<invisible>[\u200b-\u200d\u2060-\u2064\ufeff]++)
    | (?P<selectors>[\ufe00-\ufe0f\U000e0100-\U000e01ef]{{3,}}+)
"""
_FORMULA = r"\\(?:frac|sqrt|sum|prod|int|lim)(?![a-z])|\w_\{"
"""A formula that is copied from a web page has a zero-width space after each fraction and subscript."""
_LONG_RUN = 4
_FUNCTIONS = ("sin", "cos", "tan", "cot", "log", "ln", "exp", "lim", "max", "min")


def hidden_runs(text: str) -> Iterator[tuple[str, Span]]:
    """Each run with its kind, less those that emoji and the world's scripts need."""
    line_end, is_right_to_left, has_formula = -1, False, False
    for run in re.finditer(_RUN, text):
        kind, (start, end) = run.lastgroup, run.span()
        if start > line_end:
            line_end = found if (found := text.find("\n", end)) >= 0 else len(text)
            line = text[text.rfind("\n", 0, start) + 1 : line_end]
            is_right_to_left = any(c.isalpha() and unicodedata.bidirectional(c) in ("R", "AL") for c in set(line))
            has_formula = re.search(_FORMULA, line) is not None
        is_needed = kind == "direction" and is_right_to_left
        if run[0] == "\u200b" and has_formula:
            continue
        if kind == "invisible":
            is_needed = end - start < _LONG_RUN and _is_harmless(
                text[max(start - 4, 0) : start], run[0], text[end : end + 1]
            )
        if kind and not is_needed:
            yield kind, (start, end)


def _is_harmless(before: str, run: str, after: str) -> bool:
    """Other scripts need joiners, editors keep a blank line with one, and mathematics has one after a function."""
    is_blank_line = run == "\u200b" and before.endswith("\n") and after in ("", "\r", "\n")
    is_applied = run == "\u2061" and before.endswith(_FUNCTIONS)
    return is_blank_line or is_applied or not (before[-1:] + after).isascii()
