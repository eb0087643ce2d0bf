"""What one file defines and refers to, as far as its own text tells."""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

from deflint.api import File, Node
from deflint_rules.adk.analysis.chains import Chains, Mention
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.common.references import is_absolute

Role = Literal["sub-agent", "tool", "node"]
Wanted = Literal["class", "tool", "factory", "callable", "agent", "node", "model", "schema", "state", "examples"]
WANTED: dict[Wanted, tuple[str, tuple[str, ...]]] = {
    "class": ("an agent class", ("function", "data", "module")),
    "tool": ("a function or a tool", ("data", "module")),
    "factory": ("a function or a tool", ("data", "module")),
    "callable": ("a function", ("data", "module")),
    "agent": ("an agent instance", ("function", "class", "data", "module")),
    "node": ("a function or a node instance", ("class", "data", "module")),
    "model": ("a model instance", ("function", "class", "data", "module")),
    "schema": ("a pydantic class", ("function", "data", "module")),
    "state": ("a pydantic class", ("function", "data", "module")),
    "examples": ("an example provider instance", ("function", "class", "data", "module")),
}
"""What each place needs, and the kinds of symbol that are certainly not that."""


class Body(NamedTuple):
    """The mapping that defines one agent or node: a whole file, or a node inside a workflow's edges."""

    node: Node
    built_in: str | None


class Link(NamedTuple):
    """A path to another agent file."""

    node: Node
    role: Role
    body: Body
    key: str
    """The key of the body under which it is written."""
    target: File
    fault: Literal["absolute", "outside", "missing"] | None


class Code(NamedTuple):
    """A dotted path to something in Python."""

    node: Node
    wanted: Wanted
    body: Body
    key: str

    @property
    def may_be_relative(self) -> bool:
        return self.key.endswith("_code") or self.wanted == "node"


def outline_of(file: File) -> Outline:
    return file.derive(Outline)


def name_in(file: File) -> str | None:
    return file.read(adk.SYNTAX).root["name"].text


class Outline:
    def __init__(self, file: File) -> None:
        self.file = file
        self.root = file.read(adk.SYNTAX).root
        self.bodies: list[Body] = []
        self.links: list[Link] = []
        self.code: list[Code] = []
        self.tools: list[tuple[Body, Node]] = []
        self.references: list[Node] = []
        """Every value that must be an agent reference."""
        self.workflows: list[Chains] = []
        self._code_by_path: dict[tuple[object, ...], Code] = {}
        self._names: set[str | None] = set()
        self._paths: set[str | None] = set()
        if self.root.is_mapping:
            self._read_body(self.root)

    def code_at(self, value: Node) -> Code | None:
        """The dotted path that a value is, or holds as its `name`."""
        return self._code_by_path.get(value.path) or self._code_by_path.get((*value.path, "name"))

    def _read_body(self, node: Node) -> None:
        body = Body(node, adk.built_in_class(node))
        self.bodies.append(body)
        keys = adk.KEYS_OF[body.built_in] if body.built_in else (*adk.LLM_KEYS, "edges")
        for key in keys:
            if key in node:
                self._read_entry(body, key, node[key])

    def _read_entry(self, body: Body, key: str, entry: Node) -> None:
        if key == "agent_class" and not body.built_in and not adk.is_adk_class_name(entry.text or ""):
            self._add_code(entry, "class", body, key)
        elif key == "sub_agents":
            for item in entry.items():
                self._read_reference(item, "sub-agent", body, key)
        elif key == "tools":
            for item in entry.items():
                self._read_tool(item, body)
        elif key == "edges":
            self._read_edges(entry, body)
        elif key.endswith("_callbacks"):
            for item in entry.items():
                self._add_code(item["name"], "callable", body, key)
        elif key == "require_confirmation":
            self._add_code(entry["name"] if entry.is_mapping else entry, "callable", body, key)
        elif key.endswith(("_code", "_schema")):
            wanted: dict[str, Wanted] = {"model_code": "model", "func_code": "callable", "state_schema": "state"}
            name = entry if body.built_in in adk.NODE_CLASSES and not entry.is_mapping else entry["name"]
            self._add_code(name, wanted.get(key, "schema"), body, key)

    def _add_code(self, node: Node, wanted: Wanted, body: Body, key: str) -> None:
        if node.text is not None:
            self.code.append(Code(node, wanted, body, key))
            self._code_by_path[node.path] = self.code[-1]

    def _read_reference(self, reference: Node, role: Role, body: Body, key: str) -> None:
        self.references.append(reference)
        if not (reference["config_path"].is_set and reference["code"].is_set):
            self._add_link(reference["config_path"], role, body, key)
            self._add_code(reference["code"], "agent", body, key)

    def _add_link(self, node: Node, role: Role, body: Body, key: str) -> None:
        path = node.text
        if path is None:
            return
        folder = self.file.parent.real
        target = folder.join(path).real
        fault: Literal["absolute", "outside", "missing"] | None = None
        if is_absolute(path):
            fault = "absolute"
        elif not os.path.join(target.path, "").startswith(os.path.join(folder.path, "")):
            fault = "outside"
        elif not target.is_file:
            fault = "missing"
        self.links.append(Link(node, role, body, key, target, fault))
        if role == "node":
            self._paths.add(path)
            self._names.add(None if fault else name_in(target))

    def _read_tool(self, item: Node, body: Body) -> None:
        self.tools.append((body, item))
        tool, args = adk.tool_of(item), item["args"]
        if tool == "AgentTool" and "agent" in args:
            self._read_reference(args["agent"], "tool", body, "tools")
        elif tool in adk.FUNCTION_TOOLS:
            self._add_code(args["func"], "callable", body, "tools")
        elif tool == "ExampleTool":
            self._add_code(args["examples"], "examples", body, "tools")
        elif (
            not tool
            and (item["name"].text or "").rpartition(".")[0] != "google.adk.tools"
            and "." in (item["name"].text or "")
        ):
            self._add_code(item["name"], "factory" if args.is_mapping else "tool", body, "tools")

    def _read_edges(self, edges: Node, body: Body) -> None:
        if not body.built_in:  # The class decides what its edges mean, but the files that they name are in use.
            for node in edges.find(lambda _, value: isinstance(value, str) and value.endswith(adk.YAML_SUFFIXES)):
                self._add_link(node, "node", body, "edges")
            return
        chains = Chains(edges)
        for mention in chains.mentions():
            self._read_mention(mention, body)
        self.workflows.append(chains)

    def _read_mention(self, mention: Mention, body: Body) -> None:
        node = mention.node
        name = node["name"].text
        if name is not None and name in self._names:
            return  # The loader takes the earlier node of that name and reads no further.
        if mention.form == "file" and node.text not in self._paths:
            self._add_link(node, "node", body, "edges")
        elif mention.form == "dotted":
            self._add_code(node, "node", body, "edges")
            self._names.add((node.text or "").rpartition(".")[2])
        elif mention.form == "reference":
            self._read_reference(node, "node", body, "edges")
        elif mention.form == "inline":
            self._read_body(node)
            self._names.add(name)
