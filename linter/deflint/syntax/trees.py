"""What the readers built on tree-sitter share."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

import tree_sitter

from deflint.document import Span


class Tree:
    """A syntax tree whose byte positions can be turned into offsets in the text."""

    def __init__(self, text: str, grammar: object) -> None:
        self.text = text
        data = text.encode()
        self.root = tree_sitter.Parser(tree_sitter.Language(grammar)).parse(data).root_node
        self._wide_ends = [0]
        self._extra_bytes = [0]
        for match in re.finditer(rb"[\x80-\xff]+", data):
            self._wide_ends.append(match.end())
            self._extra_bytes.append(self._extra_bytes[-1] + len(match[0]) - len(match[0].decode()))

    def offset(self, byte: int) -> int:
        # Tokens never start or end inside a run of non-ASCII characters.
        return byte - self._extra_bytes[bisect_right(self._wide_ends, byte) - 1]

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
