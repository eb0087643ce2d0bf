"""One run: discover, recognise, read, apply the rules, suppress."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from deflint.errors import UsageError
from deflint.findings import Finding, Result
from deflint.judge import Judge
from deflint.scope import Scope, open_projects
from deflint.settings import Options, Settings
from deflint.source import Disk, Source

if TYPE_CHECKING:
    from deflint.dialect import Definition
    from deflint.files import File
    from deflint.project import Project

Progress = Callable[[int, int], None]
"""Called with the number of definitions done and their total."""


def run(
    paths: Sequence[str], options: Options, source: Source | None = None, progress: Progress | None = None
) -> Result:
    """Check files and folders. Raises UsageError."""
    projects = open_projects(paths, options, source or Disk())
    results = [check_project(project, named, progress) for project, named in projects.items()]
    return Result(
        sorted((finding for result in results for finding in result.findings), key=_order),
        sorted(file for result in results for file in result.files),
        {rule_id: rule for result in results for rule_id, rule in result.rules.items()},
        [path for result in results for path in result.unrecognised],
        list(dict.fromkeys(notice for result in results for notice in result.notices)),
        [crash for result in results for crash in result.crashes],
    )


def check_project(project: Project, named: Sequence[File], progress: Progress | None = None) -> Result:
    verify_options(
        [project.settings.for_folder(file.path) if file.is_folder else project.settings_for(file) for file in named]
    )
    scope = Scope(project, named)
    judge = Judge(scope)
    own, affected = scope.dependents()
    definitions = list(dict.fromkeys([*scope.definitions(scope.entries), *own]))
    judge.check(_counted(definitions, progress) if progress else definitions)
    judge.check(affected, only_effects=True)
    judge.check_comments([*definitions, *affected])
    rules = {}
    for finding in judge.findings:
        if finding.rule not in rules:
            catalog = project.settings_for(project.file(finding.location.path)).catalog
            if rule := catalog.find(finding.rule):
                rules[rule.id] = rule
    unrecognised = [
        file.path
        for file in scope.named_files
        if file.real.path not in judge.files and file not in scope.loaded_by_others and not file.is_outside
    ]
    files = list(judge.files.values())
    return Result(sorted(judge.findings, key=_order), files, rules, unrecognised, project.notices, project.crashes)


def _counted(definitions: Sequence[Definition], progress: Progress) -> Iterator[Definition]:
    for done, definition in enumerate(definitions):
        progress(done, len(definitions))
        yield definition


def _order(finding: Finding) -> tuple[object, ...]:
    return (*finding.location, finding.rule, finding.message)


def verify_options(candidates: Iterable[Settings]) -> None:
    """Raise UsageError if the caller names a rule, dialect or target that none of these settings knows."""
    everywhere = list(dict.fromkeys(candidates))
    first, options = everywhere[0], everywhere[0].options
    for selector in (*options.select, *options.ignore):
        if not any(settings.catalog.matching(selector) for settings in everywhere):
            raise UsageError(first.catalog.unknown_rule(selector))
    if options.dialect:
        first.catalog.dialect(options.dialect)
    for name, values in options.dialect_options.items():
        dialect = first.catalog.dialect(name)
        if "target" in values:
            from deflint.settings.targets import verify_target

            verify_target(dialect, values["target"])
