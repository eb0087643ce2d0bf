"""Fixes that change how deep keys are nested in block-style YAML."""

from __future__ import annotations

import re

from deflint.api import Edit, Fix, Node, quote


def unwrap(wrapper: Node) -> Fix | None:
    """Remove a root key's line and bring its entries out to the margin."""
    spot, span, document = wrapper.spot, _own_lines(wrapper), wrapper.document
    if not spot or not span or spot.style != "lines" or any(entry.key in wrapper.parent for entry in wrapper.entries()):
        return None
    start, end = span
    header = re.compile(r"[\"']?\w+[\"']?:[ \t]*(?:(?=#)|\r?\n)").match(document.text, start)
    margin = wrapper.entries()[0].key_place
    indent = margin.start - document.lines.around(margin.start)[0]
    if header is None or not document.text.startswith(" " * indent, margin.start - indent):
        return None
    indents = re.compile(rf"^ {{1,{indent}}}", re.MULTILINE).finditer(document.text, header.end(), end)
    edits = [Edit(document.place(*cut.span()), "") for cut in (header, *indents)]
    return Fix(f"Remove the {quote(wrapper.key)} wrapper", edits, safe=True)


def nest(entry: Node, key: str) -> Fix | None:
    """Move a one-line entry under a sibling key, which is added if need be. It then takes effect, so this is unsafe."""
    span, document, home = _own_lines(entry), entry.document, entry.parent[key]
    if not span or "\n" in (line := document.text[span[0] : span[1]].rstrip()):
        return None
    newline = "\r\n" if "\r\n" in document.text else "\n"
    margin, title = line[: len(line) - len(line.lstrip())], f"Move {quote(entry.key)} under {quote(key)}"
    start = document.place(span[0], span[0])
    if not home.exists:
        return Fix(title, [Edit(start, f"{margin}{key}:{newline}  ")], safe=False)
    first = _own_lines(home.entries()[0]) if home.entries() else None
    if not first or entry.key in home:
        return None
    inner = " " * (home.entries()[0].key_place.start - first[0])
    moved = Edit(document.place(first[0], first[0]), inner + line.lstrip() + newline)
    return Fix(title, [moved, Edit(document.place(*span), "")], safe=False)


def _own_lines(entry: Node) -> tuple[int, int] | None:
    """The lines of an entry that is written in its block mapping, as opposed to merged or aliased into it."""
    spot, container, lines = entry.spot, entry.parent.spot, entry.document.lines
    if not spot or not spot.key or not container or container.style != "lines":
        return None
    start = lines.around(spot.key[0])[0]
    is_own = container.start <= spot.key[0] and not entry.document.text[start : spot.key[0]].strip()
    return (start, lines.next_start(spot.end)) if is_own else None
