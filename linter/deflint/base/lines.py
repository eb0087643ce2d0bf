"""From offsets to lines and columns."""

from __future__ import annotations

import re
from bisect import bisect_right

_LINE_END = re.compile(r"\r\n?|\n")


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *(match.end() for match in _LINE_END.finditer(text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, both counted from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def start(self, line: int) -> int:
        """Where a line starts. A line past the last one is the last."""
        return self._starts[line - 1 if line < len(self._starts) else -1]

    def bounds(self, line: int) -> tuple[int, int]:
        """Where a line starts and ends, without its line end. A line past the last one is the last."""
        if line >= len(self._starts):
            return self._starts[-1], len(self._text)
        start, following = self._starts[line - 1], self._starts[line]
        return start, following - (2 if self._text.endswith("\r\n", start, following) else 1)

    def around(self, offset: int) -> tuple[int, int]:
        """The bounds of the line that holds an offset."""
        return self.bounds(bisect_right(self._starts, offset))

    def next_start(self, offset: int) -> int:
        """Where the line after the one that holds an offset starts."""
        line = bisect_right(self._starts, offset)
        return self._starts[line] if line < len(self._starts) else len(self._text)
