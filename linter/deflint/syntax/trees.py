"""What the readers built on tree-sitter share."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

import tree_sitter

from deflint.model.document import Span


class SyntaxTree:
    """A syntax tree whose byte positions can be turned into offsets in the text."""

    def __init__(self, text: str, grammar: object) -> None:
        self.text = text
        self.data = text.encode()
        self.parser = tree_sitter.Parser(tree_sitter.Language(grammar))
        self.root = self.parser.parse(self.data).root_node
        # Where each run of non-ASCII characters starts and ends, and the bytes to spare up to its end.
        self._wide_starts = [0]
        self._wide_ends = [0]
        self._extra_bytes = [0]
        # Long runs are cut between characters, so that a position inside one costs little.
        for match in re.finditer(rb"(?:[\xc0-\xff][\x80-\xbf]+){1,200}", self.data):
            self._wide_starts.append(match.start())
            self._wide_ends.append(match.end())
            self._extra_bytes.append(self._extra_bytes[-1] + len(match[0]) - len(match[0].decode()))

    def offset(self, byte: int) -> int:
        run = bisect_right(self._wide_starts, byte) - 1
        if byte >= self._wide_ends[run]:
            return byte - self._extra_bytes[run]
        start = self._wide_starts[run]
        return start - self._extra_bytes[run - 1] + len(self.data[start:byte].decode(errors="ignore"))

    def span(self, node: tree_sitter.Node) -> Span:
        return self.offset(node.start_byte), self.offset(node.end_byte)

    def source(self, node: tree_sitter.Node) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def walk(self) -> Iterator[tree_sitter.Node]:
        """Every named node, in source order."""
        pending = [self.root]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.named_children))

    def comments(self) -> list[Span]:
        return [self.span(node) for node in self.walk() if node.type == "comment"]
