"""The Python reader. Code is parsed, never imported or run."""

from __future__ import annotations

import ast
import io
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from deflint.base.limits import MAX_PYTHON, TOO_MUCH_PYTHON
from deflint.model.document import Document, ReadError, Span, Spot, Syntax
from deflint.model.problems import Place

if TYPE_CHECKING:
    from deflint.model.files import File

_BYTES_PER_CHARACTER = 600
"""The most that a syntax tree takes."""
_LITERAL = (
    r"#[^\r\n]*+|(?<![\w.])\d[\w.]*+|(?s:('{3}|\"{3}|['\"])((?:\\.|(?!\1).)*+)\1)"
    r"|(?<=['\"])[^\s'\",(){}\[\]:]++(?=['\"])"  # A string in an f-string's braces looks like code between two strings.
)
_ENCODING = re.compile(r"(?:.*\n)?[ \t]*#.*coding[:=]")
_STRAY_BYTE = re.compile("(?m)^[^#\n]*?(\ufffd)")


def parse_python(code: str) -> ast.Module:
    """The tree of some code, even in syntax newer than this Python's. Raises SyntaxError, however the parser fails."""
    if len(code) > MAX_PYTHON:
        raise SyntaxError(TOO_MUCH_PYTHON)
    with warnings.catch_warnings(action="ignore"):  # An odd escape in someone's code is not ours to print.
        try:
            return _parse_any_version(code)
        except (RecursionError, MemoryError):
            # The parser raises MemoryError for deep nesting too. If memory is really short, this raises it again.
            bytes(_BYTES_PER_CHARACTER * len(code))
            raise SyntaxError("the code is nested too deeply") from None
        except ValueError as error:
            raise SyntaxError(str(error)) from None


def _parse_any_version(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError as first:
        from deflint.syntax.python_older import without_new_syntax

        try:
            return ast.parse(without_new_syntax(code))
        except SyntaxError as second:
            # A fault further down shows that the first was only newer syntax.
            raise max(first, second, key=lambda error: error.lineno or 0) from None


class Python(Syntax):
    """A document's data is the module's syntax tree."""

    comment_prefix = "#"
    takes_stray_bytes = True

    def parse(self, document: Document) -> object:
        text, defect = document.text, document.file.defect
        if len(text) > MAX_PYTHON:
            raise ReadError(TOO_MUCH_PYTHON, (0, 0), "split it", "limit")
        # Python takes any byte in a comment, and in a file that declares its encoding.
        if defect and text is document.file.text and not _ENCODING.match(text) and (stray := _STRAY_BYTE.search(text)):
            raise ReadError(defect.message, stray.span(1), defect.help)
        try:
            return parse_python(document.text)
        except SyntaxError as error:
            offset = document.lines.bounds(error.lineno or 1)[0] + max((error.offset or 1) - 1, 0)
            raise ReadError(f"invalid Python: {error.msg.rstrip('?.')}", (offset, offset + 1)) from None

    def layout(self, document: Document) -> Spot:
        return Spot(0, len(document.text), "indirect")

    def comments(self, document: Document) -> Iterable[Span]:
        import tokenize

        text = re.sub(r"\r(?!\n)", "\n", document.text)
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                start = document.lines.bounds(token.start[0])[0] + token.start[1]
                yield start, start + len(token.string.rstrip("\r"))

    def literals(self, text: str) -> Sequence[Span]:
        return [found.span(found.lastindex or 0) for found in re.finditer(_LITERAL, text)]

    def spell(self, value: object, like: str, is_key: bool = False) -> str:
        mark = re.match(r"'''|\"\"\"|['\"]", like)
        if not isinstance(value, str):
            return repr(value)
        if is_key and not mark and value.isidentifier():
            return value
        quotes, body = mark[0] if mark else '"', super().spell(value, like)[1:-1]
        return quotes + (body.replace('\\"', '"').replace("'", "\\'") if "'" in quotes else body) + quotes


PYTHON = Python()
"""The Python reader. See `python_module`."""


def python_module(file: File) -> ast.Module | None:
    """A file's syntax tree, or None if it does not parse. Syntax newer than this Python's is read too."""
    tree = file.read(PYTHON).data
    return tree if isinstance(tree, ast.Module) else None


def python_place(file: File, node: ast.expr | ast.stmt | ast.keyword) -> Place:
    """Where a node of `python_module(file)` starts, up to the end of that line at most."""
    document = file.read(PYTHON)
    start, end = document.lines.bounds(node.lineno)
    line = document.text[start:end].encode()  # The tree counts columns in bytes.
    if node.end_lineno == node.lineno:
        end = start + len(line[: node.end_col_offset].decode(errors="ignore"))
    return document.place(start + len(line[: node.col_offset].decode(errors="ignore")), end)
