"""A declared crew with its agents and tasks."""

from __future__ import annotations

import re
from functools import cached_property

from deflint.api import File, Level, Node, Place, Problem
from deflint_rules.common.lax import as_bool
from deflint_rules.crewai.analysis.braces import braces_of
from deflint_rules.crewai.analysis.declared.entries import Entry
from deflint_rules.crewai.analysis.plan import Link
from deflint_rules.crewai.analysis.structure import stray_for
from deflint_rules.crewai.data import AGENTS, CREW, JSONC, TASKS, vendor
from deflint_rules.crewai.recognition.declarations import json_file
from deflint_rules.crewai.shapes.crews import AGENT_FILE, CREW_FILE, TASK
from deflint_rules.crewai.shapes.flows import CREW_AGENT, STEP_CREW


class Step:
    """One of its tasks."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.name = node["name"].text or node["description"].text or ""
        self.is_async = bool(as_bool(node["async_execution"].value))
        self.is_conditional = node["type"].text in vendor.CONDITIONAL_TYPES
        self.context = [Link(self.name, item.text, item) for item in node["context"].items() if item.text is not None]

    def place_of(self, key: str) -> Node | Place:
        return self.node[key] if key in self.node else self.node.key_place


class Team:
    def __init__(self, node: Node, step: Level | None = None) -> None:
        """`step` is for a crew that is written inside a flow, as in `Entry`."""
        self.node, self.root, self._step = node, node.file.parent, step
        self.entry = Entry(node, CREW, STEP_CREW if step else CREW_FILE, self.root, step)
        self.steps = [Step(task) for task in node["tasks"].items() if task.is_mapping]
        self.manager = node["manager_agent"]
        is_default = "process" not in node and not stray_for(node, "process")
        self.process = "sequential" if is_default else node["process"].text

    @cached_property
    def listed(self) -> list[Node]:
        """The names of the agents' files."""
        return [] if self._step else [name for name in (*self.node["agents"].items(), self.manager) if name.text]

    @cached_property
    def files(self) -> dict[str, File]:
        names = (name.text or "" for name in self.listed)
        return {name: file for name in names if (file := json_file(self.root.join(AGENTS), name))}

    @cached_property
    def agents(self) -> dict[str, Entry]:
        """By name. One whose file is absent is left out."""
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
            return [name for name, _ in self._inline()] if self.agents and not self.nameless else None
        is_sound = agents.items() and all(item.text for item in agents.items())
        return [name.text or "" for name in self.listed] if is_sound else None

    @cached_property
    def entries(self) -> list[Entry]:
        """All that is written in the crew's own file."""
        tasks = [Entry(step.node, TASKS, TASK, self.root, self._step) for step in self.steps]
        return [self.entry, *tasks, *(self.agents.values() if self._step else ())]

    @cached_property
    def unmet_links(self) -> list[Link]:
        """The items of contexts that name no earlier task."""
        earlier, found = set[str | None](), list[Link]()
        for step in self.steps:
            found += (link for link in step.context if link.target not in earlier)
            name = stray_for(step.node, "name") or step.node["name"]
            earlier.add(name.text or None)
        return found

    @property
    def forward_links(self) -> list[Link]:
        names = {step.node["name"].text for step in self.steps}
        return [link for link in self.unmet_links if link.target and link.target in names]

    @cached_property
    def braces(self) -> list[tuple[Node, re.Match[str], str]]:
        """As `braces_of` gives them, for all that kickoff fills."""
        agents = (agent.node for name, agent in self.agents.items() if name != self.manager.text)
        found = [brace for agent in agents for brace in braces_of(agent, AGENTS)]
        return found + [brace for step in self.steps for brace in braces_of(step.node, TASKS)]

    def blame(self, problem: Problem) -> Problem:
        files = [self.node.file, *self.files.values(), *problem.because]
        return self.entry.blame(problem)._replace(because=[file.real for file in files])
