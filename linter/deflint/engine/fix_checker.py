"""Check a tree with some fixes made, and say what harm they have done."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from deflint.base.source import Source
from deflint.config import Options
from deflint.engine.changes import Changes, applied, edited, with_changes
from deflint.engine.run import Progress, run
from deflint.model.findings import Finding, Result

MAX_ROUNDS = 20
"""One fix can uncover the next: a renamed key has its value checked for the first time."""

Filter = Callable[[Result], Result]


class State(NamedTuple):
    changes: Changes
    asked: Result
    """Of the run that the caller asked for."""
    whole: Result
    """With every rule, and with the changed files named, so that what they break elsewhere shows."""


class Regression(NamedTuple):
    path: str
    line: int
    cause: str


def finding_key(finding: Finding) -> tuple[str, str, str]:
    """What stays the same while fixes move the lines and rename the keys around a finding."""
    return finding.location.path, finding.rule, finding.message


class FixChecker:
    """Tries fixes on a tree in memory. With `unsafe`, all are on offer, and only an unreadable file is a regression."""

    def __init__(
        self,
        paths: Sequence[str],
        options: Options,
        source: Source,
        unsafe: bool,
        progress: Progress | None,
        keep: Filter | None,
    ) -> None:
        self._paths, self._options, self._source = paths, options, source
        self._unsafe, self._progress, self._keep = unsafe, progress, keep
        self._named = {source.resolve(os.path.abspath(path)) for path in paths}
        self._also: list[str] = []

    def check(self, changes: Changes) -> State:
        source, options = with_changes(self._source, changes), self._options
        asked = whole = run(self._paths, options, source, self._progress)
        if (self._also or options.select) and not self._unsafe:
            whole = run([*self._paths, *self._also], options._replace(select=()), source, self._progress)
        return State(changes, asked, whole)

    def fixable(self, state: State) -> list[Finding]:
        return [
            finding
            for finding in (self._keep(state.asked) if self._keep else state.asked).findings
            # A file outside the project, such as a user's own config, is not ours to change.
            if finding.repair and (finding.repair.safe or self._unsafe) and edited(finding).project_path[:3] != "../"
        ]

    def prepare(self, state: State, fixes: Sequence[Finding]) -> State:
        """The state to try these fixes from. Other definitions may share a file that the named ones load."""
        loaded = sorted(path for path in {edited(finding).path for finding in fixes} if not self._is_named(path))
        if not loaded or self._unsafe or self._options.dialect:  # A dialect would be forced on whatever is named.
            return state
        self._named.update(loaded)
        self._also += loaded
        return self.check(state.changes)

    def _is_named(self, path: str) -> bool:
        return path in self._named or ((parent := os.path.dirname(path)) != path and self._is_named(parent))

    def attempt(self, start: State, fixes: Sequence[Finding]) -> tuple[State, list[Regression]]:
        """Make the fixes, and then those of the findings that they bring."""
        state, added = start, list[Finding]()
        for _ in range(MAX_ROUNDS):
            if (changes := applied(fixes, state.changes, self._source)) == state.changes:
                break
            state = self.check(changes)
            if broken := _broken(start, state):
                return state, broken
            added = [] if self._unsafe else _new_findings(start.whole, state.whole)
            new = set(map(finding_key, added))
            fixes = [finding for finding in self.fixable(state) if finding_key(finding) in new] if new else ()
        cause = "it brings a new finding: {0.message} [{0.rule}]; --unsafe-fixes applies it"
        return state, [Regression(found.location.path, found.location.line, cause.format(found)) for found in added]


def _broken(before: State, after: State) -> list[Regression]:
    parsed, parses = ({file.path: file.parses for file in state.asked.files} for state in (before, after))
    # A prompt file, or a module of constants, is listed only while it has a finding.
    prompts = (file.path for file in before.asked.files if file.kind == "prompt")
    parses = dict.fromkeys((*prompts, *(path for path in after.changes if path.endswith(".py"))), True) | parses
    return [
        Regression(
            path, 1, "the result would not parse" if path in parses else "the file would no longer be recognised"
        )
        for path, change in after.changes.items()
        if change != before.changes.get(path) and (path not in parses or (parsed.get(path) and not parses[path]))
    ]


def _new_findings(before: Result, after: Result) -> list[Finding]:
    added = Counter(map(finding_key, after.findings)) - Counter(map(finding_key, before.findings))
    return [found for found in after.findings if finding_key(found) in added]
