"""What a rule yields. The engine turns it into a finding."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from deflint.model.findings import ErrorType, Level

if TYPE_CHECKING:
    from deflint.model.document import Document
    from deflint.model.files import File
    from deflint.model.nodes import Node

KeyPath = tuple[Hashable, ...]


class Place(NamedTuple):
    """A span of a document. Rules get one from a node instead of computing it."""

    document: Document
    start: int
    end: int
    path: KeyPath = ()
    anchor: int | None = None
    """The offset of the key that this place belongs to, where a suppression comment also counts."""

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.document.lines.position(self.start)[0]


class Edit(NamedTuple):
    """Text to write in place of a span."""

    place: Place
    text: str


class Fix(NamedTuple):
    """Edits to one file that are applied together or not at all."""

    title: str
    edits: Sequence[Edit]
    safe: bool
    """True only when the author's intent is certain and nothing is lost. It is overruled where the fix brings a new
    finding, or where a problem that is no error has a `meant` or a `tag`: what was ignored would start to count."""


class Problem(NamedTuple):
    """What a rule yields: what is wrong, where, and what to write instead."""

    at: Node | Place
    message: str
    """What is wrong. It holds no line numbers or list indexes, so that it survives moved lines."""
    help: str = ""
    """What to write instead."""
    fix: Fix | None = None
    related: Sequence[tuple[Node | Place, str]] = ()
    """Other places to show, each with a label."""
    level: Level | None = None
    """In place of the rule's default level. A level in the settings still wins."""
    because: Sequence[File] = ()
    """Other files whose content causes this. Naming one of them alone reports the problem too."""
    error_type: ErrorType | None = None
    tag: str = ""
    """For problems from readers and schemas: the last part of the id of the rule that reports it."""
    subject: Hashable = None
    """The key or name at fault. Give it where one place can have several problems of one rule."""
    meant: object = None
    """What the author most likely meant to write, where there is a guess."""
