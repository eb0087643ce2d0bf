"""A JSON crew, an agent's file, a flow, and the project table that names one of them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from deflint.api import (
    ERROR,
    MISSING,
    TOML,
    WARNING,
    AgentFacts,
    Code,
    Definition,
    File,
    Node,
    Part,
    Problem,
    Prompt,
    Tool,
    Validation,
)
from deflint_rules.common.code import PythonCode
from deflint_rules.common.credentials import credentials_in
from deflint_rules.common.requirements import allow_for_newer
from deflint_rules.crewai.analysis.agents import Staffing, managers_of, models_in, parts_in_force
from deflint_rules.crewai.analysis.crews import Kickoff, Piece
from deflint_rules.crewai.analysis.declared.crews import DeclaredCrew, DeclaredPiece
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.flows import Action, Chart
from deflint_rules.crewai.analysis.declared.projects import AGENT_SUFFIXES, is_named, named_by, project_name
from deflint_rules.crewai.analysis.declared.python import imported_code
from deflint_rules.crewai.analysis.declared.state import check_defaults
from deflint_rules.crewai.analysis.declared.tools import code_named_by
from deflint_rules.crewai.analysis.parts import ADVICE, model_parts, parts_of
from deflint_rules.crewai.analysis.providers import packages_for
from deflint_rules.crewai.analysis.releases import dropped_keys, is_before, release_at
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENT, AGENTS, CREW, FLOW, JSONC, PROJECT, SYNTAX, history
from deflint_rules.crewai.definitions.base import CrewDefinition, EntryUse
from deflint_rules.crewai.recognition.declarations import crewai_table, declared_kind, json_file, root_of_agent
from deflint_rules.crewai.shapes.crews import AGENT_FILE
from deflint_rules.crewai.shapes.flows import FLOW_FILE, NAME, STEP_AGENT

_AS_INPUT = 'pass it to the flow as an input, and write "${state.name}" where it is needed'


class Declaration(CrewDefinition):
    @cached_property
    def declared(self) -> Sequence[Entry]:
        return [entry for crew in self.declared_crews for entry in crew.entries]

    @cached_property
    def uses(self) -> list[EntryUse]:
        return [
            EntryUse(e.node, e.kind, frozenset(), True, e.level == ERROR, frozenset(dropped_keys(e.node, e.kind)))
            for e in self.declared
        ]

    def validate(self) -> Validation:
        validation = Validation()
        for entry in self.declared:
            validation.extend(entry.check())
        return validation

    def parts(self) -> Iterator[Part]:
        for entry in self.declared:
            parts = list(parts_of(entry.node, entry.kind, self.inputs, lambda _: True))
            yield from packages_for(parts, self.file, entry.lowered)
            yield from parts if self.is_filled(entry) else map(_unfilled, parts)
            yield from (Tool(item["tool_type"]) for item in entry.node["tools"].items())
            yield from code_named_by(entry)
            yield from credentials_in(entry.node["inputs"], entry.node["memory"], advice=ADVICE)

    def parts_in_force(self) -> Iterator[Part]:
        pieces = (*self.built(), *self.tasks, *(crew.settings for crew in self.declared_crews))
        return (part for piece in pieces for part in parts_in_force(piece))

    def agents(self) -> Iterable[AgentFacts]:
        return map(Staffing(self.crews).facts, self.built())

    def built(self) -> Iterator[Piece]:
        """A crew answers for its agents, even those in other files, since its tasks give them tools."""
        for crew in self.declared_crews:
            yield from (agent for agent in crew.by_name.values() if agent.node.is_mapping)
            yield from managers_of(crew)

    @cached_property
    def inputs(self) -> Collection[object]:
        """The placeholders that it has values for."""
        return {given.key for crew in self.declared_crews for given in crew.node["inputs"].entries()}

    def is_filled(self, entry: Entry) -> bool:
        """Whether a crew's kickoff fills its placeholders."""
        return True


def _unfilled(part: Part) -> Part:
    return replace(part, placeholders=None) if isinstance(part, Prompt) else part


def _is_judged(root: Node) -> bool:
    """Under a release that predates declarations, the project's own code must be what reads the file."""
    return not root.is_unknown and not is_before(root.file, history.MAY_READ_DECLARATIONS)


class CrewFile(Declaration):
    kind = CREW

    def __init__(self, file: File) -> None:
        super().__init__(file.read(JSONC).root)

    @cached_property
    def holds_its_agents(self) -> bool:
        """As only a loader of the project's own allows."""
        agents = self.node["agents"]
        bodies = agents.entries() or agents.items()
        return bool(bodies) and all(body.is_mapping for body in bodies) and not is_named(self.file)

    @cached_property
    def declared_crews(self) -> list[DeclaredCrew]:
        return [DeclaredCrew(self.node)] if _is_judged(self.node) and not self.holds_its_agents else []

    def validate(self) -> Validation:
        validation = super().validate()
        if self.holds_its_agents:
            message = 'CrewAI cannot load this crew, whose "agents" are written in place, so it is not checked'
            help = "move each agent to agents/NAME.jsonc, and list the names here"
            validation.add(Problem(self.node["agents"], message, help, level=WARNING, tag="wrong-type"), self.node)
        return validation

    def loads(self) -> Iterable[Definition]:
        return [agent_file(file, crew.root) for crew in self.declared_crews for file in crew.files.values()]


class AgentFile(Declaration):
    kind = AGENT

    def __init__(self, file: File, root: File, is_alone: bool) -> None:
        super().__init__(file.read(SYNTAX if is_alone and file.suffix in (".yaml", ".yml") else JSONC).root)
        self._root, self._is_alone = root, is_alone

    @cached_property
    def declared(self) -> list[Entry]:
        return [Entry(self.node, AGENTS, AGENT_FILE, self._root)] if _is_judged(self.node) else []

    def is_filled(self, entry: Entry) -> bool:
        return not self._is_alone

    @cached_property
    def inputs(self) -> Collection[object]:
        crew = json_file(self._root, CREW)
        return [given.key for given in crew.read(JSONC).root["inputs"].entries()] if crew else []

    def built(self) -> Iterator[Piece]:
        is_assigned = self.file.project.dialect_of(self.file) and not root_of_agent(self.file)
        for entry in self.declared if self.node.is_mapping and (self._is_alone or is_assigned) else ():
            name = project_name(self._root) if self._is_alone else None
            yield DeclaredPiece(entry, name or self.file.name.rpartition(".")[0], self.node)


def agent_file(file: File, root: File, *, is_alone: bool = False) -> AgentFile:
    """`is_alone` is for the agent of a project that has no crew."""
    known = file.real.derive(_agent_files)
    return known.get(root) or known.setdefault(root, AgentFile(file, root, is_alone))


def _agent_files(file: File) -> dict[File, AgentFile]:
    return {}


class FlowFile(Declaration):
    kind = FLOW

    def __init__(self, file: File) -> None:
        super().__init__(file.read(SYNTAX).root)
        self.chart = Chart(self.node)

    @cached_property
    def _inline_crews(self) -> list[tuple[Action, DeclaredCrew]]:
        actions = (action for action in self.chart.actions if action.call == CREW and action.node["with"].is_mapping)
        return [(action, DeclaredCrew(action.node["with"], action.level)) for action in actions]

    @cached_property
    def _crew_files(self) -> list[tuple[Action, CrewFile]]:
        named = ((action, action.declaration) for action in self.chart.actions)
        return [(action, f.derive(CrewFile)) for action, f in named if f and f.is_file and declared_kind(f) != FLOW]

    @cached_property
    def declared_crews(self) -> list[DeclaredCrew]:
        return [crew for _, crew in self._inline_crews]

    @property
    def kickoffs(self) -> list[tuple[DeclaredCrew, Kickoff]]:
        """Each crew that an action starts."""
        in_files = ((action, crew) for action, file in self._crew_files for crew in file.declared_crews)
        return [(crew, crew.kickoff_by(action)) for action, crew in (*self._inline_crews, *in_files)]

    @cached_property
    def lone_agents(self) -> dict[Entry, Action]:
        actions = (action for action in self.chart.actions if action.call == AGENT and action.node["with"].is_mapping)
        return {Entry(one.node["with"], AGENTS, STEP_AGENT, self.file.parent, one.level): one for one in actions}

    @cached_property
    def inputs(self) -> Collection[object]:
        return [
            *super().inputs,
            *(given.key for one, _ in self._inline_crews for given in one.node["inputs"].entries()),
        ]

    def built(self) -> Iterator[Piece]:
        yield from super().built()
        yield from (DeclaredPiece(entry, action.name) for entry, action in self.lone_agents.items())
        if self.chart.is_conversational:
            yield Piece(AGENTS, self.node["name"].text or "", self.node["conversational"])

    @property
    def _models(self) -> list[Node]:
        """Those that the flow calls itself."""
        talk = self.node["conversational"]
        models = [talk["llm"], talk["intent_llm"], talk["answer_from_history_llm"], talk["router"]["llm"]]
        return [*models, *(method["human_feedback"]["llm"] for method in self.chart.methods)]

    def parts_in_force(self) -> Iterator[Part]:
        yield from super().parts_in_force()
        yield from (part for model in self._models for part in models_in(model))
        yield from parts_in_force(Piece(CREW, "", self.node["config"]))

    @cached_property
    def declared(self) -> list[Entry]:
        return [*(entry for crew in self.declared_crews for entry in crew.entries), *self.lone_agents]

    def is_filled(self, entry: Entry) -> bool:
        return entry not in self.lone_agents

    def validate(self) -> Validation:
        validation = FLOW_FILE.check(self.node)
        validation.problems = [
            allow_for_newer(problem._replace(level=problem.level or ERROR), release_at(self.file))
            for problem in validation.problems
        ]
        validation.extend(check_defaults(self.node["state"]))
        validation.extend(super().validate())
        for node, problem in self._unnamed():
            validation.add(problem, node)
        return validation

    def _unnamed(self) -> Iterator[tuple[Node, Problem]]:
        for item in (item for crew in self.declared_crews for item in crew.nameless):
            yield item, Problem(item.key_place, 'an agent in a list needs a "name"', "add it", tag="missing-key")
        for method in self.chart.methods:
            if isinstance(method.key, str) and not re.fullmatch(NAME, method.key):
                help = "write letters, digits and underscores, and start with no digit"
                message = f"a method cannot be named {method.label}"
                yield method, Problem(method.key_place, message, help, tag="invalid-value")
        for node in (action.node for action in self.chart.actions if action.call == CREW):
            if not node["with"].is_set and node["from_declaration"].value in (MISSING, None, ""):
                message, help = "this action names no crew", 'add "from_declaration", or write the crew under "with"'
                if not stray_for(node, "with") and not stray_for(node, "from_declaration"):
                    yield node, Problem(node.key_place, message, help, tag="missing-key")

    def loads(self) -> Iterable[Definition]:
        return [crew for _, crew in self._crew_files]

    def parts(self) -> Iterator[Part]:
        yield from super().parts()
        talk = self.node["conversational"]
        prompts = [talk["system_prompt"], talk["answer_from_history_prompt"], talk["router"]["prompt"]]
        for entry in self.lone_agents:
            prompts += [entry.node["input"], *(message["content"] for message in entry.node["input"].items())]
        yield from (Prompt(text, placeholders="other") for text in prompts if not text.is_list)
        yield from (part for model in self._models for part in model_parts(model))
        yield from credentials_in(
            self.node["state"]["default"], self.node["config"]["memory"], advice=_AS_INPUT, may_be_ordinary=True
        )
        for action in self.chart.actions:
            yield Code(action.node["code"])
            yield from imported_code(action.node["ref"])
            yield from [Tool(action.node["ref"])] if action.call == "tool" else ()
            yield from credentials_in(
                action.node["with" if action.call in ("code", "tool") else "inputs"],
                advice=_AS_INPUT,
                may_be_ordinary=True,
            )


class ProjectTable(CrewDefinition):
    kind = PROJECT

    def __init__(self, file: File) -> None:
        super().__init__(file.read(TOML).root)
        self.table = crewai_table(file)
        self.type = self.table["type"].text
        self.target = named_by(file)

    @cached_property
    def other_kind(self) -> str | None:
        """What the named file is by its content, where `type` says something else."""
        kind = self.target and declared_kind(self.target)
        return kind if kind in (CREW, FLOW) and kind != self.type else None

    def loads(self) -> Iterable[Definition]:
        kind, file = self.other_kind or self.type, self.target
        if file and kind == AGENT and file.suffix in AGENT_SUFFIXES and file.suffix != ".py":
            return [agent_file(file, self.file.parent, is_alone=True)]
        if file and kind in (CREW, FLOW):
            return [file.derive(CrewFile) if kind == CREW else file.derive(FlowFile)]
        return []

    @property
    def agent_module(self) -> File | None:
        return self.target if self.type == AGENT and self.target and self.target.suffix == ".py" else None

    def parts(self) -> Iterable[Part]:
        return [PythonCode(self.table["type"], module=self.agent_module, name=AGENT)] if self.agent_module else ()
