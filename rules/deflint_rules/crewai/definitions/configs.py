"""The agents file and the tasks file: the shape of their entries depends on what Python does with each."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from deflint.api import (
    WARNING,
    AgentFacts,
    File,
    Node,
    Part,
    Place,
    Problem,
    Schema,
    Tool,
    Unknown,
    Validation,
    near_miss,
)
from deflint_rules.common.doubt import as_warning
from deflint_rules.common.python.calls import Call
from deflint_rules.common.templates.declared import OnDemand
from deflint_rules.crewai.analysis import releases, structure
from deflint_rules.crewai.analysis.agents import Staffing, parts_in_force
from deflint_rules.crewai.analysis.code.configs import ClassWithConfigs, with_configs
from deflint_rules.crewai.analysis.code.crews import PythonPiece, crews_near, crews_of_class, pieces_from
from deflint_rules.crewai.analysis.code.entries import UnbuiltEntry, agents_of_class, agents_of_own_loader
from deflint_rules.crewai.analysis.code.index import index_of
from deflint_rules.crewai.analysis.crews import Crew, Piece, inputs_of
from deflint_rules.crewai.analysis.parts import parts_of
from deflint_rules.crewai.analysis.providers import packages_for
from deflint_rules.crewai.analysis.staffing import keys_at_fault, start_of
from deflint_rules.crewai.data import AGENTS, REQUIRED, SYNTAX, TASKS, history
from deflint_rules.crewai.definitions.base import CrewDefinition, EntryUse
from deflint_rules.crewai.shapes import ENTRY, SEVERAL_MODELS, STATE, TIME_KEYS, UNRENDERED_PDF


class Config(CrewDefinition):
    def __init__(self, file: File) -> None:
        super().__init__(file.read(SYNTAX).root)

    @cached_property
    def classes(self) -> list[ClassWithConfigs]:
        """Empty if the project loads the file by its own code."""
        return [with_configs(code) for code, kind in index_of(self.file).loaders(self.file) if kind == self.kind]

    @cached_property
    def sources(self) -> list[File]:
        return list(dict.fromkeys(file for crew in self.classes for file in crew.code.files))

    @cached_property
    def entries(self) -> list[Node]:
        return [entry for entry in self.node.entries() if entry.is_mapping and not self._is_group(entry)]

    def _is_group(self, entry: Node) -> bool:
        """Whether it is other than an agent or a task, which only a project's own loader can allow."""
        return not self.classes and (structure.is_group(entry) or structure.is_section(entry, self.kind))

    @cached_property
    def named(self) -> set[str]:
        """The entries that some class asks for by name."""
        return {name for crew in self.classes for name in crew.usage[self.kind].named}

    @cached_property
    def is_computed(self) -> bool:
        """Whether entries may be used without being named."""
        return not self.classes or any(
            crew.usage[self.kind].is_computed or not crew.is_certain for crew in self.classes
        )

    @cached_property
    def uses(self) -> list[EntryUse]:
        """The certain ones come first. An entry that nothing uses has none."""
        direct: dict[tuple[object, ...], EntryUse] = {}
        for crew in self.classes:
            for entry, build in crew.built(self.kind):
                use = EntryUse(entry, self.kind, build.keywords, True, crew.is_straight(self.kind, build))
                direct[entry.key, use.supplied, use.is_certain] = use
        built = {use.entry.key for use in direct.values()}
        others = [
            EntryUse(entry, self.kind)
            for entry in self.entries
            if entry.key not in built and (entry.key in self.named or (self.is_computed and not is_anchor(entry)))
        ]
        uses = sorted(direct.values(), key=lambda use: not use.is_certain) + others
        return [use._replace(unjudged=releases.unjudged_keys(use.entry, self.kind)) for use in uses]

    def is_read_by_python(self, use: EntryUse, key: object) -> bool:
        return key in self._keys_read_by_crews if use.is_direct else index_of(self.file).may_read(key)

    @cached_property
    def _keys_read_by_crews(self) -> set[str]:
        return {key for file in self.sources for key in file.derive(keys_read)}

    def parts(self) -> Iterator[Part]:
        inputs = OnDemand(lambda: inputs_of(self._crews))
        for entry in self.entries:
            for part in parts_of(entry, self.kind, inputs, self._is_model):
                # The error for a task without an agent says where the key has gone.
                if "agent:" in part.text and (self.file, entry.key_place.start) in self._meant_as_agent:
                    part.exempt_from = [*part.exempt_from, "common/swallowed-key"]
                yield part
                yield from packages_for([part], self.file, partial(self._judged, entry)) if self.classes else ()

    def _judged(self, entry: Node, problem: Problem) -> Problem:
        is_built = any(use.is_certain for use in self._uses_by_entry.get(entry.key, ()))
        return problem if is_built or problem.level else as_warning(problem, "this entry may not be built")

    @property
    def _crews(self) -> list[Crew]:
        return [crew for owner in self.classes for crew in crews_of_class(owner)]

    def _is_model(self, value: Node) -> bool:
        """A bare name may be that of a method, or mean something to the project's own loader."""
        name = value.text or ""
        if not self.classes:
            return value.is_mapping or "/" in name
        uses = self._uses_by_entry.get(value.path[0], ())
        is_member = name.isidentifier() and any(_may_mean_a_member(crew, name) for crew in self.classes)
        return not is_member and any(use.value(str(value.path[1])).is_set for use in uses)

    @cached_property
    def _uses_by_entry(self) -> dict[object, list[EntryUse]]:
        grouped: dict[object, list[EntryUse]] = {}
        for use in self.uses:
            grouped.setdefault(use.entry.key, []).append(use)
        return grouped

    def blame(self, use: EntryUse, problem: Problem) -> Problem:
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
        level = None if any(crew.is_certain for crew in self.classes) else WARNING
        is_looked_up = any(crew.usage[self.kind].lookups for crew in self.classes)
        if not self.node.is_mapping and not self.node.is_unknown and self.classes:
            is_fatal = any(self._needs_entries(crew) for crew in self.classes)
            if is_looked_up or self.node.is_set:
                yield structure.not_entries(self.node)._replace(
                    level=None if is_fatal else WARNING, because=self.sources
                )
        for entry in self.node.entries():
            for node, problem in structure.problems(entry, self.kind):
                if self._trips_the_loader(entry, node):
                    yield problem._replace(level=level, because=self.sources)

    def _trips_the_loader(self, entry: Node, node: Node) -> bool:
        if not self.classes:
            if entry.key == self.kind and entry.is_list:  # As a first attempt has it, before any code reads it.
                return not index_of(self.file).quotes(entry.key)
            is_read = node.key != "context" and index_of(self.file).quotes(node.key)
            return not is_read and not self._is_group(entry)
        return entry.key in self.named or not releases.is_before(self.file, history.RESOLVES_NAMES)

    def _needs_entries(self, crew: ClassWithConfigs) -> bool:
        usage = crew.usage[self.kind]
        return not usage.is_replaced and any(crew.always_evaluates(found.member, found.use) for found in usage.lookups)

    def _entry_problems(self, validation: Validation) -> Iterator[Problem]:
        for use in self.uses:
            problems = list(releases.dropped_key_problems(use.entry, self.kind))
            for schema, part in self._as_validated(use):
                outcome = schema.check(part)
                validation.extend(outcome)
                problems += outcome.problems
            kept = (problem for problem in problems if not self._is_beside_the_point(use, problem))
            yield from (self.blame(use, problem) for problem in kept)

    def _as_validated(self, use: EntryUse) -> Iterator[tuple[Schema, Node]]:
        """The entry as the constructor gets it: less what Python overrides, and what names resolve to."""
        entry = use.entry
        assert isinstance(entry.value, dict)
        gone = use.supplied | use.unjudged | structure.resolved_keys(entry, self.kind)
        gone |= {key for key in TIME_KEYS if isinstance(entry.value.get(key), datetime.date)}  # JSON has no such type.
        if models := releases.several_models(entry):
            gone |= {"llm"}
            yield from () if "llm" in use.supplied else [(SEVERAL_MODELS, models)]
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

    def _must_have(self, use: EntryUse, key: str) -> bool:
        if use.is_direct or structure.stray_for(use.entry, key):
            return True
        return not self.classes and 0 < self._holders[key] == len(self.entries) - 1

    @cached_property
    def _holders(self) -> dict[str, int]:
        return {key: sum(key in entry for entry in self.entries) for key in REQUIRED[self.kind]}

    def _is_beside_the_point(self, use: EntryUse, problem: Problem) -> bool:
        path = _place(problem).path
        if len(path) < 2:
            return False
        if problem.tag == "unknown-key":
            return self.is_read_by_python(use, path[-1]) or start_of(problem) in self._meant_as_agent
        return not use.is_direct and path[1] not in REQUIRED[self.kind] and self.is_read_by_python(use, path[1])

    @cached_property
    def _meant_as_agent(self) -> set[tuple[File, int]]:
        """The tasks without an agent, or their misspellings of that key. Another rule reports those."""
        tasks = (task for owner in self.classes for task in pieces_from(owner, TASKS) if task)
        return keys_at_fault(self._crews, tasks) if self.kind == TASKS else set()


class AgentsFile(Config):
    kind = AGENTS

    @cached_property
    def _built(self) -> list[PythonPiece]:
        built = (agent for owner in self.classes for agent in agents_of_class(owner))
        return list(built if self.classes else agents_of_own_loader(self.file))

    @cached_property
    def calls(self) -> set[Call]:
        """Those that build its entries, as they are written."""
        return {agent.call.site for agent in self._built}

    @cached_property
    def _agents(self) -> list[Piece]:
        taken, owner = {agent.node.key for agent in self._built}, next(iter(self.classes), None)
        others = (one for one in self.entries if "role" in one or ("llm" in one and not is_anchor(one)))
        return [*self._built, *(UnbuiltEntry(one, owner) for one in others if one.key not in taken)]

    def parts_in_force(self) -> Iterable[Part]:
        return (part for agent in self._agents for part in parts_in_force(agent))

    def agents(self) -> Iterable[AgentFacts]:
        near = (crew for file in dict.fromkeys(agent.call.file for agent in self._built) for crew in crews_near(file))
        return map(Staffing(dict.fromkeys((*self._crews, *near))).facts, self._agents)


class TasksFile(Config):
    kind = TASKS

    def parts_in_force(self) -> Iterable[Part]:
        """A task has no model or server of its own."""
        return (Tool(tool) for use in self.uses for tool in use.value("tools").items())


def _may_mean_a_member(owner: ClassWithConfigs, name: str) -> bool:
    """Whether a name in the place of a model is, or is nearly, something in the class or its module."""
    code = owner.code
    is_bound = name in code.members or code.sets(name) or code.module_binds(name)
    return bool(is_bound or not owner.is_certain or near_miss(name, [method.name for method in code.decorated("llm")]))


def config_of(file: File, kind: str) -> Config:
    return file.real.derive(AgentsFile) if kind == AGENTS else file.real.derive(TasksFile)


def is_anchor(entry: Node) -> bool:
    """Whether the entry has an anchor, and so may be there only for others to merge in."""
    return re.compile(r"\s*:\s*&").match(entry.document.text, entry.key_place.end) is not None


def _place(problem: Problem) -> Place:
    return problem.at.place if isinstance(problem.at, Node) else problem.at


def keys_read(file: File) -> set[str]:
    found = re.findall(r"(?:[\w\])]\[|\.(?:get|pop)\(\s*+)[\"']([\w-]++)[\"']", file.text)
    return set(found)
