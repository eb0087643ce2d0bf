"""Trace a position in a decoded string back to the source, for every syntax and quoting style.

Folding, indentation and line continuations only ever add or drop white space. So the n-th visible
character of the value is the n-th visible character of the source, once escapes are read as one each.
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deflint.document import Document, Span, Spot, Style

_VISIBLE = re.compile(r"\S")
_DOUBLED = re.compile(r"''|\S")
_ESCAPED = re.compile(
    r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\(?:u\{(\w+)\}|u(\w{4})|U(\w{8})|x(\w\w)|(.))|\S", re.DOTALL
)
_WHITE_ESCAPES = "ntrfvN_LP"


def trace(document: Document, spot: Spot, value: str, start: int, end: int) -> Span | None:
    """The source span of `value[start:end]`, trimmed to visible characters."""
    alignment = _align(document.text[spot.start : spot.end], spot.style, value)
    if alignment is None:
        return None
    offsets, starts, ends = alignment
    first = min(bisect_left(offsets, start), len(offsets) - 1)
    last = max(bisect_left(offsets, end) - 1, first)
    return spot.start + starts[first], spot.start + ends[last]


@lru_cache(maxsize=4)
def _align(raw: str, style: Style, value: str) -> tuple[array[int], array[int], array[int]] | None:
    if style in ("lines", "flow", "indirect"):
        return None
    pattern = {"quoted": _ESCAPED, "doubled": _DOUBLED}.get(style, _VISIBLE)
    starts, ends = array("l"), array("l")
    for match in pattern.finditer(raw, *_body(raw, style)):
        if not _is_white_escape(match):
            starts.append(match.start())
            ends.append(match.end())
    offsets = array("l", (match.start() for match in _VISIBLE.finditer(value)))
    return (offsets, starts, ends) if offsets and len(offsets) == len(starts) else None


def _body(raw: str, style: Style) -> Span:
    if style == "plain":
        return 0, len(raw)
    if style == "block":
        header = re.match(r"[^\r\n]*", raw)
        return header.end() if header else 0, len(raw)
    width = 3 if style != "doubled" and len(raw) >= 6 and raw[:3] in ('"""', "'''") else 1
    return width, len(raw) - width


def _is_white_escape(match: re.Match[str]) -> bool:
    if match.lastindex is None:
        return False
    body = match[match.lastindex]
    if match.lastindex == 5:
        return body.isspace() or body in _WHITE_ESCAPES
    try:
        return chr(int(body, 16)).isspace()
    except (ValueError, OverflowError):
        return False
