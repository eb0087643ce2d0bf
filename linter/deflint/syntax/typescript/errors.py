"""Tell a mistake in a literal from code that the grammar is merely too old for."""

from __future__ import annotations

from itertools import pairwise

from tree_sitter import Node

from deflint.document import ReadError
from deflint.syntax.trees import Tree

_DATA = frozenset(
    {
        *("string", "template_string", "number", "true", "false", "null", "undefined", "object", "array"),
        *("pair", "property_identifier", "shorthand_property_identifier", "{", "[", ",", ":"),
    }
)
_HELP = "look for a missing comma, quote or bracket here or just before"


def literal_error(tree: Tree, literal: Node) -> ReadError | None:
    """The first syntax error in the punctuation of an object, array or string, leaving aside its members."""
    tokens = [token for child in literal.children for token in (child.children if child.type == "pair" else [child])]
    tokens = [token for token in tokens if token.type != "comment"]
    for before, token in pairwise(tokens):
        is_extra_comma = literal.type == "object" and token.type == "," and before.type in ("{", ",")
        if not (token.is_missing or token.is_error or is_extra_comma):
            continue
        # After an expression on the same line, it may be the rest of that expression.
        gap = tree.data[before.end_byte : token.start_byte]
        if literal.type in ("object", "array") and before.type not in _DATA and b"\n" not in gap:
            return None
        if token.is_missing:
            what = "a value" if token.is_named else "a closing quote" if token.type in "\"'`" else f'"{token.type}"'
            end = tree.span(before)[1]
            return ReadError(f"invalid TypeScript: {what} is missing", (end - 1, end), _HELP)
        return ReadError("invalid TypeScript: unexpected text in this literal", tree.span(token), _HELP)
    return None


def unparsed(tree: Tree, brace: Node) -> ReadError:
    help = "look for a missing comma, quote or bracket in it"
    return ReadError("invalid TypeScript: the literal that starts here does not parse", tree.span(brace), help)


def is_damaged(literal: Node) -> bool:
    """Whether the parser had to guess at the structure of a literal."""
    children = (token for child in literal.children for token in (child.children if child.type == "pair" else [child]))
    return literal.has_error and any(token.is_error or token.is_missing for token in children)
