"""A layout that parses only the top-level entries which a finding is in."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import TYPE_CHECKING

from deflint.model.document import Document, Span, Spot

if TYPE_CHECKING:
    from deflint.syntax.yaml import Yaml

MOST_SECTIONS = 40


def keys_at_margin(text: str, keys: Collection[str]) -> dict[Hashable, Span]:
    """The sections of a text in which nothing else starts a line with one of these keys."""
    if len(keys) > MOST_SECTIONS:
        return {}
    start, lines = 0, "\n" + text
    return {key: (start := lines.index(f"\n{key}:", start), start + len(key)) for key in keys}


class _LazySpot(Spot):
    """Whatever has not been set comes from the spot that `read` gives."""

    __slots__ = ("_read", "_whole")

    def __init__(self, key: Span | None, read: Callable[[], Spot]) -> None:
        self.key = key
        self._read = read
        self._whole: Spot | None = None

    def __getattr__(self, name: str) -> object:
        self._whole = self._whole or self._read()
        return getattr(self._whole, name)


def sectioned_layout(syntax: Yaml, document: Document) -> Spot:
    keys = document.sections

    def read(key: Hashable, start: int, end: int) -> Spot:
        # Empty lines in place of what comes before keep every offset.
        return syntax.layout_of(document, "\n" * start + document.text[start:end]).children[key]

    root = _LazySpot(None, partial(syntax.layout_of, document, document.text))
    ends = [*(start for start, _ in keys.values()), len(document.text)][1:]
    root.children = {
        key: _LazySpot(span, partial(read, key, span[0], end))
        for (key, span), end in zip(keys.items(), ends, strict=True)
    }
    return root
