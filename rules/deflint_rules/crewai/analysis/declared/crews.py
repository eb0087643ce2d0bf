"""A declared crew with its agents and tasks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from deflint.api import ERROR, File, Level, Node, Place
from deflint_rules.common.python.nodes import exported_value, possible_values
from deflint_rules.crewai.analysis.crews import Crew, Kickoff, Link, Piece
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.declared.flows import Action
from deflint_rules.crewai.analysis.declared.python import Sources
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENTS, CREW, JSONC, TASKS, vendor
from deflint_rules.crewai.recognition.declarations import json_file
from deflint_rules.crewai.shapes.crews import AGENT_FILE, CREW_FILE, TASK
from deflint_rules.crewai.shapes.flows import CREW_AGENT, STEP_CREW


class DeclaredPiece(Piece):
    is_strict = True

    def __init__(self, entry: Entry, name: str, at: Node | Place | None = None) -> None:
        super().__init__(entry.kind, name, entry.node, at)
        self.entry = entry
        self.doubt = None if entry.level == ERROR else "the step may not run"
        self.is_conditional = entry.node["type"].text in vendor.CONDITIONAL_TYPES

    def options(self, key: str) -> Sequence[Node]:
        return [one for value in super().options(key) for one in self._followed(value)]

    def _followed(self, value: Node) -> Sequence[Node]:
        if "python" in value:
            dotted, _, name = (value["python"].text or "").strip().rpartition(".")
            found = (module := Sources([self.entry.root]).module(dotted)) and exported_value(module, name)
            return possible_values(found) if found else [self.unknown(str(value.key))]
        inner = [key for key in ("llm", "embedder") if key in value]
        return [value.overlay({key: self._followed(value[key])[0] for key in inner}) if inner else value]


class DeclaredCrew(Crew):
    def __init__(self, node: Node, step: Level | None = None) -> None:
        """`step` is for a crew that is written inside a flow, as in `Entry`."""
        self.node, self.root, self._step = node, node.file.parent, step
        self.entry = Entry(node, CREW, STEP_CREW if step else CREW_FILE, self.root, step)
        self.settings = DeclaredPiece(self.entry, node["name"].text or "")
        is_default = "process" not in node and not stray_for(node, "process")
        self.process = "sequential" if is_default else node["process"].text or ""
        self.by_name = {name: DeclaredPiece(entry, name) for name, entry in self._agents().items()}
        """Its agents and its manager. One whose file is absent is left out."""
        self.manager = self.by_name.get(node["manager_agent"].text or "")
        listed = {item.text for item in node["agents"].items()}
        self.agents = [agent for name, agent in self.by_name.items() if agent is not self.manager or name in listed]
        entries = (Entry(task, TASKS, TASK, self.root, step) for task in node["tasks"].items() if task.is_mapping)
        self.steps = [
            DeclaredPiece(one, one.node["name"].text or one.node["description"].text or "") for one in entries
        ]
        self.tasks = self.steps
        self.unknown_contexts: list[tuple[Piece, Node]] = []
        """The items of contexts that name no task."""
        self._link()

    @cached_property
    def kickoffs(self) -> Sequence[Kickoff]:
        """That of `crewai run`. A flow starts its own crews."""
        return [] if self._step else [Kickoff(self.node["inputs"], self._inputs(), asks=True)]

    def kickoff_by(self, action: Action) -> Kickoff:
        given = action.node["inputs"]
        is_faulty = (
            (given.is_set and not given.is_mapping)
            or stray_for(action.node, "inputs")
            or stray_for(self.node, "inputs")
        )
        doubt = None if action.level == ERROR else "the step may not run"
        judged = () if self._step else [str(entry.key) for entry in self.node["inputs"].entries()]
        return Kickoff(action.node.key_place, None if is_faulty else self._inputs(given), doubt, judged=judged)

    def _inputs(self, *others: Node) -> dict[str, Node] | None:
        """A callback may add to them."""
        entries = (entry for mapping in (self.node["inputs"], *others) for entry in mapping.entries())
        return None if self.node["before_kickoff_callbacks"].items() else {str(entry.key): entry for entry in entries}

    def _link(self) -> None:
        earlier: dict[str | None, Piece] = {}
        later = {name: task for task in reversed(self.steps) if (name := task["name"].text)}
        for task in self.steps:
            task.agent = self.by_name.get(task["agent"].text or "")
            items = [item for item in task["context"].items() if item.text is not None]
            targets = [(item, earlier.get(item.text) or later.get(item.text or "")) for item in items]
            task.context = [Link(task, target, item, target is task) for item, target in targets if target]
            self.unknown_contexts += ((task, item) for item, target in targets if not target)
            earlier[(task.stray_for("name") or task["name"]).text or None] = task

    @cached_property
    def listed(self) -> list[Node]:
        """The names of the agents' files."""
        return (
            []
            if self._step
            else [name for name in (*self.node["agents"].items(), self.node["manager_agent"]) if name.text]
        )

    @cached_property
    def files(self) -> dict[str, File]:
        names = (name.text or "" for name in self.listed)
        return {name: file for name in names if (file := json_file(self.root.join(AGENTS), name))}

    def _agents(self) -> dict[str, Entry]:
        if self._step:
            bodies = {name: body for name, body in self._inline() if body.is_mapping}
            return {name: Entry(body, AGENTS, CREW_AGENT, self.root, self._step) for name, body in bodies.items()}
        return {name: Entry(f.read(JSONC).root, AGENTS, AGENT_FILE, self.root) for name, f in self.files.items()}

    def _inline(self) -> list[tuple[str, Node]]:
        found = [(str(body.key), body) for body in self.node["agents"].entries()]
        for item in self.node["agents"].items():
            if name := item["name"].text:
                rest = {entry.key: entry.value for entry in item.entries() if entry.key != "name"}
                found.append((name, Node(item.document, item.path, rest)))
            elif "name" not in item and len(item.entries()) == 1:
                found += ((str(body.key), body) for body in item.entries() if body.is_mapping)
        return found

    @cached_property
    def nameless(self) -> list[Node]:
        """The items of an inline list of agents that give no name."""
        named = {body.path[: len(self.node.path) + 2] for _, body in self._inline()}
        items = self.node["agents"].items() if self._step else []
        return [item for item in items if item.is_mapping and item.path not in named]

    @cached_property
    def names(self) -> list[str] | None:
        """What a task's `agent` may be. None if `agents` is too faulty to tell."""
        agents = self.node["agents"]
        if self._step:
            return [name for name, _ in self._inline()] if self.by_name and not self.nameless else None
        is_sound = agents.items() and all(item.text for item in agents.items())
        return [name.text or "" for name in self.listed] if is_sound else None

    @cached_property
    def entries(self) -> list[Entry]:
        """All that is written in the crew's own file."""
        return [self.entry, *(piece.entry for piece in (*self.steps, *(self.by_name.values() if self._step else ())))]
