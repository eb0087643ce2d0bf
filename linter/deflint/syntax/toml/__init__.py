"""The TOML reader, for version 1.0. `tomllib` decides what is valid and what the data is."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cache
from types import ModuleType

from deflint.model.document import Document, ReadError, Span, Spot, Syntax
from deflint.syntax.faults import enforce_limits, too_deep

# tomllib is slow, and takes quadratic time and memory over a dotted key. Past these, the text is measured first.
_MANY_CHARACTERS, _MANY_DOTS = 2**18, 2000


class Toml(Syntax):
    comment_prefix = "#"

    def parse(self, document: Document) -> object:
        import tomllib

        text = document.text
        if len(text) > _MANY_CHARACTERS or text.count(".") > _MANY_DOTS:
            from deflint.syntax.toml.size import refuse_oversized

            refuse_oversized(text)
        if _reads_newer_syntax(tomllib):
            from deflint.syntax.toml.version import spoil_newer_syntax

            text = spoil_newer_syntax(text)
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            from deflint.syntax.toml.errors import explain

            raise explain(document, str(error)) from None
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            raise ReadError("invalid TOML: a number has too many digits", (0, 0)) from None
        enforce_limits(data)
        return data

    def layout(self, document: Document) -> Spot:
        from deflint.syntax.toml.layout import lay_out

        return lay_out(document.text)

    def comments(self, document: Document) -> Iterable[Span]:
        from deflint.syntax.toml.layout import find_comments

        return find_comments(document.text)

    def spell(self, value: object, like: str, is_key: bool = False) -> str:
        if isinstance(value, str):
            if is_key and not like.startswith(('"', "'")) and re.fullmatch(r"[A-Za-z0-9_-]+", value):
                return value
            if like.startswith("'") and "'" not in value and value.isprintable():
                return f"'{value}'"
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


@cache
def _reads_newer_syntax(parser: ModuleType) -> bool:
    try:
        return bool(parser.loads("time = 07:32"))
    except parser.TOMLDecodeError:
        return False


TOML = Toml()
"""The TOML reader."""
