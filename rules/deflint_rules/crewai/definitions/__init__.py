"""A crew class, and its two files: the shape of their entries depends on what Python does with each."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from deflint.api import (
    PYTHON,
    WARNING,
    AgentFacts,
    Definition,
    File,
    Node,
    Part,
    Place,
    Problem,
    Schema,
    Unknown,
    Validation,
    near_miss,
)
from deflint_rules.common.templates.declared import OnDemand
from deflint_rules.crewai.analysis import releases, structure
from deflint_rules.crewai.analysis.code.classes import CrewClass, classes_in
from deflint_rules.crewai.analysis.code.inputs import Kickoff, added_by_hooks
from deflint_rules.crewai.analysis.crews import Assembly
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.analysis.parts import parts_of
from deflint_rules.crewai.analysis.plan import Plan
from deflint_rules.crewai.data import AGENTS, REQUIRED, SYNTAX, TASKS, history
from deflint_rules.crewai.definitions.base import Subject, Use
from deflint_rules.crewai.shapes import ENTRY, STATE, TIME_KEYS, UNRENDERED_PDF

if TYPE_CHECKING:
    from deflint_rules.crewai.analysis.agents import Built, Roster


class Crew(Assembly, Subject):
    kind = "crew"

    def __init__(self, code: CrewClass) -> None:
        Assembly.__init__(self, code)
        Subject.__init__(self, self.file.read(PYTHON).root)

    def loads(self) -> Iterable[Definition]:
        return [config_of(root.file, kind) for kind, root in self.roots.items()]

    @cached_property
    def plan(self) -> Plan:
        return Plan(self)

    @cached_property
    def roster(self) -> Roster:
        from deflint_rules.crewai.analysis.agents import Roster

        return Roster(self)

    def parts_in_force(self) -> Iterable[Part]:
        return self.roster.parts()

    def agents(self) -> Iterable[AgentFacts]:
        return (agent.facts for agent in self.roster.agents)

    @cached_property
    def kickoffs(self) -> list[Kickoff]:
        return index_of(self.file).users(self.code).kickoffs.get(self.code.node, [])

    @cached_property
    def inputs(self) -> set[str]:
        """All the inputs that the project gives the crew. Empty if some cannot be seen."""
        given, added = [kickoff.inputs for kickoff in self.kickoffs], added_by_hooks(self.code)
        if added is None or None in given or not any(given):
            return set()
        return added.union(*filter(None, given))

    def may_mean_a_member(self, name: str) -> bool:
        """Whether a name in the place of a model is, or is nearly, something in the class or its module."""
        code = self.code
        is_bound = name in code.members or code.sets(name) or code.module.binds(name)
        return bool(is_bound or not self.is_certain or near_miss(name, [method.name for method in code.marked("llm")]))


class UnparsedCrew(Definition):
    """A file with a `@CrewBase` class, which this interpreter cannot parse."""

    dialect = "crewai"
    kind = "crew"


def crew_of(code: CrewClass) -> Crew:
    return code.module.file.derive(_crews)[code]


def _crews(file: File) -> dict[CrewClass, Crew]:
    return {code: Crew(code) for code in classes_in(file)}


class Config(Subject):
    def __init__(self, file: File) -> None:
        super().__init__(file.read(SYNTAX).root)

    @cached_property
    def crews(self) -> list[Crew]:
        """Empty if the project loads the file by its own code."""
        return [crew_of(code) for code, kind in index_of(self.file).loaders(self.file) if kind == self.kind]

    @cached_property
    def sources(self) -> list[File]:
        return list(dict.fromkeys(file for crew in self.crews for file in crew.code.files))

    @cached_property
    def entries(self) -> list[Node]:
        return [entry for entry in self.node.entries() if entry.is_mapping and not self._is_group(entry)]

    def _is_group(self, entry: Node) -> bool:
        return not self.crews and structure.is_group(entry)

    @cached_property
    def named(self) -> set[str]:
        """The entries that some class asks for by name."""
        return {name for crew in self.crews for name in crew.usage[self.kind].named}

    @cached_property
    def is_computed(self) -> bool:
        """Whether entries may be used without being named."""
        return not self.crews or any(crew.usage[self.kind].is_computed or not crew.is_certain for crew in self.crews)

    @cached_property
    def uses(self) -> list[Use]:
        """The certain ones come first. An entry that nothing uses has none."""
        direct: dict[tuple[object, ...], Use] = {}
        for crew in self.crews:
            for entry, build in crew.built(self.kind):
                use = Use(entry, self.kind, frozenset(build.keywords), True, crew.is_straight(self.kind, build))
                direct[entry.key, use.supplied, use.is_certain] = use
        built = {use.entry.key for use in direct.values()}
        others = [
            Use(entry, self.kind)
            for entry in self.entries
            if entry.key not in built and (entry.key in self.named or (self.is_computed and not is_anchor(entry)))
        ]
        uses = sorted(direct.values(), key=lambda use: not use.is_certain) + others
        return [use._replace(unjudged=releases.unjudged_keys(use.entry, self.kind)) for use in uses]

    def is_read_by_python(self, use: Use, key: object) -> bool:
        return key in self._keys_read_by_crews if use.is_direct else index_of(self.file).quotes(key)

    @cached_property
    def _keys_read_by_crews(self) -> set[str]:
        return {key for file in self.sources for key in file.derive(_keys_read)}

    def parts(self) -> Iterator[Part]:
        inputs = OnDemand(lambda: {name for crew in self.crews for name in crew.inputs})
        for entry in self.entries:
            for part in parts_of(entry, self.kind, inputs, self._is_model):
                # The error for a task without an agent says where the key has gone.
                if "agent:" in part.text and entry.path in self._tasks_without_agent:
                    part.exempt_from = [*part.exempt_from, "common/swallowed-key"]
                yield part

    @cached_property
    def _tasks_without_agent(self) -> set[tuple[object, ...]]:
        return {path[:1] for path in self._meant_as_agent}

    def _is_model(self, value: Node) -> bool:
        """A bare name may be that of a method, or mean something to the project's own loader."""
        name = value.text or ""
        if not self.crews:
            return value.is_mapping or "/" in name
        uses = self._uses_by_entry.get(value.path[0], ())
        is_member = name.isidentifier() and any(crew.may_mean_a_member(name) for crew in self.crews)
        return not is_member and any(use.value(str(value.path[1])).is_set for use in uses)

    @cached_property
    def _uses_by_entry(self) -> dict[object, list[Use]]:
        grouped: dict[object, list[Use]] = {}
        for use in self.uses:
            grouped.setdefault(use.entry.key, []).append(use)
        return grouped

    def blame(self, use: Use, problem: Problem) -> Problem:
        """The problem at the level that the use and the release allow."""
        problem = problem._replace(because=self.sources, level=problem.level if use.is_certain else WARNING)
        path = _place(problem).path
        return releases.for_release(problem, use.entry, self.kind, path[1]) if len(path) > 1 else problem

    def validate(self) -> Validation:
        validation = Validation()
        found: dict[tuple[object, ...], Problem] = {}
        for problem in (*self._loading_problems(), *self._entry_problems(validation)):
            # A value that several entries merge in is one mistake, though each message names another entry.
            at = _place(problem)
            found.setdefault((at.start, at.end, problem.subject if problem.tag == "missing-key" else None), problem)
        validation.problems = list(found.values())
        return validation

    def _loading_problems(self) -> Iterator[Problem]:
        level = None if any(crew.is_certain for crew in self.crews) else WARNING
        is_looked_up = any(crew.usage[self.kind].lookups for crew in self.crews)
        if not self.node.is_mapping and not self.node.is_unknown and self.crews:
            is_fatal = any(self._needs_entries(crew) for crew in self.crews)
            if is_looked_up or self.node.is_set:
                yield structure.not_entries(self.node)._replace(
                    level=None if is_fatal else WARNING, because=self.sources
                )
        for entry in self.node.entries():
            for node, problem in structure.problems(entry, self.kind):
                if self._trips_the_loader(entry, node):
                    yield problem._replace(level=level, because=self.sources)

    def _trips_the_loader(self, entry: Node, node: Node) -> bool:
        if not self.crews:
            is_read = node.key != "context" and index_of(self.file).quotes(node.key)
            return not is_read and not self._is_group(entry)
        return entry.key in self.named or not releases.is_before(self.file, history.RESOLVES_NAMES)

    def _needs_entries(self, crew: Crew) -> bool:
        usage = crew.usage[self.kind]
        return not usage.is_replaced and any(crew.always_evaluates(found.member, found.at) for found in usage.lookups)

    def _entry_problems(self, validation: Validation) -> Iterator[Problem]:
        for use in self.uses:
            problems = list(releases.dropped_key_problems(use.entry, self.kind))
            for schema, part in self._as_validated(use):
                outcome = schema.check(part)
                validation.extend(outcome)
                problems += outcome.problems
            kept = (problem for problem in problems if not self._is_beside_the_point(use, problem))
            yield from (self.blame(use, problem) for problem in kept)

    def _as_validated(self, use: Use) -> Iterator[tuple[Schema, Node]]:
        """The entry as the constructor gets it: less what Python overrides, and what names resolve to."""
        entry = use.entry
        assert isinstance(entry.value, dict)
        gone = use.supplied | use.unjudged | structure.resolved_keys(entry, self.kind)
        gone |= {key for key in TIME_KEYS if isinstance(entry.value.get(key), datetime.date)}  # JSON has no such type.
        data = {key: value for key, value in entry.value.items() if key not in gone}
        is_hosted = self.kind == AGENTS and ("from_repository" in use.supplied or data.get("from_repository"))
        for key in REQUIRED[self.kind]:
            if key in use.supplied or (key not in data and (is_hosted or not self._must_have(use, key))):
                data[key] = Unknown()
        if state := {key: data.pop(key) for key in STATE[self.kind].definition["properties"] if key in data}:
            yield STATE[self.kind], Node(entry.document, entry.path, state)
        yield ENTRY[self.kind], Node(entry.document, entry.path, data)
        is_pdf = self.kind == TASKS and use.value("artifact")["kind"].text == "pdf"
        if is_pdf and releases.is_before(self.file, history.MAY_RENDER_PDF):
            yield UNRENDERED_PDF, entry["artifact"]

    def _must_have(self, use: Use, key: str) -> bool:
        if use.is_direct or structure.stray_for(use.entry, key):
            return True
        return not self.crews and 0 < self._holders[key] == len(self.entries) - 1

    @cached_property
    def _holders(self) -> dict[str, int]:
        return {key: sum(key in entry for entry in self.entries) for key in REQUIRED[self.kind]}

    def _is_beside_the_point(self, use: Use, problem: Problem) -> bool:
        path = _place(problem).path
        if len(path) < 2:
            return False
        if problem.tag == "unknown-key":
            return self.is_read_by_python(use, path[-1]) or path in self._meant_as_agent
        return not use.is_direct and path[1] not in REQUIRED[self.kind] and self.is_read_by_python(use, path[1])

    @cached_property
    def _meant_as_agent(self) -> set[tuple[object, ...]]:
        """Misspellings of `agent` that leave a task without one. Another rule reports those."""
        problems = (problem for crew in self.crews if self.kind == TASKS for problem in crew.plan.missing_agents)
        return {_place(problem).path for problem in problems}


class AgentsFile(Config):
    kind = AGENTS

    @cached_property
    def _unbuilt(self) -> list[Built]:
        """The entries that no class is seen to build an agent from. The classes answer for the others."""
        from deflint_rules.crewai.analysis.own_loader import built_by_own_code

        taken = {key for crew in self.crews for key in crew.roster.taken}
        agents = (one for one in self.entries if "role" in one or ("llm" in one and not is_anchor(one)))
        left = [one for one in agents if one.key not in taken]
        return list(map(self.crews[0].roster.from_entry, left) if self.crews else built_by_own_code(self.file, left))

    def parts_in_force(self) -> Iterable[Part]:
        from deflint_rules.crewai.analysis.own_loader import parts_of_own_crews

        yield from (part for agent in self._unbuilt for part in agent.parts())
        yield from () if self.crews else parts_of_own_crews(self.file)

    def agents(self) -> Iterable[AgentFacts]:
        return (agent.facts for agent in self._unbuilt)


class TasksFile(Config):
    kind = TASKS

    def parts_in_force(self) -> Iterable[Part]:
        """A task has no model or server of its own."""
        return ()


def config_of(file: File, kind: str) -> Config:
    return file.real.derive(AgentsFile) if kind == AGENTS else file.real.derive(TasksFile)


def is_anchor(entry: Node) -> bool:
    """Whether the entry has an anchor, and so may be there only for others to merge in."""
    return re.compile(r"\s*:\s*&").match(entry.document.text, entry.key_place.end) is not None


def _place(problem: Problem) -> Place:
    return problem.at.place if isinstance(problem.at, Node) else problem.at


def _keys_read(file: File) -> set[str]:
    found = re.findall(r"(?:[\w\])]\[|\.(?:get|pop)\(\s*+)[\"']([\w-]++)[\"']", file.text)
    return set(found)
