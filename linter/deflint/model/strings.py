"""Trace a position in a decoded string back to the source, for every syntax and quoting style.

Folding, indentation and line continuations only ever add or drop white space. So the n-th visible
character of the value is the n-th visible character of the source, once escapes are read as one each.
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deflint.model.document import Document, Span, Spot, Style

_VISIBLE = re.compile(r"\S+")
_DOUBLED = re.compile(r"(?P<escape>'')|[^\s']+")
_ESCAPED = re.compile(
    r"""
      (?P<escape> \\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w | \\(?:u\{\w+\}|u\w{4}|U\w{8}|x\w\w|.) )
    | [^\s\\]+
    """,
    re.DOTALL | re.VERBOSE,
)
_WHITE_ESCAPES = "ntrfvN_LP"


class _Visible:
    """The visible characters of a text, numbered from 0. They are kept as runs, since a string can be huge."""

    def __init__(self, runs: Iterable[re.Match[str]]) -> None:
        self._starts, self._ends, self._numbers = array("q"), array("q"), array("q")
        self.count = 0
        for run in runs:
            is_escape = run.lastgroup is not None
            if not (is_escape and _is_white(run[0])):
                start, end = run.span()
                self._starts.append(start)
                self._ends.append(end)
                self._numbers.append(self.count)
                self.count += 1 if is_escape else end - start
        self._numbers.append(self.count)

    def before(self, offset: int) -> int:
        """How many come before an offset, in a text without escapes."""
        run = bisect_right(self._starts, offset) - 1
        return self._numbers[run] + min(offset, self._ends[run]) - self._starts[run] if run >= 0 else 0

    def span(self, number: int) -> Span:
        run = bisect_right(self._numbers, number) - 1
        start = self._starts[run] + number - self._numbers[run]
        return start, self._ends[run] if number + 1 == self._numbers[run + 1] else start + 1


def trace(document: Document, spot: Spot, value: str, start: int, end: int) -> Span | None:
    """The source span of `value[start:end]`, trimmed to visible characters."""
    alignment = _align(document.text, spot.start, spot.end, spot.style, value)
    if alignment is None:
        return None
    decoded, source = alignment
    first = min(decoded.before(start), decoded.count - 1)
    last = max(decoded.before(end) - 1, first)
    return spot.start + source.span(first)[0], spot.start + source.span(last)[1]


@lru_cache(maxsize=4)  # Given the same string objects again, a look-up takes constant time.
def _align(text: str, start: int, end: int, style: Style, value: str) -> tuple[_Visible, _Visible] | None:
    if style in ("lines", "flow", "indirect"):
        return None
    raw = text[start:end]
    pattern = {"quoted": _ESCAPED, "doubled": _DOUBLED}.get(style, _VISIBLE)
    decoded, source = _Visible(_VISIBLE.finditer(value)), _Visible(pattern.finditer(raw, *_body(raw, style)))
    return (decoded, source) if decoded.count == source.count > 0 else None


def _body(raw: str, style: Style) -> Span:
    if style == "plain":
        return 0, len(raw)
    if style == "block":
        header = re.match(r"[^\r\n]*", raw)
        return header.end() if header else 0, len(raw)
    width = 3 if style != "doubled" and len(raw) >= 6 and raw[:3] in ('"""', "'''") else 1
    return width, len(raw) - width


def _is_white(escape: str) -> bool:
    if len(escape) == 2:
        return escape[1].isspace() or escape[1] in _WHITE_ESCAPES
    try:
        return chr(int(escape[2:].strip("{}"), 16)).isspace()
    except (ValueError, OverflowError):
        return False
