"""A workflow's nodes and edges, with every name bound as the loader binds it."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from deflint.api import File, Node, Validation, quote
from deflint_rules.adk.analysis.chains import Mention
from deflint_rules.adk.analysis.outline import Code, name_in
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.common.python.defined import class_of
from deflint_rules.common.python.resolve import Symbol

# Two fan-outs in a row multiply. Past this many edges, a graph is left unjudged.
MAX_EDGES = 200_000


class Vertex:
    def __init__(
        self,
        at: Node,
        name: str | None,
        *,
        file: File | None = None,
        symbol: Symbol | None = None,
        code: Code | None = None,
    ) -> None:
        self.at, self.code = at, code
        self.name = name
        """None where it cannot be known."""
        self.file = file
        self.symbol = symbol

    @property
    def sources(self) -> tuple[File, ...]:
        """The other files that decide what it is."""
        return (self.file,) if self.file else self.symbol.files if self.symbol else ()


class Edge(NamedTuple):
    source: Vertex
    target: Vertex
    mention: Mention
    """Where the target is written."""


class Graph:
    def __init__(self, at: Node, *, is_whole: bool) -> None:
        self.at = at
        self.start = Vertex(at, "START")
        self.edges: list[Edge] = []
        self.is_whole = is_whole
        """False if a node could not be told, so that the edges are not all known."""

    @property
    def vertices(self) -> list[Vertex]:
        return list(dict.fromkeys(vertex for edge in self.edges for vertex in (edge.source, edge.target)))


class Graphs:
    """The workflows of one file. They share their names, as in the loader."""

    def __init__(self, agent: Resolved, validation: Validation) -> None:
        self._agent = agent
        self._validation = validation
        self._links = {link.node.path: link for link in agent.outline.links}
        self._workflows = {chains.edges.path: chains for chains in agent.outline.workflows}
        self._instances: dict[Hashable, Vertex] = {}
        self._has_nameless = False
        self.known: dict[str, Vertex] = {}
        self.unknown: list[Node] = []
        """Names that no earlier edge defines."""
        self.graphs: list[Graph] = []
        self._build_within(agent.outline.root)

    def _build_within(self, body: Node) -> None:
        chains = self._workflows.get((*body.path, "edges"))
        if chains is None:
            return
        graph = Graph(chains.edges, is_whole=not chains.problems)
        graph.is_whole &= not any(map(self._validation.is_faulty, chains.explicit))
        self._has_nameless |= not graph.is_whole
        for chain in chains.chains:
            steps = [[(self._bind(mention, graph), mention) for mention in step] for step in chain]
            graph.is_whole &= all(vertex for step in steps for vertex, _ in step)
            for before, after in pairwise(steps):
                graph.is_whole &= len(graph.edges) + len(before) * len(after) <= MAX_EDGES
                if graph.is_whole:
                    graph.edges += [Edge(a, b, mention) for a, _ in before for b, mention in after if a and b]
        self.graphs.append(graph)

    def _bind(self, mention: Mention, graph: Graph) -> Vertex | None:
        node = mention.node
        if mention.form == "start":
            return graph.start
        written = node["name"].text if node.is_mapping else node.text
        if written in self.known:
            return self.known[written]
        if mention.form == "name":
            if not self._has_nameless:
                self.unknown.append(node)
            return None
        vertex = self._define(mention)
        if vertex is None or vertex.name is None:
            self._has_nameless = True
        for key in (vertex.name, node.text, node["config_path"].text) if vertex else ():
            if key is not None and vertex:
                self.known[key] = vertex
        return vertex

    def _define(self, mention: Mention) -> Vertex | None:
        node = mention.node
        if mention.form == "inline":
            self._build_within(node)
            function = self._agent.outline.code_at(node["func_code"])
            symbol = self._agent.imports.symbol(function) if function else None
            name = node["name"].text
            if not name and symbol and symbol.kind == "function" and not self._validation.is_faulty(node["name"]):
                name = symbol.name
            if not name and not symbol:
                return None
            return Vertex(node, self._if_valid(name), symbol=symbol, code=function)
        if link := self._links.get(node.path) or self._links.get(node["config_path"].path):
            return None if link.fault else Vertex(node, self._if_valid(name_in(link.target)), file=link.target)
        code = self._agent.outline.code_at(node["code"] if node.is_mapping else node)
        if code is None:
            return None
        symbol, dotted = self._agent.imports.symbol(code), self._agent.imports.dotted(code)
        if symbol.kind == "function":
            return Vertex(node, dotted.rpartition(".")[2], symbol=symbol, code=code)
        if symbol.kind not in ("instance", "unknown", "external") or "." not in dotted:
            return None
        identity = (symbol.files[-1], symbol.name) if symbol.files else dotted
        return self._instances.setdefault(identity, Vertex(node, self._instance_name(code), symbol=symbol))

    def _instance_name(self, code: Code) -> str | None:
        """The name of an instance of one of ADK's own classes. Another class may not keep the one that it is given."""
        value = self._agent.imports.value(code)
        return value["name"].text if value and value.name.startswith("google.adk.") and not class_of(value) else None

    @staticmethod
    def _if_valid(name: str | None) -> str | None:
        """A bad name is reported where it is written, and edges may already use the good one."""
        return name if name and name.isidentifier() else None


def label(vertex: Vertex) -> str:
    return quote(vertex.name) if vertex.name else vertex.at.shown if vertex.at.text else "this node"
