"""What an agent refers to: files, functions, stores and tools, and what it takes from its configs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from deflint.api import PLAIN_TEXT, Definition, File, Node, Reference, Referent, quote
from deflint_rules.common.referring import Wanted, names, to_name, to_path
from deflint_rules.holodeck.definitions.agents import Agent, Function, RuntimeAgent


class Path(NamedTuple):
    node: Node
    role: Literal["schema", "text", "module", "sub-agent prompt", "source", "input", "argument"]
    folders: list[File]

    @property
    def wanted(self) -> Wanted:
        return "any" if self.role in ("source", "argument") else "file"


def paths(agent: Agent) -> Iterator[Path]:
    node, own = agent.node, [agent.folder]
    yield Path(node["response_format"], "schema", agent.schema_folders)
    if not isinstance(agent, RuntimeAgent):
        return
    working = agent.working_folders
    yield from (Path(path, "text", own) for path in (node["instructions"]["file"], node["test_cases_file"]))
    yield from (Path(tool["file"], "module", own) for tool in agent.tools("function"))
    yield from (Path(each["prompt_file"], "sub-agent prompt", working) for each in node["claude"]["agents"].entries())
    yield from (Path(tool["source"], "source", own) for tool in agent.tools("vectorstore", "hierarchical_document"))
    for exchange in (exchange for exchange in agent.exchanges if "files" in exchange):
        yield from (Path(file["path"], "input", working) for file in exchange["files"].items())
    for tool in agent.tools("mcp"):
        yield Path(tool["env_file"], "input", working)
        arguments = (item for item in tool["args"].items() if (item.text or "").startswith(("./", "../")))
        yield from (Path(item, "argument", own) for item in arguments)


def references(agent: Definition) -> Iterator[Reference]:
    if not isinstance(agent, Agent):
        return
    templates = (Path(tool["file"], "text", [agent.folder]) for tool in agent.tools("prompt"))
    for path in (*paths(agent), *templates):
        content = _text_of if path.role in ("schema", "text", "sub-agent prompt") else None
        yield to_path(
            path.node, path.folders, path.wanted, suffixes=(".py",) * (path.role == "module"), content=content
        )
    yield from _inherited(agent)
    stores = names(
        (store.key, Referent(store, "store")) for store in agent.inherited.sections["vectorstores"].entries()
    )
    yield from (to_name(tool["database"], stores) for tool in agent.tools("vectorstore") if tool["database"].text)
    if isinstance(agent, RuntimeAgent):
        yield from (_to_function(function, agent.folder) for function in agent.functions)
        tools = names((tool["name"].text, Referent(tool, "tool")) for tool in agent.all_tools)
        for entry in (entry for exchange in agent.exchanges for entry in exchange["expected_tools"].items()):
            yield to_name(entry["name"] if entry.is_mapping else entry, tools)


def _text_of(file: File) -> Node:
    return file.read(PLAIN_TEXT).root


def _to_function(function: Function, folder: File) -> Reference:
    from deflint_rules.common.python.navigation import modules_from, names_in, referents_of
    from deflint_rules.common.python.resolve import Resolver

    node, module, name, prefix = function
    if module is None:
        return Reference(node, (), partial(modules_from, [folder] if prefix else [], prefix[:-1]))
    resolver = Resolver([module.parent, folder])
    referents = referents_of(resolver.exported(module, name))
    return Reference(node, referents, partial(names_in, module, resolver, ("data", "module"), prefix))


def _inherited(agent: Agent) -> Iterator[Reference]:
    """An inherited value is not written in the agent, so it shows on the nearest key that is."""
    configs, pending = {config.node.document for config in agent.configs}, [agent.merged]
    for own in pending:  # The list grows as it is walked.
        children = [child for child in (*own.entries(), *own.items()) if child.is_set or child.is_unknown]
        found = [_from_config(child) for child in children if child.document in configs and child.spot]
        for child in (child for child in children if child.document is own.document):
            if child.spot:
                pending.append(child)
            else:
                found += (_from_config(item) for item in (*child.entries(), *child.items()))
        if found:
            yield Reference(own.key_place, found)
            yield Reference(own["provider"], found)


def _from_config(node: Node) -> Referent:
    name = node["name"].shown if node.parent.is_list else quote(node.key)
    return Referent(node, f"inherits {name}")
