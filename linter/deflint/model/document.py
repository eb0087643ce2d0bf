"""A parsed file: plain data, plus a layout that says where each value is written."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from deflint.base.lines import Lines
from deflint.base.values import Unknown
from deflint.model.findings import ErrorType
from deflint.model.nodes import Node
from deflint.model.problems import Fix, Place, Problem

if TYPE_CHECKING:
    from deflint.model.files import File

Span = tuple[int, int]
"""The start and end of a stretch of text, as offsets."""

Style = Literal["plain", "quoted", "raw", "doubled", "block", "lines", "flow", "indirect"]
"""How a value is written.

Scalars: `plain` has no quotes; `quoted` has backslash escapes; `raw` has quotes and no escapes; `doubled`
escapes its quote by doubling it; `block` has a header line. Containers: `lines` has an entry on each line;
`flow` has brackets and commas. `indirect` (an alias, an expression) cannot be edited in place.
"""

_KEPT = 2**15
"""How many characters of a refused text are kept at each end, and on each side of its error."""


class Spot:
    """Where one value and its key are written. Offsets index the file's text."""

    __slots__ = ("children", "end", "key", "start", "style")

    def __init__(self, start: int, end: int, style: Style, key: Span | None = None) -> None:
        self.start = start
        self.end = end
        self.style = style
        self.key = key
        self.children: dict[Hashable, Spot] = {}
        """By key, or by index in a list."""


class ReadError(Exception):
    """Raised by a reader for text that it cannot turn into data."""

    def __init__(self, message: str, span: Span, help: str = "", tag: str = "syntax") -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.help = help
        self.tag = tag
        self.fix: Fix | None = None


class Syntax:
    """A reader. Subclasses give `parse` and `layout`; positions are worked out only when one is needed."""

    comment_prefix: str | None = None
    error_type: ErrorType | None = None
    nests_by_indentation: bool = False
    takes_stray_bytes: bool = False
    """Whether its parsers read a byte that is not UTF-8 as a replacement character."""

    def read(self, file: File) -> Document:
        document, defect = Document(file, self), file.defect
        if defect and defect.is_stray_bytes and self.takes_stray_bytes:
            defect = None
        try:
            if defect:
                raise ReadError(defect.message, (defect.offset, defect.offset + 1), defect.help, defect.tag)
            document.data = self.parse(document)
        except ReadError as error:
            from deflint.model.paste_errors import real_cause

            if error.tag == "limit":
                document.text, error.span = _abridged(document.text, error.span)
            document.fail(real_cause(document, error) if error.tag == "syntax" and not defect else error)
        return document

    def manner(self, text: str) -> Hashable:
        """Equal for readers that make the same document of this text, so that dialects share one parse."""
        return self

    def parse(self, document: Document) -> object:
        """The data in `document.text`. Raises ReadError; lesser faults go to `document.report`."""
        raise NotImplementedError

    def layout(self, document: Document) -> Spot:
        """The spots of a document that parsed."""
        raise NotImplementedError

    def comments(self, document: Document) -> Iterable[Span]:
        """Every comment of a document that parsed, its prefix included."""
        return ()

    def literals(self, text: str) -> Sequence[Span] | None:
        """For a programming language, the strings, numbers and comments of a text that parses. Only they are masked."""
        return None

    def spell(self, value: object, like: str, is_key: bool = False) -> str:
        """Source text for a scalar, in the quoting of the text `like` where that can hold it."""
        return json.dumps(value, ensure_ascii=False)


def _abridged(text: str, span: Span) -> tuple[str, Span]:
    """Enough of a refused text to recognise it and show the span, which keeps its line and column.

    To search or mask all of it would take longer than the refusal.
    """
    head, tail = span[1] + _KEPT, len(text) - _KEPT
    if head < tail:
        text = text[:head] + "\n" + text[max(text.find("\n", tail, -_KEPT // 2), tail) :]
    start, end = text.find("\n", _KEPT) + 1, text.rfind("\n", 0, max(span[0] - _KEPT, 0)) + 1
    if not 0 < start < end:
        return text, span
    lines = text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end)
    dropped = end - start - lines
    return text[:start] + "\n" * lines + text[end:], (span[0] - dropped, span[1] - dropped)


def _lines_of(file: File) -> Lines:
    return Lines(file.text)


class Document:
    """A parsed file: its data, its problems, and where each value is written."""

    def __init__(self, file: File, syntax: Syntax, layout: Callable[[], Spot] | None = None) -> None:
        self.file = file
        self.syntax = syntax
        self.text = file.text
        self.data: object = Unknown()
        """Unknown if the file does not parse, so rules have nothing to say about it."""
        self.failed = False
        self.problems: list[Problem] = []
        """Tagged `syntax`, `limit` or `duplicate-key`."""
        self.sections: Mapping[Hashable, Span] = {}
        """The top-level keys, if `parse` found that the text can be cut before each. It makes `layout` cheaper."""
        self._layout = layout

    @property
    def root(self) -> Node:
        return Node(self, (), self.data)

    @cached_property
    def lines(self) -> Lines:
        return self.file.derive(_lines_of) if self.text is self.file.text else Lines(self.text)

    @cached_property
    def layout(self) -> Spot:
        if self.failed:
            return Spot(0, 0, "indirect")
        return self._layout() if self._layout else self.syntax.layout(self)

    def comments(self) -> Iterable[Span]:
        return () if self.failed else self.syntax.comments(self)

    def place(self, start: int, end: int) -> Place:
        """A place given by offsets, for readers and for text that is not data, such as a comment."""
        size = len(self.text)
        return Place(self, min(start, size), min(max(start, end), size))

    def report(self, problem: Problem) -> None:
        self.problems.append(problem)

    def fail(self, error: ReadError) -> None:
        """Make the error this document's only problem."""
        self.failed = True
        self.data = Unknown()
        tag = "limit" if error.tag == "limit" else "syntax"
        error_type = self.syntax.error_type if error.tag == "syntax" else None
        # An error at the very end would otherwise land on a line that editors do not show.
        start = min(error.span[0], max(len(self.text.rstrip()) - 1, 0))
        end = min(max(error.span[1], start + 1), self.lines.around(start)[1])
        place = self.place(start, end)
        self.problems = [Problem(place, error.message, error.help, error.fix, tag=tag, error_type=error_type)]
