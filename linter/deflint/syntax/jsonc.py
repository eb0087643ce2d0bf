"""The reader of JSON with comments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.model.document import Document, ReadError, Span
from deflint.model.problems import Edit, Fix
from deflint.syntax.json import STRING, Json

_COMMENT = STRING + r"|(//[^\r\n]*+|/\*(?s:.*?)(?:\*/|(\Z)))"
_TRAILING_COMMA = STRING + r"|(,)(?=\s*+[\]}])"


class Jsonc(Json):
    """JSON that may have `//` and `/* */` comments, and a comma before a closing bracket."""

    comment_prefix = "//"

    def comments(self, document: Document) -> Iterator[Span]:
        return (match.span() for match in re.finditer(_COMMENT, document.text) if match[1])

    def _as_strict(self, document: Document) -> str:
        return re.sub(_TRAILING_COMMA, _blanked, re.sub(_COMMENT, _blanked, document.text))

    def _explained(self, document: Document, text: str, error: ReadError) -> ReadError:
        at = error.span[0]
        if text.startswith("#", at):
            error = ReadError('invalid JSON: a comment cannot start with "#"', error.span, 'write "//"')
            error.fix = Fix('Replace with "//"', [Edit(document.place(at, at + 1), "//")], safe=True)
        elif "control character" in error.message:
            error.help = "a string stays on one line; write \\n for a line break and \\t for a tab"
        elif "escape" in error.message:
            error.help = 'double the backslash, or write "/" in a path'
        elif (
            "','" in error.message and "\n" in text[(end := len(text[:at].rstrip())) : at] and text[at:].startswith('"')
        ):
            error = ReadError("invalid JSON: a comma is missing after this value", (end - 1, end), "add it")
            error.fix = Fix("Add a comma", [Edit(document.place(end, end), ",")], safe=True)
        return error


def _blanked(match: re.Match[str]) -> str:
    """Spaces keep every offset as it is."""
    if not match[1]:
        return match[0]
    if match.re.groups > 1 and match[2] is not None:
        raise ReadError("invalid JSON: this comment is never closed", (match.start(), match.start() + 2), 'add "*/"')
    return re.sub(r"[^\r\n]", " ", match[0])
