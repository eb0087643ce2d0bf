"""Find the line whose indentation stops a parser, and the column that it belongs in.

The parser often stops on a later line, so each suspect is moved to the columns near it, and parsed again.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

import yaml

from deflint.base.lines import Lines
from deflint.base.values import join_words, quote

_ENTRY = re.compile(r"""( *+)((?:- ++)*+)(?:["']?([\w$./<-][\w$./< -]{0,59})["']?:(?!\S))?""")
_FURTHEST_MOVE, _MAX_SUSPECTS = 4, 6
_BEFORE, _AFTER = 2**15, 2**11
"""How many characters around the error are parsed again."""


class _Line(NamedTuple):
    number: int
    text: str
    indent: int
    dashes: str
    key: str | None

    @property
    def opens_block(self) -> bool:
        return self.text.partition(" #")[0].rstrip().endswith(":")


def advice(text: str, offset: int) -> str | None:
    """What to move where, for a parser that stopped at the offset."""
    number, column = Lines(text[:offset]).position(offset)
    lines = _lines_around(text, offset)
    stop = next((index for index, line in enumerate(lines) if line.number == number), None)
    if stop is None or ": " in lines[stop].text[: column - 1]:  # What is wrong lies in a value.
        return None
    if not (moves := _moves(lines, stop)):
        return None
    best = min(moves, key=moves.__getitem__)
    culprit = best[0]
    indents = [indent for (line, indent), rank in moves.items() if line == culprit and rank == moves[best]]
    subject = 'the "-"' if culprit.dashes else quote(culprit.key)
    where = "" if culprit.number == number else f" on line {culprit.number}"
    columns = (f"column {indent + 1}{_level(lines, culprit, indent)}" for indent in sorted(indents, reverse=True))
    return f"{subject}{where} belongs in {join_words(columns)}"


def _lines_around(text: str, offset: int) -> list[_Line]:
    """The lines with content, from one at the margin that is well before the offset to a little after it."""
    start = max(offset - _BEFORE, 0)
    first = Lines(text[:start]).position(start)[0]
    lines = [
        _Line(number, line, len(entry[1]), entry[2], entry[3])
        for number, line in enumerate(re.split(r"\r\n?|\n", text[start : offset + _AFTER]), first)
        if line.strip()[:1] not in "#" and (entry := _ENTRY.match(line))
    ]
    return list(dropwhile(lambda line: start and line.indent, lines[1:] if start else lines))


def _moves(lines: list[_Line], stop: int) -> dict[tuple[_Line, int], tuple[int, ...]]:
    """Each move that gets the parser past the line where it stopped, with a rank that is lowest for the likeliest."""
    used = Counter(line.indent for line in lines) + Counter(x.indent + len(x.dashes) for x in lines if x.dashes)
    return {
        (line, indent): (
            -reach,
            _is_unlikely(lines, line, indent),
            indent % 2 - line.indent % 2,  # Onto the usual grid.
            used[line.indent] > 1,  # Out of a column that no other line has.
            abs(indent - line.indent),
        )
        for line in islice(_suspects(lines[: stop + 1]), _MAX_SUSPECTS)
        for indent in used
        if 0 < abs(indent - line.indent) <= _FURTHEST_MOVE and (reach := _reach(lines, line, indent)) > stop
    }


def _suspects(lines: list[_Line]) -> Iterator[_Line]:
    """The last line, the one before it, and those that this one is nested in."""
    indent = None
    for line in reversed(lines):
        if indent is None or line.indent < indent:
            indent = None if line is lines[-1] else line.indent
            if line.key or line.dashes:
                yield line


def _reach(lines: list[_Line], moved: _Line, indent: int) -> int:
    """How many of the lines parse once one is moved."""
    text = "\n".join(" " * indent + line.text.lstrip(" ") if line is moved else line.text for line in lines)
    try:
        for _ in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            pass
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        return int(mark.line) if mark else 0
    return len(lines) + 1


def _is_unlikely(lines: list[_Line], moved: _Line, indent: int) -> bool:
    """Whether the key would be there twice, or be left without a value."""
    index = lines.index(moved)
    before, after = lines[:index][::-1], lines[index + 1 :]
    siblings = (line for side in (before, after) for line in takewhile(lambda line: line.indent >= indent, side))
    is_repeated = any((line.key, line.indent, line.dashes) == (moved.key, indent, "") for line in siblings)
    is_emptied = moved.opens_block and any(line.indent + bool(line.dashes) <= indent for line in after[:1])
    return not moved.dashes and (is_repeated or is_emptied)


def _level(lines: list[_Line], moved: _Line, indent: int) -> str:
    """What the column means."""
    for line in reversed(lines[: lines.index(moved)]):
        if line.key and (column := line.indent + len(line.dashes)) <= indent:
            is_beside = column == indent and not moved.dashes
            if is_beside or line.opens_block:
                return f" ({'beside' if is_beside else 'under'} {quote(line.key)})"
    return ""
