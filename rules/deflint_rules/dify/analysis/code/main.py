"""What is known of a code node's `main`, in either language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deflint.api import Span


class Return(NamedTuple):
    """One `return`."""

    span: Span
    kind: str | None
    """Its JSON type, if that is plain to see."""
    entries: Mapping[str, str | None] | None = None
    """The kind of each value of a literal mapping whose keys are all plain."""


class Main(NamedTuple):
    """A `main` function that can be called."""

    span: Span
    results: Sequence[Return]
    takes: Sequence[str] | None = None
    """The keywords that it can be called with. None if any will do."""
    needs: Sequence[str] = ()


class CodeFault(NamedTuple):
    """Why the code cannot be called at all."""

    message: str
    help: str
    span: Span | None = None
