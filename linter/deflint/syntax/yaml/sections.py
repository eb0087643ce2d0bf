"""A layout that parses only the top-level entries which a finding is in, and none for a key of plain YAML."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import TYPE_CHECKING

from deflint.model.document import Document, Span, Spot

if TYPE_CHECKING:
    from deflint.syntax.yaml import Yaml

MAX_SECTIONS = 40
_INDENTED = re.compile(r"\n( ++)[^#\r\n]")


class PlainKeys(dict[Hashable, Span]):
    """A mapping's keys in a text that `plain_data` took. There, nothing else starts a line at their margin."""

    def __init__(self, text: str, keys: Collection[str], start: int = 0, margin: str = "") -> None:
        lines = "\n" + text
        for key in keys if len(keys) <= MAX_SECTIONS else ():
            start = lines.index(f"\n{margin}{key}:", start) + len(margin)
            self[key] = start, start + len(key)


class _LazySpot(Spot):
    """Whatever has not been set comes from the spot that `read` gives. `plain` is its data, in plain YAML."""

    __slots__ = ("_plain", "_read", "_text", "_whole")

    def __init__(self, key: Span | None, read: Callable[[], Spot], text: str = "", plain: object = None) -> None:
        self.key = key
        self._read, self._text, self._plain = read, text, plain
        self._whole: Spot | None = None

    def __getattr__(self, name: str) -> object:
        if name == "children" and (children := self._plain_children()):
            self.children = children
            return children
        return getattr(self._parsed(), name)

    def _parsed(self) -> Spot:
        self._whole = self._whole or self._read()
        return self._whole

    def _parsed_child(self, key: Hashable) -> Spot:
        return self._parsed().children[key]

    def _plain_children(self) -> dict[Hashable, Spot]:
        text, data = self._text, self._plain
        if not (self.key and isinstance(data, dict) and (first := _INDENTED.search(text, self.key[1]))):
            return {}
        keys = PlainKeys(text, data, first.start(), first[1])
        return {key: _LazySpot(span, partial(self._parsed_child, key), text, data[key]) for key, span in keys.items()}


def sectioned_layout(syntax: Yaml, document: Document) -> Spot:
    keys, text = document.sections, document.text
    plain = document.data if isinstance(keys, PlainKeys) and isinstance(document.data, dict) else {}

    def read(key: Hashable, start: int, end: int) -> Spot:
        # Empty lines in place of what comes before keep every offset.
        return syntax.layout_of(document, "\n" * start + text[start:end]).children[key]

    root = _LazySpot(None, partial(syntax.layout_of, document, text))
    ends = [*(start for start, _ in keys.values()), len(text)][1:]
    root.children = {
        key: _LazySpot(span, partial(read, key, span[0], end), text, plain.get(key))
        for (key, span), end in zip(keys.items(), ends, strict=True)
    }
    return root
