"""GitHub-flavoured Markdown, for a job summary or a comment."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from deflint.base.paths import shown_path
from deflint.model.findings import Finding, Location, Result
from deflint.report.common import by_severity, full_message, place, printable, summary_lines

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "`": "&#96;"}
# Besides the usual marks: what starts a formula, an emoji or a bare link. "_" within a word starts nothing.
_ACTIVE = re.compile(r"[&<>|`\\*\[\]~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|[\w+-]*[a-z][\w+-]*:)|(?<=[wW]{3})\.")
_ROOM_FOR_THE_CUT = 100
_MAX_REMARKS = 50


Linker = Callable[[Location], str | None]
"""Gives the URL of a line, if it has one."""


def render(result: Result, colour: bool, *, most_bytes: int | None = None, link: Linker | None = None) -> str:
    """With `most_bytes`, the least severe findings give way to a line that counts them."""
    head = "## deflint\n" + "".join(f"\n{escape(line)}\n" for line in summary_lines(result))
    if remarks := "".join(f"- Note: {escape(remark)}\n" for remark in _remarks(result)):
        head += f"\n{remarks}"
    rows = [_row(finding, link) for finding in by_severity(result.findings)]
    room = None if most_bytes is None else most_bytes - len(head.encode())
    return head + table(("Level", "Place", "Rule", "Message"), rows, room)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], most_bytes: int | None = None) -> str:
    """The cells are Markdown. Without rows there is no table."""
    head = f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|\n"
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    if most_bytes is not None:
        room = most_bytes - len(head) - _ROOM_FOR_THE_CUT
        for count, line in enumerate(lines):
            if (room := room - len(line.encode())) < 0:
                lines[count:] = [f"\n{len(lines) - count} more did not fit here.\n"]
                break
    return head + "".join(lines) if lines else ""


def cell(text: str, url: str | None) -> str:
    return f"[{escape(text)}]({url})" if url else escape(text)


def refusal(message: str) -> str:
    """What stands in the report's place when a check could not be made."""
    return f"## deflint\n\nThe check stopped: {escape(message)}\n"


def _remarks(result: Result) -> Iterator[str]:
    yield from (
        f"internal error in {crash.step} on {shown_path(crash.path)}: {crash.error}"
        for crash in result.crashes[:_MAX_REMARKS]
    )
    yield from (
        f"{shown_path(path)}: not checked, because no dialect recognises it"
        for path in result.unrecognised[:_MAX_REMARKS]
    )
    yield from result.notices[-_MAX_REMARKS:]


def _row(finding: Finding, link: Linker | None) -> list[str]:
    where = cell(place(finding.location), link(finding.location) if link else None)
    return [finding.level, where, escape(finding.rule), escape(full_message(finding))]


def escape(text: str) -> str:
    return _ACTIVE.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), printable(text))
