"""Read a workflow's `edges` into steps, telling nodes from routing maps the way the loader does."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Literal, NamedTuple

from deflint.api import Node, Problem, describe, near_miss, quote
from deflint_rules.adk.data.vocabulary import KEYS_OF, LLM_KEYS, PYTHON_ONLY_KEYS, YAML_SUFFIXES, class_entry

EDGE_KEYS = ("from_node", "to_node", "route")
_AS_CHAIN = "write each chain as a list of its own: - [START, first, second]"
_NODE_MARKS = ("agent_class", "config_path", "func_code")
_LLM_FIELDS = {*LLM_KEYS, *PYTHON_ONLY_KEYS, *(key.removesuffix("s") for key in LLM_KEYS if "_callbacks" in key)}


class Mention(NamedTuple):
    """One place in `edges` that stands for a node."""

    node: Node
    form: Literal["start", "name", "file", "dotted", "reference", "inline"]
    routes: tuple[Hashable, ...] | None = None
    """The routes on which it is entered. None for an edge that is always taken."""
    route_at: Node | None = None


Step = list[Mention]
"""The nodes at one position of a chain. Each follows every node of the step before."""


class Chains:
    def __init__(self, edges: Node) -> None:
        self.edges = edges
        self.chains: list[list[Step]] = []
        self.explicit: list[Node] = []
        """The edges that are written as mappings."""
        self.problems: list[Problem] = []
        if any(item.text == "START" for item in edges.items()):
            self._reject(edges, '"edges" must be a list of chains, but this is one chain', _AS_CHAIN)
            return
        for item in edges.items():
            if item.is_list:
                self._chain(item)
            elif item.is_mapping and any(
                e.key in EDGE_KEYS[:2] or near_miss(e.key, EDGE_KEYS) or e.key in ("from", "to") for e in item.entries()
            ):
                self._explicit(item)
            else:
                message = (
                    f'an edge must be a list or have "from_node" and "to_node", but this is {describe(item.value)}'
                )
                self._reject(item, message, _AS_CHAIN)

    def mentions(self) -> list[Mention]:
        """In the order in which the loader resolves them."""
        return [mention for chain in self.chains for step in chain for mention in step]

    def _reject(self, node: Node, message: str, help: str, tag: str = "wrong-type") -> None:
        self.problems.append(Problem(node, message, help, tag=tag))

    def _explicit(self, edge: Node) -> None:
        self.explicit.append(edge)
        route = edge["route"]
        written = route.items() if route.is_list else [route]
        routes = tuple(item.value for item in written if isinstance(item.value, Hashable)) if route.is_set else None
        source, target = (self._mention(edge[key]) if key in edge else [] for key in EDGE_KEYS[:2])
        self.chains.append([source, [mention._replace(routes=routes, route_at=route) for mention in target]])

    def _chain(self, chain: Node) -> None:
        steps: list[Step] = []
        follows_map = False
        for element in chain.items():
            is_map = element.is_mapping and not _is_node(element) and not _is_botched_node(element)
            if is_map and follows_map:
                help = "start a new chain at each node that routes further"
                self._reject(element, "a routing map cannot follow another routing map", help, "workflow-graph")
            elif is_map and steps and not element.value:
                self._reject(element, "this routing map is empty", "add a route and its node", "workflow-graph")
            steps.append(self._routes(element) if is_map else self._fan_out(element))
            follows_map = is_map
        self.chains.append(steps)

    def _routes(self, routing: Node) -> Step:
        step = []
        for entry in routing.entries():
            if not isinstance(entry.key, str | int) and not (isinstance(entry.key, float) and entry.key.is_integer()):
                message = f"a route must be a string, a whole number or a boolean, not {describe(entry.key)}"
                help = f"put it in quotes: {quote(entry.key_place.text)}"
                self.problems.append(Problem(entry.key_place, message, help, tag="wrong-type"))
            step += [mention._replace(routes=(entry.key,), route_at=entry) for mention in self._fan_out(entry)]
        return step

    def _fan_out(self, element: Node) -> Step:
        return [found for item in (element.items() if element.is_list else [element]) for found in self._mention(item)]

    def _mention(self, node: Node) -> Step:
        text = node.text
        if text is not None:
            if text.endswith(YAML_SUFFIXES):
                return [Mention(node, "file")]
            return [Mention(node, "start" if text == "START" else "dotted" if "." in text else "name")]
        if not node.is_mapping:
            message = f"a node must be a name, a file, a dotted path or a mapping, not {describe(node.value)}"
            self._reject(node, message, "name one node here")
            return []
        keys = [entry.key for entry in node.entries()]
        if keys == ["name"] and node["name"].text is not None:
            return [Mention(node["name"], "name")]
        is_misspelt = len(keys) == 1 and near_miss(keys[0], ["config_path", "code"])
        is_code = "code" in node and "agent_class" not in node and "func_code" not in node
        return [Mention(node, "reference" if "config_path" in node or is_code or is_misspelt else "inline")]


def _is_node(element: Node) -> bool:
    keys = [entry.key for entry in element.entries()]
    if any(mark in element for mark in _NODE_MARKS) or (keys == ["code"] and element["code"].text is not None):
        return True
    return "name" in element and all(str(key).removesuffix("_code") in _LLM_FIELDS for key in keys)


def _is_botched_node(element: Node) -> bool:
    """Whether a mapping that the loader would fail on as a routing map was meant as an agent."""
    has_prose = any(
        " " in (entry.text or "") and not (entry.text or "").endswith(YAML_SUFFIXES) for entry in element.entries()
    )
    return (has_prose and ("name" in element or "instruction" in element)) or class_entry(element).text in KEYS_OF
