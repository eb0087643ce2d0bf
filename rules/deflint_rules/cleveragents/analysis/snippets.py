"""Python that is embedded in a YAML string. It is parsed, never run."""

from __future__ import annotations

import ast
import re
from functools import cached_property

from deflint.api import Node, Place, parse_python


class Snippet:
    """`tree` is None if the node is no string, or if there is an `error`."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.text = node.text or ""
        self.tree: ast.Module | None = None
        self.error: SyntaxError | None = None
        if node.text is not None:
            try:
                self.tree = parse_python(node.text)
            except SyntaxError as error:
                self.error = error

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text)), len(self.text)]

    def line(self, number: int) -> tuple[int, str]:
        """The offset and text of a line, counted from 1."""
        index = min(max(number, 1), len(self._line_starts) - 1)
        start = self._line_starts[index - 1]
        return start, self.text[start : self._line_starts[index]].rstrip()

    def span(self, part: ast.stmt | ast.expr) -> tuple[int, int]:
        """The offsets of a part of the tree, up to the end of its first line."""
        start, line = self.line(part.lineno)
        data = line.encode(errors="replace")  # The tree counts columns in bytes.
        end = part.end_col_offset if part.end_lineno == part.lineno else None
        return start + len(data[: part.col_offset].decode(errors="ignore")), start + len(
            data[:end].decode(errors="ignore")
        )

    def place(self, part: ast.stmt | ast.expr) -> Place:
        return self.node.within(*self.span(part))

    def error_place(self, error: SyntaxError) -> Place:
        if error.lineno is None:
            return self.node.key_place
        start, line = self.line(error.lineno)
        # What is missing at the end of a line is shown on its last character, and not on the next line.
        column = min(max((error.offset or 1) - 1, 0), max(len(line) - 1, 0))
        end = error.end_offset - 1 if error.end_offset and error.end_lineno == error.lineno else 0
        return self.node.within(start + column, start + max(min(end, len(line)), column + 1))

    @property
    def block_mark(self) -> str:
        """`|` or `>` for a block scalar, otherwise empty."""
        spot = self.node.spot
        return self.node.document.text[spot.start] if spot and spot.style == "block" else ""
