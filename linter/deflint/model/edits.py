"""Ready-made fixes. Each gives None where the text cannot be edited safely, such as behind an alias."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from deflint.base.suggest import near_miss
from deflint.base.values import Unknown, quote
from deflint.model.problems import Edit, Fix

if TYPE_CHECKING:
    from deflint.model.document import Span, Spot
    from deflint.model.nodes import Node

_COMMA_AFTER = re.compile(r"\s*,[ \t]*")
_LINE_REST = re.compile(r"[ \t]*(?:(?:#|//).*)?")


def rename_key(node: Node, key: str, *, safe: bool) -> Fix | None:
    """Write another key in place of an entry's own."""
    spot = node.spot
    if spot is None or spot.key is None or key in node.parent:
        return None
    place = node.document.place(*spot.key)
    if not re.fullmatch(r"[\"']?[^\"'\[\]*]*[\"']?", place.text) or (spot.key[0] == spot.start < spot.end):
        return None  # Computed, aliased or shorthand: the key's text is more than its name.
    text = node.document.syntax.spell(key, place.text, is_key=True)
    # Of two misspellings of one key, nothing tells whose value is to count.
    rivals = (near_miss(other.key, [key]) for other in node.parent.entries() if other.key != node.key)
    return Fix(
        f"Rename to {quote(key)}", [Edit(place, text)], safe and not any(near and near.certain for near in rivals)
    )


def replace_value(node: Node, value: object, *, safe: bool) -> Fix | None:
    """Write another scalar in place of a scalar."""
    spot = _scalar_spot(node)
    if spot is None:
        return None
    place = node.document.place(spot.start, spot.end)
    text = node.document.syntax.spell(value, place.text)
    return Fix(f"Replace with {quote(value)}", [Edit(place, text)], safe)


def replace_within(node: Node, start: int, end: int, text: str, *, title: str, safe: bool) -> Fix | None:
    """Replace part of a string. `text` is written as it is, so it must need no escaping."""
    original = (node.value.text if isinstance(node.value, Unknown) else node.text or "")[start:end]
    place = node.within(start, end)
    if not original or place.text != node._spelt_within(start, end, original):
        return None
    return Fix(title, [Edit(place, node._spelt_within(start, end, text))], safe)


def wrap_value(node: Node, before: str, after: str, *, title: str, safe: bool) -> Fix | None:
    """Put text on both sides of a one-line value. The value is not repeated, as it may be a credential."""
    spot, document = node.spot, node.document
    if spot is None or spot.style in ("block", "lines", "indirect") or spot.start == spot.end:
        return None
    if spot.end > document.lines.around(spot.start)[1]:
        return None
    edits = [
        Edit(document.place(spot.start, spot.start), before),
        Edit(document.place(spot.end, spot.end), after),
    ]
    return Fix(title, edits, safe)


def add_quotes(node: Node) -> Fix | None:
    """Turn a bare number, boolean or date into the string that it reads as."""
    spot = node.spot
    if spot is None or re.search(r"[\"\\]", node.document.text[spot.start : spot.end]):
        return None
    return wrap_value(node, '"', '"', title="Add quotes", safe=True)


def remove(node: Node, *, safe: bool) -> Fix | None:
    """Delete an entry or an item, with its line or its comma."""
    span = entry_span(node)
    if span is None:
        return None
    title = f"Remove {node.shown if node.parent.is_list else node.label}"
    return Fix(title, [Edit(node.document.place(*span), "")], safe)


def entry_span(node: Node) -> Span | None:
    """The text to cut in order to take a node out of its container."""
    spot, container = node.spot, node.parent.spot
    if not node.path or spot is None or container is None:
        return None
    start = spot.key[0] if spot.key else spot.start
    if not container.start <= start <= spot.end <= container.end:
        return None  # Merged in, or defined elsewhere.
    if container.style == "flow":
        return _flow_entry(node, start, spot.end)
    if container.style != "lines" or len(container.children) == 1:
        return None
    document = node.document
    line_start = document.lines.around(start)[0]
    lead = document.text[line_start:start].strip()
    end = document.lines.next_start(spot.end)
    if lead == ("-" if node.parent.is_list else ""):
        return line_start, end
    # The first key of a list item: the next key moves up behind the dash.
    following = min(
        (child.key[0] for child in container.children.values() if child.key and child.key[0] >= end), default=0
    )
    return (start, following) if lead == "-" and following and not document.text[end:following].strip() else None


def _flow_entry(node: Node, start: int, end: int) -> Span | None:
    text, lines = node.document.text, node.document.lines
    comma = _COMMA_AFTER.match(text, end)
    if comma is None:
        before = text[:start].rstrip()
        if before.endswith(",") and not re.search(r"#|//", before[lines.around(len(before))[0] :]):
            return len(before) - 1, end
        return (start, end) if before.endswith(("{", "[")) else None
    line_start, line_end = lines.around(start)[0], lines.around(comma.end())[1]
    if not text[line_start:start].strip() and _LINE_REST.fullmatch(text, comma.end(), line_end):
        return line_start, lines.next_start(comma.end())
    return start, comma.end()


def _scalar_spot(node: Node) -> Spot | None:
    spot = node.spot
    if spot is None or spot.style in ("block", "lines", "flow", "indirect") or spot.start == spot.end:
        return None
    return spot
