"""What an agent file refers to: other agent files, Python, the nodes of a workflow and keys of the state."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from deflint.api import Node, Reference, Referent
from deflint_rules.adk.analysis.graph import Vertex
from deflint_rules.adk.analysis.outline import WANTED, Code, outline_of
from deflint_rules.adk.analysis.programs import programs_of
from deflint_rules.adk.analysis.state import BRACES, output_keys
from deflint_rules.adk.data import vocabulary as adk
from deflint_rules.adk.definitions import Agent
from deflint_rules.common.python.imports import module_below
from deflint_rules.common.python.navigation import modules_from, names_in, referents_of
from deflint_rules.common.referring import names, paths_from, to_name


def references(agent: Agent) -> Iterator[Reference]:
    for link in agent.links:
        referents = [] if link.fault else [Referent(outline_of(link.target).root, link.role)]
        yield Reference(link.node, referents, partial(_files, agent, link.node))
    for code in agent.code:
        found = agent.imports.find(code)
        yield Reference(code.node, referents_of(found.symbol) if found else [], partial(_dotted, agent, code))
    for name_node in (tool["name"] for tool in agent.tools if not agent.outline.code_at(tool)):
        referents = [Referent(None, "built-in tool")] if name_node.text in adk.TOOL_SPELLINGS else []
        yield Reference(
            name_node, referents, lambda: dict.fromkeys(adk.BUILT_IN_TOOLS, "built-in tool") | _root_packages(agent)
        )
    yield from _nodes(agent)
    found_keys = (program.derive(output_keys) for member in agent.members[:1] for program in programs_of(member))
    keys = names((key, one) for each in found_keys for key, referents in each.items() for one in referents)
    for instruction in (body["instruction"] for body in agent.bodies("LlmAgent")):
        for match in BRACES.finditer(instruction.text or ""):
            if key := re.fullmatch(r"\s*([\w:]+)\??\s*", match[2]):
                yield to_name(instruction.within(*(match.start(2) + offset for offset in key.span(1))), keys)


def _files(agent: Agent, path: Node) -> dict[str, str]:
    """The files that a path could name. ADK refuses one that leaves the folder."""
    folder, written = agent.source.parent, path.text or ""
    found = paths_from([folder], "" if ".." in written else written, "file", adk.YAML_SUFFIXES)
    return {name: label for name, label in found.items() if folder.join(name) is not agent.source}


def _root_packages(agent: Agent) -> dict[str, str]:
    return {root.name: "module" for root in agent.imports.root_folders}


def _dotted(agent: Agent, code: Code) -> dict[str, str]:
    """What could end a dotted path. It starts from the parent of the agent's folder, even outside the project."""
    first, dot, rest = (code.node.text or "").partition(".")
    if not dot:
        return _root_packages(agent)
    own = [agent.source.parent] if agent.imports.is_relative(code) else agent.imports.root_folders
    folders = [folder for folder in own if first in ("", folder.name)] or [root.parent.join(first) for root in own]
    package, dot, _ = rest.rpartition(".")
    found = {f"{first}.{name}": label for name, label in modules_from(folders, rest).items()}
    for module in filter(None, (module_below(folder, package) for folder in folders)):
        found |= names_in(module, agent.imports.resolver, WANTED[code.wanted][1], f"{first}.{package}{dot}")
    return found


def _nodes(agent: Agent) -> Iterator[Reference]:
    mentions = (mention for chains in agent.outline.workflows for mention in chains.mentions())
    for node in (mention.node for mention in mentions if mention.form in ("name", "start")):
        vertex = agent.graphs.known.get(node.text or "")
        yield Reference(node, _node(vertex) if vertex else [], partial(_nodes_before, agent, node))


def _nodes_before(agent: Agent, node: Node) -> dict[str, str]:
    known = agent.graphs.known
    earlier = [name for name in known if "." not in name and known[name].at.place.start < node.place.start]
    return dict.fromkeys(["START", *earlier], "node") | _files(agent, node)


def _node(vertex: Vertex) -> list[Referent]:
    if vertex.file:
        return [Referent(outline_of(vertex.file).root, "node")]
    return (vertex.symbol and vertex.at.text and referents_of(vertex.symbol)) or [Referent(vertex.at, "node")]
