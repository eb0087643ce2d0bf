"""Write the comment that suppresses a finding."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from deflint.base.source import Overlay
from deflint.config.catalog import ENGINE_PREFIX
from deflint.engine.run import run
from deflint.model.findings import Finding
from deflint.server.snapshot import Snapshot
from deflint.server.texts import Text

_UP_TO_LAST_RULE = re.compile(r"deflint:\s*ignore\s*\[[^\]]*[^\]\s,](?=[\s,]*\])")

Insertion = tuple[int, str]


def suppression(snapshot: Snapshot, finding: Finding) -> Insertion | None:
    """Where to insert what. None if no comment will do, as in strict JSON or in a file that does not parse."""
    if finding.rule.startswith(f"{ENGINE_PREFIX}/") or not finding.comment_prefix:
        return None
    candidates = _candidates(snapshot.text(finding.location.path), finding, finding.comment_prefix)
    # Only the file's own reader knows whether a spot is inside a string, so each one is tried out.
    return next((insertion for insertion in candidates if _suppresses(snapshot, finding, insertion)), None)


def _candidates(text: Text, finding: Finding, prefix: str) -> Iterator[Insertion]:
    """A comment that is already there, a new one on the line above, a new one at the end of the line."""
    line = finding.anchor_line or finding.location.line
    first = line
    while first > 1 and text.line(first - 1).lstrip().startswith((prefix, "/*")):
        first -= 1
    for number in range(line, first - 1, -1):
        for match in _UP_TO_LAST_RULE.finditer(text.body, *text.lines.bounds(number)):
            yield match.end(), f", {finding.rule}"
    comment = f"{prefix} deflint: ignore[{finding.rule}]"
    start, end = text.lines.bounds(line)
    indentation = text.body[start : end - len(text.line(line).lstrip(" \t"))]
    line_end = re.search(r"\r\n?|\n", text.body)
    yield start, indentation + comment + (line_end[0] if line_end else "\n")
    yield end, f"  {comment}"


def _suppresses(snapshot: Snapshot, finding: Finding, insertion: Insertion) -> bool:
    """Whether the finding is gone with the insertion, and no other has come."""
    path, (offset, added) = finding.location.path, insertion
    body = snapshot.text(path).body
    source = Overlay(snapshot.source, {path: (body[:offset] + added + body[offset:]).encode()})
    result = run(snapshot.named_for(path), snapshot.options, source)
    before = _tally(snapshot.findings[path])
    after = _tally(other for other in result.findings if other.location.path == path)
    parses = all(file.parses for file in result.files if file.path == path)
    return parses and after <= before - _tally([finding])


def _tally(findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
    return Counter((finding.rule, finding.message) for finding in findings)
