"""The TOML reader: `tomllib` decides what the data is, and tree-sitter says where it is written."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from deflint.model.document import Document, ReadError, Span, Spot, Syntax
from deflint.syntax.faults import enforce_limits, too_deep

_MANY_DOTS = 2000
"""tomllib takes quadratic time and memory over a dotted key, so past this the keys are measured first."""


class Toml(Syntax):
    comment_prefix = "#"

    def parse(self, document: Document) -> object:
        import tomllib

        if document.text.count(".") > _MANY_DOTS:
            from deflint.syntax.toml_errors import refuse_deep_keys

            refuse_deep_keys(document.text)
        try:
            data = tomllib.loads(document.text)
        except tomllib.TOMLDecodeError as error:
            from deflint.syntax.toml_errors import explain

            raise explain(document, str(error)) from None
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
            if is_key and not like.startswith(('"', "'")) and re.fullmatch(r"[A-Za-z0-9_-]+", value):
                return value
            if like.startswith("'") and "'" not in value and value.isprintable():
                return f"'{value}'"
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


TOML = Toml()
"""The TOML reader."""
