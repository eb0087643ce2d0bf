"""Tell a prompt's prose from the code that it quotes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from deflint.api import Span

_FENCE = r"(?m)^[ \t]*+(`{3,}+(?=[^`\n]*+$)|~{3,}+)([^\n]*+)"
_TICKS = r"`++|\n[ \t\r]*+\n"


@lru_cache(maxsize=2)  # Several rules ask about one prompt in turn.
def without_code(text: str) -> str:
    """The text with each fence and backtick span filled with backticks. Offsets and line ends stay."""
    if "`" not in text and "~~~" not in text:
        return text
    pieces, position = [], 0
    for start, end in _code(text):
        pieces += [text[position:start], "\n".join("`" * len(line) for line in text[start:end].split("\n"))]
        position = end
    return "".join([*pieces, text[position:]])


def _code(text: str) -> Iterator[Span]:
    opener, position = None, 0
    for fence in re.finditer(_FENCE, text):
        if opener is None:
            yield from _spans(text, position, fence.start())
            opener = fence
        elif fence[1].startswith(opener[1]) and not fence[2].strip():
            yield opener.start(), fence.end()
            opener, position = None, fence.end()
    yield from [(opener.start(), len(text))] if opener else _spans(text, position, len(text))


def _spans(text: str, start: int, end: int) -> Iterator[Span]:
    """A run of backticks is closed by the next one of its length in the paragraph."""
    runs = [run.span() for run in re.compile(_TICKS).finditer(text, start, end)]
    closers: dict[int, int] = {}
    following: dict[int, int] = {}
    for first, last in reversed(runs):
        if text[first] != "`":
            following = {}
            continue
        closers[first] = following.get(last - first, 0)
        following[last - first] = last
    for first, closer in reversed(closers.items()):
        if closer and first >= start:
            yield first, closer
            start = closer
