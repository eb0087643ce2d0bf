"""An agent as the inventory lists it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from deflint.api import AgentFacts, Fact, Model, Node, Wiring
from deflint_rules.adk.analysis.members import Child, Member
from deflint_rules.adk.analysis.parts import parts_in_force, prompts_of
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.agents import AT_RUN_TIME, agent_facts, name_of, step

Edges = Iterable[tuple[Fact, Fact, str]]
"""Those of a workflow: from a node, to a node, on a route."""


def facts_of(member: Member, edges: Edges = ()) -> AgentFacts:
    name, parts = member.node["name"], [*parts_in_force(member), *prompts_of(member)]
    called = [_called(child) for child in member.children]
    return agent_facts(
        name_of(name),
        name if not member.call else member.call.place,
        [part for part in parts if isinstance(part, Model)],
        parts,
        called,
        written=member.call.nested(skip=("sub_agents", "agent", "edges")) if member.call else (),
        wirings=_wirings(member, called, list(edges)),
    )


def _called(child: Child) -> Fact:
    name = child.member.node["name"].text if child.member else None
    return Fact(name or child.node.text or AT_RUN_TIME, child.node)


def _wirings(member: Member, called: list[Fact], edges: list[tuple[Fact, Fact, str]]) -> list[Wiring]:
    if member.kind in adk.RUN_ALL:
        steps = {str(index): step(name, by=[name]) for index, name in enumerate(called)}
        ids = [] if member.kind == "ParallelAgent" else [*steps]
        ways = [(*pair, "") for pair in pairwise([*ids, *ids[:1]] if member.kind == "LoopAgent" else ids)]
    else:
        agents = {name.text for name in called}
        steps = {end.text: step(end, by=[end] if end.text in agents else []) for edge in edges for end in edge[:2]}
        ways = [(source.text, target.text, route) for source, target, route in edges]
    return [Wiring(name_of(member.node["name"]), steps, ways)] if steps else []


def step_name(name: str | None, at: Node) -> Fact:
    return Fact(name or AT_RUN_TIME, at)
