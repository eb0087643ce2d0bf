"""The agents that Python makes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property

from deflint.api import Node, Part
from deflint_rules.adk.analysis.members import Child, Find, ListedTool, Member
from deflint_rules.adk.analysis.outline import Role
from deflint_rules.adk.analysis.python_graph import PythonGraph
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.data.framework import CALLBACKS, FRAMEWORK, LITE_LLM, TABLE
from deflint_rules.common.agents import default_model, unknown_model
from deflint_rules.common.python.calls import Call, call_of
from deflint_rules.common.python.defined import class_called
from deflint_rules.common.python.nodes import PythonNode, possible_items, possible_nodes
from deflint_rules.common.python.parts import model_parts, tool_part

_LITE_LLM_PREFIXES = {"openai": "openai/", "anthropic": "anthropic/", "google": "gemini/", "groq": "groq/"}


def arguments_of(call: Call) -> PythonNode:
    """Those of one of ADK's classes or functions, each by its name."""
    signature = TABLE.signature(call.name, TABLE.release(call.file)) if 0 in call.node else None
    return call.bind(*signature.positional) if signature else call.node


def _handed_on(call: Call) -> Call:
    """The call that gives ADK's class its arguments: for a class with an `__init__`, the one in there."""
    own = class_called(call)
    classes = own.lineage[call.word == "__init__" :] if own else []
    constructor = next((each.methods["__init__"] for each in classes if "__init__" in each.methods), None)
    inner = next((each for each in constructor.calls if each.word == "__init__"), None) if constructor else None
    if inner is None or inner.site is call.site:
        return call
    return _handed_on(inner.during(call))


def listed(value: PythonNode) -> Iterator[tuple[PythonNode, PythonNode, bool]]:
    """Where each possible item of a list is written, what it is, and whether that is certain."""
    if not value.is_list:
        yield from ((each, each, False) for each in possible_items(value))
    for item in value.items():
        yield from ((item.written, each, each is item and item.is_certain) for each in possible_nodes(item))


@cache
def _built_in_tools() -> dict[str, str]:
    spellings = {spelling: name for spelling, name in adk.TOOL_SPELLINGS.items() if "." in spelling}
    spellings["google.adk.tools.google_search_tool.GoogleSearchTool"] = "google_search"
    return {TABLE.canonical(spelling): name for spelling, name in spellings.items()}


class PythonMember(Member):
    call: Call
    node: PythonNode

    def __init__(self, call: Call, kind: str, find: Find) -> None:
        self.call, self.kind, self.file, self._find = call, kind, call.file, find
        self.own_class, self._inner = class_called(call), _handed_on(call)
        self.node, self.is_built_in = arguments_of(self._inner), not self.own_class

    @property
    def site(self) -> Member:
        return self._find(self._inner.site) or self

    @property
    def config(self) -> PythonNode:
        return self.node["generate_content_config"].arguments

    @cached_property
    def children(self) -> list[Child]:
        found = [
            self._child(at, "sub-agent", each, is_certain) for at, each, is_certain in listed(self.node["sub_agents"])
        ]
        for tool in (each for each in self.tools if each.built_in == "AgentTool" and isinstance(each.args, PythonNode)):
            given = tool.args["agent"]
            options = possible_nodes(given) if isinstance(given, PythonNode) else []
            found += (self._child(given, "tool", each, tool.is_certain and each is given) for each in options)
        nodes = self.graph.agents.items() if self.graph else ()
        return found + [Child(at, "node", member) for member, at in nodes]

    def _child(self, at: Node, role: Role, value: PythonNode, is_certain: bool) -> Child:
        member = self._find(value)
        return Child(at, role, member, is_certain, call_of(value) if member and not member.call else member)

    @cached_property
    def graph(self) -> PythonGraph | None:
        return PythonGraph(self.node["edges"], self._find) if self.kind == "Workflow" else None

    @cached_property
    def tools(self) -> list[ListedTool]:
        return [_tool(*each) for each in listed(self.node["tools"])] if self.kind == "LlmAgent" else []

    @cached_property
    def own_model(self) -> list[Part]:
        if self.kind != "LlmAgent":
            return []
        field = self.own_class.fields.get("model") if self.own_class else None
        value = self.node["model"] if "model" in self.node or not field else field.default
        if not (value and value.exists):
            return [] if self.node.is_complete else [unknown_model(self.node)]
        return [part for each in possible_nodes(value) if each.text != "" for part in self._model(each)]

    def _model(self, value: PythonNode) -> Iterator[Part]:
        call = call_of(value)
        name = FRAMEWORK.canonical(call.name) if call else ""
        if not call:
            yield self.named_model(value)
        elif name == LITE_LLM:
            yield from model_parts(value, settings=[self.config], prefixes="lower case", providers=_LITE_LLM_PREFIXES)
        elif name.endswith(".Gemini") and "model" not in call.node and call.node.is_complete:
            yield default_model(call.node)
        else:  # `Claude` calls Vertex AI.
            yield from model_parts(value, settings=[self.config], is_rerouted=name.endswith(".Claude"))

    def callbacks(self) -> Iterator[tuple[str, Node, PythonNode]]:
        for entry in (self.node[key] for key in CALLBACKS if key in self.node):
            yield from ((str(entry.key), each, each) for each in entry.items() or [entry])


def _tool(at: PythonNode, value: PythonNode, is_certain: bool) -> ListedTool:
    name, call = FRAMEWORK.canonical(value.name), call_of(value)
    called = Node(at.document, at.path, tool_part(value).node.value)
    built_in = _built_in_tools().get(name)
    return ListedTool(called, built_in, arguments_of(call) if call else value, value.kind == "function", is_certain)
