"""The graph of a `Workflow` in Python. A node is an object, so two mentions are one node if they are one object."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise

from deflint.api import Problem
from deflint_rules.adk.analysis.chains import Mention
from deflint_rules.adk.analysis.graph import MAX_EDGES, Edge, Graph, Vertex
from deflint_rules.adk.analysis.members import Find, Member
from deflint_rules.adk.data.framework import FRAMEWORK
from deflint_rules.common.python.calls import call_of
from deflint_rules.common.python.defined import function_of
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.parts import tool_name

_Step = list[tuple[Vertex, Mention]]


class PythonGraph(Graph):
    def __init__(self, edges: PythonNode, find: Find) -> None:
        super().__init__(edges, is_whole=edges.is_complete)
        self._find = find
        self._vertices: dict[Hashable, Vertex] = {}
        self.agents: dict[Member, PythonNode] = {}
        """Those among its nodes, each where it is first mentioned."""
        self.problems: list[Problem] = []
        for chain in edges.items():
            for before, after in pairwise(self._steps(chain)):
                self.is_whole &= (has_room := len(self.edges) + len(before) * len(after) <= MAX_EDGES)
                self.edges += [Edge(source, *target) for source, _ in before for target in after if has_room]

    def _steps(self, chain: PythonNode) -> list[_Step]:
        if FRAMEWORK.is_a(chain, "google.adk.workflow.Edge"):
            route = chain["route"]
            routes = tuple(each.value for each in route.items() or [route] if isinstance(each.value, Hashable))
            is_routed = route.exists and route.value is not None
            return [self._step(chain["from_node"]), self._step(chain["to_node"], routes if is_routed else None, route)]
        self.is_whole &= chain.is_list and chain.is_complete
        for before, element in pairwise(chain.items()):
            if element.is_mapping and (before.is_mapping or not element.value):
                message = (
                    "a routing map cannot follow another routing map" if element.value else "this routing map is empty"
                )
                self._reject(element, message, "write each chain as (node, {route: next_node})", "workflow-graph")
        return [self._step(element) for element in chain.items()]

    def _reject(self, value: PythonNode, message: str, help: str, tag: str) -> None:
        self.is_whole = False
        self.problems.append(Problem(value.written, message, help, tag=tag))

    def _step(
        self, element: PythonNode, routes: tuple[Hashable, ...] | None = None, at: PythonNode | None = None
    ) -> _Step:
        """The nodes at one position of a chain, which may be a fan-out or a mapping of routes."""
        if element.is_mapping:
            return [each for entry in element.entries() for each in self._step(entry, (entry.key,), entry.written)]
        if element.is_list:
            self.is_whole &= element.is_complete
            return [each for item in element.items() for each in self._step(item, routes, at)]
        return [(self._vertex(element), Mention(element.written, "inline", routes, at))]

    def _vertex(self, value: PythonNode) -> Vertex:
        if value.text == "START" or (value.name.startswith("google.adk.") and value.name.endswith(".START")):
            return self.start
        if value.kind in ("text", "number", "boolean", "none", "module", "coroutine"):
            help = "remove it; a workflow ends at any node that no edge leaves" if value.text == "END" else ""
            message = f'a node must be an agent, a function or "START", not {value.noun}'
            self._reject(value, message, help or "give the object itself", "wrong-type")
        member, function = self._find(value), function_of(value)
        call = call_of(value) if value.name.startswith("google.adk.") else None
        # A method is a new object each time that it is mentioned.
        identity = call or (value.meaning if function and not function.is_bound else None)
        self.is_whole &= identity is not None
        name = member.node["name"].text if member else tool_name(value, "name")
        if member:
            self.agents.setdefault(member, value)
        elif call and not (".workflow." in value.name and (name or "").islower()):
            name = None  # It may be only the name of a class.
        return self._vertices.setdefault(identity or value.word or value, Vertex(value.written, name))
