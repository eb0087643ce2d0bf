"""Run rules over definitions and collect their findings, each one once."""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import TYPE_CHECKING

from deflint.errors import UsageError
from deflint.findings import CheckedFile, Finding
from deflint.nodes import place_of

if TYPE_CHECKING:
    from deflint.dialect import Definition
    from deflint.document import Document
    from deflint.files import File
    from deflint.locating import Locator
    from deflint.problems import Problem
    from deflint.project import Project
    from deflint.rules import Rule


class Judge:
    def __init__(self, project: Project, targets: Set[File]) -> None:
        """`targets` are the files that were named, or found in a named folder."""
        self._project = project
        self._targets = targets
        self._locator: Locator | None = None
        self._seen: set[tuple[object, ...]] = set()
        self._commented: dict[File, Document] = {}
        self.findings: list[Finding] = []
        self.files: dict[str, CheckedFile] = {}

    def check(self, definitions: Iterable[Definition], *, only_effects: bool = False) -> None:
        """With `only_effects`, keep just the problems that lie in a target or are caused by one."""
        for definition in definitions:
            self._locator = None
            if not only_effects:
                self._note_file(definition, definition.node.document)
            for rule in self._project.settings_for(definition.file).rules_for(type(definition)):
                try:
                    for problem in rule.check(definition):
                        if not only_effects or self._is_effect(problem):
                            self._record(rule, problem, definition)
                except UsageError:
                    raise
                except Exception as error:
                    self._project.record_crash(definition.file, rule.id, error)

    def _is_effect(self, problem: Problem) -> bool:
        involved = (problem.at.document.file, *problem.because)
        return any(file.real in self._targets for file in involved)

    def _is_excluded(self, file: File) -> bool:
        return file not in self._targets and self._project.discovery.is_excluded(file)

    def _note_file(self, definition: Definition, document: Document) -> None:
        file = document.file
        if file.path not in self.files and not self._is_excluded(file):
            self.files[file.path] = CheckedFile(
                file.path, file.project_path, definition.dialect, definition.kind, not document.failed
            )
            if "deflint:" in document.text:
                self._commented[file] = document

    def _record(self, rule: Rule, problem: Problem, definition: Definition | None = None) -> None:
        place = place_of(problem.at)
        file = place.document.file
        level = self._project.settings_for(file).level_of(rule, file.path, problem.level)
        identity = (rule.id, file, place.start, place.end, problem.message)
        if level is None or identity in self._seen or self._is_excluded(file):
            return
        self._seen.add(identity)
        if definition:
            self._note_file(definition, place.document)
        if self._locator is None:
            from deflint.locating import Locator

            self._locator = Locator()
        self.findings.append(self._locator.finding(rule, problem, place, level))

    def apply_suppressions(self) -> None:
        """Drop the findings that comments suppress, and report the comments that are of no use."""
        if not self._commented:
            return
        from deflint.suppression import Suppressions

        comments = {}
        for file, document in self._commented.items():
            comments[file.path] = Suppressions(document, self._project.settings_for(file).catalog)

        def drop_suppressed() -> None:
            self.findings = [
                finding
                for finding in self.findings
                if not ((found := comments.get(finding.location.path)) and found.covers(finding))
            ]

        drop_suppressed()
        # In a file that was only loaded, a comment may be there for a definition that this run leaves out.
        for file in self._commented.keys() & self._targets:
            settings = self._project.settings_for(file)

            def has_run(rule: Rule, file: File = file) -> bool:
                return self._project.settings_for(file).level_of(rule, file.path) is not None

            knows_all_rules = settings.options.plugins or not settings.table.get("plugins")
            for rule, problem in comments[file.path].problems(has_run, knows_all_rules):
                self._record(rule, problem)
        drop_suppressed()
