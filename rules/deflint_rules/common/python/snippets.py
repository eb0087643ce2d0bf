"""Python that is written inside a string of a definition. It is parsed, never run."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from deflint.api import Node, Place, Span, parse_python

_LINE_NUMBER = r" on line \d+| \(detected at line \d+\)|\.$"
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


class Snippet:
    """The code in a node. `tree` is None if the node is no string, or if there is an `error`."""

    def __init__(self, node: Node) -> None:
        self.node, self.text = node, node.text or ""
        self.tree: ast.Module | None = None
        self.error = ""
        self.error_span: Span | None = None
        try:
            self.tree = None if node.text is None else parse_python(node.text)
        except SyntaxError as error:
            self.error = re.sub(_LINE_NUMBER, "", error.msg)
            self.error_span = self._span_of(error) if error.lineno else None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text)), len(self.text)]

    def _line(self, number: int) -> tuple[int, str]:
        index = min(number, len(self._line_starts) - 1)
        start = self._line_starts[index - 1]
        return start, self.text[start : self._line_starts[index]].rstrip()

    def _span_of(self, error: SyntaxError) -> Span:
        start, line = self._line(error.lineno or 1)
        # What is missing at the end of a line is shown on its last character, and not on the next line.
        column = min(max((error.offset or 1) - 1, 0), max(len(line) - 1, 0))
        end = error.end_offset - 1 if error.end_offset and error.end_lineno == error.lineno else 0
        return start + column, start + max(min(end, len(line)), column + 1)

    def line_of(self, part: ast.stmt | ast.expr) -> Span:
        """The offsets of the line on which a part of the tree starts."""
        start, line = self._line(part.lineno)
        return start, start + len(line)

    def place(self, part: ast.stmt | ast.expr) -> Place:
        """The place of a part of the tree, up to the end of its first line."""
        start, line = self._line(part.lineno)
        data = line.encode(errors="replace")  # The tree counts columns in bytes.
        ends = part.col_offset, part.end_col_offset if part.end_lineno == part.lineno else None
        return self.node.within(*(start + len(data[:end].decode(errors="ignore")) for end in ends))

    @property
    def error_place(self) -> Place:
        return self.node.within(*self.error_span) if self.error_span else self.node.key_place


def returns_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[ast.Return]:
    """A function's own `return` statements, in order."""
    pending: list[ast.AST] = [*reversed(function.body)]
    while pending:
        if isinstance(part := pending.pop(), ast.Return):
            yield part
        elif not isinstance(part, (*_SCOPES, ast.expr)):
            pending += reversed(list(ast.iter_child_nodes(part)))


def entries_of(value: ast.expr | None) -> dict[object, ast.expr] | None:
    """The entries of `{...}` or `dict(...)`. A key that is computed or unpacked is None."""
    if isinstance(value, ast.Dict):
        keys = (key.value if isinstance(key, ast.Constant) else None for key in value.keys)
        return dict(zip(keys, value.values, strict=True))
    if isinstance(value, ast.Call) and getattr(value.func, "id", None) == "dict" and not value.args:
        return {keyword.arg: keyword.value for keyword in value.keywords}
    return None


def bound_by(statement: ast.AST) -> Iterator[str]:
    """The names that code binds in its own scope."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        else:
            if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                yield node.name
            pending += ast.iter_child_nodes(node)
