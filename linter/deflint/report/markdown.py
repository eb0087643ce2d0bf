"""GitHub-flavoured Markdown, for a job summary or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deflint.base.paths import shown_path
from deflint.model.findings import Finding, Result
from deflint.report.common import by_severity, full_message, place, printable, summary_line

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "`": "&#96;"}
# Besides the usual marks: what starts a formula, an emoji or a bare link. "_" within a word starts nothing.
_ACTIVE = re.compile(r"[&<>|`\\*\[\]~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|[\w+-]*[a-z][\w+-]*:)|(?<=[wW]{3})\.")
_ROOM_FOR_THE_CUT = 100
_MOST_REMARKS = 50


def render(result: Result, colour: bool, *, most_bytes: int | None = None) -> str:
    """With `most_bytes`, the least severe findings give way to a line that counts them."""
    head = f"## deflint\n\n{escape(summary_line(result))}\n"
    if remarks := "".join(f"- Note: {escape(remark)}\n" for remark in _remarks(result)):
        head += f"\n{remarks}"
    if not result.findings:
        return head
    head += "\n| Level | Place | Rule | Message |\n|---|---|---|---|\n"
    rows = [_row(finding) for finding in by_severity(result.findings)]
    if most_bytes is not None:
        room = most_bytes - len(head.encode()) - _ROOM_FOR_THE_CUT
        for count, row in enumerate(rows):
            if (room := room - len(row.encode())) < 0:
                rows[count:] = [f"\n{len(rows) - count} more did not fit here.\n"]
                break
    return head + "".join(rows)


def refusal(message: str) -> str:
    """What stands in the report's place when a check could not be made."""
    return f"## deflint\n\nThe check stopped: {escape(message)}\n"


def _remarks(result: Result) -> Iterator[str]:
    yield from (
        f"internal error in {crash.step} on {shown_path(crash.path)}: {crash.error}"
        for crash in result.crashes[:_MOST_REMARKS]
    )
    yield from (
        f"{shown_path(path)}: not checked, because no dialect recognises it"
        for path in result.unrecognised[:_MOST_REMARKS]
    )
    yield from result.notices[-_MOST_REMARKS:]


def _row(finding: Finding) -> str:
    cells = (finding.level, place(finding.location), finding.rule, full_message(finding))
    return f"| {' | '.join(map(escape, cells))} |\n"


def escape(text: str) -> str:
    return _ACTIVE.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), printable(text))
