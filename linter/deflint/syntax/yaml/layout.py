"""Where the keys, values and comments of a valid YAML text are."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from deflint.base.values import Unknown
from deflint.model.document import Document, Span, Spot, Style
from deflint.syntax.yaml.data import MERGE, Scalars, span_of
from deflint.syntax.yaml.events import Event

if TYPE_CHECKING:
    from deflint.syntax.yaml import Yaml

_STYLES: dict[str | None, Style] = {'"': "quoted", "'": "doubled", "|": "block", ">": "block"}
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s+|\Z)(?:#.*\s*)*)*")
_COMMENT = re.compile(r"#[^\r\n]*")


def build_layout(syntax: Yaml, document: Document, events: Iterator[Event]) -> Spot:
    next(events)
    if type(next(events)).__name__ == "StreamEndEvent":
        return Spot(0, 0, "plain")
    root = _Layout(syntax, document.text, events).spot(next(events))
    if "$" in document.text:
        _adopt_unknown_keys(root, document.data, set())
    return root


def _scalar_span(text: str, event: Event) -> Span:
    start, end = span_of(event)
    if (event.anchor or event.tag) and (properties := _PROPERTIES.match(text, start, end)):
        start = properties.end()
    if event.style in ("|", ">"):
        end = start + len(text[start:end].rstrip())
    return start, end


class _Layout:
    def __init__(self, syntax: Yaml, text: str, events: Iterator[Event]) -> None:
        self._text = text
        self._events = events
        self._scalars = Scalars(syntax)
        self._anchors: dict[str, tuple[Spot, Event]] = {}

    def spot(self, event: Event) -> Spot:
        kind = type(event).__name__
        if kind == "AliasEvent":
            spot = Spot(*span_of(event), "indirect")
            spot.children = self._anchors[event.anchor][0].children
            return spot
        if kind == "ScalarEvent":
            spot = Spot(*_scalar_span(self._text, event), _STYLES.get(event.style, "plain"))
        else:
            start, end = span_of(event)
            spot = Spot(end - 1 if event.flow_style and end > start else start, end, "lines")
            closing = self._mapping(spot) if kind == "MappingStartEvent" else self._sequence(spot)
            if event.flow_style:
                spot.style, spot.end = "flow", max(spot.end, closing.end_mark.index)
        if event.anchor:
            self._anchors[event.anchor] = spot, event
        return spot

    def _sequence(self, spot: Spot) -> Event:
        while type(event := next(self._events)).__name__ != "SequenceEndEvent":
            item = spot.children[len(spot.children)] = self.spot(event)
            spot.end = item.end
        return event

    def _mapping(self, spot: Spot) -> Event:
        merged: dict[Hashable, Spot] = {}
        while type(event := next(self._events)).__name__ != "MappingEndEvent":
            key_spot = self.spot(event)
            key = self._scalars.key(self._anchors[event.anchor][1] if key_spot.style == "indirect" else event)
            value = self.spot(next(self._events))
            value.key = key_spot.start, key_spot.end
            spot.end = max(value.end, key_spot.end)
            if key is not MERGE:
                spot.children[key] = value
                continue
            is_list = 0 in value.children and value.children[0].key is None
            for source in reversed(value.children.values()) if is_list else [value]:
                merged |= source.children
        spot.children = merged | spot.children
        return event


def _adopt_unknown_keys(spot: Spot, data: object, seen: set[int]) -> None:
    """Unknown keys are equal only to themselves, so give the layout the very objects in the data."""
    if not isinstance(data, dict | list) or id(spot.children) in seen:
        return
    seen.add(id(spot.children))
    unknown = {key.text: key for key in spot.children if isinstance(key, Unknown)}
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(key, Unknown) and key.text in unknown:
            spot.children[key] = spot.children.pop(unknown.pop(key.text))
        if key in spot.children:
            _adopt_unknown_keys(spot.children[key], value, seen)


def find_comments(text: str, events: Iterator[Event]) -> list[Span]:
    """A comment starts at any `#` that is outside every scalar."""
    comments: list[Span] = []
    position = 0
    for event in events:
        if type(event).__name__ == "ScalarEvent" and event.end_mark.index > event.start_mark.index:
            start, end = _scalar_span(text, event)
            if event.style in ("|", ">"):  # The header line may end in a comment.
                start += len(re.split(r"[\r\n]", text[start:end], maxsplit=1)[0])
            comments += [match.span() for match in _COMMENT.finditer(text, position, start)]
            position = end
    return comments + [match.span() for match in _COMMENT.finditer(text, position)]
