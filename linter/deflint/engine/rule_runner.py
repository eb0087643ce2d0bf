"""Run rules over definitions and collect their findings, each one once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import TYPE_CHECKING
from weakref import WeakSet

from deflint.base.errors import UsageError
from deflint.base.limits import MAX_FINDINGS
from deflint.engine.batch_result import BatchResult
from deflint.engine.safety import FixPolicy
from deflint.model.findings import CheckedFile
from deflint.model.nodes import place_of
from deflint.model.parts import Prompt

if TYPE_CHECKING:
    from deflint.config import Settings
    from deflint.engine.locating import Locator
    from deflint.engine.scope import RunScope
    from deflint.engine.suppression import Suppressions
    from deflint.model.dialect import Definition
    from deflint.model.document import Document
    from deflint.model.files import File
    from deflint.model.problems import Place, Problem
    from deflint.model.rules import Rule


class RuleRunner:
    def __init__(self, scope: RunScope) -> None:
        self._scope = scope
        self._project = scope.project
        self._locator: Locator | None = None
        self._fix_policy = FixPolicy()
        self._seen: set[tuple[object, ...]] = set()
        self._counts: Counter[tuple[str, File]] = Counter()
        self._done = WeakSet["Definition"]()
        self._comments: dict[File, Suppressions | None] = {}
        self._result = BatchResult.empty()

    def check(self, batch: Sequence[File]) -> BatchResult:
        """Check some of the scope's candidates."""
        project, work = self._project, self._scope.definitions(batch)
        self._result = BatchResult.empty()._replace(
            loaded_by_others=set(work.loaded_by_others), unchecked=work.unchecked
        )
        own, affected = ([found for found in listed if found not in self._done] for listed in (work.own, work.affected))
        self._run_rules(own, only_effects=False)
        self._run_rules(affected, only_effects=True)
        self._check_comments([*own, *affected])
        self._done.update(own)
        notices, crashes = project.drain()
        if notices or crashes:
            from deflint.engine.locating import masked_log

            notices, crashes = masked_log(notices, crashes, {found.file for found in (*own, *affected)})
        project.forget()
        self._comments, self._locator = {}, None
        return self._result._replace(notices=notices, crashes=crashes)

    def _run_rules(self, definitions: Sequence[Definition], *, only_effects: bool) -> None:
        """Record the rules' problems. With `only_effects`, just those in a named file or caused by one."""
        started = self._start_rules(definitions)
        for definition in definitions:
            if not only_effects:
                self._note_file(definition, definition.node.document)
            if self._scope.named_files:
                self._project.guard(definition.file, "listing prompts", partial(self._note_named_prompts, definition))
            for rule, problems in started.get(definition, ()):
                wanted = filter(self._is_effect, problems) if only_effects else problems
                self._project.guard(definition.file, rule.id, partial(self._record_all, rule, wanted, definition))

    def _start_rules(self, definitions: Sequence[Definition]) -> dict[Definition, list[tuple[Rule, Iterator[Problem]]]]:
        """The rules that have something to say about each definition. A rule sees them in a row, which is quicker."""
        alike: dict[tuple[Settings, type[Definition]], list[Definition]] = {}
        for definition in definitions:
            alike.setdefault((self._project.settings_for(definition.file), type(definition)), []).append(definition)
        started: dict[Definition, list[tuple[Rule, Iterator[Problem]]]] = {}
        for (settings, kind), group in alike.items():
            for rule, definition in product(settings.rules_for(kind), group):
                try:
                    for first in (problems := iter(rule.problems(definition))):
                        started.setdefault(definition, []).append((rule, chain([first], problems)))
                        break
                except UsageError:
                    raise
                except Exception as error:
                    self._project.record_crash(definition.file, rule.id, error)
        return started

    def _record_all(self, rule: Rule, problems: Iterable[Problem], definition: Definition) -> tuple[()]:
        for problem in problems:
            if not self._record(rule, problem, definition):
                break
        return ()

    def _note_named_prompts(self, definition: Definition) -> tuple[()]:
        """A prompt file that was named has been checked, even if nothing is found in it."""
        for prompt in definition.parts_of(Prompt):
            if prompt.named_by and self._scope.is_target(prompt.node.file):
                self._note_file(definition, prompt.node.document)
        return ()

    def _is_effect(self, problem: Problem) -> bool:
        involved = (problem.at.document.file, *problem.because)
        return any(self._scope.is_target(file.real) for file in involved)

    def _note_file(self, definition: Definition, document: Document) -> None:
        file = document.file
        if file.path not in self._result.files and not self._scope.hides(file):
            is_prompt = isinstance(document.data, str) and document is not definition.node.document
            dialect, kind = definition.dialect, "prompt" if is_prompt else definition.kind
            self._result.files[file.path] = CheckedFile(
                file.path, file.project_path, dialect, kind, not document.failed
            )
            self._comments_in(document)

    def _comments_in(self, document: Document) -> Suppressions | None:
        file = document.file
        if file not in self._comments:
            self._comments[file] = None
            if "deflint:" in document.text:
                from deflint.engine.suppression import Suppressions

                self._comments[file] = Suppressions(document, self._project.settings_for(file).catalog)
        return self._comments[file]

    def _is_suppressed(self, rule: Rule, place: Place) -> bool:
        comments = self._comments_in(place.document)
        return comments is not None and comments.covers(rule, place)

    def _record(self, rule: Rule, problem: Problem, definition: Definition | None = None) -> bool:
        """Make a finding of a problem, unless it is hidden. False once the rule has said enough about the file."""
        place = place_of(problem.at)
        file = place.document.file
        level = self._project.settings_for(file).level_of(
            rule, file.path, problem.level, definition.dialect if definition else ""
        )
        # Each framework that a Python file uses has a rule that would say that it does not parse.
        fault = problem.tag if file.suffix == ".py" and problem.tag in ("syntax", "limit") else rule.id
        identity = (fault, file.path, place.start, place.end, problem.message, level)
        is_suppressed = self._is_suppressed(rule, place)
        if level is None or identity in self._seen or self._scope.hides(file):
            return True
        if is_suppressed:
            self._result.suppressed.add(identity)
            return True
        self._seen.add(identity)
        self._counts[rule.id, file] += 1
        if self._counts[rule.id, file] > MAX_FINDINGS:
            self._project.notice(
                f"{file.project_path}: only the first {MAX_FINDINGS:,} findings of {rule.id} are listed"
            )
            return False
        if definition:
            self._note_file(definition, place.document)
        if problem.fix and any(self._project.discovery.is_read_only(e.place.document.file) for e in problem.fix.edits):
            problem = problem._replace(fix=None)
        if problem.fix:
            problem = problem._replace(fix=self._fix_policy.fix_for(problem, place, problem.level or rule.level))
        if self._locator is None:
            from deflint.engine.locating import Locator

            self._locator = Locator()
        self._result.findings.append(self._locator.finding(rule, problem, place, level, definition))
        return True

    def _check_comments(self, definitions: Sequence[Definition]) -> None:
        """Report the suppression comments that are of no use."""
        commented = [found for found in self._comments.values() if found]
        self._try_idle_rules(definitions, {rule.id for comments in commented for rule in comments.unused_rules()})
        crashed = {crash.step for crash in self._project.crashes}
        for comments in commented:
            file = comments.document.file
            self._result.used_comments.update(comments.used())
            settings = self._project.settings_for(file)
            # A comment may be there for a definition that this run leaves out: in another file, or of another dialect.
            sees_all = self._scope.is_target(file) and not (settings.options.dialect and file.suffix == ".py")
            for rule, problem in comments.problems(crashed, settings.has_all_rules) if sees_all else ():
                if not self._record(rule, problem):
                    break

    def _try_idle_rules(self, definitions: Sequence[Definition], wanted: set[str]) -> None:
        """A comment is unused only if it would be so with every rule on, so that rules stay independent."""
        for definition in definitions if wanted else ():
            settings, kind = self._project.settings_for(definition.file), type(definition)
            idle = wanted - {rule.id for rule in settings.rules_for(kind)}
            for rule in settings.catalog.rules_for(kind) if idle else ():
                if rule.id in idle:
                    for problem in self._project.guard(definition.file, rule.id, partial(rule.problems, definition)):
                        self._is_suppressed(rule, place_of(problem.at))
