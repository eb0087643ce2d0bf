"""The `main` of JavaScript code."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from deflint.api import Span
from deflint_rules.common.limits import MAX_CODE, TOO_MUCH_CODE
from deflint_rules.dify.analysis.code.main import CodeFault, Main, Return

if TYPE_CHECKING:
    import tree_sitter


_FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "generator_function",
    "generator_function_declaration",
)
_KINDS = {
    **{name: name for name in ("string", "number", "object", "array", "null")},
    **dict.fromkeys(("true", "false"), "boolean"),
    "template_string": "string",
}


@cache
def _parser() -> tree_sitter.Parser:
    import tree_sitter
    import tree_sitter_typescript

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))


def javascript_main(text: str) -> Main | CodeFault | None:
    """The `main` of some JavaScript. The grammar lags behind Node's, so text that it cannot parse is no fault."""
    if len(text) > MAX_CODE:
        return CodeFault(TOO_MUCH_CODE, "move its data out of the code")
    if not re.search(r"\bmain\b", text):
        return CodeFault('the code defines no function "main"', 'put it in "function main({...}) {...}"')
    data = text.encode(errors="replace")
    root = _parser().parse(data).root_node
    if root.has_error and re.search(r"(?m)^def main\(", text):
        return CodeFault("the code is Python, not JavaScript", 'set "code_language" to "python3"')
    mains = [
        part for part in root.named_children if part.type == "function_declaration" and _word(part, "name") == "main"
    ]
    if root.has_error or not mains:
        return None

    def span(part: tree_sitter.Node) -> Span:
        start = len(data[: part.start_byte].decode())
        return start, start + len(data[part.start_byte : part.end_byte].partition(b"\n")[0].decode())

    if mains[-1].children[0].type == "async":
        return CodeFault('"main" is async, so it returns no result', 'remove "async"', span(mains[-1]))
    results, pending = [], mains[-1].named_children[::-1]
    while pending:
        part = pending.pop()
        if part.type == "return_statement":
            results.append(_result(span(part), _parts(part)))
        elif part.type not in _FUNCTIONS:
            pending += part.named_children[::-1]
    return Main(span(mains[-1]), results)


def _parts(node: tree_sitter.Node) -> list[tree_sitter.Node]:
    return [part for part in node.named_children if part.type != "comment"]


def _word(node: tree_sitter.Node, field: str) -> str | None:
    """A child that is a plain name or string."""
    child = node.child_by_field_name(field) if field else node
    text = (child.text or b"").decode() if child else ""
    is_plain = child and (child.type.endswith("identifier") or (child.type == "string" and "\\" not in text))
    return text.strip("\"'") if is_plain else None


def _result(span: Span, values: Sequence[tree_sitter.Node]) -> Return:
    kind = _KINDS.get(values[0].type) if values else "null"
    if kind != "object":
        return Return(span, kind)
    entries: dict[str, str | None] = {}
    for member in _parts(values[0]):
        key, value = _word(member, "key" if member.type == "pair" else ""), member.child_by_field_name("value")
        if key is None or (value and value.type == "undefined"):  # JSON leaves such an entry out.
            return Return(span, kind)
        entries[key] = _KINDS.get(value.type) if value else None
    return Return(span, kind, entries)
