"""Complete the name at a reference."""

from __future__ import annotations

import re

from lsprotocol import types

from deflint.model.nodes import Node
from deflint.server.cursor import Cursor
from deflint.server.following import scrubbed

TRIGGERS = ('"', "'", "/", ".", ":", "#", "{", "[")
_CLOSERS = {"[": "]", "{": "}", '"': '"', "'": "'"}


def completions(cursor: Cursor) -> list[types.CompletionItem]:
    """A name that is not begun is no string yet, so the file is read as if one more letter had been typed."""
    offset, (first, last) = cursor.offset, cursor.text.lines.around(cursor.offset)
    is_at_end = not cursor.text.body[offset:last].strip()
    typed = "x" + (_closers(cursor.text.body[first:offset]) if is_at_end else "")
    place, references = cursor.references(typed)
    if place is None or place.end <= offset:
        return []
    spot = at.spot if isinstance(at := references[0].at, Node) else None
    if spot and (spot.start, spot.end) != (place.start, place.end):
        return []  # A value of several lines.
    mark = place.text[0] if spot and place.text[0] in "\"'`" else ""
    start, end = place.start + len(mark), max(place.end - len(mark) - len(typed), offset)
    if not first <= start <= offset or end > last:
        return []
    items: list[types.CompletionItem] = []
    for name, label in {name: label for each in references for name, label in each.choices().items()}.items():
        text = place.document.syntax.spell(name, "") if spot and not mark else name
        needs_escape = (mark or not spot) and re.search(r"[\"'`\\]", name)
        if name and name.isprintable() and not needs_escape and scrubbed(name, place) == name:
            detail = scrubbed(label, place).encode(errors="replace").decode()
            # A folder replaces only its own part of a path.
            stop = (name.endswith("/") and cursor.text.body.find("/", offset, end) + 1) or end
            edit, order = cursor.text.edit(start, stop, text), f"{len(items):06}"
            items.append(types.CompletionItem(name, detail=detail or None, sort_text=order, text_edit=edit))
    return items


def _closers(line: str) -> str:
    """What closes the quotes and brackets that a line leaves open. Not every editor adds them."""
    pending: list[str] = []
    for mark in re.findall(r"\\.|[\[\]{}\"']", line):
        if pending and mark == pending[-1]:
            pending.pop()
        elif mark in _CLOSERS and not (pending and pending[-1] in "\"'"):
            pending.append(_CLOSERS[mark])
    return "".join(reversed(pending))
