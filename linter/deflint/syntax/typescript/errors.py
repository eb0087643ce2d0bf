"""Tell a mistake in a literal from code that the grammar is merely too old for."""

from __future__ import annotations

import re
from itertools import pairwise

from tree_sitter import Node

from deflint.model.document import ReadError
from deflint.syntax.trees import SyntaxTree

_DATA = ("string", "template_string", "object", "array")
_JOINING = (
    *("call_expression", "subscript_expression", "member_expression", "binary_expression", "unary_expression"),
    *("as_expression", "satisfies_expression", "array_type", "lookup_type"),
)
# The language grows in its types, functions, classes, imports and regular expressions. Plain data stays as it is.
_MAY_BE_NEW = re.compile(r"[<(@#]|^/|=>|\b(?:function|class|import|typeof|await)\b")
_HELP = "look for a missing comma, quote or bracket near here"


def literal_error(tree: SyntaxTree, literal: Node) -> ReadError | None:
    """The first syntax error in the punctuation of an object, array or string, leaving aside nested literals."""
    tokens = [token for token in _tokens(literal) if token.type != "comment"]
    for before, token in pairwise(tokens):
        is_extra_comma = literal.type == "object" and token.type == "," and before.type in ("{", ",")
        if not (token.is_missing or token.is_error or is_extra_comma):
            continue
        if literal.type in ("object", "array") and _may_go_on(tree, before, token):
            return None
        if token.is_missing:
            what = "a value" if token.is_named else "a closing quote" if token.type in "\"'`" else f'"{token.type}"'
            end = tree.span(before)[1]
            return ReadError(f"invalid TypeScript: {what} is missing", (end - 1, end), _HELP)
        return _unexpected(tree, token)
    return _swallowed_entry(tree, tokens)


def _may_go_on(tree: SyntaxTree, before: Node, error: Node) -> bool:
    """Whether the error may be part of an expression that the grammar does not know."""
    if before.type in _DATA:
        return False
    if before.is_named and b"\n" in tree.data[before.end_byte : error.start_byte]:
        return False
    return any(_MAY_BE_NEW.search(tree.source(node)) for node in (before, error))


def _swallowed_entry(tree: SyntaxTree, tokens: list[Node]) -> ReadError | None:
    """The error for a missing comma, without which `a: 'x' b: [1]` is taken for `a: 'x'[1]` and stray text."""
    pending = [token for token in tokens if token.has_error]
    while pending:
        node = pending.pop()
        if node.is_error and tree.source(node).rstrip().endswith(":"):
            return _unexpected(tree, node)
        if node.type in _JOINING:
            pending += [child for child in node.children if child.has_error]
    return None


def _unexpected(tree: SyntaxTree, node: Node) -> ReadError:
    return ReadError("invalid TypeScript: unexpected text in this literal", tree.span(node), _HELP)


def unparsed(tree: SyntaxTree, brace: Node) -> ReadError:
    help = "look for a missing comma, quote or bracket in it"
    return ReadError("invalid TypeScript: the literal that starts here does not parse", tree.span(brace), help)


def is_damaged(node: Node) -> bool:
    """Whether the parser had to guess at the structure of this very node."""
    return node.has_error and any(token.is_error or token.is_missing for token in _tokens(node))


def _tokens(node: Node) -> list[Node]:
    return [token for child in node.children for token in (child.children if child.type == "pair" else [child])]
