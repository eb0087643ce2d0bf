"""A JSON crew, an agent's file, a flow, and the project table that names one of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from deflint.api import (
    ERROR,
    MISSING,
    TOML,
    WARNING,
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
from deflint_rules.common.credentials import credentials_in
from deflint_rules.common.requirements import allow_for_newer
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.flows import Action, Chart
from deflint_rules.crewai.analysis.declared.projects import AGENT_SUFFIXES, is_named, named_by
from deflint_rules.crewai.analysis.declared.state import check_defaults
from deflint_rules.crewai.analysis.declared.teams import Team
from deflint_rules.crewai.analysis.parts import model_parts, parts_of
from deflint_rules.crewai.analysis.releases import dropped_keys, is_before, release_at
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENT, AGENTS, CREW, FLOW, JSONC, PROJECT, SYNTAX, history
from deflint_rules.crewai.definitions.base import Subject, Use
from deflint_rules.crewai.recognition.declarations import crewai_table, declared_kind
from deflint_rules.crewai.shapes.crews import AGENT_FILE, CREW_MODEL_KEYS
from deflint_rules.crewai.shapes.flows import FLOW_FILE, NAME, STEP_AGENT


class Declaration(Subject):
    @cached_property
    def declared(self) -> Sequence[Entry]:
        return [entry for team in self.teams for entry in team.entries]

    @cached_property
    def uses(self) -> list[Use]:
        return [
            Use(e.node, e.kind, frozenset(), True, e.level == ERROR, frozenset(dropped_keys(e.node, e.kind)))
            for e in self.declared
        ]

    def validate(self) -> Validation:
        validation = Validation()
        for entry in self.declared:
            validation.extend(entry.check())
        return validation

    def parts(self) -> Iterator[Part]:
        for entry in self.declared:
            parts = parts_of(entry.node, entry.kind, (), lambda _: True)
            yield from parts if self.is_filled(entry) else map(_unfilled, parts)
            yield from (Tool(item["tool_type"]) for item in entry.node["tools"].items())
            yield from (part for key in CREW_MODEL_KEYS if key in entry.node for part in model_parts(entry.node[key]))
            yield from credentials_in(entry.node["inputs"])

    def is_filled(self, entry: Entry) -> bool:
        """Whether a crew's kickoff fills its placeholders."""
        return True


def _unfilled(part: Part) -> Part:
    return replace(part, placeholders=None) if isinstance(part, Prompt) else part


def _predates_declarations(file: File) -> bool:
    """The project's own code must then be what reads the file."""
    return is_before(file, history.MAY_READ_DECLARATIONS)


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
    def teams(self) -> list[Team]:
        return [] if self.holds_its_agents or _predates_declarations(self.file) else [Team(self.node)]

    def validate(self) -> Validation:
        validation = super().validate()
        if self.holds_its_agents:
            message = 'CrewAI cannot load this crew, whose "agents" are written in place, so it is not checked'
            help = "move each agent to agents/NAME.jsonc, and list the names here"
            validation.add(Problem(self.node["agents"], message, help, level=WARNING, tag="wrong-type"), self.node)
        return validation

    def loads(self) -> Iterable[Definition]:
        return [agent_file(file, team.root) for team in self.teams for file in team.files.values()]


class AgentFile(Declaration):
    kind = AGENT

    def __init__(self, file: File, root: File, is_alone: bool) -> None:
        super().__init__(file.read(SYNTAX if is_alone and file.suffix in (".yaml", ".yml") else JSONC).root)
        self._root, self._is_alone = root, is_alone

    @cached_property
    def declared(self) -> list[Entry]:
        return [] if _predates_declarations(self.file) else [Entry(self.node, AGENTS, AGENT_FILE, self._root)]

    def is_filled(self, entry: Entry) -> bool:
        return not self._is_alone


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
    def _inline_crews(self) -> list[tuple[Action, Team]]:
        actions = (action for action in self.chart.actions if action.call == CREW and action.node["with"].is_mapping)
        return [(action, Team(action.node["with"], action.level)) for action in actions]

    @cached_property
    def _crew_files(self) -> list[tuple[Action, CrewFile]]:
        named = ((action, action.declaration) for action in self.chart.actions)
        return [(action, f.derive(CrewFile)) for action, f in named if f and f.is_file and declared_kind(f) != FLOW]

    @cached_property
    def teams(self) -> list[Team]:
        return [team for _, team in self._inline_crews]

    @property
    def kickoffs(self) -> list[tuple[Action, Team]]:
        """Each action that starts a crew, with that crew."""
        return [*self._inline_crews, *((action, team) for action, crew in self._crew_files for team in crew.teams)]

    @cached_property
    def lone_agents(self) -> list[Entry]:
        actions = (action for action in self.chart.actions if action.call == AGENT and action.node["with"].is_mapping)
        return [Entry(action.node["with"], AGENTS, STEP_AGENT, self.file.parent, action.level) for action in actions]

    @cached_property
    def declared(self) -> list[Entry]:
        return [*(entry for team in self.teams for entry in team.entries), *self.lone_agents]

    def is_filled(self, entry: Entry) -> bool:
        return entry not in self.lone_agents

    def validate(self) -> Validation:
        validation = FLOW_FILE.check(self.node)
        validation.problems = [
            allow_for_newer(problem._replace(level=problem.level or ERROR), release_at(self.file), ("call", "schema"))
            for problem in validation.problems
        ]
        validation.extend(check_defaults(self.node["state"]))
        validation.extend(super().validate())
        for node, problem in self._unnamed():
            validation.add(problem, node)
        return validation

    def _unnamed(self) -> Iterator[tuple[Node, Problem]]:
        for item in (item for team in self.teams for item in team.nameless):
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
        models = [talk["llm"], talk["intent_llm"], talk["answer_from_history_llm"], talk["router"]["llm"]]
        for model in (*models, *(method["human_feedback"]["llm"] for method in self.chart.methods)):
            yield from model_parts(model)
        yield from credentials_in(self.node["state"]["default"])
        for action in self.chart.actions:
            yield Code(action.node["code"])
            yield from [Tool(action.node["ref"])] if action.call == "tool" else ()
            yield from credentials_in(action.node["with" if action.call in ("code", "tool") else "inputs"])


class ProjectTable(Subject):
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
