"""Where the keys and values of a valid TOML text are."""

from __future__ import annotations

import tomllib

import tree_sitter
import tree_sitter_toml

from deflint.model.document import Span, Spot, Style
from deflint.syntax.trees import Tree

_KEY_TYPES = ("bare_key", "quoted_key", "dotted_key")


def parse_tree(text: str) -> Tree:
    return Tree(text, tree_sitter_toml.language())


def lay_out(text: str) -> Spot:
    return _Layout(parse_tree(text)).build()


class _Layout:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def build(self) -> Spot:
        root = Spot(0, len(self._tree.text), "lines")
        for node in self._tree.root.named_children:
            if node.type == "pair":
                self._add_pair(root, node)
            elif node.type in ("table", "table_array_element"):
                self._add_table(root, node)
        return root

    def _add_table(self, root: Spot, node: tree_sitter.Node) -> None:
        pairs = [child for child in node.named_children if child.type == "pair"]
        keys = self._keys(node.named_children[0])
        start = self._tree.span(node)[0]
        end = self._tree.span(pairs[-1])[1] if pairs else keys[-1][1][1]
        table = self._descend(root, keys[:-1], end)
        name, key = keys[-1]
        table = table.children.setdefault(name, Spot(start, end, "lines", key))
        table.end = max(table.end, end)
        if node.type == "table_array_element":
            table = table.children.setdefault(len(table.children), Spot(start, end, "lines", key))
        else:
            # A header outranks the earlier mention in a longer header such as [a.b].
            table.key, table.start, table.style = key, start, "lines"
        for pair in pairs:
            self._add_pair(table, pair)

    def _add_pair(self, table: Spot, pair: tree_sitter.Node) -> None:
        parts = [child for child in pair.named_children if child.type != "comment"]
        if len(parts) < 2 or parts[0].type not in _KEY_TYPES:
            return
        keys, value = self._keys(parts[0]), self._value(parts[1])
        name, value.key = keys[-1]
        self._descend(table, keys[:-1], value.end).children[name] = value

    def _descend(self, table: Spot, keys: list[tuple[str, Span]], end: int) -> Spot:
        for name, key in keys:
            table = table.children.setdefault(name, Spot(key[0], end, "indirect", key))
            if 0 in table.children:  # A path through an array of tables means its latest element.
                table = table.children[len(table.children) - 1]
        return table

    def _keys(self, node: tree_sitter.Node) -> list[tuple[str, Span]]:
        if node.type == "dotted_key":
            return [key for part in node.named_children for key in self._keys(part)]
        name = self._tree.source(node)
        if node.type == "quoted_key":
            name = tomllib.loads(f"key = {name}")["key"]
        return [(name, self._tree.span(node))]

    def _value(self, node: tree_sitter.Node) -> Spot:
        start, end = self._tree.span(node)
        styles: dict[str, Style] = {'"': "quoted", "'": "raw", "[": "flow", "{": "flow"}
        spot = Spot(start, end, styles.get(self._tree.text[start : start + 1], "plain"))
        for child in node.named_children:
            if node.type == "inline_table" and child.type == "pair":
                self._add_pair(spot, child)
            elif node.type == "array" and child.type != "comment":
                spot.children[len(spot.children)] = self._value(child)
        return spot
