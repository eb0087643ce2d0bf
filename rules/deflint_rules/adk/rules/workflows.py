"""The graph of a `Workflow`."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from deflint.api import ERROR, Node, Problem, quote, rule
from deflint_rules.adk.analysis.graph import Edge, Graph, Vertex, label
from deflint_rules.adk.analysis.releases import unless_older
from deflint_rules.adk.data import releases
from deflint_rules.adk.definitions import AdkDefinition, Agent
from deflint_rules.adk.rules.examples import workflow
from deflint_rules.common.graphs import cycles, reachable
from deflint_rules.common.guesses import unknown_name

DEFAULT_ROUTE = "__DEFAULT__"
_START = "[START, refunds.yaml]"


@rule(
    "adk/unknown-node",
    ERROR,
    on=Agent,
    bad=workflow(_START, "[refund, .tools.price]"),
    good=workflow(_START, "[refunds, .tools.price]"),
    fixable=True,
)
def unknown_node(agent: Agent) -> Iterator[Problem]:
    """An edge names a node that no earlier edge defines.

    A file's node goes by the `name` inside it, and a function's by the last word of its path. The rule keeps
    quiet after a node whose name cannot be read from the code.
    """
    graphs = agent.graphs
    names = ["START", *(name for name in graphs.known if "." not in name)]
    sources = [file for vertex in graphs.known.values() for file in vertex.sources]
    seen: set[str | None] = set()
    for node in graphs.unknown:
        help = "write its file, its dotted path or its definition here"
        plain = Problem(node, f"no earlier edge defines the node {node.shown}", help, because=sources)
        problem = unknown_name(plain, names)
        # The first unknown word may stand where the later ones were meant to be defined.
        if node.text in seen or (seen and not problem.meant):
            continue
        seen.add(node.text)
        if node.text in graphs.known:
            problem = plain._replace(help="it is defined further down; move its definition to this first use")
        elif node.text == "END":
            problem = plain._replace(help="remove it; a workflow ends at any node that no edge leaves")
        yield problem


@rule(
    "adk/workflow-graph",
    ERROR,
    on=AdkDefinition,
    bad=workflow(_START, "[refunds, .tools.price, refunds]"),
    good=workflow(_START, "[refunds, .tools.price, {again: refunds}]"),
)
def workflow_graph(agent: AdkDefinition) -> Iterator[Problem]:
    """A workflow's edges do not make a graph that ADK accepts.

    Every node must have a name of its own and be reachable from `START`. No edge may enter `START`, leave it on
    a route, or repeat another. A cycle needs at least one routed edge.
    """
    yield from agent.tagged_problems.get("workflow-graph", ())
    for graph in agent.workflows:
        if graph.is_whole and graph.at.items():
            # Each of these faults tends to bring the later ones with it.
            for check in (_same_names, _start, _unreachable, _repeated_edges, _endless_cycles):
                if problems := list(check(graph)):
                    yield from problems
                    break


def _same_names(graph: Graph) -> Iterator[Problem]:
    first: dict[str, Vertex] = {}
    for vertex in graph.vertices:
        if vertex.name and vertex is not graph.start and (other := first.setdefault(vertex.name, vertex)) is not vertex:
            help = (
                f"rename one, or write just {label(vertex)} to use the first again"
                if graph.at.file.suffix != ".py"
                else "rename one"
            )
            yield Problem(
                vertex.at,
                f"another node is also called {label(vertex)}",
                help,
                related=[(other.at, "the other")],
                because=[*vertex.sources, *other.sources],
            )


def _start(graph: Graph) -> Iterator[Problem]:
    if graph.start not in graph.vertices:
        yield Problem(graph.at, 'no edge leaves "START"', "begin the first chain with it: [START, first, ...]")
    for source, target, mention in graph.edges:
        if target is graph.start:
            yield Problem(mention.node, 'no edge may lead to "START"', "lead it to the first node instead")
        elif source is graph.start and mention.routes is not None:
            help = "put a node that chooses the route between them"
            at = (mention.route_at or mention.node).key_place
            problem = Problem(at, 'an edge from "START" cannot have a route', help)
            yield unless_older(problem, graph.at.file, releases.ROUTES_FROM_START)
            return


def _successors(edges: list[Edge]) -> dict[Vertex, list[Edge]]:
    leaving: dict[Vertex, list[Edge]] = {}
    for edge in edges:
        leaving.setdefault(edge.source, []).append(edge)
    return leaving


def _unreachable(graph: Graph) -> Iterator[Problem]:
    """One problem for each part that is cut off, at its first node."""
    leaving, entered = _successors(graph.edges), {edge.target for edge in graph.edges}
    reached: set[Vertex] = set()
    for vertex in (graph.start, *sorted(graph.vertices, key=lambda vertex: vertex in entered)):
        if vertex not in reached and vertex is not graph.start:
            yield Problem(vertex.at, f'{label(vertex)} cannot be reached from "START"', "add an edge that leads to it")
        list(reachable([vertex], lambda each: (edge.target for edge in leaving.get(each, ())), reached))


def _repeated_edges(graph: Graph) -> Iterator[Problem]:
    taken: dict[tuple[Vertex, Vertex], tuple[Node, set[Hashable]]] = {}
    for source, target, mention in graph.edges:
        routes: set[Hashable] = {None} if mention.routes is None else set(mention.routes)
        if (
            mention.route_at
            and mention.route_at.key == "route"
            and mention.route_at.is_list
            and DEFAULT_ROUTE in routes
            and mention.node.key == "to_node"
        ):
            yield Problem(
                mention.route_at, f"{quote(DEFAULT_ROUTE)} cannot be in a list of routes", "give it an edge of its own"
            )
        if (source, target) not in taken:
            taken[source, target] = mention.node, routes
            continue
        first, earlier = taken[source, target]
        if None in earlier or None in routes or earlier & routes:
            message = f"there is already an edge from {label(source)} to {label(target)}"
            yield Problem(
                mention.node, message, "remove one, or give each its own route", related=[(first, "first here")]
            )
        earlier |= routes


def _endless_cycles(graph: Graph) -> Iterator[Problem]:
    leaving = _successors([edge for edge in graph.edges if edge.mention.routes is None])
    for *_, edge in cycles(graph.vertices, lambda vertex: leaving.get(vertex, ()), lambda edge: edge.target):
        message = f"the edge from {label(edge.source)} back to {label(edge.target)} closes a cycle with no way out"
        yield Problem(edge.mention.node, message, "give one of its edges a route, like {retry: node}")
