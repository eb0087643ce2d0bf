"""One line for each finding, for grep and for editors' error lists."""

from __future__ import annotations

from deflint.model.findings import Result
from deflint.report.common import full_message, printable


def render(result: Result, colour: bool) -> str:
    lines = (
        f"{f.location.file}:{f.location.line}:{f.location.column}: {f.level}[{f.rule}] {full_message(f)}"
        for f in result.findings
    )
    return "".join(f"{printable(line)}\n" for line in lines)
