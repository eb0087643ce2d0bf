"""A crew class, and its two files: the shape of their entries depends on what Python does with each."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from deflint.api import PYTHON, WARNING, Definition, File, Node, Part, Place, Problem, Schema, Unknown, Validation
from deflint_rules.crewai.analysis import structure
from deflint_rules.crewai.analysis.code.classes import CrewClass, classes_in
from deflint_rules.crewai.analysis.crews import Assembly
from deflint_rules.crewai.analysis.index import index_of
from deflint_rules.crewai.analysis.parts import parts_of
from deflint_rules.crewai.analysis.plan import Plan
from deflint_rules.crewai.data import AGENTS, RECENT_KEYS, REQUIRED, SYNTAX, TASKS
from deflint_rules.crewai.shapes import ENTRY, STATE, TIME_KEYS


class Use(NamedTuple):
    """One way in which an entry reaches CrewAI."""

    entry: Node
    supplied: frozenset[str] = frozenset()
    """The keys that Python passes as keywords. Their values in the file are ignored."""
    is_direct: bool = False
    """Whether it goes into the constructor unedited. If not, the project's code decides what its keys mean."""
    is_certain: bool = False

    def value(self, key: str) -> Node:
        """The entry's value, or unknown if Python overrides it."""
        node = self.entry[key]
        return Node(node.document, node.path, Unknown()) if key in self.supplied else node


class Crew(Assembly, Definition):
    dialect = "crewai"
    kind = "crew"

    def __init__(self, code: CrewClass) -> None:
        Assembly.__init__(self, code)
        Definition.__init__(self, self.file.read(PYTHON).root)

    def loads(self) -> Iterable[Definition]:
        return [config_of(root.file, kind) for kind, root in self.roots.items()]

    @cached_property
    def plan(self) -> Plan:
        return Plan(self)


class UnparsedCrew(Definition):
    """A file with a `@CrewBase` class, which this interpreter cannot parse."""

    dialect = "crewai"
    kind = "crew"


def crew_of(code: CrewClass) -> Crew:
    return code.module.file.derive(_crews)[code]


def _crews(file: File) -> dict[CrewClass, Crew]:
    return {code: Crew(code) for code in classes_in(file)}


class Config(Definition):
    dialect = "crewai"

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
        return [entry for entry in self.node.entries() if entry.is_mapping]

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
                use = Use(entry, frozenset(build.keywords), True, crew.is_straight(self.kind, build))
                direct[entry.key, use.supplied, use.is_certain] = use
        built = {use.entry.key for use in direct.values()}
        others = [
            Use(entry)
            for entry in self.entries
            if entry.key not in built and (entry.key in self.named or (self.is_computed and not is_anchor(entry)))
        ]
        return sorted(direct.values(), key=lambda use: not use.is_certain) + others

    def is_read_by_python(self, use: Use, key: object) -> bool:
        return key in (self._keys_read_by_crews if use.is_direct else index_of(self.file).quoted_words)

    @cached_property
    def _keys_read_by_crews(self) -> set[str]:
        return {key for file in self.sources for key in file.derive(_keys_read)}

    @cached_property
    def _is_held_back(self) -> bool:
        """Whether the project is held to an older CrewAI, which drops the later keys instead of checking them."""
        from deflint_rules.common.requirements import release_of

        return release_of(self.file, "crewai", "1.15.44").is_before("1.15")

    def parts(self) -> Iterator[Part]:
        return (part for entry in self.entries for part in parts_of(entry, self.kind))

    def blame(self, use: Use, problem: Problem) -> Problem:
        """The problem at the level that the use allows."""
        path = _place(problem).path
        may_be_dropped = len(path) > 1 and path[1] in RECENT_KEYS[self.kind] and self._is_held_back
        level = problem.level if use.is_certain and not may_be_dropped else WARNING
        return problem._replace(because=self.sources, level=level)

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
                if self.crews or node.key == "context" or node.key not in index_of(self.file).quoted_words:
                    yield problem._replace(level=level, because=self.sources)

    def _needs_entries(self, crew: Crew) -> bool:
        usage = crew.usage[self.kind]
        return not usage.is_replaced and any(crew.always_evaluates(found.member, found.at) for found in usage.lookups)

    def _entry_problems(self, validation: Validation) -> Iterator[Problem]:
        for use in self.uses:
            for schema, part in self._as_validated(use):
                outcome = schema.check(part)
                validation.extend(outcome)
                kept = (problem for problem in outcome.problems if not self._is_beside_the_point(use, problem))
                yield from (self.blame(use, problem) for problem in kept)

    def _as_validated(self, use: Use) -> Iterator[tuple[Schema, Node]]:
        """The entry as the constructor gets it: less what Python overrides, and what names resolve to."""
        entry = use.entry
        assert isinstance(entry.value, dict)
        gone = use.supplied | structure.resolved_keys(entry, self.kind)
        gone |= {key for key in TIME_KEYS if isinstance(entry.value.get(key), datetime.date)}  # JSON has no such type.
        data = {key: value for key, value in entry.value.items() if key not in gone}
        is_hosted = self.kind == AGENTS and ("from_repository" in use.supplied or data.get("from_repository"))
        for key in REQUIRED[self.kind]:
            if key in use.supplied or (key not in data and (is_hosted or not self._must_have(use, key))):
                data[key] = Unknown()
        if state := {key: data.pop(key) for key in STATE[self.kind].definition["properties"] if key in data}:
            yield STATE[self.kind], Node(entry.document, entry.path, state)
        yield ENTRY[self.kind], Node(entry.document, entry.path, data)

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


class TasksFile(Config):
    kind = TASKS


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
