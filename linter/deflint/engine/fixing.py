"""Work out in memory which fixes to apply: round by round, and only those that bring no regression."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from deflint.base.paths import shown_path
from deflint.base.source import Overlay, Source
from deflint.config import Options
from deflint.engine.changes import FixedFile, edited, with_changes
from deflint.engine.fix_checker import MAX_ROUNDS, Filter, FixChecker, Regression, State, finding_key
from deflint.engine.run import Progress
from deflint.model.findings import Finding, Result

__all__ = ["Filter", "Fixed", "FixedFile", "changed_meanwhile", "fix"]

_GROUPS = 8
"""Blamed fixes are tried again in this many groups, so up to this many are each judged alone."""


class Fixed(NamedTuple):
    changes: Sequence[FixedFile]
    source: Source
    """The tree with the changes made."""
    withdrawn: Sequence[Finding] = ()
    """The findings whose fixes were left out for the regression that they bring."""

    def relabel(self, result: Result) -> Result:
        """A later run's findings, in which a withdrawn fix does not pass for safe."""
        refused = set(map(finding_key, self.withdrawn))
        findings = [
            found._replace(repair=found.repair._replace(safe=False))
            if found.repair and finding_key(found) in refused
            else found
            for found in result.findings
        ]
        return result._replace(findings=findings)


class _ChangeDetectingSource(Overlay):
    """A source that notices when a file differs between two reads, since edits fit only one version."""

    def __init__(self, base: Source) -> None:
        super().__init__(base, {})
        self._digests: dict[tuple[str, int], int] = {}
        self.unstable: set[str] = set()

    def read(self, path: str, limit: int) -> bytes:
        data = super().read(path, limit)
        if self._digests.setdefault((path, limit), hash(data)) != hash(data):
            self.unstable.add(path)
        return data


def fix(
    paths: Sequence[str],
    options: Options,
    source: Source,
    *,
    unsafe: bool,
    progress: Progress | None = None,
    keep: Filter | None = None,
) -> tuple[Fixed, list[str]]:
    """The changes that fixing would make, and notices about what must be left alone. Nothing is written.

    Only the findings that `keep` keeps are fixed. A fix after which there is a new finding counts as unsafe.
    """
    base = _ChangeDetectingSource(source)
    checker = FixChecker(paths, options, base, unsafe, progress, keep)
    state = checker.check({})
    withdrawn: dict[Finding, Regression] = {}
    for _ in range(MAX_ROUNDS):
        refused = set(map(finding_key, withdrawn))
        fixes = [finding for finding in checker.fixable(state) if finding_key(finding) not in refused]
        current = _Round(checker, checker.prepare(state, fixes))
        withdrawn |= current.admit_safe(fixes)
        if current.outcome.changes == state.changes:
            break
        state = current.outcome
    notices = [
        f"{finding.location.file}:{finding.location.line}: a fix was left out, because {withdrawn[finding].cause}"
        for finding in sorted(withdrawn, key=lambda finding: finding.location)
    ]
    notices += [changed_meanwhile(path) for path in sorted(base.unstable & state.changes.keys())]
    kept = {path: change for path, change in sorted(state.changes.items()) if path not in base.unstable}
    return Fixed(list(kept.values()), with_changes(source, kept), list(withdrawn)), notices


def changed_meanwhile(path: str) -> str:
    return f"{shown_path(path)}: not fixed, because it changed while it was being checked"


class _Round:
    """Tells the fixes of one state that bring a regression from the rest. `outcome` is always checked as a whole.

    To try each fix alone would take a run for each. So a regression is blamed on the fixes nearest to it, and those
    get another chance apart from their neighbours.
    """

    def __init__(self, checker: FixChecker, start: State) -> None:
        self._checker = checker
        self._start = self.outcome = start
        self._admitted: list[Finding] = []

    def admit_safe(self, fixes: Sequence[Finding]) -> dict[Finding, Regression]:
        """Admit the fixes that bring no regression, and give the others."""
        blamed, earlier = self._admit(fixes), 0
        while len(blamed) != earlier and len(fixes) > 1:
            suspects, earlier = sorted(blamed, key=_place), len(blamed)
            groups = (suspects[start::_GROUPS] for start in range(_GROUPS))
            blamed = {finding: regression for group in groups for finding, regression in self._admit(group).items()}
        return blamed

    def _admit(self, fixes: Sequence[Finding]) -> dict[Finding, Regression]:
        blamed: dict[Finding, Regression] = {}
        reach = 1
        while offered := [finding for finding in fixes if finding not in blamed]:
            state, regressions = self._checker.attempt(self._start, [*self._admitted, *offered])
            if not regressions:
                self.outcome = state
                self._admitted += offered
                break
            offered.sort(key=_place)
            blamed |= {
                finding: regression
                for regression in reversed(regressions)
                for finding in _nearest(regression, offered, reach)
            }
            reach *= 2
        return blamed


def _place(finding: Finding) -> tuple[str, int]:
    return edited(finding).path, edited(finding).line


def _nearest(regression: Regression, by_place: Sequence[Finding], count: int) -> list[Finding]:
    def distance(finding: Finding) -> tuple[int, int]:
        path, line = _place(finding)
        shared = takewhile(bool, map(str.__eq__, path.split(os.sep), regression.path.split(os.sep)))
        return -sum(shared), abs(line - regression.line)

    middle = bisect_left(by_place, (regression.path, regression.line), key=_place)
    return sorted(by_place[max(middle - count, 0) : middle + count], key=distance)[:count]
