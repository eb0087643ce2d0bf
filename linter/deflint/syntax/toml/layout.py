"""Where the keys, values and comments of a valid TOML text are."""

from __future__ import annotations

import re
import tomllib

from deflint.model.document import Span, Spot, Style
from deflint.syntax.toml.tokens import KEY_PART, TOKEN, steps

_STYLES: dict[str, Style] = {'"': "quoted", "'": "raw", "[": "flow", "{": "flow"}

Key = tuple[str, Span]


def find_comments(text: str) -> list[Span]:
    comments = (token for token in TOKEN.finditer(text) if text[token.start()] == "#")
    return [(token.start(), token.end() - token[0].endswith("\r")) for token in comments]


def lay_out(text: str) -> Spot:
    root = Spot(0, len(text), "lines")
    # For the header in force and each open bracket: the spots that end where it does, its own being the last.
    unfinished = [[root]]
    for step in steps(text):
        if step.lastgroup == "table":
            unfinished = [_add_table(root, step)]
            continue
        ending = unfinished.pop() if step.lastgroup == "close" else _add_value(unfinished[-1][-1], step)
        if step.lastgroup == "value" and ending[-1].style == "flow":
            unfinished.append(ending)
        for spot in (*ending, *unfinished[0]):
            spot.end = max(spot.end, step.end())
    return root


def _add_table(root: Spot, header: re.Match[str]) -> list[Spot]:
    *path, (name, key) = _keys(header, "table")
    start, (parent, implied) = header.start("header"), _descend(root, path)
    table = parent.children.setdefault(name, Spot(start, key[1], "lines", key))
    table.end = key[1]
    if header["header"] == "[[":
        return [*implied, table, table.children.setdefault(len(table.children), Spot(start, key[1], "lines", key))]
    # A header outranks the earlier mention in a longer header such as [a.b].
    table.key, table.start, table.style = key, start, "lines"
    return [*implied, table]


def _add_value(container: Spot, step: re.Match[str]) -> list[Spot]:
    start, end = step.span("value")
    spot = Spot(start, end, _STYLES.get(step.string[start], "plain"))
    if step["key"] is None:
        container.children[len(container.children)] = spot
        return [spot]
    *path, (name, spot.key) = _keys(step, "key")
    parent, implied = _descend(container, path)
    parent.children[name] = spot
    return [*implied, spot]


def _descend(table: Spot, path: list[Key]) -> tuple[Spot, list[Spot]]:
    """The table that the first parts of a dotted key lead to, and those that they are the first to mention."""
    implied = []
    for name, key in path:
        if name not in table.children:
            implied.append(table.children.setdefault(name, Spot(key[0], path[-1][1][1], "indirect", key)))
        table = table.children[name]
        if 0 in table.children:  # A path through an array of tables means its latest element.
            table = table.children[len(table.children) - 1]
    return table, implied


def _keys(step: re.Match[str], group: str) -> list[Key]:
    parts = KEY_PART.finditer(step.string, *step.span(group))
    return [
        (tomllib.loads(f"key = {part[0]}")["key"] if part[0][0] in "\"'" else part[0], part.span()) for part in parts
    ]
