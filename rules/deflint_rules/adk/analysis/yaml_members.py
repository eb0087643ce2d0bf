"""The agents of a YAML file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from deflint.api import Node, Part
from deflint_rules.adk.analysis.members import Child, Find, ListedTool, Member
from deflint_rules.adk.analysis.outline import Body, Code, Role
from deflint_rules.adk.analysis.resolved import Resolved
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.agents import unknown_model
from deflint_rules.common.python.nodes import PythonNode
from deflint_rules.common.python.parts import CLIENTS, model_parts

_ROLES: dict[str, Role] = {"sub_agents": "sub-agent", "tools": "tool", "edges": "node"}


class YamlMember(Member):
    def __init__(self, agent: Resolved, body: Body, find: Find, inner: Sequence[Member] = ()) -> None:
        self.agent, self._body, self._find, self._inner = agent, body, find, inner
        self.node, self.kind, self.is_built_in = body.node, agent.class_of(body), bool(body.built_in)
        self.file = agent.source

    @property
    def class_node(self) -> Node:
        return self.node["agent_class"]

    @cached_property
    def code(self) -> list[Code]:
        return self.agent.code_by_body.get(self._body, [])

    @cached_property
    def children(self) -> list[Child]:
        links = self.agent.links_by_body.get(self._body, ())
        found = [Child(each.node, each.role, None if each.fault else self._find(each.target)) for each in links]
        found += filter(None, (self._from_python(code) for code in self.code if code.wanted in ("agent", "node")))
        return found + [Child(each.node["name"], "node", each) for each in self._inner if each.kind == "LlmAgent"]

    def _from_python(self, code: Code) -> Child | None:
        symbol, value = self.agent.imports.symbol(code), self.agent.imports.value(code)
        member = self._find(value) if value else None
        if code.wanted == "node" and not member:
            return None
        identities = {
            "instance": (*symbol.files[-1:], symbol.name),
            "unknown": code.node.text,
            "external": code.node.text,
        }
        is_certain = symbol.kind == "instance" or member is not None
        return Child(code.node, _ROLES[code.key], member, is_certain, member or identities.get(symbol.kind))

    @cached_property
    def tools(self) -> list[ListedTool]:
        return [self._tool(item) for item in self.node["tools"].items()] if self.kind in ("LlmAgent", None) else []

    def _tool(self, item: Node) -> ListedTool:
        name, code = adk.tool_of(item), self.agent.outline.code_at(item)
        is_function = bool(code and code.wanted == "tool" and self.agent.imports.symbol(code).kind == "function")
        return ListedTool(item["name"], name, item["args"], is_function)

    @cached_property
    def own_model(self) -> list[Part]:
        if self.kind not in ("LlmAgent", None):
            return []
        if self.node["model"].text:
            return [self.named_model(self.node["model"])]
        reference = self.node["model_code"]
        code = self.agent.outline.code_at(reference)
        if not code:
            return []
        if arguments := reference["args"].items():  # ADK 1 calls the class with these.
            provider = CLIENTS.get(str(code.node.text).rpartition(".")[2])
            given = reference.overlay({each["name"].text or 0: each["value"] for each in arguments})
            return [unknown_model(code.node)] if provider is None else list(model_parts(given, provider))
        value = self.agent.imports.value(code)
        return list(model_parts(value, settings=[self.config])) if value else [unknown_model(code.node)]

    def callbacks(self) -> Iterator[tuple[str, Node, PythonNode]]:
        for code in self.code:
            is_plain = code.key.endswith("_callbacks") and self.kind and "args" not in code.node.parent
            if is_plain and (value := self.agent.imports.value(code)):
                yield code.key.removesuffix("s"), code.node, value
