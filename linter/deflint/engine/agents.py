"""An agent of the inventory, and a change to one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import NamedTuple

from deflint.model.findings import Location

LISTS = {
    "other_models": "model",
    "model_hosts": "model host",
    "tools": "tool",
    "mcp_servers": "MCP server",
    "sub_agents": "sub-agent",
    "variables": "variable",
}
"""The lists that an agent has, each with the noun for an item."""


class Agent(NamedTuple):
    """`AgentFacts`, placed and masked. A step of a wiring is one too."""

    location: Location
    name: str
    dialect: str
    model: str | None
    lists: dict[str, list[str]]
    model_source: str
    default_model: str | None
    model_at: Location | None
    """Where `model` or `default_model` is written."""
    model_ends: dict[str, str]
    server_kinds: dict[str, str]
    prompt: str
    """A digest of its prompts."""
    flows: list[Flow]

    @property
    def models(self) -> list[str]:
        return [*dict.fromkeys(filter(None, (self.model, self.default_model, *self.lists["other_models"])))]

    @property
    def model_label(self) -> str:
        """Its model, or in words why it has none to show."""
        if self.model_source == "default":
            return f"{self.default_model} by default" if self.default_model else "the default"
        if self.model_source == "run time":
            return "set at run time" + (f", else {self.default_model}" if self.default_model else "")
        return self.model or self.model_source

    @property
    def end(self) -> str | None:
        return self.model_ends.get(self.model or self.default_model or "")

    def uses(self, glob: str) -> bool:
        """Whether one of its models matches, with or without its provider."""
        names = (name for model in self.models for name in (model, model.partition("/")[2]))
        return any(fnmatchcase(name.lower(), glob.lower()) for name in names)

    @property
    def steps(self) -> list[Agent]:
        return [flow.steps[id] for flow in self.flows for id in flow.steps_of(self)]

    @property
    def edges(self) -> list[str]:
        """Those that start or end at a step of its own."""
        edges = ((flow, edge, own) for flow in self.flows for own in [{*flow.steps_of(self)}] for edge in flow.edges)
        return [*dict.fromkeys(flow.edge_name(*edge) for flow, edge, own in edges if own.intersection(edge[:2]))]


class Flow(NamedTuple):
    """A `Wiring`, placed and masked."""

    location: Location
    name: str
    steps: dict[str, Agent]
    edges: list[tuple[str, str, str]]

    def has_member(self, agent: Agent) -> bool:
        """Whether the agent carries out some of the steps, as in a crew. Otherwise the whole is its own."""
        return any(agent.name in step.lists["sub_agents"] for step in self.steps.values())

    def steps_of(self, agent: Agent) -> list[str]:
        is_member = self.has_member(agent)
        return [id for id, step in self.steps.items() if not is_member or agent.name in step.lists["sub_agents"]]

    def edge_name(self, source: str, target: str, condition: str) -> str:
        names = (self.steps[id].name if id in self.steps else "?" for id in (source, target))
        return " -> ".join(names) + (f" ({condition})" if condition not in ("", "?") else "")


class Directory:
    """Finds the agent that another calls by name."""

    def __init__(self, agents: Iterable[Agent]) -> None:
        self._named: defaultdict[tuple[str, str], list[Agent]] = defaultdict(list)
        for agent in agents:
            self._named[agent.dialect, agent.name].append(agent)

    def find(self, name: str, caller: Agent) -> Agent | None:
        """Of several, the nearest. A name that is known only at run time finds none."""

        def nearness(other: Agent) -> tuple[int, int]:
            here, there = caller.location, other.location
            shared = set(PurePath(here.path, "file").parents) & set(PurePath(there.path, "file").parents)
            return len(shared), -abs(here.line - there.line)

        return None if name == "?" else max(self._named.get((caller.dialect, name), ()), key=nearness, default=None)


class AgentChange(NamedTuple):
    """An agent before and after. One that was added or removed has only one side."""

    before: Agent | None
    after: Agent | None

    @property
    def kind(self) -> str:
        return "altered" if self.before and self.after else "added" if self.after else "removed"

    @property
    def agent(self) -> Agent:
        return next(filter(None, (self.after, self.before)))

    @property
    def is_rewired(self) -> bool:
        """Whether the agent is there now, and with other steps, edges or sub-agents than before."""
        return self.after is not None and _wiring(self.after) != (_wiring(self.before) if self.before else set())


def _wiring(agent: Agent) -> set[str]:
    return {*agent.edges, *agent.lists["sub_agents"], *(step.name for step in agent.steps)}
