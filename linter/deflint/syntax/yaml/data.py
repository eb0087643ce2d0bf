"""Build plain data from YAML events, within the limits."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from deflint.base.limits import CHARACTERS_PER_NODE, MAX_DEPTH, MAX_FINDINGS, MAX_NODES
from deflint.base.values import Unknown, quote
from deflint.model.document import Document, ReadError, Span
from deflint.syntax.faults import report_duplicate, too_deep, too_many
from deflint.syntax.yaml.events import DisputedError, Event
from deflint.syntax.yaml.scalars import OPEN, construct, reveal
from deflint.syntax.yaml.sections import MAX_SECTIONS

if TYPE_CHECKING:
    from deflint.syntax.yaml import Yaml

STANDARD_TAG = "tag:yaml.org,2002:"
MERGE = object()
"""The key `<<`, where it merges."""
_SCALAR_TAGS = frozenset(STANDARD_TAG + name for name in ("str", "int", "float", "bool", "null", "timestamp"))
_RARE_TAGS = frozenset(STANDARD_TAG + name for name in ("binary", "set", "omap", "pairs"))
_LONGEST_SECTIONED = 2**16
_MANY_NODES = 20_000
"""Past these, the rest is counted before it is built."""
_UNFINISHED = (None, 0, 0)


def span_of(event: Event) -> Span:
    return event.start_mark.index, event.end_mark.index


class Built(NamedTuple):
    data: object
    reports: list[Callable[[], None]]
    """To be made once it is certain that these events are the right ones."""
    sections: dict[Hashable, Span]
    """The top-level keys, if the text can be cut before each of them."""


def build_data(syntax: Yaml, document: Document, events: Iterator[Event]) -> Built:
    builder = _Builder(syntax, document, events)
    return Built(builder.stream(), builder.reports, builder.sections())


class Scalars:
    """Turns scalar events into values."""

    def __init__(self, syntax: Yaml) -> None:
        self.resolve = syntax.resolver()
        self._syntax = syntax

    def value(self, event: Event) -> object:
        text: str = event.value
        if self._syntax.variables and OPEN in text:
            return Unknown(reveal(text))
        tag = event.tag
        try:
            if tag is None or (tag == "!" and self._syntax.version == "1.1"):
                return text if event.style and tag is None else self._plain(event, text)
            if tag in _SCALAR_TAGS:
                return construct(tag, text)
        except ValueError as error:
            message = f"invalid YAML: {quote(text)} reads as a number or date, but {error}"
            raise ReadError(message, span_of(event), "put it in quotes") from None
        return text if tag == "!" else other_tag(event)

    def _plain(self, event: Event, text: str) -> object:
        if text in ("=", "<<") and self._syntax.version == "1.1":
            raise ReadError(f"invalid YAML: a bare {text} is not a value", span_of(event), "put it in quotes")
        return self.resolve(text)

    def key(self, event: Event) -> Hashable:
        if not event.style and event.tag is None:
            if event.value == "<<" and self._syntax.merge_keys:
                return MERGE
            if event.value == "=":
                return "="
        return self.value(event)


def other_tag(event: Event) -> Unknown:
    if event.tag in _RARE_TAGS:
        return Unknown()
    tag = event.tag.replace(STANDARD_TAG, "!!")
    help = 'remove the tag, or quote a value that starts with "!"'
    raise ReadError(f"invalid YAML: the tag {quote(tag)} is not supported here", span_of(event), help)


class _Builder:
    def __init__(self, syntax: Yaml, document: Document, events: Iterator[Event]) -> None:
        self._syntax = syntax
        self._document = document
        self._next = events.__next__
        self._scalars = Scalars(syntax)
        self._anchors: dict[str, tuple[object, int, int]] = {}
        """Each anchor's value, with the number of nodes and levels that it expands to."""
        self._nodes = 0
        self._most_nodes = _MANY_NODES
        self._deepest = 0
        self._flow_depth = 0
        self._top_keys: dict[Hashable, Event] = {}
        self.reports: list[Callable[[], None]] = []

    def stream(self) -> object:
        self._next()
        if type(self._next()).__name__ == "StreamEndEvent":
            return None
        data = self._node(self._next(), 0)
        self._next()
        following = self._next()
        if type(following).__name__ != "StreamEndEvent":
            help = 'remove this "---" or move what follows to a file of its own'
            raise ReadError("invalid YAML: the file holds more than one document", span_of(following), help)
        return data

    def sections(self) -> dict[Hashable, Span]:
        text, keys = self._document.text, self._top_keys
        if self._anchors or self.reports or len(keys) > MAX_SECTIONS or len(text) > _LONGEST_SECTIONED:
            return {}
        if "%" in text and ("%YAML" in text or "%TAG" in text):
            return {}
        # Only libyaml gives plain text the empty style. Another parser may disagree with it about a part.
        is_simple = all(
            type(key) is str and not event.start_mark.column and event.style == "" and not event.tag
            for key, event in keys.items()
        )
        return {key: span_of(event) for key, event in keys.items()} if is_simple else {}

    def _node(self, event: Event, depth: int) -> object:
        kind = type(event).__name__
        if kind == "AliasEvent":
            return self._alias(event, depth)
        if event.anchor is None:
            return self._content(event, kind, depth)
        if event.anchor in self._anchors and self._syntax.version == "1.1":
            message = f"invalid YAML: the anchor {quote(event.anchor)} is defined twice"
            raise ReadError(message, span_of(event), "give it another name")
        self._anchors[event.anchor] = _UNFINISHED
        nodes, deepest, self._deepest = self._nodes, self._deepest, depth
        value = self._content(event, kind, depth)
        self._anchors[event.anchor] = value, self._nodes - nodes, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Event, depth: int) -> object:
        target = self._anchors.get(event.anchor)
        if target is None:
            message = f"invalid YAML: no anchor {quote(event.anchor)} is defined above"
            raise ReadError(message, span_of(event), 'define the anchor first, or quote a value that starts with "*"')
        if target is _UNFINISHED:
            message = f"the alias {quote(event.anchor)} is inside its own anchor, so it exceeds the nesting limit"
            raise ReadError(message, span_of(event), "write the value out", "limit")
        value, nodes, levels = target
        self._count(event, nodes, depth + levels)
        return value

    def _count(self, event: Event, nodes: int, depth: int) -> None:
        self._nodes += nodes
        if self._nodes > self._most_nodes:
            if self._nodes > MAX_NODES:
                raise too_many(event.start_mark.index)
            if len(self._document.text) > MAX_NODES:
                from deflint.syntax.yaml.size import refuse_oversized

                refuse_oversized(self._document.text)
            self._most_nodes = MAX_NODES
        if depth > self._deepest:
            self._deepest = depth
            if depth > MAX_DEPTH:
                raise too_deep(event.start_mark.index)

    def _content(self, event: Event, kind: str, depth: int) -> object:
        if kind == "ScalarEvent":
            self._count(event, 1 + len(event.value) // CHARACTERS_PER_NODE if self._anchors else 1, depth)
            if self._flow_depth:
                self._check_flow_scalar(event)
            return self._scalars.value(event)
        self._count(event, 1, depth + 1)
        is_mapping, is_flow = kind == "MappingStartEvent", bool(event.flow_style)
        self._flow_depth += is_flow
        value = self._mapping(depth + 1) if is_mapping else self._sequence(depth + 1)
        self._flow_depth -= is_flow
        if event.tag not in (None, "!", STANDARD_TAG + ("map" if is_mapping else "seq")):
            return other_tag(event)
        return value

    def _check_flow_scalar(self, event: Event) -> None:
        """Inside brackets, libyaml takes a question mark for text where PyYAML's own parser does not."""
        from_libyaml = event.style == ""
        if from_libyaml and "?" in event.value and self._syntax.version == "1.1":
            raise DisputedError

    def _sequence(self, depth: int) -> list[object]:
        items: list[object] = []
        while type(event := self._next()).__name__ != "SequenceEndEvent":
            items.append(self._node(event, depth))
        return items

    def _mapping(self, depth: int) -> dict[Hashable, object]:
        mapping: dict[Hashable, object] = {}
        merged: dict[Hashable, object] = {}
        key_events: dict[Hashable, Event] = {}
        later_keys: dict[Hashable, Span] = {}  # An event takes five times the memory.
        while type(event := self._next()).__name__ != "MappingEndEvent":
            key, value = self._key(event, depth), self._node(self._next(), depth)
            if key is MERGE:
                merged |= _merged_entries(event, value)
                continue
            if key in mapping and len(self.reports) <= MAX_FINDINGS:
                spans = later_keys.get(key) or span_of(key_events[key]), span_of(event)
                self.reports.append(partial(report_duplicate, self._document, key, *spans))
            if len(key_events) <= MAX_SECTIONS:
                key_events[key] = event
            else:
                later_keys[key] = span_of(event)
            mapping[key] = value
        if depth == 1 and not self._flow_depth and not merged:
            self._top_keys = key_events
        return merged | mapping if merged else mapping

    def _key(self, event: Event, depth: int) -> Hashable:
        if type(event).__name__ == "ScalarEvent" and event.anchor is None:
            if self._flow_depth:
                self._check_flow_scalar(event)
            return self._scalars.key(event)
        key: Any = self._node(event, depth)
        if isinstance(key, dict | list):
            message = "invalid YAML: a mapping or list cannot be a key"
            raise ReadError(message, span_of(event), 'quote a value that starts with "{{"')
        hashable: Hashable = key
        return hashable


def _merged_entries(event: Event, value: object) -> dict[Hashable, object]:
    entries: dict[Hashable, object] = {}
    for source in reversed(value) if isinstance(value, list) else [value]:
        if isinstance(source, Unknown):
            entries[source] = source
        elif isinstance(source, dict):
            entries |= source
        else:
            message = 'invalid YAML: "<<" merges only a mapping or a list of mappings'
            raise ReadError(message, span_of(event), 'write "<<: *anchor"')
    return entries
