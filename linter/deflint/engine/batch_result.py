"""The outcome of one batch of files, and how outcomes add up."""

from __future__ import annotations

from typing import NamedTuple

from deflint.model.findings import CheckedFile, Crash, Finding, Location, Unchecked


class BatchResult(NamedTuple):
    """What some of a run's files gave. It is plain data, so that it can come from another process."""

    findings: list[Finding]
    files: dict[str, CheckedFile]
    used_comments: set[Location]
    loaded_by_others: set[str]
    notices: list[str]
    crashes: list[Crash]
    suppressed: set[tuple[object, ...]]
    unchecked: list[Unchecked]

    @classmethod
    def empty(cls) -> BatchResult:
        return cls([], {}, set(), set(), [], [], set(), [])

    def add(self, later: BatchResult) -> None:
        self.findings.extend(later.findings)
        self.files.update({path: file for path, file in later.files.items() if path not in self.files})
        self.used_comments.update(later.used_comments)
        self.loaded_by_others.update(later.loaded_by_others)
        self.notices.extend(later.notices)
        self.crashes.extend(later.crashes)
        self.suppressed.update(later.suppressed)
        self.unchecked.extend(later.unchecked)

    def standing_findings(self) -> list[Finding]:
        """Each finding once, at its highest level, less those about comments for which another batch had a use."""
        latest_first = self.findings[::-1]  # Of equal keys the last one stays.
        by_level = sorted(latest_first, key=lambda finding: finding.level.rank)
        unique = {(finding.rule, finding.location, finding.message): finding for finding in by_level}
        return [finding for finding in unique.values() if finding.location not in self.used_comments]
