"""An agent as the inventory lists it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from deflint.api import AgentFacts, Fact, Model, Wiring
from deflint_rules.adk.analysis.graph import Graph
from deflint_rules.adk.analysis.members import Child, Member
from deflint_rules.adk.analysis.parts import parts_in_force, prompts_of
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.agents import AT_RUN_TIME, agent_facts, name_of, step


def facts_of(member: Member, graph: Graph | None = None) -> AgentFacts:
    name, parts = member.node["name"], [*parts_in_force(member), *prompts_of(member)]
    called = [_called(child) for child in member.children]
    return agent_facts(
        name_of(name),
        name if not member.call else member.call.place,
        [part for part in parts if isinstance(part, Model)],
        parts,
        called,
        written=member.call.nested(skip=("sub_agents", "agent", "edges")) if member.call else (),
        wirings=_wirings(member, called, graph),
    )


def _called(child: Child) -> Fact:
    name = child.member.node["name"].text if child.member else None
    return Fact(name or child.node.text or AT_RUN_TIME, child.node)


def _wirings(member: Member, called: list[Fact], graph: Graph | None) -> list[Wiring]:
    if member.kind in adk.RUN_ALL:
        steps = {str(index): step(name, by=[name]) for index, name in enumerate(called)}
        ids = [] if member.kind == "ParallelAgent" else [*steps]
        ways = [(*pair, "") for pair in pairwise([*ids, *ids[:1]] if member.kind == "LoopAgent" else ids)]
    else:
        agents, edges = {name.text for name in called}, graph.edges if graph else []
        names = {each: Fact(each.name or AT_RUN_TIME, each.at) for each in (graph.vertices if graph else ())}
        id_of = {vertex: str(index) for index, vertex in enumerate(names)}
        steps = {id_of[each]: step(name, by=[name] if each.name in agents else []) for each, name in names.items()}
        ways = [(id_of[source], id_of[target], _routes(mention.routes or ())) for source, target, mention in edges]
    return [Wiring(name_of(member.node["name"]), steps, ways)] if steps else []


def _routes(routes: Iterable[object]) -> str:
    return ", ".join(str(route) if isinstance(route, str | int) else AT_RUN_TIME for route in routes)
