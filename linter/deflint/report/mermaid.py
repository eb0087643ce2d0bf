"""The agents as a Mermaid flowchart."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence

from deflint.engine.agents import Agent, Directory, Flow
from deflint.report.common import printable

# A label is read as Mermaid, then as Markdown, then as HTML. "_" within a word starts nothing in any of them.
_ACTIVE = re.compile(r"[^\w ,./?-]|(?<![^\W_])_|_(?![^\W_])|(?<=[wW]{3})\.|^-|(?<=\d)\.(?= |$)|^ ")
# Mermaid 11 finds a formula, an icon or a line break even in escaped text, so a word joiner goes into each.
_STILL_ACTIVE = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=\\)(?=n)")
_MAX_LISTED = 8
_WIDE_LABELS = '%%{init: {"flowchart": {"wrappingWidth": 320}}}%%'


def mermaid(agents: Sequence[Agent]) -> str:
    return _Chart(agents).text()


def is_drawable(chart: str) -> bool:
    """Whether it is within Mermaid's default limits, which a chart cannot raise."""
    return len(chart) <= 50_000 and len(re.findall(r"(?m)^  n\d+ -", chart)) <= 500


def _escape(text: str) -> str:
    return _ACTIVE.sub(lambda found: f"#{ord(found[0])};", _STILL_ACTIVE.sub("\u2060", printable(text)))


def _label(agent: Agent, kind: str = "") -> str:
    """A step has no `kind`, and most have no model."""
    lines = [f"<b>{_escape(agent.name)}</b>" + (f" <i>{_escape(kind)}</i>" if kind else "")]
    models = agent.lists["other_models"] if agent.model_source == "several" else [agent.model_label]
    for heading, items in (
        ("model", [] if agent.model_source == "none" else models),
        ("tools", agent.lists["tools"]),
        ("MCP", agent.lists["mcp_servers"]),
    ):
        more = [f"{len(items) - _MAX_LISTED} more"] if items[_MAX_LISTED:] else []
        if items:
            lines.append(f"{heading}: {', '.join(map(_escape, items[:_MAX_LISTED] + more))}")
    return "<br>".join(lines)


class _Chart:
    """Users' text goes only into quoted labels. Every id is made up here."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self._agents = agents
        self._ids: dict[Hashable, str] = {}
        self._boxes: list[str] = []
        self._links: dict[str, None] = {}
        self._ordered: set[tuple[str, str]] = set()
        self._directory = Directory(agents)

    def text(self) -> str:
        for agent in self._agents:
            self._agent(agent)
        for agent in self._agents:
            for flow in agent.flows:
                self._flow(flow, agent)
            for name in agent.lists["sub_agents"]:
                if (pair := (self._agent(agent), self._called(name, agent))) not in self._ordered:
                    self._links[" --> ".join(pair)] = None
        return "flowchart LR\n" + "".join(f"  {line}\n" for line in (_WIDE_LABELS, *self._boxes, *self._links))

    def _box(self, key: Hashable, shape: str, label: str) -> str:
        if key not in self._ids:
            self._ids[key] = f"n{len(self._ids) + 1}"
            self._boxes.append(f'{self._ids[key]}{shape[0]}"{label}"{shape[1]}')
        return self._ids[key]

    def _agent(self, agent: Agent) -> str:
        return self._box(id(agent), "[]", _label(agent, agent.dialect))

    def _called(self, name: str, caller: Agent) -> str:
        """An agent that is not listed gets a bare box."""
        if callee := self._directory.find(name, caller):
            return self._agent(callee)
        return self._box((caller.location.path, name), "[]", f"<b>{_escape(name)}</b>")

    def _flow(self, flow: Flow, agent: Agent) -> None:
        key = (flow.location, flow.name, *flow.steps)
        if key not in self._ids and flow.steps:
            self._subgraph(key, flow, agent)
        if flow.steps and not flow.has_member(agent):
            self._links[f"{self._agent(agent)} --- {self._ids[key]}"] = None

    def _subgraph(self, key: Hashable, flow: Flow, agent: Agent) -> None:
        doers = {id: [self._called(name, agent) for name in one.lists["sub_agents"]] for id, one in flow.steps.items()}
        self._ids[key] = f"n{len(self._ids) + 1}"
        self._boxes.append(f'subgraph {self._ids[key]}["{_escape(flow.name) or "?"}"]')
        start, boxes, is_crew = len(self._boxes), {}, flow.has_member(agent)
        self._boxes.append("direction LR")
        if is_crew:
            self._boxes += dict.fromkeys(doer for listed in doers.values() for doer in listed)
        for id, step in flow.steps.items():
            if step.lists["sub_agents"] == [step.name] and not is_crew:  # The step is an agent.
                boxes[id] = doers[id][0]
                self._boxes.append(boxes[id])
                self._ordered.add((self._agent(agent), boxes[id]))
            else:
                boxes[id] = self._box((key, id), "()", _label(step))
                self._links |= dict.fromkeys(f"{doer} -.- {boxes[id]}" for doer in doers[id])
        for *ends, condition in flow.edges:
            source, target = (boxes.get(id) or self._box((key, None), "()", "?") for id in ends)
            arrow = "-->" if not condition else "-.->" if condition == "?" else f'-.->|"{_escape(condition)}"|'
            self._links[f"{source} {arrow} {target}"] = None
        self._boxes[start:] = [*(f"  {line}" for line in self._boxes[start:]), "end"]
