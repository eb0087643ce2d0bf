"""The masking step. Whatever deflint shows of a document, or says about one, passes through its `Secrets`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from deflint.base.masking import blank_out, mask, merged, replace_with_mask, secret_spans
from deflint.base.masking.assignments import sources_of
from deflint.base.masking.extents import Reading
from deflint.base.masking.literals import Spans, in_scalar, unquoted
from deflint.base.masking.names import is_distinctive, secret_name
from deflint.base.masking.repeats import LONG_ENOUGH, Repeats, unusual_starts, without_parts_of
from deflint.base.values import Unknown
from deflint.model.document import Document, Span
from deflint.model.files import File
from deflint.model.masking.by_key import Hidden, Secrecy, hidden_in, hides, secrecy_at, text_of
from deflint.model.nodes import Node
from deflint.model.parts import Credential
from deflint.model.problems import Edit, KeyPath, Place

_LINE_REACH, _TEXT_REACH = 2**12, 2**16
"""How far from a place its line is read, and the rest of a text that has no data, so that a huge file costs no more."""
_MAX_COMMENT_LINES = 50


class Secrets:
    """The credentials of one document. Positions are worked out only for the lines that are asked for."""

    def __init__(self, document: Document, parts: Iterable[Credential] = ()) -> None:
        self._document = document
        self._text = document.text
        self._parts = [*filter(None, map(_hidden_of, parts))]
        # A key that is written twice has a value that the data lacks. And one value of a file is not all its text.
        is_whole = type(document) is Document and isinstance(document.data, dict | list) and not document.problems
        self._reading = Reading.BROKEN if document.failed else Reading.PARSED if is_whole else Reading.UNPARSED
        self._literals = None if document.failed else _literals_of(document)
        self._reading = self._reading if self._literals is None else Reading.CODE
        self._windows: dict[Span, str] = {}
        self._latest = 0, 0, ""
        self._found: dict[Hashable, dict[tuple[KeyPath, bool], Hidden]] = {}
        self._placed: dict[Hashable, Spans] = {}
        self._values_of = cache(Hidden.values)  # A long value can have many findings.

    def _hidden(self, section: Hashable = None) -> dict[tuple[KeyPath, bool], Hidden]:
        """The hidden values and keys, by path: of one of the document's `sections`, or else of all of it."""
        if section not in self._document.sections:
            section = None
        if section not in self._found:
            data = self._document.data if section is None else {section: self._document.root[section].value}
            parts = (part for part in self._parts if section is None or part.path[:1] == (section,))
            self._found[section] = {(hidden.path, hidden.is_key): hidden for hidden in (*hidden_in(data), *parts)}
        return self._found[section]

    @cached_property
    def values(self) -> list[str]:
        """The literal text of all that is hidden."""
        values = [value for hidden in self._hidden().values() for value in hidden.values()]
        if self._reading is not Reading.PARSED:
            values += (self._text[start:end] for start, end in self._scan(0, 0) if not self._is_prose(start, end))
        return values

    def _is_prose(self, start: int, end: int) -> bool:
        """Whether a span describes a field, or is an ordinary word in a program's comment, as after "you can pass"."""
        around = self._literals[bisect_left(self._literals, (start + 1,)) - 1] if self._literals else None
        is_comment = around and self._text[around[0]] == "#" and self._text[around[0] - 1] not in "\"'"
        is_description = around and self._text.endswith("description=", 0, start - 1)
        return bool(is_description or (is_comment and self._text[start:end].isalpha()))

    @cached_property
    def distinctive(self) -> list[str]:
        """The values that cannot be an ordinary setting, as a model's name in an `env` mapping is."""
        named = {hidden.text for hidden in self._hidden().values() if hidden.path and secret_name(hidden.path[-1])}
        return [text for text in self.values if is_distinctive(text) or (text in named and len(text) >= LONG_ENOUGH)]

    @cached_property
    def _in_messages(self) -> Repeats:
        return Repeats(self.values)

    @cached_property
    def _in_source(self) -> Repeats:
        return Repeats(self.distinctive)

    def _may_repeat(self, text: str, *, in_source: bool = False) -> bool:
        """A quick test that spares most findings a look at all the data: is something unusual written elsewhere?"""
        if self._parts or len(self._text) > _TEXT_REACH:
            return True
        return any(self._text.count(start) > in_source for start in unusual_starts(text, in_source=in_source))

    def shown(self, start: int, end: int) -> str:
        """`text[start:end]` with asterisks for its credentials, character for character."""
        if self._latest[:2] == (start, end):  # Each text of a finding asks.
            return self._latest[2]
        first, last = window = self._window(start, end)
        if window not in self._windows:
            text = self._text[first:last]
            spans = [(max(a - first, 0), b - first) for a, b in self.spans(first, last)]
            repeats = self._in_source.find(text) if self._may_repeat(text, in_source=True) else ()
            self._windows[window] = blank_out(text, [*spans, *repeats])
        self._latest = start, end, self._windows[window][start - first : end - first]
        return self._latest[2]

    def _window(self, start: int, end: int) -> Span:
        """Whole lines, with those above that may hold the name: one, or more of a comment."""
        lines = self._document.lines
        line = max(lines.position(start)[0] - 1, 1)
        for _ in range(_MAX_COMMENT_LINES):
            if line == 1 or not re.compile(r"[ \t]*+#").match(self._text, lines.bounds(line)[0]):
                break
            line -= 1
        first, last = _around(start, end, _LINE_REACH)
        return max(lines.bounds(line)[0], first), min(max(lines.around(end)[1], end), last)

    def spans(self, first: int, last: int) -> Iterator[Span]:
        """The credentials that reach into some lines, apart from their repeats."""
        for spans in (self._scan(first, last), *(self._place(key) for key in self._sections(first, last))):
            at = bisect_left(spans, first, key=lambda span: span[1])
            yield from spans[at : bisect_left(spans, (last,))]

    def _scan(self, first: int, last: int) -> Spans:
        """What the bare text gives away. It is kept with the file, which can hold many documents."""
        if self._reading is not Reading.PARSED:
            first, last = _around(first, last, _TEXT_REACH)
        scans, key = self._document.file.derive(_scans), (self._text, self._reading, first, last)
        if key not in scans:
            spans = secret_spans(self._text[first:last], self._reading)
            scans[key] = self._written_out((first + a, first + b) for a, b in spans)
        return scans[key]

    def _written_out(self, spans: Iterable[Span]) -> Spans:
        """The spans in order. Of a program, only what lies in its literals: the rest is names."""
        return merged(spans) if self._literals is None else [*_within(merged(spans), self._literals)]

    def _sections(self, first: int, last: int) -> list[Hashable]:
        """The top-level entries that some lines lie in, since the others need no layout. None stands for all."""
        sections = self._document.sections
        if not sections:
            return [None]
        above = [key for key, (start, _) in sections.items() if start <= first]
        return [*above[-1:], *(key for key, (start, _) in sections.items() if first < start < last)]

    def _place(self, section: Hashable) -> Spans:
        """Where the hidden data of a section is written."""
        if section not in self._placed:
            text, spans, indirect = self._text, [], []
            for hidden in self._hidden(section).values():
                if spot := self._document.root.get(*hidden.path).spot:
                    start, end = spot.key if hidden.is_key and spot.key else (spot.start, spot.end)
                    if spot.style == "block" and not hidden.is_key:
                        start = self._document.lines.around(start)[1]
                    spans += (found := hidden.literals(text, *unquoted(text, start, end)))
                    indirect += found if spot.style == "indirect" else []
            self._placed[section] = self._written_out([*spans, *sources_of(text, indirect)])
        return self._placed[section]

    def scrub(self, message: str, place: Place | None = None) -> str:
        """A message without the credentials that it quotes, whole, in part or shortened.

        A short or ordinary value counts only at its own `place`: elsewhere the same word is a coincidence.
        """
        shown = self.shown(place.start, place.end) if place else ""
        if place and (own := self._own(place, shown)):
            keys = (key for key in map(text_of, place.path) if key not in place.text)
            own += [text.lower() for text in own if "://" in text]  # A host is named in lower case.
            message = without_parts_of(message, own, {*keys, *re.split("[\"']", shown)})
        repeats = self._in_messages.find(message) if self._may_repeat(message) else ()
        return replace_with_mask(message, [(start, end) for start, end in repeats if message[start:end] not in shown])

    def _own(self, place: Place, shown: str) -> list[str]:
        """What is hidden at a place, as it is read and as it is written."""
        hidden = self._hidden(*place.path[:1]).get((place.path, False))
        own = [*self._values_of(hidden)] if hidden else []
        if shown != place.text:
            first, last = self._document.lines.around(place.start)
            first, last = max(first, place.start - _LINE_REACH), min(max(last, place.end), place.end + _LINE_REACH)
            for run in re.finditer(r"\*+(?: +\*+)*", self.shown(first, last)):
                if first + run.start() < place.end and first + run.end() > place.start:
                    own.append(self._text[first + run.start() : first + run.end()])
        return [text for text in own if text.strip("* ")]

    def are_in(self, edits: Sequence[Edit]) -> bool:
        """Whether the new text of some edits holds a credential, such as one that they move."""
        new = "\n".join(edit.text for edit in edits)
        if not new.strip():
            return False
        own = [text for place, _ in edits for text in self._own(place, self.shown(place.start, place.end))]
        is_repeat = self._may_repeat(new) and any(self._in_source.find(new))
        return is_repeat or mask(new) != new or bool(own and without_parts_of(new, own) != new)

    def masked(self, node: Node, *, is_key: bool) -> object:
        """A scalar or a key, with `MASK` for its credentials."""
        value = node.key if is_key else node.value
        text, hidden = text_of(value), self._hidden().get((node.path, is_key))
        if not hidden and not is_key and hides(secrecy := secrecy_at(self._document.data, node.path), value):
            hidden = Hidden(node.path, text, secrecy is Secrecy.VARIABLES)
        spans = [*(hidden.literals(text) if hidden else ()), *secret_spans(text), *self._in_source.find(text)]
        is_aliased = not spans and not is_key and "&" in self._text and hides(Secrecy.SECRET, value)
        if is_aliased and (spot := node.spot) and self.shown(spot.start, spot.end) != self._text[spot.start : spot.end]:
            spans = in_scalar(text)  # It is secret where an alias repeats it.
        return replace_with_mask(text, spans) if spans or isinstance(value, Unknown) else value


def _around(start: int, end: int, reach: int) -> Span:
    """A span widened in whole steps, so that neighbours share the work."""
    return max(start // reach - 1, 0) * reach, (end // reach + 2) * reach


def _literals_of(document: Document) -> Sequence[Span] | None:
    """The document's literals if it is a program. They are kept with the file, which can hold many documents."""
    known = document.file.derive(_literals)
    if (key := (document.syntax, document.text)) not in known:
        known[key] = document.syntax.literals(document.text)
    return known[key]


def _literals(file: File) -> dict[Hashable, Sequence[Span] | None]:
    return {}


def _within(spans: Spans, literals: Sequence[Span]) -> Iterator[Span]:
    """The parts of some spans that lie in literals. Both are in order."""
    for start, end in spans:
        reached = literals[bisect_left(literals, start + 1, key=lambda span: span[1]) : bisect_left(literals, (end,))]
        yield from ((max(start, a), min(end, b)) for a, b in reached if a < b)


def _scans(file: File) -> dict[Hashable, Spans]:
    return {}


def _hidden_of(part: Credential) -> Hidden | None:
    """What to hide of a part: all, unless it is an address, or a text in which the credential can be told apart."""
    text = part.text
    if not in_scalar(text) or part.node.is_secret:
        return None
    if part.is_marked or part.is_only_masked:
        return Hidden(part.node.path, text)
    has_name = text.startswith(f"{part.name}=")
    is_address = re.fullmatch(r"[\w+.-]+://[^\s@?]*", text)
    is_whole = (secret_name(part.name) and not has_name) or not (is_address or secret_spans(text))
    return Hidden(part.node.path, text, has_name) if is_whole else None
