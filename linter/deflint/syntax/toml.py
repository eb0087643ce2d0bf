"""The TOML reader: `tomllib` decides what the data is, and tree-sitter says where it is written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from deflint.document import Document, ReadError, Span, Spot, Syntax
from deflint.syntax.faults import enforce_limits, too_deep

_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_HELP = {
    "Unescaped '\\'": "double the backslash, or use a literal string in single quotes",
    "Cannot overwrite": "a key may be set only once; keep one of the two",
    "Cannot declare": "a table may have only one header; join the two",
    "Invalid value": "strings need quotes, and booleans are lower case",
}


class Toml(Syntax):
    comment_prefix = "#"

    def parse(self, document: Document) -> object:
        import tomllib

        try:
            data = tomllib.loads(document.text)
        except tomllib.TOMLDecodeError as error:
            raise _explain(document, str(error)) from None
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            raise ReadError("invalid TOML: a number has too many digits", (0, 0)) from None
        enforce_limits(data)
        return data

    def layout(self, document: Document) -> Spot:
        from deflint.syntax.toml_layout import lay_out

        return lay_out(document.text)

    def comments(self, document: Document) -> Iterable[Span]:
        from deflint.syntax.toml_layout import parse_tree

        return parse_tree(document.text).comments()

    def spell(self, value: object, like: str, is_key: bool = False) -> str:
        if isinstance(value, str):
            if is_key and like[:1] not in "\"'" and re.fullmatch(r"[A-Za-z0-9_-]+", value):
                return value
            if like.startswith("'") and "'" not in value and value.isprintable():
                return f"'{value}'"
        return json.dumps(value, ensure_ascii=False)


def _explain(document: Document, message: str) -> ReadError:
    position = _POSITION.search(message)
    reason = message[: position.start()] if position else message
    offset = len(document.text)
    if position and position[1]:
        start, end = document.lines.bounds(int(position[1]))
        offset = min(start + int(position[2]) - 1, max(end - 1, start))
    help = next((text for start, text in _HELP.items() if reason.startswith(start)), "")
    return ReadError(f"invalid TOML: {reason[0].lower()}{reason[1:]}", (offset, offset + 1), help)


TOML = Toml()
