"""One run: discover, recognise, read, apply the rules, suppress."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from deflint.base.errors import UsageError
from deflint.base.source import Disk, Source
from deflint.config import Options, Settings
from deflint.engine.batch_result import BatchResult
from deflint.engine.batches import in_batches
from deflint.engine.rule_runner import RuleRunner
from deflint.engine.scope import RunScope, open_projects
from deflint.model.findings import Finding, Result

if TYPE_CHECKING:
    from deflint.model.files import File
    from deflint.workspace import Workspace

Progress = Callable[[int, int], None]
"""Called with the number of files looked at so far, and their total."""


def run(
    paths: Sequence[str], options: Options, source: Source | None = None, progress: Progress | None = None
) -> Result:
    """Check files and folders. Raises UsageError."""
    projects = open_projects(paths, options, source or Disk())
    # A named submodule is a project of its own, and has the last word on files that the one around it has seen too.
    outermost_first = sorted(projects, key=lambda project: project.root.count(os.sep))
    results = [_check_project(project, projects[project], progress) for project in outermost_first]
    return Result(
        in_order(finding for result in results for finding in result.findings),
        sorted({file.path: file for result in results for file in result.files}.values()),
        {rule_id: rule for result in results for rule_id, rule in result.rules.items()},
        [path for result in results for path in result.unrecognised],
        sorted({notice for result in results for notice in result.notices}),
        sorted({crash for result in results for crash in result.crashes}),
        sum(result.suppressed for result in results),
        unchecked=sorted({found for result in results for found in result.unchecked}),
    )


def _check_project(project: Workspace, named: Sequence[File], progress: Progress | None) -> Result:
    verify_options(project.settings.for_folder(file.path if file.is_folder else file.parent.path) for file in named)
    scope = RunScope(project, named)
    total = BatchResult.empty()
    for done, batch in in_batches(_checker, scope):
        total.add(batch)
        if progress:
            progress(done, len(scope.candidates))
    findings = total.standing_findings()
    one_for_each_rule = {finding.rule: project.file(finding.location.path) for finding in findings}
    rules = (project.settings_for(file).catalog.find(rule_id) for rule_id, file in one_for_each_rule.items())
    accounted_for = total.loaded_by_others | {found.path for found in total.unchecked}
    unrecognised = [
        file.path
        for file in scope.named_files
        if file.real.path not in total.files and file.path not in accounted_for and not file.is_outside
    ]
    known = {rule.id: rule for rule in rules if rule}
    notices = [*total.notices, *project.settings.notices()]
    return Result(
        findings,
        list(total.files.values()),
        known,
        unrecognised,
        notices,
        total.crashes,
        len(total.suppressed),
        unchecked=total.unchecked,
    )


def _checker(scope: RunScope) -> Callable[[Sequence[File]], BatchResult]:
    return RuleRunner(scope).check


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Sorted by file and position. Of two that say the same of one place, the later one stays."""
    by_place = {(f.location.path, *f.location[2:], f.rule, f.message): f for f in findings}
    return [by_place[place] for place in sorted(by_place)]


def verify_options(candidates: Iterable[Settings]) -> None:
    """Raise UsageError if the caller names a rule, dialect or target that none of these settings knows."""
    everywhere = list(dict.fromkeys(candidates))
    first, options = everywhere[0], everywhere[0].options
    for selector in (*options.select, *options.ignore):
        if not any(rule for settings in everywhere for rule in settings.catalog.matching(selector)):
            raise UsageError(first.catalog.unknown_rule(selector))
    if options.dialect:
        first.catalog.dialect(options.dialect)
    for name, values in options.dialect_options.items():
        dialect = first.catalog.dialect(name)
        if "target" in values:
            from deflint.config.targets import verify_target

            verify_target(dialect, values["target"])
