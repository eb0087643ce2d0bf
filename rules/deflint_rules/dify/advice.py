"""Better words for what the schemas find: what to write, and not only what is missing."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable

from deflint.api import WARNING, Edit, Fix, Node, Problem

_TO_ADD = {
    "context": 'add "context: {enabled: false}", or enable it with a "variable_selector"',
    "data": 'put the node\'s "type" and settings under "data"',
    "edges": 'add "edges", each with "source" and "target"',
    "graph": 'put "nodes" and "edges" under "graph"',
    "headers": "add \"headers: ''\"",
    "params": "add \"params: ''\"",
    "authorization": 'add "authorization: {type: no-auth}"',
    "assigned_variable_selector": 'add it, or write "version: \'2\'" for a node with "items"',
    "model_config": 'add "model_config", or set "mode" to "workflow" or "advanced-chat" for an app with a graph',
    "start_node_id": 'add "start_node_id" with the id of the first node inside',
    "multiple_retrieval_config": 'add "multiple_retrieval_config: {top_k: 4}", or the node fails',
    "agent": 'add "agent: {package_ref: ...}", or set "mode" to "agent-chat" for an app with "model_config"',
    "agent_node_kind": 'add "agent_node_kind: dify_agent", without which recent releases look for a strategy',
    "agent_strategy_provider_name": 'choose a strategy, such as that of "langgenius/agent/agent"',
    "agent_strategy_name": 'add the name of a strategy, such as "function_calling"',
    "dataset_ids": 'add "dataset_ids" with the ids of the knowledge bases to search',
    "window": 'add "window: {enabled: false}"',
    "value_selector": 'add "value_selector: [node, name]"',
    **{key: f'add "{key}: {{enabled: false}}"' for key in ("filter_by", "order_by", "limit")},
    **{key: f'add "{key}: {{}}"' for key in ("tool_configurations", "tool_parameters")},
    **{key: f'add "{key}: []", or list them' for key in ("variables", "break_conditions")},
}
_MISPLACED = ("prompt", "system_prompt", "model", "tools", "name", "description", "role", "soul", "metadata")
"""Keys that a package has elsewhere, and that are therefore no later release's."""
_LINES = "write one string with a \"name:value\" on each line, or '' for none"
_FORMS: dict[tuple[Hashable, ...], str] = {
    ("data", "headers"): _LINES,
    ("data", "params"): _LINES,
    ("data", "outputs"): "write {name: {type: string}} in a code node, and a list in an end node",
    ("data", "prompt_template"): 'write a list of messages, each with "role" and "text"',
    ("data", "body"): 'write {type: json, data: [{type: text, value: "..."}]}, or {type: none}',
    ("data", "model"): 'write a mapping with "provider", "name" and "mode"',
}


def refine(problem: Problem) -> Problem:
    at = problem.at
    if problem.tag == "missing-key" and not problem.meant and problem.subject in _TO_ADD:
        return problem._replace(help=_TO_ADD[str(problem.subject)])
    if problem.tag == "unknown-key" and not problem.meant and problem.subject not in _MISPLACED:
        # Dify adds keys to packages without raising the version of its files.
        return problem._replace(help=f"unless it is from a later release of Dify, {problem.help}", level=WARNING)
    if problem.tag == "selector-type" and isinstance(at, Node):
        return as_selector(problem, at, at.text or "")
    if problem.tag == "wrong-type" and isinstance(at, Node) and at.is_list and _is_in_selector(at):
        return problem._replace(help="write one selector, as [node, name], and not a list of them")
    if problem.tag == "wrong-type" and isinstance(at, Node) and at.number is None and at.path[-2:] in _FORMS:
        return problem._replace(help=_FORMS[at.path[-2:]], fix=None)
    return problem


def _is_in_selector(node: Node) -> bool:
    return isinstance(node.key, int) and str(node.parent.key).endswith("selector")


def as_selector(problem: Problem, node: Node, dotted: str) -> Problem:
    """The problem with advice to write a list in place of the node, which says `dotted`."""
    match = re.fullmatch(r"(?:\{\{#?)?([\w-]+(?:\.[\w-]+)+)(?:#?\}\})?", dotted.strip())
    if not match:
        return problem._replace(help="write it as [node, name], with the id of a node and one of its outputs", fix=None)
    meant, spot = json.dumps(match[1].split("."), ensure_ascii=False), node.spot
    is_in_line = spot and spot.style in ("plain", "quoted", "doubled", "flow")
    fix = (
        Fix("Write it as a list", [Edit(node.document.place(spot.start, spot.end), meant)], safe=False)
        if spot and is_in_line
        else None
    )
    return problem._replace(help=f"write it as {meant}", fix=fix)
